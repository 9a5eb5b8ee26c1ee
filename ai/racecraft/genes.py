"""The evolvable part of racecraft: the weights that choose a lane, and the margins that are left."""

from functools import cache
from typing import Annotated, TypeAlias, get_args, get_type_hints

import numpy as np
from msgspec import Meta, Struct

from ai.search.mirrored import in_own_units
from assets.files import read_json
from assets.folders import RACECRAFT
from assets.records import TypedRecord

FORMAT = 1


class GeneValues(TypedRecord):
    """A pilot's genes in their own units. Each gene is declared with its lowest and highest value."""

    # What a lane is worth, in hundredths of the line's speed.
    line_pull: Annotated[float, (0.0, 1.5)]  # for each metre nearer to the pilot's own line
    commitment: Annotated[float, (0.0, 6.0)]  # for staying on the side that the pilot has moved to
    inside: Annotated[float, (-10.0, 10.0)]  # for passing on the inside of the next corner, or if negative the outside
    optimism: Annotated[float, (0.0, 12.0)]  # for being clear, on a straight, of a car that is no slower
    # When a car ahead starts to count: until then it is a slipstream.
    pull_out_m: Annotated[float, (0.0, 10.0)]
    pull_out_s: Annotated[float, (1.0, 6.0)]
    swerve_ms: Annotated[float, (1.5, 8.0)]  # how fast the pilot changes lane
    # Margins.
    gap_m: Annotated[float, (0.2, 0.8)]  # to the car that the pilot follows,
    headway_s: Annotated[float, (0.04, 0.18)]  # plus what it covers in this time
    braking_headway_s: Annotated[float, (0.06, 0.4)]  # more, where a corner is coming
    start_headway_s: Annotated[float, (0.0, 0.3)]  # more, in the crowd after the lights
    braking_g: Annotated[float, (0.85, 1.3)]  # the braking that the pilot counts on, as a share of the grip
    side_room_m: Annotated[float, (0.15, 1.0)]  # between its side and that of a car alongside
    alongside_s: Annotated[float, (0.3, 1.2)]  # how soon before drawing level a car is given room
    mirrors: Annotated[float, (0.9, 1.7)]  # a car that drifts towards its tail is given room this many seconds early
    foresight_s: Annotated[float, (0.2, 1.2)]  # how far ahead the pilot predicts a closest approach
    passing_ms: Annotated[float, (10.0, 28.0)]  # the greatest difference in speed in a close pass
    lane_care: Annotated[float, (0.3, 1.5)]  # how much of a lane's calculated loss of speed is applied
    lane_margin: Annotated[float, (0.01, 0.06)]  # a further share of speed given up off the line in a corner
    # What another car is expected to do before a corner. They are 0 until Endurance breeds them.
    expects_line: Annotated[float, (-1.5, 1.5)]  # to swing as this pilot's line does
    expects_inside: Annotated[float, (-1.5, 1.5)]  # to move over to the inside
    expects_braking: Annotated[float, (-1.5, 1.5)]  # to slow sooner


_HINTS = get_type_hints(GeneValues, include_extras=True)
RANGES: dict[str, tuple[float, float]] = {name: get_args(_HINTS[name])[1] for name in GeneValues.dtype.names or ()}
EXPECTATIONS = [name for name in RANGES if name.startswith("expects_")]
SCHOOLED = [name for name in RANGES if name not in EXPECTATIONS]
_LOW, _HIGH = np.array(list(RANGES.values())).T

Genes: TypeAlias = np.ndarray
"""A float from -1 to 1 for each of `RANGES`."""
NamedGenes = dict[str, Annotated[float, Meta(ge=-1, le=1)]]


class SchooledGenes(Struct, frozen=True, kw_only=True):
    """Genes, with the record of how they were bred."""

    format: int = FORMAT
    seed: int
    races: int
    genes: NamedGenes


def express(genes: Genes) -> tuple[float, ...]:
    """The fields of a `GeneValues` record: -1 becomes a gene's lowest value, and 1 its highest."""
    return tuple(in_own_units(genes, _LOW, _HIGH).tolist())


def named(genes: Genes) -> NamedGenes:
    """The genes by name, rounded as a file stores them."""
    return dict(zip(RANGES, genes.clip(-1, 1).round(3).tolist(), strict=True))


def from_names(genes: NamedGenes) -> Genes:
    """A gene that is not named is in the middle of its range."""
    return np.array([genes.get(name, 0.0) for name in RANGES])


@cache
def shipped_genes() -> Genes:
    return from_names(read_json(RACECRAFT, SchooledGenes, FORMAT).genes)
