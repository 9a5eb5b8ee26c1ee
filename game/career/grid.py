"""The coming round's grid, and its race."""

import math
from typing import NamedTuple

from ai.library import Driver
from ai.racecraft import Racer
from ai.trials.fitness import Style
from game.career.lines import lap_of
from game.career.state import Career
from game.race.field.grid import Entrant, player_entrants
from game.race.field.roster import FIERY, ROSTER, STEADY, WARY, Temperament
from game.race.race import Race
from game.race.setup import RaceSetup

MATES_TEMPERAMENTS: dict[Style, Temperament] = {"cautious": WARY, "balanced": STEADY, "reckless": FIERY}


class Slot(NamedTuple):
    entrant: Entrant
    lap_s: float  # in qualifying; infinite without one


def round_setup(career: Career, drives: bool = True) -> RaceSetup:
    """Its `entrants` are the player alone, as in practice."""
    season = career.current
    cup = season.cup
    track = season.track
    seed = career.seed + 100 * season.number + len(season.results)
    players = 1 if drives else 0
    return RaceSetup(
        track, cup.model, cup.laps(track), 0, seed=seed, damage=cup.damage, players=players, identity=career.identity
    )


def grid(career: Career, drives: bool = True) -> list[Slot]:
    """By flying laps, the quickest on pole. A player who has not qualified is last."""
    season = career.current
    track = season.track
    slots = [
        _slot(rival.name, rival.livery, rival.lines[track.id], ROSTER[rival.nature].temperament)
        for rival in career.rivals
    ]
    mate = career.mate
    temperament = MATES_TEMPERAMENTS.get(mate.style, STEADY)
    slots.append(_slot(mate.name, career.identity.mates_livery, mate.lines[track.id], temperament, is_mate=True))
    if drives:
        (player,) = player_entrants(track, [season.cup.model], career.identity)
        slots.append(Slot(player, season.qualifying_s or math.inf))
    return sorted(slots, key=lambda slot: slot.lap_s)


def _slot(name: str, livery: int, line: Driver, temperament: Temperament, is_mate: bool = False) -> Slot:
    racer = Racer(line.genome, genes=temperament.genes, boldness=temperament.boldness)
    entrant = Entrant(name, livery, racer, generation=line.generation, temperament=temperament.name, is_guest=is_mate)
    return Slot(entrant, lap_of(line))


def round_race(career: Career, drives: bool = True) -> Race:
    setup = round_setup(career, drives)
    entrants = [slot.entrant for slot in grid(career, drives)]
    return Race(setup.track, setup.model, entrants, setup.laps, setup.damage, setup.seed)
