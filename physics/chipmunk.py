"""pymunk as kernels reach it: through Chipmunk, the C library inside it, so that a step needs no Python.

This is the only module that knows pymunk's insides, and it is why pymunk's version is capped.
"""

import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

import numpy as np
import pymunk
from pymunk._chipmunk_cffi import ffi, lib

from assets.records import Array, TypedRecord
from physics.compiling.foreign import c_procedure, records_at


class Body(TypedRecord):
    """The start of Chipmunk's `cpBody`. Copying these fields with `pymunk.batch` costs more than stepping them."""

    unused: Annotated[Array[float], 8]  # its two integrators, its mass and moment, and its centre of gravity
    x: float
    y: float
    vx: float
    vy: float
    push_x: float  # the force of the next step, after which it is cleared
    push_y: float
    angle: float
    yaw_rate: float
    torque: float
    cos: float  # of its angle
    sin: float


def _address(pointer: object) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def address_of(thing: pymunk.Space | pymunk.Body | pymunk.Shape) -> int:
    """What kernels know a pymunk object by. The caller keeps the object alive for as long as they use it."""
    if isinstance(thing, pymunk.Space):
        return _address(thing._space)
    return _address(thing._body if isinstance(thing, pymunk.Body) else thing._shape)


class StaticShapes:
    """Polygons and closed walls that exist only in Chipmunk, and can be in one space at a time.

    As pymunk's objects, the barriers of a 28 km track hold up each garbage collection for 100 ms.
    """

    def __init__(
        self, polygons: Sequence[np.ndarray], rings: Sequence[np.ndarray], wall_radius_m: float, like: pymunk.Shape
    ) -> None:
        """They have the filter and the material of the shape `like`."""
        self._body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body = self._body._body
        unmoved = pymunk.Transform.identity()
        shapes = [lib.cpPolyShapeNew(body, len(corners), corners.tolist(), unmoved, 0) for corners in polygons]
        for ring in rings:
            points = ring.tolist()
            for i in range(len(points)):
                segment = lib.cpSegmentShapeNew(body, points[i - 2], points[i - 1], wall_radius_m)
                lib.cpSegmentShapeSetNeighbors(segment, points[i - 3], points[i])  # or the joints snag a glancing car
                shapes.append(segment)
        for name in ("Filter", "CollisionType", "Friction", "Elasticity"):
            value, give = getattr(lib, f"cpShapeGet{name}")(like._shape), getattr(lib, f"cpShapeSet{name}")
            for shape in shapes:
                give(shape, value)
        order = np.random.default_rng(0).permutation(len(shapes))  # added in order, they make pymunk's tree a list
        self._shapes = ffi.new("cpShape*[]", [shapes[i] for i in order])
        weakref.finalize(self, _free_shapes, self._shapes).atexit = False

    def add_to(self, space: pymunk.Space) -> None:
        space.add(self._body)
        for shape in self._shapes:
            lib.cpSpaceAddShape(space._space, shape)

    def remove_from(self, space: pymunk.Space) -> None:
        for shape in self._shapes:
            lib.cpSpaceRemoveShape(space._space, shape)
        space.remove(self._body)


def _free_shapes(shapes: Iterable[object]) -> None:
    for shape in shapes:
        lib.cpShapeFree(shape)


def _procedure(name: str, *parameters: type) -> Callable[..., None]:
    return c_procedure(name, _address(ffi.addressof(lib, name)), *parameters)


def _require_known_layout() -> None:
    """With another layout, kernels would overwrite the wrong memory."""
    body = pymunk.Body(1, 1)
    body.position, body.velocity, body.force = (1, 2), (3, 4), (5, 6)
    body.angle, body.angular_velocity, body.torque = 7, 8, 9
    _, *fields = np.frombuffer(ffi.buffer(body._body, Body.dtype.itemsize), Body.dtype).item()
    if fields != [*range(1, 10), *body.rotation_vector]:
        raise ImportError(f"Evolap cannot use pymunk {pymunk.version}: install the version in requirements.txt")


_require_known_layout()

body_at = records_at(Body)
step_space = _procedure("cpSpaceStep", int, float)
add_shape = _procedure("cpSpaceAddShape", int, int)
remove_shape = _procedure("cpSpaceRemoveShape", int, int)
update_position = _procedure("cpBodyUpdatePosition", int, float)
