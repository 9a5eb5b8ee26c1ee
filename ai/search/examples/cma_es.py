"""CMA-ES, from the `cmaes` library. Run `pip install cmaes`, and try it with `evolap train --method cma_es.py`.

A genome has 100 to 300 numbers, and a run is too short to learn the covariance of every pair of them. `SepCMA` learns
one variance for each number. Put `cmaes.CMA` in its place for the full matrix.
"""

import cmaes
import numpy as np

UNIT = np.array([0.6, 0.6, 1.0, 1.0, 0.8])  # of the first steps: x, y, width and height in metres, and speed in m/s


class Search:
    def __init__(self, start: np.ndarray, rng: np.random.Generator, population: int = 192, mutation: float = 1) -> None:
        self.start = start
        self.unit = mutation * UNIT
        seed = int(rng.integers(2**32))
        self.optimiser = cmaes.SepCMA(np.zeros(start.size), sigma=1.0, seed=seed, population_size=population)
        self.steps: list[np.ndarray] = []  # from the start to each genome of the last `ask`, in units

    def ask(self) -> list[np.ndarray]:
        self.steps = [self.optimiser.ask() for _ in range(self.optimiser.population_size)]
        return [self.start + self.unit * step.reshape(self.start.shape) for step in self.steps]

    def tell(self, genomes: list[np.ndarray], costs: list[float]) -> None:
        self.optimiser.tell(list(zip(self.steps, costs, strict=True)))
