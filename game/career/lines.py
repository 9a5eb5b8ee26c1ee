"""A career's lines: timing them, choosing among them, and where the first ones come from."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from ai.library import Driver, course_fingerprint
from ai.trials.fitness import Style
from ai.trials.line import Line, record_lines
from ai.trials.trial import FRESH_THEN_WORN, run_trials
from ai.waypoints.genome import Genome
from game.race.field.stock import Stock
from physics.course import Course

PROVING_SEEDS = (0, 1)
"""A new line must get round cleanly in the dust and on the worn tyres of each of these trials."""


def lap_of(line: Driver) -> float:
    return line.best_s or math.inf


def as_line(genome: Genome, generation: int) -> Driver:
    """It has yet to be `timed`."""
    return Driver.of(genome, generation=generation)


def timed(course: Course, lines: Sequence[Driver]) -> list[tuple[Driver, Line]]:
    """Each with its flying lap, unless that was not clean, and with its path."""
    setting = course_fingerprint(course)
    paths = record_lines(course, [line.genome for line in lines]) if lines else []
    result = []
    for line, path in zip(lines, paths, strict=True):
        lap_s = round(path.lap_s(course.track.length_m), 3) if path.complete and path.clean else None
        result.append(
            (replace(line, track=course.track.id, car=course.model.id, timed_with=setting, best_s=lap_s), path)
        )
    return result


def sound_laps_s(course: Course, genomes: Sequence[Genome]) -> list[float]:
    """Each one's mean lap in hard conditions; infinite if it ever left the road or hit anything."""
    count = len(PROVING_SEEDS)
    repeated = [genome for genome in genomes for _ in PROVING_SEEDS]
    outcomes = run_trials(course, repeated, PROVING_SEEDS * len(genomes), FRESH_THEN_WORN)
    laps_s = [float(outcome.times[0]) if outcome.clean else math.inf for outcome in outcomes]
    return [sum(laps_s[first : first + count]) / count for first in range(0, len(laps_s), count)]


def founding_line(stock: Stock, lap_factor: float, style: Style) -> Driver:
    """A stock rival's. One that had to be slowed was bred for no generations."""
    pick = stock.pick(lap_factor, style)
    return as_line(pick.genome, 0 if pick.slowed else pick.driver.generation)
