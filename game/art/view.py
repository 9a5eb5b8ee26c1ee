"""The part of the world that a surface shows."""

import math
from typing import Any, NamedTuple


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

    def to_screen(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Pixels from metres, for numbers or for arrays."""
        left, top = self.origin
        return left + x * self.px_per_m, top - y * self.px_per_m

    def sees(self, x: Any, y: Any, margin_m: Any = 0.0) -> Any:
        """For numbers or for arrays."""
        reach_x, reach_y = self.size[0] / 2 / self.px_per_m + margin_m, self.size[1] / 2 / self.px_per_m + margin_m
        return (abs(x - self.x) <= reach_x) & (abs(y - self.y) <= reach_y)
