"""Suspension, terrain, engine and air."""

import math

import numpy as np
import pytest
from pytest import approx

from physics.measure import measure
from physics.specs import load_car
from physics.units import AIR_DENSITY, DT, GRAVITY
from tests.scenes import drive, modified, on_pad, plain

WEIGHT = 1220 * GRAVITY
MOVING_KG = 1220 + 4 * 1.1 / 0.31**2  # the road car and its spinning wheels


def ramp(x, y):
    """Rises 1 in 5 from x = 20 to 50 m, and there drops to the ground."""
    return np.where(x <= 50, 0.2 * np.clip(x - 20, 0, None), 0.0)


def test_at_rest_the_springs_carry_the_weight_as_it_is_distributed(road):
    world, car = on_pad(road)
    drive(world, 2)
    assert car.wheels["load_n"] == approx(np.array([0.3, 0.3, 0.2, 0.2]) * WEIGHT)


def test_braking_moves_load_forward_and_dips_the_nose():
    world, car = on_pad(plain(), 40)
    drive(world, 2, brake=0.4)
    before = car.forward_ms
    drive(world, 0.5, brake=0.4)
    moved = 1220 * (before - car.forward_ms) / 0.5 * 0.5 / 2.58
    assert car.wheels["load_n"][:2].sum() == approx(0.6 * WEIGHT + moved, rel=0.005)
    assert car.tilt_x == approx(-(moved / 2 / 30_000 + moved / 2 / 24_000) / 2.58, rel=0.02)


def test_cornering_moves_load_outward_and_rolls_the_body():
    world, car = on_pad(plain(), 20)
    drive(world, 3, steer=0.08)
    moved = 1220 * car.yaw_rate * car.forward_ms * 0.5 / 1.52
    assert car.wheels["load_n"][1::2].sum() == approx(WEIGHT / 2 + moved, rel=0.01)
    roll_stiffness = (30_000 + 24_000 + 2 * 9000 + 2 * 8000) * 1.52 / 2
    assert car.tilt_y * car.cos - car.tilt_x * car.sin == approx(moved / roll_stiffness, rel=0.04)


def test_the_body_bounces_at_the_springs_frequency_and_the_dampers_calm_it():
    springs = {"front_spring_n_m": 30_000.0, "rear_spring_n_m": 20_000.0}
    world, car = on_pad(plain(suspension=springs | {"front_damper_ns_m": 600.0, "rear_damper_ns_m": 400.0}))
    car.z = 0.03
    car.wheels["compression_m"] = -0.03
    drive(world, 2, until=lambda: car.vz > 0)
    drive(world, 2, until=lambda: car.vz < 0)
    period = 2 * math.pi * math.sqrt(1220 / 100_000)
    assert car.time_s == approx(period, rel=0.03)
    assert car.z == approx(0.03 * math.exp(-2000 / (2 * 1220) * period), rel=0.03)


def test_a_climb_costs_the_speed_that_its_height_is_worth():
    speeds = []
    for height in (None, lambda x, y: 4 - 4 * np.cos(np.pi * np.clip(x / 120, 0, 1))):
        world, car = on_pad(plain(), 25, height=height)
        drive(world, 10, until=lambda car=car: car.x > 140)
        speeds.append(car.speed_ms)
    assert 0.5 * MOVING_KG * (speeds[0] ** 2 - speeds[1] ** 2) == approx(WEIGHT * 8, rel=0.03)


def test_camber_pulls_the_car_to_the_low_side():
    world, car = on_pad(plain(), 20, height=lambda x, y: 0.1 * y)
    drive(world, 2)
    held_up = (car.wheels["limit_n"] * car.wheels["stiffness"] * car.wheels["slip_y"]).sum()
    assert held_up == approx(0.1 * WEIGHT, rel=0.2)
    assert car.y < -0.1


@pytest.mark.parametrize("speed", [15, 20])
def test_a_crest_unloads_the_wheels_by_the_square_of_the_speed(speed):
    world, car = on_pad(plain(), speed, height=lambda x, y: -((x - 30) ** 2) / (2 * 120))
    drive(world, 5, until=lambda: car.x > 27)
    loads = []
    while car.x < 33:
        world.step()
        loads.append(car.support_n)
    assert np.mean(loads) == approx(1220 * (GRAVITY - car.speed_ms**2 / 120), rel=0.06)


def test_a_jump_flies_as_far_as_its_launch_predicts_with_no_grip_on_the_way():
    world, car = on_pad(plain(), 28, height=ramp)
    drive(world, 5, until=lambda: car.x > 50 and car.support_n == 0)
    x, z, vx, vz = car.x, car.z, car.vx, car.vz
    assert vz == approx(0.2 * vx, rel=0.2)
    drive(world, 5, until=lambda: car.z < 1.2, steer=1, brake=1)
    assert (car.vx, car.vy, car.yaw_rate) == approx((vx, 0, 0), abs=0.02)
    flight_s = (vz + math.sqrt(vz**2 + 2 * GRAVITY * (z - car.z))) / GRAVITY
    assert car.x - x == approx(vx * flight_s, rel=0.01)


def test_a_heavy_landing_costs_speed_and_a_light_one_does_not():
    lost = []
    for drop in (0.15, 3.0):
        world, car = on_pad(plain(), 25)
        car.z = drop
        drive(world, 2)
        lost.append(25 - car.speed_ms - 0.015 * GRAVITY * 2)
    assert lost[0] == approx(0, abs=0.05)
    # At most, the bump stops take all of the fall's momentum, and drag on the ground with 0.6 of that.
    assert 1 < lost[1] < 0.6 * math.sqrt(2 * GRAVITY * 3.0)


def test_acceleration_follows_the_torque_curve_through_the_gears():
    world, car = on_pad(plain(), 30)
    drive(world, 0.5, throttle=1)
    before, rpm = car.forward_ms, car.rpm
    drive(world, 0.25, throttle=1)
    ratio = [3.3, 2.05, 1.42, 1.08, 0.86][car.gear] * 3.9 / 0.31
    assert rpm == approx(before * ratio * 30 / math.pi, rel=0.04)
    pull = np.interp(rpm, [900, 2200, 4500, 6000, 6800], [130, 200, 215, 190, 155]) * ratio * 0.9
    assert (car.forward_ms - before) / 0.25 == approx((pull - 0.015 * WEIGHT) / MOVING_KG, rel=0.03)


def test_the_gearbox_climbs_through_every_gear_and_back_without_hunting(road):
    world, car = on_pad(road)
    gears = [0]
    for controls, seconds in (({"throttle": 1}, 50), ({"brake": 0.3}, 12)):
        for _ in range(seconds * 10):
            drive(world, 0.1, **controls)
            assert car.rpm < 6900
            gears += [car.gear] * int(car.gear != gears[-1])
    assert gears == [0, 1, 2, 3, 4, 3, 2, 1, 0]


def test_the_engine_brakes_a_coasting_car():
    world, car = on_pad(plain(engine={"braking_nm": 45.0}), 30)
    drive(world, 0.5)
    before, ratio = car.forward_ms, [3.3, 2.05, 1.42, 1.08, 0.86][car.gear] * 3.9 / 0.31
    drag = 45 * (car.rpm - 900) / 6800 * ratio
    drive(world, 0.25)
    assert (before - car.forward_ms) / 0.25 == approx((drag + 0.015 * WEIGHT) / MOVING_KG, rel=0.03)


@pytest.mark.parametrize(("front_drive", "share"), [(1.0, 0.6 / (1 + 0.19)), (0.0, 0.4 / (1 - 0.19)), (0.45, 1.0)])
def test_traction_depends_on_which_wheels_are_driven(front_drive, share):
    # The driven tyres spin with friction 1; load moves back by height ÷ wheelbase = 0.19 of the pull.
    engine = {"front_drive": front_drive, "torque_curve": ((900.0, 2000.0), (20_000.0, 2000.0)), "gears": (1.0,)}
    world, car = on_pad(plain(engine=engine, tyres={"life_mj": 10_000.0, "sliding_grip": 1.0}), 5)
    drive(world, 1, throttle=1)
    before = car.forward_ms
    drive(world, 0.5, throttle=1)
    assert (car.forward_ms - before) / 0.5 == approx((share - 0.015) * GRAVITY, rel=0.04)


def test_drag_and_downforce_grow_with_the_square_of_speed():
    world, car = on_pad(plain(aero={"drag_area_m2": 0.8, "downforce_area_m2": 2.0}), 50)
    drive(world, 2)
    before, pressure = car.speed_ms, 0.5 * AIR_DENSITY * car.speed_ms**2
    assert car.support_n == approx(WEIGHT + 2.0 * pressure, rel=0.005)
    drive(world, 0.1)
    assert (before - car.speed_ms) / 0.1 == approx((0.8 * pressure + 0.015 * car.support_n) / MOVING_KG, rel=0.02)


def test_a_slipstream_saves_its_share_of_the_drag():
    world, leader = on_pad(plain(aero={"drag_area_m2": 0.8}), 50, count=2, traffic=True)
    drive(world, 1)
    saved_n = 0.5 * (1 - 20 / 45) * 0.8 * 0.5 * AIR_DENSITY * 49.5**2
    assert world.cars[1].speed_ms - leader.speed_ms == approx(saved_n / MOVING_KG, rel=0.04)
    assert leader.tow == 0


def test_a_slipstream_can_be_used_to_pass_an_equal_car(road):
    world, leader = on_pad(road, 58, count=2, traffic=True)
    chaser = world.cars[1]
    drive(world, 30, until=lambda: leader.x - chaser.x < 11, throttle=1)
    for _ in range(round(12 / DT)):
        chaser.controls.steer = 0.006 * (2.6 - chaser.y) - 0.012 * chaser.vy
        world.step()
    assert chaser.x > leader.x + 4.1
    assert chaser.impacts == 0


def test_damage_costs_power():
    speeds = []
    for damage in (0.0, 1.0):
        world, car = on_pad(modified(), 30)
        car.damage = damage
        drive(world, DT, throttle=1)
        speeds.append(car.drive_n)
    assert speeds[1] == approx(0.7 * speeds[0])


BANDS = {
    "road": [(6.5, 9), (110, 135), (35, 45), (0.78, 0.92)],
    "muscle": [(4, 5.5), (140, 170), (31, 38), (0.85, 1.0)],
    "sports": [(2.8, 4), (175, 205), (27, 34), (1.05, 1.3)],
}


@pytest.mark.parametrize("name", BANDS)
def test_each_car_performs_like_its_kind(name):
    car = measure(load_car(name))
    figures = (car.zero_to_60_s, car.top_speed_mph, car.braking_60_0_m, car.skidpad_g)
    for figure, (low, high) in zip(figures, BANDS[name], strict=True):
        assert low <= figure <= high


@pytest.mark.parametrize(("name", "spins"), [("road", False), ("muscle", True)])
def test_power_in_a_corner_pushes_the_road_car_wide_and_swings_the_muscle_car(name, spins):
    world, car = on_pad(load_car(name), 14)
    drive(world, 1, steer=0.25)
    drive(world, 1.5, steer=0.25, throttle=1)
    assert (abs(car.left_ms) > 0.4 * car.speed_ms) == spins
