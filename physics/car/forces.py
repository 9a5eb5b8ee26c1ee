"""The one force model: suspension, tyres and air, summed into a push on the body.

This is most of the arithmetic of a step, and it is compiled to work on several cars at once. So nothing that it
calls may look up a table, call the maths library, loop, or store under a condition. `benchmarks.throughput` shows
at once if that is lost.
"""

import math

from assets.records import Array
from physics.car import suspension, tyre
from physics.car.aero import air_forces
from physics.compiling.jit import clamp, inline, kernel, most
from physics.compiling.lanes import lane, on_stack
from physics.records import FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT, Car
from physics.road.scraping import scraping_drag
from physics.specs import PackedSpec
from physics.units import DT

DIFFERENTIAL_N_PER_MS = 600.0
"""A viscous limited-slip differential on each driven axle."""

_FULL_RESISTANCE_MS = 0.5  # below this speed rolling resistance fades, or it would rock a stopped car


@kernel
def sum_forces(cars: Array[Car], count: int, specs: Array[PackedSpec]) -> None:
    """Advance the wheels and suspension of the first `count` cars by a step, and set their pushes and torques."""
    first = 0
    for end in range(1, count + 1):
        model = lane(cars, first).model
        if end == count or lane(cars, end).model != model:
            _sum_group(cars, first, end, specs[model])
            first = end


@inline
def _sum_group(cars: Array[Car], first: int, end: int, model: PackedSpec) -> None:
    """Sum the forces on neighbouring cars of one model. With one specification for all, the loop vectorises."""
    spec = on_stack(model)
    for i in range(first, end):
        car = lane(cars, i)
        cos, sin = _steer(car, spec)
        front_forward_n, front_left_n, front_torque_nm = _axle(car, spec, FRONT_LEFT, cos, sin)
        rear_forward_n, rear_left_n, rear_torque_nm = _axle(car, spec, REAR_LEFT, 1.0, 0.0)
        _push_body(car, spec, front_forward_n + rear_forward_n, front_left_n + rear_left_n)
        car.torque = front_torque_nm + rear_torque_nm


@inline
def _steer(car: Car, spec: PackedSpec) -> tuple[float, float]:
    """Turn the front wheels towards the control; return their angle's cosine and sine."""
    step_rad = spec.chassis.steering_rate_deg_s * (math.pi / 180 * DT)
    wanted_rad = clamp(car.controls.steer, -1.0, 1.0) * spec.lock_rad
    car.steer_rad += clamp(wanted_rad - car.steer_rad, -step_rad, step_rad)
    squared = car.steer_rad * car.steer_rad  # Taylor series: within 0.05% up to 45°
    cos = 1 - squared * (1 / 2 - squared * (1 / 24))
    sin = car.steer_rad * (1 - squared * (1 / 6 - squared * (1 / 120)))
    return cos, sin


@inline
def _axle(car: Car, spec: PackedSpec, left_wheel: int, cos: float, sin: float) -> tuple[float, float, float]:
    """Force forward, force left and yaw torque from an axle whose wheels are steered by an angle."""
    right_wheel = left_wheel + 1
    left, right = car.wheels[left_wheel], car.wheels[right_wheel]
    left_compression_m = suspension.compression(car, left)
    right_compression_m = suspension.compression(car, right)
    coupling_n = DIFFERENTIAL_N_PER_MS * (right.tread_ms - left.tread_ms)
    from_left = _wheel(car, spec, left_wheel, cos, sin, left_compression_m, right_compression_m, coupling_n)
    from_right = _wheel(car, spec, right_wheel, cos, sin, right_compression_m, left_compression_m, -coupling_n)
    return from_left[0] + from_right[0], from_left[1] + from_right[1], from_left[2] + from_right[2]


@inline
def _wheel(
    car: Car,
    spec: PackedSpec,
    w: int,
    cos: float,
    sin: float,
    compression_m: float,
    opposite_compression_m: float,
    coupling_n: float,
) -> tuple[float, float, float]:
    """Force forward, force left and yaw torque from wheel `w`. `coupling_n` is what the differential adds to drive."""
    wheel = car.wheels[w]
    corner = spec.corners[w]
    tyres = spec.tyres
    bottomed_n = suspension.support(wheel, corner, spec.suspension.travel_m, compression_m, opposite_compression_m)
    wheel.limit_n = tyre.grip_limit(wheel, corner, tyres) * (car.grip * car.dust_grip)

    # The corner's velocity in the car's axes, and then in the wheel's.
    forward_ms = car.forward_ms - car.yaw_rate * corner.y_m
    left_ms = car.left_ms + car.yaw_rate * corner.x_m
    along_ms = forward_ms * cos + left_ms * sin
    across_ms = left_ms * cos - forward_ms * sin

    drive_n = corner.drive_share * (car.drive_n + coupling_n)
    brake_n = car.braking * corner.brake_n + clamp(car.controls.handbrake, 0.0, 1.0) * corner.handbrake_n
    mass_kg = tyres.inertia_kgm2 / (tyres.radius_m * tyres.radius_m) + car.engine_kg * corner.drive_share
    along_n, across_n = tyre.roll(wheel, corner, tyres, along_ms, across_ms, drive_n, brake_n, mass_kg, car.wear_rate)

    dragging_n = wheel.ground.rolling * wheel.load_n + suspension.BOTTOMING_FRICTION * bottomed_n
    dragging_n_per_ms = dragging_n * (1 / most(car.speed_ms, _FULL_RESISTANCE_MS))
    forward_n = along_n * cos - across_n * sin - dragging_n_per_ms * forward_ms
    left_n = along_n * sin + across_n * cos - dragging_n_per_ms * left_ms
    return forward_n, left_n, corner.x_m * left_n - corner.y_m * forward_n


@inline
def _push_body(car: Car, spec: PackedSpec, forward_n: float, left_n: float) -> None:
    """Ride the body on the wheels' loads, and add the slope, the air and any wall to the tyres' force in world axes."""
    fl, fr = car.wheels[FRONT_LEFT], car.wheels[FRONT_RIGHT]
    rl, rr = car.wheels[REAR_LEFT], car.wheels[REAR_RIGHT]
    front_n = fl.load_n + fr.load_n
    rear_n = rl.load_n + rr.load_n
    car.support_n = front_n + rear_n
    drag_n_per_ms, downforce_n = air_forces(car, spec.aero)
    drag_n_per_ms += scraping_drag(car, spec.chassis)

    # The tyres push at the ground, below the centre of mass: this is what transfers load.
    front, rear = spec.corners[FRONT_LEFT], spec.corners[REAR_LEFT]
    height_m = spec.chassis.cg_height_m
    nose_up_nm = front_n * front.x_m + rear_n * rear.x_m + forward_n * height_m
    left_up_nm = (fl.load_n + rl.load_n - fr.load_n - rr.load_n) * front.y_m + left_n * height_m
    suspension.ride(car, spec.chassis, car.support_n - downforce_n, nose_up_nm, left_up_nm)

    # The ground pushes square to itself, so each load also pushes downhill.
    uphill_x = fl.load_n * fl.slope_x + fr.load_n * fr.slope_x + rl.load_n * rl.slope_x + rr.load_n * rr.slope_x
    uphill_y = fl.load_n * fl.slope_y + fr.load_n * fr.slope_y + rl.load_n * rl.slope_y + rr.load_n * rr.slope_y
    car.push_x = forward_n * car.cos - left_n * car.sin - uphill_x - drag_n_per_ms * car.vx
    car.push_y = forward_n * car.sin + left_n * car.cos - uphill_y - drag_n_per_ms * car.vy
