import math
import os
import subprocess
import sys

import numba
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from assets.folders import ROOT
from physics.compiling.lanes import LANES
from physics.specs import car_ids, load_car
from physics.state import Controls
from physics.world import World
from tests.scenes import drive, on_pad, oval
from tracks.layout import Obstacle
from tracks.surfaces import Surface
from tracks.track import load_track, track_ids


def random_controls(rng):
    return Controls(rng.uniform(-1, 1) ** 3, float(rng.random() < 0.8), float(rng.random() < 0.15), rng.random() < 0.1)


def test_a_players_car_and_a_training_car_take_the_same_path(road):
    track, rng = load_track("foothills"), np.random.default_rng(3)
    race, training = World(track, road, 2, traffic=True), World(track, road, 70)
    race.start(0, 0.0)
    race.start(1, 600.0)
    for i in range(70):
        training.start(i, 0.0)
    for _ in range(60):
        controls = random_controls(rng)
        race.control(0, controls)
        for i in range(70):  # one car in the vector part of the loop and one in its remainder; the rest differ
            training.control(i, controls if i in (5, 69) else random_controls(rng))
        for _ in range(60):
            race.step()
            training.step()
        for field in ("x", "y", "angle", "z"):
            assert race.cars[field][0] == training.cars[field][5] == training.cars[field][69]
    assert race.cars[0].impacts > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_cars_path_is_the_same_whatever_other_models_share_its_world(small, seed):
    rng = np.random.default_rng(seed)
    kinds = [load_car(name) for name in car_ids()]
    # Groups of many lengths, so that each model is met in the vector part of a loop and in its remainder.
    models = [kinds[rng.integers(len(kinds))] for _ in range(6)]
    models = kinds + [model for model in models for _ in range(rng.integers(1, 12))]
    mixed = World(small, models, len(models))
    alone = {model: World(small, model, 1) for model in kinds}
    for world in (mixed, *alone.values()):
        for i in range(world.count):
            world.start(i, 0.0, speed_ms=15.0)
    for _ in range(12):
        controls = random_controls(rng)._asdict()
        for world in (mixed, *alone.values()):
            drive(world, 0.5, **controls)
    for field in ("x", "y", "angle", "z", "rpm", "impacts"):
        assert mixed.cars[field].tolist() == [alone[model].cars[field][0] for model in models]
    assert len({world.cars[0].x for world in alone.values()}) == len(kinds)


def test_a_world_needs_a_model_for_each_car(small, road):
    with pytest.raises(ValueError, match="3 cars need one model or 3, not 2"):
        World(small, [road, road], 3)


@pytest.mark.parametrize("name", track_ids())
def test_no_car_passes_a_barrier_at_top_speed(name):
    track, rng = load_track(name), np.random.default_rng(1)
    world = World(track, load_car("sports"), 128)
    for i in range(128):
        world.start(i, rng.uniform(0, track.length_m))
        world.place(i, world.cars[i].x, world.cars[i].y, rng.uniform(0, 2 * math.pi), 92.0)
    for _ in range(30):
        drive(world, 0.1, throttle=1)
        assert shapely.contains_xy(track.enclosure, world.cars["x"], world.cars["y"]).all()
    assert (world.cars["impacts"] > 0).mean() > 0.95


@settings(max_examples=24)
@given(st.sampled_from(track_ids()), st.sampled_from(car_ids()), st.booleans(), st.integers(0, 2**32))
def test_random_controls_never_give_nan_or_leave_the_barriers(track_id, car_id, traffic, seed):
    track, rng = load_track(track_id), np.random.default_rng(seed)
    world = World(track, load_car(car_id), 16, traffic=traffic, damage=traffic)
    first = rng.uniform(0, track.length_m)
    for i in range(16):
        world.start(i, first + i * (7 if traffic else 60), speed_ms=rng.uniform(0, 50))
    for _ in range(40):
        for i in range(16):
            world.control(i, random_controls(rng))
        for _ in range(rng.integers(1, 120)):
            world.step()
        for field in ("x", "y", "angle", "z", "speed_ms", "tilt_x", "rpm"):
            assert np.isfinite(world.cars[field]).all()
        assert world.cars["speed_ms"].max() < 95
        assert shapely.contains_xy(track.enclosure, world.cars["x"], world.cars["y"]).all()


@pytest.mark.parametrize("damage", [True, False])
def test_an_obstacle_is_solid_and_does_damage_only_where_damage_is_on(road, damage):
    world = World(oval(obstacles=(Obstacle("block", 12, 0, 0.6, 0.6),)), road, 1, damage=damage)
    world.start(0, 0.0, speed_ms=20)
    drive(world, 1)
    car = world.cars[0]
    assert car.x < 12
    assert car.impacts == 1
    # Bouncing back at 0.4 × 0.4 of the speed is a jolt of about 23 m/s.
    assert car.damage == approx((1.16 * 19.7 - 2.5) * 0.018 * damage, rel=0.06)
    assert (car.wheels["damage"] > 0).tolist() == [damage, damage, False, False]


def test_cars_collide_in_traffic_and_report_their_closing_speed(road):
    world, front = on_pad(road, 10, count=2, traffic=True)
    world.place(1, -6.0, 0.0, 0.0, 18.0)
    drive(world, 0.5, until=lambda: world.contacts)
    (contact,) = world.contacts
    assert contact.closing_ms == approx(8, abs=0.2)
    assert front.speed_ms == approx(10 + 8 * 1.16 / 2, rel=0.04)


def test_training_cars_pass_through_each_other(road):
    world, front = on_pad(road, 10, count=2)
    world.place(1, -6.0, 0.0, 0.0, 18.0)
    drive(world, 2)
    assert world.cars[1].x > front.x + 5


def test_each_wheel_has_its_own_surface(road, small):
    world = World(small, road, 1)
    world.start(0, 0.0, offset_m=5.5)
    assert world.cars[0].wheels["surface"].tolist() == [Surface.GRASS, Surface.TARMAC] * 2
    assert not world.cars[0].off_road


@pytest.mark.parametrize("count", [1, 2, LANES])
def test_a_world_has_as_many_cars_as_were_asked_for(road, small, count):
    assert len(World(small, road, count).cars) == count


def test_a_lone_car_runs_the_same_compiled_code_as_a_field(road, small):
    field = World(small, road, 3).cars
    count = numba.njit(lambda cars: len(cars))
    assert [count(cars) for cars in (World(small, road, 1).cars, field[:1], field)] == [1, 1, 3]
    assert count.signatures == [(numba.typeof(field),)]


def test_too_many_cars_are_refused(road, small):
    with pytest.raises(ValueError, match=f"1 to {LANES} cars"):
        World(small, road, LANES + 1)


def test_the_kernels_run_uncompiled_where_every_index_is_checked_and_give_the_same_path():
    code = (
        "from tests.scenes import *; w = World(oval(), load_car('road'), 2, traffic=True)\n"
        "w.start(0, 0); w.start(1, 9)\n"
        "drive(w, 1, throttle=1, steer=0.3); print(w.cars[0].x, w.cars[0].y)"
    )
    uncompiled, compiled = (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": off})
        for off in "10"
    )
    assert list(map(float, uncompiled.split())) == approx(list(map(float, compiled.split())), abs=1e-5)
