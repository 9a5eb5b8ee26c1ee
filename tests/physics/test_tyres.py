import math

import numpy as np
import pytest
from pytest import approx

from physics.bodies import put_body
from physics.car import tyre
from physics.car.assists import anti_lock, traction_control
from physics.specs import car_ids, load_car
from physics.state import Controls
from physics.units import DT, GRAVITY
from tests.scenes import drive, modified, on_pad, plain
from tracks.surfaces import SURFACES, Surface

STRONG_BRAKES = {"force_n": 80_000.0}


def used_grip(wheel):
    return math.hypot(wheel.slip_x, wheel.slip_y) * wheel.stiffness


def test_force_rises_to_a_static_peak_and_falls_to_sliding_friction():
    force = {slip: slip * tyre.secant(slip, 0.8) for slip in (0.01, 0.5, 1.0, 2.0, 50.0)}
    assert force[0.01] == approx(0.03, rel=0.02)
    assert force[0.5] == approx(1 - 0.5**3)
    assert force[1.0] == 1
    assert 0.8 < force[2.0] < 1
    assert force[50.0] == approx(0.8, abs=0.001)


@pytest.mark.parametrize("surface", Surface)
def test_locked_wheels_stop_in_the_distance_that_sliding_friction_predicts(surface):
    ground = SURFACES[surface]
    friction = ground.grip * (0.82 + 0.18 * ground.looseness) + ground.rolling
    world, car = on_pad(plain(brakes=STRONG_BRAKES, tyres={"life_mj": 10_000.0}), 25, surface)
    drive(world, 1, brake=1)
    assert (car.wheels["tread_ms"] == 0).all()
    drive(world, 10, until=lambda: car.forward_ms < 0.1, brake=1)
    assert car.x == approx(25**2 / (2 * friction * GRAVITY), rel=0.04)


@pytest.mark.parametrize(("surface", "rolling"), [(Surface.TARMAC, 0.015), (Surface.DIRT, 0.06), (Surface.SAND, 0.2)])
def test_a_coasting_car_slows_by_the_rolling_resistance(surface, rolling):
    world, car = on_pad(plain(), 20, surface)
    drive(world, 4)
    spinning_kg = 4 * 1.1 / 0.31**2
    assert 20 - car.speed_ms == approx(rolling * GRAVITY * 4 * 1220 / (1220 + spinning_kg), rel=0.02)


def test_dirt_and_gravel_have_their_share_of_tarmacs_grip():
    limits = {}
    for surface in (Surface.TARMAC, Surface.DIRT, Surface.GRAVEL):
        world, car = on_pad(plain(), 0, surface)
        drive(world, 0.1)
        limits[surface] = car.wheels["limit_n"].sum() / (1220 * GRAVITY)
    assert list(limits.values()) == approx([1.0, 0.8, 0.7])


def test_a_tyre_builds_its_force_over_its_relaxation_length():
    # With almost no grip the car does not respond, so the front tyres see a step in slip angle.
    world, car = on_pad(plain(tyres={"relaxation_m": 1.0, "front_grip": 0.001}), 5)
    drive(world, 1.0 / 5, steer=0.01)
    steady = math.tan(math.radians(0.35)) / math.tan(math.radians(8.5))
    assert car.wheels[0].slip_y / steady == approx(1 - 1 / math.e, rel=0.05)


def test_braking_and_cornering_share_one_circle_of_grip():
    world, car = on_pad(plain(brakes=STRONG_BRAKES), 30)
    drive(world, 1, steer=0.12)
    turning = abs(car.wheels[1].slip_y * car.wheels[1].stiffness)
    for _ in range(60):
        drive(world, DT, steer=0.12, brake=1)
        assert all(used_grip(wheel) <= 1.001 for wheel in car.wheels)
    assert turning > 0.6
    assert abs(car.wheels[1].slip_y * car.wheels[1].stiffness) < turning / 3


def test_a_loaded_tyre_grips_less_for_its_load():
    world, car = on_pad(plain(tyres={"load_sensitivity": 0.1}), 25)
    drive(world, 2, steer=0.08)
    outer, static = car.wheels[1], 1220 * GRAVITY * 0.3
    assert outer.load_n > 1.3 * static
    assert outer.limit_n == approx(outer.load_n * (1 - 0.1 * (outer.load_n / static - 1)), rel=0.005)


def test_sliding_wears_the_tyres_by_the_energy_that_they_absorb():
    world, car = on_pad(plain(brakes=STRONG_BRAKES, tyres={"life_mj": 10.0}), 30)
    drive(world, 10, until=lambda: car.forward_ms < 0.1, brake=1)
    assert car.wheels["wear"].sum() * 10e6 == approx(0.5 * 1220 * 30**2, rel=0.05)


def test_rolling_over_rock_wears_the_tyres_and_rolling_over_tarmac_does_not():
    wear = {}
    for surface in (Surface.TARMAC, Surface.ROCK):
        world, car = on_pad(plain(), 20, surface)
        drive(world, 5)
        wear[surface] = car.wheels["wear"].sum() * 14e6 / car.x
    assert wear[Surface.TARMAC] == approx(0, abs=0.01)
    assert wear[Surface.ROCK] == approx(0.012 * 1220 * GRAVITY, rel=0.01)


@pytest.mark.parametrize(("field", "grip"), [("wear", 0.65), ("damage", 0.8)])
def test_worn_or_damaged_tyres_need_longer_to_stop(field, grip):
    world, car = on_pad(plain(brakes=STRONG_BRAKES, tyres={"life_mj": 10_000.0}), 25)
    car.wheels[field] = 1.0
    drive(world, 10, until=lambda: car.forward_ms < 0.1, brake=1)
    assert car.x == approx(25**2 / (2 * (0.82 * grip + 0.015) * GRAVITY), rel=0.04)


def test_full_throttle_spins_the_muscle_cars_rear_wheels_unless_traction_control_filters_it():
    model = load_car("muscle")
    world, car = on_pad(model)
    drive(world, 1, throttle=1)
    assert car.wheels[2].tread_ms > 2 * car.forward_ms
    assert car.wheels[0].tread_ms == approx(car.forward_ms, rel=0.02)
    spinning_ms = car.forward_ms

    world, car = on_pad(model)
    for _ in range(120):
        drive(world, DT, throttle=traction_control(car, model.packed[0], 1.0))
    assert car.wheels[2].tread_ms < 1.3 * car.forward_ms
    assert car.forward_ms > spinning_ms


def test_anti_lock_keeps_the_wheels_turning_on_gravel(road):
    world, car = on_pad(road, 25, Surface.GRAVEL)
    while car.forward_ms > 5:
        drive(world, DT, brake=anti_lock(car, road.packed[0], 1.0))
        assert (car.wheels["tread_ms"] > 0.5 * car.forward_ms).all()


def test_the_handbrake_locks_the_rear_and_swings_the_tail(road):
    headings = []
    for handbrake in (0, 1):
        world, car = on_pad(road, 17)
        drive(world, 1.5, steer=0.35, handbrake=handbrake)
        headings.append(car.angle)
    assert (car.wheels["tread_ms"][2:] == 0).all()
    assert headings[0] < math.radians(55)
    assert headings[1] > math.radians(90)


def sideways_g(surface, degrees):
    """Of a car that is held at an angle to its course."""
    world, car = on_pad(plain(), 20, surface)
    vx, vy = 20 * math.cos(math.radians(degrees)), 20 * math.sin(math.radians(degrees))
    for _ in range(60):
        car.vx, car.vy, car.angle = vx, vy, 0.0
        put_body(world.arrays, 0)
        world.step()
    return sum(wheel.limit_n * used_grip(wheel) for wheel in car.wheels) / (
        GRAVITY * world.models[0].spec.chassis.mass_kg
    )


@pytest.mark.parametrize("surface", [Surface.DIRT, Surface.GRAVEL, Surface.SAND, Surface.SNOW])
def test_loose_ground_gives_a_sliding_tyre_more_than_a_gripping_one(surface):
    assert 1.1 < sideways_g(surface, 35) / sideways_g(surface, 13) < 1.35


@pytest.mark.parametrize("surface", [Surface.TARMAC, Surface.DUSTY_TARMAC, Surface.ICE])
def test_hard_ground_gives_it_less(surface):
    assert sideways_g(surface, 35) < 0.97 * sideways_g(surface, 9)


@pytest.mark.parametrize("name", car_ids())
@pytest.mark.parametrize("angle", [0, 1.0, math.pi / 2, math.pi])
def test_a_car_stays_still_on_a_slope(name, angle):
    world, car = on_pad(load_car(name), height=lambda x, y: 0.2 * x, angle=angle)
    drive(world, 3)
    x, y = car.x, car.y
    drive(world, 10)
    assert math.hypot(x, y) < 0.05
    assert math.hypot(car.x - x, car.y - y) < 0.001
    assert car.speed_ms < 1e-4


@pytest.mark.parametrize("name", car_ids())
def test_holding_the_brake_reverses_steadily_and_the_throttle_comes_back(name):
    world, car = on_pad(load_car(name))
    drive(world, 6, brake=1)
    yaw = []
    for _ in range(480):
        drive(world, DT, brake=1, steer=0.1)
        yaw.append(car.yaw_rate)
    lock, wheelbase = world.models[0].packed[0].lock_rad, world.models[0].spec.chassis.wheelbase_m
    assert -9.1 < car.forward_ms < -8
    assert np.array(yaw[240:]) == approx(car.forward_ms * math.tan(0.1 * lock) / wheelbase, rel=0.06)
    drive(world, 3, throttle=1)
    assert car.forward_ms > 3


def test_controls_beyond_their_range_give_no_advantage():
    ends = []
    for scale in (1, 50):
        world, car = on_pad(modified())
        world.control(0, Controls(steer=scale, throttle=scale))
        for _ in range(300):
            world.step()
        ends.append((car.x, car.y))
    assert ends[0] == ends[1]
