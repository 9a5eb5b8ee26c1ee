"""Forrest Briggs's realtime evolution: one individual at a time is replaced by a child of fitter ones."""

import numpy as np


def weakest(rates: np.ndarray, eligible: np.ndarray) -> int | None:
    """The eligible individual with the least fitness per unit of age, or None with fewer than two eligible."""
    candidates = np.flatnonzero(eligible)
    if len(candidates) < 2:
        return None
    return int(candidates[rates[candidates].argmin()])


def pick_parents(rates: np.ndarray, eligible: np.ndarray, rng: np.random.Generator, crossing: float = 0.5) -> list[int]:
    """One parent or, with the chance `crossing`, two, the fitter first. They come from the better half, by rank."""
    candidates = np.flatnonzero(eligible)
    ranked = candidates[np.argsort(-rates[candidates], kind="stable")]
    better_half = ranked[: (len(ranked) + 1) // 2]
    weights = 1 / (np.arange(len(better_half)) + 1)
    count = 2 if len(better_half) > 1 and rng.random() < crossing else 1
    ranks = rng.choice(len(better_half), count, replace=False, p=weights / weights.sum())
    return better_half[np.sort(ranks)].tolist()


def child_of(parents: list[np.ndarray], noise: float | np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A copy of one parent, or a one-point crossover of two, with Gaussian noise."""
    point = rng.integers(1, len(parents[0]))
    child = np.concatenate([parents[0][:point], parents[-1][point:]])
    return child + rng.normal(0, noise, child.shape)
