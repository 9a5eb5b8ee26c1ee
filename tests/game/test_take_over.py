"""Another copy's saves come over whole, and nothing that was here is lost."""

import shutil
from pathlib import Path

import pygame
import pytest
from msgspec import structs

from assets.folders import ROOT
from game import launch
from game.app import App
from game.screens.kit.dialogs import ConfirmScreen
from game.storage.database import database
from game.storage.preferences import load_preferences
from game.storage.take_over import take_over
from tests.game.window import choose, post, wait_for

RELEASED = ROOT / "tests" / "released"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(RELEASED / "5eec7ab", tmp_path / "checkout [old]" / "saves")
    (tmp_path / "checkout [old]" / "run.py").touch()
    return tmp_path / "checkout [old]"


@pytest.mark.parametrize("release", ["format-1", "5eec7ab"])
def test_a_released_folder_comes_over_byte_for_byte(home, release):
    theirs = {name: content for name, content in contents(RELEASED / release).items() if name.suffix != ".pyc"}
    assert take_over(RELEASED / release).copied == len(theirs)
    assert contents(home) == theirs
    assert str(take_over(RELEASED / release)) == "All of those saves were here already."


def test_the_command_takes_a_checkout_without_its_cache_and_leaves_it_as_it_is(evolap, home, checkout, monkeypatch):
    (checkout / "saves" / "cache").mkdir()
    (checkout / "saves" / "cache" / "kernel").touch()
    before = contents(checkout)
    monkeypatch.chdir(checkout)
    assert evolap("take-over .") == {"copied": len(before) - 2, "replaced": [], "kept_in": None}
    assert contents(checkout) == before
    assert len(evolap("drivers list")) == 3


def test_what_was_here_stays_or_is_kept_aside_and_its_drivers_are_still_listed(home, checkout):
    shutil.copytree(RELEASED / "format-1", home)
    ours, our_drivers = contents(home), database().all_drivers()
    taken = take_over(checkout)
    assert {"evolap.sqlite", "settings.json"} <= set(taken.replaced)
    assert contents(taken.kept_in) == {Path(name): ours[Path(name)] for name in taken.replaced}
    now = contents(home)
    assert all(now[name] == content for name, content in ours.items() if name.as_posix() not in taken.replaced)
    for _ in range(2):
        drivers = [structs.replace(driver, id="", name="") for driver in database().all_drivers()]
        assert len(drivers) == 3 + len(our_drivers)
        assert all(structs.replace(driver, id="", name="") in drivers for driver in our_drivers)
        take_over(checkout)


def test_a_folder_without_saves_and_the_games_own_folder_are_refused(evolap, home, tmp_path, checkout, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "settings.json").write_text('{"editor.fontSize": 14}')
    assert "has no saves" in evolap("take-over .", status=2)
    take_over(checkout)
    assert "already uses" in evolap("take-over home", status=2)


def test_a_dropped_checkout_is_taken_over_and_the_game_starts_again_with_its_settings(window, checkout, monkeypatch):
    games = []

    def play(app):
        games.append(app)
        if len(games) == 1:
            post(pygame.DROPFILE, file=str(checkout))
            wait_for(app, lambda: isinstance(app.screen, ConfirmScreen))
            choose(app, "Take over")
            assert not app.running

    monkeypatch.setattr(App, "run", play)
    monkeypatch.setattr("game.screens.loading.LATER", ())
    assert launch.play() == 0
    first, second = games
    assert second.notice.startswith("Took over")
    assert first.preferences.identity != second.preferences.identity == load_preferences().values.identity
