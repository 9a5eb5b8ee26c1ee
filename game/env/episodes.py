"""Episodes for learning to drive, many at a time. They need neither Gymnasium nor a window."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ai.bots.senses import READING_SIZE, Senses, Strategy, senses_from
from assets.records import zeros
from game.env.rewards import FIGURES, Account
from game.env.terms import EpisodeStart, Terms
from physics.state import Compound
from physics.world import World

Info = dict[str, Any]


class EpisodeCar(NamedTuple):
    """Where an episode's car is."""

    world: World
    car: int
    liveries: Sequence[int] = ()  # of each of the world's cars; empty if the cars cannot meet


class Episodes(ABC):
    """Episodes with one car each. A pickle or a deep copy of them goes on exactly as they do."""

    def __init__(self, terms: Terms, count: int) -> None:
        self.terms = terms
        self.accounts = zeros(Account, count)
        self.track_ids = np.full(count, "", object)
        """The track of each episode. It is empty until the episode has begun."""
        self._readings = np.zeros((count, READING_SIZE))

    @abstractmethod
    def begin(self, number: int, rng: np.random.Generator, start: EpisodeStart) -> None:
        """Begin an episode, and any that share its race. All that follows is fixed by `rng` and the controls."""

    @abstractmethod
    def step(self, controls: np.ndarray) -> None:
        """Drive until the next decision, and settle the `accounts`. `controls` has a row for each episode."""

    def read(self) -> np.ndarray:
        """Each car's senses, as [episode, number]."""
        return self._readings

    @abstractmethod
    def seat(self, number: int) -> EpisodeCar: ...

    @abstractmethod
    def strategy(self, number: int) -> Strategy: ...

    def call_pit(self, number: int, tyres: Compound | None) -> None:  # noqa: B027 (only a race has pits)
        """Stop for these tyres at the next chance, and make no other stop unasked."""

    def senses(self, number: int) -> Senses:
        """An episode's senses as they were at the last `read`."""
        return senses_from(self._readings[number], self.strategy(number))

    def ending(self, number: int) -> tuple[float, bool, bool]:
        """The last step's reward, whether the car is stuck, and whether it has driven its laps."""
        account = self.accounts[number]
        return float(account["reward"]), bool(account["is_stuck"]), bool(account["is_done"])

    def info(self, number: int) -> Info:
        return dict(zip(FIGURES, self.accounts[number].item(), strict=False), track=self.track_ids[number])
