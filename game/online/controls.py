"""A player's controls on their way to the host. A datagram repeats the last few steps, in case one was lost."""

import struct

import numpy as np

from game.online.framing import BadMessageError
from physics.state import Controls
from physics.units import STEPS_PER_SECOND

STEPS_PER_DATAGRAM = 4
STEPS_REPEATED = 6 * STEPS_PER_DATAGRAM
KEPT_STEPS = 4 * STEPS_PER_SECOND
"""A table of controls has this many rows. A step's row is `step % KEPT_STEPS`."""

_HEADER = struct.Struct("<Hi")  # the race, and the last step
_ROW = np.dtype([("steer", "<i2"), ("pedals", "u1", 3)])
_FULL = 32767, 255, 255, 255
_LEAST = Controls(steer=-1.0)


def as_sent(controls: Controls) -> list[float]:
    """The controls, rounded as they will be when the host unpacks them."""
    limits = zip(controls, _LEAST, _FULL, strict=True)
    return [round(min(max(value, least), 1.0) * full) / full for value, least, full in limits]


def pack_controls(race: int, last_step: int, table: np.ndarray) -> bytes:
    whole = np.rint(table[np.arange(last_step - STEPS_REPEATED + 1, last_step + 1) % KEPT_STEPS] * _FULL)
    rows = np.zeros(STEPS_REPEATED, _ROW)
    rows["steer"], rows["pedals"] = whole[:, 0], whole[:, 1:]
    return _HEADER.pack(race, last_step) + rows.tobytes()


def unpack_controls(data: bytes) -> tuple[int, np.ndarray, np.ndarray]:
    """The race's number, the steps, and the controls for each step.

    Whatever the bytes are, no control goes past full lock or a full pedal.
    """
    if len(data) != _HEADER.size + STEPS_REPEATED * _ROW.itemsize:
        raise BadMessageError("a datagram of controls has the wrong length")
    race, last_step = _HEADER.unpack_from(data)
    rows = np.frombuffer(data, _ROW, offset=_HEADER.size)
    controls = np.maximum(np.column_stack([rows["steer"], rows["pedals"]]) / _FULL, _LEAST)
    return race, np.arange(last_step - STEPS_REPEATED + 1, last_step + 1), controls
