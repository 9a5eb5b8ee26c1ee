"""The Arena's screens."""

import pygame
import pytest

from ai.arena.population import random_population
from assets.files import to_json
from game.drawing.scene import Scene
from game.screens.arena.results import ArenaResultsScreen
from game.screens.arena.scene import LotScene
from game.screens.kit.browser import BrowserScreen
from game.storage import populations
from game.storage.ledger import load_ledger
from game.widgets.canvas import Canvas
from tests.game.duels import duel
from tests.game.window import choose, open_arena, post, press, run, settle, wait_for


@pytest.mark.parametrize(("kind", "armed"), [("hunters", True), ("scavengers", False)])
def test_only_a_car_that_can_shoot_shows_a_gun(game, road, kind, armed):
    scene = LotScene(duel(road, kind, (0, 20, 1), (0, -20, 2)), game.surface.size)
    bare, shown = game.surface.copy(), game.surface.copy()
    for surface, draw in ((bare, Scene.draw_cars), (shown, LotScene.draw_cars)):
        surface.fill("white")
        draw(scene, surface)
    muzzles = [scene.place_from(car, 2.7) for car in (0, 1)]
    assert [shown.get_at(at) != bare.get_at(at) for at in muzzles] == [armed, True]


def test_a_lot_is_picked_by_key_or_by_picture_and_is_remembered(game):
    setup = open_arena(game)
    press(game, "down right")
    assert setup.ledger.lot == "docks"
    picture = Canvas(game.surface, centred=True).pixels(setup.menu.focused.card("lake").center)
    post(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=picture)
    press(game, "up return")
    playing = game.screen
    run(game, 4)
    playing.match.points = 300
    press(game, "escape")
    choose(game, "Restart")
    settle(game)
    assert game.screen is not playing
    assert (game.screen.match.lot.name, game.screen.record) == ("The Lake", 300)
    assert (load_ledger().lot, [result.lot for result in load_ledger().results]) == ("lake", ["lake"])


@pytest.mark.parametrize("browsing", [False, True])
def test_a_dropped_population_is_imported_and_the_one_before_is_exported(game, tmp_path, home, browsing):
    populations.keep(mine := populations.fresh_population("hunters", 1))
    (tmp_path / "theirs.json").write_bytes(to_json(theirs := random_population("hunters", 20, 5)))
    picked = []
    if browsing:
        game.show(BrowserScreen(game, game.screen, "Import a driver", picked.append))
    post(pygame.DROPFILE, file=str(tmp_path / "theirs.json"))
    wait_for(game, lambda: picked or populations.kept_population("hunters", 0).brains == theirs.brains)
    assert not picked
    assert [populations.read_population(path) for path in (home / "exports").iterdir()] == [mine]


def test_a_round_by_keyboard_keeps_its_record_and_its_enemies(game, tmp_path, monkeypatch):
    monkeypatch.setattr("game.arena.round.ROUND_S", 3)
    (tmp_path / "theirs.json").write_bytes(to_json(theirs := random_population("scavengers", 30, 5)))
    setup = open_arena(game)
    post(pygame.DROPFILE, file=str(tmp_path / "theirs.json"))
    wait_for(game, lambda: setup.ledger.game == "scavengers" and setup.populations)
    press(game, "return o")
    match = game.screen.match
    assert tuple(match.brains) == theirs.brains[:20]
    for key in (pygame.K_UP, pygame.K_f):
        post(pygame.KEYDOWN, key=key)
    run(game, 4)
    assert match.cars[-1].speed_ms > 1 and match.fighters["rounds"][-1] < 6
    run(game, 5, lambda: isinstance(game.screen, ArenaResultsScreen))
    settle(game)
    assert [result.points for result in load_ledger().results] == [match.total]
    assert populations.kept_population("scavengers", 0).brains == (*match.brains, *theirs.brains[20:])


def test_a_round_that_goes_on_after_a_cancelled_restart_is_recorded_once_at_its_end(game, monkeypatch):
    monkeypatch.setattr("game.arena.round.ROUND_S", 3)
    open_arena(game)
    choose(game, "Play")
    playing = game.screen
    run(game, 4)
    playing.match.points = 300
    monkeypatch.setattr(game, "load", lambda build: None)  # as when the player presses Esc
    press(game, "escape")
    choose(game, "Restart")
    settle(game)
    assert [result.points for result in load_ledger().results] == [300]
    choose(game, "Resume")
    run(game, 6, lambda: isinstance(game.screen, ArenaResultsScreen))
    game.screen.leave()
    settle(game)
    assert playing.match.total > 300
    assert [result.points for result in load_ledger().results] == [playing.match.total]
    assert playing.ledger.results == load_ledger().results


@pytest.mark.parametrize("ending", ["key", "closing", "time"])
def test_a_fast_forward_keeps_what_was_learned_however_it_ends(game, monkeypatch, ending):
    monkeypatch.setattr("game.screens.arena.fast_forward.FAST_FORWARD_S", 11 if ending == "time" else 10**6)
    setup = open_arena(game)
    choose(game, "Fast-forward")
    if ending == "time":
        wait_for(game, lambda: not setup.fast_forward)
    else:
        job = setup.fast_forward.job
        wait_for(game, lambda: setup.fast_forward.population.history)
        assert job.progress.share > 0
        if ending == "key":
            press(game, "space")
        else:
            game.screen.leave()
        assert job.wait(60), "the work itself stops"
    game.jobs.save(lambda: None).wait()
    kept = populations.kept_population("hunters", 0)
    assert kept.history and len(kept.brains) == 30
    assert kept == setup.populations["hunters"]
