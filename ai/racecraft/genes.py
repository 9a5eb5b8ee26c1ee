"""The evolvable part of racecraft: the weights that choose a lane, and the margins that are left."""

from functools import cache
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from assets.files import read_json
from assets.folders import RACECRAFT
from physics.state import record

FORMAT = 1

SCHOOLED = {
    # What a lane is worth, in hundredths of the line's speed.
    "line_pull": (0.0, 1.5),  # for each metre nearer to its own line
    "commitment": (0.0, 6.0),  # for staying on the side that it has moved to
    "inside": (-10.0, 10.0),  # for passing on the inside of the next corner; negative prefers the outside
    "mirrors": (0.0, 40.0),  # for keeping out of the way of a faster car behind
    "optimism": (0.0, 12.0),  # for being clear, on a straight, of a car that is no slower
    # When a car ahead starts to count: until then it is a slipstream.
    "pull_out_m": (0.0, 10.0),
    "pull_out_s": (1.0, 6.0),
    "swerve_ms": (1.5, 8.0),  # how fast it changes lane
    # Margins.
    "gap_m": (0.2, 2.2),
    "headway_s": (0.05, 0.25),
    "braking_headway_s": (0.08, 0.45),  # more, where a corner is coming
    "start_headway_s": (0.0, 0.3),  # more, in the crowd after the lights
    "braking_g": (0.4, 1.2),  # that it counts on, as a share of the grip
    "side_room_m": (0.25, 1.15),
    "alongside_s": (0.3, 1.2),  # how soon before drawing level a car is given room
    "foresight_s": (0.2, 1.2),  # how far ahead it predicts a closest approach
    "passing_ms": (5.0, 25.0),  # the most that it goes faster than a car which it passes closely
    "lane_care": (0.3, 1.5),  # how much of a lane's calculated loss of speed it believes
    "lane_margin": (0.01, 0.06),  # share of its speed that it gives up besides, off its line in a corner
}
EXPECTATIONS = {
    # What another car is expected to do before a corner. They are 0 until Endurance breeds them.
    "expects_line": (-1.5, 1.5),  # to swing as this pilot's line does
    "expects_inside": (-1.5, 1.5),  # to move over to the inside
    "expects_braking": (-1.5, 1.5),  # to slow sooner
}
RANGES = SCHOOLED | EXPECTATIONS
GENES = record([(name, "f8") for name in RANGES])
_LOW, _HIGH = np.array(list(RANGES.values())).T

Genes: TypeAlias = np.ndarray
"""A float from -1 to 1 for each of `RANGES`."""
NamedGenes = dict[str, Annotated[float, Meta(ge=-1, le=1)]]


class Schooling(Struct, frozen=True, kw_only=True):
    """Genes, with the record of how they were bred."""

    format: int = FORMAT
    seed: int
    races: int
    genes: NamedGenes


def express(genes: Genes) -> tuple[float, ...]:
    """As a `GENES` record."""
    return tuple((_LOW + (_HIGH - _LOW) * (genes.clip(-1, 1) + 1) / 2).tolist())


def named(genes: Genes) -> NamedGenes:
    return dict(zip(RANGES, genes.clip(-1, 1).round(3).tolist(), strict=True))


def from_names(genes: NamedGenes) -> Genes:
    return np.array([genes.get(name, 0.0) for name in RANGES])


@cache
def shipped_genes() -> Genes:
    return from_names(read_json(RACECRAFT, Schooling, FORMAT).genes)
