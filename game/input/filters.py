"""From what a player asks for to the car's controls: the speed-dependent lock, and the optional assists."""

from assets.records import Array
from game.input.slides import hold_slide
from physics.car.assists import anti_lock, traction_control
from physics.compiling.jit import clamp, inline, kernel
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, Car
from physics.units import AIR_DENSITY, GRAVITY

CRAWL_MS = 3.0
"""Below this speed slip angles mean little, so slides are ignored and the lock grows no further."""
LOCK_SLIP_SHARE = 0.45
"""Full lock adds this share of the front tyres' peak slip to the angle that the turn itself needs."""
MOST_TAIL_SLIP = 0.8
"""The largest tangent of the rear axle's slip angle that is answered."""
GRIPPING_SLIP_SHARE = 0.5
"""Up to this share of the rear tyres' peak slip, the tail grips. Any more is a slide."""
YAW_GAIN_S = 0.26
"""Counter-steer's radians of lock for each radian a second by which the car turns slower than it is asked to."""
SLIDE_GAIN = 1.1
"""Counter-steer's radians of lock for each unit of slide."""
MOST_FRONT_SLIP_SHARE = 1.1
"""Counter-steer keeps the front wheels within this share of their peak slip, and half the turn, of their course."""
LOOSE_SLIDE_ALLOWANCE = 3
"""On wholly loose ground the pedals ignore a slide of this many times the gripping slip: a car slides there to turn."""
PEDAL_CUT_PER_SLIDE = 4
"""The share of a pedal that the assists take away for each unit of slide."""
LEAST_PEDAL_SHARE = 0.2
SLIDES_FROM_MS = 6.0
"""The slide assist leaves a slower car alone, so that it can be turned on the spot."""


@inline
def _hardest_turn_rad(car: Car, spec: PackedSpec, speed_ms: float) -> float:
    """The wheels' angle, before slip, for the tightest turn that the front tyres can hold."""
    left = car.wheels[FRONT_LEFT].ground
    right = car.wheels[FRONT_RIGHT].ground
    downforce_ms2 = 0.5 * AIR_DENSITY * spec.aero.downforce_area_m2 * speed_ms * speed_ms / spec.chassis.mass_kg
    # Heavy ground takes some of the grip just to keep the car moving, and full lock leaves it that much.
    ground_grip = (left.grip + right.grip - left.rolling - right.rolling) / 2
    grip_ms2 = (GRAVITY + downforce_ms2) * spec.tyres.front_grip * ground_grip
    return min(spec.chassis.wheelbase_m * grip_ms2 / (speed_ms * speed_ms), spec.lock_rad)


@inline
def _tail_slip(car: Car, spec: PackedSpec) -> float:
    """The tangent of the rear axle's slip angle, positive to the left."""
    if car.forward_ms <= CRAWL_MS:
        return 0.0
    sideways_ms = car.left_ms + car.yaw_rate * spec.corners[REAR_LEFT].x_m
    return clamp(sideways_ms / car.forward_ms, -MOST_TAIL_SLIP, MOST_TAIL_SLIP)


@kernel
def filter_controls(
    cars: Array[Car],
    i: int,
    specs: Array[PackedSpec],
    asked: tuple[float, float, float, float],
    assists: tuple[bool, ...],
) -> tuple[float, float, float, float]:
    """The `Controls` for car `i`, with these `Assists`. The steer that is `asked` is a share of its hardest turn."""
    steer, asked_throttle, brake, handbrake = asked
    traction, abs_on, counter_steer, slides = assists
    counter_steer = counter_steer and handbrake == 0  # the handbrake asks for a slide
    car = cars[i]
    spec = specs[car.model]
    speed_ms = max(car.forward_ms, CRAWL_MS)
    wheelbase_m = spec.chassis.wheelbase_m
    turn_rad = _hardest_turn_rad(car, spec, speed_ms)
    peak_slip = spec.corners[FRONT_LEFT].peak_slip * car.wheels[FRONT_LEFT].ground.softness
    angle_rad = steer * (turn_rad + LOCK_SLIP_SHARE * peak_slip)

    tail_slip = _tail_slip(car, spec)
    gripping_slip = GRIPPING_SLIP_SHARE * spec.corners[REAR_LEFT].peak_slip
    slide = tail_slip - clamp(tail_slip, -gripping_slip, gripping_slip)
    if counter_steer and car.forward_ms > CRAWL_MS:
        wanted_yaw_rate = steer * turn_rad * speed_ms / wheelbase_m
        angle_rad += YAW_GAIN_S * (wanted_yaw_rate - car.yaw_rate) + SLIDE_GAIN * slide
        course_rad = tail_slip + car.yaw_rate * wheelbase_m / speed_ms  # the way that the front axle travels
        most_slip = MOST_FRONT_SLIP_SHARE * peak_slip
        angle_rad = clamp(angle_rad, course_rad - most_slip - turn_rad / 2, course_rad + most_slip + turn_rad / 2)
    elif steer * slide > 0:
        angle_rad += abs(steer) * slide  # catching a slide takes more lock than gripping does

    allowed_slide = LOOSE_SLIDE_ALLOWANCE * gripping_slip * car.wheels[REAR_LEFT].ground.looseness
    pedal_share = clamp(1 - PEDAL_CUT_PER_SLIDE * (abs(slide) - allowed_slide), LEAST_PEDAL_SHARE, 1.0)
    throttle = pedal_share * traction_control(car, spec, asked_throttle) if traction else asked_throttle
    if abs_on:
        brake = pedal_share * anti_lock(car, spec, brake)
    lock = clamp(angle_rad / spec.lock_rad, -1.0, 1.0)
    if slides and car.forward_ms > SLIDES_FROM_MS:
        lock, throttle, handbrake = hold_slide(car, spec, steer, asked_throttle, handbrake, (lock, throttle))
    return lock, throttle, brake, handbrake
