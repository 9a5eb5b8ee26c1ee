"""The one force model: suspension, tyres and air, summed into a push on the body.

This is most of the arithmetic of a step, and it is compiled to work on several cars at once. So nothing that it
calls may look up a table, call the maths library, loop, or store under a condition. `benchmarks.throughput` shows
at once if that is lost.
"""

import math

import numpy as np

from physics import suspension, tyre
from physics.aero import air_forces
from physics.jit import Record, clamp, inline, kernel, most
from physics.lanes import lane, on_stack
from physics.units import DT

DIFFERENTIAL_N_PER_MS = 600.0
"""A viscous limited-slip differential on each driven axle."""


@kernel
def sum_forces(cars: np.ndarray, count: int, specs: np.ndarray) -> None:
    spec = on_stack(specs[0])
    for i in range(count):
        car = lane(cars, i)
        cos, sin = _steer(car, spec)
        front_forward, front_left, front_torque = _axle(car, spec, 0, cos, sin)
        rear_forward, rear_left, rear_torque = _axle(car, spec, 2, 1.0, 0.0)
        _push_body(car, spec, front_forward + rear_forward, front_left + rear_left)
        car.torque = front_torque + rear_torque


@inline
def _steer(car: Record, spec: Record) -> tuple[float, float]:
    """Turn the front wheels towards the control; return their angle's cosine and sine."""
    reach = spec.chassis.steering_rate_deg_s * (math.pi / 180 * DT)
    car.steer_rad += clamp(clamp(car.controls.steer, -1.0, 1.0) * spec.lock_rad - car.steer_rad, -reach, reach)
    squared = car.steer_rad * car.steer_rad  # Taylor series: within 0.05% up to 45°
    return 1 - squared * (1 / 2 - squared * (1 / 24)), car.steer_rad * (1 - squared * (1 / 6 - squared * (1 / 120)))


@inline
def _axle(car: Record, spec: Record, first: int, cos: float, sin: float) -> tuple[float, float, float]:
    """Force forward, force left and yaw torque from the two wheels that start at index `first`."""
    left, right = car.wheels[first], car.wheels[first + 1]
    left_m, right_m = suspension.compression(car, left), suspension.compression(car, right)
    coupling_n = DIFFERENTIAL_N_PER_MS * (right.tread_ms - left.tread_ms)
    a = _wheel(car, spec, first, cos, sin, left_m, right_m, coupling_n)
    b = _wheel(car, spec, first + 1, cos, sin, right_m, left_m, -coupling_n)
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def _wheel(
    car: Record, spec: Record, w: int, cos: float, sin: float, squeeze_m: float, opposite_m: float, coupling_n: float
) -> tuple[float, float, float]:
    wheel, corner, tyres = car.wheels[w], spec.corners[w], spec.tyres
    bottomed_n = suspension.support(wheel, corner, spec.suspension.travel_m, squeeze_m, opposite_m)
    wheel.limit_n = tyre.grip_limit(wheel, corner, tyres) * car.grip
    forward_ms, left_ms = car.forward_ms - car.yaw_rate * corner.y_m, car.left_ms + car.yaw_rate * corner.x_m
    along, across = tyre.roll(
        wheel,
        corner,
        tyres,
        forward_ms * cos + left_ms * sin,
        left_ms * cos - forward_ms * sin,
        corner.drive_share * (car.drive_n + coupling_n),
        car.braking * corner.brake_n + clamp(car.controls.handbrake, 0.0, 1.0) * corner.handbrake_n,
        tyres.inertia_kgm2 / (tyres.radius_m * tyres.radius_m) + car.engine_kg * corner.drive_share,
        car.wear_rate,
    )
    dragging_n = wheel.ground.rolling * wheel.load_n + suspension.BOTTOMING_FRICTION * bottomed_n
    resistance = dragging_n * (1 / most(car.speed_ms, 0.5))
    forward_n = along * cos - across * sin - resistance * forward_ms
    left_n = along * sin + across * cos - resistance * left_ms
    return forward_n, left_n, corner.x_m * left_n - corner.y_m * forward_n


@inline
def _push_body(car: Record, spec: Record, forward_n: float, left_n: float) -> None:
    fl, fr, rl, rr = car.wheels[0], car.wheels[1], car.wheels[2], car.wheels[3]
    front, rear = fl.load_n + fr.load_n, rl.load_n + rr.load_n
    car.support_n = front + rear
    drag, downforce = air_forces(car, spec.aero)
    # The tyres push at the ground, below the centre of mass: this is what transfers load.
    nose_up = front * spec.corners[0].x_m + rear * spec.corners[2].x_m + forward_n * spec.chassis.cg_height_m
    left_up = (fl.load_n + rl.load_n - fr.load_n - rr.load_n) * spec.corners[0].y_m + left_n * spec.chassis.cg_height_m
    suspension.ride(car, spec.chassis, car.support_n - downforce, nose_up, left_up)
    # The ground pushes square to itself, so each load also pushes downhill.
    uphill_x = fl.load_n * fl.slope_x + fr.load_n * fr.slope_x + rl.load_n * rl.slope_x + rr.load_n * rr.slope_x
    uphill_y = fl.load_n * fl.slope_y + fr.load_n * fr.slope_y + rl.load_n * rl.slope_y + rr.load_n * rr.slope_y
    car.push_x = forward_n * car.cos - left_n * car.sin - uphill_x - drag * car.vx
    car.push_y = forward_n * car.sin + left_n * car.cos - uphill_y - drag * car.vy
