"""The line to set beside a driver's, to show what evolution changed."""

from typing import NamedTuple

from ai.trials.baseline import find_baseline
from ai.trials.line import Line, known_lines
from assets.files import InputError
from physics.course import Course


class Unevolved(NamedTuple):
    name: str
    line: Line
    lap_s: float


def unevolved_line(course: Course) -> Unevolved | None:
    """The baseline's line, if the course has a baseline. Finding it takes a while."""
    try:
        (line,) = known_lines(course, [find_baseline(course).genome])
    except InputError:
        return None
    return Unevolved("centre line", line, line.lap_s(course.track.length_m)) if line.complete else None
