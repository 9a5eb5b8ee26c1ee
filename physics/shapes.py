"""The collision shapes of cars, barriers and obstacles, and which meets which.

A car has two shapes of one outline. Its shell meets what is solid, and its bumper meets other cars.
"""

import pymunk

from physics.chipmunk import StaticShapes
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


def solids(track: Track) -> StaticShapes:
    """The barriers and obstacles."""
    pattern = _configured(pymunk.Circle(None, 1), SOLID, SHELL, _SOLID_FRICTION)
    return StaticShapes(track.obstacles, track.barriers, BARRIER_RADIUS_M, like=pattern)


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
