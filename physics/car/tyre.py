"""One tyre: deformation, combined grip, wheel spin and wear. The equations are in docs/maintaining/physics.md."""

import math

from physics.car_file import TyreSpec
from physics.compiling.jit import choose, clamp, inline, least, most
from physics.packed_spec import Corner
from physics.records import Wheel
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
    overload = wheel.load_n * (1 / corner.static_load_n) - 1
    sensitivity = most(1 - tyres.load_sensitivity * overload, _LEAST_LOADED_GRIP)
    condition = 1 - GRIP_LOST_WORN * wheel.wear - GRIP_LOST_DAMAGED * wheel.damage
    return wheel.load_n * corner.grip * wheel.ground.grip * sensitivity * condition


@inline
def secant(slip: float, sliding_grip: float) -> float:
    """Force ÷ (limit × slip). The brush model up to the peak at slip 1, then a fall towards `sliding_grip`."""
    gripping = 3 + slip * (slip - 3)  # (1 - (1 - slip)³) ÷ slip
    past_peak = _FALL_PAST_PEAK * (slip - 1) * (slip - 1)
    sliding = (1 + sliding_grip * past_peak) / ((1 + past_peak) * most(slip, 1.0))
    return choose(slip <= 1, gripping, sliding)


@inline
def ploughing_gain(slip_y: float, ploughing: float) -> float:
    """What a tyre's force is multiplied by, as it goes sideways past its peak and pushes up a bank of loose ground."""
    past_peak = most(abs(slip_y) - 1, 0.0)
    bank = past_peak * past_peak
    return 1 + ploughing * bank / (1 + bank)


@inline
def deform(wheel: Wheel, corner: Corner, tyres: TyreSpec) -> None:
    """Begin a tyre's step, which goes on with `spin`, `grip` and `slide`.

    Deformation builds with the slip velocity and relaxes as fresh tread rolls in. At rest it is a spring.
    """
    softness = wheel.ground.softness
    build_per_ms = DT / (softness * (tyres.relaxation_m + DT * abs(wheel.along_ms)))
    kept = build_per_ms * (softness * (tyres.relaxation_m * STEPS_PER_SECOND))
    wheel.slip_x_per_ms = build_per_ms * (1 / tyres.peak_slip_ratio)
    wheel.locked_slip = wheel.slip_x * kept - wheel.slip_x_per_ms * wheel.along_ms
    slip_y = wheel.slip_y * kept - build_per_ms * (wheel.across_ms * (1 / corner.peak_slip))
    wheel.damped_y = slip_y + _lead_steps(wheel) * (slip_y - wheel.slip_y)
    wheel.slip_y = slip_y


@inline
def _lead_steps(wheel: Wheel) -> float:
    """Rolling damps a tyre. At a crawl the rubber has to: the force is that of the deformation some steps ahead."""
    return RUBBER_DAMPING_S / DT * most(0.0, 1 - abs(wheel.along_ms) * (1 / _RUBBER_DAMPED_BELOW_MS))


@inline
def spin(wheel: Wheel, drive_n: float, brake_n: float, mass_kg: float) -> None:
    """The wheel is too light for an explicit step, so solve for its speed, with the tyre's force linear in that speed.

    `mass_kg` is the inertia of all that turns with the wheel, as a mass at its tread.
    """
    lead_steps = _lead_steps(wheel)
    force_per_slip = wheel.limit_n * wheel.stiffness
    locked_n = force_per_slip * ((1 + lead_steps) * wheel.locked_slip - lead_steps * wheel.slip_x)
    force_per_ms = force_per_slip * wheel.slip_x_per_ms * (1 + lead_steps)
    inertia_n_per_ms = mass_kg * STEPS_PER_SECOND
    unbraked_n = inertia_n_per_ms * wheel.tread_ms + drive_n - locked_n
    wheel.tread_ms = (unbraked_n - clamp(unbraked_n, -brake_n, brake_n)) / (inertia_n_per_ms + force_per_ms)
    slip_x = wheel.locked_slip + wheel.slip_x_per_ms * wheel.tread_ms
    wheel.damped_x = slip_x + lead_steps * (slip_x - wheel.slip_x)
    wheel.slip_x = slip_x


@inline
def grip(wheel: Wheel, tyres: TyreSpec) -> None:
    """Set the tyre's `stiffness`. Times `limit_n` and its damped deformation, that is its force."""
    wheel.slip = math.sqrt(wheel.damped_x * wheel.damped_x + wheel.damped_y * wheel.damped_y)
    sliding_grip = tyres.sliding_grip + (1 - tyres.sliding_grip) * wheel.ground.looseness
    wheel.stiffness = secant(wheel.slip, sliding_grip) * ploughing_gain(wheel.slip_y, wheel.ground.ploughing)


@inline
def slide(wheel: Wheel, tyres: TyreSpec, wear_rate: float) -> None:
    """Let the contact patch slide, and wear the tyre."""
    # A tyre that stops sliding holds no more than its peak deformation, or the car would spring back.
    slip_ms = math.sqrt((wheel.tread_ms - wheel.along_ms) ** 2 + wheel.across_ms * wheel.across_ms)
    held = least((1 + _DEFORMATION_PER_SLIDING_MS * slip_ms) / most(wheel.slip, 1.0), 1.0)
    wheel.slip_x *= held
    wheel.slip_y *= held

    wheel.skid_ms = slip_ms * least(wheel.slip * wheel.slip, 1.0)
    rubbing_w = wheel.limit_n * wheel.stiffness * wheel.slip * wheel.ground.abrasion * wheel.skid_ms
    cutting_w = wheel.load_n * abs(wheel.along_ms) * wheel.ground.sharpness * SHARP_GROUND_WEAR
    wheel.wear = least(1.0, wheel.wear + (rubbing_w + cutting_w) * (wear_rate * (DT * _MJ_PER_J / tyres.life_mj)))
