"""Technique: optional genes on each waypoint that say how the car is driven there. All at 0 is the plain driver."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from ai.waypoints.genome import Genome
from assets.records import Array

_DECIMALS = 2


class Technique(NamedTuple):
    """Each runs from -1 to 1. `ai.waypoints.steering` gives them their effect."""

    look_ahead: float  # how gently it turns onto the bearing of its target
    effort: float  # how much of the front tyres' grip it asks for
    braking: float  # how sharply it brakes, and how near to locking
    slide: float  # how far it lets the tail out before catching it
    wheelspin: float  # how much more throttle it gives than traction control would


PLAIN = Technique(0.0, 0.0, 0.0, 0.0, 0.0)
GENES = len(PLAIN)
SLIDING_GENES = [Technique._fields.index(name) for name in ("slide", "wheelspin")]


class SkilledGenome(np.ndarray):
    """A genome of the usual five columns, which carries its technique along with it.

    A copy, or the result of arithmetic, keeps the technique. A part of it, or an array built from it, has none.
    """

    technique: np.ndarray | None

    def __array_finalize__(self, source: Any) -> None:
        is_whole = getattr(source, "shape", None) == self.shape
        self.technique = getattr(source, "technique", None) if is_whole else None

    def __reduce__(self) -> tuple[Any, ...]:
        return with_technique, (np.asarray(self), technique_of(self))


def with_technique(waypoints: np.ndarray, technique: np.ndarray) -> Genome:
    """`technique` is [waypoint, gene], or empty. It is limited and rounded as in a driver file."""
    technique = technique.clip(-1, 1).round(_DECIMALS)
    if not technique.any():
        return np.asarray(waypoints)
    genome = waypoints.view(SkilledGenome)
    genome.technique = technique
    return genome


def technique_of(genome: Genome) -> np.ndarray:
    """[waypoint, gene]"""
    technique = getattr(genome, "technique", None)
    return np.zeros((len(genome), GENES)) if technique is None else technique


def pack_techniques(genomes: Sequence[Genome], longest: int) -> Array[Array[Array[float]]]:
    """[genome, waypoint, gene] for the kernels."""
    packed = np.zeros((len(genomes), longest, GENES))
    for row, genome in zip(packed, genomes, strict=True):
        row[: len(genome)] = technique_of(genome)
    return cast(Array[Array[Array[float]]], packed)
