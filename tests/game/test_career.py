"""The career's rules, on two small ovals."""

import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ai.library import suited_cars
from assets.files import InputError, write_file
from benchmarks.career import Played, manager, strong_player
from benchmarks.career_stories import untruths
from game.career.advice import next_step
from game.career.cups import CUPS, STARS_TO_CLEAR
from game.career.evolution import evolved, mean_lap_s
from game.career.family import family_tree
from game.career.lines import lap_of
from game.career.mate import GAIN, carried_out, next_generation, with_generation, with_order
from game.career.saved import CAREERS, latest_career
from game.career.seasons import (
    after_race,
    at_harder_pace,
    harder_pace,
    new_career,
    new_season,
    seated,
    standings,
    team_standings,
    with_season,
)
from game.career.stars import STARS, Raced
from game.career.state import GENERATIONS_PER_ROUND, Order
from game.career.weekend import CareerRound, Qualifying, grid
from game.liveries import LAST_LIVERY, LIVERIES, PAINTS, PLAYER_PATTERNS, TRIMS, scheme_of
from game.race.events import StandIn
from game.race.field.roster import ROSTER
from game.race.laps.champion import champion_lap
from game.race.modes.rules import race_from
from game.race.points import POINTS, result_of
from game.race.race import Race
from game.race.session import Session
from game.screens.career.stories import stories_of
from game.storage.identity import DEFAULT_IDENTITY, NUMBERS, Identity
from game.storage.open_save import OpenSave
from game.storage.preferences import Preferences
from game.storage.store import store
from physics.specs import shipped_car_ids
from tests.released.folder_5eec7ab import DATA

ROBIN = Identity(name="Robin", number=27, paint="mint")


@pytest.fixture
def career(small_cups):
    CUPS[0] = CUPS[0]._replace(rounds=("foothills", "wide") * 2)
    return new_season(new_career(ROBIN, "Darwin", seed=3), CUPS[0])


def round_race(career, drives=True):
    return Race(CareerRound(OpenSave(CAREERS, career), drives).plan())


def finished(career, order, drives=True):
    """After a race that ends with these names first."""
    race = round_race(career, drives)
    for score in race.scores:
        name = score.entrant.name
        score.time_s = 10.0 + (order.index(name) if name in order else 20 + score.index)
    return after_race(career, race)


def quick_lap(career):
    return champion_lap(career.current.course).points


def test_a_career_reads_back_with_any_nature_that_a_child_can_inherit(career):
    file = OpenSave(CAREERS, career)
    for nature in range(len(ROSTER)):
        changed = replace(career, rivals=tuple(replace(rival, nature=nature) for rival in career.rivals))
        file.step_to(changed)()
        assert store().read(file.path, CAREERS.kind) == changed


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


def test_children_do_not_share_their_parents_line_when_an_earlier_cup_is_raced_again(career):
    first, *others = career.rivals
    twins = replace(career, rivals=(first, *(replace(rival, lines=first.lines) for rival in others)))
    again = new_season(twins, CUPS[0])
    assert again.rivals[0] == first
    assert len({rival.line_for(again.current.course).waypoints for rival in again.rivals}) == len(again.rivals)


@pytest.mark.parametrize("version", [1, 2])
def test_a_season_from_before_the_first_cup_changed_keeps_its_rounds_and_its_lines(version):
    (released,) = (DATA / "careers").iterdir()
    fields = json.loads(released.read_bytes()) | {"format": version}
    path = CAREERS.folder / released.name
    write_file(path, json.dumps(fields).encode())
    career = store().read(path, CAREERS.kind)
    assert career.current.cup.rounds == ("clover", "crossover") * 2
    assert {key: len(gifts) for key, gifts in career.gifts.items()} == {
        f"{track}/road": len(gifts) for track, gifts in fields["gifts"].items()
    }
    assert all(set(rival.lines) == {"clover/road", "crossover/road"} for rival in career.rivals)
    assert stories_of(career, career.news)[0].headline == "You won at Crossover"
    assert {branch.person.name for branch in family_tree(career)} >= {rival.name for rival in career.rivals}

    write_file(path, json.dumps(fields | {"rivals": [7]}).encode())
    assert store().read(path, CAREERS.kind) is None


@given(*map(st.sampled_from, (list(PAINTS), list(TRIMS), PLAYER_PATTERNS, NUMBERS)))
def test_a_players_colours_survive_as_one_number(paint, trim, pattern, number):
    identity = Identity(paint=paint, trim=trim, pattern=pattern, number=number)
    assert scheme_of(identity.livery)[1:] == (PAINTS[paint], TRIMS[trim], pattern, number)
    assert identity.mates_livery <= LAST_LIVERY
    assert scheme_of(identity.mates_livery).number in set(NUMBERS) - {number}


def test_a_player_who_has_not_chosen_has_the_yellow_car():
    assert scheme_of(DEFAULT_IDENTITY.livery)[1:] == LIVERIES[0][1:]


@given(st.lists(st.sets(st.integers(0, 6)), min_size=len(CUPS), max_size=len(CUPS)))
def test_the_suggested_cup_is_always_open(won):
    stars = {cup.id: tuple(cup.stars[i] for i in numbers) for cup, numbers in zip(CUPS, won, strict=True)}
    career = replace(new_career(ROBIN, "Darwin", 0), stars=stars)
    cup = next_step(career).cup
    assert career.is_open(cup)
    assert not career.has_cleared(cup) or all(map(career.has_cleared, CUPS))


def test_the_grid_goes_by_flying_laps_and_a_player_without_one_is_last(career):
    slots = grid(career)
    assert [slot.entrant.name for slot in slots[-2:]] == ["Darwin", "Robin"]
    assert slots[-1].entrant.livery == ROBIN.livery
    between_s = (slots[2].lap_s + slots[3].lap_s) / 2
    assert grid(with_season(career, qualifying_s=between_s))[3].entrant.is_player
    assert not any(slot.entrant.is_player for slot in grid(career, drives=False))


def test_a_rival_races_its_genome_and_nothing_else(career):
    race = round_race(career)
    for rival in career.rivals:
        (score,) = (score for score in race.scores if score.entrant.name == rival.name)
        racer = race.pilots.racers[score.index]
        assert racer.pace == 1
        assert score.entrant.nature == rival.traits
        assert all(genome == rival.lines["foothills/road"].genome for genome in racer.genomes)
        assert race.intent(score.index).line.lap_s(race.track.length_m) == pytest.approx(
            rival.lines["foothills/road"].best_s, abs=1e-3
        )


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


def test_a_player_who_qualifies_well_clear_is_offered_quicker_rivals(career):
    pole_s = min(lap_of(rival.lines["foothills/road"]) for rival in career.rivals)
    assert harder_pace(with_season(career, qualifying_s=0.99 * pole_s)) is None
    clear = with_season(career, qualifying_s=0.85 * pole_s)
    after = at_harder_pace(clear, harder_pace(clear))
    assert (after.pace, after.season, harder_pace(after)) == ("fierce", clear.season, None)
    assert mean_lap_s(after.rivals, CUPS[0].course(0)) < 0.92 * mean_lap_s(career.rivals, CUPS[0].course(0))
    assert len({rival.lines["foothills/road"].best_s for rival in after.rivals}) == len(after.rivals)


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


def test_lines_are_timed_again_or_replaced_after_a_change(career):
    first, second, *others = career.rivals
    line = first.lines["wide/road"]
    stale = replace(line, timed_with="earlier", best_s=1.0)
    lost = replace(stale, waypoints=tuple((x + 500, *rest) for x, *rest in line.waypoints))
    changed = (replace(first, lines={"wide/road": stale}), replace(second, lines={"wide/road": lost}), *others)
    assert seated(replace(career, rivals=changed)).rivals == career.rivals


def raced(mode, prepare=lambda race: None):
    """A whole session, in which a pilot has the player's controls."""
    session = Session(mode, Race(mode.plan()))
    prepare(session.race)
    strong_player(session, lambda: session.finished)
    session.leave()
    session.save_now()
    return session.race


def test_a_star_outlasts_a_restart_that_is_finished_without_it(career):
    file = OpenSave(CAREERS, with_season(career, qualifying_s=1.0))
    mode = CareerRound(file, drives=True)
    raced(mode)
    assert "clean" in file.state.current.new_stars

    second_try = raced(mode, lambda race: setattr(race.player, "resets", 1))
    stored = CAREERS.read_all()[file.path]
    assert stored.current.results == (result_of(second_try),)
    assert "clean" in stored.stars_in(CUPS[0])
    assert "clean" not in stored.current.new_stars


def test_a_stand_in_earns_no_star_for_driving(career):
    file = OpenSave(CAREERS, career)
    mode = CareerRound(file, drives=True)
    session = Session(mode, Race(mode.plan()))
    player = session.race.player
    session.race.request(StandIn(player.index, True))
    session.run_until_settled()
    assert not (player.mistakes or player.hard_contacts or player.resets), "so it would have been a clean race"
    assert len(file.state.current.results) == 1
    assert not any(STARS[star].for_driving for star in file.state.stars_in(CUPS[0]))

    assert "autopilot" in mode.occasion(session.race).note

    winner = Raced(player, place=1, mates_place=2, team_places=(1, 2), fastest_s=player.best_s)
    assert [name for name, star in STARS.items() if star.is_earned_in(winner)] == ["mate"]
    player.laps_stood_in, player.retired = set(), "the driver gave up"
    assert [name for name, star in STARS.items() if star.is_earned_in(winner)] == ["mate"], "nor does retiring"


def test_a_star_is_not_announced_while_other_cars_can_take_it_away(career):
    CUPS[0] = CUPS[0]._replace(challenges=("win", "fastest"))
    file = OpenSave(CAREERS, with_season(career, qualifying_s=1.0))
    mode = CareerRound(file, drives=True)
    race = raced(mode)
    assert (file.state.current.new_stars, race.over) == (("win", "fastest"), False)
    assert mode.occasion(race).prizes == ["Win a race"]
    list(race.run())
    assert len(mode.occasion(race).prizes) == 2


def test_qualifying_takes_the_first_lap_without_a_cut(career):
    file = OpenSave(CAREERS, career)
    mode = Qualifying(file)
    session = Session(mode, race_from(mode.plan()))
    race = session.race
    strong_player(session, lambda: race.timing)
    race.cars[0].lap.valid = False
    strong_player(session, lambda: race.player.laps)
    assert not session.finished
    strong_player(session, lambda: len(race.player.laps) == 3)
    assert session.finished
    assert file.state.current.qualifying_s == round(race.player.laps[1][0], 3)


def test_two_copies_of_the_game_each_keep_their_career(career):
    here = OpenSave(CAREERS, career)
    here.step_to(career)()
    there = OpenSave(CAREERS, career, here.path)
    there.step_to(replace(career, pace="gentle"))()
    here.step_to(replace(career, pace="fierce"))()
    assert sorted(each.pace for each in CAREERS.read_all().values()) == ["fierce", "gentle"]
    assert "Another copy of the game" in store().take_messages()[0]
    assert latest_career(there.path.stem)[1].pace == "gentle"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"cup_id":"seedling"', '"cup_id":"gone"'),
        ('"rounds":["foothills"', '"rounds":["gone"'),
        ('"evolved":0', '"evolved":2'),
        ('"nemesis":null', '"nemesis":{"name":"Nobody"}'),
        ('"paint":"mint"', '"paint":"tartan"'),
    ],
)
def test_a_career_that_makes_no_sense_is_set_aside(career, old, new):
    file = OpenSave(CAREERS, career)
    file.step_to(career)()
    file.path.write_text(file.path.read_text("utf-8").replace(old, new), "utf-8")
    assert CAREERS.read_all() == {}
    assert "was kept as" in store().take_messages()[0]
