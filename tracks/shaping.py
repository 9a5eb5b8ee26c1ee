"""Making a closed line into a road that can be raced: room in corners, room for barriers, and a place to start."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from tracks.layout import Point
from tracks.rings import (
    at_crossings,
    blur,
    headings,
    leftward,
    meetings,
    neighbours,
    plane,
    respace,
    runs,
    steps,
    turns,
)

LEAST_RADIUS_M = 9.0
"""Every car can turn this tightly, with room to spare."""
BARRIER_GAP_M = 3.6
"""The least gap between two roads' edges. It holds the narrowest margin and a barrier for each road."""
GRID_M = 65
RUN_TO_CORNER_M = 45
"""The straight road that a start line needs behind it, and ahead of it."""

_ENVELOPE_M = 25
"""The length of road over which the least or greatest of a value is taken, before it is smoothed."""
_ENVELOPE_SMOOTHING_M = 5
_BEND_SMOOTHING_M = 4
_MOST_REPAIRS = 25

# Opening corners. A corner is opened well past the point at which it counts as tight, so that the repair settles.
_TIGHT_SHARE = 1.03  # of the greatest curvature allowed
_OPENED_SHARE = 0.93
_SAME_CORNER_M = 15
_MOST_SPREADINGS = 150
_SPREADING_M = 2
_SETTLED_RAD = 0.002
_SHIFT_FADE_M = 22

# Parting stretches.
_SPARE_GAP_M = 0.5
_MOST_SHORTFALL_M = 8  # that one push makes up
_PUSH_SHARE = 0.6  # of the shortfall; both stretches move, so this is a little over enough
_PUSH_SMOOTHING_M = 12
_MOST_PUSH_GAIN = 3

# Margins.
_SEARCH_PAST_MARGINS_M = 4
_BARRIER_ROOM_M = 1.5  # of each road's half of a gap
_CROSSING_MARGIN_M = 2.0
_LEAST_MARGIN_M = 0.5

# Fitting spline points.
_FIRST_SPACING_M = 48
_FEWEST_SPANS = 8
_MOST_HALVINGS = 8
_SHORTEST_HALVED_M = 5
_VALUE_TOLERANCE_M = 0.25  # for widths, margins and heights
_CONSTANT_WITHIN_M = 0.05  # a value that varies less than this is given only at the first point


@dataclass
class Road:
    """Values at every metre round a circuit."""

    ring: np.ndarray
    half_width: np.ndarray
    height: np.ndarray

    def move(self, by: np.ndarray) -> None:
        """Shift each point by a complex vector, and space the points a metre apart again."""
        self.ring, self.half_width, self.height = respace(self.ring + by, self.half_width, self.height)

    def start_at(self, index: int) -> None:
        self.ring = np.roll(self.ring, -index)
        self.half_width = np.roll(self.half_width, -index)
        self.height = np.roll(self.height, -index)


def smooth_floor(values: np.ndarray) -> np.ndarray:
    """A smooth curve that stays below the values."""
    return blur(minimum_filter1d(values, _ENVELOPE_M, mode="wrap"), _ENVELOPE_SMOOTHING_M)


def tight_corners(road: Road) -> list[np.ndarray]:
    """The indices of each corner that turns more tightly than a car, or than the road's own width, allows."""
    tight = np.abs(turns(road.ring)) * _least_radius(road) > _TIGHT_SHARE
    return runs(maximum_filter1d(tight, _SAME_CORNER_M, mode="wrap"))


def _least_radius(road: Road) -> np.ndarray:
    return np.maximum(LEAST_RADIUS_M, road.half_width)


def _open_corners(road: Road) -> None:
    """Spread the turning of each corner that is too tight over more road, which keeps the road's length."""
    turned = turns(road.ring)
    opened = _spread_turning(turned, _OPENED_SHARE / _least_radius(road))
    heading_change = np.cumsum(opened - turned)
    step_change = steps(road.ring) * (np.exp(1j * (heading_change - np.median(heading_change))) - 1)
    # That alone would shift everything after the corner. Let the shift die away on both sides of it instead.
    shift = np.roll(np.cumsum(step_change - blur(step_change, _SHIFT_FADE_M)), 1)
    road.move(shift - np.median(shift.real) - 1j * np.median(shift.imag))


def _spread_turning(turned: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """The angle turned at each metre, with all that is over the limit passed on to the metres around it."""
    for _ in range(_MOST_SPREADINGS):
        excess = turned - turned.clip(-limit, limit)
        if np.abs(excess).max() < _SETTLED_RAD:
            break
        turned = turned - excess + blur(excess, _SPREADING_M)
    return turned


def _part_stretches(road: Road) -> bool:
    """Push apart stretches that run too close for a barrier between them. Returns whether there were any."""
    too_close = [meeting for meeting in meetings(road.ring, road.half_width, BARRIER_GAP_M) if not meeting.crosses]
    if not too_close:
        return False
    along = headings(road.ring)
    push = np.zeros_like(road.ring)
    for points, others, offsets_m, _ in too_close:
        side = 1.0 if offsets_m.sum() >= 0 else -1.0
        wanted_m = road.half_width[points] + road.half_width[others] + BARRIER_GAP_M + _SPARE_GAP_M
        shortfall_m = (wanted_m - side * offsets_m).clip(0, _MOST_SHORTFALL_M)
        push[points] = 1j * side * along[others] * shortfall_m * _PUSH_SHARE
    road.move(_smoothed_push(push))
    return True


def _smoothed_push(push: np.ndarray) -> np.ndarray:
    """Smoothing flattens a short push, so it is then scaled back up towards its peak."""
    size = np.abs(push)
    peak = blur(maximum_filter1d(size, _ENVELOPE_M, mode="wrap"), _PUSH_SMOOTHING_M)
    gain = np.minimum(peak / (blur(size, _PUSH_SMOOTHING_M) + 1e-9), _MOST_PUSH_GAIN)
    return blur(push, _PUSH_SMOOTHING_M) * gain


def make_room(road: Road) -> bool:
    """Open corners and part stretches in turn, since each may undo the other. False if they never settle."""
    for _ in range(_MOST_REPAIRS):
        tight = tight_corners(road)
        if tight:
            _open_corners(road)
        parted = _part_stretches(road)
        if not tight and not parted:
            return True
    return False


def crossings(road: Road) -> np.ndarray:
    """Whether each metre is part of a level crossing."""
    return at_crossings(road.ring, road.half_width, BARRIER_GAP_M)


def _margins(road: Road, wanted_m: float) -> np.ndarray:
    """Left and right margins, narrowed wherever another stretch would otherwise leave no barrier between."""
    reach_m = 2 * wanted_m + _SEARCH_PAST_MARGINS_M
    gap_m = neighbours(road.ring, road.half_width, reach_m).gap_m
    room_m = np.where(crossings(road), _CROSSING_MARGIN_M, gap_m / 2 - _BARRIER_ROOM_M)
    return smooth_floor(np.clip(np.minimum(room_m, wanted_m), _LEAST_MARGIN_M, None))


def bends(road: Road) -> np.ndarray:
    """How sharply the road turns at each metre, either way, in radians a metre and without its small wiggles."""
    return np.abs(blur(turns(road.ring), _BEND_SMOOTHING_M))


def start_trouble(road: Road) -> np.ndarray:
    """For a start line at each metre, the sharpest curvature from the back of the grid to just past the line."""
    trouble = bends(road) + np.where(crossings(road), 1.0, 0.0)  # a crossing is worse than any corner
    worst_nearby = maximum_filter1d(trouble, GRID_M + RUN_TO_CORNER_M, mode="wrap")
    return np.roll(worst_nearby, (GRID_M - RUN_TO_CORNER_M) // 2)


def to_points(road: Road, margin_m: float, tolerance_m: float = 0.06, surfaces: Sequence[str] = ()) -> list[Point]:
    """As few spline points as follow the road to within a tolerance. `surfaces` names the surface at each metre."""
    new_surfaces = {i: name for i, name in enumerate(surfaces) if i == 0 or name != surfaces[i - 1]}
    left_m, right_m = _margins(road, margin_m)
    fields = {"width_m": 2 * road.half_width, "left_m": left_m, "right_m": right_m, "height_m": road.height}
    varying = {name: values for name, values in fields.items() if np.ptp(values) > _CONSTANT_WITHIN_M}
    places = plane(road.ring).round(2)
    points = []
    for i in _knots(road.ring, list(fields.values()), tolerance_m, list(new_surfaces))[:-1]:
        x, y = places[i].tolist()
        given = fields if i == 0 else varying
        chosen: dict[str, Any] = {name: round(float(values[i]), 2) for name, values in given.items()}
        chosen["surface"] = new_surfaces.get(i)
        points.append(Point(x, y, **chosen))
    return points


def _knots(ring: np.ndarray, fields: list[np.ndarray], tolerance_m: float, required: list[int]) -> np.ndarray:
    """The metres that need a spline point, ending with the lap's length. Each span that strays is halved."""
    spans = max(len(ring) // _FIRST_SPACING_M, _FEWEST_SPANS)
    knots = np.union1d(np.linspace(0, len(ring), spans + 1).round(), required).astype(int)
    for _ in range(_MOST_HALVINGS):
        astray = _spline_error_m(ring, knots) > tolerance_m
        for values in fields:
            fitted = np.interp(np.arange(len(ring)), knots, values[knots % len(ring)])
            astray |= np.abs(fitted - values) > max(_VALUE_TOLERANCE_M, tolerance_m)
        to_halve = np.logical_or.reduceat(astray, knots[:-1]) & (np.diff(knots) >= _SHORTEST_HALVED_M)
        middles = (knots[:-1] + knots[1:]) // 2
        knots = np.union1d(knots, middles[to_halve])
    return knots


def _spline_error_m(ring: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """How far to one side of each point a spline through the knots passes."""
    corners = ring[knots % len(ring)]
    chords = np.append(0.0, np.cumsum(np.abs(np.diff(corners))))
    spline = CubicSpline(chords, plane(corners), bc_type="periodic")
    x, y = spline(np.interp(np.arange(len(ring)), knots, chords)).T
    return np.abs(leftward(x + 1j * y - ring, headings(ring)))
