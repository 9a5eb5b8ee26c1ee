"""The slide assist. Steering and throttle ask for an angle of slide, and it works the controls to hold that angle.

It only steers, and holds back pedals that the player is pressing. A slide's angle is positive in a left turn.
"""

import math

from physics.compiling.jit import clamp, inline
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, Car

FULL_SLIDE_RAD = 0.52
"""The angle of slide that full steering and full throttle ask for: 30°."""
FORESIGHT_S = 0.3
"""The assist responds to the angle that the car will have after this long."""
TAKES_OVER_RAD = (0.08, 0.18)
"""Between these two angles of slide, the slide assist takes the steering over from the other assists."""

# The front tyres' slip, as shares of that at their peak.
_STEERED_SLIP = 0.7
_SLIP_PER_RAD = 6.0  # that the slide is short of what is asked
_MOST_SLIP = 1.3
_SLIP_PER_PLOUGHING = 2.0  # front tyres must plough too, or the rear ones would straighten the car

_HOLDING_THROTTLE = 0.7
_PEDAL_PER_RAD = 4.0  # that the slide is short of what is asked


@inline
def _coming_slide_rad(car: Car, spec: PackedSpec) -> float:
    turning_ms2 = (car.vx * car.push_y - car.vy * car.push_x) / (spec.chassis.mass_kg * car.speed_ms)
    growth_rad_s = car.yaw_rate - turning_ms2 / car.speed_ms
    return math.atan2(-car.left_ms, car.forward_ms) + FORESIGHT_S * growth_rad_s


@inline
def hold_slide(
    car: Car, spec: PackedSpec, steer: float, throttle: float, handbrake: float, gripping: tuple[float, float]
) -> tuple[float, float, float]:
    """Steer, throttle and handbrake for a moving car. `gripping` is the other assists' steer and throttle."""
    slide_rad = _coming_slide_rad(car, spec)
    wanted_rad = FULL_SLIDE_RAD * steer * max(throttle, handbrake)
    begins_rad, whole_rad = TAKES_OVER_RAD
    sliding = clamp((abs(slide_rad) - begins_rad) / (whole_rad - begins_rad), 0.0, 1.0)

    front = spec.corners[FRONT_LEFT]
    ground = car.wheels[FRONT_LEFT].ground
    peak_slip = front.peak_slip * ground.softness * (1 + _SLIP_PER_PLOUGHING * ground.ploughing)
    slip = clamp(_STEERED_SLIP * steer + _SLIP_PER_RAD * (wanted_rad - slide_rad), -_MOST_SLIP, _MOST_SLIP)
    course_rad = math.atan2(car.left_ms + car.yaw_rate * front.x_m, car.forward_ms)
    sliding_steer = clamp((course_rad + slip * peak_slip) / spec.lock_rad, -1.0, 1.0)

    # Both pedals deepen a slide, whichever way it goes.
    room = _PEDAL_PER_RAD * (math.copysign(1.0, slide_rad) * wanted_rad - abs(slide_rad))
    sliding_throttle = throttle * clamp(_HOLDING_THROTTLE + room, 0.0, 1.0) * max(abs(steer), sliding)
    gripping_steer, gripping_throttle = gripping
    return (
        gripping_steer + (sliding_steer - gripping_steer) * sliding,
        max(gripping_throttle * (1 - sliding), sliding_throttle) * (1 - handbrake),  # or it would turn locked wheels
        handbrake * (1 - sliding * (1 - clamp(room, 0.0, 1.0))),
    )
