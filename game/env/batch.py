"""What Gymnasium's and PettingZoo's interfaces share: episodes, with a check on everything that a learner asks."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box

from ai.arguments import require, require_whole
from ai.bots.hands import STEPS_PER_DECISION
from ai.bots.senses import OBSERVATION_LIMIT, READING_SIZE, Senses, observations
from game.env.checks import LEAST_ACTION, MOST_ACTION, controls_from, require_tyres
from game.env.lone import LoneEpisodes
from game.env.memo import Memo
from game.env.races import RaceEpisodes
from game.env.terms import Terms
from physics.state import Compound
from physics.units import STEPS_PER_SECOND
from tracks.track import Track

if TYPE_CHECKING:
    from game.env.picture import Camera

METADATA = {"render_modes": ["rgb_array"], "render_fps": STEPS_PER_SECOND // STEPS_PER_DECISION}
_KEPT_CAMERAS = 8


def observation_space() -> Box:
    return Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (READING_SIZE,), np.float32)


def action_space() -> Box:
    return Box(LEAST_ACTION, MOST_ACTION)


class Batch:
    def __init__(self, terms: Terms, count: int) -> None:
        self.terms = terms
        self.episodes = (RaceEpisodes if terms.is_race else LoneEpisodes)(terms, count)
        self._count = count
        self._have_all_begun = False
        self._cameras: Memo[Track, Camera] = Memo(_KEPT_CAMERAS)

    def observe(self) -> np.ndarray:
        self._require_reset("using a reset_mask")
        return observations(self.episodes.read())

    def step(self, actions: Any) -> None:
        self._require_reset("step()")
        self.episodes.step(controls_from(actions, self._count))

    def senses(self, number: int) -> Senses:
        self._require_episode(number, "senses() or strategy()")
        return self.episodes.senses(number)

    def call_pit(self, number: int, tyres: Compound | None) -> None:
        self._require_episode(number, "call_pit()")
        require_tyres(tyres)
        require("pits", self.terms.pits, self.terms.pits, "True for call_pit()")
        self.episodes.call_pit(number, tyres)

    def picture(self, number: int) -> np.ndarray:
        from game.env.picture import Camera  # which loads pygame

        self._require_episode(number, "render()")
        seat = self.episodes.seat(number)
        track = seat.world.track
        if track not in self._cameras:
            self._cameras[track] = Camera(track, self.terms)
        return self._cameras[track].picture(seat)

    def _require_episode(self, number: int, before: str) -> None:
        self._require_reset(before)
        require_whole("the environment's number", number, 0, self._count - 1)

    def _require_reset(self, before: str) -> None:
        self._have_all_begun = self._have_all_begun or all(self.episodes.track_ids)
        if not self._have_all_begun:
            raise ResetNeeded(f"call reset() for every environment before {before}")
