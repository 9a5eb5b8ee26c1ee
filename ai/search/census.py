"""The record of one generation: where each of its cars came from, and how it did."""

import zlib
from collections.abc import Sequence
from itertools import repeat
from typing import Literal

import numpy as np
from msgspec import Struct

from ai.search.method import BirthRecord, Move, Search, Settings
from ai.trials.trial import Outcome
from ai.trials.trial_step import SPLIT_M
from ai.waypoints.genome import CENTRE, WAYPOINT_GENES, Genome, tables
from ai.waypoints.technique import TECHNIQUE_GENES
from physics.state import STOCK, Setup

Ending = Literal["finished", "crashed", "too slow"]

_COLUMNS = WAYPOINT_GENES + TECHNIQUE_GENES


class CensusMember(Struct, frozen=True, array_like=True):
    index: int  # its place in the order of breeding; a survivor's index is its rank in the generation before
    family: int  # the rank that its founder had
    birth: BirthRecord | None  # None for a survivor, a founder, and any car of `tuned`
    ending: Ending
    lap_s: float | None
    distance_m: float  # the furthest that it got
    mishap_m: float | None  # where it first left the road, spun, hit something or missed a waypoint


class Census(Struct, frozen=True, kw_only=True):
    generation: int
    settings: Settings  # as they were then
    breeding_seed: int
    trial_seed: int
    lap_limit_s: float
    members: tuple[CensusMember, ...]  # fittest first
    survivors: int = 0  # the members with an index below this are unchanged from the generation before
    families_before: tuple[int, ...] = ()  # the family of each car of the generation before, fittest first
    moves: tuple[Move, ...] = ()  # what `tuned` did to each waypoint
    fittest: dict[str, float] = {}  # the fittest car's figures for each lap, by the names of `Weights`
    waypoints: int
    genes: bytes  # the members' genomes, by index; `tuned` stores only the parent, as the rest follow from the seed
    setups: tuple[Setup, ...] = ()  # one for each of those genomes, unless all are stock

    @property
    def stored_genomes(self) -> list[Genome]:
        table = np.frombuffer(zlib.decompress(self.genes)).reshape(_COLUMNS, self.waypoints, -1).T
        return list(map(Genome.from_table, table, self.setups or repeat(STOCK)))

    def rank_of(self, index: int) -> int:
        """A member's rank, counted from 0."""
        return next(rank for rank, member in enumerate(self.members) if member.index == index)


def packed_genes(genomes: Sequence[Genome]) -> bytes:
    """Genomes as compressed bytes. They are laid out gene by gene, since relatives share most of their genes."""
    return zlib.compress(tables(genomes).T.tobytes(), 1)


def unusual_setups(genomes: Sequence[Genome]) -> tuple[Setup, ...]:
    """The genomes' set-ups, or none if all are stock."""
    setups = tuple(genome.setup for genome in genomes)
    return () if set(setups) <= {STOCK} else setups


def members_of(
    search: Search, outcomes: list[Outcome], families_before: Sequence[int], waypoints: int
) -> tuple[CensusMember, ...]:
    """The members of the generation that the search has just ranked. Without births, each is a founder."""
    members = []
    for rank, index in enumerate(search.ranking(outcomes)):
        birth = search.births[index] if search.births else None
        if search.births:
            family = families_before[birth.main_parent(waypoints) if birth else index]
        else:
            family = 0 if search.moves else rank  # variations on one parent are one family
        lap_s = search.lap_s(outcomes[index]) if outcomes[index].finished else None
        members.append(_member(index, family, birth, outcomes[index], lap_s))
    return tuple(members)


def _member(index: int, family: int, birth: BirthRecord | None, outcome: Outcome, lap_s: float | None) -> CensusMember:
    ending: Ending = "finished" if outcome.finished else "too slow" if outcome.too_slow else "crashed"
    after_mishap = np.flatnonzero(outcome.splits["mishaps"])
    mishap_m = float(after_mishap[0] * SPLIT_M) if len(after_mishap) else None
    return CensusMember(index, family, birth, ending, lap_s, round(outcome.distance_m, 1), mishap_m)


def for_each_lap(outcome: Outcome) -> dict[str, float]:
    """What a fitness of the player's own can count, besides time. Empty unless the car finished."""
    if not outcome.finished:
        return {}
    fields = {"wear": "wear", "contact": "contacts", "air": "air_s", "slide": "slide_s"}
    return {name: float(outcome.splits[field][-1] / outcome.laps_driven) for name, field in fields.items()}


def diversity_m(genomes: Sequence[Genome]) -> float:
    """How far a waypoint's centre lies from that waypoint's mean centre, on average."""
    centres = np.array([genome.waypoints[:, CENTRE] for genome in genomes])
    return float(np.linalg.norm(centres - centres.mean(axis=0), axis=-1).mean())
