"""The article's figure: a driver's waypoints and the path that they make, over the track."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import pygame
from pygame import FRect

from ai.genome import SIZE, Genome
from ai.line import Line
from game.art.view import View
from game.drawing.labels import LabelPlacer
from game.drawing.readouts import speed_colours, speed_in
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, NIGHT, RULE, TEXT, Colour
from physics.specs import Chassis

WAYPOINT_BLUE: Colour = (84, 200, 255)
RIM: Colour = (24, 62, 96)
JUNK_GREY: Colour = (132, 140, 152)
_TINT_PX = 256
LEGEND_SIZE = (236, 178)
LABEL_REACH_M = 4.0
"""Labels stand off this far, which mostly keeps them off the line."""


@dataclass(frozen=True)
class Subject:
    """Whose figure it is."""

    title: str
    caption: str
    genome: Genome
    line: Line  # what the genome drives alone
    path: np.ndarray  # POINTs to draw, oldest first
    chassis: Chassis
    target: int | None = None
    car: Point | None = None  # where the line to the target starts
    only: frozenset[int] | None = None  # the waypoints to show, if not all
    speeds_ms: tuple[float, float] | None = None  # the ends of the colour scale, if not the line's own


def waypoints_along(path: np.ndarray, count: int) -> frozenset[int]:
    """Those that shape a part of a lap, with the one before and any junk between."""
    if not len(path):
        return frozenset()
    first, passed = int(path["target"][0]), int((np.diff(path["target"]) % count).sum())
    return frozenset((first + i) % count for i in range(-1, passed + 1))


class Overlay:
    def __init__(self, units: str, outline_every_s: float = 1.0) -> None:
        self._units, self._every_s = units, outline_every_s
        self._placer = LabelPlacer()

    def draw_shapes(self, canvas: Canvas, view: View, subject: Subject) -> None:
        waypoints = self._waypoints(canvas, view, subject)
        for index, colour, at, size in waypoints:
            _draw_waypoint(
                canvas, FRect(at[0] - size[0] / 2, at[1] - size[1] / 2, *size), colour, index == subject.target
            )
        if subject.car:
            _draw_dots(canvas, view, subject.line.points[::3])
        self._draw_path(canvas, view, subject)
        for _, colour, at, _ in waypoints:
            _draw_centre(canvas, at, colour)
        if subject.car and subject.target is not None:
            ends = [_to_units(canvas, view, *point) for point in (subject.car, subject.genome[subject.target, :2])]
            canvas.line(ends, ACCENT, 2)

    def draw_labels(self, canvas: Canvas, view: View, subject: Subject, keep_clear: Sequence[FRect]) -> None:
        waypoints = self._waypoints(canvas, view, subject)
        reach = max(LABEL_REACH_M * view.px_per_m / canvas.scale, 9)
        marks = [FRect(at[0] - 4, at[1] - 4, 8, 8) for _, _, at, _ in waypoints]
        self._placer.begin(canvas, [*keep_clear, *marks])
        for index, colour, at, _ in waypoints:
            before, after = subject.genome[index - 1], subject.genome[(index + 1) % len(subject.genome)]
            heading = math.atan2(after[1] - before[1], after[0] - before[0])
            speed = f"{speed_in(subject.genome[index, 4], self._units):.0f}"
            size = (_badge_width(canvas, index) + canvas.measure(speed, 12, MEDIUM) + 10, 17)
            if box := self._placer.place(index, at, size, (math.sin(heading), math.cos(heading)), reach):
                canvas.line([at, box.center], colour)
                _waypoint_label(canvas, box, index, speed, colour)
        for x, y, angle, speed_ms, time_s, *_ in self._outlined(view, subject.path).tolist():
            text = f"{speed_in(speed_ms, self._units):.0f} {self._units}"
            at, size = _to_units(canvas, view, x, y), (canvas.measure(text, 11, BOLD) + 10, 16)
            key, away = ("speed", int(time_s / self._every_s)), (-math.sin(angle), -math.cos(angle))
            if box := self._placer.place(key, at, size, away, reach):
                canvas.line([at, box.center], TEXT)
                canvas.panel(box, TEXT, 255, 8)
                canvas.text(text, box.center, 11, NIGHT, BOLD, "center")

    def _waypoints(self, canvas: Canvas, view: View, subject: Subject) -> list[tuple[int, Colour, Point, Point]]:
        """Index, colour, centre and size of those in view, the target first."""
        used, per_m = subject.line.aimed_at, view.px_per_m / canvas.scale
        genome, found = subject.genome, []
        for i in np.flatnonzero(view.sees(genome[:, 0], genome[:, 1], genome[:, SIZE].max(axis=1) / 2)).tolist():
            if subject.only is None or i in subject.only:
                x, y, width, height, _ = genome[i].tolist()
                junk = subject.line.complete and i not in used
                colour = ACCENT if i == subject.target else JUNK_GREY if junk else WAYPOINT_BLUE
                found.append((i, colour, _to_units(canvas, view, x, y), (width * per_m, height * per_m)))
        return sorted(found, key=lambda waypoint: waypoint[0] != subject.target)

    def _outlined(self, view: View, path: np.ndarray) -> np.ndarray:
        ticks = path["time_s"] // self._every_s
        return path[1:][(np.diff(ticks) > 0) & view.sees(path["x"][1:], path["y"][1:], 3)]

    def _draw_path(self, canvas: Canvas, view: View, subject: Subject) -> None:
        stride = math.ceil(5 * canvas.scale / view.px_per_m)  # from far off, the points are too close to tell apart
        path = subject.path[::stride]
        points = np.column_stack(view.to_screen(path["x"], path["y"]))
        steps = np.hypot(np.diff(path["x"]), np.diff(path["y"]))
        near = (np.abs(points[1:] - canvas.surface.get_rect().center) < np.array(view.size) / 2 + 40).all(axis=1)
        shown, ends = np.flatnonzero(near & (steps > 0.01) & (steps < 6 * stride)).tolist(), points.tolist()
        colours = speed_colours(path["speed_ms"], *_speed_range(subject))
        rim, core = round(5.5 * canvas.scale), round(3.5 * canvas.scale)
        for i in shown:
            pygame.draw.aaline(canvas.surface, NIGHT, ends[i], ends[i + 1], rim)
        for i in shown:
            pygame.draw.aaline(canvas.surface, colours[i], ends[i], ends[i + 1], core)
        nose, side = subject.chassis.length_m / 2, subject.chassis.width_m / 2
        half = np.array([nose + 0.5j * side, 0.7 * nose + 1j * side, -nose + 1j * side])
        shape = np.concatenate([half, half[::-1].conj(), half[:1]])
        cars = self._outlined(view, subject.path)
        corners = shape * np.exp(1j * cars["angle"][:, None]) + (cars["x"] + 1j * cars["y"])[:, None]
        for outline in np.stack(canvas.units(view.to_screen(corners.real, corners.imag)), axis=-1).tolist():
            canvas.line(outline, TEXT, 1.2)

    def draw_legend(self, canvas: Canvas, box: FRect, subject: Subject) -> None:
        canvas.panel(box, alpha=238)
        left, width = box.left + 14, box.width - 28
        canvas.text(subject.title.upper(), (left, box.top + 21), 17, face=TITLE, fit=width)
        canvas.text(subject.caption, (left, box.top + 40), 12, MUTED, fit=width)
        _waypoint_label(canvas, FRect(left, box.top + 55, 41, 17), 7, "60", WAYPOINT_BLUE)
        canvas.text(f"Waypoint and its target {self._units}", (left + 49, box.top + 63), 12)
        keys = [(JUNK_GREY, "Junk: never aimed at")]
        if subject.target is not None:
            keys.append((ACCENT, "Target"))
        x = left
        for colour, text in keys:
            _draw_waypoint(canvas, FRect(x, box.top + 80, 15, 15), colour, colour == ACCENT)
            _draw_centre(canvas, (x + 7, box.top + 87), colour)
            x = canvas.text(text, (x + 21, box.top + 88), 12).right + 12
        every = "second" if self._every_s == 1 else f"{self._every_s:g} s"
        canvas.line(
            [(left + x, box.top + 110 + y) for x, y in ((0, -4), (12, -4), (15, 0), (12, 4), (0, 4), (0, -4))], TEXT
        )
        x = canvas.text(f"Car, every {every}", (left + 21, box.top + 110), 12).right + 12
        if subject.car:
            for dx in (2, 7, 12):
                canvas.dot((x + dx, box.top + 110), 1.3, TEXT)
            canvas.text("Bred line", (x + 20, box.top + 110), 12)
        canvas.line([(left, box.top + 126), (left + width, box.top + 126)], RULE)
        seconds = "Last 8 seconds" if subject.car else "Speed"
        draw_speed_key(canvas, FRect(left, box.top + 138, width, 7), *_speed_range(subject), self._units, seconds)


@lru_cache(maxsize=4)
def _speed_ramp(width: int, height: int) -> pygame.Surface:
    colours = np.array(speed_colours(np.linspace(0, 1, width), 0, 1))
    return pygame.surfarray.make_surface(np.repeat(colours[:, None], height, axis=1))


def draw_speed_key(canvas: Canvas, bar: FRect, slowest: float, fastest: float, units: str, caption: str) -> None:
    canvas.image(_speed_ramp(round(bar.width * canvas.scale), round(bar.height * canvas.scale)), bar.center)
    canvas.text(f"{speed_in(slowest, units):.0f}", (bar.left, bar.bottom + 13), 12)
    canvas.text(caption, (bar.centerx - 10, bar.bottom + 13), 12, MUTED, anchor="center")
    canvas.text(f"{speed_in(fastest, units):.0f} {units}", (bar.right, bar.bottom + 13), 12, anchor="midright")


def _speed_range(subject: Subject) -> tuple[float, float]:
    speeds = subject.line.points["speed_ms"]
    return subject.speeds_ms or (float(speeds.min()), float(speeds.max()))


def _to_units(canvas: Canvas, view: View, x: float, y: float) -> Point:
    return canvas.units(view.to_screen(float(x), float(y)))


def _draw_dots(canvas: Canvas, view: View, points: np.ndarray) -> None:
    x, y, side = points["x"], points["y"], max(round(2 * canvas.scale), 1)
    seen = view.sees(x, y)
    for left, top in np.rint(np.column_stack(view.to_screen(x[seen], y[seen])) - canvas.scale).tolist():
        canvas.surface.fill(TEXT, (left, top, side, side))


@lru_cache(maxsize=4)
def _tint(colour: Colour, alpha: int) -> pygame.Surface:
    tile = pygame.Surface((_TINT_PX, _TINT_PX), pygame.SRCALPHA)
    tile.fill((*colour, alpha))
    return tile


def _draw_waypoint(canvas: Canvas, box: FRect, colour: Colour, bold: bool) -> None:
    left, top = canvas.pixels(box.topleft)
    pixels = pygame.Rect(round(left), round(top), round(box.width * canvas.scale), round(box.height * canvas.scale))
    visible = pixels.clip(canvas.surface.get_rect())
    tint = _tint(colour, 76 if bold else 16 if colour == JUNK_GREY else 38)
    for x, y in product(range(visible.left, visible.right, _TINT_PX), range(visible.top, visible.bottom, _TINT_PX)):
        canvas.surface.blit(tint, (x, y), (0, 0, visible.right - x, visible.bottom - y))
    if colour != JUNK_GREY:  # a dark rim, to show on sand as well as on tarmac
        pygame.draw.rect(canvas.surface, RIM, pixels.inflate(2, 2), 1)
    pygame.draw.rect(canvas.surface, colour, pixels, max(round((2.6 if bold else 1.2) * canvas.scale), 1))


def _draw_centre(canvas: Canvas, at: Point, colour: Colour) -> None:
    x, y = at
    canvas.line([(x - 4, y), (x + 4, y)], colour, 1.4)
    canvas.line([(x, y - 4), (x, y + 4)], colour, 1.4)


def _badge_width(canvas: Canvas, index: int) -> float:
    return canvas.measure(str(index + 1), 12, BOLD) + 10


def _waypoint_label(canvas: Canvas, box: FRect, index: int, speed: str, colour: Colour) -> None:
    badge = FRect(box.topleft, (_badge_width(canvas, index), box.height))
    canvas.panel(box, NIGHT, 255, 4)
    canvas.panel(badge, colour, 255, 4)
    canvas.text(str(index + 1), badge.center, 12, NIGHT, BOLD, "center")
    ink = JUNK_GREY if colour == JUNK_GREY else TEXT
    canvas.text(speed, ((badge.right + box.right) / 2, box.centery), 12, ink, MEDIUM, "center")
