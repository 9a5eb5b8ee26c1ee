"""Keeping a race's scores from what its cars have done: laps, cuts, contacts, passes and mistakes."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from ai.racecraft.state import Pilot
from ai.trials.mistakes import Mishap
from assets.records import Array
from game.race.events import Cut, Erred, Event, Finished, LapDone, Touched
from game.race.state import RaceState, Score
from game.race.stepping import Marshal
from game.race.tally import Passes
from physics.road.laps import CUT_PENALTY_S, CUT_PENALTY_S_PER_M
from physics.space import Contact
from physics.units import DT

HARD_CONTACT_MS = 3.0
"""Two cars that meet at more than this closing speed have had a hard contact."""


class Scorer:
    """Each method changes the scores as it yields the events that go with the change."""

    def __init__(self, race: RaceState, marshals: Array[Marshal], pilots: Array[Pilot]) -> None:
        self._scores, self._cars, self._laps = race.scores, race.cars, race.laps
        self._marshals = marshals
        self._passes = Passes(len(race.scores))
        self._announced_penalties_s = [0.0] * len(race.scores)
        # Views, which each step of the world updates.
        self._distances_m = race.cars["lap"]["distance_m"]
        self._laps_completed = race.cars["lap"]["completed"]
        self._penalties_s = race.cars["lap"]["penalty_s"]
        self._mistakes = marshals["mistakes"]["count"]
        self._waypoint_steps = pilots["waypoint_steps"]

    def contacts(self, contacts: list[Contact]) -> Iterator[Event]:
        for contact in contacts:
            for score in (self._scores[contact.first], self._scores[contact.second]):
                if contact.closing_ms > HARD_CONTACT_MS and score.time_s is None:
                    score.hard_contacts += 1
            yield Touched(*contact)

    def laps(self, step: int) -> Iterator[Event]:
        for score, completed in zip(self._scores, self._laps_completed.tolist(), strict=True):
            if completed > len(score.laps) and score.time_s is None:
                yield from self._complete_lap(score, step)

    def cuts(self) -> Iterator[Event]:
        penalties_s = self._penalties_s.tolist()
        for index, (now_s, before_s) in enumerate(zip(penalties_s, self._announced_penalties_s, strict=True)):
            if now_s > before_s and self._scores[index].time_s is None:
                yield Cut(index, CUT_PENALTY_S + self._cars[index].lap.charged_m * CUT_PENALTY_S_PER_M)
        self._announced_penalties_s = penalties_s

    def tally(self, step: int) -> Iterator[Event]:
        """Passes and mistakes. Call it a few times a second."""
        racing = [score.is_racing for score in self._scores]
        on_track = np.array(racing) & ~self._cars["lap"]["pitting"]
        made = self._passes.look(step * DT, self._distances_m, on_track)
        yield from (each for each in made if racing[each.car])
        passes = self._passes.counts.tolist()
        mistakes = self._mistakes.tolist()
        waypoint_steps = self._waypoint_steps.tolist()
        for score in compress(self._scores, racing):
            score.passes = passes[score.index]
            if mistakes[score.index] > score.mistakes:
                yield Erred(score.index, Mishap(self._marshals[score.index].mishap))
            score.mistakes = mistakes[score.index]
            score.on_waypoints = waypoint_steps[score.index] / step

    def _complete_lap(self, score: Score, step: int) -> Iterator[Event]:
        lap = self._cars[score.index].lap
        score.laps.append((float(lap.last_s), bool(lap.last_valid)))
        score.lap_ends_s.append(float(lap.started_s))
        score.penalty_s = float(lap.penalty_s)
        score.resets_this_lap = 0
        yield LapDone(score.index, *score.laps[-1])
        if len(score.laps) == self._laps:
            yield from self.tally(step)
            score.time_s = float(lap.started_s) + score.penalty_s
            yield Finished(score.index)
