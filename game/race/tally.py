"""Counting each car's passes and mistakes."""

import numpy as np

from ai.trials.mistakes import Mistakes, note_mistake
from assets.records import Array, zeros
from physics.compiling.jit import bind, kernel
from physics.records import Car
from physics.road.scraping import touches_solid
from physics.specs import PackedSpec
from physics.world import World
from tracks.ground import GroundMap

GETAWAY_S = 10.0
"""A place that is gained this soon after the start does not count as a pass."""
HELD_S = 2.0
"""A place must be held for this long to count as a pass."""


class Passes:
    def __init__(self, count: int) -> None:
        self.counts = np.zeros(count, int)
        self._is_ahead = np.zeros((count, count), bool)  # [car, other], as last settled
        self._agreed_s = np.zeros((count, count))  # when the road last showed that order

    def look(self, time_s: float, distances_m: np.ndarray, racing: np.ndarray) -> None:
        """Call a few times a second. `racing` is false for a car that has finished."""
        is_ahead = distances_m[:, None] > distances_m
        if time_s <= GETAWAY_S:
            self._is_ahead = is_ahead
        self._agreed_s[is_ahead == self._is_ahead] = time_s
        has_changed = time_s - self._agreed_s > HELD_S
        self.counts += (has_changed & is_ahead & racing).sum(axis=1)
        self._is_ahead = self._is_ahead ^ has_changed
        self._agreed_s[has_changed] = time_s


class MistakeWatch:
    """Call `step` after each step of the world."""

    def __init__(self, world: World) -> None:
        mistakes = zeros(Mistakes, world.count)
        self.counts = mistakes["count"]
        self.step = bind(_watch, world.cars, world.specs, mistakes, world.track.ground)


@kernel
def _watch(cars: Array[Car], specs: Array[PackedSpec], mistakes: Array[Mistakes], ground: GroundMap) -> None:
    for i in range(len(mistakes)):
        car = cars[i]
        hit_solid = car.impact_ms > 0 and touches_solid(car, specs[car.model], ground)
        note_mistake(mistakes[i], car, hit_solid)
