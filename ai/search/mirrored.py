"""An evolution strategy for genes that are bred in whole races, where luck matters far more than the genes do.

Each race is run twice, with every car's genes moved one way and then the opposite way. The difference between a car's
two results cancels its grid slot, its line and the weather. Genes run from -1 to 1.
"""

from collections.abc import Callable, Sequence

import numpy as np

SPREAD = 0.35
"""The standard deviation of the noise on a gene."""
STEP = 1.0
"""How far the genes move in a round, for each unit of their gradient."""


def gradient(
    gains_s: Callable[[np.ndarray], np.ndarray], genes: np.ndarray, noise: np.ndarray, most_difference_s: float
) -> np.ndarray:
    """How a car's result improves with each gene, as one pair of races estimates it.

    `gains_s` runs a race with a row of genes in each car, and `noise` has a row for each car. A car's difference
    between the two races is capped, so that one crash cannot outvote a round.
    """
    difference_s = gains_s(genes + SPREAD * noise) - gains_s(genes - SPREAD * noise)
    return np.clip(difference_s / most_difference_s, -1, 1) @ noise / len(noise)


def climb(
    gene_count: int,
    rounds: int,
    gradients: Callable[[np.ndarray, int], Sequence[np.ndarray]],
    report: Callable[[], object],
) -> np.ndarray:
    """Start from the middle of every range, and return the mean of the last third of the rounds.

    `gradients` is given the genes and the round's number. `report` is called after each round.
    """
    history = [np.zeros(gene_count)]
    for number in range(rounds):
        genes = history[-1]
        history.append(np.clip(genes + STEP * np.mean(gradients(genes, number), axis=0), -1, 1))
        report()
    return np.mean(history[-(rounds // 3 + 1) :], axis=0)


def in_own_units(genes: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Each gene's value, where -1 stands for the `low` end of its range and 1 for the `high` end."""
    return low + (high - low) * (genes.clip(-1, 1) + 1) / 2
