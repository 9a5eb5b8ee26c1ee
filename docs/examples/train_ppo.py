"""Teach a policy to lap with Stable-Baselines3, and race it as a bot. Needs `pip install stable-baselines3`.

Run it with: python -m docs.examples.train_ppo [TRACK [CAR [MINUTES]]]
"""

import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize

from game.cli import main
from game.storage.bots import bots_folder

CARS = 192
LAPS = 11
"""As many as `evaluate` drives, so that the policy meets worn tyres."""
BOT = """from pathlib import Path

from stable_baselines3 import PPO

from ai.bots import Controls

policy = PPO.load(Path(__file__).with_suffix(".zip"), device="cpu")


def drive(senses):
    alone = senses.observation.copy()
    alone[-20:] = 0  # nearby cars: it learned without any, so they would only make it swerve at random
    action, _ = policy.predict(alone, deterministic=True)
    return Controls(*action)
"""


class Batched(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which resets in the step that ends an episode."""

    def __init__(self, envs):
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        observations, _ = self.envs.reset(seed=self._seeds)
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, stuck, done, _ = self.envs.step(self.actions)
        ended = stuck | done
        infos = [{} for _ in ended]
        for i in np.flatnonzero(ended):
            infos[i] = {"terminal_observation": observations[i], "TimeLimit.truncated": not stuck[i]}
        if ended.any():
            observations, _ = self.envs.reset(options={"reset_mask": ended})
        return observations, rewards, ended, infos

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.envs.close()

    set_attr = env_method = None  # PPO uses neither


class Deadline(BaseCallback):
    def __init__(self, seconds):
        super().__init__()
        self.seconds = seconds
        self.began = time.monotonic()

    def share_left(self):
        return max(1 - (time.monotonic() - self.began) / self.seconds, 0)

    def _on_step(self):
        return self.share_left() > 0


def train(track, car, seconds, out: Path):
    torch.set_num_threads(1)  # the network is too small to gain from more
    envs = gymnasium.make_vec("game.env:Evolap-v0", CARS, track=track, car=car, laps=LAPS)
    envs = VecNormalize(VecMonitor(Batched(envs)), norm_obs=False)
    deadline = Deadline(seconds)
    model = PPO("MlpPolicy", envs, n_steps=128, batch_size=2048, n_epochs=4, seed=0, device="cpu", verbose=1,
                policy_kwargs={"log_std_init": -1})  # fmt: skip
    model.lr_schedule = lambda _progress: 1e-3 * deadline.share_left()
    model.learn(10**10, deadline, log_interval=20)
    model.save(out, exclude=["lr_schedule"])


if __name__ == "__main__":
    given = sys.argv[1:]
    track, car, minutes = given + ["foothills", "road", "8"][len(given) :]
    bots_folder().mkdir(parents=True, exist_ok=True)
    train(track, car, 60 * float(minutes), bots_folder() / "ppo.zip")
    (bots_folder() / "ppo.py").write_text(BOT, "utf-8")
    for driver in ("ppo.py", "baseline", "balanced"):
        main(["evaluate", "--track", track, "--car", car, "--driver", driver])
    main(["race", "--headless", "--track", track, "--car", car, "--drivers", "ppo.py,baseline,balanced"])
