"""The two or three rivals who matter in a race, and why."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from game.race.field.auto import FIRST_FIELD, players_pace
from game.race.field.stock import Stock
from game.race.race import Race
from game.race.state import Score
from game.race.story.rivalries import Rivalry, load_rivalries

MOST_BILLED = 3

Reason = Literal["nemesis", "copied you", "yours", "quickest", "your pace", "pole", "just ahead", "just behind"]


class Billed(NamedTuple):
    score: Score
    reason: Reason
    rivalry: Rivalry | None  # None unless there is one player


def billing(race: Race) -> list[Billed]:
    """The rivals to introduce before a race. This reads the player's files."""
    reasons: dict[Score, Reason] = {}
    for score, reason in _candidates(race):
        if not score.entrant.is_player:
            reasons.setdefault(score, reason)
    rivalries = load_rivalries() if len(race.players) == 1 else None
    return [
        Billed(score, reason, None if rivalries is None else rivalries.get(score.entrant.name, Rivalry()))
        for score, reason in list(reasons.items())[:MOST_BILLED]
    ]


def _candidates(race: Race) -> Iterator[tuple[Score, Reason]]:
    """Each rival that could be billed, with the reason. The rivals that matter most come first."""
    scores = race.scores
    yield from ((score, "nemesis") for score in scores if score.entrant.is_nemesis)
    if copier := next((score for score in scores if score.copied_waypoints), None):
        yield copier, "copied you"
    if guest := next((score for score in scores if score.entrant.is_guest), None):
        yield guest, "yours"
    timed = (score for score in scores if not (score.entrant.is_player or score.entrant.is_bot))
    lines = {score: race.pilots.intent(score.index).line for score in timed}
    laps_s = {score: line.lap_s(race.track.length_m) for score, line in lines.items() if line.complete}
    if len(laps_s) > 1 and not race.sky:
        yield min(laps_s, key=laps_s.__getitem__), "quickest"
        if own_s := _expected_lap_s(race):
            yield min(laps_s, key=lambda score: abs(laps_s[score] - own_s)), "your pace"
    yield scores[0], "pole"
    if len(race.players) == 1:
        slot = race.players[0].index
        yield from ((score, "just ahead") for score in scores[:slot][-1:])
        yield from ((score, "just behind") for score in scores[slot + 1 :][:1])


def _expected_lap_s(race: Race) -> float | None:
    """The lap time to expect of the player. None unless there is one player, who has driven some laps."""
    if len(race.players) != 1:
        return None
    course = race.course_of(race.players[0])
    pace = players_pace(course)
    return None if pace == FIRST_FIELD else pace.middle * Stock(course).lap_s
