"""What the sheets have in common: a map, notes beside it, and a strip of things to pick from below."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from game.drawing.labels import LabelPlacer
from game.drawing.outline import TrackMap
from game.widgets.canvas import BOLD, TITLE, Canvas, Point
from game.widgets.control import Hints
from game.widgets.palette import GOOD, LOSS, MUTED, NIGHT, PANEL, TEXT, Colour
from tracks.track import Track

MAP = FRect(16, 62, 820, 436)
NOTES = FRect(843, 62, 421, 436)
STRIP = FRect(16, 505, 1248, 160)
RAIL = FRect(150, STRIP.top, 1090, STRIP.height)
"""The part of the strip that the things to pick from share."""
_MOST_NUMBERS = 30
_MAP_ROOM = FRect(MAP.left + 24, MAP.top + 20, MAP.width - 48, MAP.height - 66)


class Sheet(ABC):
    hints: Hints = ()
    count = 0
    """How many things the strip has to pick from."""
    picked = 0

    def __init__(self, track: Track, units: str) -> None:
        self.track = track
        self.units = units

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Draw over the three panels: `MAP`, `NOTES` and `STRIP`."""

    def press(self) -> None:  # noqa: B027 (optional)
        """Enter."""

    def across(self, place: float) -> float:
        """The middle of a thing's part of the rail."""
        return RAIL.left + RAIL.width * (place + 0.5) / max(self.count, 1)

    def cell(self, place: int, top: float, height: float) -> FRect:
        width = RAIL.width / max(self.count, 1)
        width = min(width - (1 if width > 3 else 0), 40)
        return FRect(self.across(place) - width / 2, top, max(width, 1), height)

    def draw_bars(self, canvas: Canvas, values: Sequence[float], numbers: Sequence[int]) -> None:
        """Draw a bar for each thing to pick from, above or below a level line, with its number under it."""
        high, low = max(*values, 0.0), min(*values, 0.0)
        scale = (STRIP.height - 62) / max(high - low, 1e-9)
        level = STRIP.top + 32 + high * scale
        canvas.panel(self.cell(self.picked, STRIP.top + 28, STRIP.height - 54).inflate(4, 0), TEXT, 50, 3)
        canvas.line([(RAIL.left, level), (RAIL.right, level)], MUTED)
        for place, value in enumerate(values):
            bar = self.cell(place, level - max(value, 0) * scale, max(abs(value) * scale, 1))
            fill(canvas, bar, GOOD if value > 0 else LOSS)
        for place in range(0, self.count, self.count // _MOST_NUMBERS + 1):
            canvas.text(str(numbers[place]), (self.across(place), STRIP.bottom - 14), 12, MUTED, anchor="center")


class Map:
    """The circuit, with labels that keep clear of each other and of the road."""

    def __init__(self, canvas: Canvas, track: Track) -> None:
        self._canvas = canvas
        self._track = track
        self._outline = TrackMap(canvas, track, _MAP_ROOM)
        self._outline.draw(dark=True)
        self.scale = self._outline.scale
        road = [FRect(x - 7, y - 7, 14, 14) for x, y in self.along(0, track.length_m, 150)]
        outside = [FRect(0, 0, 1280, MAP.top), FRect(0, MAP.bottom - 36, 1280, 400), FRect(MAP.right, 0, 500, 720)]
        self._placer = LabelPlacer()
        self._placer.begin(canvas, [*road, *outside, FRect(0, 0, MAP.left, 720), self._draw_start()])

    def _draw_start(self) -> FRect:
        """An arrow beside the line, which shows the way round. Returns its box."""
        x, y, angle = self._track.pose_at(0)
        onward = complex(math.cos(angle), -math.sin(angle))
        tip = complex(*self.at((x, y))) + onward * (12 - 28j)
        for tail in (-24, -7 + 5j, -7 - 5j):
            self._canvas.line([(each.real, each.imag) for each in (tip, tip + onward * tail)], MUTED, 1.6)
        middle = tip - 12 * onward
        return FRect(middle.real - 12, middle.imag - 12, 24, 24)

    def at(self, place: Sequence[float] | np.ndarray) -> Point:
        return self._outline.place(float(place[0]), float(place[1]))

    def at_station(self, station_m: float) -> Point:
        return self.at(self._track.pose_at(station_m)[:2])

    def along(self, from_m: float, to_m: float, points: int = 40) -> list[Point]:
        return [self.at_station(station_m) for station_m in np.linspace(from_m, to_m, points).tolist()]

    def label(self, text: str, at: Point, colour: Colour, filled: bool = True) -> None:
        canvas = self._canvas
        if box := self._placer.place(text, at, (canvas.measure(text, 12, BOLD) + 12, 18), (0, 0), 14):
            canvas.line([at, box.center], colour)
            canvas.panel(box, colour if filled else PANEL, 255, 5)
            canvas.text(text, box.center, 12, NIGHT if filled else colour, BOLD, "center")

    def key(self, entries: Sequence[tuple[Colour, str]], note: str = "") -> None:
        self._canvas.text(note, (MAP.right - 18, MAP.bottom - 20), 13, MUTED, anchor="midright")
        x, y = MAP.left + 18, MAP.bottom - 20
        for colour, text in entries:
            self._canvas.dot((x + 5, y), 5, colour)
            x = self._canvas.text(text, (x + 16, y), 13).right + 18


def draw_notes(canvas: Canvas, heading: str, paragraphs: Sequence[str]) -> float:
    """Returns where they end."""
    left, width = NOTES.left + 20, NOTES.width - 40
    canvas.text(heading.upper(), (left, NOTES.top + 30), 22, face=TITLE, fit=width)
    y = NOTES.top + 54
    for paragraph in paragraphs:
        y = canvas.text(paragraph, (left, y), 15, anchor="topleft", wrap=width).bottom + 9
    return y


def draw_caption(canvas: Canvas, text: str, at: Point, anchor: str = "midleft") -> None:
    canvas.text(text.upper(), at, 11, MUTED, BOLD, anchor)


def fill(canvas: Canvas, box: FRect, colour: Colour) -> None:
    left, top = map(round, canvas.pixels(box.topleft))
    right, bottom = map(round, canvas.pixels(box.bottomright))
    canvas.surface.fill(colour, (left, top, max(right - left, 1), max(bottom - top, 1)))


def draw_cross(canvas: Canvas, at: Point, colour: Colour, arm: float) -> None:
    x, y = at
    for rise in (-arm, arm):
        canvas.line([(x - arm, y - rise), (x + arm, y + rise)], colour, 2)
