"""A race from the lights to the flag."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ai.racecraft import Pilots
from game.race.field import Entrant
from physics.specs import CarModel
from physics.state import Controls
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World
from tracks.track import Track

MAX_LAPS = 99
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


class Race:
    def __init__(self, track: Track, model: CarModel, entrants: Sequence[Entrant], laps: int, damage: bool = True):
        self.track, self.model, self.laps = track, model, laps
        self.world = World(track, model, len(entrants), traffic=True, damage=damage)
        self.cars = self.world.cars[: len(entrants)]
        self.scores = [Score(entrant, i) for i, entrant in enumerate(entrants)]
        self.player = next((score for score in self.scores if score.entrant.is_player), None)
        self.pilots = Pilots(self.world, [entrant.racer for entrant in entrants], laps)
        self.pilots.pilots["driving"] = [not entrant.is_player for entrant in entrants]
        for slot in range(len(entrants)):
            self.world.start(slot, *track.grid_slot(slot))
        self._steps = -COUNTDOWN_S * STEPS_PER_SECOND
        self._completed = self.cars["lap"]["completed"]

    @property
    def time_s(self) -> float:
        """Negative during the countdown."""
        return self._steps * DT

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

    def standings(self) -> list[Score]:
        """Finishers by time, then the rest by distance."""
        distance = self.cars["lap"]["distance_m"].tolist()
        return sorted(self.scores, key=lambda s: (math.inf if s.time_s is None else s.time_s, -distance[s.index]))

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
            pilot.driving, pilot.pace = True, min(pilot.pace, COOL_DOWN_PACE) if score is self.player else pilot.pace

    def _rescue_rivals(self) -> None:
        for score, distance in zip(self.scores, self.cars["lap"]["distance_m"].tolist(), strict=True):
            if distance > score.mark_m or not self.pilots.pilots[score.index].driving:
                score.mark_m, score.marked_s = distance + 10, self.time_s
            elif self.time_s - score.marked_s > RIVAL_GIVES_UP_S:
                self.reset(score)
