"""The part of the world that a surface shows."""

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np

Numbers = TypeVar("Numbers", float, np.ndarray)
"""One number, or an array of them."""


class View(NamedTuple):
    """A north-up camera. (x, y) is the world point at the centre of the surface, to the nearest pixel."""

    x: float
    y: float
    px_per_m: float
    size: tuple[int, int]

    @property
    def origin(self) -> tuple[int, int]:
        """The pixel where the world's origin falls.

        Ground tiles can only move by whole pixels, so everything else is placed from the same whole pixel.
        """
        return (
            self.size[0] // 2 - math.floor(self.x * self.px_per_m + 0.5),
            self.size[1] // 2 + math.floor(self.y * self.px_per_m + 0.5),
        )

    def to_screen(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Pixels from metres."""
        left, top = self.origin
        return left + x * self.px_per_m, top - y * self.px_per_m

    def sees(self, x: Numbers, y: Numbers, margin_m: float | np.ndarray = 0.0) -> Any:
        """Whether a point is in the view or within a margin of it: one answer, or an array of them."""
        reach_x = self.size[0] / 2 / self.px_per_m + margin_m
        reach_y = self.size[1] / 2 / self.px_per_m + margin_m
        return (abs(x - self.x) <= reach_x) & (abs(y - self.y) <= reach_y)
