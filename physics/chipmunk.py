"""pymunk as kernels reach it: through Chipmunk, the C library inside it, so that a step needs no Python.

This is the only module that knows pymunk's insides, and it is why pymunk's version is capped.
"""

import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, NamedTuple

import numpy as np
import pymunk
from pymunk._chipmunk_cffi import ffi, lib

from assets.records import Array, TypedRecord
from physics.compiling.foreign import c_procedure, records_at

Point = Sequence[float]
_UNMOVED = pymunk.Transform.identity()


class ChipmunkBody(TypedRecord):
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


def address_of(thing: pymunk.Space | pymunk.Body) -> int:
    """What kernels know a pymunk object by. The caller keeps the object alive for as long as they use it."""
    return _address(thing._space if isinstance(thing, pymunk.Space) else thing._body)


def bodies_of(arbiter: pymunk.Arbiter) -> list[int]:
    """The addresses of two bodies that touch. `arbiter.bodies` works only for shapes that pymunk made."""
    pair = ffi.new("cpBody*[2]")
    lib.cpArbiterGetBodies(arbiter._arbiter, pair, pair + 1)
    return list(map(_address, pair))


class ShapeMaterial(NamedTuple):
    category: int  # also its collision type
    meets: int  # the categories that it collides with
    friction: float
    elasticity: float


class Shapes:
    """Collision shapes of one material, which exist only in Chipmunk.

    pymunk's own are slow to make, and those of a 28 km track would hold up each garbage collection for 100 ms.
    Take them out of any space before letting go of them.
    """

    def __init__(self, pointers: Sequence[object], material: ShapeMaterial) -> None:
        self._shapes = ffi.new("cpShape*[]", list(pointers))
        weakref.finalize(self, _free_shapes, self._shapes).atexit = False
        shape_filter = pymunk.ShapeFilter(categories=material.category, mask=material.meets)
        for shape in self._shapes:
            lib.cpShapeSetFilter(shape, shape_filter)
            lib.cpShapeSetCollisionType(shape, material.category)
            lib.cpShapeSetFriction(shape, material.friction)
            lib.cpShapeSetElasticity(shape, material.elasticity)

    @property
    def addresses(self) -> np.ndarray:
        return np.frombuffer(ffi.buffer(self._shapes), np.uintp)

    def add_to(self, space: pymunk.Space) -> None:
        for shape in self._shapes:
            lib.cpSpaceAddShape(space._space, shape)

    def remove_from(self, space: pymunk.Space) -> None:
        for shape in self._shapes:
            if lib.cpShapeGetSpace(shape):
                lib.cpSpaceRemoveShape(space._space, shape)


def new_polygon(body: pymunk.Body, corners: Sequence[Point], radius: float = 0.0) -> object:
    """A pointer to a new polygon. Pass it to `Shapes`, which frees it."""
    return lib.cpPolyShapeNew(body._body, len(corners), corners, _UNMOVED, radius)


def new_wall(body: pymunk.Body, ring: Sequence[Point], radius: float) -> list[object]:
    """The segments of a closed wall, for `Shapes`. Each knows its neighbours, or joints would snag a glancing car."""
    segments = [lib.cpSegmentShapeNew(body._body, ring[i - 2], ring[i - 1], radius) for i in range(len(ring))]
    for i, segment in enumerate(segments):
        lib.cpSegmentShapeSetNeighbors(segment, ring[i - 3], ring[i])
    return segments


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
    _, *fields = np.frombuffer(ffi.buffer(body._body, ChipmunkBody.dtype.itemsize), ChipmunkBody.dtype).item()
    if fields != [*range(1, 10), *body.rotation_vector]:
        raise ImportError(f"Evolap cannot use pymunk {pymunk.version}: install the version in requirements.txt")


_require_known_layout()

body_at = records_at(ChipmunkBody)
step_space = _procedure("cpSpaceStep", int, float)
add_shape = _procedure("cpSpaceAddShape", int, int)
remove_shape = _procedure("cpSpaceRemoveShape", int, int)
update_position = _procedure("cpBodyUpdatePosition", int, float)
