"""The Gymnasium environments."""

import copy
import math
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from ai.bots.examples.follower import drive
from assets.files import InputError
from assets.folders import ROOT
from game.env.lone_world import SAVE_EVERY_STEPS
from tests.scenes import oval

ID = "game.env:Evolap-v0"
STEP_S = 0.05
pytestmark = pytest.mark.usefixtures("circuits")


def wild_actions(steps, count):
    """Flat out, with steering that is held long enough to hit the barriers."""
    actions = np.zeros((steps, count, 4), np.float32)
    actions[..., 0] = np.random.default_rng(0).uniform(-0.5, 0.5, (steps // 20, count)).repeat(20, axis=0)
    actions[..., 1] = 1
    return actions


@pytest.mark.parametrize("options", [{"track": ["foothills", "wide"]}, {"rivals": 2}])
@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")  # pedals run from 0 to 1, as CarRacing's do
@pytest.mark.filterwarnings("error::UserWarning:gymnasium.utils.passive_env_checker")
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, **options, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize(
    ("count", "options", "steps"), [(203, {}, 600), (9, {"track": ["foothills", "wide"]}, 600), (2, {"rivals": 2}, 300)]
)
def test_a_car_in_the_vector_drives_as_a_single_one_through_crashes_and_resets(count, options, steps):
    actions = wild_actions(steps, count)
    envs = gymnasium.make_vec(ID, count, **options)
    first, _ = envs.reset(seed=7)
    batched = [envs.step(each)[:4] for each in actions]
    env = gymnasium.make(ID, **options)
    hits = ends = 0
    for number in (0, count // 2, count - 1):
        observation, _ = env.reset(seed=7 + number)
        assert np.array_equal(observation, first[number])
        has_ended = False
        for action, together in zip(actions[:, number], batched, strict=True):
            alone = (env.reset()[0], 0, False, False) if has_ended else env.step(action)[:4]
            assert all(np.array_equal(one, many[number]) for one, many in zip(alone, together, strict=True))
            has_ended = alone[2] or alone[3]
            hits += alone[1] < -5
            ends += has_ended
    assert hits and ends


def test_a_seed_fixes_an_episode_whatever_came_before():
    def episode(env, steps):
        env.reset(seed=1)
        return [env.step(action[0])[0] for action in wild_actions(200, 1)[:steps]]

    env = gymnasium.make(ID)
    fresh = episode(env, 200)
    for steps in range(60, 200, 7):
        episode(env, steps)
        assert np.array_equal(episode(env, 20), fresh[:20])


def test_a_bot_is_a_policy_whose_reward_is_the_lap(small):
    env = gymnasium.make(ID).unwrapped
    observation, _ = env.reset(seed=2)
    total, steps, stuck, done = 0, 0, False, False
    while not (stuck or done):
        senses = env.senses()
        assert np.array_equal(senses.observation, observation)
        observation, reward, stuck, done, info = env.step(drive(senses))
        total += reward
        steps += 1
        assert done or (info["laps"], info["last_lap_s"]) == (0, math.inf)
    assert done and total == pytest.approx(info["driven_m"]) == pytest.approx(small.length_m, abs=2)
    assert (steps - 1) * STEP_S < info["last_lap_s"] == info["best_lap_s"] <= steps * STEP_S
    assert [info[key] for key in ("laps", "place", "hits", "cuts", "track")] == [1, 1, 0, 0, "foothills"]


def test_the_reward_is_the_distance_less_the_hits_and_cuts_in_info():
    envs = gymnasium.make_vec(ID, 16)
    envs.reset(seed=0)
    totals = np.zeros(16)
    for actions in wild_actions(100, 16):
        _, rewards, _, _, info = envs.step(actions)
        totals += rewards
    assert info["hits"].any() and info["_hits"].all()
    assert np.all(totals <= info["driven_m"] - 30 * (info["hits"] + info["cuts"]) + 1e-6)


def test_each_episode_draws_a_track_from_the_list(small):
    env = gymnasium.make(ID, track=["foothills", "wide-reversed", small])
    turning = {}
    for seed in range(20):
        _, info = env.reset(seed=seed)
        turning[info["track"]] = np.sign(env.unwrapped.senses().road[0].curvature)
    assert turning == {"foothills": 1, "wide-reversed": -1, "oval": 1}


def test_a_generated_track_is_new_in_each_episode_and_can_be_named_again(monkeypatch):
    monkeypatch.setattr("game.env.circuits.generate", lambda seed: oval(4 + seed % 1000 / 200).layout)
    env = gymnasium.make(ID, track="generated", start_m=0, start_offset=0)
    (observation, first), (_, second) = env.reset(seed=0), env.reset()
    assert first["track"] != second["track"]
    again, info = gymnasium.make(ID, track=first["track"], start_m=0, start_offset=0).reset()
    assert info["track"] == first["track"]
    assert np.array_equal(again[9:], observation[9:]), "the same barriers and road"


def test_a_start_is_chosen_for_every_episode_or_for_one(small):
    env = gymnasium.make(ID, start_m=100, start_speed_ms=15).unwrapped
    for options, offset_m, speed_ms in (
        ({"start_offset": 1, "start_speed_ms": 0}, 5.5, 0),
        ({"start_offset": 0}, 0, 15),
    ):
        env.reset(options=options)
        car = env._batch.episodes.seat(0).world.cars[0]
        assert (car.x, car.y) == pytest.approx(small.pose_at(100, offset_m)[:2])
        assert env.senses().speed_ms == pytest.approx(speed_ms)


def test_a_car_that_waits_on_pole_drops_to_last_place():
    env = gymnasium.make(ID, rivals=2, grid=1).unwrapped
    assert env.reset(seed=0, options={"grid": 2})[1]["place"] == 2
    assert env.reset(seed=0)[1]["place"] == 1
    places = [env.step([0, 0, 0, 1])[4]["place"] for _ in range(300)]
    assert (places[0], places[-1]) == (1, 3)


def through_a_pickle(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize(
    ("options", "count", "copied"),
    [
        ({}, 12, through_a_pickle),
        ({"track": ["foothills", "wide"], "weather": "wet", "max_episode_steps": 150}, 5, copy.deepcopy),
        ({"rivals": 2}, 1, through_a_pickle),
    ],
)
def test_a_copy_goes_on_exactly_as_the_original_through_crashes_and_resets(options, count, copied):
    envs = gymnasium.make_vec(ID, count, **options)
    copied(envs).reset()
    envs.reset(seed=3)
    actions = wild_actions(400, count)
    copies, results = {}, []
    for step, each in enumerate(actions):
        if step % (23 if count > 1 else 130) == 0:
            copies[step] = copied(envs)
        results.append(envs.step(each))
    assert any(info["hits"].any() for *_, info in results)
    for step, twin in copies.items():
        for each, result in zip(actions[step : step + 60], results[step:], strict=False):
            assert data_equivalence(twin.step(each), result, exact=True)


def test_a_copy_keeps_its_pit_call_and_can_draw():
    env = gymnasium.make(ID, pits=True, laps=2, render_mode="rgb_array")
    env.reset(seed=0)
    for step in range(20):
        env.step([0, 1, 0, 0])
        if step == 5:
            env.unwrapped.call_pit("wet")
    picture = env.render()
    twin = copy.deepcopy(env)
    assert np.array_equal(twin.render(), picture)
    for _ in range(1500):
        twin.step(drive(twin.unwrapped.senses()))
        if twin.unwrapped.strategy().stops:
            break
    assert (twin.unwrapped.strategy().tyres, env.unwrapped.strategy().tyres) == ("wet", "standard")


def test_a_long_episode_does_not_make_a_pickle_grow():
    env = gymnasium.make(ID, laps=math.inf).unwrapped
    env.reset(seed=2)
    sizes = []
    for _ in range(2):
        for _ in range(5 * SAVE_EVERY_STEPS):
            env.step(drive(env.senses()))
        sizes.append(len(pickle.dumps(env)))
    assert sizes[1] == pytest.approx(sizes[0], abs=100)


def test_the_picture_has_the_car_in_its_middle():
    envs = gymnasium.make_vec(ID, 2, render_mode="rgb_array")
    envs.reset(seed=0)
    first, second = envs.render()
    red, green, blue = first[190:210, 294:314].reshape(-1, 3).T
    assert ((red > 180) & (green > 150) & (blue < 90)).any(), "the yellow car"
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("on_road", [True, False], ids=["to the far straight", "over the grass"])
def test_a_cut_nets_a_fault_or_worse_and_the_skipped_road_is_not_driven(on_road):
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    world = env._batch.episodes.seat(0).world
    car = world.cars[0]
    began_m = car.lap.distance_m
    x, y, angle = world.track.pose_at(began_m + (0.4 if on_road else 0.05) * world.track.length_m)
    inward_m = 0 if on_road else world.track.line[0].half_width_m + 3
    world.place(0, x - inward_m * np.sin(angle), y + inward_m * np.cos(angle), angle, 10.0)
    _, reward, _, _, info = env.step(np.zeros(4))
    assert (car.lap.cuts, car.off_road) == (1, not on_road) and car.lap.distance_m > began_m + 10
    assert reward <= -30 and abs(info["driven_m"]) < 1 and info["cuts"] == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("track", "nowhere"),
        ("track", []),
        ("track", ["foothills", "nowhere"]),
        ("track", ["foothills", 3]),
        ("start_m", "line"),
        ("start_offset", 2),
        ("start_speed_ms", math.nan),
        ("grid", 1),
        ("rivals", 12),
        ("rivals", 1.0),
        ("laps", 0),
        ("laps", "2"),
        ("laps", None),
        ("difficulty", "brutal"),
        ("difficulty", ["easy"]),
        ("num_envs", 2.0),
        ("max_episode_steps", -2),
        ("max_episode_steps", "9"),
        ("lap", 2),
    ],
)
def test_bad_options_are_named(name, value):
    with pytest.raises(InputError, match=name):
        gymnasium.make_vec(ID, **{name: value})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"options": {"track": "dirt"}}, "unknown option 'track'"),
        ({"options": {"reset_mask": [True]}}, "reset_mask must be 2 booleans"),
        ({"options": {"reset_mask": [0, 1]}}, "reset_mask must be 2 booleans"),
        *(({"seed": seed}, "seed must be") for seed in ([1], [1, 2, 3], [1, "2"], -1, 1.5, "12")),
    ],
)
def test_a_bad_reset_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make_vec(ID, 2).reset(**arguments)


@pytest.mark.parametrize("options", [{"grid": 0}, {"grid": 4}, {"grid": [1, 2]}, {"grid": "pole"}, {"start_m": 5}])
def test_a_race_starts_only_from_a_slot_of_its_grid(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} must be"):
        gymnasium.make(ID, rivals=2, **options)


def test_a_reset_cannot_change_the_track():
    with pytest.raises(InputError, match="unknown option 'track'"):
        gymnasium.make(ID).reset(options={"track": "dirt"})


@pytest.mark.parametrize("rivals", [0, 1])
def test_nothing_comes_before_a_whole_reset(rivals):
    envs = gymnasium.make_vec(ID, 2, rivals=rivals, render_mode="rgb_array")
    half = {"reset_mask": np.array([True, False])}
    for too_soon in (
        envs.render,
        lambda: envs.senses(0),
        lambda: envs.step(np.zeros((2, 4))),
        lambda: envs.reset(options=half),
    ):
        with pytest.raises(gymnasium.error.ResetNeeded):
            too_soon()


@pytest.mark.parametrize(("limit", "truncated"), [(3, [0, 0, 1, 0, 0, 0, 1]), (-1, [0] * 7)])
def test_a_step_limit_truncates_the_vector_too(limit, truncated):
    envs = gymnasium.make_vec(ID, 2, max_episode_steps=limit)
    envs.reset(seed=0)
    assert [envs.step(np.zeros((2, 4)))[3].all() for _ in range(7)] == truncated


@pytest.mark.parametrize("action", [[np.nan, 0, 0, 0], [0, 1], "left", {"steer": 1}, None])
def test_a_bad_action_is_refused(action):
    env = gymnasium.make(ID).unwrapped
    env.reset()
    with pytest.raises(InputError, match="four finite numbers"):
        env.step(action)


def test_the_game_needs_neither_gymnasium_nor_torch():
    code = "import sys, game.app, game.cli.parser; sys.exit(bool({'gymnasium', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
