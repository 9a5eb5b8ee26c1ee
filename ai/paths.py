"""Paths round a track, as an offset from each sample of the centre line, and the speeds that they allow."""

from functools import lru_cache

import numpy as np
import shapely
from scipy import sparse
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d
from scipy.sparse.linalg import spsolve

from physics.measure import measure
from physics.specs import CarModel
from physics.units import GRAVITY
from tracks.centreline import beside
from tracks.surfaces import SURFACES
from tracks.track import Track

_NODE_EVERY = 4
_WALL_ROOM_M = 0.7


@lru_cache(maxsize=8)
def room(track: Track, car_width_m: float, verge_m: float = 0.0, spare_m: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest offset that keeps a car within `verge_m` of the road, and clear of solids by `spare_m`."""
    line = track.line
    blocked = shapely.union_all([shapely.Polygon(corners) for corners in track.obstacles]).buffer(
        car_width_m / 2 + 0.6 + spare_m
    )
    shapely.prepare(blocked)
    shares, reach = np.linspace(0, 1, 13)[:, None], []
    for side, margin in ((-1, line["right_m"]), (1, line["left_m"])):
        widest = line["half_width_m"] - car_width_m / 2 - np.maximum(_WALL_ROOM_M + spare_m - margin, 0.1 - verge_m)
        widest = np.minimum(widest, 0.7 / np.maximum(side * line["curvature"], 1e-6))  # short of a hairpin's centre
        clear = np.cumprod(~shapely.intersects(blocked, shapely.points(beside(line, side * shares * widest))), axis=0)
        reach.append((shares * widest * clear).max(axis=0))
    return maximum_filter1d(-reach[0], 21, mode="wrap"), minimum_filter1d(reach[1], 21, mode="wrap")


def straightest(track: Track, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The path between two others with the least squared curvature."""
    line, low, high = track.line[::_NODE_EVERY], low[::_NODE_EVERY], high[::_NODE_EVERY]
    count, step = len(line), track.length_m / len(line)
    second = sparse.diags([1.0, 1.0, -2.0, 1.0, 1.0], [1 - count, -1, 0, 1, count - 1], (count, count)) / step**2
    # A path's curvature is about the road's, plus its offset's second derivative, plus the offset times curvature².
    curvature = gaussian_filter1d(track.line["curvature"], _NODE_EVERY / 2, mode="wrap")[::_NODE_EVERY]
    effect = second + sparse.diags(curvature**2 / 2)
    normal, pull, offsets = effect.T @ effect, -effect.T @ curvature, np.zeros(count)
    for stiffness in np.geomspace(1e-8, 1e-1, 60):  # springs hold it to the road's edges, ever harder
        springs = stiffness * ((offsets < low) | (offsets > high)) + 1e-9
        offsets = spsolve((normal + sparse.diags(springs)).tocsc(), pull + springs * offsets.clip(low, high))
    coarse = np.interp(track.line["station_m"], line["station_m"], offsets.clip(low, high), period=track.length_m)
    return gaussian_filter1d(coarse, _NODE_EVERY / 2, mode="wrap")


def curvature_of(track: Track, offsets: np.ndarray) -> np.ndarray:
    road, step = track.line["curvature"], track.length_m / len(track.line)
    stretch = np.maximum(1 - road * offsets, 0.3)
    return road / stretch + (np.roll(offsets, 1, -1) - 2 * offsets + np.roll(offsets, -1, -1)) / (step * stretch) ** 2


def speed_limits(track: Track, model: CarModel, share: float, offsets: np.ndarray | None = None) -> np.ndarray:
    """The speeds that curvature, surface and braking distance allow with a share of the car's grip.

    `offsets` is a path or a stack of them; by default, the centre line.
    """
    car, line = measure(model), track.line
    curvature = line["curvature"] if offsets is None else curvature_of(track, offsets)
    curvature = np.abs(gaussian_filter1d(curvature, 4, mode="wrap")) + 1e-6
    ground = SURFACES[line["surface"]]
    grip, top = share * ground["grip"], car.envelope[-1].speed_ms
    speed = np.full(curvature.shape, top)
    for _ in range(10):  # downforce makes the limit depend on the speed itself
        speed = np.minimum(np.sqrt(grip * car.limit("lateral_ms2", speed) / curvature), top)
    braking = grip * car.limit("brake_ms2", np.minimum(speed, 25)) + GRAVITY * (ground["rolling"] + line["grade"])
    # Two laps, so that braking carries across the start line.
    shed = np.cumsum(np.tile(2 * track.length_m / len(line) * np.maximum(braking, 1.0), 2), axis=-1)
    lowest_ahead = np.minimum.accumulate((np.tile(speed, 2) ** 2 + shed)[..., ::-1], axis=-1)[..., ::-1]
    return np.sqrt(lowest_ahead - shed)[..., : len(line)]
