"""A tournament: drivers and bots race each track from every grid slot in turn, for points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from ai.bots.bot import AnyDriver
from ai.library import Driver
from assets.files import InputError, write_file
from game.liveries import GUEST_LIVERIES
from game.race.field.grid import guest_entrant
from game.race.field.guests import Namesakes
from game.race.plan import Entrant, RacePlan
from game.race.points import POINTS
from game.race.race import Race
from game.race.replays.recording import Recorder
from game.race.replays.saved import REPLAY
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MOST_ENTRIES = 120


@dataclass
class TournamentRow:
    """One entry's tournament so far."""

    driver: str
    points: int = 0
    wins: int = 0
    races: int = 0
    retirements: int = 0
    places: list[int] = field(default_factory=list)


class Finisher(NamedTuple):
    """How one entry's heat ended."""

    name: str
    reached_flag: bool
    retired: str  # why it retired; empty if it did not


def run_heat(heat: RacePlan, replay_path: Path) -> list[Finisher]:
    """Race a heat and write its replay. Returns the entries in the order of the result."""
    race = Race(heat)
    recorder = Recorder(race)
    while not race.over:
        race.step()
        recorder.step()
    write_file(replay_path, REPLAY.encode(recorder.replay()))
    return [Finisher(score.entrant.name, score.time_s is not None, score.retired) for score in race.standings()]


class Tournament:
    """`entries` are by name and then by track. An entry that cannot race a track sits it out, as `problems` says."""

    def __init__(self, entries: dict[str, dict[Track, AnyDriver]], model: CarModel, laps: int, seed: int) -> None:
        self.problems: list[str] = []
        self._entries = entries
        self._model = model
        self._laps = laps
        self._seed = seed
        self._rows = {name: TournamentRow(name) for name in entries}

    def heats(self, track: Track) -> Iterator[RacePlan]:
        """The races on one track: a round for each grid slot.

        If there are more entries than a grid holds, each round shuffles them into equal heats.
        """
        entrants = list(self._entrants(track))
        count = math.ceil(len(entrants) / GRID_SLOTS)
        for turn in range(min(len(entrants), GRID_SLOTS)):
            seed = self._seed + turn
            order = entrants[turn:] + entrants[:turn] if count == 1 else Random(seed).sample(entrants, len(entrants))
            for first in range(count):
                yield RacePlan(track=track, laps=self._laps, seed=seed, entrants=tuple(order[first::count]))

    def score(self, heat: RacePlan, result: list[Finisher]) -> None:
        """Only a car that reaches the flag scores."""
        for place, finisher in enumerate(result, 1):
            row = self._rows[finisher.name]
            row.races += 1
            if finisher.reached_flag:
                row.points += POINTS[place - 1]
                row.wins += place == 1
                row.places.append(place)
            if finisher.retired:
                row.retirements += 1
                self._note(f"{finisher.name} retired on {heat.track.id}: {finisher.retired}")

    def standings(self) -> list[TournamentRow]:
        """A tie goes to the better results."""
        return sorted(self._rows.values(), key=lambda row: (-row.points, sorted(row.places)))

    def _entrants(self, track: Track) -> Iterator[Entrant]:
        """The entries that can race a track on their own waypoints or code. None borrows a stock line."""
        course = Course(track, self._model)
        namesakes = Namesakes()
        for index, (name, drivers) in enumerate(self._entries.items()):
            driver = drivers[track]
            if isinstance(driver, Driver) and not namesakes.driver_for_track(course, driver):
                self._note(f"{name} sits out {track.id}: it was bred for {driver.track}")
                continue
            livery = GUEST_LIVERIES[index % len(GUEST_LIVERIES)]
            try:
                entrant = guest_entrant(namesakes, course, driver, name, livery)
            except InputError as error:
                self._note(f"{name} sits out {track.id}: {error}")
                continue
            if entrant.line == "borrowed":
                self._note(f"{name} sits out {track.id}: it cannot get round in the {self._model.id} car")
            else:
                yield entrant

    def _note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
