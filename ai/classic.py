"""Sam Redfern's genetic algorithm for Darkwind. The population size and the mutation are our own."""

import math

import numpy as np

from ai.fitness import fittest_first
from ai.genome import CENTRE, SIZE, SPEED, Genome, tidy
from ai.search import Search
from ai.technique import technique_of, with_technique
from ai.trial import FULL_TRIAL, Outcome

MUTATION_CHANCE = 0.9
MUTATED_WAYPOINTS = 4
"""On average, in a child that mutates."""
MOVE_M = 1.5
RESIZE = 0.25
SPEED_CHANGE = 0.09
"""These three are standard deviations; size and speed change by a factor."""


class Classic(Search):
    """Keeps the whole population, fittest first. Survivors are tried again, as the conditions are new each time."""

    stint = FULL_TRIAL._replace(near_miss_m=0.0)  # as in the article, only its boundary ends a waypoint

    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        if len(kept) == 1:
            return first_population(kept[0], self.settings.population, rng, self.settings.mutation)
        return next_population(kept, rng, self.settings.mutation)

    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        """It replaces the last. One with another count of waypoints cannot cross, so it founds a population."""
        return [migrant, *kept[:-1]] if len(migrant) == len(kept[0]) else [migrant]

    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        return [tried[i] for i in fittest_first(outcomes, self.settings.style)]


def first_population(designed: Genome, size: int, rng: np.random.Generator, strength: float = 1.0) -> list[Genome]:
    """The designer's waypoints, and variations on them."""
    return [designed, *(mutate(designed, rng, strength) for _ in range(size - 1))]


def next_population(ranked: list[Genome], rng: np.random.Generator, strength: float = 1.0) -> list[Genome]:
    """The better half of `ranked` (best first) unchanged, and then their children."""
    elite = ranked[: len(ranked) // 2]
    children = []
    for _ in range(len(ranked) - len(elite)):
        first, second = pick_parents(len(elite), rng)
        child = crossover(elite[first], elite[second], rng)
        if rng.random() < MUTATION_CHANCE:
            child = mutate(child, rng, strength)
        children.append(child)
    return elite + children


def pick_parents(elite: int, rng: np.random.Generator) -> tuple[int, int]:
    """Two different ranks, each with a chance in proportion to 1 ÷ (rank + 2)."""
    weights = 1 / (np.arange(elite) + 2)
    first, second = rng.choice(elite, 2, replace=False, p=weights / weights.sum())
    return int(first), int(second)


def can_cross(p1: Genome, p2: Genome, x: int) -> bool:
    """The article's two tests, which keep the child from doubling back where p1 hands over to p2."""

    def distance(a: Genome, i: int, b: Genome, j: int) -> float:
        return math.dist(a[i % len(a), CENTRE], b[j % len(b), CENTRE])

    leads_up_to_it = distance(p1, x - 2, p2, x) > distance(p1, x - 1, p2, x)
    leads_on_from_it = distance(p1, x - 1, p2, x + 1) > distance(p2, x, p2, x + 1)
    return leads_up_to_it and leads_on_from_it


def crossover(p1: Genome, p2: Genome, rng: np.random.Generator) -> Genome:
    """p1 up to a random allowed point, and p2 from there. A copy of p1 where no point is allowed."""
    for x in rng.permutation(np.arange(1, len(p1))).tolist():
        if can_cross(p1, p2, x):
            technique = np.concatenate([technique_of(p1)[:x], technique_of(p2)[x:]])
            return with_technique(np.concatenate([p1[:x], p2[x:]]), technique)
    return p1.copy()


def mutate(genome: Genome, rng: np.random.Generator, strength: float = 1.0) -> Genome:
    """Change the centre, the size or the speed of a few waypoints, each independently of the others."""
    child = genome.copy()
    changes = 1 + rng.poisson(MUTATED_WAYPOINTS - 1)
    for i in rng.integers(len(child), size=changes):
        match rng.integers(3):
            case 0:
                child[i, CENTRE] += rng.normal(0, strength * MOVE_M, 2)
            case 1:
                child[i, SIZE] *= np.exp(rng.normal(0, strength * RESIZE, 2))
            case _:
                child[i, SPEED] *= np.exp(rng.normal(0, strength * SPEED_CHANGE))
    return tidy(child)
