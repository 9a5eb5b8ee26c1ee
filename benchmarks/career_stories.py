"""Checking what a career's news says against the results, and against the genomes by driving them again."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from ai.library import Driver
from ai.rivals.copying import apart_m, through_corner
from ai.trials.imitation import genome_from_lap
from ai.trials.line import Line, record_lines
from benchmarks.career_sentences import Reader
from game.career.state import Birth, Career, Lesson, RoundNews, course_key
from game.screens.career.stories import stories_of
from physics.course import Course
from tracks.track import load_track

SAME_S = 0.002


def untruths(before: Career, after: Career, own_lap: np.ndarray | None, grid: Sequence[str]) -> list[str]:
    """What is wrong with the news of one round, whose race started in the order of `grid`. It should be nothing."""
    news = after.news
    assert news
    course = Course(load_track(news.track), after.current.cup.model)
    claims = _of_the_field(before, after, news, course)
    for birth in news.births:
        claims |= _of_a_birth(before, after, birth, course)
    for lesson in news.lessons:
        assert own_lap is not None
        claims |= _of_a_lesson(before, after, lesson, own_lap, course)
    reader = Reader(before, after, grid)
    sentences = [sentence for story in stories_of(after, news) for sentence in reader.untrue_sentences(story)]
    return [claim for claim, holds in claims.items() if not holds] + sentences


def _mean_places(career: Career) -> dict[str, float]:
    places: dict[str, list[int]] = {rival.name: [] for rival in career.rivals}
    for result in career.current.results:
        for place, driver in enumerate(result, 1):
            if driver.name in places and not driver.is_player and not driver.is_guest:
                places[driver.name].append(place)
    return {name: fmean(found) for name, found in places.items()}


def _of_the_field(before: Career, after: Career, news: RoundNews, course: Course) -> dict[str, object]:
    assert after.nemesis
    told = {birth.name for birth in news.births} | {lesson.name for lesson in news.lessons}
    gone = {rival.name for rival in before.rivals} - {rival.name for rival in after.rivals}
    means_s = [fmean(filter(None, (r.line_for(course).best_s for r in each.rivals))) for each in (before, after)]
    return {
        "those who left are those who were dropped": gone == {birth.dropped for birth in news.births},
        "the nemesis is in the field": after.nemesis.name in (rival.name for rival in after.rivals),
        "nobody else changed": all(rival in before.rivals for rival in after.rivals if rival.name not in told),
        "the field's laps are as told": np.allclose(means_s, np.array(news.field_s, float), atol=SAME_S),
    }


def _of_a_birth(before: Career, after: Career, birth: Birth, course: Course) -> dict[str, object]:
    assert after.nemesis and after.news
    places = _mean_places(before)
    stayed = {rival.name: places[rival.name] for rival in after.rivals if rival.name in places}
    others = [place for name, place in stayed.items() if name != after.nemesis.name]
    parents = {name: before.rival(name).line_for(course).waypoints for name in birth.parents}
    genes = zip(birth.line.waypoints, birth.origins, strict=True)
    first_line = next((each.before for each in after.news.lessons if each.name == birth.name), None)
    claims = {
        "replaced one of the weakest": places[birth.dropped] == fmean(birth.dropped_places) >= max(others),
        "has parents of the better half": all(
            stayed[name] <= sorted(stayed.values())[(len(stayed) - 1) // 2] for name in birth.parents
        ),
        "has each waypoint from whom it is said to": all(
            set(names) == {name for name, line in parents.items() if line[i] == waypoint}
            for i, (waypoint, names) in enumerate(genes)
        ),
        "drives the line that is shown": birth.line == (first_line or after.rival(birth.name).line_for(course)),
        "laps as told": _laps_as_told(course, birth.line)[0],
    }
    return {f"{birth.name} {claim}": holds for claim, holds in claims.items()}


def _of_a_lesson(
    before: Career, after: Career, lesson: Lesson, own_lap: np.ndarray, course: Course
) -> dict[str, object]:
    copy = genome_from_lap(course, own_lap, len(lesson.after.waypoints))
    expected = np.array(lesson.before.waypoints)
    expected[list(lesson.waypoints)] = copy.waypoints[list(lesson.waypoints)]
    was_true, was = _laps_as_told(course, lesson.before)
    is_true, now = _laps_as_told(course, lesson.after)
    was_m, is_m = (apart_m(through_corner(course.track, path.points, lesson.corner), own_lap) for path in (was, now))
    had = [rival.line_for(course) for rival in before.rivals if rival.name == lesson.name]
    claims = {
        "had the line that is shown as its old one": had in ([], [lesson.before]),
        "drives the line that is shown": after.rival(lesson.name).line_for(course) == lesson.after,
        "has the player's waypoints there, and no other change": np.array_equal(expected, lesson.after.waypoints),
        "aims at them in that corner": set(lesson.waypoints)
        & set(through_corner(course.track, now.points, lesson.corner)["target"].tolist()),
        "has them marked as the player's": {lesson.after.waypoints[i] for i in lesson.waypoints}
        <= set(after.gifts[course_key(course)]),
        "drives nearer to the player's path": is_m < was_m,
        "gains what is told": was_true and is_true and lesson.gained_s > 0,
    }
    return {f"{lesson.name} {claim}": holds for claim, holds in claims.items()}


def _laps_as_told(course: Course, line: Driver) -> tuple[bool, Line]:
    (path,) = record_lines(course, [line.genome])
    return (abs(path.lap_s(course.track.length_m) - line.best_s) < SAME_S if line.best_s else not path.clean), path
