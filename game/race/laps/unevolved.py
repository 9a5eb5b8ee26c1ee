"""The line to set beside a driver's, to show what evolution changed."""

from typing import NamedTuple

import numpy as np

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.forebears import slow_starts
from ai.trials.baseline import find_baseline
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


def unevolved_for(course: Course, genome: Genome, workers: Workers) -> Unevolved | None:
    """The baseline, or for a forebear that has not caught that up yet, the start of its family. It takes a while."""
    forebear = next((each for each in forebears_for(course) if _has_waypoints_of(each, genome)), None)
    (unevolved,) = workers.map(_drive_unevolved, [(course, forebear)])
    return unevolved


def _has_waypoints_of(driver: Driver, genome: Genome) -> bool:
    return len(driver.waypoints) == len(genome) and np.allclose(driver.waypoints, genome.waypoints, atol=_SAME_GENE)


def _drive_unevolved(course: Course, forebear: Driver | None) -> Unevolved | None:
    try:
        baseline = find_baseline(course)
    except InputError:
        return None
    name, start = "centre line", baseline.genome
    if forebear and (forebear.mean_s or 0) > baseline.lap_s:
        name, start = "ancestor", slow_starts(course)[forebear.style]
    (line,) = known_lines(course, [start])
    return Unevolved(name, line, line.lap_s(course.track.length_m)) if line.complete else None
