"""Moving every body's state in and out of pymunk at once. The only user of the experimental `pymunk.batch`."""

import numpy as np
import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from assets.records import typed, zeros
from physics.records import BodyState, Push
from physics.units import DT

_STATE_FIELDS = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_PUSH_FIELDS = BodyFields.FORCE | BodyFields.TORQUE


class BodyBatch:
    """Arrays over a space's bodies, in the order that they were added. No body may be added or removed later."""

    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        count = len(space.bodies)  # the batch also lists the space's own static body, last

        self._state_buffer = Buffer()
        get_space_bodies(space, _STATE_FIELDS, self._state_buffer)  # sizes it; later reads refill the same memory
        bodies = typed(BodyState, np.frombuffer(self._state_buffer.float_buf(), BodyState.dtype))
        self.bodies = bodies[:count]

        self._push_buffer = Buffer()
        pushes = zeros(Push, len(bodies))
        self._push_buffer.set_float_buf(pushes.view(np.float64))
        self.pushes = pushes[:count]

    def step(self) -> None:
        """Apply `pushes` for one step, and refresh `bodies`."""
        set_space_bodies(self._space, _PUSH_FIELDS, self._push_buffer)
        self._space.step(DT)
        self._state_buffer.clear()
        get_space_bodies(self._space, _STATE_FIELDS, self._state_buffer)
