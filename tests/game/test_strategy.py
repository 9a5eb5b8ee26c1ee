"""Races with rain and pit stops, without a window."""

import csv
import io
import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ai.library import read_driver
from ai.pits.calls import Prospect, make_call, shipped_pit_genes
from ai.pits.route import SERVICE_S
from benchmarks.pit_lanes import all_stop_together
from game.env.envs import EvolapEnv
from game.race.events import CallPit, PitStop
from game.race.laps.records import load_best
from game.race.plan_file import plan_from_bytes, plan_to_bytes
from game.race.race import Race
from game.race.replays.playback import Playback
from game.race.replays.saved import load_replay, new_replay_path, save_replay
from game.race.replays.telemetry import replay_traces, telemetry_csv
from game.race.session import Session
from game.race.setup import RaceSetup
from physics.course import Course
from physics.road.sky import Shower, Sky
from physics.specs import load_car
from physics.state import Setup
from tests.scenes import race_of
from tracks.generator import generate
from tracks.layout import PitPlace
from tracks.track import Track, load_track


@pytest.fixture(scope="module")
def clover():
    return load_track("clover")


def run(race):
    return list(race.run())


@pytest.mark.parametrize(("track_id", "car_id"), [("harbour", "sports"), ("dirt", "truck")])
def test_twelve_cars_stop_on_one_lap_and_all_lose_time(track_id, car_id):
    visits = all_stop_together(load_track(track_id), car_id)
    assert (visits.stopped, visits.finished, visits.false_laps) == (12, 12, 0)
    assert visits.least_loss_s > SERVICE_S


@settings(max_examples=8)
@given(st.integers(0, 1000), st.none() | st.floats(0, 1))
def test_a_pit_lane_has_room_wherever_it_is_asked_for_and_leaves_the_road_alone(seed, share):
    usual = Track("made", generate(seed))
    if share is not None:
        x, y, _ = usual.pose_at(share * usual.length_m)
        moved = Track("made", replace(usual.layout, pits=PitPlace(x, y)))
        assert moved.fingerprint == usual.fingerprint
        usual = moved
    track, lane = usual.with_open_pits, usual.pit_lane
    assert track.enclosure.contains(shapely.LineString(lane.points(lane.path_m)).buffer(1.6))
    road = shapely.LineString(np.column_stack([usual.line["x"], usual.line["y"]])).buffer(2)
    assert track.enclosure.contains(road)
    assert len(track.barriers) == len(usual.barriers) + 1


def test_a_pit_lane_goes_to_the_side_and_the_straight_that_are_asked_for(clover):
    lane = clover.pit_lane
    x, y = lane.points(-lane.path_m)[round(lane.boxes.mean())]
    assert Track("clover", replace(clover.layout, pits=PitPlace(x, y))).pit_lane.side == -lane.side


def player_at_the_strip(track, road, out_m, speed_ms=20.0, place=2, **more):
    """A player who touches no control, rolling along a lap into a race."""
    race = race_of(track, road, 0, laps=4, players=1, stops=True, **more)
    list(race.run(0.5))
    lane = race.pits.lane
    race.world.move(0, track.length_m + lane.road["station_m"][place], lane.side * out_m, speed_ms)
    race.cars[0].lap.completed = 0
    return race


def test_a_player_who_calls_a_stop_and_steers_in_gets_those_tyres_and_a_repair(clover, road):
    race = player_at_the_strip(clover, road, clover.pit_lane.path_m[2])
    race.cars[0].damage = 0.5
    race.cars[0].wheels["wear"] = 0.6
    race.request(CallPit(0, "soft"))
    assert PitStop(0, "soft") in race.run(30)
    assert race.cars[0].damage == 0
    assert race.cars[0].wheels["wear"].max() < 0.1
    list(race.run(race.time_s + 12))
    assert not race.cars[0].lap.pitting
    assert race.scores[0].stints[1:] == ["soft"]


@pytest.mark.parametrize(("calls", "is_on_strip"), [(True, False), (False, True)])
def test_a_player_stays_out_without_both_a_call_and_the_strip(clover, road, calls, is_on_strip):
    race = player_at_the_strip(clover, road, clover.pit_lane.path_m[2] if is_on_strip else 0.0)
    race.request(CallPit(0, "soft" if calls else None))
    list(race.run(1.5))
    assert not race.cars[0].lap.pitting


def test_entering_the_lane_too_fast_gains_nothing(clover, road):
    lane = clover.pit_lane
    times_s = []
    for speed_ms in (19.0, 33.0):
        race = player_at_the_strip(clover, road, lane.path_m[lane.entry], speed_ms, lane.entry + 1)
        next(event for event in race.run(30) if isinstance(event, PitStop))
        times_s.append(race.time_s)
    assert times_s[1] >= times_s[0] - 0.5  # a stop is reported at the next half second


@pytest.mark.parametrize("laps", [3, 6])
def test_wear_is_scaled_to_the_length_of_a_race_with_stops(clover, road, laps):
    race = race_of(clover, road, 1, "champion", laps, stops=True)
    race.world.equip(0, "standard")
    race.pits.strategists.clear()
    while race.cars[0].lap.distance_m < laps * clover.length_m / 2:
        race.step(60)
    assert race.cars[0].wheels["wear"].mean() == pytest.approx(0.6, abs=0.1)


def test_the_expected_loss_of_a_stop_is_near_the_real_one(clover, road):
    times_s = []
    for calls in (iter([]), iter([None, "standard"])):
        race = race_of(clover, road, 1, "champion", 3, stops=True)
        race.world.equip(0, "standard")
        race.cars["ageing_per_m"] = race.cars["wear_rate"] = 0
        race.pits.strategists[0] = lambda _, calls=calls: next(calls, None)
        run(race)
        times_s.append(race.scores[0].time_s)
    assert times_s[1] - times_s[0] == pytest.approx(race.pits.losses_s[0], abs=2)


def prospect(sky=None, laps=6, tyres="standard", wear=0.1, wet_loss=0.72):
    return Prospect(100.0, np.full(laps, 45.0), sky, tyres, wear, 0.0, 1.2 / 360, wet_loss, 11.0)


def test_the_shipped_genes_make_the_calls_that_anyone_would():
    genes, rain = shipped_pit_genes(), Sky(Shower())
    assert make_call(prospect(rain), genes) == ("wet", True)
    assert make_call(prospect(rain, wet_loss=-0.1), genes).tyres != "wet"
    assert not make_call(prospect(), genes).is_worth_a_stop
    assert make_call(prospect(wear=0.9), genes).is_worth_a_stop
    assert not make_call(prospect(laps=1, wear=0.6), genes).is_worth_a_stop
    assert make_call(prospect(tyres="wet", wear=0.4), genes).tyres != "wet"


@pytest.fixture(scope="module")
def showery(clover):
    """A Grand Prix in which it begins to rain, and its recording."""
    seed = next(
        each
        for each in range(99)
        if (shower := Sky.draw("changing", each, 1).shower).begins_s > 0 < shower.strength == 1 and shower.ends_s > 1
    )
    setup = RaceSetup(clover, load_car("rally"), 7, 5, "hard", seed, players=0, weather="changing", stops=True)
    session = Session(setup, Race(setup.plan()))
    session.run_until_settled()
    return session.race, session.recorder.replay()


def test_rivals_change_to_wet_tyres_and_their_wet_lines_when_it_rains(showery):
    race, replay = showery
    assert all(score.stints[-1] == "wet" and score.time_s for score in race.scores)
    early, late = (replay.captions[replay.frames["caption"][frame, 0]] for frame in (100, -1))
    assert not early.startswith("Wet line")
    assert late.startswith("Wet line")
    assert race.intent(0).genome == race.plan.racers[0].wet


def test_temperaments_make_different_calls(clover, road):
    race = race_of(clover, road, 12, "hard", 10, stops=True)
    run(race)
    assert len({tuple(score.stints) for score in race.scores}) > 1


def test_a_replay_keeps_the_rain_the_water_and_the_stops(showery):
    race, replay = showery
    save_replay(path := new_replay_path(), replay)
    playback = Playback(load_replay(path))
    playback.seek(replay.last_s)
    assert playback.race.sky == race.sky
    assert [each.stints for each in playback.race.scores] == [each.stints for each in race.scores]
    assert np.abs(playback.race.water.depths - race.water.depths).mean() < 0.01
    playback.seek(1.0)
    assert not playback.race.water.depths.any()
    assert not any(score.stops_s for score in playback.race.scores)


def test_telemetry_has_the_tyres_the_water_and_the_pit_lane(showery):
    race, replay = showery
    content = b"".join(telemetry_csv([next(replay_traces(replay))], race.track.length_m))
    rows = list(csv.DictReader(io.StringIO(content.decode())))
    assert [rows[0]["tyres"], rows[-1]["tyres"]] == [race.scores[0].stints[0], "wet"]
    assert float(rows[0]["water_share"]) == 0 < float(rows[-1]["water_share"])
    assert {row["in_pit_lane"] for row in rows} == {"0", "1"}


def test_a_saved_plan_gives_the_same_grand_prix(showery):
    race, _ = showery
    again = Race(plan_from_bytes(plan_to_bytes(race.plan)))
    run(again)
    assert [each.time_s for each in again.scores] == [each.time_s for each in race.scores]


@pytest.mark.parametrize(
    ("unusual", "counts"),
    [({}, True), ({"weather": "wet"}, False), ({"setups": {"oval road": Setup(wing=0.3)}}, False)],
)
def test_only_a_dry_lap_in_the_stock_car_sets_a_record(small, road, unusual, counts):
    setup = RaceSetup(small, road, 1, 0, **unusual)
    session = Session(setup, Race(setup.plan()))
    session.race.pilots.pilots["driving"] = True
    session.run_until_settled()
    session.save_now()
    assert (load_best(Course(small, road)) is not None) == counts


def test_a_bot_makes_its_own_calls_from_what_it_is_told(evolap, tmp_path):
    bot = tmp_path / "caller.py"
    bot.write_text(
        "from ai.bots.examples.follower import drive\n\n"
        "def pit(senses):\n    return None if senses.strategy.stops else 'soft'\n"
    )
    (result,) = evolap(f"race --headless --track clover --drivers {bot} --pits --laps 2")["results"]
    assert (result["stops"], result["tyres"][-1], result["retired"]) == (1, "soft", None)


def test_the_environment_feels_the_rain_and_takes_a_pit_call():
    dry, wet = (
        EvolapEnv(track="clover", weather=weather, tyres="standard").reset(seed=0)[0] for weather in ("dry", "wet")
    )
    assert wet[6] < 0.9 * dry[6]
    env = EvolapEnv(track="clover", pits=True, laps=3)
    observation, _ = env.reset(seed=0)
    env.call_pit("wet")
    for _ in range(2500):
        towards_the_road = observation[29] / 2
        observation, _, stuck, *_ = env.step([towards_the_road, float(observation[0] < 0.55), 0, 0])
        if stuck or env.strategy().stops:
            break
    assert (env.strategy().stops, env.strategy().tyres) == (1, "wet")
    assert math.isfinite(env.strategy().pit_lane_m)


def test_a_wet_run_evolves_a_set_up_and_its_driver_keeps_its_own_times(evolap, on_oval, tmp_path):
    trained = evolap(f"train {on_oval} --weather wet --setup evolve --generations 12 --population 16 --out wet.json")
    driver = read_driver(tmp_path / "wet.json")
    assert (driver.weather, driver.tyres) == ("wet", "wet")
    assert list(trained["setup"]) == ["wing", "gearing", "brake_balance", "stiffness"]
    assert any(trained["setup"].values())
    assert evolap(f"evaluate {on_oval} --driver wet.json --weather wet --laps 1")["setup"] == trained["setup"]
    (listed,) = evolap(f"drivers list {on_oval}")
    assert (listed["mean_s"], listed["outdated"]) == (trained["champion_s"], False)
    assert evolap(f"train {on_oval} --resume --generations 13")["driver"] == trained["driver"]


def test_a_reversed_track_is_the_same_road_the_other_way(clover):
    backward = load_track("Clover-Reversed")
    assert (backward.id, backward.name) == ("clover-reversed", f"{clover.name} reversed")
    assert backward.pose_at(100)[:2] == pytest.approx(clover.pose_at(-100)[:2], abs=1.5)


def test_rivals_that_leave_the_pits_on_the_inside_of_a_corner_do_not_cut_it():
    setup = RaceSetup(load_track("clover"), load_car("rally"), players=0, rivals=12, weather="wet", seed=3)
    race = Race(setup.as_grand_prix().plan())
    list(race.run())
    assert all(score.stops_s for score in race.scores)
    assert sum(score.penalty_s > 0 for score in race.scores) <= 1
