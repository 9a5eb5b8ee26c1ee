"""One tyre: deformation, combined grip, wheel spin and wear. The equations are in docs/physics.md."""

import math

from physics.compiling.jit import clamp, inline, least, most
from physics.records import Wheel
from physics.specs import Corner, TyreSpec
from physics.units import DT, STEPS_PER_SECOND

GRIP_LOST_WORN = 0.35
GRIP_LOST_DAMAGED = 0.2
RUBBER_DAMPING_S = 0.03
SHARP_GROUND_WEAR = 0.012
"""Rolling a metre over bare rock wears a tyre as much as this share of its load, sliding a metre."""
UNDEFORMED_STIFFNESS = 3.0
"""`secant` at no slip."""

_LEAST_LOADED_GRIP = 0.6  # share of its grip that a tyre keeps under any load
_FALL_PAST_PEAK = 0.3  # how quickly grip falls towards that of sliding
_RUBBER_DAMPED_BELOW_MS = 4.0
_DEFORMATION_PER_SLIDING_MS = 2  # what a sliding tyre may hold beyond its peak deformation
_MJ_PER_J = 1e-6


@inline
def grip_limit(wheel: Wheel, corner: Corner, tyres: TyreSpec) -> float:
    """The peak force at the wheel's load. Doubling the load gives less than double."""
    overload = wheel.load_n / corner.static_load_n - 1
    sensitivity = most(1 - tyres.load_sensitivity * overload, _LEAST_LOADED_GRIP)
    condition = 1 - GRIP_LOST_WORN * wheel.wear - GRIP_LOST_DAMAGED * wheel.damage
    return wheel.load_n * corner.grip * wheel.ground.grip * sensitivity * condition


@inline
def secant(slip: float, sliding_grip: float) -> float:
    """Force ÷ (limit × slip). The brush model up to the peak at slip 1, then a fall towards `sliding_grip`."""
    gripping = 3 + slip * (slip - 3)  # (1 - (1 - slip)³) ÷ slip
    past_peak = _FALL_PAST_PEAK * (slip - 1) * (slip - 1)
    sliding = (1 + sliding_grip * past_peak) / ((1 + past_peak) * most(slip, 1.0))
    return gripping if slip <= 1 else sliding


@inline
def ploughing_gain(slip_y: float, ploughing: float) -> float:
    """What a tyre's force is multiplied by, as it goes sideways past its peak and pushes up a bank of loose ground."""
    past_peak = most(abs(slip_y) - 1, 0.0)
    bank = past_peak * past_peak
    return 1 + ploughing * bank / (1 + bank)


@inline
def roll(
    wheel: Wheel,
    corner: Corner,
    tyres: TyreSpec,
    forward_ms: float,
    left_ms: float,
    drive_n: float,
    brake_n: float,
    mass_kg: float,
    wear_rate: float,
) -> tuple[float, float]:
    """Advance the wheel's spin and the tyre's deformation by a step; return the force forward and left.

    `mass_kg` is the inertia of all that turns with the wheel, as a mass at its tread.
    """
    # Deformation builds with the slip velocity and relaxes as fresh tread rolls in. At rest it is a spring.
    relaxing_per_ms = DT / tyres.relaxation_m
    kept = 1 / (1 + relaxing_per_ms * abs(forward_ms))
    build_per_ms = relaxing_per_ms * kept / wheel.ground.softness
    slip_x_per_ms = build_per_ms * (1 / tyres.peak_slip_ratio)
    slip_y = wheel.slip_y * kept - build_per_ms / corner.peak_slip * left_ms
    # Rolling damps that spring. At a crawl the rubber has to: the force is that of the deformation some steps ahead.
    lead_steps = RUBBER_DAMPING_S / DT * most(0.0, 1 - abs(forward_ms) * (1 / _RUBBER_DAMPED_BELOW_MS))

    # The wheel is too light for an explicit step, so solve for its speed, with the tyre's force linear in that speed.
    locked_slip = wheel.slip_x * kept - slip_x_per_ms * forward_ms
    force_per_slip = wheel.limit_n * wheel.stiffness
    locked_n = force_per_slip * ((1 + lead_steps) * locked_slip - lead_steps * wheel.slip_x)
    force_per_ms = force_per_slip * (1 + lead_steps) * slip_x_per_ms
    ms_per_n = DT / (mass_kg + DT * force_per_ms)
    unbraked_ms = (mass_kg * wheel.tread_ms * STEPS_PER_SECOND + drive_n - locked_n) * ms_per_n
    wheel.tread_ms = unbraked_ms - clamp(unbraked_ms, -brake_n * ms_per_n, brake_n * ms_per_n)
    slip_x = locked_slip + slip_x_per_ms * wheel.tread_ms

    damped_x = slip_x + lead_steps * (slip_x - wheel.slip_x)
    damped_y = slip_y + lead_steps * (slip_y - wheel.slip_y)
    slip = math.sqrt(damped_x * damped_x + damped_y * damped_y)
    wheel.stiffness = secant(slip, tyres.sliding_grip + (1 - tyres.sliding_grip) * wheel.ground.looseness)
    wheel.stiffness *= ploughing_gain(slip_y, wheel.ground.ploughing)
    force_per_slip = wheel.limit_n * wheel.stiffness

    # A tyre that stops sliding holds no more than its peak deformation, or the car would spring back.
    slip_ms = math.sqrt((wheel.tread_ms - forward_ms) ** 2 + left_ms * left_ms)
    held = least((1 + _DEFORMATION_PER_SLIDING_MS * slip_ms) / most(slip, 1.0), 1.0)
    wheel.slip_x, wheel.slip_y = slip_x * held, slip_y * held

    wheel.skid_ms = slip_ms * least(slip * slip, 1.0)
    rubbing_w = force_per_slip * slip * wheel.skid_ms * wheel.ground.abrasion
    cutting_w = wheel.load_n * abs(forward_ms) * wheel.ground.sharpness * SHARP_GROUND_WEAR
    wheel.wear = least(1.0, wheel.wear + (rubbing_w + cutting_w) * wear_rate * (DT * _MJ_PER_J / tyres.life_mj))
    return force_per_slip * damped_x, force_per_slip * damped_y
