"""How a career's rivals evolve, and how its team-mate is bred."""

from itertools import pairwise

import pytest
from msgspec.structs import replace

from assets.files import InputError
from benchmarks.career import carried_out
from benchmarks.career_stories import untruths
from game.career.cups import CUPS
from game.career.evolution import evolved, mean_lap_s
from game.career.lines import lap_of
from game.career.mate import GAIN, next_generation, with_generation, with_order
from game.career.seasons import (
    new_season,
    seated,
    standings,
)
from game.career.state import GENERATIONS_PER_ROUND, Order
from game.career.weekend import grid
from game.race.points import POINTS
from tests.game.careers import finished, quick_lap


def test_children_do_not_share_their_parents_line_when_an_earlier_cup_is_raced_again(career):
    first, *others = career.rivals
    twins = replace(career, rivals=(first, *(replace(rival, lines=first.lines) for rival in others)))
    again = new_season(twins, CUPS[0])
    assert again.rivals[0] == first
    assert len({rival.line_for(again.current.course).waypoints for rival in again.rivals}) == len(again.rivals)


def test_breeding_spends_generations_and_makes_the_team_mate_quicker(career):
    order = Order("reckless", False, GENERATIONS_PER_ROUND - 1)
    ordered = with_order(career, order)
    first = with_generation(ordered, next_generation(ordered, None))
    assert (first.current.order.generations, len(first.current.schooling.laps_s)) == (2, 2), "each is shown at once"
    bred = carried_out(ordered, None)
    for course in CUPS[0].courses:
        assert lap_of(bred.mate.line_for(course)) < 0.99 * lap_of(career.mate.line_for(course))
    assert (bred.mate.style, bred.current.generations_left) == ("reckless", 1)
    assert carried_out(first, None) == bred, "so it can go on after a kill"
    with pytest.raises(InputError, match="cannot be bred for that long"):
        with_order(bred, Order("balanced", False, 2))
    assert finished(bred, []).current.generations_left == 1 + GENERATIONS_PER_ROUND


@pytest.mark.parametrize("pace", [None, 1.0, 0.4])
def test_the_team_mate_improves_steadily_from_its_own_line_a_quick_lap_or_a_slow_one(career, pace):
    own_s = lap_of(career.mate.lines["foothills/road"])
    lap = quick_lap(career).copy()
    lap["speed_ms"] *= pace or 1
    lap["time_s"] /= pace or 1
    bred = carried_out(with_order(career, Order("balanced", bool(pace), 4)), lap)
    schooling = bred.current.schooling
    assert (schooling.laps_s[0], len(schooling.leaders), schooling.could_not_copy) == (own_s, 5, False)
    assert all(GAIN / 3 < 1 - after_s / before_s < 2 * GAIN for before_s, after_s in pairwise(schooling.laps_s))


def test_the_team_mate_climbs_the_grid_round_by_round_and_not_at_once(career):
    places = []
    for _ in career.current.rounds:
        career = carried_out(with_order(career, Order("balanced", False, GENERATIONS_PER_ROUND)), None)
        places += [place for place, slot in enumerate(grid(career, drives=False), 1) if slot.entrant.is_guest]
        career = finished(career, [])
    assert places[0] > 6 and places[-1] <= 3
    assert places[0] > places[1] > places[2]


def test_the_weakest_make_way_and_every_story_is_true(career):
    names = [rival.name for rival in career.rivals]
    lap = quick_lap(career)
    lap["x"] += 1.0
    raced = finished(career, [*names[:4], "Robin", *names[4:]])
    started = [slot.entrant.name for slot in grid(career)]
    after = evolved(raced, lap)
    news = after.news
    assert {birth.dropped for birth in news.births} == set(names[-2:])
    assert all(set(birth.parents) <= set(names[:4]) for birth in news.births)
    assert after.nemesis.name == news.new_nemesis == names[3]
    assert news.lessons and untruths(raced, after, lap, started) == []
    assert mean_lap_s(after.rivals, CUPS[0].course(1)) < mean_lap_s(career.rivals, CUPS[0].course(1))
    assert evolved(raced, lap) == after, "so it can be done again after a kill"

    seats = {row.driver.name: row.points for row in standings(after)}
    assert {birth.name: seats[birth.name] for birth in news.births} == {
        birth.name: POINTS[names.index(birth.dropped) + 1] for birth in news.births
    }
    lesson = news.lessons[0]
    boast = replace(lesson, after=replace(lesson.after, best_s=lesson.after.best_s - 1))
    lie = replace(after, news=replace(news, lessons=(boast, *news.lessons[1:])))
    assert f"{lesson.name} gains what is told" in untruths(raced, lie, lap, started)


def test_the_nemesis_keeps_its_seat_and_its_score(career):
    names = [rival.name for rival in career.rivals]
    career = evolved(finished(career, [*names, "Robin"]), None)
    assert (career.nemesis.name, career.news.had_lap, career.news.lessons) == (names[-1], False, ())
    assert {birth.dropped for birth in career.news.births} == set(names[-3:-1])
    nemesis = finished(career, ["Robin"]).nemesis
    assert (nemesis.wins, nemesis.losses) == (1, 0)


def test_lines_are_timed_again_or_replaced_after_a_change(career):
    first, second, *others = career.rivals
    line = first.lines["wide/road"]
    stale = replace(line, timed_with="earlier", best_s=1.0)
    lost = replace(stale, waypoints=tuple((x + 500, *rest) for x, *rest in line.waypoints))
    changed = (replace(first, lines={"wide/road": stale}), replace(second, lines={"wide/road": lost}), *others)
    assert seated(replace(career, rivals=changed)).rivals == career.rivals
