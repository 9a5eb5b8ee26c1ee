"""The axes that all line charts share."""

import math
from collections.abc import Iterable

import numpy as np
import pygame
from pygame import FRect

from game.widgets.canvas import Canvas, Point
from game.widgets.palette import MUTED, RAISED, Colour

MARGIN_SHARE = 0.07
"""The share of the range of an axis's values that is left free at each end."""
Span = tuple[float, float]


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers within a range, which they cut into no more than `most` steps."""
    unit = 10 ** math.floor(math.log10((high - low) / most))
    step = next(unit * k for k in (1, 2, 5, 10, 20) if (high - low) / (unit * k) <= most)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def padded(values: Iterable[float], least: float) -> Span:
    """A range at least `least` wide, with a little room round the values that are numbers."""
    known = [value for value in values if math.isfinite(value)] or [0.0]
    spread = max(known) - min(known)
    room = MARGIN_SHARE * spread + max(least - spread, 0) / 2
    return min(known) - room, max(known) + room


class Axes:
    """Plots within `box` the values that `across` and `up` span."""

    def __init__(self, canvas: Canvas, box: FRect, across: Span, up: Span) -> None:
        self.canvas = canvas
        self.box = box
        self.across = across
        self.up = up

    def at(self, x: float, y: float) -> Point:
        left, right = self.across
        low, high = self.up
        box = self.box
        return box.left + box.width * (x - left) / (right - left), box.top + box.height * (high - y) / (high - low)

    def draw_grid(self, most: int, form: str = "{:g}") -> None:
        for tick in ticks(*self.up, most):
            y = self.at(0, tick)[1]
            self.canvas.line([(self.box.left, y), (self.box.right, y)], RAISED)
            self.canvas.text(form.format(tick).replace("-", "−"), (self.box.left - 8, y), 12, MUTED, anchor="midright")

    def draw_ticks_across(self, most: int, form: str = "{:.0f}") -> None:
        for tick in ticks(*self.across, most):
            self.canvas.text(form.format(tick), (self.at(tick, 0)[0], self.box.bottom + 14), 12, MUTED, anchor="center")

    def draw_series(self, xs: Iterable[float], ys: Iterable[float], colour: Colour, width: float) -> list[Point]:
        points = [self.at(x, y) for x, y in zip(xs, ys, strict=True) if math.isfinite(y)]
        if width > 1:
            self.canvas.line(points, colour, width)
        elif len(points) > 1:
            pygame.draw.aalines(self.canvas.surface, colour, False, list(map(self.canvas.pixels, points)))
        return points

    def draw_level(self, y: float, colour: Colour) -> None:
        """A dashed line across."""
        for left in np.arange(self.box.left, self.box.right - 5, 10).tolist():
            self.canvas.panel(FRect(left, self.at(0, y)[1] - 1, 6, 2), colour, 255, 0)
