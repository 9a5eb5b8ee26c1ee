"""An experiment's curves: for each value, the median of its seeds and their spread, against laps driven."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pygame
from pygame import FRect

from ai.runs.experiment import Experiment, RunResult, Value
from assets.files import write_file
from assets.wording import counted
from game.drawing.images import as_png
from game.training.experiments import experiment_csv, value_text
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import Axes, padded
from game.widgets.palette import ACCENT, GOOD, LOSS, MUTED, NIGHT, PANEL, TEXT, Colour

SIZE = (1600, 900)
_COLOURS = (ACCENT, (84, 200, 255), (255, 120, 190), GOOD, (190, 160, 255), TEXT, LOSS, (255, 148, 10))
_POINTS = 80
_BAND_OPACITY = 50
_LETTER_GAP = 19


def write_curves(stem: Path, experiment: Experiment, results: Sequence[RunResult]) -> None:
    """Save an experiment's curves as a CSV and a PNG."""
    write_file(stem.with_suffix(".csv"), experiment_csv(results))
    canvas = Canvas(pygame.Surface(SIZE), zoom=1.25)
    canvas.surface.fill(NIGHT)
    draw_curves(canvas, FRect(8, 8, canvas.width - 16, canvas.height - 16), experiment, results)
    write_file(stem.with_suffix(".png"), as_png(canvas.surface))


def draw_curves(canvas: Canvas, box: FRect, experiment: Experiment, results: Sequence[RunResult]) -> None:
    canvas.panel(box, PANEL, 255)
    _draw_heading(canvas, box, experiment)
    key_rows = len(experiment.values)
    plot = FRect(box.left + 66, box.top + 96, box.width - 110, box.height - 156 - 22 * key_rows)
    baseline_s = baseline_of(results)
    times_s = [step.leader_s for result in results for step in result.steps if step.leader_s]
    most_laps = max((result.laps for result in results), default=1000)
    axes = Axes(canvas, plot, (0, most_laps), padded([*times_s, *filter(None, [baseline_s])], 1.0))
    if results:
        _draw_scales(axes, baseline_s)
    ends = []
    for number, value in enumerate(experiment.values):
        runs = [result for result in results if result.value == value]
        letter, colour = chr(ord("A") + number), _COLOURS[number]
        if end := _draw_curve(axes, runs, colour):
            ends.append((end, letter, colour))
        at = box.left + 32, plot.bottom + 58 + 22 * number
        _draw_letter(canvas, at, letter, colour)
        canvas.text(key_text(experiment, value, runs), (at[0] + 16, at[1]), 14, fit=box.width - 70)
    lowest = -np.inf
    for (x, y), letter, colour in sorted(ends, key=lambda end: end[0][1]):
        lowest = max(y, lowest + _LETTER_GAP)
        _draw_letter(canvas, (x + 14, lowest), letter, colour)


def facts_of(experiment: Experiment) -> str:
    settings = experiment.settings
    facts = [experiment.course.track.name, experiment.course.model.name]
    facts += [] if experiment.varied == "method" else [settings.method]
    facts += ["from random"] if settings.from_random else []
    facts.append(f"median and range of {counted(experiment.seeds, 'seed')}")
    return " · ".join(facts)


def baseline_of(results: Sequence[RunResult]) -> float | None:
    baselines_s = [result.baseline_s for result in results if result.baseline_s]
    return median(baselines_s) if baselines_s else None


def key_text(experiment: Experiment, value: Value, runs: Sequence[RunResult]) -> str:
    return f"{experiment.varied} {value_text(experiment.varied, value)}: {_outcome(runs)}"


def curve_of(runs: Sequence[RunResult]) -> tuple[np.ndarray, np.ndarray] | None:
    """Laps driven, and the leader's time as [seed, point], for as long as every seed has a leader with a valid lap."""
    tables = [[(step.summary.laps, step.leader_s) for step in run.steps if step.leader_s] for run in runs]
    curves = [np.array(table).T for table in tables if table]
    if not curves:
        return None
    first = max(laps[0] for laps, _ in curves)
    laps = np.linspace(first, max(first, min(run.laps for run in runs)), _POINTS)
    return laps, np.array([np.interp(laps, *curve) for curve in curves])


def _draw_heading(canvas: Canvas, box: FRect, experiment: Experiment) -> None:
    canvas.text(f"VARYING THE {experiment.varied.upper()}", (box.left + 22, box.top + 30), 24, face=TITLE)
    canvas.text(facts_of(experiment), (box.left + 22, box.top + 56), 14, MUTED, fit=box.width - 44)
    canvas.text("THE LEADER'S MEAN VALID LAP, IN A TRIAL OF TEN", (box.left + 22, box.top + 82), 11, MUTED, BOLD)


def _draw_scales(axes: Axes, baseline_s: float | None) -> None:
    canvas, plot = axes.canvas, axes.box
    axes.draw_grid(8, "{:g} s")
    axes.draw_ticks_across(8, "{:,.0f}")
    canvas.text("LAPS DRIVEN", (plot.centerx, plot.bottom + 34), 11, MUTED, BOLD, "center")
    if baseline_s:
        axes.draw_level(baseline_s, MUTED)
        canvas.text("Baseline", (plot.left + 4, axes.at(0, baseline_s)[1] - 10), 12, MUTED, MEDIUM)


def _draw_curve(axes: Axes, runs: Sequence[RunResult], colour: Colour) -> tuple[float, float] | None:
    """Returns where it ends."""
    curve = curve_of(runs)
    if not curve:
        return None
    laps, times_s = curve
    canvas = axes.canvas
    edge = [*zip(laps, times_s.min(axis=0), strict=True), *zip(laps[::-1], times_s.max(axis=0)[::-1], strict=True)]
    band = pygame.Surface(canvas.surface.size, pygame.SRCALPHA)
    corners = [canvas.pixels(axes.at(*point)) for point in edge]
    pygame.draw.aalines(band, (*colour, _BAND_OPACITY), True, corners)
    area = pygame.draw.polygon(band, (*colour, _BAND_OPACITY), corners).inflate(4, 4).clip(band.get_rect())
    canvas.surface.blit(band, area, area)
    end = axes.draw_series(laps, np.median(times_s, axis=0), colour, 2.5)[-1]
    canvas.dot(end, 3.5, colour)
    return end


def _draw_letter(canvas: Canvas, at: tuple[float, float], letter: str, colour: Colour) -> None:
    canvas.dot(at, 9, colour)
    canvas.text(letter, at, 12, NIGHT, BOLD, "center")


def _outcome(runs: Sequence[RunResult]) -> str:
    times_s = [run.champion_s for run in runs if run.champion_s]
    if not times_s:
        return "no valid lap" if runs else "not run yet"
    spread = f" ({min(times_s):.2f} to {max(times_s):.2f})" if len(times_s) > 1 else ""
    text = f"champion {median(times_s):.2f} s{spread}, {fmean(run.valid_share for run in runs):.0%} of laps valid"
    if lapless := sum(not any(step.leader_s for step in run.steps) for run in runs):
        text += f". The curve lacks {counted(lapless, 'seed')} with no valid lap"
    return text
