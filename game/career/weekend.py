"""A career's weekend on the track: the grid, and the modes for practice, qualifying and the race."""

import math
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from ai.library import Driver
from ai.rivals.lineage import Request
from ai.trials.fitness import Style
from game.career.lines import lap_of
from game.career.seasons import after_race, with_season
from game.career.stars import STARS
from game.career.state import Career, course_key
from game.race.events import Event, PlayerLap
from game.race.field.grid import Seat, player_entrants
from game.race.field.roster import FIERY, STEADY, WARY, Temperament
from game.race.field.stock import Stock
from game.race.mode import Coaching, Mode, Occasion
from game.race.modes.trial import trial_plan
from game.race.plan import Entrant, RacePlan
from game.race.race import Race
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.open_save import OpenSave
from game.storage.store import Save
from physics.course import Conditions
from physics.specs import CarModel

MATES_TEMPERAMENTS: dict[Style, Temperament] = {"cautious": WARY, "balanced": STEADY, "reckless": FIERY}


class Slot(NamedTuple):
    entrant: Entrant
    lap_s: float  # in qualifying; infinite without a time


def grid(career: Career, drives: bool = True) -> list[Slot]:
    """The grid in order of flying laps, the quickest on pole. A player who has not qualified is last."""
    season = career.current
    course = season.course
    gifts = set(career.gifts.get(course_key(course), ()))
    slots = []
    for rival in career.rivals:
        line = rival.line_for(course)
        entrant = replace(
            _entrant(rival.name, rival.livery, course.model, line, rival.temperament),
            nature=rival.traits,
            is_nemesis=career.nemesis is not None and career.nemesis.name == rival.name,
            copied_waypoints=tuple(index for index, waypoint in enumerate(line.waypoints) if waypoint in gifts),
        )
        slots.append(Slot(entrant, lap_of(line)))

    mate = career.mate
    line = mate.line_for(course)
    temperament = MATES_TEMPERAMENTS.get(mate.style, STEADY)
    entrant = _entrant(mate.name, career.identity.mates_livery, course.model, line, temperament)
    slots.append(Slot(replace(entrant, is_guest=True), lap_of(line)))
    if drives:
        (player,) = player_entrants(course.track, [Seat(course.model)], career.identity)
        slots.append(Slot(player, season.qualifying_s or math.inf))
    return sorted(slots, key=lambda slot: slot.lap_s)


def _entrant(name: str, livery: int, model: CarModel, line: Driver, temperament: Temperament) -> Entrant:
    racer = temperament.racer(line.genome)
    return Entrant(name, livery, model, racer=racer, generation=line.generation, temperament=temperament.name)


def _with_wet_lines(career: Career, slots: list[Slot]) -> list[Entrant]:
    """The entrants, where each driver with a lap time has a stock line for the wet, of its own nature and pace."""
    stock = Stock(career.current.course)
    call_signs = {rival.name: rival.call_sign for rival in career.rivals}
    timed = [slot for slot in slots if not slot.entrant.is_player and slot.lap_s < math.inf]
    requests = [Request(call_signs.get(entrant.name, ""), lap_s / stock.lap_s) for entrant, lap_s in timed]
    wet = dict(zip(timed, stock.wet_lines(requests), strict=True))
    entrants = []
    for slot in slots:
        racer = slot.entrant.racer
        entrants.append(replace(slot.entrant, racer=racer._replace(wet=wet.get(slot)) if racer else None))
    return entrants


class Practice(Mode):
    """Laps alone on the coming round's track."""

    coaching: ClassVar[Coaching] = "on"

    def __init__(self, file: OpenSave[Career]) -> None:
        self.file = file

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        return trial_plan(self.file.state.current.course, self.file.state.identity)


class Qualifying(Practice):
    """The first lap without a cut sets the player's place on the grid."""

    coaching = "as chosen"

    def hear(self, race: Race, event: Event) -> Save | None:
        if isinstance(event, PlayerLap) and event.counts and not self.is_finished(race):
            return self.file.step_to(with_season(self.file.state, qualifying_s=round(event.lap.time_s, 3)))
        return None

    def is_finished(self, race: Race) -> bool:
        return self.file.state.current.qualifying_s is not None


class CareerRound(Mode):
    """The coming round's race. If it is restarted and finished, the new result replaces the old, but stars stay."""

    def __init__(self, file: OpenSave[Career], drives: bool) -> None:
        self._file = file
        self._drives = drives
        self._before = file.state

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        career = self._before = replace(self._before, stars=self._file.state.stars)  # keep earlier tries' stars
        season = career.current
        day = season.cup.day(len(season.results))
        slots = grid(career, self._drives)
        entrants = [slot.entrant for slot in slots]
        return RacePlan(
            track=season.track,
            conditions=Conditions(weather=day.weather),
            light=day.light,
            stops=day.stops,
            laps=season.cup.laps(len(season.results)),
            damage=season.cup.damage,
            seed=career.seed + 100 * season.number + len(season.results),
            entrants=tuple(entrants if day.weather == "dry" else _with_wet_lines(career, slots)),
        )

    def result(self, race: Race) -> Save:
        return self._file.step_to(after_race(self._before, race))

    def occasion(self, race: Race) -> Occasion:
        """A star is only announced once no car that is still racing can take it away."""
        before, after = self._before.current, self._file.state.current
        title = f"{before.cup.name} · Round {len(before.results) + 1} of {len(before.cup.rounds)}"
        stars = (STARS[star] for star in after.new_stars)
        prizes = [star.task for star in stars if race.over or (race.settled and not star.depends_on_others)]
        had_stand_in = race.player and race.player.laps_stood_in
        note = "No stars for driving, as the autopilot had your car" if had_stand_in else ""
        return Occasion(title, prizes, team=True, note=note, is_a_break=after.over)
