"""An outing: many brains drive for some seconds, each alone on the track, and a crash ends a car's part in it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.brains.driving import new_brain_arrays
from ai.brains.outing_step import DECISION_S, Conduct, OutingEnding, drive_outing
from ai.trials.paths import speed_limits
from assets.records import zeros
from physics.compiling.jit import bind
from physics.course import Course
from physics.road.dust import draw_dust
from physics.world import World

CAREFUL_GRIP = 0.7
"""A brain's pace is measured against a careful drive down the middle of the road, with this share of the car's grip."""
_CAREFUL_TOP_MS = 45.0  # that drive takes no account of the engine, so its straights need a limit

# What a start is drawn from.
_SPEED_SHARES = (0.65, 1.0)  # of the careful speed there
_OFFSET_M = 1.5
_GRIPS = (0.93, 1.01)
_MOST_WEAR = 0.6

# What comes off a car's pace to make its score.
CRASH_COST = 0.25
RISK_COST = 0.06
WEAR_COST = 1.0


class OutingStart(NamedTuple):
    distance_m: float
    offset_m: float = 0.0
    speed_ms: float = 0.0
    grip: float = 1.0
    wear: float = 0.0


@lru_cache(maxsize=32)
def careful_speeds(course: Course) -> np.ndarray:
    return speed_limits(course, CAREFUL_GRIP)


def draw_start(course: Course, rng: np.random.Generator) -> OutingStart:
    """A start anywhere on the lap, at speed, and on tyres that are seldom much worn."""
    distance_m = rng.uniform(0, course.track.length_m)
    speed_ms = careful_speeds(course)[course.track.sample_at(distance_m)] * rng.uniform(*_SPEED_SHARES)
    offset_m = rng.uniform(-_OFFSET_M, _OFFSET_M)
    return OutingStart(distance_m, offset_m, speed_ms, rng.uniform(*_GRIPS), _MOST_WEAR * rng.random() ** 2)


class Outing:
    """A car for each table of `weights`, from its own start. `rng` draws the dust."""

    def __init__(
        self, course: Course, weights: np.ndarray, starts: Sequence[OutingStart], rng: np.random.Generator
    ) -> None:
        count = len(starts)
        self.course = course
        self.world = World(course.track, course.model, count, conditions=course.conditions)
        self.brains = new_brain_arrays(course.track, range(count), weights)
        self.conducts = zeros(Conduct, count)
        self.time_s = 0.0
        cars = self.world.cars
        for i, start in enumerate(starts):
            self.world.start(i, start.distance_m, start.offset_m, start.speed_ms)
        cars["grip"] = [start.grip for start in starts]
        self._first_wears = np.array([start.wear for start in starts])
        cars["wheels"]["wear"] = self._first_wears[:, None]
        self._first_m = cars["lap"]["distance_m"].copy()
        self._drive = bind(drive_outing, self.world.arrays, self.brains, draw_dust(rng), self.conducts, later=(0,))

    def drive(self, seconds: float) -> None:
        """Drive every car on. The kernel releases the interpreter lock, so other threads run meanwhile."""
        self._drive(round(seconds / DECISION_S))
        self.time_s += seconds

    @property
    def crashed(self) -> np.ndarray:
        return self.conducts["ending"] != OutingEnding.NONE

    @property
    def driven_m(self) -> np.ndarray:
        return self.world.cars["lap"]["distance_m"] - self._first_m

    @property
    def paces(self) -> np.ndarray:
        """How far each car has got, as a share of what a careful drive covers in this time on average."""
        careful_ms = 1 / np.mean(1 / np.minimum(careful_speeds(self.course), _CAREFUL_TOP_MS))
        return self.driven_m / (careful_ms * self.time_s)

    @property
    def scores(self) -> np.ndarray:
        """Each car's pace, less the costs of its crash, its risks and its tyre wear. Higher is fitter."""
        worn = self.world.cars["wheels"]["wear"].mean(axis=1) - self._first_wears
        return self.paces - CRASH_COST * self.crashed - RISK_COST * self.conducts["risk"] - WEAR_COST * worn
