"""The waypoint driver: aim at a waypoint's centre at its speed, and take the next on crossing its boundary."""

import math

import numpy as np

from physics.assists import anti_lock, traction_control
from physics.jit import Record, clamp, inline, least, most
from physics.units import GRAVITY

VERSION = 1
"""Raised when a change here makes a genome drive differently."""

LOOK_AHEAD_S = 0.6
"""The car turns onto the bearing of a distant target within about this time."""
YAW_GAIN_S = 0.22
THROTTLE_PER_MS = 0.6
BRAKE_PER_MS = 0.5


@inline
def inside(waypoint: Record, x: float, y: float) -> bool:
    return 2 * abs(x - waypoint.x) <= waypoint.size_x and 2 * abs(y - waypoint.y) <= waypoint.size_y


@inline
def next_target(waypoints: np.ndarray, count: int, target: int, x: float, y: float) -> int:
    """The waypoint to aim at. One that the car is already inside is passed over: that is junk, and harmless."""
    for _ in range(count):
        if not inside(waypoints[target], x, y):
            break
        target = target + 1 if target + 1 < count else 0
    return target


@inline
def aim(car: Record, spec: Record, x: float, y: float, speed_ms: float) -> None:
    """Set the controls to drive at a point at a speed. It has no branches, so loops over it vectorise."""
    front, rear = car.wheels[0], car.wheels[2]
    speed = most(car.forward_ms, 3.0)
    per_speed = 1 / speed
    dx, dy = x - car.x, y - car.y
    ahead, left = dx * car.cos + dy * car.sin, dy * car.cos - dx * car.sin
    distance = most(math.sqrt(dx * dx + dy * dy), 0.1)

    # Pure pursuit, from a direction between where the car points and where it is going.
    drift = clamp(0.6 * car.left_ms * per_speed, -0.5, 0.5)
    bearing = (left - ahead * drift) / distance
    bearing = bearing if ahead > 0 else math.copysign(1.0, left)
    reach = clamp(distance, 4.0, most(7.0, LOOK_AHEAD_S * speed))
    grip_ms2 = (front.limit_n + car.wheels[1].limit_n) * GRAVITY / (2 * spec.corners[0].static_load_n)
    grip_ms2 = most(grip_ms2, 0.7 * GRAVITY * front.ground.grip)
    effort = clamp(2 * bearing / reach * speed * speed / grip_ms2, -1.15, 1.15)
    yaw_rate = effort * grip_ms2 * per_speed

    # The wheels' angle: follow the tail, add the geometry of the turn and the slip that it needs, correct the yaw.
    tail = clamp((car.left_ms + car.yaw_rate * spec.corners[2].x_m) * per_speed, -0.8, 0.8)
    tail_peak = spec.corners[2].peak_slip * rear.ground.softness
    sliding = tail - clamp(tail, -tail_peak, tail_peak)
    peak = spec.corners[0].peak_slip * front.ground.softness
    turn = spec.chassis.wheelbase_m * per_speed
    slip = 0.5 * peak * effort + (YAW_GAIN_S + turn) * (yaw_rate - car.yaw_rate) + 1.2 * sliding
    angle = tail + turn * car.yaw_rate + clamp(slip, -1.1 * peak - turn * 0.4, 1.1 * peak + turn * 0.4)
    car.controls.steer = clamp(angle / spec.lock_rad, -1.0, 1.0)

    short = speed_ms - car.forward_ms
    calm = clamp(1 - 4 * abs(sliding), 0.15, 1.0)
    car.controls.throttle = calm * traction_control(car, spec, clamp(0.3 + THROTTLE_PER_MS * short, 0.0, 1.0))
    car.controls.brake = calm * anti_lock(car, spec, least(most(-BRAKE_PER_MS * (short + 0.5), 0.0), 1.0))
