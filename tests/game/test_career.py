"""A career's cups and seasons, on two small ovals."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ai.library import suited_cars
from benchmarks.career import Played, manager, strong_player
from game.career.advice import next_step
from game.career.cups import CUPS, STARS_TO_CLEAR
from game.career.evolution import evolved, mean_lap_s
from game.career.lines import lap_of
from game.career.seasons import (
    at_harder_pace,
    harder_pace,
    new_career,
    new_season,
    team_standings,
    with_season,
)
from game.career.stars import STARS
from game.race.points import POINTS
from game.storage.preferences import Preferences
from physics.specs import shipped_car_ids
from tests.game.careers import ROBIN, finished


def test_the_cups_climb_through_every_car_and_track():
    suited = suited_cars()
    assert sorted(cup.car for cup in CUPS) == sorted(shipped_car_ids())
    assert {track for cup in CUPS for track in cup.tracks} == set(suited)
    assert all(cup.car in suited[track] for cup in CUPS for track in cup.tracks)
    assert [cup.level for cup in CUPS] == sorted((cup.level for cup in CUPS), reverse=True)
    assert (CUPS[0].car, CUPS[-1].car) == ("road", "formula")
    assert {star for cup in CUPS for star in cup.stars} == set(STARS)


def test_the_first_cup_has_three_tracks_and_ends_where_it_began_away_from_the_first_race():
    first = CUPS[0]
    assert len(first.tracks) > 2
    assert first.rounds[0] == first.rounds[-1] != Preferences().track


def test_two_cups_that_visit_one_track_keep_their_own_lines(career):
    CUPS[1] = CUPS[1]._replace(car="rally")
    later = new_season(career, CUPS[1], fresh_field=True)
    assert later.mate.line_for(later.current.course).car == "rally"
    assert new_season(later, CUPS[0]).rivals == later.rivals
    assert all(new.lines.items() >= old.lines.items() for new, old in zip(later.rivals, career.rivals, strict=True))


@given(st.lists(st.sets(st.integers(0, 6)), min_size=len(CUPS), max_size=len(CUPS)))
def test_the_suggested_cup_is_always_open(won):
    stars = {cup.id: tuple(cup.stars[i] for i in numbers) for cup, numbers in zip(CUPS, won, strict=True)}
    career = replace(new_career(ROBIN, "Darwin", 0), stars=stars)
    cup = next_step(career).cup
    assert career.is_open(cup)
    assert not career.has_cleared(cup) or all(map(career.has_cleared, CUPS))


def test_a_player_who_qualifies_well_clear_is_offered_quicker_rivals(career):
    pole_s = min(lap_of(rival.lines["foothills/road"]) for rival in career.rivals)
    assert harder_pace(with_season(career, qualifying_s=0.99 * pole_s)) is None
    clear = with_season(career, qualifying_s=0.85 * pole_s)
    after = at_harder_pace(clear, harder_pace(clear))
    assert (after.pace, after.season, harder_pace(after)) == ("fierce", clear.season, None)
    assert mean_lap_s(after.rivals, CUPS[0].course(0)) < 0.92 * mean_lap_s(career.rivals, CUPS[0].course(0))
    assert len({rival.lines["foothills/road"].best_s for rival in after.rivals}) == len(after.rivals)


def test_a_won_season_gives_stars_a_trophy_and_the_next_cup(career):
    career = with_season(career, rounds=("foothills",) * 2)
    first, second = CUPS
    assert not career.is_open(second)
    career = finished(career, ["Robin", "Darwin"])
    assert set(career.current.new_stars) == {"clean", "mate", "climb"}
    career = finished(evolved(career, None), ["Robin", "Darwin"])
    assert set(career.stars_in(first)) == set(first.stars)
    assert [(trophy.place, trophy.winner) for trophy in career.trophies] == [(1, "Robin"), (2, "Darwin")]
    assert team_standings(career)[0][:2] == ("Your team", 2 * (POINTS[0] + POINTS[1]))
    assert next_step(career).step == "See the standings"
    assert next_step(evolved(career, None)).cup == second


def test_results_are_the_team_mates_only_if_the_player_never_drove(career):
    career = with_season(career, rounds=("foothills",) * 2)

    def season(drives):
        raced = evolved(finished(career, ["Darwin"], drives), None)
        return finished(raced, ["Darwin"], drives=False).stars_in(CUPS[0])

    assert "title" in season(drives=False)
    assert "title" not in season(drives=True)


def test_a_lost_season_can_be_raced_again_against_a_fresh_field(small_cups, monkeypatch):
    monkeypatch.setattr("game.career.seasons.ROOKIE", 1.3)
    played = Played(new_career(ROBIN, "Darwin", 1), manager, breeds=False)
    assert played.season(CUPS[0]) > 0
    career = played.career
    advice = next_step(career)
    assert len(career.stars_in(CUPS[0])) < STARS_TO_CLEAR
    assert (advice.cup, advice.fresh_field) == (CUPS[0], True)
    kept, fresh = (new_season(career, CUPS[0], is_fresh) for is_fresh in (False, True))
    assert kept.rivals == career.rivals
    assert mean_lap_s(fresh.rivals, CUPS[0].course(0)) > mean_lap_s(kept.rivals, CUPS[0].course(0))
    assert fresh.mate == career.mate


def test_a_strong_scripted_player_clears_a_cup_that_is_read_back_at_each_step(small_cups):
    played = Played(new_career(ROBIN, "Darwin", 2), strong_player)
    played.season(CUPS[0])
    assert next_step(played.career).cup == CUPS[1]
    assert played.stories["Your line"] and played.untruths == []
