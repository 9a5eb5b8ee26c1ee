"""How hard a car would have to turn if it used the whole width of the road that it senses."""

import math

import numpy as np

from ai.bots.senses import FIRST_ROAD, ROAD_DISTANCES_M, ROAD_SIZE, RoadPoint
from physics.compiling.jit import clamp, inline

ROAD_POINTS = len(ROAD_DISTANCES_M)
DISTANCES_M = np.array(ROAD_DISTANCES_M, float)

_WIDEST_SPAN = 4  # in road points, to either side of a bend
_BEND_MARGIN_M, _ARC_MARGIN_M = 1.0, 0.5  # kept from the edge of the road
_LEAST_ROOM_M = 0.5
_TINY = 1e-6


@inline
def road_point(reading: np.ndarray, point: int) -> RoadPoint:
    first = FIRST_ROAD + ROAD_SIZE * point
    return RoadPoint(reading[first], reading[first + 1], reading[first + 2], reading[first + 3], reading[first + 4])


@inline
def _length(ahead_m: float, left_m: float) -> float:
    return math.sqrt(ahead_m * ahead_m + left_m * left_m) + _TINY


@inline
def least_curvature(reading: np.ndarray, point: int) -> float:
    """The curvature of a path that takes the bend at a road point from outside to inside to outside.

    The road point lies some way off the chord between an earlier and a later one. The road's width takes some of that
    away, and the path has to turn for the rest. A chord that would begin behind the car begins at the car.
    """
    at = road_point(reading, point)
    room_m = max(at.half_width_m - _BEND_MARGIN_M, _LEAST_ROOM_M)
    curvature = 0.0
    for span in range(1, _WIDEST_SPAN + 1):
        in_ahead_m, in_left_m, entry_room_m = at.ahead_m, at.left_m, 0.0
        if span <= point:
            before = road_point(reading, point - span)
            in_ahead_m, in_left_m, entry_room_m = at.ahead_m - before.ahead_m, at.left_m - before.left_m, room_m
        after = road_point(reading, min(point + span, ROAD_POINTS - 1))
        out_ahead_m, out_left_m = after.ahead_m - at.ahead_m, after.left_m - at.left_m
        in_m, out_m = _length(in_ahead_m, in_left_m), _length(out_ahead_m, out_left_m)
        chord_m = _length(in_ahead_m + out_ahead_m, in_left_m + out_left_m)
        off_chord_m = abs(in_ahead_m * out_left_m - in_left_m * out_ahead_m) / chord_m
        saved_m = room_m + (room_m * in_m + entry_room_m * out_m) / (in_m + out_m)
        curvature = max(curvature, 2 * (off_chord_m - saved_m) / (in_m * out_m))
    return curvature


@inline
def longest_arc(reading: np.ndarray, slide_rad: float) -> tuple[float, float]:
    """The curvature of the steady turn that keeps the car on the road for longest, and how far that is.

    Each road point's two edges narrow the range of curvatures that are still on the road, until none is left.
    """
    least, most = -1.0, 1.0
    for point in range(1, ROAD_POINTS):
        before, at = road_point(reading, point - 1), road_point(reading, point)
        after = road_point(reading, min(point + 1, ROAD_POINTS - 1))
        onward_m, leftward_m = after.ahead_m - before.ahead_m, after.left_m - before.left_m
        room = max(at.half_width_m - _ARC_MARGIN_M, _LEAST_ROOM_M) / _length(onward_m, leftward_m)
        left = _curvature_to(at.ahead_m - leftward_m * room, at.left_m + onward_m * room, slide_rad)
        right = _curvature_to(at.ahead_m + leftward_m * room, at.left_m - onward_m * room, slide_rad)
        if right > most or left < least:
            share = (most - least) / (max(right - least, most - left) + _TINY)
            between_m = DISTANCES_M[point] - DISTANCES_M[point - 1]
            return most if right > most else least, DISTANCES_M[point - 1] + between_m * clamp(share, 0.0, 1.0)
        least, most = max(least, right), min(most, left)
    return (least + most) / 2, DISTANCES_M[-1]


@inline
def _curvature_to(ahead_m: float, left_m: float, slide_rad: float) -> float:
    """The curvature of the arc that begins in the car's direction of travel, and passes through a place."""
    return 2 * (left_m - slide_rad * ahead_m) / (ahead_m * ahead_m + left_m * left_m + 1)
