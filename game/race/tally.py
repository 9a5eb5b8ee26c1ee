"""Counting each car's passes."""

import numpy as np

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
        if np.count_nonzero(has_changed):
            self.counts += (has_changed & is_ahead & racing).sum(axis=1)
            self._is_ahead = self._is_ahead ^ has_changed
            self._agreed_s[has_changed] = time_s
