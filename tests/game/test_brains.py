"""Brains as their users meet them: in commands, in races and in the lab."""

import json
from pathlib import Path

import numpy as np
import pygame
import pytest
from msgspec import structs

from ai.brains.brain import read_brain
from ai.brains.network import SHAPE
from game.drawing.glance import CARD_SIZE
from game.drawing.hud import EDGE
from game.race.modes.championship import CHAMPIONSHIPS, Championship
from game.race.modes.rules import race_from
from game.race.plan_file import plan_from_bytes, plan_to_bytes
from game.race.replays.playback import ReplayedRace
from game.race.replays.recording import Recorder
from game.screens.lab.brain.listing import BrainsScreen
from game.screens.lab.brain.testing import BrainTestScreen
from game.screens.title import TitleScreen
from game.storage.brains import known_brains, own_brains
from game.storage.profiles import load_profiles, repaint
from game.storage.store import store
from game.widgets.canvas import Canvas
from tests.game.window import assert_arrows_reach_everything, post, press, run, settle, texts_on_show, use, wait_for
from tests.scenes import race_of

pytestmark = pytest.mark.usefixtures("brief_growing")
GROW = "train --method brain --tracks oval.json --population 16 --workers 1"


@pytest.fixture
def brain():
    return known_brains()["road-brain"]


def test_a_brain_is_grown_resumed_and_written_out(evolap, on_oval):
    whole = evolap(f"{GROW} {on_oval} --generations 3 --seed 4 --out whole.json")
    first = evolap(f"{GROW} {on_oval} --generations 2 --seed 4")
    evolap(f"drivers rename {first['driver']} Ada")
    resumed = evolap(f"{GROW} {on_oval} --generations 3 --resume --out resumed.json")
    assert resumed == whole | {"driver": first["driver"]} and whole["tracks"] == ["oval"]
    assert read_brain(Path("resumed.json")).weights == read_brain(Path("whole.json")).weights
    assert [row["races_as"] for row in evolap("drivers list")] == ["Spark", "Ada"]
    evolap(f"drivers delete {first['driver']}")
    assert [path.stem for path in (store().root / "brains").rglob("*.json")] == [whole["driver"][6:]] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --tracks clover", "--tracks needs --method brain"),
        ("train --method brain --style reckless", "--style is for breeding waypoints"),
        ("train --method brain --tracks nowhere", "unknown track 'nowhere'"),
        ("train --method brain --resume", "no saved run"),
        ("train --method brain --from balanced", "give a brain's file"),
        ("train --from road.json", "it holds a brain, and only waypoints will do here"),
        ("queue --method brain", "only works in `train`"),
        ("experiment --vary method=tuned,brain", "only works in `train`"),
    ],
)
def test_what_cannot_be_done_with_a_brain_is_refused_with_the_cause(evolap, on_oval, line, cause):
    evolap("drivers export brain --car road --out road.json")
    assert cause in evolap(line, status=2)


def test_a_brain_file_drives_any_track_and_keeps_its_name_and_livery(evolap, on_oval, brain):
    repaint(brain.id)
    evolap("drivers export road-brain --out friend.json")
    timed = evolap(f"evaluate {on_oval} --driver friend.json --laps 2")
    assert timed == evolap(f"evaluate {on_oval} --driver brain --laps 2")
    assert all(timed["laps"]) and timed["furthest_m"] == pytest.approx(3 * 343, rel=0.01)
    assert evolap("drivers import friend.json")[0]["new"] is False

    fields = json.loads(Path("friend.json").read_text())
    fields["weights"][0][0] += 0.01
    Path("friend.json").write_text(json.dumps(fields))
    (row,) = evolap("drivers import friend.json")
    assert (row["races_as"], row["origin"], row["new"]) == (brain.name, "imported", True)
    assert load_profiles()[row["id"]].livery == load_profiles()[brain.id].livery


@pytest.mark.parametrize("weights", [[], [[0.0] * 3] * SHAPE[0], np.full(SHAPE, 1e9).tolist(), "import os"])
def test_a_file_with_wrong_weights_is_refused(evolap, on_oval, weights):
    Path("bad.json").write_text(json.dumps({"weights": weights}))
    for line in (
        f"evaluate {on_oval} --driver bad.json",
        "race --headless --drivers bad.json",
        "drivers import bad.json",
    ):
        assert "$.weights" in evolap(line, status=2)
    assert own_brains() == []


def test_a_brain_passes_a_slower_field_without_hitting_it(evolap):
    line = "race --headless --track clover --drivers rally-brain --rivals 7 --difficulty easy --grid lot --laps 3"
    winner, *_ = evolap(line)["results"]
    assert (winner["driver"], winner["car"], winner["genome"]) == ("rally-brain", "rally", None)
    assert winner["grid"] > 3 and winner["hard_contacts"] == 0 and 0.5 < winner["on_waypoints"] < 1


def test_alone_in_a_race_the_network_does_all_the_driving(small, road, brain):
    race = race_of(small, road, rivals=1, laps=2, guests=(brain,))
    list(race.run())
    assert race.scores[0].on_waypoints == 1 and race.scores[0].best_s


def test_a_plan_and_a_replay_keep_a_brain(small, road, brain):
    race = race_of(small, road, rivals=3, guests=(brain,))
    sent = race_from(plan_from_bytes(plan_to_bytes(race.plan)))
    recorder = Recorder(race)
    assert list(race.run(8)) == list(sent.run(8)) and race.cars["x"].tolist() == sent.cars["x"].tolist()
    assert [score.entrant.is_brain for score in ReplayedRace(recorder.replay()).scores] == [True, False, False]


def test_a_championship_keeps_its_brain(brain, tmp_path, road):
    cup = Championship(name="Cup", tracks=("clover",), car="road", laps=1, difficulty="easy", damage=False, seed=0)
    path = tmp_path / "cup.json"
    store().write(path, CHAMPIONSHIPS.kind, cup.entering([brain], [road]))
    assert store().read(path, CHAMPIONSHIPS.kind).next_race().guests == (brain,)


def test_a_brain_is_grown_watched_tested_and_raced_in_the_lab(no_processes, game):
    for label in ("Lab", "Grow a brain", "Grow on", "Grow a new brain"):
        use(game, label)
    watching = game.screen
    assert "Generation 0 has random weights. It knows nothing of driving." in texts_on_show(game)
    wait_for(game, lambda: not game.lab.is_growing)
    run(game, 20, lambda: watching.generations.has_crashed)
    assert any(text.startswith("Generation 0 ") and " after " in text for text in texts_on_show(game))
    run(game, 5, lambda: watching.generations.generation == 2)
    assert {"NEURONS", "Throttle", "Where the road leads"} <= set(texts_on_show(game))
    assert_arrows_reach_everything(game)
    assert [brain.weights for brain in own_brains()] == [game.lab.growing.brain.weights]

    use(game, "Test it")
    wait_for(game, lambda: game.screen.exam and game.screen.live)
    assert game.screen.track.id == "wide" != game.preferences.track
    assert {"It has never seen this track.", f"Timed in advance. {game.screen.exam.verdict}"} <= set(
        texts_on_show(game)
    )
    assert_arrows_reach_everything(game)
    use(game, "Choose a track")
    assert {"Grown on", "Never seen"} <= set(texts_on_show(game))
    press(game, "escape")
    use(game, "Race it")
    press(game, "o")
    assert [score.entrant.name for score in game.screen.race.scores if score.entrant.is_brain] == ["Spark"]
    assert any("A brain, and what it senses" in text for text in texts_on_show(game))
    assert game.screen.status_top > EDGE + CARD_SIZE[1]
    press(game, "o")
    assert "The nearest cars" not in texts_on_show(game)


def test_a_brain_is_tested_on_a_drawn_track_and_the_labs_own_track_stays(no_processes, game, small):
    labs_track = game.preferences.track
    for label in ("Lab", "Grow a brain", "Test it", "Draw a track"):
        use(game, label)
    editor = game.screen
    editor.document.edit(points=small.layout.points)
    wait_for(game, lambda: editor.bench.is_circuit)
    use(game, "Test the brain")
    wait_for(game, lambda: game.screen.live)
    assert game.screen.live.course.track.length_m == small.length_m
    use(game, "Change the track")
    assert game.screen is editor
    use(game, "Save")
    press(game, "escape")
    assert isinstance(game.screen, BrainTestScreen)
    assert (game.screen.track.id, game.preferences.track) == ("my-track", labs_track)


def test_a_brains_race_leads_back_to_the_list_of_brains(no_processes, game):
    for label in ("Lab", "Grow a brain", "Race it"):
        use(game, label)
    press(game, "escape")
    use(game, "Back to the brains")
    assert isinstance(game.screen, BrainsScreen)


def test_the_shipped_brains_and_a_players_first_six_each_have_their_own_livery():
    ids = [*known_brains(), *(f"brain-{number:03}-00ff" for number in range(1, 7))]
    assert len({load_profiles()[each].livery for each in ids}) == len(ids) == 12


def test_a_dropped_brain_is_listed_and_can_be_entered_in_the_field(no_processes, game, brain, tmp_path):
    weights = ((0.5, *brain.weights[0][1:]), *brain.weights[1:])
    path = tmp_path / "friend.json"
    path.write_text(json.dumps(structs.asdict(structs.replace(brain, name="Gift", weights=weights))))
    use(game, "Lab")
    use(game, "Grow a brain")
    post(pygame.DROPFILE, file=str(path))
    wait_for(game, lambda: len(game.screen.list.rows) == 7)
    assert isinstance(game.screen, BrainsScreen) and game.screen.list.selected.name == "Gift"
    use(game, "More")
    use(game, "Enter it in races")
    game.show_menu()
    use(game, "Race")
    use(game, "Start")
    settle(game)
    assert [score.entrant.name for score in game.screen.race.scores if score.entrant.is_brain] == ["Gift"]


def test_a_click_on_the_hint_for_escape_goes_back(game):
    use(game, "Lab")
    post(pygame.MOUSEBUTTONDOWN, pos=Canvas(game.surface, centred=True).pixels((760, 690)), button=1)
    game.frame(0)
    assert isinstance(game.screen, TitleScreen)
