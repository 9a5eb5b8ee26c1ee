"""Moving every body's state in and out of pymunk at once. The only user of the experimental `pymunk.batch`."""

import numpy as np
import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from physics.state import BODY, PUSH
from physics.units import DT

_STATE = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_PUSH = BodyFields.FORCE | BodyFields.TORQUE


class BodyBatch:
    """Arrays over a space's bodies, in the order that they were added. No body may be added or removed later."""

    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._states, self._pushes = Buffer(), Buffer()
        # The first read sizes the buffer; later ones refill the same memory.
        get_space_bodies(space, _STATE, self._states)
        bodies = np.frombuffer(self._states.float_buf(), BODY)
        pushes = np.zeros(len(bodies), PUSH)
        self._pushes.set_float_buf(pushes.view(np.float64))
        count = len(space.bodies)  # the batch also lists the space's own static body, last
        self.bodies, self.pushes = bodies[:count], pushes[:count]

    def step(self) -> None:
        """Apply `pushes` for one step, and refresh `bodies`."""
        set_space_bodies(self._space, _PUSH, self._pushes)
        self._space.step(DT)
        self._states.clear()
        get_space_bodies(self._space, _STATE, self._states)
