"""The collision shapes of cars, barriers and obstacles, and which meets which.

A car has two shapes of one outline. Its shell meets what is solid, and its bumper meets other cars.
"""

import numpy as np
import pymunk

from physics.specs import Chassis
from tracks.barriers import BARRIER_RADIUS_M
from tracks.track import Track

SOLID, SHELL, BUMPER = 1, 2, 4
"""Collision categories, also used as collision types."""

CORNER_RADIUS_M = 0.25
# pymunk multiplies the two shapes' values.
_CAR_FRICTION, _SOLID_FRICTION = 0.4, 1.5
_ELASTICITY = 0.4


def shell(body: pymunk.Body, chassis: Chassis) -> pymunk.Shape:
    return _configured(_outline(body, chassis), SHELL, SOLID, _CAR_FRICTION)


def bumper(body: pymunk.Body, chassis: Chassis) -> pymunk.Shape:
    return _configured(_outline(body, chassis), BUMPER, BUMPER, _CAR_FRICTION)


def solids(static: pymunk.Body, track: Track) -> list[pymunk.Shape]:
    """The barriers and obstacles, shuffled: pymunk does not balance its tree, and in order they would form a list."""
    in_order: list[pymunk.Shape] = [pymunk.Poly(static, corners.tolist()) for corners in track.obstacles]
    for ring in track.barriers:
        points = [(x, y) for x, y in ring.tolist()]
        for i in range(len(points)):
            segment = pymunk.Segment(static, points[i - 2], points[i - 1], BARRIER_RADIUS_M)
            segment.set_neighbors(points[i - 3], points[i])  # or the joints snag a glancing car
            in_order.append(segment)
    order = np.random.default_rng(0).permutation(len(in_order))
    return [_configured(in_order[i], SOLID, SHELL, _SOLID_FRICTION) for i in order]


def _outline(body: pymunk.Body, chassis: Chassis) -> pymunk.Shape:
    """A rounded box. The body's origin is the centre of mass."""
    middle = chassis.middle_ahead_m
    x = chassis.length_m / 2 - CORNER_RADIUS_M
    y = chassis.width_m / 2 - CORNER_RADIUS_M
    corners = [(middle + x, y), (middle - x, y), (middle - x, -y), (middle + x, -y)]
    return pymunk.Poly(body, corners, radius=CORNER_RADIUS_M)


def _configured(shape: pymunk.Shape, category: int, meets: int, friction: float) -> pymunk.Shape:
    shape.filter = pymunk.ShapeFilter(categories=category, mask=meets)
    shape.collision_type = category
    shape.friction = friction
    shape.elasticity = _ELASTICITY
    return shape
