"""Closed curves as arrays of complex numbers, and where one comes near itself."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import cKDTree

LEFT_ROW, RIGHT_ROW = 0, 1
"""The rows of an array that has a value for each side of the road."""
_FEWEST_POINTS = 8
_NEIGHBOUR_STRIDE = 2
"""Only every second point is tried as a neighbour, which halves the search."""
_LEAST_DETOUR = 2
"""Another stretch is this many times further away along the road than across the ground."""
_SAME_STRETCH_POINTS = 25
"""Where the nearest neighbour leaps further than this along the road, one meeting ends and another begins."""
_CROSSING_OFFSET_M = 1.5
"""A road that crosses another comes at least this near to its centre line."""


def steps(ring: np.ndarray) -> np.ndarray:
    """The vector from each point to the next."""
    return np.roll(ring, -1) - ring


def perimeter(ring: np.ndarray) -> float:
    return float(np.abs(steps(ring)).sum())


def distances_along(path: np.ndarray) -> np.ndarray:
    """How far each point is from the first, along the path."""
    return np.append(0.0, np.cumsum(np.abs(np.diff(path))))


def headings(ring: np.ndarray) -> np.ndarray:
    """Unit vectors along the curve. Times 1j, they point to its left."""
    return np.exp(1j * np.angle(np.roll(ring, -1) - np.roll(ring, 1)))


def turns(ring: np.ndarray) -> np.ndarray:
    """The angle turned at each point, positive to the left."""
    ahead = steps(ring)
    return np.angle(ahead * np.roll(ahead, 1).conj())


def plane(ring: np.ndarray) -> np.ndarray:
    """The points as [point, (x, y)]."""
    return np.column_stack([ring.real, ring.imag])


def leftward(vectors: np.ndarray, heading: np.ndarray) -> np.ndarray:
    """How far each vector reaches to the left of a unit heading; negative to the right."""
    return (vectors * heading.conj()).imag


def respace(ring: np.ndarray, *along: np.ndarray, count: int | None = None) -> list[np.ndarray]:
    """The curve, and any values along it, at `count` even steps. By default a step is about a metre."""
    travelled = distances_along(np.append(ring, ring[0]))
    at = np.linspace(0, travelled[-1], count or max(round(travelled[-1]), _FEWEST_POINTS), endpoint=False)
    return [np.interp(at, travelled, np.append(values, values[0])) for values in (ring, *along)]


def blur(values: np.ndarray, reach: float) -> np.ndarray:
    """A Gaussian average round a ring. `reach` is its standard deviation, in points."""
    return gaussian_filter1d(values, reach, mode="wrap")


def low_pass(values: np.ndarray, reach: float) -> np.ndarray:
    """Smooth round a ring, over about `reach` points. Unlike an average, it hardly shrinks corners."""
    frequency = 2 * np.pi * np.fft.fftfreq(len(values))
    return np.fft.ifft(np.fft.fft(values) / (1 + (frequency * reach) ** 4))


def runs(mask: np.ndarray) -> list[np.ndarray]:
    """The indices of each unbroken run of true values round a ring."""
    order = np.roll(np.arange(len(mask)), -int(mask.argmin()))  # from a false value, so that no run is cut in two
    changes = np.flatnonzero(np.diff(mask[order])) + 1
    return [run for run in np.split(order, changes) if mask[run[0]]]


class Neighbours(NamedTuple):
    """For each point of an evenly spaced road, the nearest other stretch on each side, as [side, point]."""

    gap_m: np.ndarray  # between the two roads' edges; infinite where there is none in reach
    other: np.ndarray  # the index of its nearest point

    def nearest(self) -> np.ndarray:
        """For each point, the index of the nearest point of another stretch, on whichever side."""
        return np.choose(self.gap_m.argmin(axis=0), self.other)


def neighbours(ring: np.ndarray, half_width: np.ndarray, reach_m: float) -> Neighbours:
    """Another stretch is one that is much further away along the road than across the ground."""
    count = len(ring)
    here, there, gap_m = _close_pairs(ring, half_width, reach_m)
    side = np.where(leftward(ring[there] - ring[here], headings(ring)[here]) < 0, RIGHT_ROW, LEFT_ROW)
    # Of the pairs for each point and side, keep the one with the narrowest gap.
    by_gap = np.argsort(gap_m, kind="stable")
    _, first_seen = np.unique((side * count + here)[by_gap], return_index=True)
    nearest = by_gap[first_seen]
    result = Neighbours(np.full((2, count), np.inf), np.zeros((2, count), int))
    result.gap_m[side[nearest], here[nearest]] = gap_m[nearest]
    result.other[side[nearest], here[nearest]] = there[nearest]
    return result


def _close_pairs(ring: np.ndarray, half_width: np.ndarray, reach_m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of points on different stretches whose edges are within reach: the two indices, and the gap in metres."""
    candidates = cKDTree(plane(ring[::_NEIGHBOUR_STRIDE]))
    furthest_m = 2 * half_width.max() + reach_m
    pairs = cKDTree(plane(ring)).sparse_distance_matrix(candidates, furthest_m, output_type="ndarray")
    here = pairs["i"]
    there = pairs["j"] * _NEIGHBOUR_STRIDE
    across_m = pairs["v"]
    touching_m = half_width[here] + half_width[there]
    gap_m = across_m - touching_m
    along_m = _shorter_way(here - there, len(ring))
    wanted = (along_m > _LEAST_DETOUR * np.maximum(across_m, touching_m)) & (gap_m < reach_m)
    return here[wanted], there[wanted], gap_m[wanted]


def _shorter_way(difference: np.ndarray, count: int) -> np.ndarray:
    """How many points apart two indices are round a ring of `count`, given their difference."""
    apart = np.abs(difference)
    return np.minimum(apart, count - apart)


class Meeting(NamedTuple):
    """A run of points at which the road is too near another stretch."""

    points: np.ndarray
    others: np.ndarray  # for each point, the nearest on the other stretch
    offsets_m: np.ndarray  # of each point, to the left of the other stretch
    crosses: bool


def meetings(ring: np.ndarray, half_width: np.ndarray, within_m: float) -> list[Meeting]:
    """Each place where the road's edge comes within a distance of another stretch's."""
    near = neighbours(ring, half_width, within_m)
    others = near.nearest()
    along = headings(ring)
    found = []
    for run in runs(np.isfinite(near.gap_m).any(axis=0)):
        leaps = _shorter_way(np.diff(others[run]), len(ring))
        for points in np.split(run, np.flatnonzero(leaps > _SAME_STRETCH_POINTS) + 1):
            offsets_m = leftward(ring[points] - ring[others[points]], along[others[points]])
            changes_side = offsets_m[0] * offsets_m[-1] < 0
            crosses = changes_side and np.abs(offsets_m).min() < _CROSSING_OFFSET_M
            found.append(Meeting(points, others[points], offsets_m, bool(crosses)))
    return found


def at_crossings(ring: np.ndarray, half_width: np.ndarray, within_m: float) -> np.ndarray:
    """Whether each point is part of a meeting at which two stretches cross."""
    mask = np.zeros(len(ring), bool)
    for meeting in meetings(ring, half_width, within_m):
        if meeting.crosses:
            mask[meeting.points] = True
    return mask
