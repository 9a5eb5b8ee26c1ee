"""The line to set beside a driver's, to show what evolution changed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.forebears import slow_starts
from ai.trials.baseline import find_baseline
from ai.trials.fitness import Style
from ai.trials.line import Line, known_lines
from ai.waypoints.genome import Genome
from assets.files import InputError
from game.storage.stables import forebears_for
from physics.course import Course

_SAME_GENE = 0.01  # a replay keeps genomes less finely than a driver file


class Unevolved(NamedTuple):
    name: str
    line: Line
    lap_s: float


class UnevolvedLines:
    """For every driver of one course. Making it takes a while, and its laps are driven by the workers."""

    def __init__(self, course: Course, workers: Workers) -> None:
        self._forebears = forebears_for(course)
        ((self._baseline_s, self._lines),) = workers.map(_drive, [(course, self._forebears)])
        self._last: tuple[Genome, Unevolved | None] | None = None

    def of(self, genome: Genome) -> Unevolved | None:
        """The baseline, or for a forebear that has not caught that up yet, the start of its family."""
        if not self._last or self._last[0] is not genome:
            slower = _slower_than(self._baseline_s, self._forebears)
            style = next((each.style for each in slower if _has_waypoints_of(each, genome)), None)
            self._last = genome, self._lines.get(style)
        return self._last[1]


def _slower_than(lap_s: float, drivers: Sequence[Driver]) -> list[Driver]:
    return [driver for driver in drivers if (driver.mean_s or 0) > lap_s]


def _has_waypoints_of(driver: Driver, genome: Genome) -> bool:
    return len(driver.waypoints) == len(genome) and np.allclose(driver.waypoints, genome.waypoints, atol=_SAME_GENE)


def _drive(course: Course, forebears: Sequence[Driver]) -> tuple[float, dict[Style | None, Unevolved]]:
    """The baseline's lap time, and the line that each family starts from. The baseline's own line is under None."""
    try:
        baseline = find_baseline(course)
    except InputError:
        return 0.0, {}
    starts: dict[Style | None, Genome] = {None: baseline.genome}
    starts |= {each.style: slow_starts(course)[each.style] for each in _slower_than(baseline.lap_s, forebears)}
    lines = zip(starts, known_lines(course, list(starts.values())), strict=True)
    return baseline.lap_s, {
        style: Unevolved("ancestor" if style else "centre line", line, line.lap_s(course.track.length_m))
        for style, line in lines
        if line.complete
    }
