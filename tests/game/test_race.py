import math

import numpy as np
import pytest

from ai.library import suited_cars
from game.drawing.messages import Messages
from game.race.events import ResetCar
from game.race.field.levels import DIFFICULTIES
from game.race.live import LiveRace
from game.race.race import RESET_HOLD_S, Race
from physics.course import Course
from physics.specs import load_car
from physics.state import Controls
from physics.units import DT, STEPS_PER_SECOND
from tests.scenes import oval, race_of
from tracks.track import load_track


def started(course, rivals, laps=1, player=False, difficulty="champion"):
    race = race_of(course.track, course.model, rivals, difficulty, laps, int(player))
    while race.time_s < 0:
        race.step()
    return race


def run(race, seconds=math.inf, controls=None):
    end = race.time_s + seconds
    while race.time_s < end and not race.over:
        if controls:
            race.world.control(race.player.index, controls)
        race.step()


@pytest.fixture(scope="module")
def foothills():
    return load_track("foothills")


def test_nobody_moves_before_the_lights_and_the_grid_is_the_first_order(foothills, road):
    race = race_of(foothills, road, 11, players=1)
    x = race.cars["x"].copy()
    run(race, 2.9, Controls(throttle=1))
    assert (race.cars["x"] == x).all()
    assert [score.index for score in race.standings()] == list(range(12))
    assert race.standings()[-1] is race.player


@pytest.mark.parametrize(
    ("track_id", "car"),
    [(track, cars[-1 - number % len(cars)]) for number, (track, cars) in enumerate(suited_cars().items())],
)
def test_a_full_field_finishes_without_resets(track_id, car):
    race = started(Course(load_track(track_id), load_car(car)), 12)
    run(race)
    times = [score.time_s for score in race.standings()]
    assert times == sorted(times)
    assert sum(score.resets for score in race.scores) == 0


def test_difficulties_are_ordered_by_race_time(road):
    totals = []
    for difficulty in DIFFICULTIES:
        race = started(Course(load_track("dirt"), road), 3, difficulty=difficulty)
        run(race)
        totals.append(sum(score.time_s for score in race.scores))
    assert totals == sorted(totals, reverse=True)


@pytest.mark.parametrize("angle", [0, math.pi / 2])
def test_a_rival_gets_past_a_stopped_car_without_hitting_it(foothills, road, angle):
    race = started(Course(foothills, road), 1, player=True)
    race.world.move(0, -70, speed_ms=25)
    race.world.move(1, 30)
    race.world.place(1, race.cars[1].x, race.cars[1].y, angle)
    run(race, 14, Controls())
    assert race.cars[0].lap.distance_m > 50
    assert race.cars[0].impacts == 0


def test_a_rival_brakes_for_cars_that_block_the_road(foothills, road):
    race = started(Course(foothills, road), 4)
    race.pilots.pilots["driving"][1:] = False
    for i, offset in enumerate((-2.9, 0.0, 2.9), 1):
        race.world.move(i, 30, offset)
    race.world.move(0, -70, speed_ms=25)
    while race.cars[0].lap.distance_m < 22 and race.time_s < 20:
        race.step()
    assert race.cars[0].speed_ms < 5 or abs(race.cars[0].lap.offset_m) > 4.9, "it stops, or goes round on the verge"
    run(race, 4)
    assert race.scores[0].hard_contacts == 0


@pytest.mark.parametrize("car", ["road", "muscle", "sports"])
@pytest.mark.parametrize(("offset", "angle"), [(7.4, 90), (-7.4, -90), (0, 180), (7.4, 135)])
def test_a_rival_gets_out_of_a_wall_or_turns_round_by_itself(foothills, car, offset, angle):
    race = started(Course(foothills, load_car(car)), 1)
    race.world.move(0, 10, offset)
    race.world.place(0, race.cars[0].x, race.cars[0].y, math.radians(angle))
    reversed_out = False
    while race.cars[0].lap.distance_m < 60 and race.time_s < 25:
        race.step()
        reversed_out |= race.cars[0].reversing
    assert race.cars[0].lap.distance_m >= 60
    assert race.scores[0].resets == 0
    assert reversed_out or abs(angle) != 90


def test_a_reset_gains_nothing_and_holds_the_car(road):
    race = started(Course(oval(margin_m=40.0), road), 0, player=True)
    car = race.cars[0]
    race.world.place(0, *race.track.pose_at(-5)[:2], math.radians(40), 20)
    run(race, 3, Controls(throttle=1))
    left_at, reached = car.lap.left_road_m, car.lap.distance_m
    race.request(ResetCar(race.player.index))
    assert car.lap.distance_m < left_at < reached
    run(race, RESET_HOLD_S - 0.1, Controls(throttle=1))
    assert (car.speed_ms, car.lap.offset_m) == pytest.approx((0, 0), abs=0.01)
    run(race, 1, Controls(throttle=1))
    assert car.speed_ms > 2


def test_a_reset_never_lands_on_another_car(foothills, road):
    race = started(Course(foothills, road), 11, player=True)
    race.world.move(11, -20, 8)
    race.request(ResetCar(race.player.index))
    assert np.hypot(race.cars["x"][:11] - race.cars[11].x, race.cars["y"][:11] - race.cars[11].y).min() >= 6


def test_wrong_way_and_cuts_are_shown_when_they_happen_and_cuts_count_in_the_result(road):
    race = started(Course(oval(margin_m=40.0), road), 0, player=True)
    messages, car = Messages(race, race.player), race.cars[0]
    assert messages.current() is None
    race.world.place(0, car.x, car.y, math.pi, 10)
    run(race, 0.1)
    assert messages.current().headline == "WRONG WAY"
    race.world.move(0, 50)
    race.world.place(0, car.x, car.y, math.pi / 2, 20)
    race.world.control(0, Controls(throttle=0.3))
    for event in race.run(until_s=race.time_s + 2.2):
        messages.take(event)
    assert messages.current().headline == "CORNER CUT"
    assert messages.current().detail.startswith(f"+{car.lap.penalty_s:.1f} s penalty")
    race.pilots.pilots[0].driving = True
    run(race, 100)
    ((lap_s, valid),) = race.player.laps
    assert (valid, race.player.best_s) == (False, None)
    assert race.player.time_s == lap_s + race.player.penalty_s > lap_s + 1


@pytest.mark.parametrize("most", [7, 1000])
def test_taking_many_steps_at_once_gives_the_same_race(road, most):
    single = race_of(load_track("rallycross"), road, 11, "champion", laps=1)
    several = Race(single.plan)
    single_events, several_events = [], []
    while not single.over:
        single_events += single.step()
    while not several.over:
        several_events += several.step(most)
    assert single.steps == several.steps
    assert single.cars[["x", "y"]].tolist() == several.cars[["x", "y"]].tolist()
    assert single_events == several_events
    assert [vars(score) for score in single.scores] == [vars(score) for score in several.scores]


def test_a_long_stall_does_not_fling_the_race_forward(foothills, road):
    live = LiveRace(started(Course(foothills, road), 2))
    live.advance(30.0)
    assert live.race.time_s <= 0.1


def test_the_frame_rate_changes_nothing_and_poses_move_evenly_between_steps(foothills, road):
    slow, fast = (LiveRace(started(Course(foothills, road), 2)) for _ in range(2))
    for _ in range(100):
        slow.advance(6 * DT + 1e-9)
    xs = []
    for _ in range(2000):
        fast.advance(0.3 * DT + 1e-10)
        xs.append(fast.poses()[0, 0])
    assert slow.race.time_s == fast.race.time_s == 600 / STEPS_PER_SECOND
    assert (slow.race.cars["x"] == fast.race.cars["x"]).all()
    assert np.diff(xs[-30:]) == pytest.approx(fast.race.cars[0].vx * 0.3 * DT, rel=0.03)
