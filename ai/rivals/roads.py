"""The four kinds of road on a lap. A rival is strong on one kind and weak on another."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tracks.track import Track

BRAKING_MS2 = 1.2
"""A car that slows harder than this is braking."""
_SMOOTHING_M = 5


class RoadKind(IntEnum):
    BRAKING = 0
    SLOW_CORNERS = 1
    FAST_CORNERS = 2
    STRAIGHTS = 3


class Corners(NamedTuple):
    """A track's corners, in the order of `Track.corners`. Arrays have a value for each sample of the centre line."""

    nearest: np.ndarray  # the index of the nearest corner
    outside_m: np.ndarray  # the distance to that corner; 0 within it
    slowest_first: list[int]

    @property
    def is_slow(self) -> np.ndarray:
        """Whether the nearest corner is in the slower half of the track's corners."""
        return np.isin(self.nearest, self.slowest_first[: (len(self.slowest_first) + 1) // 2])


def corners_of(track: Track, speeds_ms: np.ndarray) -> Corners:
    """Corners are ranked by the least of these speeds in each. A track that has none counts as one long corner."""
    entries_m, exits_m = np.array(track.corners or [(0.0, track.length_m)]).T[..., None]
    from_middle_m = (track.line["station_m"] - (entries_m + exits_m) / 2) % track.length_m
    from_middle_m = np.minimum(from_middle_m, track.length_m - from_middle_m)
    outside_m = np.maximum(from_middle_m - (exits_m - entries_m) / 2, 0)
    apexes_ms = np.where(outside_m == 0, speeds_ms, np.inf).min(axis=1)
    return Corners(outside_m.argmin(axis=0), outside_m.min(axis=0), apexes_ms.argsort().tolist())


def accelerations_ms2(speeds_ms: np.ndarray) -> np.ndarray:
    """The acceleration along a lap with these speeds at each sample. Samples are a metre apart."""
    return gaussian_filter1d(speeds_ms**2 / 2, _SMOOTHING_M, order=1, mode="wrap")


def roads_of(track: Track, speeds_ms: np.ndarray) -> np.ndarray:
    """The `RoadKind` at each sample, for a lap with these speeds."""
    corners = corners_of(track, speeds_ms)
    kinds = np.where(corners.is_slow, RoadKind.SLOW_CORNERS, RoadKind.FAST_CORNERS)
    kinds[corners.outside_m > 0] = RoadKind.STRAIGHTS
    kinds[accelerations_ms2(speeds_ms) < -BRAKING_MS2] = RoadKind.BRAKING
    return kinds
