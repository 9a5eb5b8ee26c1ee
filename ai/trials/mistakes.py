"""What counts as a mistake, in trials and in races: a spin, a trip off the road, or a hit on something solid."""

import math
from enum import IntEnum

from assets.records import TypedRecord
from physics.compiling.jit import choose, inline
from physics.records import Car

SPIN_DEG = 60
"""A body slip angle past this is a spin, and no longer a slide."""
SLIP_COUNTS_ABOVE_MS = 5.0
SAME_MISTAKE_S = 2.0
"""A mistake is over after this long with no spin, trip off the road or hit."""

_SPIN_COS = math.cos(math.radians(SPIN_DEG))


class Mishap(IntEnum):
    OFF_ROAD = 0
    SPIN = 1
    HIT = 2


class Mistakes(TypedRecord):
    """The mistakes of one car."""

    count: int
    until_s: float  # on the car's clock, when its last mistake is over


@inline
def slip_cos(car: Car) -> float:
    """The cosine of the angle between a car's nose and its course. It is 1 for a car that is too slow to slide."""
    return choose((car.speed_ms > SLIP_COUNTS_ABOVE_MS) & (car.direction > 0), car.forward_ms / car.speed_ms, 1.0)


@inline
def is_erring(car: Car, hit_solid: bool) -> bool:
    return hit_solid | (car.past_kerb_m > 0) | (slip_cos(car) < _SPIN_COS)


@inline
def mishap_of(car: Car, hit_solid: bool) -> Mishap:
    """The kind of mistake that a car is making. Ask only while `is_erring` is true."""
    if slip_cos(car) < _SPIN_COS:
        return Mishap.SPIN
    return Mishap.HIT if hit_solid else Mishap.OFF_ROAD


@inline
def note_mistake(mistakes: Mistakes, car: Car, hit_solid: bool) -> bool:
    """Call at every step. True while the car is making a mistake."""
    erring = is_erring(car, hit_solid)
    if erring:
        mistakes.count += car.time_s >= mistakes.until_s
        mistakes.until_s = car.time_s + SAME_MISTAKE_S
    return erring
