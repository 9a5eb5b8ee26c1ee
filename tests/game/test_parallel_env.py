"""The PettingZoo environment."""

import copy

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.utils import parallel_to_aec

from ai.bots.examples.follower import drive
from assets.files import InputError
from game.env import parallel_env

pytestmark = pytest.mark.usefixtures("circuits")
PARKED = [0, 0, 0, 1]


@pytest.mark.filterwarnings("ignore:.*ignores the option 'options'")
def test_pettingzoo_accepts_it():
    from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

    parallel_api_test(parallel_env(cars=3, rivals=1, track=["foothills", "wide"]), num_cycles=200)
    parallel_seed_test(lambda: parallel_env(cars=2), num_cycles=50)
    api_test(parallel_to_aec(parallel_env(cars=2, render_mode="rgb_array")), num_cycles=50)


def test_learners_race_on_to_the_flag_after_one_is_stuck():
    env = parallel_env(cars=3, laps=2, grid=[3, 1, 2])
    _, infos = env.reset(seed=0)
    assert [info["place"] for info in infos.values()] == [3, 1, 2]
    assert len(env.senses("car_0").cars) == 2
    endings = {}
    while env.agents:
        actions = {agent: PARKED if agent == "car_0" else drive(env.senses(agent)) for agent in env.agents}
        _, _, stuck, done, infos = env.step(actions)
        endings |= {agent: (stuck[agent], done[agent], infos[agent]) for agent in infos if agent not in env.agents}
    figures = [(stuck, done, info["place"], info["laps"]) for stuck, done, info in endings.values()]
    assert figures == [(True, False, 3, 0), (False, True, 1, 2), (False, True, 2, 2)]
    assert next(iter(endings)) == "car_0"
    race = env._batch.episodes._races[0].race
    assert not race.cars[2].active
    assert endings["car_1"][2]["last_lap_s"] == pytest.approx(race.scores[0].laps[-1][0], abs=0.001)


def test_learners_hit_each_other_and_a_copy_goes_on_exactly_as_the_original():
    env = parallel_env(cars=3, grid=[1, 2, 3])
    env.reset(seed=0)
    ramming = {"car_0": PARKED, "car_1": PARKED, "car_2": [0, 1, 0, 0]}
    for _ in range(30):
        env.step(ramming)
    twin = copy.deepcopy(env)
    for _ in range(60):
        result = env.step(ramming)
        assert data_equivalence(twin.step(ramming), result, exact=True)
    assert [info["hits"] > 0 for info in result[4].values()] == [True, False, True]


def test_twelve_learners_fill_the_grid_and_a_step_limit_ends_them_all():
    env = parallel_env(cars=12, max_episode_steps=1)
    _, infos = env.reset(seed=1)
    assert sorted(info["place"] for info in infos.values()) == list(range(1, 13))
    assert all(env.step(dict.fromkeys(env.agents, PARKED))[3].values())
    assert not env.agents


@pytest.mark.parametrize(
    ("name", "value"), [("cars", 0), ("cars", 13), ("rivals", 11), ("laps", 1.5), ("grid", [1, 1]), ("start_m", 0)]
)
def test_bad_options_are_named(name, value):
    with pytest.raises(InputError, match=f"{name} must be"):
        parallel_env(**{name: value})


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({"car_0": PARKED}, "an action for each of car_0, car_1"),
        ([PARKED, PARKED], "a dict"),
        ({"car_0": PARKED, "car_1": [np.nan, 0, 0, 0]}, "four finite numbers"),
    ],
)
def test_bad_actions_are_refused(actions, cause):
    env = parallel_env()
    env.reset()
    with pytest.raises(InputError, match=cause):
        env.step(actions)
