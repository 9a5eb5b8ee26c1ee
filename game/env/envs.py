"""Episodes behind Gymnasium's two interfaces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ai.arguments import is_whole, require, require_whole
from ai.bots.senses import Senses, Strategy
from game.env.batch import METADATA, Batch, action_space, observation_space
from game.env.checks import step_limit
from game.env.episodes import Info
from game.env.rewards import FIGURES
from game.env.terms import Terms
from physics.state import Compound

MOST_ENVS = 10_000


class EvolapEnv(Env[np.ndarray, np.ndarray]):
    """An episode is terminated when its car is stuck, and truncated when it has driven its laps."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **terms: Any) -> None:
        self.render_mode = render_mode
        self.observation_space = observation_space()
        self.action_space = action_space()
        self._batch = Batch(Terms(None, render_mode, **terms), 1)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        """The options choose the start of this episode."""
        start = self._batch.terms.start(options)
        super().reset(seed=seed)
        self._batch.episodes.begin(0, self.np_random, start)
        return self._batch.observe()[0], self._batch.episodes.info(0)

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, Info]:
        self._batch.step(action)
        episodes = self._batch.episodes
        return self._batch.observe()[0], *episodes.ending(0), episodes.info(0)

    def senses(self) -> Senses:
        """What a bot would be given in this car now."""
        return self._batch.senses(0)

    def strategy(self) -> Strategy:
        return self.senses().strategy

    def call_pit(self, tyres: Compound | None) -> None:
        """Make this episode's pit calls from now on: stop for these tyres at the next chance, or with None stay out."""
        self._batch.call_pit(0, tyres)

    def render(self) -> Any:
        return self._batch.picture(0) if self.render_mode else None


class EvolapVectorEnv(VectorEnv[np.ndarray, np.ndarray, np.ndarray]):
    """Environment i, after `reset(seed=s)`, behaves as an `EvolapEnv` does after `reset(seed=s + i)`."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, render_mode: str | None = None, max_episode_steps: int | None = None, **terms: Any
    ) -> None:
        self._most_steps = step_limit(max_episode_steps)
        require_whole("num_envs", num_envs, 1, MOST_ENVS)
        self._batch = Batch(Terms(None, render_mode, **terms), num_envs)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = observation_space()
        self.single_action_space = action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._rngs = [np_random()[0] for _ in range(num_envs)]
        self._has_ended = np.zeros(num_envs, bool)
        self._steps = np.zeros(num_envs, int)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """A `reset_mask` among the options marks the environments to reset. The other options choose their start."""
        count = self.num_envs
        others = dict(options or {})
        marked = np.asarray(others.pop("reset_mask", np.ones(count, bool)))
        start = self._batch.terms.start(others)
        require("reset_mask", marked, (marked.dtype, marked.shape) == (bool, (count,)), f"{count} booleans")
        seeds: Any = [None] * count if seed is None else seed
        if isinstance(seed, int):
            seeds = range(seed, seed + count)
        are_seeds = isinstance(seeds, Sequence) and all(each is None or is_whole(each, 0) for each in seeds)
        require("seed", seed, are_seeds and len(seeds) == count, f"an int from 0 up, or a list of {count} of them")
        for number in np.flatnonzero(marked).tolist():
            if seeds[number] is not None:
                self._rngs[number], _ = np_random(seeds[number])
            self._batch.episodes.begin(number, self._rngs[number], start)
        self._has_ended[marked] = False
        self._steps[marked] = 0
        return self._batch.observe(), self._info()

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        self._batch.step(actions)
        for number in self._has_ended.nonzero()[0].tolist():
            self._batch.episodes.begin(number, self._rngs[number], self._batch.terms.start(None))
        self._steps = np.where(self._has_ended, 0, self._steps + 1)
        rewards, stuck, done = map(self._column, ("reward", "is_stuck", "is_done"))
        done |= self._steps >= self._most_steps
        self._has_ended = stuck | done
        return self._batch.observe(), rewards, stuck, done, self._info()

    def senses(self, number: int) -> Senses:
        return self._batch.senses(number)

    def strategy(self, number: int) -> Strategy:
        return self.senses(number).strategy

    def call_pit(self, number: int, tyres: Compound | None) -> None:
        self._batch.call_pit(number, tyres)

    def render(self) -> Any:
        return tuple(map(self._batch.picture, range(self.num_envs))) if self.render_mode else None

    def _column(self, field: str) -> np.ndarray:
        return self._batch.episodes.accounts[field].copy()

    def _info(self) -> Info:
        """An array for each key. Gymnasium wants a mask beside each, of the environments that have the key."""
        info = {name: self._column(name) for name in FIGURES}
        info["track"] = self._batch.episodes.track_ids.copy()
        masks = np.ones((len(info), self.num_envs), bool)
        return info | {f"_{name}": mask for name, mask in zip(info, masks, strict=True)}
