"""The waypoint driver: aim at a waypoint's centre at its speed, and take the next on crossing its boundary.

Angles are small enough to stand for their sines and tangents.
"""

import math
from typing import Protocol

from ai.waypoints.genome import PackedWaypoint
from ai.waypoints.technique import Technique
from assets.records import Array
from physics.car.assists import anti_lock, traction_control
from physics.compiling.jit import choose, clamp, inline, least, most
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, Car
from physics.units import GRAVITY

VERSION = 1
"""Raised when a change here makes a genome drive differently."""

LOOK_AHEAD_S = 0.6
"""The car turns onto the bearing of a distant target within about this time."""
YAW_GAIN_S = 0.22
"""Radians of steering for each rad/s that the car turns more slowly than it should."""
THROTTLE_PER_MS = 0.6
BRAKE_PER_MS = 0.5

_SLOWEST_MS = 3.0  # the driver steers as if the car were going at least this fast
_NEAREST_M = 0.1
_DRIFT_SHARE, _MOST_DRIFT_RAD = 0.6, 0.5  # how far the heading is turned from the nose towards the course
_LEAST_REACH_M, _LEAST_LOOK_AHEAD_M = 4.0, 7.0
_LEAST_GRIP_G = 0.7  # the grip that the driver counts on with light front wheels, times the surface's
_MOST_EFFORT = 1.15  # the most that the driver asks for, as a share of the grip

_MOST_TAIL_RAD = 0.8
_SLIP_PER_EFFORT = 0.5  # share of the front tyres' peak slip
_COUNTER_STEER = 1.2  # for each radian that the tail slides
_MOST_SLIP = 1.1  # share of the front tyres' peak slip
_SPARE_YAW_RATE = 0.4  # rad/s that the driver may steer for beyond that slip, which is what turns a slow car

_CRUISING_THROTTLE = 0.3
FULL_THROTTLE_SHORT_MS = (1 - _CRUISING_THROTTLE) / THROTTLE_PER_MS
"""A driver that is this far below its target speed asks for full throttle."""
_TOLERATED_EXCESS_MS = 0.5  # over the target speed, before the driver brakes
_EASING_PER_RAD, _LEAST_PEDAL = 4, 0.15  # the driver eases both pedals as the tail slides

# The share that a gene of technique adds at 1, or takes away at -1.
_LOOK_AHEAD_SPAN, _EFFORT_SPAN, _BRAKE_SPAN, _LOCKING_SPAN = 0.6, 0.5, 0.8, 0.25
_SLIDE_SPAN, _WHEELSPIN_SPAN, _TIDIER_SPAN = 4.0, 5.0, 0.4  # the last is for either gene below 0


class Box(Protocol):
    """The rectangle of a waypoint."""

    x: float
    y: float
    size_x: float
    size_y: float


@inline
def inside(waypoint: Box, x: float, y: float) -> bool:
    return (2 * abs(x - waypoint.x) <= waypoint.size_x) & (2 * abs(y - waypoint.y) <= waypoint.size_y)


@inline
def next_target(waypoints: Array[PackedWaypoint], count: int, target: int, x: float, y: float) -> int:
    """The waypoint to aim at. One that the car is already inside is harmless junk, and is passed over."""
    for _ in range(count):
        if not inside(waypoints[target], x, y):
            break
        target = target + 1 if target + 1 < count else 0
    return target


@inline
def aim_at(car: Car, spec: PackedSpec, x: float, y: float, speed_ms: float, technique: Technique) -> None:
    """Set the controls to drive at a point at a speed. Trials take its three stages in turn, for all cars at once."""
    effort, yaw_rate = pursue(car, spec, x, y, technique)
    sliding_rad = steer(car, spec, effort, yaw_rate, technique)
    work_pedals(car, spec, speed_ms, sliding_rad, technique)


@inline
def work_pedals(car: Car, spec: PackedSpec, speed_ms: float, sliding_rad: float, technique: Technique) -> None:
    short_ms = speed_ms - car.forward_ms
    throttle = clamp(_CRUISING_THROTTLE + THROTTLE_PER_MS * short_ms, 0.0, 1.0)
    brake_per_ms = BRAKE_PER_MS * (1 + _BRAKE_SPAN * technique.braking)
    brake = least(most(-brake_per_ms * (short_ms + _TOLERATED_EXCESS_MS), 0.0), 1.0)
    easing = clamp(1 - _EASING_PER_RAD * abs(sliding_rad), _LEAST_PEDAL, 1.0)
    most_throttle = traction_control(car, spec, 1.0) * _allowance(technique.wheelspin, _WHEELSPIN_SPAN)
    most_brake = anti_lock(car, spec, 1.0) * (1 + _LOCKING_SPAN * technique.braking)
    car.controls.throttle = easing * least(throttle, most_throttle)
    car.controls.brake = easing * least(brake, most_brake)


@inline
def _allowance(gene: float, span: float) -> float:
    return 1 + most(span * gene, _TIDIER_SPAN * gene)


@inline
def pursue(car: Car, spec: PackedSpec, x: float, y: float, technique: Technique) -> tuple[float, float]:
    """Pure pursuit of a point: the share of the car's grip that the turn takes, positive left, and its yaw rate."""
    speed_ms = most(car.forward_ms, _SLOWEST_MS)
    per_speed = 1 / speed_ms
    dx, dy = x - car.x, y - car.y
    ahead_m = dx * car.cos + dy * car.sin
    left_m = dy * car.cos - dx * car.sin
    distance_m = most(math.sqrt(dx * dx + dy * dy), _NEAREST_M)

    drift_rad = clamp(_DRIFT_SHARE * car.left_ms * per_speed, -_MOST_DRIFT_RAD, _MOST_DRIFT_RAD)
    bearing = (left_m - ahead_m * drift_rad) / distance_m
    bearing = choose(ahead_m > 0, bearing, math.copysign(1.0, left_m))  # the hardest turn, for a point behind
    reach_m = clamp(distance_m, _LEAST_REACH_M, most(_LEAST_LOOK_AHEAD_M, LOOK_AHEAD_S * speed_ms))
    reach_m *= 1 + _LOOK_AHEAD_SPAN * technique.look_ahead

    front = car.wheels[FRONT_LEFT]
    front_limit_n = front.limit_n + car.wheels[FRONT_RIGHT].limit_n
    grip_ms2 = front_limit_n * (GRAVITY / (2 * spec.corners[FRONT_LEFT].static_load_n))
    grip_ms2 = most(grip_ms2, _LEAST_GRIP_G * GRAVITY * front.ground.grip)
    most_effort = _MOST_EFFORT * (1 + _EFFORT_SPAN * technique.effort)
    effort = clamp(bearing * (2 * speed_ms * speed_ms / (reach_m * grip_ms2)), -most_effort, most_effort)
    return effort, effort * grip_ms2 * per_speed


@inline
def steer(car: Car, spec: PackedSpec, effort: float, yaw_rate: float, technique: Technique) -> float:
    """Steer for a yaw rate; return the angle by which the tail is sliding further than the technique allows.

    The wheels point where the front axle is going, plus the slip that the turn needs and a correction of the yaw.
    """
    per_speed = 1 / most(car.forward_ms, _SLOWEST_MS)
    rear = spec.corners[REAR_LEFT]
    tail_rad = clamp((car.left_ms + car.yaw_rate * rear.x_m) * per_speed, -_MOST_TAIL_RAD, _MOST_TAIL_RAD)
    rear_peak_rad = rear.peak_slip * car.wheels[REAR_LEFT].ground.softness
    allowed_rad = rear_peak_rad * _allowance(technique.slide, _SLIDE_SPAN)
    sliding_rad = tail_rad - clamp(tail_rad, -allowed_rad, allowed_rad)

    front_peak_rad = spec.corners[FRONT_LEFT].peak_slip * car.wheels[FRONT_LEFT].ground.softness
    wheelbase_s = spec.chassis.wheelbase_m * per_speed  # the steering that 1 rad/s takes without any slip
    correction_rad = (YAW_GAIN_S + wheelbase_s) * (yaw_rate - car.yaw_rate)
    slip_rad = _SLIP_PER_EFFORT * front_peak_rad * effort + correction_rad + _COUNTER_STEER * sliding_rad
    most_slip_rad = _MOST_SLIP * (1 + _EFFORT_SPAN * technique.effort) * front_peak_rad + wheelbase_s * _SPARE_YAW_RATE
    wheels_rad = tail_rad + wheelbase_s * car.yaw_rate + clamp(slip_rad, -most_slip_rad, most_slip_rad)
    car.controls.steer = clamp(wheels_rad * (1 / spec.lock_rad), -1.0, 1.0)
    return sliding_rad
