"""A lap time that is calculated, and not driven.

Driving and breeding magnify the last digits in which machines differ. This sum does not, so its result can be shared.
"""

import numpy as np

from ai.trials.paths import room, speed_limits, straightest
from physics.course import Course
from physics.measure import measure
from physics.units import GRAVITY
from tracks.centreline import beside
from tracks.surfaces import SURFACES

_LEAST_PULL_MS2 = 0.1


def par_s(course: Course) -> float:
    """The flying lap of a point that takes the straightest line, with the car's measured grip, brakes and power."""
    track = course.track
    offsets = straightest(track, *room(track, course.model.spec.chassis.width_m))
    places = beside(track.line, offsets)
    steps_m = np.linalg.norm(np.roll(places, -1, axis=0) - places, axis=1)
    speeds = _within_reach(course, speed_limits(course, 1.0, offsets), steps_m)
    return float((steps_m / speeds).sum())


def _within_reach(course: Course, limits_ms: np.ndarray, steps_m: np.ndarray) -> np.ndarray:
    """The speed limits, lowered wherever the car could not have accelerated to them."""
    performance = measure(course.model)
    line = course.track.line
    ground = SURFACES[line["surface"]]
    slope_ms2 = GRAVITY * (ground["rolling"] + line["grade"])
    speeds = limits_ms.copy()
    for here in np.roll(np.arange(len(speeds)), -speeds.argmin()):  # nothing before the slowest place can lower it
        ahead = (here + 1) % len(speeds)
        pull_ms2 = performance.limit("accel_ms2", speeds[here]) * ground["grip"][here] - slope_ms2[here]
        reached_ms = np.sqrt(speeds[here] ** 2 + 2 * max(pull_ms2, _LEAST_PULL_MS2) * steps_m[here])
        speeds[ahead] = min(speeds[ahead], reached_ms)
    return speeds
