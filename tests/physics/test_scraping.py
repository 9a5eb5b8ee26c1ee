import math

import pytest
from pytest import approx

from ai.library import shipped_stable
from benchmarks.walls import best_ride
from physics.course import Course
from physics.specs import load_car
from physics.world import World
from tests.scenes import drive
from tracks.track import load_track

RUNWAY_M = 100.0
SPEED_MS = 35.0


def beside_the_rail(model, degrees, count=1, traffic=False):
    """Coasting along the airfield's straight, about to meet its left rail at an angle."""
    track = load_track("airfield")
    world = World(track, model, count, traffic=traffic)
    sample = track.line[track.sample_at(RUNWAY_M)]
    for i in range(count):
        world.start(i, RUNWAY_M, sample.half_width_m + sample.left_m - 2.2 - 3 * i)
        world.place(i, world.cars[i].x, world.cars[i].y, math.radians(degrees), SPEED_MS)
    return world, world.cars[0]


def speed_after(model, degrees, seconds=2.0):
    world, car = beside_the_rail(model, degrees)
    drive(world, seconds)
    return car


def test_a_light_graze_costs_little(road):
    grazed, clear = speed_after(road, 1.5), speed_after(road, 0)
    assert (grazed.impacts, clear.impacts) == (1, 0)
    assert grazed.speed_ms > 0.95 * clear.speed_ms


def test_leaning_on_a_wall_drags_a_car_at_full_throttle_down(road):
    world, car = beside_the_rail(road, 1.5)
    drive(world, 4, throttle=1, steer=0.2)
    assert car.speed_ms < 0.6 * SPEED_MS


def test_a_reset_frees_a_car_that_a_wall_has_bitten(road):
    world, car = beside_the_rail(road, 12)
    drive(world, 1, throttle=1)
    assert car.snag > 0.5
    world.move(0, RUNWAY_M)
    assert car.snag == 0


def test_another_car_does_not_bite(road):
    world, car = beside_the_rail(road, 0, count=2, traffic=True)
    world.move(0, RUNWAY_M, 0.0, 20.0)
    world.move(1, RUNWAY_M - 8, 0.0, 30.0)
    drive(world, 1)
    assert car.impacts
    assert car.leaning_ms == approx(0)


@pytest.mark.parametrize("seed", range(2))
def test_no_flat_out_wall_rider_is_found_that_beats_the_champion_on_the_speedway(seed):
    champion_s = shipped_stable("speedway", "sports").ladder("balanced")[0].mean_s
    ride = best_ride(Course(load_track("speedway"), load_car("sports")), champion_s, rounds=3, seed=seed)
    assert champion_s < ride.lap_s < math.inf
