"""The moment at the flag, and the words for how a race ended."""

from pygame import FRect

from assets.wording import amount
from game.drawing.flag import draw_flag
from game.drawing.readouts import clock, ordinal
from game.race.points import PODIUM
from game.race.race import Race
from game.race.state import Score
from game.widgets.canvas import Canvas

FLAG_S = 3.2


def draw_finish(canvas: Canvas, race: Race, seat: int) -> FRect | None:
    """Draw the flag for a while after a seat's player has finished or, in a race with no players, the winner."""
    score = race.players[seat] if race.players else race.standings()[0]
    if score.time_s is None or (since_s := race.time_s - score.lap_ends_s[-1]) > FLAG_S:
        return None
    standings = race.standings()
    place = standings.index(score) + 1
    if len(standings) == 1:
        whose = "Your" if race.players else f"{score.entrant.name}'s"
        return draw_flag(canvas, since_s, "FINISH", f"{whose} time is {clock(score.time_s)}.", False)
    if race.time_s < score.time_s:
        detail = f"A penalty of {score.penalty_s:.1f} s may still change the order."
        return draw_flag(canvas, since_s, "FINISH", detail, False)
    name = "You" if len(race.players) == 1 else score.entrant.name
    headline = _placed(name, place).upper()
    return draw_flag(
        canvas, since_s, headline, _margin(race, standings, score), place <= min(PODIUM, len(standings) - 1)
    )


def _margin(race: Race, standings: list[Score], score: Score) -> str:
    place = standings.index(score)
    if place:
        ahead = standings[place - 1]
        return f"{ahead.entrant.name} finished {amount((score.time_s or 0) - (ahead.time_s or 0), 2, ' s')} ahead."
    second = standings[1]
    if second.time_s and score.time_s:
        return f"{second.entrant.name} finished {amount(second.time_s - score.time_s, 2, ' s')} behind."
    return f"The winning time at {race.track.name} is {clock(score.time_s)}."


def _placed(name: str, place: int) -> str:
    if place == 1:
        return "You win" if name == "You" else f"{name} wins"
    return f"{name} finished {ordinal(place)}"


def headline_of(race: Race, is_team: bool) -> str:
    """The headline of the results. In a team's race with no player, it is about the team-mate."""
    standings = race.standings()
    if not race.players and is_team:
        mate = next(score for score in standings if score.entrant.is_guest)
        return _placed(mate.entrant.name, standings.index(mate) + 1)
    if race.players and all(score.retired for score in race.players):
        return "You retired"
    if len(race.players) != 1:
        return _placed(standings[0].entrant.name, 1)
    if len(standings) == 1:
        return "Finished"
    player = race.players[0]
    place = standings.index(player) + 1
    if place > 1 and race.class_place(player) == 1 and race.models.count(player.entrant.model) > 1:
        return f"Class win, {ordinal(place)} overall"
    return _placed("You", place)
