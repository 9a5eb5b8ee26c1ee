"""What a step of a race reports. `car` is an index on the grid."""

from typing import NamedTuple


class LapDone(NamedTuple):
    car: int
    time_s: float
    valid: bool


class Finished(NamedTuple):
    """It follows the car's last `LapDone`."""

    car: int


class Cut(NamedTuple):
    """It is reported again at each step in which the cut grows."""

    car: int
    penalty_s: float  # for the whole of this cut so far


class Reset(NamedTuple):
    car: int


class Retired(NamedTuple):
    """A bot is out of the race."""

    car: int
    why: str


class Touched(NamedTuple):
    car: int
    other: int
    closing_ms: float


Event = LapDone | Finished | Cut | Reset | Retired | Touched
