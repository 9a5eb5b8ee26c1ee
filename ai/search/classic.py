"""Sam Redfern's genetic algorithm for Darkwind. The population size and the mutation are our own."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ai.search.method import BirthRecord, Search, Settings
from ai.search.mutation import mutate
from ai.trials.trial import FULL_TRIAL, Outcome
from ai.waypoints.genome import CENTRE, Genome
from physics.state import SETTINGS, Setup
from tracks.track import Track

MUTATION_CHANCE = 0.9
SETUP_MUTATION_CHANCE, SETUP_CHANGE = 0.3, 0.15


class Classic(Search):
    """Keeps the whole population, fittest first. Survivors are tried again, as the conditions are new each time."""

    stint = FULL_TRIAL._replace(near_miss_m=0.0)  # as in the article, a car must enter each waypoint

    def __init__(self, track: Track, settings: Settings) -> None:
        super().__init__(track, settings)
        self.stint = self.stint._replace(laps=settings.laps or (1 if settings.from_random else self.stint.laps))

    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        if len(kept) == 1:
            self.births = []
            return first_population(kept[0], self.settings.population, rng, self.settings.mutation)
        population, self.births = breed(kept, rng, self.settings)
        return population

    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        """The migrant replaces the least fit. With another count of waypoints it cannot cross, and replaces all."""
        return [migrant, *kept[:-1]] if len(migrant) == len(kept[0]) else [migrant]

    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        return [tried[i] for i in self.ranking(outcomes)]


def first_population(designed: Genome, size: int, rng: np.random.Generator, strength: float = 1.0) -> list[Genome]:
    """The designer's waypoints, and variations on them."""
    return [designed, *(mutate(designed, rng, strength, is_founder=True) for _ in range(size - 1))]


def breed(
    ranked: list[Genome], rng: np.random.Generator, settings: Settings
) -> tuple[list[Genome], list[BirthRecord | None]]:
    """The elite unchanged and then their children, and how each child was made."""
    elite = ranked[: survivors_of(len(ranked), settings.elite)]
    population = list(elite)
    births: list[BirthRecord | None] = [None] * len(elite)
    while len(population) < len(ranked):
        first, second = pick_parents(len(elite), rng, settings.pressure)
        birth = BirthRecord(first)
        if settings.crossover == 1 or rng.random() < settings.crossover:
            birth = BirthRecord(first, second, *_draw_point(elite[first], elite[second], rng))
        child = unmutated = child_of(elite, birth)
        if rng.random() < MUTATION_CHANCE and settings.mutation:
            child = mutate(unmutated, rng, settings.mutation)
        if settings.setup == "evolve" and settings.mutation and rng.random() < SETUP_MUTATION_CHANCE:
            noise = rng.normal(0, settings.mutation * SETUP_CHANGE, SETTINGS)
            child = replace(child, setup=Setup.of(child.setup.settings + noise))
            birth = structs.replace(birth, setup=child.setup)
        changed = np.flatnonzero(np.any(child.waypoints != unmutated.waypoints, axis=1)).tolist()
        population.append(child)
        mutations = tuple((i, tuple(child.waypoints[i].tolist())) for i in changed)
        births.append(structs.replace(birth, mutations=mutations))
    return population, births


def survivors_of(population: int, elite: float) -> int:
    """How many survive: at least two, to be parents, and few enough to leave room for a child."""
    return min(max(int(population * elite + 1e-9), 2), population - 1)


def child_of(elite: Sequence[Genome], birth: BirthRecord) -> Genome:
    if birth.second is None or birth.point is None:
        child = elite[birth.first]
    else:
        child = _joined(elite[birth.first], elite[birth.second], birth.point)
    waypoints = child.waypoints.copy()
    for waypoint, genes in birth.mutations:
        waypoints[waypoint] = genes
    return replace(child, waypoints=waypoints, setup=birth.setup or child.setup)


def pick_parents(elite: int, rng: np.random.Generator, pressure: float = 1.0) -> tuple[int, int]:
    """Two different ranks, each with a chance in proportion to 1 ÷ (rank + 2), to the power of `pressure`."""
    weights = (1 / (np.arange(elite) + 2)) ** pressure
    first, second = rng.choice(elite, 2, replace=False, p=weights / weights.sum())
    return int(first), int(second)


def can_cross(p1: Genome, p2: Genome, x: int) -> bool:
    """The article's two tests, which keep the child from doubling back where p1 hands over to p2."""

    def distance(a: Genome, i: int, b: Genome, j: int) -> float:
        return math.dist(a.waypoints[i % len(a), CENTRE], b.waypoints[j % len(b), CENTRE])

    leads_up_to_it = distance(p1, x - 2, p2, x) > distance(p1, x - 1, p2, x)
    leads_on_from_it = distance(p1, x - 1, p2, x + 1) > distance(p2, x, p2, x + 1)
    return leads_up_to_it and leads_on_from_it


def crossover(p1: Genome, p2: Genome, rng: np.random.Generator) -> Genome:
    """p1 up to a random allowed point, and p2 from there. All of p1 where no point is allowed."""
    x, _ = _draw_point(p1, p2, rng)
    return p1 if x is None else _joined(p1, p2, x)


def _draw_point(p1: Genome, p2: Genome, rng: np.random.Generator) -> tuple[int | None, tuple[int, ...]]:
    """A random allowed crossover point, if there is one, and the points that were drawn and refused before it."""
    points = rng.permutation(np.arange(1, len(p1))).tolist()
    for tries, x in enumerate(points):
        if can_cross(p1, p2, x):
            return x, tuple(points[:tries])
    return None, tuple(points)


def _joined(p1: Genome, p2: Genome, x: int) -> Genome:
    return Genome.from_table(np.concatenate([p1.table[:x], p2.table[x:]]), p1.setup)
