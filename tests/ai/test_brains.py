import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.bots.senses import FIRST_CAR, FIRST_RANGE, FIRST_ROAD, RANGE_ANGLES_DEG, RANGE_M, READING_SIZE, ROAD_DISTANCES_M
from ai.bots.sensors import Sensors
from ai.brains.brain import Brain, shipped_brains, stored
from ai.brains.clear_road import clear_road
from ai.brains.exam import examine
from ai.brains.growing import Growing, Growth, GrowthSettings, new_growth
from ai.brains.network import SHAPE
from ai.brains.outing import Outing, OutingStart, draw_start
from ai.brains.outing_step import DECISION_S, OutingEnding
from ai.brains.room import least_curvature, longest_arc
from ai.library import shipped_stable
from ai.parallel.threads import Threads
from ai.parallel.workers import Workers
from physics.course import Course
from physics.road.terrain import ray_length_m
from physics.specs import load_car, shipped_car_ids
from tests.scenes import oval
from tracks.layout import Obstacle
from tracks.track import Track, load_track


@pytest.fixture(scope="module")
def course(small, road):
    return Course(small, road)


@pytest.fixture(scope="module")
def mirrored(course):
    points = tuple(msgspec.structs.replace(point, y=-point.y) for point in course.track.layout.points)
    return Course(Track("mirrored", msgspec.structs.replace(course.track.layout, points=points)), course.model)


def grown(course, generations, workers=None, growth=None, **settings):
    growth = growth or new_growth(course.model, GrowthSettings(**{"population": 32} | settings))
    growing = Growing(course.model, [course.track], growth, workers or Workers(0))
    while growing.generation < generations:
        growing.step()
    return growing


def first_controls(course, weights, start):
    outing = Outing(course, weights[None], [start], np.random.default_rng(0))
    outing.drive(DECISION_S)
    return outing.brains.hands[0].wanted


@given(st.integers(0, 10**6))
def test_in_a_mirror_a_brain_steers_the_other_way_with_the_same_pedals(course, mirrored, seed):
    rng = np.random.default_rng(seed)
    weights, start = rng.normal(0, 0.1, SHAPE), draw_start(course, rng)
    steer, *pedals = first_controls(course, weights, start)
    other_steer, *other_pedals = first_controls(mirrored, weights, start._replace(offset_m=-start.offset_m))
    assert [-other_steer, *other_pedals] == pytest.approx([steer, *pedals], abs=0.03)


@given(st.integers(0, 10**6))
def test_any_weights_that_a_file_may_hold_give_controls_within_their_range(course, seed):
    rng = np.random.default_rng(seed)
    steer, throttle, brake, _ = first_controls(course, rng.uniform(-1000, 1000, SHAPE), draw_start(course, rng))
    assert -1 <= steer <= 1 and 0 <= throttle <= 1 and 0 <= brake <= 1 and not (throttle and brake)


@given(st.floats(0, 340), st.floats(-8, 8))
def test_the_range_finders_measure_what_single_rays_do(course, distance_m, offset_m):
    world = Outing(course, np.zeros((1, *SHAPE)), [OutingStart(distance_m, offset_m)], np.random.default_rng(0)).world
    car = world.cars[0]
    (reading,) = Sensors(course.track, world.cars, [0], traffic=False).read()
    angles = car.angle + np.radians(RANGE_ANGLES_DEG)
    single = [ray_length_m(course.track.ground, car.x, car.y, angle, RANGE_M) for angle in angles]
    assert reading[FIRST_RANGE:FIRST_ROAD] == pytest.approx(single, abs=1e-3)


def test_the_road_that_a_brain_sees_is_clear_of_an_obstacle_and_unchanged_far_from_it():
    track = oval(obstacles=(Obstacle("block", 0.0, 4.5, 3.0, 2.0),))
    road, line = clear_road(track), track.line
    left_edge_m = road["y"][0] + road["half_width_m"][0]
    assert left_edge_m == pytest.approx(2.5, abs=0.1) and left_edge_m - 2 * road["half_width_m"][0] == pytest.approx(
        -5.5, abs=0.1
    )
    assert road[len(line) // 2] == line[len(line) // 2]


def road_ahead(curvature, half_width_m):
    """A reading from the middle of a road that bends evenly."""
    reading = np.zeros(READING_SIZE)
    turned = np.array(ROAD_DISTANCES_M) * curvature
    points = np.sin(turned) / curvature, (1 - np.cos(turned)) / curvature, curvature, half_width_m, 1
    reading[FIRST_ROAD:FIRST_CAR] = np.column_stack(np.broadcast_arrays(*points)).ravel()
    return reading


@given(st.floats(1 / 2000, 1 / 80), st.floats(3, 10))
def test_the_whole_width_eases_a_bend_and_an_even_bend_can_be_followed_to_its_end(curvature, half_width_m):
    reading = road_ahead(curvature, half_width_m)
    assert all(0 <= least_curvature(reading, point) < curvature for point in range(len(ROAD_DISTANCES_M) - 1))
    followed, free_m = longest_arc(reading, 0.0)
    assert followed == pytest.approx(curvature, abs=3e-4) and free_m == ROAD_DISTANCES_M[-1]


def test_a_brain_that_never_steers_crashes_and_scores_below_one_that_laps(course):
    weights = np.array([np.zeros(SHAPE), shipped(course.model.id).weights])
    outing = Outing(course, weights, [OutingStart(0.0, speed_ms=12.0)] * 2, np.random.default_rng(0))
    outing.drive(20)
    assert outing.conducts["ending"].tolist() == [OutingEnding.LEFT_THE_ROAD, OutingEnding.NONE]
    assert outing.scores[0] < 0.3 < 0.8 < outing.scores[1]


def test_a_brain_goes_from_crashing_to_lapping_and_then_laps_the_mirror_image(course, mirrored, brief_growing):
    growing = grown(course, 40)
    first, *_, last = growing.growth.history
    assert first.finished < 0.1 and last.finished > 0.7
    champion = growing.champion()
    assert champion.tracks == ("oval",) and not champion.has_seen(mirrored.track)
    assert examine(mirrored, champion).is_clean


def test_a_seed_fixes_a_run_whatever_the_workers_and_across_a_resume(course):
    saved = msgspec.json.decode(msgspec.json.encode(grown(course, 2).growth), type=Growth)
    with Threads(2) as threads:
        assert grown(course, 4, threads, saved).growth == grown(course, 4).growth
    assert grown(course, 4, seed=1).growth.parent != grown(course, 4).growth.parent


def test_without_mutation_a_brain_does_not_change(course):
    assert grown(course, 2, mutation=0).growth.leader == grown(course, 0).growth.parent


def test_a_reversed_track_counts_as_seen():
    brain = Brain(tracks=("clover",), weights=stored(np.zeros(SHAPE)))
    assert [brain.has_seen(load_track(name)) for name in ("clover", "clover-reversed", "dirt")] == [True, True, False]


def shipped(car):
    (brain,) = (each for each in shipped_brains() if each.car == car)
    return brain


@pytest.mark.parametrize("car", shipped_car_ids())
def test_each_car_has_a_brain_that_laps_a_track_that_it_has_never_seen(car):
    course = Course(load_track("timberline" if car == "truck" else "grandprix"), load_car(car))
    exam = examine(course, shipped(car), shipped_stable(course.track.id, car).ladder("balanced")[0].genome)
    assert not shipped(car).has_seen(course.track)
    assert exam.is_clean and exam.mean_s < 1.12 * exam.champion_s
