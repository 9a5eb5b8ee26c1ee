"""Several learners in one race, behind PettingZoo's parallel interface."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from ai.arguments import require, require_whole
from ai.bots.senses import Senses
from game.env.batch import METADATA, Batch, action_space, observation_space
from game.env.checks import step_limit
from game.env.episodes import Info
from game.env.terms import EpisodeStart, Terms
from physics.state import Compound, Controls
from tracks.track import GRID_SLOTS


class EvolapParallelEnv(ParallelEnv):
    """An agent is terminated when its car is stuck, and truncated when it takes the flag. The others race on."""

    metadata = METADATA | {"name": "evolap_v0"}

    def __init__(
        self, cars: int = 2, render_mode: str | None = None, max_episode_steps: int | None = None, **terms: Any
    ) -> None:
        require_whole("cars", cars, 1, GRID_SLOTS)
        self._most_steps = step_limit(max_episode_steps)
        self._batch = Batch(Terms(cars, render_mode, **terms), cars)
        self.render_mode = render_mode
        self.possible_agents = [f"car_{number}" for number in range(cars)]
        self.agents: list[str] = []
        """The agents that are still racing."""
        self.observation_spaces = {agent: observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: action_space() for agent in self.possible_agents}
        self._rng, _ = np_random()
        self._steps = 0

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[dict[str, Any], dict[str, Info]]:
        """An unknown option gives a warning and not an error, since PettingZoo's own check passes one."""
        known = {name: value for name, value in (options or {}).items() if name in EpisodeStart._fields}
        for name in set(options or ()) - set(known):
            warnings.warn(f"reset() takes only `grid`, and ignores the option {name!r}", stacklevel=2)
        start = self._batch.terms.start(known)
        if seed is not None:
            self._rng, _ = np_random(seed)
        self._batch.episodes.begin(0, self._rng, start)
        self.agents = self.possible_agents.copy()
        self._steps = 0
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        """An action for an agent that has ended is ignored."""
        has_all = isinstance(actions, Mapping) and all(agent in actions for agent in self.agents)
        require("actions", actions, has_all, f"a dict with an action for each of {', '.join(self.agents)}")
        self._batch.step([actions[agent] if agent in self.agents else Controls() for agent in self.possible_agents])
        self._steps += 1
        rewards, stuck, done = {}, {}, {}
        for agent in self.agents:
            rewards[agent], stuck[agent], done[agent] = self._batch.episodes.ending(self._number_of(agent))
            done[agent] |= self._steps >= self._most_steps
        stepped = self._observations(), rewards, stuck, done, self._infos()
        self.agents = [agent for agent in self.agents if not (stuck[agent] or done[agent])]
        return stepped

    def senses(self, agent: str) -> Senses:
        """What a bot would be given in this agent's car now."""
        return self._batch.senses(self._number_of(agent))

    def call_pit(self, agent: str, tyres: Compound | None) -> None:
        self._batch.call_pit(self._number_of(agent), tyres)

    def render(self) -> Any:
        """The view over the first agent that is still racing."""
        agent = (self.agents or self.possible_agents)[0]
        return self._batch.picture(self._number_of(agent)) if self.render_mode else None

    def _number_of(self, agent: str) -> int:
        require("the agent", agent, agent in self.possible_agents, f"one of {', '.join(self.possible_agents)}")
        return self.possible_agents.index(agent)

    def _observations(self) -> dict[str, np.ndarray]:
        rows = self._batch.observe()
        return {agent: rows[self._number_of(agent)] for agent in self.agents}

    def _infos(self) -> dict[str, Info]:
        return {agent: self._batch.episodes.info(self._number_of(agent)) for agent in self.agents}
