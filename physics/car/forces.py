"""The one force model: engine, suspension, tyres and air, summed into a push on the body.

This is most of the arithmetic of a step. It is split into short loops over cars, because a processor overlaps the
turns of a short loop, and waits on each division in a long one.
"""

import math

from assets.records import Array
from physics.car import engine, suspension, tyre
from physics.car.aero import air_forces
from physics.car.compounds import tyre_share
from physics.car_file import TyreSpec
from physics.compiling.jit import choose, clamp, inline, most
from physics.compiling.lanes import over_lane_pairs, over_lanes
from physics.packed_spec import Corner, PackedSpec
from physics.records import FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT, Car, Wheel
from physics.road.scraping import scraping_drag
from physics.units import DT

DIFFERENTIAL_N_PER_MS = 600.0
"""A viscous limited-slip differential on each driven axle."""

_FULL_RESISTANCE_MS = 0.5  # below this speed rolling resistance fades, or it would rock a stopped car


@inline
def sum_forces(cars: Array[Car], wheels: Array[Array[Wheel]], spec: PackedSpec) -> None:
    """Advance the engine, wheels and suspension of cars of one model by a step, and set their pushes and torques."""
    _steer_and_rev(cars, spec)
    _run_engine(cars, spec)
    for w in range(0, len(wheels), 2):
        _load_axle(wheels[w], wheels[w + 1], spec.corners[w], spec.suspension.travel_m)
    for w in range(len(wheels)):
        corner = spec.corners[w]
        _aim_wheel(cars, wheels[w], corner, spec.tyres, w < REAR_LEFT)
        _deform(wheels[w], corner, spec.tyres)
        _spin_wheel(cars, wheels[w], corner, spec.tyres)
        _grip(wheels[w], spec.tyres)
        _slide(cars, wheels[w], spec.tyres)
        _add_force(cars, wheels[w], corner, w < REAR_LEFT)
    _push_body(cars, spec)


@over_lanes
def _steer_and_rev(car: Car, spec: PackedSpec) -> None:
    _steer(car, spec)
    car.driven_ms = _driven_ms(car, spec, FRONT_LEFT) + _driven_ms(car, spec, REAR_LEFT)
    engine.rev(car, spec.gearbox)
    car.forward_n = car.left_n = car.torque = 0.0  # for `_add_force`


@over_lanes
def _run_engine(car: Car, spec: PackedSpec) -> None:
    engine.deliver(car, spec.engine, spec.gearbox)


@inline
def _driven_ms(car: Car, spec: PackedSpec, left_wheel: int) -> float:
    """An axle's part of the driven wheels' mean speed."""
    left, right = car.wheels[left_wheel], car.wheels[left_wheel + 1]
    return (left.tread_ms + right.tread_ms) * spec.corners[left_wheel].drive_share


@inline
def _steer(car: Car, spec: PackedSpec) -> None:
    """Turn the front wheels towards the control."""
    step_rad = spec.chassis.steering_rate_deg_s * (math.pi / 180 * DT)
    wanted_rad = clamp(car.controls.steer, -1.0, 1.0) * spec.lock_rad
    car.steer_rad += clamp(wanted_rad - car.steer_rad, -step_rad, step_rad)
    squared = car.steer_rad * car.steer_rad  # Taylor series: within 0.05% up to 45°
    car.steer_cos = 1 - squared * (1 / 2 - squared * (1 / 24))
    car.steer_sin = car.steer_rad * (1 - squared * (1 / 6 - squared * (1 / 120)))


@over_lane_pairs
def _load_axle(left: Wheel, right: Wheel, corner: Corner, travel_m: float) -> None:
    """`corner` is either of the axle's, which differ only in their places."""
    suspension.support(left, right, corner, travel_m)
    suspension.support(right, left, corner, travel_m)
    left.coupling_n = DIFFERENTIAL_N_PER_MS * (right.tread_ms - left.tread_ms)
    right.coupling_n = -left.coupling_n


@inline
def _steering(car: Car, is_steered: bool) -> tuple[float, float]:
    """The cosine and sine of a wheel's angle."""
    return choose(is_steered, car.steer_cos, 1.0), choose(is_steered, car.steer_sin, 0.0)


@inline
def _corner_velocity(car: Car, corner: Corner) -> tuple[float, float]:
    """Forward and left, in the car's axes."""
    return car.forward_ms - car.yaw_rate * corner.y_m, car.left_ms + car.yaw_rate * corner.x_m


@over_lane_pairs
def _aim_wheel(car: Car, wheel: Wheel, corner: Corner, tyres: TyreSpec, is_steered: bool) -> None:
    """Set the most that a wheel can give, and its velocity in its own axes."""
    wheel.limit_n = tyre.grip_limit(wheel, corner, tyres) * (car.grip * car.dust_grip * tyre_share(car, wheel))
    cos, sin = _steering(car, is_steered)
    forward_ms, left_ms = _corner_velocity(car, corner)
    wheel.along_ms = forward_ms * cos + left_ms * sin
    wheel.across_ms = left_ms * cos - forward_ms * sin


@over_lane_pairs
def _spin_wheel(car: Car, wheel: Wheel, corner: Corner, tyres: TyreSpec) -> None:
    drive_n = corner.drive_share * (car.drive_n + wheel.coupling_n)
    brake_n = car.braking * corner.brake_n * (1 + wheel.brake_gain)
    brake_n += clamp(car.controls.handbrake, 0.0, 1.0) * corner.handbrake_n
    mass_kg = tyres.inertia_kgm2 / (tyres.radius_m * tyres.radius_m) + car.engine_kg * corner.drive_share
    tyre.spin(wheel, drive_n, brake_n, mass_kg)


_deform = over_lanes(tyre.deform)
_grip = over_lanes(tyre.grip)


@over_lane_pairs
def _slide(car: Car, wheel: Wheel, tyres: TyreSpec) -> None:
    wear_share = 1 + car.wear_gain
    wheel.wear += car.ageing_per_m * wear_share * car.speed_ms * DT
    tyre.slide(wheel, tyres, car.wear_rate * wear_share)


@over_lane_pairs
def _add_force(car: Car, wheel: Wheel, corner: Corner, is_steered: bool) -> None:
    """Add a wheel's force and yaw torque to the car's."""
    dragging_n = wheel.ground.rolling * wheel.load_n + suspension.BOTTOMING_FRICTION * wheel.bottomed_n
    dragging_n_per_ms = dragging_n / most(car.speed_ms, _FULL_RESISTANCE_MS)
    force_per_slip = wheel.limit_n * wheel.stiffness
    along_n, across_n = force_per_slip * wheel.damped_x, force_per_slip * wheel.damped_y
    cos, sin = _steering(car, is_steered)
    forward_ms, left_ms = _corner_velocity(car, corner)
    forward_n = along_n * cos - across_n * sin - dragging_n_per_ms * forward_ms
    left_n = along_n * sin + across_n * cos - dragging_n_per_ms * left_ms
    car.forward_n += forward_n
    car.left_n += left_n
    car.torque += corner.x_m * left_n - corner.y_m * forward_n


@over_lanes
def _push_body(car: Car, spec: PackedSpec) -> None:
    """Ride the body on the wheels' loads, and add the slope, the air and any wall to the tyres' force in world axes."""
    forward_n, left_n = car.forward_n, car.left_n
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
