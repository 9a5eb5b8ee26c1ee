"""The genome: a ring of axis-aligned rectangles, each with a target speed."""

from collections.abc import Sequence
from typing import TypeAlias, cast

import numpy as np

from assets.records import Array, TypedRecord

Genome: TypeAlias = np.ndarray
"""Floats of shape (waypoints, 5), in the order of `Waypoint`."""


class Waypoint(TypedRecord):
    x: float  # of its centre
    y: float
    size_x: float  # its full width and height, in metres
    size_y: float
    speed_ms: float  # to hold while aiming at it


WAYPOINT = Waypoint.dtype
CENTRE, SIZE, SPEED = slice(0, 2), slice(2, 4), 4
"""The columns of a genome."""
_COLUMNS = 5
_DECIMALS = 2

MIN_WAYPOINTS, MAX_WAYPOINTS = 20, 60
MIN_SIZE_M, MAX_SIZE_M = 1.0, 80.0
MIN_SPEED_MS, MAX_SPEED_MS = 3.0, 120.0


def tidy(genome: Genome) -> Genome:
    """Within the limits, and rounded as in a driver file, so that a saved driver is the one that was timed."""
    genome = genome.copy()
    genome[...] = genome.round(_DECIMALS)
    genome[..., SIZE] = genome[..., SIZE].clip(MIN_SIZE_M, MAX_SIZE_M)
    genome[..., SPEED] = genome[..., SPEED].clip(MIN_SPEED_MS, MAX_SPEED_MS)
    return genome


def at_pace(genome: Genome, pace: float) -> Genome:
    """The same line, with every target speed multiplied by `pace`."""
    paced = genome.copy()
    paced[:, SPEED] *= pace
    return tidy(paced)


def pack(genomes: Sequence[Genome]) -> Array[Array[Waypoint]]:
    """[genome, waypoint] for the kernels; shorter genomes are padded."""
    packed = np.zeros((len(genomes), max(map(len, genomes)), _COLUMNS))
    for row, genome in zip(packed, genomes, strict=True):
        row[: len(genome)] = genome
    return cast(Array[Array[Waypoint]], packed.view(WAYPOINT)[..., 0])
