"""What every training method has in common: it proposes genomes and hears how they did, but never drives them."""

from abc import ABC, abstractmethod
from typing import Annotated, Literal, get_args

import numpy as np
from msgspec import Meta, Struct

from ai.trials.fitness import Measure, Style, Weights, fittest_first
from ai.trials.trial import FULL_TRIAL, Outcome, Stint, mean_lap
from ai.waypoints.genome import Genome
from physics.course import Course, SteadyWeather
from physics.state import Compound, Setup
from tracks.track import Track

Method = Literal["tuned", "classic"]
METHODS: tuple[Method, ...] = get_args(Method)
MethodOrFile = Annotated[str, Meta(pattern=r"(?i)^(?-i:tuned|classic)$|\.py$")]
"""A built-in method, or the name of a search file; see `ai.search.search_file`."""
ONLY_FOR_CLASSIC = ("crossover", "elite", "pressure")
"""The fields of `Settings` that no other method has a use for."""

TechniqueRule = Literal["all", "no-slides", "none"]
TECHNIQUE_RULES: tuple[TechniqueRule, ...] = get_args(TechniqueRule)

SetupRule = Literal["keep", "evolve"]
SETUP_RULES: tuple[SetupRule, ...] = get_args(SetupRule)

DEFAULT_POPULATION = 192
"""Enough to keep two workers full."""
MIN_POPULATION, MAX_POPULATION = 4, 2000
MOST_FINALISTS = 16
MAX_SEED = 2**63 - 1
MUTATION_RANGE = (0.0, 4.0)
ELITE_RANGE = (0.01, 0.99)
PRESSURE_RANGE = (0.0, 10.0)
MAX_TRIAL_LAPS = 30


class Settings(Struct, frozen=True, kw_only=True):
    style: Style = "balanced"
    method: MethodOrFile = "tuned"
    population: int = DEFAULT_POPULATION
    seed: int = 0
    mutation: float = 1.0  # scales every change that the method makes
    waypoints: int | None = None  # by default, as many as the genome that it starts from
    technique: TechniqueRule = "all"  # which genes of technique `tuned` evolves
    speed_change: float | None = None  # for `tuned`: a fixed standard deviation for speeds, which never shrinks
    from_random: bool = False  # the first generation is random genomes
    laps: int | None = None  # timed laps in a trial; by default the article's ten, or one in a run from random
    weights: Weights | None = None  # a fitness in place of the style's
    crossover: float = 1.0  # these three are for `classic`: the share of children that have two parents,
    elite: float = 0.5  # the share that survives,
    pressure: float = 1.0  # and how strongly rank favours a parent; at 0, not at all
    fitness: str = ""  # the name of a Python file that scores its trials; see `ai.own_fitness`
    weather: SteadyWeather = "dry"
    tyres: Compound | None = None  # by default, the usual ones for the weather
    setup: SetupRule = "keep"  # whether the car's set-up evolves with the line

    def course_from(self, course: Course) -> Course:
        """The track and car of a course, in the weather and on the tyres of these settings."""
        return course.under(self.weather, self.tyres)

    @property
    def own_goal(self) -> str:
        """What the run is bred for, if that is not its style's measure."""
        return self.fitness or str(self.weights or "")

    @property
    def search_file(self) -> str:
        """The name of the Python file that breeds the run, if no built-in method does."""
        return "" if self.method in METHODS else self.method

    @property
    def file_options(self) -> str:
        """The options that name the run's Python files. It only resumes with them, as a stored name runs no code."""
        files = {"--method": self.search_file, "--fitness": self.fitness}
        return " ".join(f"{option} {name}" for option, name in files.items() if name)


class BirthRecord(Struct, frozen=True, array_like=True):
    """How a child of `classic` was made. Its parents are survivors, known by their rank in the generation before."""

    first: int
    second: int | None = None  # None without crossover
    point: int | None = None  # the first waypoint that is the second parent's; None if none was allowed
    refused: tuple[int, ...] = ()  # the points that were drawn before, and failed the article's check
    mutations: tuple[tuple[int, tuple[float, ...]], ...] = ()  # a waypoint, and the five numbers that it became
    setup: Setup | None = None  # what the first parent's set-up became, if it mutated

    def main_parent(self, waypoints: int) -> int:
        """The parent that gave most of the child's waypoints."""
        if self.second is None or self.point is None or 2 * self.point >= waypoints:
            return self.first
        return self.second


class Move(Struct, frozen=True, array_like=True):
    """What `tuned` did to one waypoint in one generation, and why."""

    from_m: float  # the stretch of road that the waypoint was judged by
    to_m: float
    gain_s: float  # how much quicker than the mean the best quarter of the children were on that stretch
    risk: float  # the share of the children that had a mishap there
    east_m: float
    north_m: float
    faster_ms: float
    pulled_ms: float  # the part of `faster_ms` that brought the target nearer to the speed that the cars reached


class Search(ABC):
    """A method of training. Its whole memory is the list of genomes that it keeps, which starts with one."""

    stint: Stint = FULL_TRIAL

    def __init__(self, track: Track, settings: Settings) -> None:
        self.track = track
        self.settings = settings
        self.measure: Measure | None = settings.weights
        self.population = settings.population
        """How many genomes the method breeds in a generation."""
        self.births: list[BirthRecord | None] = []
        """How each genome of the last `ask` was made, if the method breeds from several parents."""
        self.moves: list[Move] = []
        """What the last `tell` did to each waypoint, if the method moves one parent."""

    @abstractmethod
    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        """The genomes to try next."""

    @abstractmethod
    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        """What to keep once a genome from elsewhere has proved fitter than the leader."""

    @abstractmethod
    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        """What to keep, most promising first."""

    def keep_founders(self, tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        """What to keep of a first generation that was random."""
        return [tried[i] for i in self.ranking(outcomes)]

    def ranking(self, outcomes: list[Outcome]) -> list[int]:
        return fittest_first(outcomes, self.settings.style, self.measure)

    def finalists(self, kept: list[Genome]) -> list[Genome]:
        """The genomes that may be the champion."""
        return kept[:MOST_FINALISTS]

    def lap_s(self, outcome: Outcome) -> float | None:
        """The mean lap of a full trial, going by an outcome of `stint`."""
        return mean_lap([outcome])
