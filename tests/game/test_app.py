"""The real game loop, fed key events."""

import multiprocessing
import random
import time

import pygame
import pytest

from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.screens.loading import load_game
from game.screens.pause import PauseScreen
from game.screens.race import RaceScreen
from game.screens.results import ResultsScreen
from game.screens.title import TitleScreen
from game.screens.training import TrainingScreen
from game.storage.database import Database
from game.storage.preferences import PreferenceFile
from game.training.background import Phase


@pytest.fixture
def window():
    pygame.display.init()
    window = pygame.Window("test", (960, 540))
    pygame.event.clear()
    yield window
    window.destroy()


@pytest.fixture
def app(window):
    app = load_game(window)
    yield app
    app.close()


def press(app, keys):
    for name in keys.split():
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name)))
        app.frame(FRAME_S)


def wait_for(app, condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, app.training.progress.problem
        app.frame(FRAME_S)
        time.sleep(0.05)
    app.frame(FRAME_S)


def test_from_the_menu_through_a_race_to_the_results_and_a_restart(app):
    press(app, "return down down down left left up up up return")
    racing = app.screen
    race = racing.race
    assert (race.laps, len(race.scores), race.time_s < 0) == (1, 12, True)
    assert all(score.entrant.generation > 0 for score in race.scores[:-1]), "the first race is against evolved drivers"

    player = ScriptedPlayer(race.track, race.model)
    for frame in range(200 * 60):
        if app.screen is not racing:
            break
        for event in player.play(race.cars[-1], racing.scene.view):
            pygame.event.post(event)
        app.update(FRAME_S) if frame % 60 else app.frame(FRAME_S)
    assert isinstance(app.screen, ResultsScreen)
    assert 50 < race.player.time_s < 120
    app.frame(FRAME_S)
    press(app, "return")
    assert isinstance(app.screen, RaceScreen)
    assert app.screen.race.time_s < 0
    assert PreferenceFile().values.laps == 1


def test_pause_reset_and_the_overlay_keys(app):
    press(app, "return return")
    racing = app.screen
    for _ in range(50):
        app.update(0.1)
    press(app, "escape")
    assert isinstance(app.screen, PauseScreen)
    frozen_at = racing.race.time_s
    app.frame(5.0)
    assert racing.race.time_s == frozen_at
    press(app, "escape r")
    assert racing.player.resets == 1

    def blue_pixels():
        return pygame.mask.from_threshold(app.surface, (84, 200, 255), (2, 2, 2)).count()

    assert blue_pixels() < 50
    press(app, "o")
    first = racing.shown
    assert blue_pixels() > 500
    press(app, "tab v")
    assert racing.shown is not first
    assert racing.scene.subject == racing.shown.index
    press(app, "o")
    assert (racing.shown, racing.scene.subject) == (None, racing.player.index)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    app.frame(FRAME_S)
    assert isinstance(app.screen, PauseScreen)


def test_training_from_the_menu_goes_on_through_a_race_a_pause_and_a_dead_worker(app):
    app.preferences.track, app.preferences.car = "speedway", "sports"
    press(app, "down return return")
    training = app.training
    assert isinstance(app.screen, TrainingScreen)
    wait_for(app, lambda: training.progress.line)

    press(app, "right right return")
    assert app.screen.race.scores[0].entrant.driver_id == "run-1"
    generation = len(training.progress.history)
    wait_for(app, lambda: len(training.progress.history) > generation)

    press(app, "escape up return down return return")
    wait_for(app, lambda: training.progress.phase is Phase.PAUSED)
    history = training.progress.history
    assert Database().runs("speedway", "sports")[0].generation == len(history)

    multiprocessing.active_children()[0].kill()
    press(app, "return")
    wait_for(app, lambda: training.progress.phase is Phase.FAILED)
    assert "worker process died" in training.progress.problem
    press(app, "return")
    wait_for(app, lambda: len(training.progress.history) > len(history) + 1)
    assert training.progress.history[: len(history)] == history

    press(app, "right return")
    wait_for(app, lambda: training.progress.phase is Phase.STOPPED)
    assert training.progress.verdict.champion.mean_s < training.progress.verdict.baseline_s
    assert multiprocessing.active_children() == []


def test_closing_the_window_ends_the_workers_and_the_run_resumes_next_time(window):
    app = load_game(window)
    app.preferences.track = "speedway"
    press(app, "down return return")
    wait_for(app, lambda: app.training.progress.history)
    pygame.event.post(pygame.Event(pygame.QUIT))
    app.run()
    app.close()
    assert multiprocessing.active_children() == []
    history = app.training.progress.history

    app = load_game(window)
    press(app, "down return up up return")
    wait_for(app, lambda: len(app.training.progress.history) > len(history))
    app.close()
    assert app.training.progress.history[: len(history)] == history


def test_damaged_files_are_reported_and_kept(window, home):
    home.mkdir()
    (home / "settings.json").write_text('{"laps": ')
    (home / "evolap.sqlite").write_text("not a database, but somebody's file" * 9)
    app = load_game(window)
    assert isinstance(app.screen, TitleScreen)
    assert "settings.damaged-1.json" in app.notice
    assert (home / "settings.damaged-1.json").read_text() == '{"laps": '
    press(app, "down return")
    assert "evolap.sqlite" in app.notice
    assert (home / "evolap.sqlite").read_text().startswith("not a database")


def test_random_keys_clicks_and_resizes_break_nothing(app, window):
    rng = random.Random(4)
    keys = "up down left right return return escape o tab v r space".split()  # noqa: SIM905
    for step in range(260):
        if step % 65 == 0:
            window.size = rng.choice([(640, 360), (700, 900), (1500, 500)])
        if rng.random() < 0.2:
            at = (rng.randrange(window.size[0]), rng.randrange(window.size[1]))
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=at, button=1))
        press(app, rng.choice(keys))
    assert app.notice == ""
