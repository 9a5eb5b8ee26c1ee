"""The chart of a run's best and mean scores, generation by generation."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pygame import FRect

from ai.runs.history import GenerationSummary
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.chart import Axes, padded
from game.widgets.palette import ACCENT, LOSS, MUTED, RULE, TEXT

MOST_POINTS = 120
"""The most points on a line of a run's history."""
SAMPLES_PER_POINT = 8
"""About this many generations are averaged for a point that stands for more."""


def scores(generation: GenerationSummary, stunt: bool) -> tuple[float | None, float | None]:
    """The best and the mean of what a run is bred for."""
    return (generation.best_jump_m2, generation.mean_jump_m2) if stunt else (generation.best_s, generation.mean_s)


def draw_history(
    canvas: Canvas,
    box: FRect,
    history: Sequence[GenerationSummary],
    baseline_s: float | None,
    marked: int | None,
    arrivals: Iterable[int],
    best_name: str,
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
