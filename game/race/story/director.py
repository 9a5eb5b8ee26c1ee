"""Choosing whom to show, and from which camera, in a replay or a race that is only watched."""

from itertools import cycle, pairwise
from typing import Literal, NamedTuple

from game.race.state import RaceState, Score

Camera = Literal["chase", "close", "trackside", "helicopter"]

START_S = 7.0
"""The start is shown from above until this time."""
SHOT_S = 5.0
FIGHT_S = 1.2
"""Two cars that are further apart than this are not fighting."""
PLACE_S, OWN_S, LOYALTY_S = 0.04, 0.6, 0.15
"""A fight counts as this much wider for each place down the order, and this much closer if it has a car of the
player's in it, and if it is on show already."""
FLAG_FROM_S, FLAG_UNTIL_S = 5.0, 2.0
"""The leader, and a car of the player's, are shown from this long before their finish until this long after it."""
_SLOWEST_MS = 10.0
_CAMERAS: tuple[Camera, ...] = ("close", "trackside", "chase", "trackside", "close", "helicopter")


class CameraShot(NamedTuple):
    camera: Camera
    car: Score
    attacker: Score | None = None  # the car that is fighting it from behind


class Director:
    def __init__(self, race: RaceState) -> None:
        self._race = race
        self._cameras = cycle(_CAMERAS)
        self._shot: CameraShot | None = None
        self._cut_s = 0.0  # when the last shot of a fight began

    def look(self) -> CameraShot:
        """Call on every frame."""
        race, shot = self._race, self._shot
        standings = race.standings()
        if race.time_s < START_S:
            own = (score for score in standings if _is_own(score))
            wanted = CameraShot("helicopter", next(own, race.scores[len(race.scores) // 4]))
        elif finisher := next(filter(self._is_at_flag, [standings[0], *filter(_is_own, standings)]), None):
            wanted = CameraShot("trackside", finisher)
        elif shot and 0 <= race.time_s - self._cut_s < SHOT_S and (shot.car.is_racing or not standings[-1].is_racing):
            return shot
        else:
            wanted = CameraShot(next(self._cameras), *self._closest_fight(standings))
            self._cut_s = race.time_s
        self._shot = wanted
        return wanted

    def _is_at_flag(self, score: Score) -> bool:
        race = self._race
        car = race.cars[score.index]
        to_flag_m = race.laps * race.track.length_m - car.lap.distance_m
        speed_ms = max(car.speed_ms, _SLOWEST_MS)
        is_on_show = self._shot == CameraShot("trackside", score)
        reach_m = FLAG_FROM_S * speed_ms * (2 if is_on_show else 1)  # so that slowing down does not end the shot
        return not score.retired and -FLAG_UNTIL_S * speed_ms < to_flag_m < reach_m

    def _closest_fight(self, standings: list[Score]) -> tuple[Score, Score | None]:
        """The car that is ahead in the closest fight, and its attacker.

        With no fight, it is a car of the player's or else the first that is still racing, and no attacker.
        """
        race = self._race
        racing = [score for score in standings if score.is_racing and not race.cars[score.index].lap.pitting]
        on_show = {self._shot.car, self._shot.attacker} if self._shot else set()
        widths_s = {}
        for place, pair in enumerate(pairwise(racing)):
            if (gap_s := gap_between_s(race, *pair)) < FIGHT_S:
                favour_s = OWN_S * any(map(_is_own, pair)) + LOYALTY_S * (on_show == set(pair))
                widths_s[pair] = gap_s + PLACE_S * place - favour_s
        if widths_s:
            return min(widths_s, key=widths_s.__getitem__)
        return next(filter(_is_own, racing), (racing or standings)[0]), None


def gap_between_s(race: RaceState, first: Score, second: Score) -> float:
    """How long the second car takes to get to where the first is. It is negative if the second is ahead."""
    ahead, behind = race.cars[first.index], race.cars[second.index]
    return float((ahead.lap.distance_m - behind.lap.distance_m) / max(behind.speed_ms, _SLOWEST_MS))


def _is_own(score: Score) -> bool:
    return score.entrant.is_player or score.entrant.is_guest
