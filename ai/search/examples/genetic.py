"""A small genetic algorithm to copy and edit. Try it with `evolap train --method genetic.py`."""

import numpy as np

CHANGE = np.array([1.5, 1.5, 2.0, 2.0, 2.0])  # of a mutation: x, y, width and height in metres, and speed in m/s
MUTATED_WAYPOINTS = 3  # in each child, on average
TOURNAMENT = 6  # a parent is the fittest of this many genomes, drawn by lot


class Search:
    def __init__(self, start: np.ndarray, rng: np.random.Generator, population: int = 192, mutation: float = 1) -> None:
        self.rng = rng
        self.population = population
        self.change = mutation * CHANGE
        self.ranked = [start]  # the last generation, fittest first

    def ask(self) -> list[np.ndarray]:
        """The fittest genome unchanged, and new children."""
        children = [self.mutate(self.cross(self.select(), self.select())) for _ in range(self.population - 1)]
        return [self.ranked[0], *children]

    def tell(self, genomes: list[np.ndarray], costs: list[float]) -> None:
        self.ranked = [genomes[i] for i in np.argsort(costs, kind="stable")]

    def select(self) -> np.ndarray:
        ranks = self.rng.integers(len(self.ranked), size=TOURNAMENT)
        return self.ranked[int(ranks.min())]

    def cross(self, mother: np.ndarray, father: np.ndarray) -> np.ndarray:
        """The mother's waypoints, with one stretch of the lap from the father."""
        first, last = np.sort(self.rng.integers(len(mother) + 1, size=2))
        return np.concatenate([mother[:first], father[first:last], mother[last:]])

    def mutate(self, genome: np.ndarray) -> np.ndarray:
        is_mutated = self.rng.random((len(genome), 1)) < MUTATED_WAYPOINTS / len(genome)
        return genome + is_mutated * self.change * self.rng.normal(size=genome.shape)
