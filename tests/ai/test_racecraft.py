import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.library import shipped_stable
from ai.racecraft.genes import RANGES, express, from_names, named
from ai.racecraft.pilots import Pilots, Racer
from ai.racecraft.state import Doing
from ai.racecraft.strategy import BALANCED, CAUTIOUS, RECKLESS, Situation, choose_style
from ai.trials.trial import Stint, run_trials
from benchmarks.recovery import KINDS, bad_start, recover
from physics.course import SWEPT, Course
from physics.specs import load_car
from physics.state import Controls
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import load_track


def champion(track, car, style="balanced"):
    return shipped_stable(track, car).ladder(style)[0].genome


def on_track(track, car, starts, paces=None, style="balanced"):
    world = World(load_track(track), load_car(car), len(starts), traffic=True)
    for i, start in enumerate(starts):
        world.start(i, *start)
    racers = [Racer(champion(track, car, style), pace) for pace in paces or [1.0] * len(starts)]
    return world, Pilots(world, racers, 5)


def race(world, pilots, seconds):
    """What the first pilot was seen doing."""
    seen = set()
    for _ in range(round(seconds * STEPS_PER_SECOND)):
        pilots.drive()
        world.step()
        seen.add(Doing(pilots.pilots[0].doing))
    return seen


@pytest.mark.parametrize(("track", "car"), [("dirt", "muscle"), ("quarry", "sports")])
def test_a_solo_lap_at_racing_speed_is_the_lap_that_was_bred(track, car):
    world, pilots = on_track(track, car, [(0, 0, 16)])
    (bred,) = run_trials(Course(world.track, world.models[0], SWEPT), [champion(track, car)], [0], Stint(laps=6))
    race(world, pilots, 1.3 * bred.times[0])
    while world.cars[0].lap.completed < 2:
        race(world, pilots, 0.1)
        assert pilots.pilots[0].on_waypoints
    assert world.cars[0].lap.last_s == pytest.approx(bred.times.min(), rel=0.004)


@pytest.mark.parametrize("car", ["muscle", "sports"])
@pytest.mark.parametrize(("pace", "wear"), [(0.5, 0.0), (1.0, 0.9)])
def test_a_reckless_line_is_safe_when_slow_and_on_worn_tyres(car, pace, wear):
    world, pilots = on_track("quarry", car, [(-10, 0, 0)], [pace], "reckless")
    world.cars["wheels"]["wear"] = wear
    while world.cars[0].lap.completed < 1 and world.cars[0].time_s < 120:
        race(world, pilots, 1)
    assert (world.cars[0].lap.completed, world.cars[0].impacts) == (1, 0)


def test_a_faster_car_passes_without_touching_and_goes_back_to_its_line():
    world, pilots = on_track("grandprix", "road", [(0, 0, 25), (30, 0, 22)], [1.0, 0.85])
    assert Doing.PASS in race(world, pilots, 40)
    assert world.cars[0].lap.distance_m > world.cars[1].lap.distance_m + 30
    assert world.contacts == []
    assert pilots.intent(0).caption.endswith("line")


def test_a_car_that_brakes_hard_is_not_rammed_unless_avoidance_is_off():
    hits = []
    for avoids in (True, False):
        world, pilots = on_track("harbour", "road", [(-30, 0, 0), (-15, 0, 0)])
        pilots.pilots["avoids"] = avoids
        race(world, pilots, 5)
        pilots.pilots["driving"][1] = False
        world.control(1, Controls(throttle=0.01, brake=1))
        race(world, pilots, 5)
        hits.append(any(contact.closing_ms > 3 for contact in world.contacts))
    assert hits == [False, True]


def test_a_recovering_car_waits_for_traffic():
    world, pilots = on_track("grandprix", "road", [(80, 9, 0), (-20, 0, 35)])
    world.place(0, world.cars[0].x, world.cars[0].y, world.cars[0].angle - 2)
    assert Doing.RECOVER in race(world, pilots, 14)
    assert world.contacts == []
    assert world.cars[0].lap.distance_m > 120


@pytest.mark.parametrize(("track_id", "car"), [("harbour", "muscle"), ("foothills", "road")])
def test_rivals_drive_back_to_their_line_from_bad_starts(track_id, car):
    track = load_track(track_id)
    model = load_car(car)
    rng = np.random.default_rng(1)
    times = recover(Course(track, model), [bad_start(Course(track, model), kind, rng) for kind in KINDS * 6])
    assert (times <= 15).sum() >= 23


@pytest.mark.parametrize(
    ("changes", "boldness", "style"),
    [
        ({}, 0, BALANCED),
        ({"ahead_s": 0.5, "laps_left": 0.6}, 0, RECKLESS),
        ({"ahead_s": 0.5}, 1, RECKLESS),
        ({"ahead_s": 0.5}, -1, BALANCED),
        ({"behind_share": 0, "ahead_s": math.inf, "behind_s": 8}, 0, CAUTIOUS),
        ({"ahead_s": 0.5, "wear": 0.35}, 1, CAUTIOUS),
    ],
)
def test_strategy_follows_position_gaps_laps_and_tyres(changes, boldness, style):
    midfield = Situation(behind_share=0.5, ahead_s=2.5, behind_s=2.5, laps_done=2, laps_left=3, wear=0.05)
    assert choose_style(midfield._replace(**changes), boldness, BALANCED) == style


@given(st.lists(st.floats(-3, 3), min_size=len(RANGES), max_size=len(RANGES)))
def test_genes_stay_in_range_and_survive_being_stored(values):
    genes = np.array(values)
    for value, (low, high) in zip(express(genes), RANGES.values(), strict=True):
        assert low <= value <= high + 1e-9
    assert from_names(named(genes)) == pytest.approx(genes.clip(-1, 1), abs=1e-3)
