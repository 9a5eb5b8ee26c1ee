"""Closed curves as arrays of complex numbers, and where one comes near itself."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree


def steps(ring: np.ndarray) -> np.ndarray:
    """From each point to the next."""
    return np.roll(ring, -1) - ring


def perimeter(ring: np.ndarray) -> float:
    return float(np.abs(steps(ring)).sum())


def headings(ring: np.ndarray) -> np.ndarray:
    """Unit vectors along the curve. Times 1j, they point to its left."""
    return np.exp(1j * np.angle(np.roll(ring, -1) - np.roll(ring, 1)))


def turns(ring: np.ndarray) -> np.ndarray:
    """The angle turned at each point, positive to the left."""
    ahead = steps(ring)
    return np.angle(ahead * np.roll(ahead, 1).conj())


def plane(ring: np.ndarray) -> np.ndarray:
    return np.column_stack([ring.real, ring.imag])


def respace(ring: np.ndarray, *along: np.ndarray) -> list[np.ndarray]:
    """The curve, and any values along it, at even steps of about a metre."""
    travelled = np.append(0.0, np.cumsum(np.abs(steps(ring))))
    at = np.linspace(0, travelled[-1], max(round(travelled[-1]), 8), endpoint=False)
    return [np.interp(at, travelled, np.append(values, values[0])) for values in (ring, *along)]


def low_pass(values: np.ndarray, reach: float) -> np.ndarray:
    """Smooth round a ring, over about `reach` points. Unlike an average, it hardly shrinks corners."""
    frequency = 2 * np.pi * np.fft.fftfreq(len(values))
    return np.fft.ifft(np.fft.fft(values) / (1 + (frequency * reach) ** 4))


def runs(mask: np.ndarray) -> list[np.ndarray]:
    """The indices of each unbroken run of true values round a ring."""
    order = np.roll(np.arange(len(mask)), -int(mask.argmin()))
    return [run for run in np.split(order, np.flatnonzero(np.diff(mask[order])) + 1) if mask[run[0]]]


class Neighbours(NamedTuple):
    """For each point of an evenly spaced road, the nearest other stretch to its left (row 0) and right (row 1)."""

    gap_m: np.ndarray  # between the two roads' edges; infinite where there is none in reach
    other: np.ndarray  # the index of its nearest point


def neighbours(ring: np.ndarray, half_width: np.ndarray, reach_m: float) -> Neighbours:
    """Another stretch is one that is much further away along the road than across the ground."""
    count, thin = len(ring), 2
    found = cKDTree(plane(ring)).sparse_distance_matrix(
        cKDTree(plane(ring[::thin])), 2 * half_width.max() + reach_m, output_type="ndarray"
    )
    here, there, across = found["i"], found["j"] * thin, found["v"]
    along, touching = np.abs(here - there), half_width[here] + half_width[there]
    apart = (np.minimum(along, count - along) > 2 * np.maximum(across, touching)) & (across - touching < reach_m)
    here, there, gap = here[apart], there[apart], (across - touching)[apart]
    side = (((ring[there] - ring[here]) * headings(ring)[here].conj()).imag < 0).astype(int)
    order = np.argsort(gap, kind="stable")
    nearest = order[np.unique((side * count + here)[order], return_index=True)[1]]
    result = Neighbours(np.full((2, count), np.inf), np.zeros((2, count), int))
    result.gap_m[side[nearest], here[nearest]] = gap[nearest]
    result.other[side[nearest], here[nearest]] = there[nearest]
    return result


class Meeting(NamedTuple):
    """A run of points at which the road is too near another stretch."""

    points: np.ndarray
    others: np.ndarray
    offsets_m: np.ndarray  # of each point, to the left of the other stretch
    crosses: bool


def meetings(ring: np.ndarray, half_width: np.ndarray, within_m: float) -> list[Meeting]:
    near = neighbours(ring, half_width, within_m)
    others, along, found = np.choose(near.gap_m.argmin(axis=0), near.other), headings(ring), []
    for run in runs(np.isfinite(near.gap_m).any(axis=0)):
        leaps = np.abs(np.diff(others[run]))
        for points in np.split(run, np.flatnonzero(np.minimum(leaps, len(ring) - leaps) > 25) + 1):
            offsets = ((ring[points] - ring[others[points]]) * along[others[points]].conj()).imag
            crosses = offsets[0] * offsets[-1] < 0 and np.abs(offsets).min() < 1.5
            found.append(Meeting(points, others[points], offsets, bool(crosses)))
    return found
