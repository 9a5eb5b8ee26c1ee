"""From the world's axes, east and north, to a car's, ahead and left."""

from physics.compiling.jit import inline
from physics.records import Car


@inline
def ahead_and_left(east: float, north: float, cos: float, sin: float) -> tuple[float, float]:
    """How far a vector points along a heading, and to the left of it. `cos` and `sin` are the heading's."""
    return east * cos + north * sin, north * cos - east * sin


@inline
def seen_from(car: Car, x: float, y: float) -> tuple[float, float]:
    """How far a point is ahead of a car, and to its left."""
    return ahead_and_left(x - car.x, y - car.y, car.cos, car.sin)
