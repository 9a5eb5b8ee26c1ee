"""A track with the car that drives it and the conditions that it drives in."""

from dataclasses import dataclass

from physics.specs import CarModel
from tracks.track import Track


@dataclass(frozen=True)
class Conditions:
    """The state of the road, which is the same for every car on it."""

    dusty: bool = True  # patches of dust take some grip; each race or trial draws them from its own seed


USUAL = Conditions()
SWEPT = Conditions(dusty=False)


@dataclass(frozen=True)
class Course:
    """All that a genome is bred for and timed on."""

    track: Track
    model: CarModel
    conditions: Conditions = USUAL
