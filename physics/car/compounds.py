"""The three kinds of tyre."""

from typing import Any

import numpy as np

from assets.records import TypedRecord, typed
from physics.compiling.jit import inline
from physics.records import WHEELS, Car, Wheel

_COOLING_WATER = 0.3  # in this much water a tyre wears at its wet rate


class CompoundQualities(TypedRecord):
    """Each quality is a multiple of the standard tyre's in the dry."""

    grip: float
    water_loss: float  # of the grip that water takes
    dry_wear: float
    wet_wear: float


_QUALITIES = [(1.0, 1.0, 1.0, 0.7), (1.085, 1.2, 1.6, 1.2), (0.95, 0.6, 2.2, 0.8)]
QUALITIES = typed(CompoundQualities, np.array(_QUALITIES, CompoundQualities.dtype))


def grip_share(compound: int, water: Any, wet_loss: Any) -> Any:
    """A new tyre's grip in some water, as a share of a standard tyre's in the dry. `wet_loss` is the surface's."""
    qualities = QUALITIES[compound]
    return qualities.grip - water * qualities.water_loss * wet_loss


def wear_share(compound: int, water: Any) -> Any:
    """How fast a tyre wears in some water, as a multiple of a standard tyre's rate in the dry."""
    qualities = QUALITIES[compound]
    return qualities.dry_wear + (qualities.wet_wear - qualities.dry_wear) * np.minimum(water / _COOLING_WATER, 1.0)


compiled_grip_share = inline(grip_share)
_compiled_wear_share = inline(wear_share)


@inline
def feel_tyres(car: Car) -> None:
    """Update a car's grip and wear. Call it after a change to the compound, the set-up or the water under the car."""
    dry_share = compiled_grip_share(car.compound, 0.0, 0.0)
    car.grip_gain = dry_share - 1 + car.tuning.grip_gain
    car.soaking = dry_share - compiled_grip_share(car.compound, car.water, 1.0)
    car.wear_gain = _compiled_wear_share(car.compound, car.water) * (1 + car.tuning.wear_gain) - 1


@inline
def tyre_share(car: Car, wheel: Wheel) -> float:
    """What a wheel's grip is multiplied by, for its compound, the car's set-up and the water."""
    return 1 + car.grip_gain - car.soaking * wheel.ground.wet_loss - car.tuning.loose_loss * wheel.ground.looseness


@inline
def fit_tyres(car: Car, compound: int) -> None:
    """Put new tyres on a car."""
    car.compound = compound
    for w in range(WHEELS):
        car.wheels[w].wear = car.wheels[w].damage = 0.0
    feel_tyres(car)
