"""The laps of a driver's trials, in dust and on wearing tyres. They show the risks that a flying lap hides."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.bots.bot import AnyDriver
from ai.library import Driver
from ai.runs.judging import JUDGING_SEEDS
from ai.trials.line import LinePoint, record_trial
from ai.trials.trial_step import TIMED_LAPS
from game.drawing.laps import Stretch, road_at, within
from physics.course import Course
from tracks.track import CORNER_RADIUS_M

TrialPaths = Sequence[np.ndarray]
"""The `LinePoint`s of each of a driver's full trials."""

_SEEDS = JUDGING_SEEDS[:3]
_STRIDE = 2  # thin lines need fewer points than are recorded


class DustyLaps(NamedTuple):
    """The points of each lap that reached a stretch of road."""

    tidy: list[np.ndarray]
    wide: list[np.ndarray]
    departures: np.ndarray  # the point at which each wide lap leaves the road


def drive_trials(course: Course, driver: AnyDriver) -> TrialPaths:
    """A bot or a brain drives none, as its laps are slow to drive."""
    if not isinstance(driver, Driver):
        return []
    return [record_trial(course, driver.genome, seed)[::_STRIDE].copy() for seed in _SEEDS]


def dusty_laps(course: Course, trials: TrialPaths, stretch: Stretch, drawn: Stretch) -> DustyLaps:
    """Sort the laps by what they do in `stretch`. Their points cover `drawn`, which may be longer."""
    length_m = course.track.length_m
    tidy, wide, departures = [], [], []
    for trial in trials:
        for lap in range(1, TIMED_LAPS + 1):
            points = within(trial, (drawn[0] + lap * length_m, drawn[1] + lap * length_m))
            points["distance_m"] -= lap * length_m
            here = within(points, stretch)
            is_wide = _is_wide(course, here)
            if is_wide.any():
                wide.append(points)
                departures.append(here[is_wide.argmax()])
            elif len(here):
                tidy.append(points)
    return DustyLaps(tidy, wide, np.array(departures, LinePoint.dtype))


def _is_wide(course: Course, points: np.ndarray) -> np.ndarray:
    """For each point, whether the car's whole width is off the road, other than on the inside of a bend."""
    stations_m, offsets_m = points["distance_m"], points["offset_m"]
    nearer_side_m = np.abs(offsets_m) - course.model.spec.chassis.width_m / 2
    is_off = nearer_side_m > road_at(course.track, "half_width_m", stations_m)
    is_inside = np.sign(offsets_m) * road_at(course.track, "curvature", stations_m) > 1 / CORNER_RADIUS_M
    return is_off & ~is_inside
