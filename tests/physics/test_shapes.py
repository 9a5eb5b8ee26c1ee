"""A car's shapes are in pymunk's space only when they may touch something. No contact may be missed for that."""

import gc
import math

import numpy as np
import pytest
import shapely

from physics.shapes import CORNER_RADIUS_M
from physics.specs import load_car
from physics.state import Controls
from physics.world import World
from tracks.barriers import BARRIER_RADIUS_M
from tracks.track import load_track

ARC_ERROR_M = 0.01


def cores(world):
    """Each car's outline without its rounded rim."""
    chassis, cars = world.models[0].spec.chassis, world.cars
    half = (chassis.length_m / 2 - CORNER_RADIUS_M, chassis.width_m / 2 - CORNER_RADIUS_M)
    corners = chassis.middle_ahead_m + half[0] * np.array([1, -1, -1, 1]) + 1j * half[1] * np.array([1, 1, -1, -1])
    placed = (cars["x"] + 1j * cars["y"])[:, None] + np.exp(1j * cars["angle"])[:, None] * corners
    return shapely.polygons(np.stack([placed.real, placed.imag], axis=-1))


def solids_of(track):
    walls = [shapely.LinearRing(ring).buffer(BARRIER_RADIUS_M) for ring in track.barriers]
    solids = shapely.union_all([*walls, *map(shapely.Polygon, track.obstacles)])
    shapely.prepare(solids)
    return solids


def scattered(track, model, count, seed, spread_m, traffic=False):
    """Cars that face every way, at every speed, with any steering."""
    rng = np.random.default_rng(seed)
    world = World(track, model, count, traffic=traffic)
    for i in range(count):
        world.start(i, spread_m * i / count)
        world.place(i, world.cars[i].x, world.cars[i].y, rng.uniform(0, 2 * math.pi), rng.uniform(0, 70))
        world.control(i, Controls(rng.uniform(-1, 1), 1.0, 0.0, rng.random() < 0.3))
    return world


@pytest.mark.parametrize(("track_id", "car_id"), [("harbour", "truck"), ("quarry", "formula"), ("airfield", "road")])
def test_every_car_that_touches_a_solid_has_its_shell_and_most_others_do_not(track_id, car_id):
    track = load_track(track_id)
    solids = solids_of(track)
    world = scattered(track, load_car(car_id), 60, seed=1, spread_m=track.length_m)
    touches = needless = 0
    for _ in range(300):
        world.step()
        outlines, has_shell = cores(world), world.arrays.handles["has_shell"]
        touching = shapely.dwithin(solids, outlines, CORNER_RADIUS_M + ARC_ERROR_M)
        assert has_shell[touching].all()
        touches += touching.sum()
        needless += (has_shell & ~shapely.dwithin(solids, outlines, CORNER_RADIUS_M + 1)).sum()
    assert touches > 200
    assert needless < touches / 10


@pytest.mark.parametrize("seed", range(3))
def test_any_two_cars_that_touch_have_their_bumpers(small, road, seed):
    world = scattered(small, road, 16, seed, spread_m=110, traffic=True)
    touches = 0
    for _ in range(240):
        world.step()
        outlines = cores(world)
        touching = shapely.dwithin(outlines[:, None], outlines, 2 * CORNER_RADIUS_M).sum(axis=1) > 1
        assert world.arrays.handles["has_bumper"][touching].all()
        touches += touching.sum()
    assert touches


def test_a_pile_up_is_the_same_on_barriers_that_earlier_worlds_have_used(road):
    track = load_track("harbour")
    ends = []
    for seed in (0, 1, 0):
        world = scattered(track, road, 16, seed, spread_m=110, traffic=True)
        for _ in range(600):
            world.step()
        ends.append(world.cars[["x", "y", "angle", "impacts"]].tolist())
        del world
        gc.collect()
    assert ends[0] == ends[2] != ends[1]
    assert all(impacts for *_, impacts in ends[0])


def test_a_world_gives_the_garbage_collector_few_objects_however_many_its_barriers(road):
    track = load_track("harbour")
    worlds = [World(track, road, 1)]
    before = len(gc.get_objects())
    worlds += [World(track, road, 1) for _ in range(10)]
    assert (len(gc.get_objects()) - before) / 10 < sum(map(len, track.barriers)) / 5
