"""One lap as it was driven: where the car was at each moment, and when it reached each place."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

LAP_FIELDS = ("time_s", "x", "y", "angle", "speed_ms", "distance_m", "offset_m")
SECTORS = 3


@dataclass(frozen=True, eq=False)
class Lap:
    time_s: float
    points: np.ndarray  # POINT; time counts from the start of the lap, and distance from the line

    @cached_property
    def reached_m(self) -> np.ndarray:
        """Progress at each point, which a spin or a reset does not take back."""
        return np.maximum.accumulate(self.points["distance_m"])

    @cached_property
    def _columns(self) -> list[np.ndarray]:
        """Contiguous, or np.interp would copy them on every call."""
        return [self.points[name].copy() for name in ("time_s", "x", "y")] + [np.unwrap(self.points["angle"])]

    def time_at(self, distance_m: Any) -> Any:
        return np.interp(distance_m, self.reached_m, self._columns[0])

    def speed_at(self, distance_m: Any) -> Any:
        return np.interp(distance_m, self.reached_m, self.points["speed_ms"])

    def driven_at(self, distance_m: Any) -> Any:
        """The length of the car's own path so far."""
        steps = np.hypot(np.diff(self.points["x"]), np.diff(self.points["y"]))
        return np.interp(distance_m, self.reached_m, np.append(0, steps.cumsum()))

    def pose_at(self, time_s: float) -> tuple[float, float, float]:
        times, *columns = self._columns
        x, y, angle = (float(np.interp(time_s, times, column)) for column in columns)
        return x, y, angle

    def sectors(self, length_m: float) -> list[float]:
        """The time for each third of the lap."""
        splits = self.time_at(length_m * np.arange(1, SECTORS) / SECTORS)
        return np.diff([0.0, *splits, self.time_s]).tolist()
