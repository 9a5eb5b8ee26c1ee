"""A career's qualifying, grid and race, and the stars that a race earns."""

import pytest

from benchmarks.career import strong_player
from game.career.cups import CUPS
from game.career.saved import CAREERS
from game.career.seasons import (
    with_season,
)
from game.career.stars import STARS, Raced
from game.career.weekend import CareerRound, Qualifying, grid
from game.race.events import StandIn
from game.race.modes.rules import race_from
from game.race.points import result_of
from game.race.race import Race
from game.race.session import Session
from game.storage.open_save import OpenSave
from tests.game.careers import ROBIN, round_race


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
