"""The Gymnasium environments."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from ai.bots.senses import senses_from
from ai.bots.sensors import Sensors
from assets.files import InputError
from assets.folders import ROOT

ID = "game.env:Evolap-v0"
pytestmark = pytest.mark.usefixtures("circuits")


def wild_actions(steps, count):
    """Flat out, with steering that is held long enough to hit the barriers."""
    actions = np.zeros((steps, count, 4), np.float32)
    actions[..., 0] = np.random.default_rng(0).uniform(-0.5, 0.5, (steps // 20, count)).repeat(20, axis=0)
    actions[..., 1] = 1
    return actions


@pytest.mark.parametrize("rivals", [0, 2])
@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")  # pedals run from 0 to 1, as CarRacing's do
@pytest.mark.filterwarnings("error::UserWarning:gymnasium.utils.passive_env_checker")
def test_gymnasium_accepts_it(rivals):
    check_env(gymnasium.make(ID, rivals=rivals, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize(("count", "rivals", "steps"), [(203, 0, 600), (2, 2, 300)])
def test_a_car_in_the_vector_drives_as_a_single_one_through_crashes_and_resets(count, rivals, steps):
    actions = wild_actions(steps, count)
    envs = gymnasium.make_vec(ID, count, rivals=rivals)
    first, _ = envs.reset(seed=7)
    batched = [envs.step(each)[:4] for each in actions]
    env = gymnasium.make(ID, rivals=rivals)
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


def test_a_bot_is_a_policy_whose_reward_is_the_lap():
    from ai.bots.examples.follower import drive

    env = gymnasium.make(ID).unwrapped
    observation, _ = env.reset(seed=2)
    world = env._batch._groups[0].seat(0).world
    sensors = Sensors(world.track, world.cars, [0], traffic=False)
    total, stuck, done = 0, False, False
    while not (stuck or done):
        senses = senses_from(sensors.read()[0])
        assert np.array_equal(senses.observation, observation)
        observation, reward, stuck, done, info = env.step(np.array(drive(senses)))
        total += reward
    assert done and total == pytest.approx(info["driven_m"]) == pytest.approx(world.track.length_m, abs=2)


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
    world = env._batch._groups[0].seat(0).world
    car = world.cars[0]
    began_m = car.lap.distance_m
    x, y, angle = world.track.pose_at(began_m + (0.4 if on_road else 0.05) * world.track.length_m)
    inward_m = 0 if on_road else world.track.line[0].half_width_m + 3
    world.place(0, x - inward_m * np.sin(angle), y + inward_m * np.cos(angle), angle, 10.0)
    _, reward, _, _, info = env.step(np.zeros(4))
    assert (car.lap.cuts, car.off_road) == (1, not on_road) and car.lap.distance_m > began_m + 10
    assert reward <= -30 and abs(info["driven_m"]) < 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("track", "nowhere"),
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


def test_a_single_environment_takes_no_reset_options():
    with pytest.raises(InputError, match="unknown option 'track'"):
        gymnasium.make(ID).reset(options={"track": "dirt"})


@pytest.mark.parametrize("rivals", [0, 1])
def test_nothing_comes_before_a_whole_reset(rivals):
    envs = gymnasium.make_vec(ID, 2, rivals=rivals, render_mode="rgb_array")
    half = {"reset_mask": np.array([True, False])}
    for too_soon in (envs.render, lambda: envs.step(np.zeros((2, 4))), lambda: envs.reset(options=half)):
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
