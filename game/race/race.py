"""A race from the lights to the flag."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ai.racecraft import Intent, Pilots
from game.race.field import Entrant
from physics.specs import CarModel
from physics.state import Controls
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World
from tracks.track import Track

MAX_LAPS = 99
ENDLESS = 10**6
"""The laps of a race that has no flag."""
COUNTDOWN_S = 3
HARD_CONTACT_MS = 3.0
RESET_HOLD_S = 1.5
RIVAL_GIVES_UP_S = 15.0
"""A rival that has got no further for this long takes the same reset as the player."""
COOL_DOWN_PACE = 0.75
SLOWEST_AVERAGE_MS = 3.0
"""A race without a player ends for those who cannot average this."""


@dataclass
class Score:
    """One car's race."""

    entrant: Entrant
    index: int  # in the world, and on the grid
    laps: list[tuple[float, bool]] = field(default_factory=list)  # time, and whether it was driven without a cut
    time_s: float | None = None  # penalties included
    penalty_s: float = 0.0
    resets: int = 0
    hard_contacts: int = 0
    held_until_s: float = 0.0
    mark_m: float = -math.inf
    marked_s: float = 0.0

    @property
    def best_s(self) -> float | None:
        return min((time for time, valid in self.laps if valid), default=None)


class RaceState(ABC):
    """All that can be seen or heard of a race, whether it is being driven or replayed."""

    def __init__(self, track: Track, model: CarModel, entrants: Sequence[Entrant], laps: int, cars: np.ndarray):
        self.track, self.model, self.laps = track, model, laps
        self.cars = cars[: len(entrants)]
        self.scores = [Score(entrant, i) for i, entrant in enumerate(entrants)]
        self.players = [score for score in self.scores if score.entrant.is_player]
        self.player = self.players[0] if self.players else None
        self.gaps_s = np.zeros(len(entrants))
        """For each car, how long ago the leader was where it is now."""

    @property
    @abstractmethod
    def time_s(self) -> float:
        """Negative during the countdown."""

    @property
    @abstractmethod
    def fastest_ms(self) -> float: ...

    @abstractmethod
    def intent(self, index: int) -> Intent | None: ...

    def standings(self) -> list[Score]:
        """Finishers by time, then the rest by distance."""
        distance = self.cars["lap"]["distance_m"].tolist()
        return sorted(self.scores, key=lambda s: (math.inf if s.time_s is None else s.time_s, -distance[s.index]))


class Race(RaceState):
    def __init__(self, track: Track, model: CarModel, entrants: Sequence[Entrant], laps: int, damage: bool = True):
        self.world = World(track, model, len(entrants), traffic=True, damage=damage)
        super().__init__(track, model, entrants, laps, self.world.cars)
        self.pilots = Pilots(self.world, [entrant.racer for entrant in entrants], laps)
        self.pilots.pilots["driving"] = [not entrant.is_player for entrant in entrants]
        for slot in range(len(entrants)):
            self.world.start(slot, *track.grid_slot(slot))
        self._steps = -COUNTDOWN_S * STEPS_PER_SECOND
        self._completed = self.cars["lap"]["completed"]
        self._front_m, self._front_s = [float(self.cars["lap"]["distance_m"].max())], [0.0]

    @property
    def time_s(self) -> float:
        return self._steps * DT

    @property
    def fastest_ms(self) -> float:
        return self.pilots.fastest_ms

    def intent(self, index: int) -> Intent:
        return self.pilots.intent(index)

    @property
    def over(self) -> bool:
        out_of_time = not self.player and self.time_s > self.laps * self.track.length_m / SLOWEST_AVERAGE_MS
        return out_of_time or all(score.time_s is not None for score in self.scores)

    def step(self, controls: Controls | None = None) -> None:
        """Advance by `DT`, with the player's controls if there is a player."""
        self._steps += 1
        if self._steps <= 0:
            return
        if controls and self.player:
            self.world.control(self.player.index, controls)
        self.pilots.drive()
        now = self.time_s
        for score in self.scores:
            if now < score.held_until_s:
                self.world.control(score.index, Controls())
        self.world.step()
        for contact in self.world.contacts:
            for score in (self.scores[contact.first], self.scores[contact.second]):
                score.hard_contacts += contact.closing_ms > HARD_CONTACT_MS and score.time_s is None
        self.world.contacts.clear()
        for score, completed in zip(self.scores, self._completed.tolist(), strict=True):
            if completed > len(score.laps) and score.time_s is None:
                self._complete_lap(score)
        if self._steps % STEPS_PER_SECOND == 0:
            self._rescue_rivals()
        if self._steps % (STEPS_PER_SECOND // 2) == 0:
            self._time_gaps()

    def reset(self, score: Score) -> None:
        """Put a car on the centre line, no further on than where it left the road, and hold it there a moment."""
        if self.time_s <= score.held_until_s:
            return
        lap = self.cars[score.index].lap
        distance = min(lap.distance_m, lap.left_road_m) - 1
        others = np.arange(len(self.cars)) != score.index
        x, y = self.cars["x"][others], self.cars["y"][others]
        for _ in range(100):
            spot = self.track.pose_at(distance)
            if not (np.hypot(x - spot.x, y - spot.y) < 6).any():
                break
            distance -= 2
        self.world.move(score.index, distance)
        score.resets += 1
        score.held_until_s = score.marked_s = self.time_s + RESET_HOLD_S

    def _complete_lap(self, score: Score) -> None:
        lap = self.cars[score.index].lap
        score.laps.append((float(lap.last_s), bool(lap.last_valid)))
        score.penalty_s = float(lap.penalty_s)
        if len(score.laps) == self.laps:
            score.time_s = float(lap.started_s) + score.penalty_s
            pilot = self.pilots.pilots[score.index]
            pilot.driving, pilot.pace = True, min(pilot.pace, COOL_DOWN_PACE) if score.entrant.is_player else pilot.pace

    def _time_gaps(self) -> None:
        distances = self.cars["lap"]["distance_m"]
        if (front := float(distances.max())) > self._front_m[-1]:
            self._front_m.append(front)
            self._front_s.append(self.time_s)
        passed = max(bisect_left(self._front_m, distances.min()) - 1, 0)
        del self._front_m[:passed], self._front_s[:passed]
        self.gaps_s = self.time_s - np.interp(distances, self._front_m, self._front_s)

    def _rescue_rivals(self) -> None:
        for score, distance in zip(self.scores, self.cars["lap"]["distance_m"].tolist(), strict=True):
            if distance > score.mark_m or not self.pilots.pilots[score.index].driving:
                score.mark_m, score.marked_s = distance + 10, self.time_s
            elif self.time_s - score.marked_s > RIVAL_GIVES_UP_S:
                self.reset(score)
