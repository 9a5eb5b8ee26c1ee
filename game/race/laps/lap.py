"""One lap as it was driven: where the car was at each moment, and when it reached each place."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ai.trials.line import LinePoint

LAP_FIELDS = ("time_s", "x", "y", "angle", "speed_ms", "distance_m", "offset_m")
SECTORS = 3


def points_from(table: np.ndarray) -> np.ndarray:
    """`LinePoint`s, from a table that has a column for each of `LAP_FIELDS`."""
    points = np.zeros(len(table), LinePoint.dtype)
    for name, values in zip(LAP_FIELDS, table.T, strict=True):
        points[name] = values
    return points


def table_of(points: np.ndarray) -> np.ndarray:
    """The reverse of `points_from`."""
    return np.column_stack([points[name] for name in LAP_FIELDS])


class _Poses(NamedTuple):
    """A lap's columns as contiguous arrays, which np.interp would otherwise copy on every call."""

    time_s: np.ndarray
    x: np.ndarray
    y: np.ndarray
    angle: np.ndarray  # unwrapped, so that it can be interpolated


@dataclass(frozen=True, eq=False)
class Lap:
    """The methods that take a distance accept a number or an array, and answer in kind."""

    time_s: float
    points: np.ndarray  # `LinePoint`s; time counts from the start of the lap, and distance from the line
    channels: np.ndarray | None = None  # [point, channel] of the recording's `CHANNELS`, where they are known

    @cached_property
    def reached_m(self) -> np.ndarray:
        """Progress at each point, which a spin or a reset does not take back."""
        return np.maximum.accumulate(self.points["distance_m"])

    @cached_property
    def _poses(self) -> _Poses:
        points = self.points
        return _Poses(points["time_s"].copy(), points["x"].copy(), points["y"].copy(), np.unwrap(points["angle"]))

    @cached_property
    def _speeds_ms(self) -> np.ndarray:
        """Contiguous, as `_Poses` are."""
        return self.points["speed_ms"].copy()

    def time_at(self, distance_m: Any) -> Any:
        return np.interp(distance_m, self.reached_m, self._poses.time_s)

    def speed_at(self, distance_m: Any) -> Any:
        return np.interp(distance_m, self.reached_m, self._speeds_ms)

    def driven_at(self, distance_m: Any) -> Any:
        """The length of the car's own path so far."""
        steps = np.hypot(np.diff(self.points["x"]), np.diff(self.points["y"]))
        return np.interp(distance_m, self.reached_m, np.append(0, steps.cumsum()))

    def pose_at(self, time_s: float) -> tuple[float, float, float]:
        poses = self._poses
        x, y, angle = (float(np.interp(time_s, poses.time_s, column)) for column in (poses.x, poses.y, poses.angle))
        return x, y, angle

    def sectors(self, length_m: float) -> list[float]:
        """The time for each third of the lap."""
        splits = self.time_at(length_m * np.arange(1, SECTORS) / SECTORS)
        return np.diff([0.0, *splits, self.time_s]).tolist()
