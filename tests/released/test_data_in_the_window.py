"""A data folder of the first release, used through the game's menus. Tests share a game, since it is slow to load."""

import os

import numpy as np
import pytest

from ai.racecraft.genes import named
from ai.racecraft.pilots import Pilots
from physics.compiling.cache_folder import CACHE
from tests.released.player import playing
from tests.released.setting import (
    CHANGES,
    DATA,
    apply_change,
    copy_data,
    forget_what_was_loaded,
    keep_work_in_this_process,
    physics_is_as_released,
    read,
    ship_ovals,
    signs_of_damage,
    train_briefly,
)

FIRST_WAYPOINTS = {"Comet": [61.72, 2.25, 13.12, 12.56, 16.95], "Ibis": [60.84, 3.22, 12.89, 11.96, 17.05]}
"""Of run-1 and bred-583a5190, by the names that are suggested for them."""


@pytest.fixture(scope="class")
def change():
    return "no change"


@pytest.fixture(scope="class")
def home(change, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    copy_data(folder / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVOLAP_HOME", os.fspath(folder / "home"))
        if CACHE:
            patch.setenv("NUMBA_CACHE_DIR", os.fspath(CACHE.parent))
        keep_work_in_this_process(patch)
        train_briefly(patch)
        apply_change(patch, change, folder)
        if change != "no change":  # the shipped rivals are out of date, and a baseline for a full circuit is slow
            ship_ovals(patch, folder / "circuits", ["foothills", "canyon", "dirt", "grandprix"])
        forget_what_was_loaded()
        yield folder / "home"
    forget_what_was_loaded()


@pytest.fixture(scope="class")
def game(home):
    with playing() as player:
        yield player
    assert not signs_of_damage(home)


@pytest.fixture
def player(game):
    """At the main menu. No test may bring up a warning."""
    game.go_to_main_menu()
    yield game
    game.go_to_main_menu()
    warnings, game.warnings = game.warnings, set()
    assert not warnings


@pytest.fixture
def racers(monkeypatch):
    """The lines and racecraft of everyone who is put on a grid."""
    seen, start = [], Pilots.__init__

    def record(pilots, world, racers, *arguments, **options):
        seen.extend(racers)
        start(pilots, world, racers, *arguments, **options)

    monkeypatch.setattr(Pilots, "__init__", record)
    return seen


def drives(racer, waypoints):
    return np.array_equal(racer.genome.waypoints, waypoints)


class TestAsItWasLeft:
    def test_the_settings_set_up_a_race_against_the_bred_rivals(self, player, racers, monkeypatch):
        player.choose("Race")
        player.wait_for("Car: Road")
        shown = [player.row(name)[0] for name in ("Format", "Track", "Car", "Laps", "Difficulty")]
        assert shown == ["Sprint", "Mine", "Road", "1", "Easy"]
        player.choose("More options", "Choose the field")
        assert player.row("Rivals")[0] == "2"
        player.choose("Back", "Back")
        monkeypatch.setattr(player.app.preferences, "difficulty", "champion")  # these rivals are too quick for Easy
        player.choose("Start")
        player.wait_for_race()
        assert {"/3", "1/1", "mph"} <= set(player.texts)
        player.play_until(lambda: player.sees("0:01."), most_s=10)
        bred = [driver["waypoints"] for driver in read(DATA / "rivals" / "f2c3a06d06e9.json")["drivers"]]
        assert sum(any(drives(racer, waypoints) for waypoints in bred) for racer in racers) >= 2

    def test_the_editor_has_the_edited_waypoints(self, player):
        player.choose("Tracks")
        player.choose_row("Mine")
        player.open_waypoints_tab()
        player.wait_until(lambda: player.offers("Time them"))

    def test_the_draft_is_offered_and_opens(self, player):
        player.choose("Tracks")
        player.select("Heron Gorge")
        assert "Unsaved" in player.row("Heron Gorge")
        player.press("return")
        player.wait_until(lambda: player.offers("Test drive"))
        assert player.sees("Heron Gorge", "not saved")

    def test_endurance_shows_and_uses_the_lessons(self, player, racers):
        player.choose_format("Endurance")
        player.wait_for("1 lesson")
        assert player.texts.count("1 lesson") == 3
        assert all("1 lesson" in player.row(name) for name in ("Vesper", "Tortoise", "Beagle"))
        player.choose("Start")
        player.wait_for_race()
        learned = read(DATA / "endurance" / "racecraft.json")["rivals"]["Vesper"]["genes"]
        racecraft = [named(racer.racecraft) for racer in racers]
        assert any({gene: genes[gene] for gene in learned} == pytest.approx(learned, abs=1e-3) for genes in racecraft)
        for lines in read(DATA / "endurance" / "f2c3a06d06e9-easy.json")["rivals"].values():
            assert any(drives(racer, lines["balanced"]) and racer.pace == lines["pace"] for racer in racers)

    def test_the_arena_has_its_population_and_its_record(self, player):
        player.choose("Arena")
        player.wait_for("Generation 15", "319", "3 wrecked")
        player.choose("Play")
        player.wait_for("Generation 15", "Record 319")


@pytest.mark.parametrize("change", CHANGES, scope="class")
class TestAfterEachChange:
    def test_the_records_show(self, player, change):
        player.choose("Time trial", "Records")
        player.wait_for("1:11.26")
        player.turn_pages_until(lambda: "Mine" in player.texts)
        player.wait_for("0:17.51")
        (record,) = (text for text in player.texts if "0:17.51" in text)
        assert ("earlier" in record.lower()) == (change != "no change" or not physics_is_as_released())

    def test_the_championship_goes_on_to_round_2(self, player):
        player.choose_format("Championship")
        player.choose("Standings")
        player.wait_for("after 1 of 4 rounds")
        points = {name: player.row(name)[:2] for name in ("Finch", "Helix", "You", "Vesper")}
        assert points == {"Finch": ["1st", "25"], "Helix": ["2nd", "18"], "You": ["5th", "10"], "Vesper": ["12th", "0"]}
        player.choose("Race round 2")
        player.wait_for_race()
        assert {"/12", "1/1"} <= set(player.texts)

    def test_the_replay_plays(self, player):
        player.choose("Watch", "2026-12-25 15:56")
        player.wait_for_race()
        assert player.sees("Finch", "Helix", "You")
        player.play_until(lambda: player.sees("0:00.5"), most_s=10)
        for _ in range(11):
            player.press("right")  # skips 2 s
        assert player.sees("0:20.84"), "the player's lap"

    @pytest.mark.parametrize("driver", FIRST_WAYPOINTS)
    def test_a_driver_races(self, player, racers, driver):
        player.choose("Lab", "Drivers")
        player.choose_row(driver)
        player.choose("Race")
        player.wait_for_race()
        assert FIRST_WAYPOINTS[driver] in [racer.genome.waypoints[0].tolist() for racer in racers]


class TestTheStoppedRun:
    def test_it_resumes_in_the_lab(self, player):
        player.choose("Lab", "Advanced", "Resume saved run")
        player.wait_until(lambda: player.lab_generation() >= 4)
        assert player.sees("Mine")
