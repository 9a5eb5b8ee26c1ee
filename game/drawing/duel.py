"""Two drivers through one corner, side by side, over their speeds and the time gained along the lap."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.library import Driver
from ai.line import Line
from game.art.cars import CarArt
from game.drawing.framing import draw_scale, paint_ground, road_between, view_of
from game.drawing.overlay import Overlay, Subject, draw_speed_key, waypoints_along
from game.drawing.readouts import speed_in
from game.storage.drivers import title_of
from game.training.replay import Replay, around_corner, compare, lap_time, unrolled, within
from game.widgets.canvas import BOLD, HEIGHT, MEDIUM, TITLE, WIDTH, Canvas
from game.widgets.chart import Axes, padded
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT, Colour
from physics.specs import CarModel
from tracks.track import Track

PANES = FRect(16, 62, 620, 372), FRect(644, 62, 620, 372)
CHARTS = FRect(16, 442, 1248, 222)
SIDES: tuple[tuple[str, Colour, int], ...] = (("A", ACCENT, 0), ("B", (28, 196, 238), 6))
"""Letter, colour and livery."""


class Duel:
    """The still picture is slow to make. The two cars can then drive over it."""

    def __init__(
        self,
        track: Track,
        model: CarModel,
        drivers: Sequence[Driver],
        lines: Sequence[Line],
        corner: int,
        size: tuple[int, int],
        units: str,
    ) -> None:
        self._track, self._model, self._lines, self._units = track, model, lines, units
        self.stretch = around_corner(track, corner)
        self.corner = compare(lines, track.length_m, self.stretch)
        self.lap = compare(lines, track.length_m, (0, track.length_m))
        self.replay = Replay(lines, track.length_m, self.stretch)
        self.picture = pygame.Surface(size)
        self.picture.fill(NIGHT)
        canvas = Canvas(self.picture, centred=True)
        pane, scale = _pane(canvas, 0).surface, canvas.scale
        room = FRect(0, 40 * scale, pane.width, pane.height - 52 * scale)
        self._view = view_of(road_between(track, self.stretch), pane.size, room, 9)
        self._cars = CarArt(model, self._view.px_per_m)
        ground = paint_ground(track, self._view)
        for side, driver in enumerate(drivers):
            self._draw_pane(_pane(canvas, side), ground, side, driver)
        self._draw_charts(canvas, corner)

    def draw_cars(self, canvas: Canvas, time_s: float) -> None:
        states = self.replay.at(time_s).tolist()
        for side, (x, y, _, speed_ms, distance_m) in enumerate(states):
            pane = _pane(canvas, side).surface
            for other in (1 - side, side):
                self._cars.draw(pane, self._view, SIDES[other][2], *states[other][:3])
            pygame.draw.aacircle(pane, SIDES[side][1], self._view.to_screen(x, y), 4 * self._view.px_per_m, 2)
            at = self._speeds.at(distance_m % self._track.length_m, speed_in(speed_ms, self._units))
            canvas.dot(at, 5.5, NIGHT)
            canvas.dot(at, 4, SIDES[side][1])

    def _draw_pane(self, canvas: Canvas, ground: pygame.Surface, side: int, driver: Driver) -> None:
        view, (letter, colour, _), line = self._view, SIDES[side], self._lines[side]
        path, other = (within(unrolled(self._lines[i], self._track.length_m), self.stretch) for i in (side, 1 - side))
        speeds = np.concatenate([path["speed_ms"], other["speed_ms"]])
        span = (float(speeds.min()), float(speeds.max())) if len(speeds) else (0.0, 1.0)
        only = waypoints_along(path, len(driver.waypoints))
        subject = Subject("", "", driver.genome, line, path, self._model.spec.chassis, only=only, speeds_ms=span)
        overlay = Overlay(self._units, outline_every_s=max(round(self.replay.seconds / 5), 1))
        canvas.surface.blit(ground)
        overlay.draw_shapes(canvas, view, subject)
        for x, y in zip(*view.to_screen(other["x"][::2], other["y"][::2]), strict=True):
            canvas.dot(canvas.units((x, y)), 1.1, TEXT)

        head = FRect(0, 0, canvas.width + 1, 40)
        key = FRect(canvas.width - 206, canvas.height - 46, 198, 38)
        scale = draw_scale(canvas, (8, canvas.height - 8), view.px_per_m, 90)
        overlay.draw_labels(canvas, view, subject, [head, key, scale])
        canvas.panel(key, alpha=238)
        draw_speed_key(
            canvas, FRect(key.left + 12, key.top + 9, 174, 5), *span, self._units, f"Dots: {SIDES[1 - side][0]}"
        )
        canvas.panel(head, alpha=238, radius=0)
        canvas.panel(FRect(10, 8, 24, 24), colour, 255, 6)
        canvas.text(letter, (22, 20), 15, NIGHT, BOLD, "center")
        facts = [f"Lap {lap_time(line, self._track.length_m):.2f} s" if line.complete else "Does not finish"]
        if math.isfinite((through := self.corner.speeds_ms[side])[-1]):
            moments = {"in": through[0], "slowest": through.min(), "out": through[-1]}
            facts.append(", ".join(f"{name} {speed_in(ms, self._units):.0f}" for name, ms in moments.items()))
            facts[-1] += f" {self._units}"
        right = canvas.text(" · ".join(facts), (head.right - 14, 20), 14, MUTED, MEDIUM, "midright").left
        canvas.text(shortened(canvas, title_of(driver), 17, BOLD, right - 60), (44, 20), 17, face=BOLD)

    def _draw_charts(self, canvas: Canvas, corner: int) -> None:
        lap, length = self.lap, self._track.length_m
        speeds = np.array([speed_in(each, self._units) for each in lap.speeds_ms])
        top, bottom = FRect(72, CHARTS.top + 30, 960, 84), FRect(72, CHARTS.top + 140, 960, 72)
        self._speeds = Axes(canvas, top, (0, length), padded(speeds.ravel(), 5))
        gains = Axes(canvas, bottom, (0, length), padded([0, *lap.gained_s], 0.1))
        canvas.panel(CHARTS, alpha=255)
        for shift in (-length, 0, length):
            left, right = (gains.at(np.clip(end + shift, 0, length), 0)[0] for end in self.stretch)
            if right > left:
                canvas.panel(FRect(left, CHARTS.top + 6, right - left, CHARTS.height - 12), RAISED, 150, 4)
        self._speeds.draw_grid(4)
        gains.draw_grid(3, "{:g} s")
        gains.draw_level(0, MUTED)
        written = -math.inf
        for number, ends in enumerate(self._track.corners, 1):
            x = gains.at(sum(ends) / 2 % length, 0)[0]
            if abs(x - written) > 18 or number == corner:
                canvas.text(str(number), (x, top.bottom + 12), 12, TEXT if number == corner else MUTED, BOLD, "center")
                written = x
        canvas.text("Corner", (top.left - 8, top.bottom + 12), 12, MUTED, anchor="midright")
        self._speeds.draw_series(lap.stations_m, speeds[1], SIDES[1][1], 1.4)
        self._speeds.draw_series(lap.stations_m, speeds[0], SIDES[0][1], 2.6)
        gains.draw_series(lap.stations_m, lap.gained_s, TEXT, 2)
        x = canvas.text(f"SPEED, {self._units.upper()}", (CHARTS.left + 14, CHARTS.top + 17), 12, MUTED, BOLD).right
        for (letter, colour, _), width in zip(SIDES, (3, 1), strict=True):
            canvas.panel(FRect(x + 14, CHARTS.top + 16, 18, width), colour, 255, 0)
            x = canvas.text(letter, (x + 37, CHARTS.top + 17), 12, colour, BOLD).right
        rises = np.nan_to_num(lap.total_s) >= 0  # the words go where the curve is not
        at = bottom.left + 6, bottom.top + 7 if rises else bottom.bottom - 7
        canvas.panel(FRect(at[0] - 6, at[1] - 9, 122, 18), PANEL, 255, 0)
        canvas.text("TIME GAINED BY A", at, 12, MUTED, BOLD)
        for row, (name, gain) in enumerate(((f"CORNER {corner}", self.corner.total_s), ("WHOLE LAP", lap.total_s))):
            x, y = top.right + 34, CHARTS.top + 32 + 100 * row
            letter, colour, _ = SIDES[gain < 0]
            canvas.text(name, (x, y), 12, MUTED, BOLD)
            if math.isnan(gain) or abs(gain) < 0.005:
                canvas.text("No time" if math.isnan(gain) else "Level", (x, y + 32), 32, TEXT, TITLE)
            else:
                canvas.text(f"{letter} by {abs(gain):.2f} s", (x, y + 32), 32, colour, TITLE, fit=180)


def _pane(canvas: Canvas, side: int) -> Canvas:
    """A canvas that clips to one driver's half, at the same scale."""
    box = PANES[side]
    size = max(int(box.width * canvas.scale), 1), max(int(box.height * canvas.scale), 1)
    surface = canvas.surface.subsurface(tuple(map(int, canvas.pixels(box.topleft))), size)
    return Canvas(surface, zoom=canvas.scale / min(size[0] / WIDTH, size[1] / HEIGHT))
