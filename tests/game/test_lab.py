"""The lab, through the real game loop."""

import multiprocessing

import pygame
import pytest

from ai.search import Settings
from ai.training import Training, begin
from ai.workers import Workers
from assets.files import to_json
from benchmarks.scripted_player import FRAME_S
from game.screens.lab.compare import CompareScreen
from game.screens.lab.library import LibraryScreen
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.watch import TrainingScreen
from game.screens.loading import load_game
from game.storage.database import Database
from game.storage.drivers import baseline_driver
from game.storage.lab_options import load_options
from game.training import background, errands
from game.training.background import Phase
from game.widgets.canvas import Canvas
from physics.specs import load_car
from tests.game.window import press, run, wait_for
from tracks.track import load_track


@pytest.fixture
def no_processes(monkeypatch):
    for module in (background, errands):
        monkeypatch.setattr(module, "Workers", lambda *_, **__: Workers(0))


def use(app, label):
    """Click a button."""
    app.frame(FRAME_S)
    (button,) = (c for c in app.screen.menu.items if c.label == label)
    assert button.enabled
    at = Canvas(app.surface, centred=True).pixels((button.box.right - 9, button.box.centery))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=at, button=1))
    app.frame(FRAME_S)


def assert_arrows_reach_everything(app):
    menu = app.screen.menu
    first = menu.focused
    for start in (control for control in menu.items if control.enabled):
        reached = [start]
        for control in reached:
            sideways = ("Left / Right" in dict(control.hints)) * 2
            for way in ((0, 1), (0, -1), (1, 0), (-1, 0))[: 4 - sideways]:
                menu.focused = control
                reached += {menu.items[menu.neighbour(way)]} - set(reached)
        assert len(reached) == sum(control.enabled for control in menu.items), type(app.screen)
    menu.focused = first


def test_training_from_the_menu_goes_on_through_a_race_a_pause_and_a_dead_worker(app, monkeypatch):
    monkeypatch.setattr("game.screens.lab.lab.REST_AFTER_S", 1e9)
    app.preferences.track, app.preferences.car, app.lab.options.population = "speedway", "sports", 32
    press(app, "down return return")
    training, screen = app.lab.training, app.screen
    assert isinstance(screen, TrainingScreen)
    wait_for(app, lambda: training.progress.leader)

    use(app, "Race it")
    assert "run-1" in [score.entrant.driver_id for score in app.screen.race.scores]
    wait_for(app, lambda: not app.lab.errands.busy)
    generation = len(training.progress.history)
    wait_for(app, lambda: app.lab.errands.busy or len(training.progress.history) > generation + 2)
    assert not app.lab.errands.busy, "no ghosts are recorded while nobody watches"

    app.lab.open()
    press(app, "return")
    wait_for(app, lambda: training.progress.phase is Phase.PAUSED)
    history = training.progress.history
    assert Database().runs("speedway", "sports")[0].generation == len(history)

    for child in multiprocessing.active_children():
        child.kill()
    press(app, "return")
    wait_for(app, lambda: training.progress.phase is Phase.FAILED)
    assert "worker process died" in training.progress.problem
    press(app, "return")
    wait_for(app, lambda: len(training.progress.history) > len(history) + 1)
    assert training.progress.history[: len(history)] == history

    press(app, "right return")
    wait_for(app, lambda: training.progress.phase is Phase.STOPPED)
    assert training.progress.verdict.champion == Database().driver("run-1")
    assert training.progress.verdict.champion.mean_s < 1.1 * training.progress.verdict.baseline_s
    monkeypatch.setattr("game.screens.lab.lab.REST_AFTER_S", 0)
    press(app, "escape")
    wait_for(app, lambda: not multiprocessing.active_children())


def test_closing_the_window_ends_the_workers_and_the_run_resumes_next_time(window, monkeypatch):
    monkeypatch.setattr(errands, "Workers", lambda *_, **__: Workers(0))
    app = load_game(window)
    app.preferences.track, app.lab.options.population = "speedway", 16
    press(app, "down return return")
    wait_for(app, lambda: app.lab.training.progress.history)
    pygame.event.post(pygame.Event(pygame.QUIT))
    app.run()
    app.close()
    assert multiprocessing.active_children() == []
    history = app.lab.training.progress.history

    app = load_game(window)
    assert app.lab.options.population == 16
    press(app, "down return")
    wait_for(app, lambda: not app.lab.errands.busy)
    press(app, "up up return")
    wait_for(app, lambda: len(app.lab.training.progress.history) > len(history))
    app.close()
    assert app.lab.training.progress.history[: len(history)] == history
    assert list(app.lab.training.progress.champions)[:2] == [1, 2]


def test_watching_scrubbing_and_comparing_leave_the_run_as_its_seed_makes_it(no_processes, app, small, road, home):
    settings = Settings(population=12, seed=5)
    app.lab.start(small, road, settings)
    training, screen = app.lab.training, app.screen
    wait_for(app, lambda: screen.theatre.of_population and len(training.progress.history) > 2)
    assert len(screen.theatre.pack.states) > 2 + 4
    press(app, "return")
    wait_for(app, lambda: training.progress.phase is Phase.PAUSED)
    assert_arrows_reach_everything(app)

    alone = Training(small, road, begin(small, road, settings, Workers(0)), Workers(0))
    for _ in range(3):
        alone.step()
    assert (alone.leader().genome == training.progress.champions[3]).all()

    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(20, 475), button=1))
    press(app, "right")
    wait_for(app, lambda: screen.theatre.generation == 2)
    assert (screen.generation, screen.theatre.of_population) == (2, False)

    use(app, "History CSV")
    use(app, "Compare")
    wait_for(app, lambda: isinstance(app.screen, CompareScreen) and app.screen.duel)
    assert_arrows_reach_everything(app)
    (exported,) = (home / "exports").iterdir()
    assert len(exported.read_text().splitlines()) == 1 + len(training.progress.history)


def test_a_dropped_file_joins_the_library_where_it_is_renamed_exported_and_deleted(no_processes, app, tmp_path, home):
    (tmp_path / "gift.json").write_bytes(to_json(baseline_driver(load_track("speedway"), load_car("sports"))))
    app.lab.open()
    use(app, "Drivers")
    library = app.screen
    assert isinstance(library, LibraryScreen)
    pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(tmp_path / "gift.json")))
    wait_for(app, lambda: library.list.selected and library.list.selected.name == "gift")
    assert (app.preferences.track, library.list.selected.valid_share) == ("speedway", 1)
    assert_arrows_reach_everything(app)

    use(app, "Rename")
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="Señor Wasd"))
    press(app, "return")
    wait_for(app, lambda: library.list.selected.name == "Señor Wasd")
    use(app, "Export")
    use(app, "Delete")
    press(app, "return")
    assert len(Database().drivers("speedway", "sports")) == 1, "Enter alone cancels"
    use(app, "Delete")
    press(app, "right return")
    wait_for(app, lambda: not Database().drivers("speedway", "sports"))
    assert (home / "exports" / "speedway-sports-Señor-Wasd.json").is_file()


def test_settings_the_shared_folder_and_the_queue(app, home, monkeypatch):
    (home / "pool").mkdir(parents=True)
    app.lab.open()
    assert_arrows_reach_everything(app)
    use(app, "Settings")
    assert_arrows_reach_everything(app)
    press(app, "right down down down down")
    press(app, "4 2")
    use(app, "Share a folder")
    for keys in ("down return", "right return right return"):
        wait_for(app, lambda: not app.lab.errands.busy)
        press(app, keys)
    wait_for(app, lambda: load_options().shared == str(home / "pool"))
    assert load_options().settings() == Settings(method="classic", seed=42)

    press(app, "escape")
    use(app, "Queue")
    assert_arrows_reach_everything(app)
    press(app, "right return right down return")
    monkeypatch.setattr(app.lab, "start_jobs", (jobs := []).extend)
    use(app, "Start the queue")
    wait_for(app, lambda: jobs)
    assert [(job.model.id, job.settings.style) for job in jobs] == [
        (car, style) for car in ("road", "muscle", "sports") for style in ("cautious", "balanced")
    ]


def test_a_damaged_database_is_reported_and_kept(no_processes, window, home, small, road):
    home.mkdir()
    name = "evolap.sqlite"
    (home / name).write_text("damaged before the launch" * 9)
    app = load_game(window)
    assert "evolap.damaged-1.sqlite" in app.notice
    assert (home / "evolap.damaged-1.sqlite").read_text() == "damaged before the launch" * 9
    (home / name).write_text("not a database, but somebody's file" * 9)
    run(app, 30, lambda: not app.notice)
    app.lab.open()
    wait_for(app, lambda: name in app.notice)
    app.lab.start(small, road, Settings())
    wait_for(app, lambda: not app.lab.training)
    assert isinstance(app.screen, TrainingSetupScreen), "a run that cannot begin leads back to the menu"
    app.close()
    assert (home / name).read_text().startswith("not a database")
