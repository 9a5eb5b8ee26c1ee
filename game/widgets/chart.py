"""Line charts: the axes that they share, and a run's history."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pygame
from pygame import FRect

from ai.runs.history import GenerationSummary
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, LOSS, MUTED, RAISED, RULE, TEXT, Colour

MOST_POINTS = 120
"""The most points on a line of a run's history."""
SAMPLES_PER_POINT = 8
"""About this many generations are averaged for a point that stands for more."""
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


def scores(generation: GenerationSummary, stunt: bool) -> tuple[float | None, float | None]:
    """The best and the mean of what a run is bred for."""
    return (generation.best_jump_m2, generation.mean_jump_m2) if stunt else (generation.best_s, generation.mean_s)


def draw_history(
    canvas: Canvas,
    box: FRect,
    history: Sequence[GenerationSummary],
    baseline_s: float | None,
    marked: int | None = None,
    arrivals: Iterable[int] = (),
    best_name: str = "Best",
) -> None:
    """Lap times against the baseline's or, without one, jumps. A long run is averaged in equal parts.

    Generation `marked` gets a line, and each of `arrivals`, in which migrants joined, a triangle.
    A change of mutation gets a faint line with its new size.
    """
    numbers, best, mean = _averaged(history, stunt=not baseline_s)
    span = padded([*best, *mean, baseline_s or 0.0], 0.04 * (baseline_s or 1.0))
    plot = FRect(box.left + 52, box.top + 44, box.width - 70, box.height - 76)
    axes = Axes(canvas, plot, (0, max(len(history), 10)), span)
    axes.draw_grid(6, "{:g} s" if baseline_s else "{:g}")
    axes.draw_ticks_across(5)
    if baseline_s:
        axes.draw_level(baseline_s, LOSS)
    for number in arrivals:
        x = axes.at(number, 0)[0]
        canvas.line([(x - 4, plot.bottom), (x, plot.bottom - 7), (x + 4, plot.bottom), (x - 4, plot.bottom)], TEXT)
    for number, (before, now) in enumerate(pairwise(history), 2):
        if before.mutation is not None and now.mutation != before.mutation:
            x = axes.at(number, 0)[0]
            canvas.line([(x, plot.top), (x, plot.bottom)], RULE)
            canvas.text(f"{now.mutation:g}×", (x + 3, plot.top + 5), 11, MUTED, MEDIUM)
    for values, colour, width in ((mean, TEXT, 1), (best, ACCENT, 2.5)):
        if points := axes.draw_series(numbers, values, colour, width):
            canvas.dot(points[-1], 3.5, colour)
    if not any(map(math.isfinite, best)):
        canvas.text("No car has set a valid time yet.", (plot.centerx, plot.top + 22), 14, anchor="center")
    if marked:
        x = axes.at(marked, 0)[0]
        canvas.line([(x, plot.top), (x, plot.bottom)], TEXT)
    canvas.text("LAP TIME" if baseline_s else "JUMPS, M² A LAP", (box.left + 16, box.top + 22), 12, MUTED, BOLD)
    _draw_legend(canvas, (box.right - 16, box.top + 22), best_name, with_baseline=bool(baseline_s))


def _averaged(history: Sequence[GenerationSummary], stunt: bool) -> tuple[list[int], list[float], list[float]]:
    """For each equal part of a run: the number of its last generation, and its average best and mean scores."""
    size = len(history) // MOST_POINTS + 1
    stride = size // SAMPLES_PER_POINT + 1
    numbers = []
    bests = []
    means = []
    for start in range(0, len(history), size):
        part = [scores(generation, stunt) for generation in history[start : start + size : stride]]
        numbers.append(min(start + size, len(history)))
        bests.append(_mean(best for best, _ in part))
        means.append(_mean(mean for _, mean in part))
    return numbers, bests, means


def _draw_legend(canvas: Canvas, right_end: Point, best_name: str, with_baseline: bool) -> None:
    solid = [(0, 16)]  # the left end and the length of each stroke
    dashed = [(0, 6), (10, 6)]
    entries = [(best_name, ACCENT, 3.0, solid), ("Mean", TEXT, 1.5, solid)]
    if with_baseline:
        entries.append(("Baseline", LOSS, 2.0, dashed))
    x, y = right_end
    for name, colour, thickness, strokes in reversed(entries):
        x = canvas.text(name, (x, y), 12, colour, MEDIUM, "midright").left - 21
        for left, length in strokes:
            canvas.panel(FRect(x + left, y - 1, length, thickness), colour, 255, 0)
        x -= 10


def _mean(values: Iterable[float | None]) -> float:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else math.nan
