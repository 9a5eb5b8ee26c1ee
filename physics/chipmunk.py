"""pymunk as kernels reach it: through Chipmunk, the C library inside it, so that a step needs no Python.

This is the only module that knows pymunk's insides, and it is why pymunk's version is capped.
"""

from collections.abc import Callable, Iterable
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


def add_shapes(space: pymunk.Space, shapes: Iterable[pymunk.Shape]) -> None:
    """`space.add` without its bookkeeping, which takes most of the time."""
    for shape in shapes:
        lib.cpSpaceAddShape(space._space, shape._shape)


def remove_shapes(space: pymunk.Space, shapes: Iterable[pymunk.Shape]) -> None:
    """Undo `add_shapes`."""
    for shape in shapes:
        lib.cpSpaceRemoveShape(space._space, shape._shape)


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
