"""All that an enemy knows of the world."""

import math

import numpy as np

from physics.jit import Record, inline, kernel, most
from physics.terrain import clearance_at

SIGHT_M, HALF_VIEW_RAD = 60.0, math.radians(11)
SENSE_M = 32.0
QUADRANTS = 4
"""Ahead on the left, ahead on the right, behind on the left and behind on the right."""


@inline
def relative(car: Record, x: float, y: float) -> tuple[float, float]:
    """How far a point is ahead of a car, and to its left."""
    dx, dy = x - car.x, y - car.y
    return dx * car.cos + dy * car.sin, dy * car.cos - dx * car.sin


@kernel
def open_for(
    tiles: np.ndarray, index: np.ndarray, rules: Record, x: float, y: float, angle: float, reach_m: float
) -> float:
    """How far a ray goes before it meets a wall or an obstacle, up to `reach_m`."""
    cos, sin, gone_m = math.cos(angle), math.sin(angle), 0.0
    while gone_m < reach_m:
        room_m = clearance_at(tiles, index, rules, x + gone_m * cos, y + gone_m * sin)
        if room_m <= 0:
            return gone_m
        gone_m += most(room_m, 0.4)
    return reach_m


@inline
def in_view(car: Record, x: float, y: float, tiles: np.ndarray, index: np.ndarray, rules: Record) -> bool:
    """Whether a point is in a hunter's cone, with nothing solid in between."""
    ahead, left = relative(car, x, y)
    distance_m = math.sqrt(ahead * ahead + left * left)
    if distance_m > SIGHT_M or ahead < distance_m * math.cos(HALF_VIEW_RAD):
        return False
    return open_for(tiles, index, rules, car.x, car.y, math.atan2(y - car.y, x - car.x), distance_m) >= distance_m


@inline
def notice(mind: Record, first: int, car: Record, x: float, y: float) -> None:
    """Count a thing towards its quadrant's mean distance, if it is in range. Its kind's inputs start at `first`."""
    ahead, left = relative(car, x, y)
    distance_m = math.sqrt(ahead * ahead + left * left)
    if distance_m < SENSE_M:
        k = first + (2 if ahead < 0 else 0) + (1 if left < 0 else 0)
        mind.noticed[k] += 1
        mind.distances_m[k] += (distance_m - mind.distances_m[k]) / mind.noticed[k]
