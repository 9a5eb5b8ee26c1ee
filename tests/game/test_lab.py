"""The lab, through the real game loop."""

import multiprocessing

import pygame

from game.screens.lab.watch import TrainingScreen
from game.screens.loading import load_game
from game.storage.database import Database
from game.training.background import Phase
from tests.game.window import press, wait_for


def test_training_from_the_menu_goes_on_through_a_race_a_pause_and_a_dead_worker(app):
    app.preferences.track, app.preferences.car = "speedway", "sports"
    press(app, "down return return")
    training = app.lab.training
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
    wait_for(app, lambda: app.lab.training.progress.history)
    pygame.event.post(pygame.Event(pygame.QUIT))
    app.run()
    app.close()
    assert multiprocessing.active_children() == []
    history = app.lab.training.progress.history

    app = load_game(window)
    press(app, "down return up up return")
    wait_for(app, lambda: len(app.lab.training.progress.history) > len(history))
    app.close()
    assert app.lab.training.progress.history[: len(history)] == history
