"""What earns a star. "You" are the player or, for a player who only manages, the team-mate."""

from collections.abc import Callable
from typing import NamedTuple

from game.race.points import PODIUM
from game.race.state import Score

PLACES_TO_CLIMB = 5


class Raced(NamedTuple):
    """One race, as the stars see it. Places count from 1."""

    own: Score
    place: int
    mates_place: int
    team_places: tuple[int, ...]  # the better first
    fastest_s: float | None


class Ended(NamedTuple):
    """A season's final standings."""

    place: int
    team_place: int
    nemesis_place: int | None


def _is_clean(raced: Raced) -> bool:
    own = raced.own
    return not (own.mistakes or own.hard_contacts or own.penalty_s or own.resets)


def _has_fastest_lap(raced: Raced) -> bool:
    return raced.own.best_s is not None and raced.own.best_s == raced.fastest_s


class Star(NamedTuple):
    task: str
    in_race: Callable[[Raced], object] = lambda _: False
    in_season: Callable[[Ended], object] = lambda _: False
    for_driving: bool = False  # it is not earned in a race where a stand-in drove your car, or where you retired
    depends_on_others: bool = True  # cars that finish behind you can still decide it

    def is_earned_in(self, race: Raced) -> bool:
        return bool(self.in_race(race)) and not (self.for_driving and (race.own.laps_stood_in or race.own.retired))


def _for_own_race(task: str, in_race: Callable[[Raced], object]) -> Star:
    return Star(task, in_race, for_driving=True, depends_on_others=False)


STARS = {
    "top-six": Star("End a season in the top six", in_season=lambda end: end.place <= 6),
    "top-three": Star("End a season in the top three", in_season=lambda end: end.place <= PODIUM),
    "title": Star("Win the cup", in_season=lambda end: end.place == 1),
    "teams": Star("Win the teams' title", in_season=lambda end: end.team_place == 1),
    "nemesis": Star("End a season ahead of your nemesis", in_season=lambda end: end.place < (end.nemesis_place or 0)),
    "clean": _for_own_race("Race with no spin, hit or trip off the road", _is_clean),
    "climb": _for_own_race(
        "Gain five places in a race", lambda race: race.own.index + 1 - race.place >= PLACES_TO_CLIMB
    ),
    "mate": Star("Your team-mate in a race's top three", lambda race: race.mates_place <= PODIUM),
    "pole": _for_own_race("Race from pole", lambda race: race.own.index == 0),
    "fastest": Star("Set a race's fastest lap", _has_fastest_lap, for_driving=True),
    "win": _for_own_race("Win a race", lambda race: race.place == 1),
    "one-two": Star(
        "Finish a race first and second as a team", lambda race: race.team_places == (1, 2), for_driving=True
    ),
}
"""Saved careers hold these ids, so never rename one."""
RESULT_STARS = ("top-six", "top-three", "title", "teams")
"""Every cup offers these four stars, beside its own challenges."""
