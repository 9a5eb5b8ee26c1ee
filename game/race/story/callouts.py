"""What is worth telling one player during a race. `game.drawing.callouts` has the words."""

import math
from collections import deque
from typing import Literal, NamedTuple

import numpy as np

from ai.racecraft.strategy import BALANCED
from ai.trials.mistakes import Mishap
from game.race.events import Erred, Event, LapDone, Passed, PitStop
from game.race.race import Race
from game.race.state import Score
from game.race.tally import GETAWAY_S
from physics.car.aero import WAKE_HALF_WIDTH_M

SHOWN_S = 3.5
QUIET_S, URGENT_QUIET_S = 10.0, 2.5
"""The least time from one call-out to the next, and to the next one that cannot wait."""
LOOK_EVERY_S = 0.5

MISHAP_AHEAD_M = (8.0, 130.0)
"""A mistake is called out if it is between these distances up the road."""
FIGHT_S = 3.0
"""On the last lap, a neighbour in the standings is named if it is this near."""
NEAR_PLACES = 2
"""A stop is called out for the leader, and for a car that was within this many places a little earlier."""
TOW_SHARE, TOW_MS, TOW_LOOKS, BETWEEN_TOWS_S = 0.2, 22.0, 3, 60.0
"""A tow is called out once it has taken this share of the drag, above this speed, for so many looks."""
NEMESIS_GAP_S, NEMESIS_GAIN_S, BETWEEN_WARNINGS_S = 1.5, 0.5, 40.0
"""The nemesis is closing if it is this near behind, and has gained this much within `REMEMBERED_S`."""
REMEMBERED_S = 10.0
IN_SIGHT_M = 50.0
MOST_COPIES = 3

CallOutKind = Literal[
    "you passed",
    "passed you",
    "spin ahead",
    "off ahead",
    "hit ahead",
    "stop",
    "lap to catch",
    "lap to hold",
    "tow",
    "nemesis",
    "is copying",
    "has copied",
]
_MISHAPS: dict[Mishap, CallOutKind] = {Mishap.SPIN: "spin ahead", Mishap.OFF_ROAD: "off ahead", Mishap.HIT: "hit ahead"}


class CallOut(NamedTuple):
    kind: CallOutKind
    rival: Score
    at_s: float
    place: int = 0  # the place that a pass was for; 0 if the two cars are no longer next to each other
    gap_s: float = 0.0
    corner: int = 0  # from 1


class _Look(NamedTuple):
    standings: list[Score]
    gaps_s: list[float]
    tow: float


class Commentator:
    """Give `hear` every event of the race, and call `look` on every frame."""

    def __init__(self, race: Race, score: Score) -> None:
        self._race = race
        self._score = score
        self.said: list[CallOut] = []
        self._looks: deque[_Look] = deque(maxlen=round(REMEMBERED_S / LOOK_EVERY_S))
        self._next_look_s = 0.0
        self._copied: dict[int, Score] = {}  # by corner, a rival that took it on the player's line, out of sight

    @property
    def current(self) -> CallOut | None:
        is_fresh = self.said and self._race.time_s < self.said[-1].at_s + SHOWN_S
        return self.said[-1] if is_fresh and self._score.is_racing else None

    def hear(self, event: Event) -> None:
        race, own = self._race, self._score
        score = race.scores[event.car]
        if isinstance(event, Passed) and own.index in (event.car, event.other):
            self._tell_pass(score, race.scores[event.other])
        elif isinstance(event, Erred) and MISHAP_AHEAD_M[0] < self._up_the_road_m(score) < MISHAP_AHEAD_M[1]:
            self._say(_MISHAPS[event.mishap], score, is_urgent=True)
        elif isinstance(event, PitStop) and score is not own and self._was_near_or_leading(score):
            self._say("stop", score)
        elif isinstance(event, LapDone) and score is own and len(own.laps) == race.laps - 1:
            self._tell_last_lap()

    def look(self) -> None:
        race = self._race
        if race.time_s < self._next_look_s:
            return
        self._next_look_s = race.time_s + LOOK_EVERY_S
        car = race.cars[self._score.index]
        self._looks.append(_Look(race.standings(), race.gaps_s.tolist(), car.tow * (car.speed_ms > TOW_MS)))
        self._look_for_copies()
        if race.time_s > GETAWAY_S + REMEMBERED_S:
            self._look_for_nemesis()
        if race.time_s > GETAWAY_S:
            self._look_for_tow()

    def _say(
        self,
        kind: CallOutKind,
        rival: Score,
        is_urgent: bool = False,
        place: int = 0,
        gap_s: float = 0.0,
        corner: int = 0,
    ) -> None:
        """Add a call-out, unless it comes too soon after the last one."""
        now_s = self._race.time_s
        quiet_s = URGENT_QUIET_S if is_urgent else QUIET_S
        if self._score.is_racing and (not self.said or now_s >= self.said[-1].at_s + quiet_s):
            self.said.append(CallOut(kind, rival, now_s, place, gap_s, corner))

    def _since_s(self, kind: CallOutKind) -> float:
        return self._race.time_s - max((each.at_s for each in self.said if each.kind == kind), default=-math.inf)

    def _up_the_road_m(self, other: Score) -> float:
        """How far up the road another car is, from 0 to a lap's length."""
        stations_m = self._race.cars["lap"]["station_m"]
        return float((stations_m[other.index] - stations_m[self._score.index]) % self._race.track.length_m)

    def _tell_pass(self, winner: Score, loser: Score) -> None:
        standings = self._race.standings()
        place = standings.index(winner) + 1
        if standings.index(loser) != place:  # the loser is no longer just behind the winner
            place = 0
        if winner is self._score:
            self._say("you passed", loser, is_urgent=place == 1, place=place)
        else:
            self._say("passed you", winner, is_urgent=place == 1, place=place)

    def _was_near_or_leading(self, other: Score) -> bool:
        before = self._looks[0].standings if self._looks else self._race.standings()
        return other is before[0] or abs(before.index(other) - before.index(self._score)) <= NEAR_PLACES

    def _tell_last_lap(self) -> None:
        race, own = self._race, self._score
        standings = race.standings()
        place = standings.index(own)
        neighbours = [each for each in standings[max(place - 1, 0) : place + 2] if each is not own and each.is_racing]
        gaps_s = {each: float(abs(race.gaps_s[each.index] - race.gaps_s[own.index])) for each in neighbours}
        rival = min(gaps_s, key=gaps_s.__getitem__, default=None)
        if rival and gaps_s[rival] < FIGHT_S:
            kind: CallOutKind = "lap to catch" if standings.index(rival) < place else "lap to hold"
            self._say(kind, rival, is_urgent=True, gap_s=gaps_s[rival])

    def _look_for_tow(self) -> None:
        tows = [look.tow for look in self._looks][-TOW_LOOKS:]
        if min(tows) > TOW_SHARE and self._since_s("tow") > BETWEEN_TOWS_S:
            self._say("tow", self._race.scores[towing_car(self._race.cars, self._score.index)])

    def _look_for_nemesis(self) -> None:
        for nemesis in (score for score in self._race.scores if score.entrant.is_nemesis and score.is_racing):
            ends = self._looks[0], self._looks[-1]
            before_s, now_s = (look.gaps_s[nemesis.index] - look.gaps_s[self._score.index] for look in ends)
            is_closing = 0 < now_s < NEMESIS_GAP_S and before_s - now_s > NEMESIS_GAIN_S
            if is_closing and self._since_s("nemesis") > BETWEEN_WARNINGS_S:
                self._say("nemesis", nemesis, is_urgent=True, gap_s=now_s)

    def _look_for_copies(self) -> None:
        """A copied corner is called out as the rival takes it or, if that is unseen, when the player gets there."""
        race = self._race
        told = {each.corner for each in self.said if each.corner}
        if len(told) >= MOST_COPIES:
            return
        for rival in filter(self._is_on_copied_line, race.scores):
            corner = self._corner_of(rival)
            ahead_m = self._up_the_road_m(rival)
            if corner and corner not in told:
                self._copied[corner] = rival
                if min(ahead_m, race.track.length_m - ahead_m) < IN_SIGHT_M:
                    self._say("is copying", rival, is_urgent=True, corner=corner)
        corner = self._corner_of(self._score)
        if corner in self._copied and corner not in told:
            self._say("has copied", self._copied[corner], is_urgent=True, corner=corner)

    def _is_on_copied_line(self, score: Score) -> bool:
        if not score.copied_waypoints:
            return False
        pilot = self._race.pilots.pilots[score.index]
        is_on_own_line = score.is_racing and pilot.on_waypoints and pilot.style == BALANCED
        return bool(is_on_own_line and pilot.target in score.copied_waypoints)

    def _corner_of(self, score: Score) -> int:
        """The number of the corner that a car is in, or 0."""
        track = self._race.track
        station_m = self._race.cars[score.index].lap.station_m
        inside = ((station_m - entry_m) % track.length_m <= leave_m - entry_m for entry_m, leave_m in track.corners)
        return next((number for number, is_inside in enumerate(inside, 1) if is_inside), 0)


def towing_car(cars: np.ndarray, index: int) -> int:
    """Of the cars whose wakes a car is in, the nearest."""
    places = cars["x"] + 1j * cars["y"]
    behind = (places - places[index]) * np.exp(-1j * np.arctan2(cars["vy"], cars["vx"]))
    is_in_wake = (behind.real > 0) & (np.abs(behind.imag) < WAKE_HALF_WIDTH_M) & cars["active"]
    return int(np.where(is_in_wake, behind.real, np.inf).argmin())
