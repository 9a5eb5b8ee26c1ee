"""The genome: a ring of axis-aligned rectangles, each with a target speed and a driving technique; and a set-up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from ai.waypoints.technique import TECHNIQUE_GENES
from assets.records import Array, TypedRecord
from physics.state import STOCK, Setup

CENTRE, SIZE, SPEED = slice(0, 2), slice(2, 4), 4
"""The columns of `Genome.waypoints`."""
WAYPOINT_GENES = 5
TECHNIQUE = slice(WAYPOINT_GENES, None)
"""The columns that follow those in `Genome.table`."""
_DECIMALS = 2

MIN_WAYPOINTS, MAX_WAYPOINTS = 20, 60
MIN_SIZE_M, MAX_SIZE_M = 1.0, 80.0
MIN_SPEED_MS, MAX_SPEED_MS = 3.0, 120.0


@dataclass(frozen=True, eq=False)
class Genome:
    """What evolution breeds. Its arrays are shared between relatives, so copy an array before changing it."""

    waypoints: np.ndarray  # [waypoint, column]: centre x and y, full width and height, and target speed
    technique: np.ndarray  # [waypoint, gene], in the order of `Technique`
    setup: Setup = STOCK  # of the car that drives it

    @classmethod
    def plain(cls, waypoints: np.ndarray) -> Self:
        """The article's genome, with every gene of technique at 0."""
        return cls(waypoints, np.zeros((len(waypoints), TECHNIQUE_GENES)))

    @classmethod
    def from_table(cls, table: np.ndarray, setup: Setup = STOCK) -> Self:
        return cls(table[:, :WAYPOINT_GENES], table[:, TECHNIQUE], setup)

    @property
    def table(self) -> np.ndarray:
        """A new array with a row for each waypoint: its own five columns, and then its technique."""
        return np.hstack([self.waypoints, self.technique])

    def __len__(self) -> int:
        return len(self.waypoints)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and self.setup == other.setup and np.array_equal(self.table, other.table)


class PackedWaypoint(TypedRecord):
    """A row of `Genome.table`, for kernels."""

    x: float  # of its centre
    y: float
    size_x: float  # its full width and height, in metres
    size_y: float
    speed_ms: float  # to hold while aiming at it
    look_ahead: float  # these five are a `Technique`
    effort: float
    braking: float
    slide: float
    wheelspin: float


def tidy(waypoints: np.ndarray) -> np.ndarray:
    """Waypoints within the limits, and rounded as in a driver file, so that saving a driver does not change it."""
    waypoints = waypoints.round(_DECIMALS)
    waypoints[..., SIZE] = waypoints[..., SIZE].clip(MIN_SIZE_M, MAX_SIZE_M)
    waypoints[..., SPEED] = waypoints[..., SPEED].clip(MIN_SPEED_MS, MAX_SPEED_MS)
    return waypoints


def tidy_technique(technique: np.ndarray) -> np.ndarray:
    return technique.clip(-1, 1).round(_DECIMALS)


def at_pace(genome: Genome, pace: float) -> Genome:
    """The same line, with every target speed multiplied by `pace`."""
    waypoints = genome.waypoints.copy()
    waypoints[:, SPEED] *= pace
    return replace(genome, waypoints=tidy(waypoints))


def blend(first: Genome, second: Genome, share: float) -> Genome:
    """Every gene a share of the way from one genome to another, which has as many waypoints."""
    waypoints = tidy(first.waypoints + share * (second.waypoints - first.waypoints))
    return Genome(
        waypoints, tidy_technique(first.technique + share * (second.technique - first.technique)), first.setup
    )


def tables(genomes: Sequence[Genome]) -> np.ndarray:
    """Each genome's `table`, as [genome, waypoint, column]. Shorter genomes are padded with zeros."""
    stack = np.zeros((len(genomes), max(map(len, genomes)), WAYPOINT_GENES + TECHNIQUE_GENES))
    for table, genome in zip(stack, genomes, strict=True):
        table[: len(genome), :WAYPOINT_GENES] = genome.waypoints
        table[: len(genome), TECHNIQUE] = genome.technique
    return stack


def pack(genomes: Sequence[Genome]) -> Array[Array[PackedWaypoint]]:
    """`tables` for the kernels, as [genome, waypoint]."""
    return cast(Array[Array[PackedWaypoint]], tables(genomes).view(PackedWaypoint.dtype)[..., 0])
