"""A genome as plain data, which is how drivers, runs and race plans save it."""

from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta, Struct, structs

from ai.waypoints.genome import MAX_SIZE_M, MAX_SPEED_MS, MIN_SIZE_M, MIN_SPEED_MS, Genome, tidy_technique
from physics.state import STOCK, Setup
from tracks.layout import Coordinate

FEWEST_WAYPOINTS, MOST_WAYPOINTS = 3, 5000
"""The limits of a driver file."""

Size = Annotated[float, Meta(ge=MIN_SIZE_M, le=MAX_SIZE_M)]
Waypoint = tuple[Coordinate, Coordinate, Size, Size, Annotated[float, Meta(ge=MIN_SPEED_MS, le=MAX_SPEED_MS)]]
Waypoints = Annotated[tuple[Waypoint, ...], Meta(min_length=FEWEST_WAYPOINTS, max_length=MOST_WAYPOINTS)]
Gene = Annotated[float, Meta(ge=-1, le=1)]
Techniques = tuple[tuple[Gene, Gene, Gene, Gene, Gene], ...]
"""A `Technique` for each waypoint, or none at all."""


class StoredGenome(Struct, frozen=True, kw_only=True):
    """Decoding checks every gene against its limits. A new part of the genome needs a field with a default."""

    waypoints: Waypoints
    technique: Techniques = ()
    setup: Setup = STOCK

    @classmethod
    def of(cls, genome: Genome, **other_fields: Any) -> Self:
        technique = as_rows(genome.technique) if genome.technique.any() else ()
        return cls(waypoints=as_rows(genome.waypoints), technique=technique, setup=genome.setup, **other_fields)

    @property
    def genome(self) -> Genome:
        """A technique with another count of rows is left out, as when a program has changed only the waypoints."""
        waypoints = np.array(self.waypoints, float)
        if len(self.technique) != len(waypoints):
            return replace(Genome.plain(waypoints), setup=self.setup)
        return Genome(waypoints, tidy_technique(np.array(self.technique, float)), self.setup)

    def with_genome(self, genome: Genome) -> Self:
        return structs.replace(self, **structs.asdict(StoredGenome.of(genome)))


def as_rows(table: np.ndarray) -> tuple[Any, ...]:
    return tuple(map(tuple, table.tolist()))
