"""Steps a second of the Gymnasium environments beside CarRacing-v3's, in one process."""

import argparse
import json
import sys
import time
from typing import Any

import gymnasium
import numpy as np

from benchmarks.scratch import scratch_game

EVOLAP = "game.env:Evolap-v0"
CARS = 200
WANTED = {"single": 20, "vector": 300}
"""As multiples of CarRacing's."""
_ACTIONS = 1000


def steps_a_second(env: Any, seconds: float) -> float:
    """With random actions that are drawn beforehand. Resets count in the time."""
    count = getattr(env, "num_envs", 0)
    env.action_space.seed(0)
    actions = np.array([env.action_space.sample() for _ in range(_ACTIONS)])
    actions[..., 2:] *= 0.1  # light braking, so that the cars drive and crash
    env.reset(seed=0)
    env.step(actions[0])
    steps = 0
    began = time.perf_counter()
    while time.perf_counter() < began + seconds:
        _, _, terminated, truncated, _ = env.step(actions[steps % _ACTIONS])
        steps += 1
        if not count and (terminated or truncated):
            env.reset()
    return steps * max(count, 1) / (time.perf_counter() - began)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each")
    seconds = parser.parse_args().seconds
    with scratch_game():
        envs = {
            "car_racing": gymnasium.make("CarRacing-v3"),
            "single": gymnasium.make(EVOLAP),
            "vector": gymnasium.make_vec(EVOLAP, CARS),
            "single_among_11_rivals": gymnasium.make(EVOLAP, rivals=11),
        }
        rates = {name: round(steps_a_second(env, seconds)) for name, env in envs.items()}
    times = {name: round(rates[name] / rates["car_racing"]) for name in WANTED}
    print(json.dumps({"steps_a_second": rates, "times_car_racing": times, "note": "CarRacing draws pixels"}))
    return 0 if all(times[name] >= wanted for name, wanted in WANTED.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
