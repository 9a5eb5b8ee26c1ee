"""The centre line: a layout's spline, sampled about once a metre."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from assets.files import InputError
from assets.records import Array, Int16, Int32, TypedRecord, zeros
from tracks.layout import DEFAULTS, MAX_LENGTH_M, MIN_LENGTH_M, Point
from tracks.surfaces import PAVED, Surface

LEFT, RIGHT = 1, -1
"""Sides of the road, and directions of a turn."""
KERBED_BELOW_RADIUS_M = 75.0
_KERB_SMOOTHING_M = 3
_SHORTEST_KERB_M = 13
_HEIGHT_SMOOTHING_M = 4
_SAME_POINT_M = 0.01
_FEWEST_POINTS = 4
_MEASURING_STEPS_PER_M = 4
"""The spline's length is measured along this many straight steps."""


class Sample(TypedRecord):
    """The road at one point of the centre line."""

    x: float
    y: float
    along_x: float  # unit vector in the direction of travel
    along_y: float
    station_m: float  # distance from the start line
    curvature: float  # 1/m, positive turning left
    half_width_m: float
    left_m: float  # margin between the road's edge and the barrier
    right_m: float
    height_m: float
    grade: float  # rise per metre forward
    camber: float  # rise per metre to the left
    surface: Int32  # the `Surface` of the road
    margin: Int16  # and of its margins
    kerbed: Int16  # 1 where the road has kerbs


def sample_centreline(points: Sequence[Point]) -> tuple[Array[Sample], float]:
    """Evenly spaced samples round the circuit, and its length in metres."""
    line, length_m = _sampled(tuple(_distinct(points)))
    return line.copy(), length_m


@lru_cache(maxsize=32)
def _sampled(points: tuple[Point, ...]) -> tuple[Array[Sample], float]:
    """The result is cached, since each reading of a track's file checks its centre line again."""
    ring = np.array([(point.x, point.y) for point in [*points, points[0]]])
    # The spline's parameter is the distance by straight hops from point to point, a little less than the road's.
    knots = _distances(ring)
    if not MIN_LENGTH_M <= knots[-1] <= MAX_LENGTH_M:
        raise InputError(f"the circuit is {knots[-1]:.0f} m long; it must be {MIN_LENGTH_M} to {MAX_LENGTH_M} m")
    spline = CubicSpline(knots, ring, bc_type="periodic")
    parameters = np.linspace(0, knots[-1], int(knots[-1] * _MEASURING_STEPS_PER_M))
    travelled_m = _distances(spline(parameters))
    length_m = float(travelled_m[-1])

    line = zeros(Sample, round(length_m))
    line["station_m"] = np.linspace(0, length_m, len(line), endpoint=False)
    at = np.interp(line["station_m"], travelled_m, parameters)
    _set_course(line, spline, at)
    _set_cross_sections(line, points, knots, at)
    _set_heights(line, blend(points, "height_m", knots, at), length_m)
    _set_kerbs(line)
    return line, length_m


def _distinct(points: Sequence[Point]) -> list[Point]:
    """The points, less any that lies in the same place as the next one."""
    pairs = zip(points, [*points[1:], *points[:1]], strict=True)
    distinct = [point for point, after in pairs if np.hypot(point.x - after.x, point.y - after.y) > _SAME_POINT_M]
    if len(distinct) < _FEWEST_POINTS:
        raise InputError(f"a circuit needs at least {_FEWEST_POINTS} different points")
    return distinct


def _set_course(line: np.ndarray, spline: CubicSpline, at: np.ndarray) -> None:
    """Position, direction and curvature, from the spline at each sample's parameter."""
    velocity = spline(at, 1)
    acceleration = spline(at, 2)
    speed = np.maximum(np.hypot(*velocity.T), 1e-9)
    line["x"], line["y"] = spline(at).T
    line["along_x"], line["along_y"] = velocity.T / speed
    line["curvature"] = (velocity[:, 0] * acceleration[:, 1] - velocity[:, 1] * acceleration[:, 0]) / speed**3


def _set_cross_sections(line: np.ndarray, points: Sequence[Point], knots: np.ndarray, at: np.ndarray) -> None:
    line["half_width_m"] = blend(points, "width_m", knots, at) / 2
    line["left_m"] = blend(points, "left_m", knots, at)
    line["right_m"] = blend(points, "right_m", knots, at)
    line["camber"] = np.tan(np.radians(blend(points, "camber_deg", knots, at)))
    line["surface"] = _carry(points, "surface", knots, at)
    line["margin"] = _carry(points, "margin", knots, at)


def _set_heights(line: np.ndarray, heights_m: np.ndarray, length_m: float) -> None:
    smooth_m = gaussian_filter1d(heights_m, _HEIGHT_SMOOTHING_M, mode="wrap")
    line["height_m"] = smooth_m
    line["grade"] = (np.roll(smooth_m, -1) - np.roll(smooth_m, 1)) * len(line) / (2 * length_m)


def _set_kerbs(line: np.ndarray) -> None:
    """Paved road has kerbs through its tight corners."""
    curvature = gaussian_filter1d(line["curvature"], _KERB_SMOOTHING_M, mode="wrap")
    tight = np.abs(curvature) > 1 / KERBED_BELOW_RADIUS_M
    line["kerbed"] = maximum_filter1d(tight, _SHORTEST_KERB_M, mode="wrap") & np.isin(line["surface"], PAVED)


def beside(line: np.ndarray | Sample, offset_m: np.ndarray | float) -> np.ndarray:
    """The points that lie `offset_m` to the left of each sample."""
    return np.stack([line["x"] - line["along_y"] * offset_m, line["y"] + line["along_x"] * offset_m], axis=-1)


def as_ring(line: np.ndarray) -> np.ndarray:
    """The samples' positions as complex numbers, for `tracks.rings`."""
    return line["x"] + 1j * line["y"]


def _distances(path: np.ndarray) -> np.ndarray:
    """The distance along a path of [point, (x, y)], from its first point to each point."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def blend(points: Sequence[Point], field: str, knots: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Interpolate round the ring between the points that give a value, without overshoot.

    `knots` is the distance to each point and back to the first, and `at` the distances at which values are wanted.
    """
    values = [getattr(point, field) for point in points]
    given = [i for i, value in enumerate(values) if value is not None]
    if not given:
        return np.full(len(at), DEFAULTS[field])
    three_laps = np.concatenate([knots[given] + lap * knots[-1] for lap in (-1, 0, 1)])
    return PchipInterpolator(three_laps, [values[i] for i in given] * 3)(at)


def _carry(points: Sequence[Point], field: str, knots: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The surface most recently named, going round the ring."""
    names = [getattr(point, field) for point in points]
    given = [i for i, name in enumerate(names) if name]
    if not given:
        return np.full(len(at), Surface[DEFAULTS[field].upper()])
    surfaces = np.array([Surface[name.upper()] for name in names if name])
    return surfaces[np.searchsorted(knots[given], at, side="right") - 1]
