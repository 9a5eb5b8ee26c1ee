"""One step of every car: what it senses, its engine, and the push that pymunk integrates."""

import math

from assets.records import Array
from physics.car import engine, suspension
from physics.car.aero import find_tows
from physics.car.damage import feel_impact
from physics.car.forces import sum_forces
from physics.car.tyre import UNDEFORMED_STIFFNESS
from physics.compiling.jit import inline, kernel
from physics.compiling.lanes import lane
from physics.records import WHEELS, BodyState, Car, Push, Rules
from physics.road.laps import follow_progress
from physics.road.scraping import scrape
from physics.road.terrain import cell_at, feel_ground
from physics.specs import PackedSpec
from physics.units import DT
from tracks.centreline import Sample
from tracks.ground import GroundMap

NEAR_SOLID_M = 2.0
"""No part of a car is further than this from a wheel, the map's coarseness included."""

_STILL_NEAR_SOLID_M = 0.7  # a car stays near for this much further, or its shape would be in and out every step
_NO_SURFACE = -1


@kernel
def advance(
    cars: Array[Car],
    bodies: Array[BodyState],
    pushes: Array[Push],
    specs: Array[PackedSpec],
    line: Array[Sample],
    ground: GroundMap,
    rule_sets: Array[Rules],
) -> bool:
    """Take in the step that pymunk made, and work out the next pushes. True if any `near_solid` changed."""
    rules = rule_sets[0]
    if rules.traffic:
        find_tows(cars)

    changed = False
    for i in range(len(bodies)):
        car = lane(cars, i)
        if not car.active:
            continue
        spec = specs[car.model]
        ms_per_n = DT / spec.chassis.mass_kg
        body = bodies[i]
        push = pushes[i]
        jolt_x = body.vx - car.vx - push.x * ms_per_n
        jolt_y = body.vy - car.vy - push.y * ms_per_n
        feel_impact(car, jolt_x, jolt_y, rules.damage)
        car.time_s += DT
        _read_body(car, body)
        scrape(car, spec, ground)
        feel_ground(car, spec, ground)
        follow_progress(car, line, rules.length_m, cell_at(ground, car.x, car.y).station_m)
        _run_engine(car, spec)
        near = car.clearance_m < NEAR_SOLID_M + car.speed_ms * DT + (_STILL_NEAR_SOLID_M if car.near_solid else 0.0)
        changed |= near != car.near_solid
        car.near_solid = near

    sum_forces(cars, len(bodies), specs)
    for i in range(len(bodies)):
        car = lane(cars, i)
        if car.active:
            push = pushes[i]
            push.x, push.y = car.push_x, car.push_y
            push.torque = car.torque
    return changed


@kernel
def settle(cars: Array[Car], i: int, specs: Array[PackedSpec], ground: GroundMap) -> None:
    """Rest a newly placed car on the ground, with its wheels rolling and the right gear in."""
    car = cars[i]
    spec = specs[car.model]
    for w in range(WHEELS):
        car.wheels[w].surface = _NO_SURFACE  # so that the wheel copies the qualities of the surface under it
    feel_ground(car, spec, ground)

    # The body takes the mean slope and height of the ground under its wheels.
    car.z = car.tilt_x = car.tilt_y = car.tilt_rate_x = car.tilt_rate_y = 0.0
    for w in range(WHEELS):
        car.tilt_x += car.wheels[w].slope_x / WHEELS
        car.tilt_y += car.wheels[w].slope_y / WHEELS
    height_m = 0.0
    for w in range(WHEELS):
        height_m += suspension.compression(car, car.wheels[w]) / WHEELS
    car.z = height_m
    car.vz = car.tilt_x * car.vx + car.tilt_y * car.vy

    for w in range(WHEELS):
        wheel = car.wheels[w]
        wheel.compression_m = suspension.compression(car, wheel)
        wheel.tread_ms = car.forward_ms
        wheel.slip_x = wheel.slip_y = 0.0
        wheel.stiffness = UNDEFORMED_STIFFNESS

    car.steer_rad = 0.0
    car.reversing = False
    car.gear = 0
    for _ in range(spec.gearbox.top_gear):
        engine.shift(car, spec.engine, spec.gearbox)
        car.shifting_s = 0.0


@inline
def _read_body(car: Car, body: BodyState) -> None:
    car.x, car.y = body.x, body.y
    car.vx, car.vy = body.vx, body.vy
    car.angle = body.angle
    car.yaw_rate = body.yaw_rate
    car.cos, car.sin = math.cos(body.angle), math.sin(body.angle)
    car.forward_ms = car.vx * car.cos + car.vy * car.sin
    car.left_ms = car.vy * car.cos - car.vx * car.sin
    car.speed_ms = math.sqrt(car.vx * car.vx + car.vy * car.vy)


@inline
def _run_engine(car: Car, spec: PackedSpec) -> None:
    throttle, car.braking = engine.pedals(car)
    engine.shift(car, spec.engine, spec.gearbox)
    driven_ms = 0.0
    for w in range(WHEELS):
        driven_ms += car.wheels[w].tread_ms * spec.corners[w].drive_share
    car.drive_n, car.engine_kg = engine.deliver(car, spec.engine, spec.gearbox, throttle, driven_ms)
