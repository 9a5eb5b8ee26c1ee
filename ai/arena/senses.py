"""All that an enemy knows of the world."""

import math
from typing import Annotated

from assets.records import Array, TypedRecord
from physics.axes import seen_from
from physics.compiling.jit import inline
from physics.records import Car
from physics.road.terrain import ray_length_m
from tracks.ground import GroundMap

SIGHT_M = 60.0  # the length of a hunter's cone of sight
HALF_VIEW_RAD = math.radians(11)
SENSE_M = 32.0  # how far a scavenger senses, in every direction
QUADRANTS = 4
"""Ahead on the left, ahead on the right, behind on the left and behind on the right."""


class Noticed(TypedRecord):
    """What a scavenger has noticed: the cans in each quadrant, and then the threats."""

    noticed: Annotated[Array[int], 2 * QUADRANTS]  # how many
    distances_m: Annotated[Array[float], 2 * QUADRANTS]  # their mean distance


@inline
def in_view(car: Car, x: float, y: float, ground: GroundMap) -> bool:
    """Whether a point is in a hunter's cone, with nothing solid in between."""
    ahead, left = seen_from(car, x, y)
    distance_m = math.sqrt(ahead * ahead + left * left)
    if distance_m > SIGHT_M or ahead < distance_m * math.cos(HALF_VIEW_RAD):
        return False
    angle = math.atan2(y - car.y, x - car.x)
    return ray_length_m(ground, car.x, car.y, angle, distance_m) >= distance_m


@inline
def notice(mind: Noticed, first: int, car: Car, x: float, y: float) -> None:
    """Add a can or a threat in range to its quadrant's mean distance. `first` is the first slot for that kind."""
    ahead, left = seen_from(car, x, y)
    distance_m = math.sqrt(ahead * ahead + left * left)
    if distance_m < SENSE_M:
        quadrant = (2 if ahead < 0 else 0) + (1 if left < 0 else 0)
        slot = first + quadrant
        mind.noticed[slot] += 1
        mind.distances_m[slot] += (distance_m - mind.distances_m[slot]) / mind.noticed[slot]
