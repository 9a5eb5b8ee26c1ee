"""What can be seen of a race: its cars, its scores and its standings."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ai.racecraft.pilots import Aim, Intent
from ai.rivals.traits import Traits, traits_of
from game.race.events import Event
from game.race.plan import Entrant, Light, WaypointPilot
from physics.course import Course
from physics.road.dust import Dust
from physics.road.sky import Sky
from physics.road.water import Water
from physics.specs import CarModel
from physics.state import Compound
from tracks.track import Track


@dataclass(eq=False)
class Score:
    """One car's race."""

    entrant: Entrant
    index: int  # in the world, and on the grid
    laps: list[tuple[float, bool]] = field(default_factory=list)  # time, and whether it was driven without a cut
    lap_ends_s: list[float] = field(default_factory=list)  # the race's time at the end of each
    time_s: float | None = None  # penalties included
    penalty_s: float = 0.0
    resets: int = 0
    resets_this_lap: int = 0
    stints: list[Compound] = field(default_factory=lambda: ["standard"])  # the tyres of each stint so far
    stops_s: list[float] = field(default_factory=list)  # the race's time at the end of each pit stop
    retired: str = ""  # why it stopped, if it has
    retired_s: float | None = None
    hard_contacts: int = 0
    passes: int = 0
    mistakes: int = 0
    on_waypoints: float = 0.0  # the share of its race in which it steered at its waypoints
    has_stand_in: bool = False  # a pilot drives this player's car for now
    laps_stood_in: set[int] = field(default_factory=set)  # the laps, from 1, of which a stand-in drove any part
    held_until_s: float = 0.0  # after a reset, the race's time at which it may drive again
    copied_waypoints: tuple[int, ...] = ()  # the waypoints of its line that came from the player's lap
    mark_m: float = -math.inf  # the distance that it must pass to count as making progress
    marked_s: float = 0.0  # when it last made progress

    @property
    def is_racing(self) -> bool:
        return self.time_s is None and not self.retired

    @property
    def best_s(self) -> float | None:
        return min((time for time, valid in self.laps if valid), default=None)


class RaceState(ABC):
    """All that can be seen or heard of a race, whether it is being driven or replayed."""

    def __init__(self, track: Track, entrants: Sequence[Entrant], laps: int, cars: np.ndarray):
        self.track = track
        self.models = [entrant.model for entrant in entrants]
        self.classes = list(dict.fromkeys(self.models))
        """The different cars on the grid."""
        self.laps = laps
        self.cars = cars[: len(entrants)]
        self.scores = [
            Score(entrant, i, copied_waypoints=entrant.copied_waypoints) for i, entrant in enumerate(entrants)
        ]
        self.players = [score for score in self.scores if score.entrant.is_player]
        self.player = self.players[0] if self.players else None
        self.gaps_s = np.zeros(len(entrants))
        """For each car, how long ago the leader was where it is now."""
        self.dust: Dust | None = None
        self.venue = track
        """The track as it stands today, with its pits open if there are stops."""
        self.sky: Sky | None = None
        self.water: Water | None = None
        self.light: Light = "day"
        self.has_damage = True

    @property
    def has_stops(self) -> bool:
        return self.venue.has_open_pits

    @property
    def tyres_matter(self) -> bool:
        """Whether the race has rain or stops, so that grip changes as the race goes on."""
        return bool(self.sky) or self.has_stops

    @property
    def rain(self) -> float:
        """How hard it is raining, from 0 to 1."""
        return float(self.sky.rain(self.time_s)) if self.sky else 0.0

    @property
    def mixed(self) -> bool:
        return len(self.classes) > 1

    def course_of(self, score: Score) -> Course:
        """The track with one entrant's car, for looking up its records and its champion."""
        return Course(self.track, score.entrant.model)

    @property
    @abstractmethod
    def time_s(self) -> float:
        """Negative during the countdown."""

    @property
    @abstractmethod
    def fastest_ms(self) -> float:
        """The highest speed on any racing line, from which a steady camera chooses its zoom."""

    @abstractmethod
    def intent(self, index: int) -> Intent | None:
        """What a car's pilot is trying to do, if that is known."""

    def aim(self, index: int) -> Aim | None:
        """What a car's pilot steers at, if that is known and is not its target."""
        return None

    def traits(self, score: Score) -> Traits | None:
        """The traits of a rival's present line, compared with the lines of the other rivals in the same car."""
        rivals = (each for each in self.scores if isinstance(each.entrant.driven_by, WaypointPilot))
        intents = {each: self.intent(each.index) for each in rivals if each.entrant.model == score.entrant.model}
        lines = {each: intent.line for each, intent in intents.items() if intent}
        natures = tuple(each.entrant.nature for each in lines)
        return traits_of(self.track, tuple(lines.values()), natures).get(lines[score]) if score in lines else None

    def standings(self) -> list[Score]:
        """Finishers by time, then the rest by distance, and those that have retired last."""
        distances_m = self.cars["lap"]["distance_m"].tolist()

        def rank(score: Score) -> tuple[float, bool, float]:
            time_s = math.inf if score.time_s is None else score.time_s
            return time_s, bool(score.retired), -distances_m[score.index]

        return sorted(self.scores, key=rank)

    def class_standings(self, model: CarModel) -> list[Score]:
        """The standings of the cars of one model."""
        return [score for score in self.standings() if self.models[score.index] == model]

    def class_place(self, score: Score) -> int:
        """A car's place, from 1, among the cars of the same model."""
        return self.class_standings(self.models[score.index]).index(score) + 1


class SteppedRace(RaceState):
    """Cars that are being driven, and not replayed: a race, or a match in the Arena."""

    @abstractmethod
    def step(self) -> list[Event]:
        """Advance by `DT`, and return what happened."""

    def is_ready(self, within_s: float) -> bool:
        """Whether the next step can be taken without waiting longer than this for a bot."""
        return True
