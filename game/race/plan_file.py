"""A plan as bytes, to save or to send. They carry the track, the cars and every genome.

See docs/maintaining/formats.md.
"""

from collections.abc import Callable
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from ai.pits.calls import PitGenes
from ai.racecraft.genes import RANGES, NamedGenes, from_names
from ai.racecraft.pilots import Racer
from ai.waypoints.stored import StoredGenome
from assets.files import parse_json
from game.race.plan import FORMAT, Entrant, RacePlan
from tracks.layout import Layout
from tracks.slopes import check_slopes
from tracks.track import GRID_SLOTS, Track

T = TypeVar("T")


class _StoredTrack(Struct, frozen=True):
    id: str
    layout: Layout


class _StoredRacer(Struct, frozen=True):
    genome: StoredGenome
    pace: Annotated[float, Meta(gt=0, le=1)]
    cautious: StoredGenome | None
    reckless: StoredGenome | None
    genes: NamedGenes
    boldness: Annotated[float, Meta(ge=-1, le=1)]
    wet: StoredGenome | None = None
    pit_genes: PitGenes | None = None


class _StoredEntrant(Entrant, frozen=True):
    racer: _StoredRacer | None = None  # type: ignore[assignment]


class _StoredPlan(RacePlan, frozen=True, kw_only=True):
    track: _StoredTrack  # type: ignore[assignment]
    entrants: Annotated[tuple[_StoredEntrant, ...], Meta(min_length=1, max_length=GRID_SLOTS)]


def plan_to_bytes(plan: RacePlan) -> bytes:
    entrants = tuple(
        _recast(entrant, _StoredEntrant, racer=_stored(racer))
        for entrant, racer in zip(plan.entrants, plan.racers, strict=True)
    )
    track = _StoredTrack(plan.track.id, plan.track.layout)
    return msgspec.json.encode(_recast(plan, _StoredPlan, track=track, entrants=entrants))


def plan_from_bytes(content: bytes) -> RacePlan:
    """Reading a plan runs no code. Racing it runs the bot files that it names, so check those first."""
    stored = parse_json(content, "the race plan", _StoredPlan, FORMAT)
    check_slopes(stored.track.layout)
    entrants = tuple(_recast(each, Entrant, racer=each.racer and _racer(each.racer)) for each in stored.entrants)
    return _recast(stored, RacePlan, track=Track(stored.track.id, stored.track.layout), entrants=entrants)


def _recast(source: Struct, kind: Callable[..., T], **changes: object) -> T:
    """The same fields, with some changed, in another type."""
    return kind(**asdict(source) | changes)


def _stored(racer: Racer) -> _StoredRacer:
    """Its genes are written out in full and not rounded, so the race does not depend on what is shipped."""
    cautious, reckless, wet = (
        StoredGenome.of(each) if each else None for each in (racer.cautious, racer.reckless, racer.wet)
    )
    genes = dict(zip(RANGES, racer.racecraft.tolist(), strict=True))
    genome = StoredGenome.of(racer.genome)
    return _StoredRacer(genome, racer.pace, cautious, reckless, genes, racer.boldness, wet, racer.calls)


def _racer(stored: _StoredRacer) -> Racer:
    cautious, reckless, wet = (each.genome if each else None for each in (stored.cautious, stored.reckless, stored.wet))
    genes = from_names(stored.genes)
    return Racer(stored.genome.genome, stored.pace, cautious, reckless, genes, stored.boldness, wet, stored.pit_genes)
