"""The centre line: a layout's spline, sampled about once a metre."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from assets.files import InputError
from tracks.layout import DEFAULTS, MAX_LENGTH_M, MIN_LENGTH_M, Point
from tracks.surfaces import PAVED, Surface

KERBED_BELOW_RADIUS_M = 75.0

SAMPLE = np.dtype(
    (
        np.record,
        [
            ("x", "f8"),
            ("y", "f8"),
            ("along_x", "f8"),  # unit vector in the direction of travel
            ("along_y", "f8"),
            ("station_m", "f8"),  # distance from the start line
            ("curvature", "f8"),  # 1/m, positive turning left
            ("half_width_m", "f8"),
            ("left_m", "f8"),  # margin between the road's edge and the barrier
            ("right_m", "f8"),
            ("height_m", "f8"),
            ("grade", "f8"),  # rise per metre forward
            ("camber", "f8"),  # rise per metre to the left
            ("surface", "i4"),
            ("margin", "i2"),
            ("kerbed", "i2"),
        ],
    )
)


def sample_centreline(points: Sequence[Point]) -> tuple[np.ndarray, float]:
    """Evenly spaced `SAMPLE`s round the circuit, and its length in metres."""
    points = [
        p for p, q in zip(points, [*points[1:], *points[:1]], strict=True) if np.hypot(p.x - q.x, p.y - q.y) > 0.01
    ]
    if len(points) < 4:
        raise InputError("a circuit needs at least 4 different points")
    ring = np.array([(p.x, p.y) for p in [*points, points[0]]])
    knots = _distances(ring)
    if not MIN_LENGTH_M <= knots[-1] <= MAX_LENGTH_M:
        raise InputError(f"the circuit is {knots[-1]:.0f} m long; it must be {MIN_LENGTH_M} to {MAX_LENGTH_M} m")
    spline = CubicSpline(knots, ring, bc_type="periodic")
    fine = np.linspace(0, knots[-1], int(knots[-1] * 4))
    travelled = _distances(spline(fine))
    length = float(travelled[-1])

    line = np.zeros(round(length), SAMPLE)
    line["station_m"] = stations = np.linspace(0, length, len(line), endpoint=False)
    at = np.interp(stations, travelled, fine)
    velocity, turning = spline(at, 1), spline(at, 2)
    rate = np.maximum(np.hypot(*velocity.T), 1e-9)
    line["x"], line["y"] = spline(at).T
    line["along_x"], line["along_y"] = velocity.T / rate
    line["curvature"] = (velocity[:, 0] * turning[:, 1] - velocity[:, 1] * turning[:, 0]) / rate**3

    def blended(field: str) -> np.ndarray:
        return blend(points, field, knots, at)

    line["half_width_m"] = blended("width_m") / 2
    line["left_m"], line["right_m"] = blended("left_m"), blended("right_m")
    line["height_m"] = height = gaussian_filter1d(blended("height_m"), 4, mode="wrap")
    line["grade"] = (np.roll(height, -1) - np.roll(height, 1)) * len(line) / (2 * length)
    line["camber"] = np.tan(np.radians(blended("camber_deg")))
    line["surface"] = _carry(points, "surface", knots, at)
    line["margin"] = _carry(points, "margin", knots, at)
    tight = np.abs(gaussian_filter1d(line["curvature"], 3, mode="wrap")) > 1 / KERBED_BELOW_RADIUS_M
    line["kerbed"] = maximum_filter1d(tight, 13, mode="wrap") & np.isin(line["surface"], PAVED)
    return line, length


def beside(line: np.ndarray, offset_m: np.ndarray | float) -> np.ndarray:
    """The points that lie `offset_m` to the left of each sample."""
    return np.stack([line["x"] - line["along_y"] * offset_m, line["y"] + line["along_x"] * offset_m], axis=-1)


def as_ring(line: np.ndarray) -> np.ndarray:
    """The samples' positions as complex numbers, for `tracks.rings`."""
    return line["x"] + 1j * line["y"]


def _distances(path: np.ndarray) -> np.ndarray:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def blend(points: Sequence[Point], field: str, knots: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Interpolate round the ring between the points that give a value, without overshoot."""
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
