"""A career's lines: timing them, and choosing among them."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from ai.library import Driver, course_fingerprint
from ai.trials.line import Line, record_lines
from ai.waypoints.genome import Genome
from physics.course import Course


def lap_of(line: Driver) -> float:
    return line.best_s or math.inf


def as_line(genome: Genome, generation: int) -> Driver:
    """A line with no lap time yet. `timed` gives it one."""
    return Driver.of(genome, generation=generation)


def timed(course: Course, lines: Sequence[Driver]) -> list[tuple[Driver, Line]]:
    """Drive a flying lap of each line. Returns each line with its lap time, if the lap was clean, and its path."""
    setting = course_fingerprint(course)
    paths = record_lines(course, [line.genome for line in lines]) if lines else []
    result = []
    for line, path in zip(lines, paths, strict=True):
        lap_s = round(path.lap_s(course.track.length_m), 3) if path.is_clean_lap else None
        result.append(
            (replace(line, track=course.track.id, car=course.model.id, timed_with=setting, best_s=lap_s), path)
        )
    return result
