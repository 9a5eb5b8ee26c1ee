"""Paths round a track, as an offset from each sample of the centre line, and the speeds that they allow."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import shapely
from scipy import sparse
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from ai.trials.trial_step import STALLED_M, STALLED_S
from assets.files import InputError
from physics.car.compounds import grip_share
from physics.course import Course
from physics.measure import Performance, measure
from physics.specs import CarModel
from physics.state import COMPOUNDS
from physics.units import GRAVITY
from tracks.centreline import LEFT, RIGHT, beside
from tracks.puddles import FILM
from tracks.surfaces import SURFACES
from tracks.track import Track

# The room that a car has.
_WALL_ROOM_M = 0.7
_OBSTACLE_ROOM_M = 0.6
_EDGE_ROOM_M = 0.1
_MOST_OF_RADIUS = 0.7  # a path stays this far short of the centre of a hairpin
_PROBES = 13  # across each half of the road, for obstacles
_NARROWING_SAMPLES = 21  # a narrow place counts for this length of road

# The straightest path.
_NODE_EVERY = 4  # samples of the centre line
_SPRING_STIFFNESSES = np.geomspace(1e-8, 1e-1, 60)  # springs hold the path within its bounds, ever harder
_SLACK_STIFFNESS = 1e-9  # where the path is within its bounds, so that the equations have one solution
_BANDS = 5  # of the folded matrix: the diagonal, and four below it

_LEAST_STRETCH = 0.3  # of a metre of the centre line, as driven on the inside of a bend
_LEAST_CURVATURE = 1e-6  # 1/m, so that a straight has a radius
_CURVATURE_SMOOTHING_M = 4
_BRAKING_AS_AT_MS = 25  # no more braking is counted on than at this speed, since drag and downforce fade
_LEAST_BRAKING_MS2 = 1.0


@lru_cache(maxsize=8)
def room(track: Track, car_width_m: float, verge_m: float = 0.0, spare_m: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest offset that keeps a car within `verge_m` of the road, and clear of solids by `spare_m`."""
    line = track.line
    obstacles = shapely.union_all([shapely.Polygon(corners) for corners in track.obstacles])
    blocked = obstacles.buffer(car_width_m / 2 + _OBSTACLE_ROOM_M + spare_m)
    shapely.prepare(blocked)

    def reach_m(side: int, margin_m: np.ndarray) -> np.ndarray:
        """How far a car can go from the centre line towards one side."""
        short_of_edge_m = np.maximum(_WALL_ROOM_M + spare_m - margin_m, _EDGE_ROOM_M - verge_m)
        widest_m = line["half_width_m"] - car_width_m / 2 - short_of_edge_m
        widest_m = np.minimum(widest_m, _MOST_OF_RADIUS / np.maximum(side * line["curvature"], _LEAST_CURVATURE))
        probes_m = np.linspace(0, 1, _PROBES)[:, None] * widest_m
        places = beside(line, side * probes_m)
        hit = shapely.intersects_xy(blocked, places[..., 0], places[..., 1])
        clear_so_far = np.cumprod(~hit, axis=0)
        return (probes_m * clear_so_far).max(axis=0)

    low = maximum_filter1d(-reach_m(RIGHT, line["right_m"]), _NARROWING_SAMPLES, mode="wrap")
    high = minimum_filter1d(reach_m(LEFT, line["left_m"]), _NARROWING_SAMPLES, mode="wrap")
    return low, high


def straightest(track: Track, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The path between two others with the least squared curvature."""
    stations = track.line["station_m"]
    nodes = stations[::_NODE_EVERY]
    low, high = low[::_NODE_EVERY], high[::_NODE_EVERY]
    count = len(nodes)
    step_m = track.length_m / count

    # A path's curvature is about the road's, plus its offset's second derivative, plus the offset times curvature².
    curvature = gaussian_filter1d(track.line["curvature"], _NODE_EVERY / 2, mode="wrap")[::_NODE_EVERY]
    second_difference = sparse.diags([1.0, 1.0, -2.0, 1.0, 1.0], [1 - count, -1, 0, 1, count - 1], (count, count))
    curvature_per_offset = second_difference / step_m**2 + sparse.diags(curvature**2 / 2)

    # Least squares, by the normal equations.
    normal = curvature_per_offset.T @ curvature_per_offset
    pull = -curvature_per_offset.T @ curvature
    solve = _ring_solver(normal)
    offsets = np.zeros(count)
    for stiffness in _SPRING_STIFFNESSES:
        springs = np.where((offsets < low) | (offsets > high), stiffness, 0.0) + _SLACK_STIFFNESS
        offsets = solve(springs, pull + springs * offsets.clip(low, high))
    between_nodes = np.interp(stations, nodes, offsets.clip(low, high), period=track.length_m)
    return gaussian_filter1d(between_nodes, _NODE_EVERY / 2, mode="wrap")


def _ring_solver(matrix: sparse.spmatrix) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """For a matrix that ties each node of a ring to two on either side: solves with a diagonal added, for a vector.

    Taking the nodes from both ends in turn makes the matrix banded, which solves ten times as fast as a sparse one.
    """
    count = matrix.shape[0]
    order = np.column_stack([np.arange(count), np.arange(count)[::-1]]).ravel()[:count]
    folded = matrix.tocsr()[order][:, order]
    bands = np.array([np.pad(folded.diagonal(-below), (0, below)) for below in range(_BANDS)])

    def solve(diagonal: np.ndarray, vector: np.ndarray) -> np.ndarray:
        solution = np.empty(count)
        solution[order] = solveh_banded(np.vstack([bands[0] + diagonal[order], bands[1:]]), vector[order], lower=True)
        return solution

    return solve


def curvature_of(track: Track, offsets: np.ndarray) -> np.ndarray:
    """The curvature of a path or a stack of paths, in 1/m and positive turning left."""
    road = track.line["curvature"]
    step_m = track.length_m / len(track.line)
    stretch = np.maximum(1 - road * offsets, _LEAST_STRETCH)
    second_difference = np.roll(offsets, 1, -1) - 2 * offsets + np.roll(offsets, -1, -1)
    return road / stretch + second_difference / (step_m * stretch) ** 2


def speed_limits(course: Course, share: float, offsets: np.ndarray | None = None) -> np.ndarray:
    """The speeds that curvature, surface and braking distance allow with a share of the car's grip.

    `offsets` is a path or a stack of them; by default, the centre line.
    """
    performance = _checked_performance(course.model)
    line = course.track.line
    ground = SURFACES[line["surface"]]
    grip = share * ground["grip"] * tyre_shares(course, FILM)
    curvature = line["curvature"] if offsets is None else curvature_of(course.track, offsets)
    speeds = _cornering_speeds(performance, curvature, grip)
    brakes_ms2 = grip * performance.limit("brake_ms2", np.minimum(speeds, _BRAKING_AS_AT_MS))
    braking_ms2 = brakes_ms2 + GRAVITY * (ground["rolling"] + line["grade"])
    return braking_for(speeds, np.maximum(braking_ms2, _LEAST_BRAKING_MS2), course.track)


def tyre_shares(course: Course, depths: np.ndarray | float) -> np.ndarray:
    """At each sample, the share of a dry standard tyre's grip that a course gives. `depths` count if it is wet."""
    water = depths if course.conditions.weather == "wet" else 0.0
    wet_loss = SURFACES["wet_loss"][course.track.line["surface"]]
    return grip_share(COMPOUNDS.index(course.conditions.tyres), water, wet_loss)


def _checked_performance(model: CarModel) -> Performance:
    """A car's measured figures. Raises `InputError` if the car is so slow that every trial would count it as stuck."""
    performance = measure(model)
    if performance.envelope[-1].speed_ms < STALLED_M / STALLED_S:
        raise InputError(
            f"the {model.id} car is too slow to lap (its top speed is {performance.top_speed_mph:.1f} mph): "
            "check its `torque_curve` and `gears`"
        )
    return performance


def _cornering_speeds(performance: Performance, curvature: np.ndarray, grip: np.ndarray) -> np.ndarray:
    bend = np.abs(gaussian_filter1d(curvature, _CURVATURE_SMOOTHING_M, mode="wrap")) + _LEAST_CURVATURE
    top_ms = performance.envelope[-1].speed_ms
    speeds = np.full(bend.shape, top_ms)
    for _ in range(10):  # downforce makes the limit depend on the speed itself
        speeds = np.minimum(np.sqrt(grip * performance.limit("lateral_ms2", speeds) / bend), top_ms)
    return speeds


def braking_for(speeds: np.ndarray, braking_ms2: np.ndarray, track: Track) -> np.ndarray:
    """The speeds, lowered wherever the car could not otherwise brake to those ahead.

    Braking takes 2·a·d off the square of a speed. It is summed over two laps, to carry across the start line.
    """
    samples = len(track.line)
    shed = np.cumsum(np.tile(2 * track.length_m / samples * braking_ms2, 2), axis=-1)
    squared_at_start = np.tile(speeds, 2) ** 2 + shed  # from which a car would just brake to each speed
    lowest_ahead = np.minimum.accumulate(squared_at_start[..., ::-1], axis=-1)[..., ::-1]
    return np.sqrt(lowest_ahead - shed)[..., :samples]
