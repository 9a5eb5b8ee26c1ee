"""A car's controls, and the numpy types of the records in `physics.records`."""

from typing import NamedTuple

from assets.records import record as record
from physics.records import Body, Car, Lap, Push, Rules, Wheel

WHEEL = Wheel.dtype
LAP = Lap.dtype
CAR = Car.dtype
BODY = Body.dtype
PUSH = Push.dtype
RULES = Rules.dtype


class Controls(NamedTuple):
    """All that any driver, human or not, can do. Holding the brake at a standstill reverses."""

    steer: float = 0.0  # -1 is full right lock, 1 is full left
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
