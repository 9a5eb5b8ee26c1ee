"""What a race reports, and what it can be asked to do. `car` is an index on the grid."""

from typing import NamedTuple

from ai.trials.mistakes import Mishap
from game.race.laps.lap import Lap
from physics.state import Compound


class LapDone(NamedTuple):
    car: int
    time_s: float
    valid: bool


class Finished(NamedTuple):
    """A car has taken the flag. This follows its last `LapDone`."""

    car: int


class Cut(NamedTuple):
    """A car has cut a corner. This is reported again at each step in which the cut grows."""

    car: int
    penalty_s: float  # for the whole of this cut so far


class Reset(NamedTuple):
    car: int


class Retired(NamedTuple):
    """A bot has failed, or a player has given up."""

    car: int
    why: str


class Touched(NamedTuple):
    car: int
    other: int
    closing_ms: float


class Passed(NamedTuple):
    """A car has taken a place from another, and has held it for a moment."""

    car: int
    other: int
    at_s: float  # the last time at which it was seen behind


class Erred(NamedTuple):
    """A car has begun a mistake within the last half second."""

    car: int
    mishap: Mishap


class PitStop(NamedTuple):
    """A car has been given new tyres, and any damage is mended."""

    car: int
    tyres: Compound


class RivalLearned(NamedTuple):
    """In Endurance, a rival has taken on a child of fitter rivals' racecraft."""

    car: int


class LinesBred(NamedTuple):
    """In Endurance, this rival and perhaps others have taken quicker lines."""

    car: int


class PlayerLap(NamedTuple):
    """A player's lap as it was recorded. A `Session` adds this after the player's `LapDone`."""

    car: int
    lap: Lap
    counts: bool  # it had no cut, the player drove all of it, and it was in the stock car on a dry road
    record_before: Lap | None  # the best lap in this car until now

    @property
    def is_record(self) -> bool:
        return self.counts and (not self.record_before or self.lap.time_s < self.record_before.time_s)


Event = (
    LapDone
    | Finished
    | Cut
    | Reset
    | Retired
    | Touched
    | Passed
    | Erred
    | PitStop
    | RivalLearned
    | LinesBred
    | PlayerLap
)


class ResetCar(NamedTuple):
    """Put a car back on the road."""

    car: int


class StandIn(NamedTuple):
    """Have a pilot drive a player's car for a while, or give the car back."""

    car: int
    is_wanted: bool


class CallPit(NamedTuple):
    """Ask for tyres at the next stop, or with None to stay out. The player still has to steer in."""

    car: int
    tyres: Compound | None


class Retire(NamedTuple):
    """Give the race up. The car leaves the track, and is placed last."""

    car: int


Request = ResetCar | StandIn | CallPit | Retire
