"""Calling a corner that must be braked for before it comes into view."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.trials.paths import room, speed_limits, straightest
from game.race.state import RaceState, Score
from physics.car.compounds import grip_share
from physics.car.tyre import GRIP_LOST_WORN
from physics.course import Course
from tracks.puddles import FILM
from tracks.surfaces import SURFACES

GRIP_SHARE = 0.85
EDGE_ROOM_M = 1.0
"""The speeds that are called are for the straightest line with this room at each side, and this share of the grip."""
WARNING_S = 1.4
"""A call comes this long before the braking point."""
LEAST_SLOWING_MS = 4.0
"""A corner that takes less than this off the car's speed needs no call."""
NEEDLESS_SHARE = 0.7
"""A call is hidden once the car has slowed to this share of the corner's speed."""


class CornerCall(NamedTuple):
    sample: int  # of the centre line, at the corner's slowest point
    speed_ms: float
    must_brake: bool  # the braking point has come


@lru_cache(maxsize=4)
def _limits_ms(course: Course) -> np.ndarray:
    line = straightest(course.track, *room(course.track, course.model.spec.chassis.width_m + 2 * EDGE_ROOM_M))
    return speed_limits(course, GRIP_SHARE, line)


def grip_left(race: RaceState, score: Score) -> float:
    """The share of its usual grip that a car has in a race with rain or stops, on an ordinary stretch of road."""
    if not race.tyres_matter:
        return 1.0
    car = race.cars[score.index]
    water = FILM * race.sky.wetness(race.time_s) if race.sky else 0.0
    share = grip_share(car.compound, water, SURFACES[race.track.line[car.lap.sample].surface].wet_loss)
    return float(share * (1 - GRIP_LOST_WORN * car.wheels["wear"].max()))


class Caller:
    """Calls the corners for one car. The track's samples are about a metre apart, so it counts them as metres."""

    def __init__(self, course: Course) -> None:
        self._track = course.track
        self._limits_ms = _limits_ms(course)
        is_slowing = np.roll(self._limits_ms, -1) < self._limits_ms
        self._slowest_samples = np.flatnonzero(np.roll(is_slowing, 1) & ~is_slowing)
        self._called: int | None = None
        self._called_from = 0  # how many samples before the corner the call began

    def call(
        self, station_m: float, speed_ms: float, sees: Callable[[float, float], bool], grip: float = 1.0
    ) -> CornerCall | None:
        """Ask every frame. `sees` says whether a point is on the screen. A call lasts until its corner is reached."""
        scale = math.sqrt(grip)
        speed_ms /= scale  # the speed that would be as hard with the usual grip
        here = self._track.sample_at(station_m)
        if self._called is not None and not 0 < self._samples_to(self._called, here) <= self._called_from:
            self._called = None
        if self._called is None:
            self._look_ahead(here, speed_ms, sees)
        if self._called is None or speed_ms < NEEDLESS_SHARE * self._limits_ms[self._called]:
            return None
        must_brake = bool(speed_ms > self._limits_ms[here])
        return CornerCall(self._called, scale * float(self._limits_ms[self._called]), must_brake)

    def _look_ahead(self, here: int, speed_ms: float, sees: Callable[[float, float], bool]) -> None:
        soon = np.arange(here, here + int(WARNING_S * speed_ms) + 1)
        too_fast_at = soon[self._limits_ms.take(soon, mode="wrap") < speed_ms]
        if not len(too_fast_at) or not len(self._slowest_samples):
            return
        onward = (self._slowest_samples - too_fast_at[0]) % len(self._limits_ms)
        slowest = int(self._slowest_samples[onward.argmin()])
        corner = self._track.line[slowest]
        if self._limits_ms[slowest] < speed_ms - LEAST_SLOWING_MS and not sees(corner.x, corner.y):
            self._called = slowest
            self._called_from = self._samples_to(slowest, here)

    def _samples_to(self, sample: int, here: int) -> int:
        return (sample - here) % len(self._limits_ms)
