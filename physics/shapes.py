"""The collision shapes of cars, barriers and obstacles, and which meets which.

A car has two shapes of one outline. Its shell meets what is solid, and its bumper meets other cars.
"""

from collections.abc import Sequence

import numpy as np
import pymunk

from physics.car_file import Chassis
from physics.chipmunk import ShapeMaterial, Shapes, new_polygon, new_wall
from tracks.barriers import BARRIER_RADIUS_M
from tracks.track import Track

SOLID, SHELL, BUMPER = 1, 2, 4
"""Collision categories, also used as collision types."""

CORNER_RADIUS_M = 0.25
# pymunk multiplies the frictions of two shapes that meet, and their elasticities.
_SOLID = ShapeMaterial(SOLID, SHELL, friction=1.5, elasticity=0.4)
_SHELL = ShapeMaterial(SHELL, SOLID, friction=0.4, elasticity=0.4)
_BUMPER = _SHELL._replace(category=BUMPER, meets=BUMPER)


def shells(bodies: Sequence[pymunk.Body], chassis: Sequence[Chassis]) -> Shapes:
    return Shapes(list(map(_outline, bodies, chassis)), _SHELL)


def bumpers(bodies: Sequence[pymunk.Body], chassis: Sequence[Chassis]) -> Shapes:
    return Shapes(list(map(_outline, bodies, chassis)), _BUMPER)


def solids(static: pymunk.Body, track: Track) -> Shapes:
    """The barriers and obstacles, shuffled: pymunk does not balance its tree, and in order they would form a list."""
    in_order = [new_polygon(static, corners.tolist()) for corners in track.obstacles]
    for ring in track.barriers:
        in_order += new_wall(static, ring.tolist(), BARRIER_RADIUS_M)
    return Shapes([in_order[i] for i in np.random.default_rng(0).permutation(len(in_order))], _SOLID)


def _outline(body: pymunk.Body, chassis: Chassis) -> object:
    """A rounded box. The body's origin is the centre of mass."""
    middle = chassis.middle_ahead_m
    x = chassis.length_m / 2 - CORNER_RADIUS_M
    y = chassis.width_m / 2 - CORNER_RADIUS_M
    return new_polygon(body, [(middle + x, y), (middle - x, y), (middle - x, -y), (middle + x, -y)], CORNER_RADIUS_M)
