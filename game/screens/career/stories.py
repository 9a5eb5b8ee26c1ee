"""The news of a round, in words. `benchmarks/career_stories.py` checks every sentence against what happened."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from assets.wording import counted, quicker_by
from game.career.cups import cup_called
from game.career.seasons import own_place, rivals_place, seat_of
from game.career.state import Birth, Career, Lesson, RoundNews
from game.drawing.readouts import listed, ordinal
from game.race.points import PODIUM, POINTS, Placing, RoundOrder, Standing, standings_after
from game.screens.career.people import likeness_of, rivalry_of
from tracks.track import load_track

UPSET_FROM = 5
"""A win from this place on the grid, or from further back, is an upset."""
LEAST_CLIMB = 4
"""Gaining this many places is news."""

Topic = Literal["Winner", "Upset", "Streak", "Charge", "Title fight", "Nemesis", "Team-mate", "New rival", "Your line"]


class Story(NamedTuple):
    topic: Topic
    name: str  # the driver that the story is about
    livery: int
    headline: str
    detail: str
    proof: Birth | Lesson | None = None


def stories_of(career: Career, news: RoundNews) -> list[Story]:
    """The race comes first, and a rival is introduced before what it has learned."""
    lessons = {lesson.name: _lesson_story(career, lesson) for lesson in news.lessons}
    births: list[Story | None] = []
    for birth in news.births:
        births += [_birth_story(career, birth), lessons.pop(birth.name, None)]
    of_the_season = [_title_story(news), _mate_story(news)]
    stories = [_winner_story(news), _nemesis_story(career, news), *lessons.values(), *of_the_season, *births]
    return [story for story in (*stories, _charge_story(news)) if story]


def table_after(results: Sequence[RoundOrder]) -> list[Standing]:
    """The standings, with each seat under the name of its latest driver in a race."""
    return standings_after(results, seat_of)


def _about(driver: Placing, topic: Topic, headline: str, detail: str) -> Story:
    return Story(topic, driver.name, driver.livery, headline, detail)


def _subject(driver: Placing) -> str:
    return "You" if driver.is_player else driver.name


def _object(driver: Placing) -> str:
    return "you" if driver.is_player else driver.name


def _finish(result: RoundOrder, place: int) -> str:
    return "did not finish" if result[place - 1].retired else f"finished {ordinal(place)}"


def _is_same(one: Placing, other: Placing) -> bool:
    """The player and the team-mate may have been renamed between two races."""
    return seat_of(one) == seat_of(other) and (one.is_player or one.is_guest or one.name == other.name)


def _wins_in_a_row(results: Sequence[RoundOrder]) -> int:
    """How many races in a row the latest winner has won."""
    return len(list(takewhile(lambda result: _is_same(result[0], results[-1][0]), reversed(results))))


def _winner_story(news: RoundNews) -> Story:
    winner, *others = news.result
    who = _subject(winner)
    started = news.grid_places[0] if news.grid_places else 0
    detail = f"{_subject(others[0])} came 2nd and {_object(others[1])} came 3rd." if len(others) > 1 else ""
    if started:
        detail = f"{who} started {ordinal(started)}. {detail}"
    wins = _wins_in_a_row([*news.earlier, news.result])
    ended_run = _wins_in_a_row(news.earlier)
    if wins > 1:
        return _about(winner, "Streak", f"{who} made it {wins} wins in a row", detail)
    if ended_run > 1:
        beaten = news.earlier[-1][0]
        whose = "your" if beaten.is_player else f"{beaten.name}'s"
        return _about(winner, "Streak", f"{who} ended {whose} run of {ended_run} wins", detail)
    if started >= UPSET_FROM:
        return _about(winner, "Upset", f"{who} won from {ordinal(started)} on the grid", detail)
    is_rival = not (winner.is_player or winner.is_guest)
    if is_rival and news.earlier and not rivals_place(list(news.earlier[-1]), winner.name):
        return _about(winner, "Upset", f"{who} won on its debut", detail)
    return _about(winner, "Winner", f"{who} won at {load_track(news.track).name}", detail)


def _charge_story(news: RoundNews) -> Story | None:
    """The most places gained by anyone but the winner."""
    climbs = {place: started - place for place, started in enumerate(news.grid_places, 1) if place > 1}
    place = max(climbs, key=lambda place: climbs[place], default=0)
    if not place or climbs[place] < LEAST_CLIMB:
        return None
    driver = news.result[place - 1]
    detail = f"{_subject(driver)} started {ordinal(place + climbs[place])} and finished {ordinal(place)}."
    return _about(driver, "Charge", f"{_subject(driver)} climbed {climbs[place]} places", detail)


def _title_story(news: RoundNews) -> Story | None:
    """There is none after the first round, when the leader is simply that race's winner."""
    if not news.earlier:
        return None
    leader, second, *_ = table_after([*news.earlier, news.result])
    who = _subject(leader.driver)
    left = news.rounds - len(news.earlier) - 1
    detail = f"{who} reached {counted(leader.points, 'point')}, and {_object(second.driver)} reached {second.points}."
    if not left:
        return _about(leader.driver, "Title fight", f"{who} won the {cup_called(news.cup).name}", detail)
    verb = "kept" if _is_same(table_after(news.earlier)[0].driver, leader.driver) else "took"
    detail += f" A driver can still score {POINTS[0] * left} points, in {counted(left, 'round')}."
    return _about(leader.driver, "Title fight", f"{who} {verb} the lead in the cup", detail)


def _mates_place(result: RoundOrder) -> int:
    return next(place for place, driver in enumerate(result, 1) if driver.is_guest)


def _mate_story(news: RoundNews) -> Story | None:
    """The team-mate is news only after a race that stands out. A win is already told by the winner's story."""
    place = _mates_place(news.result)
    if place == 1:
        return None
    mate = news.result[place - 1]
    detail = f"It finished {ordinal(place)}."
    best_before = min(map(_mates_place, news.earlier), default=0)
    players_place = own_place(list(news.result))
    if place < best_before:
        detail += f" Its best before was {ordinal(best_before)}."
        return _about(mate, "Team-mate", f"{mate.name} had its best race of the season", detail)
    if place < players_place:
        return _about(
            mate, "Team-mate", f"{mate.name} beat you", f"{detail} You {_finish(news.result, players_place)}."
        )
    return _about(mate, "Team-mate", f"{mate.name} reached the podium", detail) if place <= PODIUM else None


def _nemesis_story(career: Career, news: RoundNews) -> Story | None:
    """A player who only managed is stood for by the team-mate."""
    result = list(news.result)
    nemesis = career.nemesis
    if not nemesis or not (its_place := rivals_place(result, nemesis.name)):
        return None
    place = own_place(result)
    own, rival = result[place - 1], result[its_place - 1]
    detail = f"It finished {ordinal(its_place)}, and {_object(own)} {_finish(news.result, place)}."
    if news.new_nemesis:
        detail += " It will try your best lap after every round."
        return _about(rival, "Nemesis", f"{rival.name} is your nemesis", detail)
    winner, loser = (own, rival) if place < its_place else (rival, own)
    return _about(rival, "Nemesis", f"{_subject(winner)} beat {_object(loser)}", f"{detail} {rivalry_of(nemesis)}")


def _lesson_story(career: Career, lesson: Lesson) -> Story:
    copied = counted(len(lesson.waypoints), "waypoint")
    headline = f"{lesson.name} took your line through turn {lesson.corner}"
    detail = f"It copied {copied} from your best lap, and now laps {quicker_by(lesson.gained_s)}."
    return Story("Your line", lesson.name, career.rival(lesson.name).livery, headline, detail, lesson)


def _birth_story(career: Career, birth: Birth) -> Story:
    child = career.rival(birth.name)
    form = listed(list(map(ordinal, birth.dropped_places)), most=len(birth.dropped_places))
    sentences = [
        f"{birth.dropped} retires after finishing {form}.",
        f"{birth.name} is a child of {' and '.join(birth.parents)}.",
        likeness_of(career, child),
    ]
    if birth.dropped_lap_s and birth.line.best_s:
        gain_s = birth.dropped_lap_s - birth.line.best_s
        sentences.append(f"It laps {quicker_by(gain_s)} than {birth.dropped}.")
    detail = " ".join(filter(None, sentences))
    return Story("New rival", birth.name, child.livery, f"{birth.name} replaces {birth.dropped}", detail, birth)
