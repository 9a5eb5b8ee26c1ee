"""One step of every car: what it senses, its engine, and the push that pymunk integrates."""

import math

import numpy as np

from physics import engine, suspension
from physics.aero import find_tows
from physics.damage import feel_impact
from physics.forces import sum_forces
from physics.jit import Record, inline, kernel
from physics.lanes import lane
from physics.laps import follow_progress
from physics.terrain import cell_at, feel_ground
from physics.units import DT

NEAR_SOLID_M = 2.0
"""No part of a car is further than this from a wheel, the map's coarseness included."""


@kernel
def advance(
    cars: np.ndarray,
    bodies: np.ndarray,
    pushes: np.ndarray,
    specs: np.ndarray,
    line: np.ndarray,
    tiles: np.ndarray,
    index: np.ndarray,
    rule_sets: np.ndarray,
) -> bool:
    """Take in the step that pymunk made, and work out the next pushes. True if any `near_solid` changed."""
    spec, rules = specs[0], rule_sets[0]
    changed = False
    if rules.traffic:
        find_tows(cars)
    per_newton = DT / spec.chassis.mass_kg
    for i in range(len(bodies)):
        car, body, push = lane(cars, i), bodies[i], pushes[i]
        if not car.active:
            continue
        feel_impact(car, body.vx - car.vx - push.x * per_newton, body.vy - car.vy - push.y * per_newton, rules.damage)
        car.time_s += DT
        _read_body(car, body)
        feel_ground(car, spec, tiles, index, rules)
        follow_progress(car, line, rules.length_m, cell_at(tiles, index, rules, car.x, car.y).station_m)
        _run_engine(car, spec)
        near = car.clearance_m < NEAR_SOLID_M + car.speed_ms * DT + (0.7 if car.near_solid else 0.0)
        changed |= near != car.near_solid
        car.near_solid = near
    sum_forces(cars, len(bodies), specs)
    for i in range(len(bodies)):
        car, push = lane(cars, i), pushes[i]
        if car.active:
            push.x, push.y, push.torque = car.push_x, car.push_y, car.torque
    return changed


@kernel
def settle(
    cars: np.ndarray, i: int, specs: np.ndarray, tiles: np.ndarray, index: np.ndarray, rule_sets: np.ndarray
) -> None:
    """Rest a newly placed car on the ground, with its wheels rolling and the right gear in."""
    car, spec = cars[i], specs[0]
    for w in range(4):
        car.wheels[w].surface = -1
    feel_ground(car, spec, tiles, index, rule_sets[0])
    car.z = car.tilt_x = car.tilt_y = car.tilt_rate_x = car.tilt_rate_y = 0.0
    for w in range(4):
        car.tilt_x += car.wheels[w].slope_x / 4
        car.tilt_y += car.wheels[w].slope_y / 4
    rise = 0.0
    for w in range(4):
        rise += suspension.compression(car, car.wheels[w]) / 4
    car.z, car.vz = rise, car.tilt_x * car.vx + car.tilt_y * car.vy
    for w in range(4):
        wheel = car.wheels[w]
        wheel.compression_m = suspension.compression(car, wheel)
        wheel.tread_ms, wheel.slip_x, wheel.slip_y, wheel.stiffness = car.forward_ms, 0.0, 0.0, 3.0
    car.gear, car.reversing, car.steer_rad = 0, False, 0.0
    for _ in range(spec.gearbox.top_gear):
        engine.shift(car, spec.engine, spec.gearbox)
        car.shifting_s = 0.0


@inline
def _read_body(car: Record, body: Record) -> None:
    car.x, car.y, car.angle, car.vx, car.vy, car.yaw_rate = body.x, body.y, body.angle, body.vx, body.vy, body.yaw_rate
    car.cos, car.sin = math.cos(body.angle), math.sin(body.angle)
    car.forward_ms = car.vx * car.cos + car.vy * car.sin
    car.left_ms = car.vy * car.cos - car.vx * car.sin
    car.speed_ms = math.sqrt(car.vx * car.vx + car.vy * car.vy)


@inline
def _run_engine(car: Record, spec: Record) -> None:
    throttle, car.braking = engine.pedals(car)
    engine.shift(car, spec.engine, spec.gearbox)
    driven_ms = 0.0
    for w in range(4):
        driven_ms += car.wheels[w].tread_ms * spec.corners[w].drive_share
    car.drive_n, car.engine_kg = engine.deliver(car, spec.engine, spec.gearbox, throttle, driven_ms)
