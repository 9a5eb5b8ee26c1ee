"""Making a closed line into a road that can be raced: room in corners, room for barriers, and a place to start."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from tracks.layout import Point
from tracks.rings import headings, meetings, neighbours, plane, respace, runs, steps, turns

LEAST_RADIUS_M = 9.0
"""Every car can turn this tightly, with room to spare."""
BARRIER_GAP_M = 3.6
"""Between two roads' edges, for the narrowest margins and a barrier on each."""
GRID_M, RUN_TO_CORNER_M = 65, 45


@dataclass
class Road:
    """Values at every metre round a circuit."""

    ring: np.ndarray
    half_width: np.ndarray
    height: np.ndarray

    def move(self, by: np.ndarray) -> None:
        self.ring, self.half_width, self.height = respace(self.ring + by, self.half_width, self.height)

    def start_at(self, index: int) -> None:
        self.ring, self.half_width, self.height = (
            np.roll(a, -index) for a in (self.ring, self.half_width, self.height)
        )


def blur(values: np.ndarray, metres: float) -> np.ndarray:
    return gaussian_filter1d(values, metres, mode="wrap")


def under(values: np.ndarray) -> np.ndarray:
    """A smooth curve that stays below the values."""
    return blur(minimum_filter1d(values, 25, mode="wrap"), 5)


def tight_corners(road: Road) -> list[np.ndarray]:
    tight = np.abs(turns(road.ring)) * _least_radius(road) > 1.03
    return runs(maximum_filter1d(tight, 15, mode="wrap"))


def _least_radius(road: Road) -> np.ndarray:
    return np.maximum(LEAST_RADIUS_M, road.half_width)


def open_corners(road: Road) -> None:
    """Spread the turning of each corner that is too tight over more road, which keeps the road's length."""
    turned = before = turns(road.ring)
    limit = 0.93 / _least_radius(road)
    for _ in range(150):
        excess = turned - turned.clip(-limit, limit)
        if np.abs(excess).max() < 0.002:
            break
        turned = turned - excess + blur(excess, 2)
    swing = np.cumsum(turned - before)
    change = steps(road.ring) * (np.exp(1j * (swing - np.median(swing))) - 1)
    # That alone would shift everything after the corner. Let the shift die away on both sides of it instead.
    shift = np.roll(np.cumsum(change - blur(change, 22)), 1)
    road.move(shift - np.median(shift.real) - 1j * np.median(shift.imag))


def part_stretches(road: Road) -> int:
    """Push apart stretches that run too close for a barrier between them. Returns how many were pushed."""
    push, along, count = np.zeros_like(road.ring), headings(road.ring), 0
    for points, others, offsets, crosses in meetings(road.ring, road.half_width, BARRIER_GAP_M):
        if not crosses:
            side = 1.0 if offsets.sum() >= 0 else -1.0
            short = road.half_width[points] + road.half_width[others] + BARRIER_GAP_M + 0.5 - side * offsets
            push[points] = 1j * side * along[others] * short.clip(0, 8) * 0.6
            count += 1
    if count:
        spread, peak = blur(push, 12), blur(maximum_filter1d(np.abs(push), 25, mode="wrap"), 12)
        road.move(spread * np.minimum(peak / (blur(np.abs(push), 12) + 1e-9), 3))
    return count


def make_room(road: Road) -> bool:
    """Open corners and part stretches in turn, since each may undo the other. False if they never settle."""
    for _ in range(25):
        if tight := tight_corners(road):
            open_corners(road)
        if not part_stretches(road) and not tight:
            return True
    return False


def crossings(road: Road) -> np.ndarray:
    """Whether each metre is part of a level crossing."""
    mask = np.zeros(len(road.ring), bool)
    for meeting in meetings(road.ring, road.half_width, BARRIER_GAP_M):
        mask[meeting.points] |= meeting.crosses
    return mask


def margins(road: Road, wanted_m: np.ndarray | float) -> np.ndarray:
    """Left and right margins, narrowed wherever another stretch would otherwise leave no barrier between."""
    gap = neighbours(road.ring, road.half_width, 2 * float(np.max(wanted_m)) + 4).gap_m
    room = np.where(crossings(road), 2.0, gap / 2 - 1.5)
    return under(np.clip(np.minimum(room, wanted_m), 0.5, None))


def start_trouble(road: Road) -> np.ndarray:
    """For a start line at each metre, the sharpest curvature from the back of the grid to just past the line."""
    bend = np.abs(blur(turns(road.ring), 4)) + crossings(road)
    return np.roll(maximum_filter1d(bend, GRID_M + RUN_TO_CORNER_M, mode="wrap"), (GRID_M - RUN_TO_CORNER_M) // 2)


def to_points(road: Road, margin: np.ndarray, tolerance_m: float = 0.06) -> list[Point]:
    """As few spline points as follow the road to within a tolerance."""
    count = len(road.ring)
    values = np.array([2 * road.half_width, *margin, road.height])
    knots = np.linspace(0, count, max(count // 48, 8) + 1).round().astype(int)
    everywhere = np.arange(count)
    for _ in range(8):
        ring = road.ring[knots % count]
        chords = np.append(0.0, np.cumsum(np.abs(np.diff(ring))))
        fitted = CubicSpline(chords, plane(ring), bc_type="periodic")(np.interp(everywhere, knots, chords))
        astray = np.abs(((fitted @ [1, 1j] - road.ring) * headings(road.ring).conj()).imag) > tolerance_m
        for row in values:
            astray |= np.abs(np.interp(everywhere, knots, row[knots % count]) - row) > max(0.25, tolerance_m)
        halved = np.logical_or.reduceat(astray, knots[:-1]) & (np.diff(knots) >= 5)
        knots = np.union1d(knots, ((knots[:-1] + knots[1:]) // 2)[halved])
    varies = np.ptp(values, axis=1) > 0.05
    return [
        Point(
            *plane(road.ring[[i]])[0].round(2).tolist(),
            *(round(float(row[i]), 2) if given or not i else None for row, given in zip(values, varies, strict=True)),
        )
        for i in knots[:-1]
    ]
