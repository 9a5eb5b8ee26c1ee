"""A tournament: drivers and bots race each track from every grid slot in turn, for points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from ai.bots.bot import DriverOrBot
from ai.library import Driver
from assets.files import InputError
from game.liveries import GUEST_LIVERIES
from game.race.field.grid import Entrant, pick_field
from game.race.field.guests import driver_for_track
from game.race.modes.championship import POINTS
from game.race.race import Race
from game.race.replays.recording import Recorder, Replay
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MOST_ENTRIES = 120


@dataclass
class Tally:
    """One entry's tournament so far."""

    driver: str
    points: int = 0
    wins: int = 0
    races: int = 0
    retirements: int = 0
    places: list[int] = field(default_factory=list)


class Heat(NamedTuple):
    track: Track
    grid: list[Entrant]
    seed: int


class Tournament:
    """`entries` are by name, and then by track. One that cannot race a track sits it out, in `problems`."""

    def __init__(self, entries: dict[str, dict[Track, DriverOrBot]], model: CarModel, laps: int, seed: int) -> None:
        self.problems: list[str] = []
        self._entries = entries
        self._model = model
        self._laps = laps
        self._seed = seed
        self._tallies = {name: Tally(name) for name in entries}

    def heats(self, track: Track) -> Iterator[Heat]:
        """More entries than a grid holds are shuffled into equal heats, for each of as many rounds as it has slots."""
        entrants = list(self._entrants(track))
        count = math.ceil(len(entrants) / GRID_SLOTS)
        for turn in range(min(len(entrants), GRID_SLOTS)):
            seed = self._seed + turn
            order = entrants[turn:] + entrants[:turn] if count == 1 else Random(seed).sample(entrants, len(entrants))
            yield from (Heat(track, order[first::count], seed) for first in range(count))

    def run(self, heat: Heat) -> Replay:
        """Only a car that reaches the flag scores."""
        race = Race(heat.track, self._model, heat.grid, self._laps, seed=heat.seed)
        recorder = Recorder(race)
        while not race.over:
            race.step()
            recorder.step()
        for place, score in enumerate(race.standings(), 1):
            tally = self._tallies[score.entrant.name]
            tally.races += 1
            if score.time_s is not None:
                tally.points += POINTS[place - 1]
                tally.wins += place == 1
                tally.places.append(place)
            if score.retired:
                tally.retirements += 1
                self._note(f"{score.entrant.name} retired on {heat.track.id}: {score.retired}")
        return recorder.replay()

    def standings(self) -> list[Tally]:
        """A tie goes to the better results."""
        return sorted(self._tallies.values(), key=lambda tally: (-tally.points, sorted(tally.places)))

    def _entrants(self, track: Track) -> Iterator[Entrant]:
        """Nobody is lent a stock line."""
        for index, (name, selves) in enumerate(self._entries.items()):
            driver = selves[track]
            if isinstance(driver, Driver) and not driver_for_track(Course(track, self._model), driver):
                self._note(f"{name} sits out {track.id}: it was bred for {driver.track}")
                continue
            try:
                (entrant,) = pick_field(track, self._model, 0, guests=[driver])
            except InputError as error:
                self._note(f"{name} sits out {track.id}: {error}")
                continue
            if entrant.line == "borrowed":
                self._note(f"{name} sits out {track.id}: it cannot get round in the {self._model.id} car")
            else:
                yield replace(entrant, name=name, livery=GUEST_LIVERIES[index % len(GUEST_LIVERIES)])

    def _note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
