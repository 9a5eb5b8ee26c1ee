"""The data folder that commit 5eec7ab wrote, used through the game's menus."""

from contextlib import contextmanager

import numpy as np
import pytest

from tests.released.folder_5eec7ab import DATA, copied_data, edit, hurry_until
from tests.released.player import playing
from tests.released.setting import CHANGES, keep_work_in_this_process, read, ship_ovals, train_briefly

CAREER = "careers/20270101-080740-4b98.json"
CHAMPIONSHIP = "championships/20270101-080617-3f04.json"
ENDURANCE_LINES = "endurance/452d4906fe49-easy.json"
CHILDREN = ("Locus", "Sprout", "Pollen", "Cilia")

after_each_change = pytest.mark.parametrize("change", CHANGES)


@pytest.fixture
def change():
    return "no change"


@pytest.fixture(autouse=True)
def released_data(home, change, monkeypatch, tmp_path):
    keep_work_in_this_process(monkeypatch)
    train_briefly(monkeypatch)
    with copied_data(home, change, monkeypatch, tmp_path):
        yield


@pytest.fixture
def ovals(monkeypatch, tmp_path):
    """Small ovals in place of the shipped tracks that the data folder names."""
    ship_ovals(monkeypatch, tmp_path / "circuits", ["foothills", "crossover", *read(DATA / CHAMPIONSHIP)["tracks"]])


@pytest.fixture
def ovals_after_a_change(change, request):
    """A change puts the shipped rivals out of date, and a baseline for a full circuit is slow to find."""
    if change != "no change":
        request.getfixturevalue("ovals")


@contextmanager
def playing_without_warnings():
    with playing() as player:
        yield player
    assert not player.warnings


@pytest.fixture
def player():
    with playing_without_warnings() as player:
        yield player


def places(player, name):
    """A driver's place in each round so far, in the standings."""
    return [text for text in player.row(name) if text[:-2].isdigit() and text.endswith(("st", "nd", "rd", "th"))]


def finishers(results):
    return [[driver["name"] for driver in race] for race in results]


def test_the_settings_set_up_a_race_with_the_name_the_keys_and_the_field(player):
    player.choose("Race")
    player.wait_for("Ayrton")
    shown = [player.row(name)[0] for name in ("Format", "Track", "Car", "Laps", "Difficulty")]
    assert shown == ["Sprint", "paddock", "Kestrel", "1", "Easy"]
    player.choose("More options", "Choose the field")
    assert player.row("Rivals")[0] == "3"
    player.choose("Back", "Back")
    player.choose("Start")
    player.wait_for_race()
    assert {"Robin", "Ayrton", "mybot", "/4", "1/1", "km/h"} <= set(player.texts)
    assert (player.row("Left shift")[0], player.row("T")[0]) == ("Handbrake", "Reset")


def test_the_changed_keys_are_shown_and_kept(home):
    with playing_without_warnings() as player:
        player.choose("Options", "Controls")
        player.wait_for("Handbrake")
        assert player.row("HANDBRAKE")[0] == "Left shift"
        player.turn_pages_until(lambda: player.sees("Fire"))
        assert player.row("FIRE, IN THE ARENA")[0] == "J"
    released, kept = read(DATA / "settings.json"), read(home / "settings.json")
    assert kept["identity"].items() >= released["identity"].items()
    assert kept["bindings"].items() >= released["bindings"].items()


def test_the_draft_is_offered_and_opens(player):
    player.choose("Tracks")
    player.select("Sketch One")
    assert "Unsaved" in player.row("Sketch One")
    assert "Yours" in player.row("paddock")
    player.press("return")
    player.wait_until(lambda: player.offers("Test drive"))
    assert player.sees("Sketch One", "not saved")


@after_each_change
@pytest.mark.usefixtures("ovals_after_a_change")
@pytest.mark.parametrize(
    ("car", "records"), [("road", ["0:36.45", "0:44.25"]), ("rally", ["0:37.86"]), ("kestrel", ["0:23.70"])]
)
def test_the_records_show(home, car, records):
    edit(home / "settings.json", car=car)
    with playing_without_warnings() as player:
        player.choose("Time trial", "Records")
        player.wait_for("Export laps")
        if car == "kestrel":
            player.turn_pages_until(lambda: "paddock" in player.texts)
        player.wait_for(*records)


@after_each_change
@pytest.mark.usefixtures("ovals_after_a_change")
def test_the_replay_plays(player):
    player.choose("Watch", "2027-01-01 08:06")
    player.wait_for_race()
    assert player.sees("Robin", "Ayrton", "Finch", "mybot")
    player.play_until(lambda: player.sees("0:00.5"), most_s=10)
    for _ in range(19):
        player.press("right")  # skips 2 s
    assert player.sees("0:37.86"), "the player's lap"


@pytest.mark.parametrize("change", ["no change", "new physics"])
@pytest.mark.usefixtures("ovals_after_a_change")
def test_the_championship_is_where_it_was_left(player):
    player.choose_format("Championship")
    player.choose("Standings")
    player.wait_for("after 1 of 4 rounds")
    points = {name: player.row(name)[:2] for name in ("Ayrton", "Robin", "mybot")}
    assert points == {"Ayrton": ["1st", "25"], "Robin": ["2nd", "18"], "mybot": ["12th", "0"]}
    player.choose("Race round 2")
    player.wait_for_race()
    assert {"/12", "1/1"} <= set(player.texts)


@pytest.mark.usefixtures("ovals")
def test_the_championship_goes_on_to_its_end(home):
    with playing_without_warnings() as player:
        player.choose_format("Championship")
        player.choose("Standings")
        for number in (2, 3, 4):
            player.choose(f"Race round {number}")
            player.wait_for_race()
            player.press("v")  # watches a rival, while an autopilot has the player's car
            hurry_until(player, lambda: player.offers("Standings"))
            assert not player.sees("retired")
            player.choose("Standings")
        player.wait_until(lambda: player.offers("The podium"))
        assert [len(places(player, name)) for name in ("Ayrton", "Robin", "mybot")] == [4, 4, 4]
        player.choose("The podium")
        player.wait_for("Riviera Cup", "points")
    first, *later = finishers(read(home / CHAMPIONSHIP)["results"])
    assert [first] == finishers(read(DATA / CHAMPIONSHIP)["results"])
    assert [sorted(names) for names in later] == [sorted(first)] * 3


def manage_a_race(player):
    player.choose("Manage only")
    player.wait_for_race()
    player.press("escape")
    player.choose("Skip to the flag", "Standings")


@after_each_change
def test_the_career_is_where_it_was_left(player):
    player.choose("Career", "On to Clover Park")
    player.wait_for("Round 3 of 4", "Your nemesis")
    assert player.sees("Robin", *CHILDREN)
    assert player.sees("Team-mate · 8 generations this season")
    assert player.sees("CODON\nYour nemesis", "You lead the rivalry 1–0")
    player.choose("Standings")
    player.wait_for("after round 2")
    expected = {"Robin": ["1st", "1st"], "Darwin": ["5th", "9th"], "Codon": ["2nd", "5th"]}
    assert {name: places(player, name) for name in expected} == expected


def test_the_career_goes_on_to_the_end_of_its_season(home):
    with playing_without_warnings() as player:
        player.choose("Career", "On to Clover Park")
        manage_a_race(player)
        player.choose("Paddock news", "On to Crossover")
        manage_a_race(player)
        player.choose("The podium")
        player.wait_for("Seedling Cup", "points")
    released, ended = read(DATA / CAREER), read(home / CAREER)
    results = finishers(ended["season"]["results"])
    assert len(results) == 4
    assert results[:2] == finishers(released["season"]["results"])
    assert {"Darwin", *CHILDREN} <= set(results[2])
    assert set(ended["stars"]["seedling"]) > {"clean"}, "two wins are enough for a star of the season"
    for track, line in released["mate"]["lines"].items():
        assert ended["mate"]["lines"][f"{track}/road"]["waypoints"] == line["waypoints"]


def test_endurance_shows_the_lessons_and_goes_on_from_them(home):
    def lessons():
        return {name: rival["lessons"] for name, rival in read(home / "endurance/racecraft.json")["rivals"].items()}

    before = lessons()
    edit(home / "settings.json", track="clover", car="road")
    with playing_without_warnings() as player:
        player.choose_format("Endurance")
        player.wait_for("1 lesson")
        assert player.texts.count("1 lesson") == 4
        assert all("1 lesson" in player.row(name) for name in ("Helix", "Beagle", "Mosaic", "Tortoise"))
        player.choose("Start")
        player.wait_for_race()
        player.press("v")  # an autopilot takes the player's car
        hurry_until(player, lambda: lessons() != before)
    after = lessons()
    assert all(after[name] >= count for name, count in before.items())
    assert list(home.glob("endurance/*-easy.json")) == [home / ENDURANCE_LINES]
    released, kept = read(DATA / ENDURANCE_LINES)["rivals"], read(home / ENDURANCE_LINES)["rivals"]
    for name in released:  # each goes on from its own stored line, a little at a time
        assert np.abs(np.subtract(kept[name]["balanced"], released[name]["balanced"]))[:, :2].max() < 5


@pytest.mark.parametrize(
    ("game", "generation", "points", "wrecks"), [("hunters", 16, "18,908", 52), ("scavengers", 18, "62,733", 121)]
)
def test_the_arena_has_a_population_and_its_record(home, game, generation, points, wrecks):
    edit(home / "arena" / "ledger.json", game=game)
    with playing_without_warnings() as player:
        player.choose("Arena")
        player.wait_for(f"Generation {generation}", points, f"{wrecks} wrecked")
        player.choose("Play")
        player.wait_for(f"Generation {generation}", f"Record {points}")


@pytest.mark.parametrize(("track", "car", "generation"), [("paddock", "road", 15), ("clover", "rally", 5)])
def test_a_run_resumes_in_the_lab(home, track, car, generation):
    edit(home / "settings.json", track=track, car=car)
    with playing_without_warnings() as player:
        player.choose("Lab", "Advanced", "Resume saved run")
        player.wait_until(player.lab_generation)
        assert player.lab_generation() >= generation
        player.wait_until(lambda: player.lab_generation() > generation)
