"""Timing waypoints that were placed by hand."""

from contextlib import suppress
from typing import NamedTuple

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.judging import baseline_from, judge
from ai.trials.line import Line, record_lines
from ai.waypoints.stored import Waypoint
from assets.files import InputError
from assets.progress import report
from physics.course import Course


class WaypointTiming(NamedTuple):
    driver: Driver  # with its times
    line: Line
    baseline: Driver | None  # timed under the same conditions; None where there is no baseline


def time_waypoints(workers: Workers, course: Course, waypoints: tuple[Waypoint, ...]) -> WaypointTiming:
    drivers = [Driver(waypoints=waypoints)]
    with suppress(InputError):  # waypoints by hand may go round an obstacle that stops the baseline
        drivers.append(Driver.of(baseline_from(workers, course).genome))
    report("Driving the laps")
    driver, *baseline = judge(course, drivers, workers)
    report("Recording the line")
    (lines,) = workers.map(record_lines, [(course, [driver.genome])])
    return WaypointTiming(driver, lines[0], baseline[0] if baseline else None)
