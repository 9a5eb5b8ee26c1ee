"""Counting each car's passes, and timing its gap to the leader."""

import math
from bisect import bisect_left

import numpy as np

from game.race.events import Passed

GETAWAY_S = 10.0
"""A place that is gained this soon after the start does not count as a pass."""
HELD_S = 2.0
"""A place must be held for this long to count as a pass."""


class Passes:
    def __init__(self, count: int) -> None:
        self.counts = np.zeros(count, int)
        self._is_ahead = np.zeros((count, count), bool)  # [car, other], as last settled
        self._agreed_s = np.zeros((count, count))  # when the road last showed that order
        self._first_look_s = math.inf  # for a latecomer to an online race, this is in mid-race

    def look(self, time_s: float, distances_m: np.ndarray, racing: np.ndarray) -> list[Passed]:
        """Call a few times a second. `racing` is false for a car that has finished or is in the pits."""
        is_ahead = distances_m[:, None] > distances_m
        self._first_look_s = min(self._first_look_s, time_s)
        if time_s <= max(GETAWAY_S, self._first_look_s + HELD_S):
            self._is_ahead = is_ahead
        self._agreed_s[is_ahead == self._is_ahead] = time_s
        has_changed = time_s - self._agreed_s > HELD_S
        if not np.count_nonzero(has_changed):
            return []
        has_passed = has_changed & is_ahead & racing
        self.counts += has_passed.sum(axis=1)
        pairs = np.argwhere(has_passed).tolist()
        passes = [Passed(car, other, float(self._agreed_s[car, other])) for car, other in pairs]
        self._is_ahead = self._is_ahead ^ has_changed
        self._agreed_s[has_changed] = time_s
        return passes


class Gaps:
    def __init__(self, pole_m: float) -> None:
        # The distances that the leader has reached, and when, back to the last car's.
        self._distances_m = [pole_m]
        self._times_s = [0.0]

    def look(self, time_s: float, distances_m: np.ndarray) -> np.ndarray:
        """For each car, how long ago the leader was where that car is now. Call a few times a second."""
        each_m = distances_m.tolist()
        if max(each_m) > self._distances_m[-1]:
            self._distances_m.append(max(each_m))
            self._times_s.append(time_s)
        passed_by_all = max(bisect_left(self._distances_m, min(each_m)) - 1, 0)
        del self._distances_m[:passed_by_all]
        del self._times_s[:passed_by_all]
        return time_s - np.interp(distances_m, self._distances_m, self._times_s)
