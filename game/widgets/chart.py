"""Lap times by generation, against the baseline."""

import math
from collections.abc import Sequence

from pygame import FRect

from ai.training import Generation
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT

MOST_POINTS = 240


def _ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers within a range."""
    unit = 10 ** math.floor(math.log10((high - low) / most))
    step = next(unit * k for k in (1, 2, 5, 10) if (high - low) / (unit * k) <= most)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def draw_chart(canvas: Canvas, box: FRect, history: Sequence[Generation], baseline_s: float) -> None:
    plot = FRect(box.left + 62, box.top + 52, box.width - 140, box.height - 106)
    times = [t for generation in history for t in (generation.best_s, generation.mean_s) if t]
    low, high = min([0.96 * baseline_s, *times]), max([baseline_s, *times])
    low, high, last = low - 0.06 * (high - low), high + 0.06 * (high - low), max(len(history), 10)

    def at(generation: float, time_s: float) -> Point:
        return plot.left + plot.width * generation / last, plot.top + plot.height * (high - time_s) / (high - low)

    for tick in _ticks(low, high, 7):
        canvas.line([at(0, tick), at(last, tick)], RAISED)
        canvas.text(f"{tick:g} s", (plot.left - 10, at(0, tick)[1]), 13, MUTED, anchor="midright")
    for tick in _ticks(0, last, 8):
        canvas.text(f"{tick:.0f}", (at(tick, low)[0], plot.bottom + 14), 13, MUTED, anchor="center")
    canvas.text("Generation", (plot.centerx, plot.bottom + 35), 13, MUTED, anchor="center")
    for dash in range(40):
        canvas.line([at(last * dash / 40, baseline_s), at(last * (dash + 0.55) / 40, baseline_s)], MUTED, 2)

    labels = [(at(last, baseline_s)[1], "Baseline", MUTED)]
    shown = list(enumerate(history, 1))[:: -(len(history) // MOST_POINTS + 1)][::-1]
    for name, field, colour, width in (("Mean", "mean_s", TEXT, 1.4), ("Best", "best_s", ACCENT, 3)):
        if points := [at(n, time) for n, generation in shown if (time := getattr(generation, field))]:
            canvas.line(points, colour, width)
            canvas.dot(points[-1], 4, colour)
            labels.append((points[-1][1], name, colour))
    above = -math.inf
    for y, name, colour in sorted(labels):
        above = max(y, above + 17)
        canvas.text(name, (plot.right + 12, above), 14, colour, BOLD if colour == ACCENT else MEDIUM)
