"""What every training method has in common: it proposes genomes and hears how they did, but never drives them."""

from abc import ABC, abstractmethod
from typing import Literal, get_args

import numpy as np
from msgspec import Struct

from ai.fitness import Style
from ai.genome import Genome
from ai.trial import FULL_TRIAL, Outcome, Stint, mean_lap
from tracks.track import Track

Method = Literal["tuned", "classic"]
METHODS: tuple[Method, ...] = get_args(Method)

Technical = Literal["all", "no-slides", "none"]
TECHNICALS: tuple[Technical, ...] = get_args(Technical)

DEFAULT_POPULATION = 192
MIN_POPULATION, MAX_POPULATION = 4, 2000
MOST_FINALISTS = 16
MAX_SEED = 2**63 - 1
MUTATION_RANGE = (0.1, 4.0)


class Settings(Struct, frozen=True, kw_only=True):
    style: Style = "balanced"
    method: Method = "tuned"
    population: int = DEFAULT_POPULATION
    seed: int = 0
    mutation: float = 1.0  # scales every change that the method makes
    waypoints: int | None = None  # by default, as many as the genome that it starts from
    technique: Technical = "all"  # which of its genes `tuned` evolves
    speed_change: float | None = None  # for `tuned`, a standard deviation in place of its own, which shrinks


class Search(ABC):
    """Its whole memory is the list of genomes that it keeps, which starts as one."""

    stint: Stint = FULL_TRIAL

    def __init__(self, track: Track, settings: Settings) -> None:
        self.track = track
        self.settings = settings

    @abstractmethod
    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        """The genomes to try next."""

    @abstractmethod
    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        """What to keep once a genome from elsewhere has proved fitter than the leader."""

    @abstractmethod
    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        """What to keep, most promising first."""

    def finalists(self, kept: list[Genome]) -> list[Genome]:
        """The genomes that may be the champion."""
        return kept[:MOST_FINALISTS]

    def lap_s(self, outcome: Outcome) -> float | None:
        """The mean lap of a full trial, going by an outcome of `stint`."""
        return mean_lap([outcome])
