"""One tyre: deformation, combined grip, wheel spin and wear. The equations are in docs/physics.md."""

import math

from physics.jit import Record, clamp, inline, least, most
from physics.units import DT, STEPS_PER_SECOND

GRIP_LOST_WORN = 0.35
GRIP_LOST_DAMAGED = 0.2
RUBBER_DAMPING_S = 0.03
SHARP_GROUND_WEAR = 0.012
"""Rolling a metre over bare rock wears a tyre as much as this share of its load, sliding a metre."""


@inline
def grip_limit(wheel: Record, corner: Record, tyres: Record) -> float:
    """The peak force at the wheel's load. Doubling the load gives less than double."""
    sensitivity = most(1 - tyres.load_sensitivity * (wheel.load_n / corner.static_load_n - 1), 0.6)
    condition = 1 - GRIP_LOST_WORN * wheel.wear - GRIP_LOST_DAMAGED * wheel.damage
    return wheel.load_n * corner.grip * wheel.ground.grip * sensitivity * condition


@inline
def secant(slip: float, sliding_grip: float) -> float:
    """Force ÷ (limit × slip). The brush model up to the peak at slip 1, then a fall towards `sliding_grip`."""
    past = 0.3 * (slip - 1) * (slip - 1)
    sliding = (1 + sliding_grip * past) / ((1 + past) * most(slip, 1.0))
    return 3 + slip * (slip - 3) if slip <= 1 else sliding


@inline
def roll(
    wheel: Record,
    corner: Record,
    tyres: Record,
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
    rate = DT / tyres.relaxation_m
    kept = 1 / (1 + rate * abs(forward_ms))
    build = rate * kept / wheel.ground.softness
    build_x = build * (1 / tyres.peak_slip_ratio)
    slip_y = wheel.slip_y * kept - build / corner.peak_slip * left_ms
    # Rolling damps that spring. Below 4 m/s the rubber's own damping has to.
    lead = RUBBER_DAMPING_S / DT * most(0.0, 1 - abs(forward_ms) * 0.25)

    # The wheel is too light for an explicit step, so solve for its speed with the tyre force as a + b·speed.
    locked_slip = wheel.slip_x * kept - build_x * forward_ms
    stiffness = wheel.limit_n * wheel.stiffness
    a = stiffness * ((1 + lead) * locked_slip - lead * wheel.slip_x)
    b = stiffness * (1 + lead) * build_x
    give = DT / (mass_kg + DT * b)
    unbraked = (mass_kg * wheel.tread_ms * STEPS_PER_SECOND + drive_n - a) * give
    wheel.tread_ms = unbraked - clamp(unbraked, -brake_n * give, brake_n * give)
    slip_x = locked_slip + build_x * wheel.tread_ms

    felt_x = slip_x + lead * (slip_x - wheel.slip_x)
    felt_y = slip_y + lead * (slip_y - wheel.slip_y)
    slip = math.sqrt(felt_x * felt_x + felt_y * felt_y)
    wheel.stiffness = secant(slip, tyres.sliding_grip + (1 - tyres.sliding_grip) * wheel.ground.looseness)
    force = wheel.limit_n * wheel.stiffness

    # A tyre that stops sliding holds no more than its peak deformation, or the car would spring back.
    slip_ms = math.sqrt((wheel.tread_ms - forward_ms) ** 2 + left_ms * left_ms)
    held = least((1 + 2 * slip_ms) / most(slip, 1.0), 1.0)
    wheel.slip_x, wheel.slip_y = slip_x * held, slip_y * held

    wheel.skid_ms = slip_ms * least(slip * slip, 1.0)
    rubbing_w = force * slip * wheel.skid_ms * wheel.ground.abrasion
    cutting_w = wheel.load_n * abs(forward_ms) * wheel.ground.sharpness * SHARP_GROUND_WEAR
    wheel.wear = least(1.0, wheel.wear + (rubbing_w + cutting_w) * wear_rate * (DT * 1e-6 / tyres.life_mj))
    return force * felt_x, force * felt_y
