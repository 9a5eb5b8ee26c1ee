"""The lab, through the real game loop."""

import multiprocessing

import pygame

from ai.search import Settings
from ai.training import Training, begin
from ai.workers import Workers
from assets.files import to_json
from benchmarks.scripted_player import FRAME_S
from game.screens.lab.actions import start_training
from game.screens.lab.compare import CompareScreen
from game.screens.lab.library import LibraryScreen
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.watch import TrainingScreen
from game.screens.loading import load_game
from game.storage.database import database
from game.storage.drivers import baseline_driver
from game.storage.lab_options import load_lab_options
from game.training.run import Assignment
from game.training.session import Phase
from game.widgets.canvas import Canvas
from physics.specs import load_car
from tests.game.window import press, wait_for
from tracks.track import load_track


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
    monkeypatch.setattr("game.jobs.IDLE_WORKER_LIFE_S", 1.0)
    app.preferences.track, app.preferences.car, app.lab.options.population = "speedway", "sports", 32
    press(app, "down return return")
    training, screen = app.lab.training, app.screen
    assert isinstance(screen, TrainingScreen)
    wait_for(app, lambda: training.state.leader)

    use(app, "Race it")
    assert "run-1" in [score.entrant.driver_id for score in app.screen.race.scores]
    wait_for(app, lambda: not app.jobs.busy)
    generation = len(training.state.history)
    wait_for(app, lambda: app.jobs.busy or len(training.state.history) > generation + 2)
    assert not app.jobs.busy, "no ghosts are recorded while nobody watches"

    app.open_lab()
    press(app, "return")
    wait_for(app, lambda: training.state.phase is Phase.PAUSED)
    history = training.state.history
    assert database().runs("speedway", "sports")[0].generation == len(history)

    for child in multiprocessing.active_children():
        child.kill()
    press(app, "return")
    wait_for(app, lambda: training.state.phase is Phase.FAILED)
    assert "worker process died" in training.state.problem
    press(app, "return")
    wait_for(app, lambda: len(training.state.history) > len(history) + 1)
    assert training.state.history[: len(history)] == history

    press(app, "right return")
    wait_for(app, lambda: training.state.phase is Phase.STOPPED)
    assert training.state.verdict.champion == database().driver("run-1")
    assert training.state.verdict.champion.mean_s < 1.1 * training.state.verdict.baseline_s
    press(app, "escape")
    wait_for(app, lambda: not multiprocessing.active_children())


def test_closing_the_window_ends_the_workers_and_the_run_resumes_next_time(window, monkeypatch):
    app = load_game(window)
    app.preferences.track, app.lab.options.population = "speedway", 16
    press(app, "down return return")
    wait_for(app, lambda: app.lab.training.state.history)
    pygame.event.post(pygame.Event(pygame.QUIT))
    app.run()
    app.close()
    assert multiprocessing.active_children() == []
    history = app.lab.training.state.history

    app = load_game(window)
    assert app.lab.options.population == 16
    press(app, "down return")
    wait_for(app, lambda: not app.jobs.busy)
    press(app, "up up return")
    wait_for(app, lambda: len(app.lab.training.state.history) > len(history))
    app.close()
    assert app.lab.training.state.history[: len(history)] == history
    assert list(app.lab.training.state.champions)[:2] == [1, 2]


def test_watching_scrubbing_and_comparing_leave_the_run_as_its_seed_makes_it(no_processes, app, small, road, home):
    settings = Settings(population=12, seed=5)
    start_training(app, [Assignment(small, road, settings)])
    training, screen = app.lab.training, app.screen
    wait_for(app, lambda: screen.theatre.of_population and len(training.state.history) > 2)
    assert len(screen.theatre.pack.states) > 2 + 4
    press(app, "return")
    wait_for(app, lambda: training.state.phase is Phase.PAUSED)
    assert_arrows_reach_everything(app)

    alone = Training(small, road, begin(small, road, settings, Workers(0)), Workers(0))
    for _ in range(3):
        alone.step()
    assert (alone.leader().genome == training.state.champions[3]).all()

    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(20, 475), button=1))
    press(app, "right")
    wait_for(app, lambda: screen.theatre.generation == 2)
    assert (screen.generation, screen.theatre.of_population) == (2, False)

    use(app, "History CSV")
    use(app, "Compare")
    wait_for(app, lambda: isinstance(app.screen, CompareScreen) and app.screen.duel)
    assert_arrows_reach_everything(app)
    (exported,) = (home / "exports").iterdir()
    assert len(exported.read_text().splitlines()) == 1 + len(training.state.history)


def test_a_dropped_file_joins_the_library_where_it_is_renamed_exported_and_deleted(no_processes, app, tmp_path, home):
    (tmp_path / "gift.json").write_bytes(to_json(baseline_driver(load_track("speedway"), load_car("sports"))))
    app.open_lab()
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
    assert len(database().drivers("speedway", "sports")) == 1, "Enter alone cancels"
    use(app, "Delete")
    press(app, "right return")
    wait_for(app, lambda: not database().drivers("speedway", "sports"))
    assert (home / "exports" / "speedway-sports-Señor-Wasd.json").is_file()


def test_settings_the_shared_folder_and_the_queue(app, home, monkeypatch):
    (home / "pool").mkdir(parents=True)
    app.open_lab()
    assert_arrows_reach_everything(app)
    use(app, "Settings")
    assert_arrows_reach_everything(app)
    press(app, "right down down down down")
    press(app, "4 2")
    use(app, "Share a folder")
    for keys in ("down return", "right return right return"):
        wait_for(app, lambda: not app.jobs.busy)
        press(app, keys)
    wait_for(app, lambda: load_lab_options().values.shared == str(home / "pool"))
    assert load_lab_options().values.settings() == Settings(method="classic", seed=42)

    press(app, "escape")
    use(app, "Queue")
    assert_arrows_reach_everything(app)
    press(app, "right return right down return")
    monkeypatch.setattr(app.lab, "start", (jobs := []).extend)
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
    (home / name).write_text("damaged while the game runs" * 9)
    start_training(app, [Assignment(small, road, Settings(population=8))])
    wait_for(app, lambda: app.lab.training.state.history)
    app.close()
    assert (home / "evolap.damaged-2.sqlite").read_text() == "damaged while the game runs" * 9
    assert database().driver("run-1")


def test_a_run_that_cannot_begin_leads_back_to_the_menu(no_processes, app, small, road):
    start_training(app, [Assignment(small, road, Settings(style="stunt", population=8))])
    wait_for(app, lambda: isinstance(app.screen, TrainingSetupScreen))
    assert "no jump" in app.notice and not app.lab.training
