"""A car's controls."""

from typing import NamedTuple


class Controls(NamedTuple):
    """All that any driver, human or not, can do. Holding the brake at a standstill reverses."""

    steer: float = 0.0  # -1 is full right lock, 1 is full left
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
