"""A car's set-up: four settings, each of which gives something and takes something. See docs/reference/strategy.md."""

from typing import Any

import numpy as np

from assets.records import Array
from physics.car.compounds import feel_tyres
from physics.compiling.jit import inline, most
from physics.packed_spec import PackedSpec
from physics.records import REAR_LEFT, WHEELS, Car
from physics.units import AIR_DENSITY, GRAVITY

# What each setting does at 1. At -1 it does about the opposite.
_WING_M2_PER_KG = 0.0012  # of downforce area
_DRAG_PER_DOWNFORCE, _DRAG_PER_DOWNFORCE_GROWTH = 0.85, 0.35  # a steeper wing is less efficient
_MOST_DRAG_SAVED = 0.5
_SHORTER_GEARS = 1.25
_BRAKING_TO_FRONT, _BRAKING_TO_REAR = 0.6, 0.33  # each is a share of what the other axle had
_FIRMER_SPRINGS = 0.35
_FLAT_TYRE_GRIP, _EXTREME_GRIP_LOSS = 0.03, 0.015  # a stiff car leans less, which keeps its tyres flat on hard ground,
_SKIPPING_GRIP_LOSS = 0.07  # but it skips over loose ground,
_STIFF_WEAR = 0.2  # and wears its tyres faster


@inline
def set_up(car: Car, spec: PackedSpec, settings: Array[float]) -> None:
    """Give a car a set-up. `settings` is `Setup.settings`."""
    wing, gearing, brake_balance, stiffness = settings[0], settings[1], settings[2], settings[3]
    tuning = car.tuning
    tuning.downforce_m2 = wing * _WING_M2_PER_KG * spec.chassis.mass_kg
    drag_m2 = tuning.downforce_m2 * (_DRAG_PER_DOWNFORCE + _DRAG_PER_DOWNFORCE_GROWTH * wing)
    tuning.drag_m2 = most(drag_m2, -_MOST_DRAG_SAVED * spec.aero.drag_area_m2)
    tuning.gearing_gain = _SHORTER_GEARS**gearing - 1
    tuning.grip_gain = stiffness * (_FLAT_TYRE_GRIP - _EXTREME_GRIP_LOSS * stiffness)
    tuning.loose_loss = stiffness * _SKIPPING_GRIP_LOSS
    tuning.wear_gain = stiffness * _STIFF_WEAR
    front_share = spec.brakes.front_share
    most_shift = _BRAKING_TO_FRONT * (1 - front_share) if brake_balance > 0 else _BRAKING_TO_REAR * front_share
    shift = brake_balance * most_shift
    for w in range(WHEELS):
        car.wheels[w].brake_gain = shift / front_share if w < REAR_LEFT else -shift / (1 - front_share)
        car.wheels[w].spring_gain = stiffness * _FIRMER_SPRINGS
    feel_tyres(car)


def wing_speed_share(wing: Any, speed_ms: Any) -> Any:
    """About how much faster a corner can be taken with this much more wing, as a multiple of its speed."""
    return np.sqrt(np.maximum(1 + wing * 0.5 * AIR_DENSITY * _WING_M2_PER_KG * speed_ms**2 / GRAVITY, 0.25))
