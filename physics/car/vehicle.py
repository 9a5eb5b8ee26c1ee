"""One step of every car: what it senses, its engine, and the push that pymunk integrates."""

import math

from assets.records import Array
from physics.arrays import WorldArrays
from physics.bodies import choose_shapes, put_body
from physics.car import engine, suspension
from physics.car.aero import find_tows
from physics.car.compounds import feel_tyres, fit_tyres
from physics.car.damage import feel_impact
from physics.car.forces import sum_forces
from physics.car.setup import set_up
from physics.car.tyre import UNDEFORMED_STIFFNESS
from physics.chipmunk import ChipmunkBody, body_at, step_space
from physics.compiling.jit import inline, kernel
from physics.compiling.lanes import lane, over_lane_pairs, over_lanes
from physics.packed_spec import PackedSpec
from physics.records import WHEELS, Car, Wheel
from physics.road.laps import follow_progress
from physics.road.scraping import scrape
from physics.road.terrain import copy_patch, copy_patches, feel_ground, place_wheel, sum_up_ground, take_surfaces
from physics.road.water import feel_water
from physics.units import DT

_NO_SURFACE = -1


@kernel
def advance(world: WorldArrays) -> None:
    """Have pymunk take a step, take in what it did, and work out the next pushes."""
    cars, rules = world.cars, world.rules[0]
    choose_shapes(world)
    step_space(rules.space, DT)
    if rules.traffic:
        find_tows(world.lanes)
    first = 0
    for end in range(1, len(cars) + 1):
        if end == len(cars) or lane(cars, end).model != lane(cars, first).model:
            _advance_group(world, first, end)
            first = end


@inline
def _advance_group(world: WorldArrays, first: int, end: int) -> None:
    """Step neighbouring cars of one model. The loops that work on several cars at once include parked cars."""
    cars, handles = world.cars[first:end], world.handles[first:end]
    lanes_end = len(world.lanes) if end == len(world.cars) else end
    lanes, wheels = world.lanes[first:lanes_end], world.wheels[:, first:lanes_end]
    spec = world.specs[lane(cars, 0).model]
    rules = world.rules[0]
    for i in range(len(cars)):
        car = lane(cars, i)
        if car.active:
            _follow_body(car, body_at(handles[i].body), spec, rules.damage)
            scrape(car, spec, world.ground)
            engine.take_pedals(car)
            engine.shift(car, spec.engine, spec.gearbox)
            car.turns_per_m = spec.gearbox.turns_per_m[car.gear] * (1 + car.tuning.gearing_gain)
    for w in range(len(wheels)):
        _place_wheels(lanes, wheels[w], spec.corners[w])
    for w in range(len(wheels)):
        copy_patches(wheels[w], world.ground, world.moved_wheels)
    for w in range(len(wheels)):
        _follow_ground(lanes, wheels[w])
    _sum_up_ground(lanes)
    for i in range(len(cars)):
        car = lane(cars, i)
        take_surfaces(car)
        if car.active:
            follow_progress(car, world.line, rules.length_m, world.ground)
    if len(world.water):
        for i in range(len(cars)):
            car = lane(cars, i)
            feel_water(car, world.water, rules.length_m, world.line[car.lap.sample].half_width_m)
    sum_forces(lanes, wheels, spec)
    for i in range(len(cars)):
        car = lane(cars, i)
        if car.active:
            body = body_at(handles[i].body)
            body.push_x, body.push_y = car.push_x, car.push_y
            body.torque = car.torque


@inline
def _follow_body(car: Car, body: ChipmunkBody, spec: PackedSpec, takes_damage: bool) -> None:
    ms_per_n = DT / spec.chassis.mass_kg
    feel_impact(car, body.vx - car.vx - car.push_x * ms_per_n, body.vy - car.vy - car.push_y * ms_per_n, takes_damage)
    car.time_s += DT
    vx, vy, cos, sin = body.vx, body.vy, body.cos, body.sin
    car.x, car.y, car.angle = body.x, body.y, body.angle
    car.vx, car.vy, car.yaw_rate = vx, vy, body.yaw_rate
    car.cos, car.sin = cos, sin
    car.forward_ms = vx * cos + vy * sin
    car.left_ms = vy * cos - vx * sin
    car.speed_ms = math.sqrt(vx * vx + vy * vy)


_place_wheels = over_lane_pairs(place_wheel)
_sum_up_ground = over_lanes(sum_up_ground)


@over_lane_pairs
def _follow_ground(car: Car, wheel: Wheel) -> None:
    feel_ground(wheel)
    suspension.compress(car, wheel)


@kernel
def equip(world: WorldArrays, i: int, compound: int, settings: Array[float]) -> None:
    """Give a car new tyres and a set-up."""
    car = world.cars[i]
    set_up(car, world.specs[car.model], settings)
    fit_tyres(car, compound)


@kernel
def resume(world: WorldArrays) -> None:
    """Set every body to its car's record, spin and pending push included."""
    for i in range(len(world.cars)):
        car = lane(world.cars, i)
        push_x, push_y, torque = car.push_x, car.push_y, car.torque
        put_body(world, i)
        feel_tyres(car)
        body = body_at(world.handles[i].body)
        if car.active:
            body.yaw_rate = car.yaw_rate
            body.push_x = car.push_x = push_x
            body.push_y = car.push_y = push_y
            body.torque = car.torque = torque


@kernel
def settle(world: WorldArrays, i: int, x: float, y: float, angle: float, speed_ms: float) -> None:
    """Rest a car on the ground, rolling straight ahead with the right gear in."""
    car = world.cars[i]
    car.x, car.y, car.angle = x, y, angle
    car.cos, car.sin = math.cos(angle), math.sin(angle)
    car.vx, car.vy = speed_ms * car.cos, speed_ms * car.sin
    car.forward_ms = speed_ms
    car.speed_ms = abs(speed_ms)
    car.left_ms = car.yaw_rate = car.leaning_ms = car.snag = 0.0
    car.active = True
    put_body(world, i)

    spec = world.specs[car.model]
    for w in range(WHEELS):
        car.wheels[w].ground.surface = _NO_SURFACE  # so that the wheel copies the qualities of the surface under it
        place_wheel(car, car.wheels[w], spec.corners[w])
        copy_patch(car.wheels[w], world.ground)
        feel_ground(car.wheels[w])
    sum_up_ground(car)
    take_surfaces(car)
    if len(world.water):
        feel_water(car, world.water, world.rules[0].length_m, world.line[car.lap.sample].half_width_m)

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
    car.direction = 1.0
    car.gear = 0
    for _ in range(spec.gearbox.top_gear):
        engine.shift(car, spec.engine, spec.gearbox)
        car.shifting_s = 0.0
