"""The lab, through the real game loop."""

import multiprocessing
import threading
import time
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.parallel.workers import Workers
from ai.runs.checkpoint import first_checkpoint
from ai.runs.training import Training
from ai.search.method import Settings
from assets.files import InputError, to_json
from assets.progress import report
from benchmarks.scripted_player import FRAME_S
from game.drawing.show import CHAMPION
from game.drawing.stage import FOLLOW, TrackStage
from game.jobs import Progress
from game.screens.kit.training import start_training
from game.screens.lab.compare import CompareScreen
from game.screens.lab.driver_menu import DriverMenu
from game.screens.lab.duel import head_start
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
from physics.course import Course
from physics.specs import car_ids, load_car
from tests.game.simple import assert_is_simple
from tests.game.window import assert_arrows_reach_everything, choose, press, settle, texts_on_show, use, wait_for
from tracks.track import load_track

pytestmark = pytest.mark.usefixtures("short_trials")


class SlowWork:
    """Stands in for a function, and stays a quarter done until it is let go or cancelled."""

    def __init__(self, function):
        self.begun, self.ended = [], []
        self.let_go = threading.Event()
        self._function = function

    def __call__(self, *arguments):
        self.begun.append(arguments)
        try:
            while not self.let_go.wait(0.01):
                report("Slow work", 0.25)
            return self._function(*arguments)
        finally:
            self.ended.append(arguments)


@pytest.fixture
def paused(no_processes, app, small, road):
    """The screen of a run that is paused, with the cars of its last generation on show."""
    start_training(app, [Assignment(Course(small, road), Settings(population=8, seed=3))])
    training, screen = app.lab.training, app.screen
    assert screen.theatre.ready, "the first view is painted before the screen is shown"
    wait_for(app, lambda: training.state.history)
    use(app, "Pause")
    wait_for(app, lambda: training.state.phase is Phase.PAUSED)
    wait_for(app, lambda: screen.theatre.generation == len(training.state.history))
    return screen


def test_training_from_the_menu_goes_on_through_a_race_a_pause_and_a_dead_worker(app, monkeypatch):
    monkeypatch.setattr("game.jobs.IDLE_WORKER_LIFE_S", 1.0)
    app.preferences.track, app.preferences.car, app.lab.options.population = "speedway", "sports", 32
    choose(app, "Lab")
    press(app, "down return")
    training, screen = app.lab.training, app.screen
    assert isinstance(screen, TrainingScreen)
    wait_for(app, lambda: training.state.leader)

    use(app, "Race it")
    use(app, "Take a head start")
    assert app.screen.plan.entrants[1].waits_s > 5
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

    use(app, "More")
    use(app, "Stop")
    wait_for(app, lambda: training.state.phase is Phase.STOPPED)
    assert training.state.verdict.champion == database().driver("run-1")
    assert training.state.verdict.champion.mean_s < 1.1 * training.state.verdict.baseline_s
    press(app, "escape")
    wait_for(app, lambda: not multiprocessing.active_children())


@given(st.floats(10, 300), st.floats(0.2, 1.2), st.integers(1, 20))
def test_a_head_start_is_over_before_the_player_comes_round(own_s, rivals_share, most_laps):
    wait_s, laps = head_start(own_s, rivals_share * own_s, most_laps)
    assert 0 <= wait_s <= 0.6 * own_s and 1 <= laps <= most_laps
    if laps > 1 and wait_s:
        assert wait_s + laps * rivals_share * own_s == pytest.approx(laps * own_s, abs=1), "so they finish together"


@pytest.mark.parametrize("corner", [(3, 3), (-3, -3)])
def test_the_champions_tag_stays_on_the_screen(app, paused, monkeypatch, corner):
    boxes = {}
    monkeypatch.setattr(Canvas, "text", lambda _, text, at, *a, **k: boxes.setdefault(text, pygame.FRect(at, (0, 0))))
    pack, stage = paused.theatre.pack, paused.theatre.stage
    across, down = np.mod(corner, app.surface.size) - stage.view.to_screen(*pack.states[CHAMPION, :2])
    pack.states[CHAMPION, :2] += np.array([across, -down]) / stage.view.px_per_m
    pack.draw(Canvas(app.surface, centred=True), stage, [], [])
    assert pygame.FRect(0, 0, 1280, 720).contains(boxes["CHAMPION"].inflate(66, 16))


def test_a_driver_of_ones_own_has_all_its_uses_within_eight_choices(app, paused, home):
    menu = DriverMenu(app, paused, app.lab.training.state.assignment.course, database().driver("run-1"), [])
    for file in ("Driver file", "History CSV"):
        app.show(menu)
        assert_is_simple(app)
        use(app, "Export")
        use(app, file)
    settle(app)
    assert sorted(path.suffix for path in (home / "exports").iterdir()) == [".csv", ".json"]
    app.show(menu)
    use(app, "Enter it in races")
    assert app.preferences.field["run-1"] and menu.menu.focused.label == "Withdraw it from races"


def test_closing_the_window_ends_the_workers_and_the_run_resumes_next_time(window, monkeypatch):
    app = load_game(window)
    app.preferences.track, app.lab.options.population = "speedway", 16
    choose(app, "Lab")
    press(app, "down return")
    wait_for(app, lambda: app.lab.training.state.history)
    pygame.event.post(pygame.Event(pygame.QUIT))
    app.run()
    app.close()
    assert multiprocessing.active_children() == []
    history = app.lab.training.state.history

    app = load_game(window)
    assert app.lab.options.population == 16
    choose(app, "Lab")
    wait_for(app, lambda: not app.jobs.busy)
    use(app, "Advanced")
    use(app, "Resume saved run")
    wait_for(app, lambda: len(app.lab.training.state.history) > len(history))
    app.close()
    assert app.lab.training.state.history[: len(history)] == history
    assert list(app.lab.training.state.champions)[:2] == [1, 2]


def test_watching_scrubbing_and_comparing_leave_the_run_as_its_seed_makes_it(no_processes, app, small, road, home):
    settings = Settings(population=12, seed=5)
    start_training(app, [Assignment(Course(small, road), settings)])
    training, screen = app.lab.training, app.screen
    wait_for(
        app,
        lambda: screen.theatre.pack.show and screen.theatre.pack.show.population and len(training.state.history) > 2,
    )
    assert len(screen.theatre.pack.states) > 2 + 4
    press(app, "return")
    wait_for(app, lambda: training.state.phase is Phase.PAUSED)
    assert_is_simple(app)

    alone = Training(Course(small, road), settings, Workers(0))
    for _ in range(3):
        alone.step()
    assert alone.leader().genome == training.state.champions[3]

    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(20, 475), button=1))
    press(app, "right")
    wait_for(
        app, lambda: screen.theatre.generation == 2 and screen.theatre.pack.show and screen.theatre.pack.show.population
    )
    assert screen.generation == 2

    use(app, "More")
    assert_is_simple(app)
    use(app, "History CSV")
    use(app, "Compare")
    wait_for(app, lambda: isinstance(app.screen, CompareScreen) and app.screen.comparison)
    assert_arrows_reach_everything(app)
    (exported,) = (home / "exports").iterdir()
    assert len(exported.read_text().splitlines()) == 1 + len(training.state.history)


def test_the_old_view_plays_on_while_the_next_is_painted_and_passed_views_are_dropped(app, paused, monkeypatch):
    monkeypatch.setattr("game.screens.lab.theatre.TrackStage", painting := SlowWork(TrackStage))
    theatre = paused.theatre
    old_stage = theatre.stage
    use(app, "Step")
    paused.timeline.speed = 0.25
    wait_for(app, lambda: theatre.generation == paused.timeline.earlier)
    use(app, "View")
    wait_for(app, lambda: "Slow work: 25%" in texts_on_show(app))
    picture, distance_m = pygame.surfarray.array3d(app.surface)[:600, 100:400], theatre.pack.distance_m
    app.frame(0.1)
    assert theatre.stage is old_stage and theatre.pack.distance_m != distance_m
    assert (pygame.surfarray.array3d(app.surface)[:600, 100:400] != picture).any()

    use(app, "View")
    wait_for(app, lambda: len(painting.begun) == 2)
    assert len(painting.ended) == 1
    painting.let_go.set()
    wait_for(app, lambda: theatre.ready)
    assert theatre.stage.shot == paused.shot != 1 and theatre.pack.show.replay.stretch == theatre.stage.stretch


def test_leaving_cancels_the_painting_and_returning_shows_the_picture_at_once(app, paused, monkeypatch):
    monkeypatch.setattr("game.screens.lab.theatre.TrackStage", painting := SlowWork(TrackStage))
    stage = paused.theatre.stage
    use(app, "View")
    wait_for(app, lambda: painting.begun)
    press(app, "escape")
    wait_for(app, lambda: painting.ended and not app.jobs.busy)
    app.preferences.units = "km/h"
    app.open_lab()
    assert app.screen is paused and (paused.theatre.stage, stage.shot) == (stage, FOLLOW)
    assert {"CHAMPION", "Waypoint: number, target km/h"} <= set(texts_on_show(app))
    app.lab.dismiss()
    app.open_lab()
    assert isinstance(app.screen, TrainingSetupScreen) and not app.lab.screen


def test_work_that_failed_is_not_tried_again_on_every_frame(app, paused, monkeypatch):
    tries = []

    def fail(*arguments):
        tries.append(arguments)
        raise InputError("no luck")

    for name in ("TrackStage", "record_show"):
        monkeypatch.setattr(f"game.screens.lab.theatre.{name}", fail)
    use(app, "View")
    use(app, "Resume")
    wait_for(app, lambda: len(tries) == 2)
    use(app, "Pause")
    for _ in range(10):
        time.sleep(0.01)
        app.frame(FRAME_S)
    assert (len(tries), app.notice) == (2, "no luck")
    assert "CHAMPION" in texts_on_show(app)


def test_stop_keeps_and_shows_what_a_command_has_bred_meanwhile(app, paused, evolap, on_oval):
    training = app.lab.training
    further = len(training.state.history) + 4
    evolap(f"train {on_oval} --resume --generations {further}")
    history, champion = database().checkpoint(1).history, database().driver("run-1")
    assert len(history) == further

    use(app, "More")
    use(app, "Stop")
    wait_for(app, lambda: training.state.phase is Phase.STOPPED)
    assert (database().checkpoint(1).history, database().driver("run-1")) == (history, champion)
    assert (list(training.state.history), training.state.verdict.champion) == (history, champion)
    assert list(training.state.champions) == list(range(1, further + 1))
    wait_for(app, lambda: paused.theatre.generation == further)
    assert paused.generation == further


def test_finding_the_baseline_shows_its_progress_and_can_be_stopped(no_processes, app, small, road, monkeypatch):
    monkeypatch.setattr("ai.runs.training.first_checkpoint", finding := SlowWork(first_checkpoint))
    start_training(app, [Assignment(Course(small, road), Settings(population=8))])
    training = app.lab.training
    wait_for(app, lambda: training.progress == Progress("Slow work", 0.25))
    assert {"TIMING THE BASELINE", "Slow work: 25%"} <= set(texts_on_show(app))
    use(app, "More")
    use(app, "Stop")
    assert training.state.phase is Phase.STOPPED
    wait_for(app, lambda: finding.ended)
    assert training.state.phase is Phase.STOPPED and not database().runs(small.id, road.id)

    finding.let_go.set()
    use(app, "Resume")
    wait_for(app, lambda: training.state.history)


def test_a_dropped_file_joins_the_library_where_it_is_renamed_exported_and_deleted(no_processes, app, tmp_path, home):
    (tmp_path / "gift.json").write_bytes(to_json(baseline_driver(Course(load_track("speedway"), load_car("sports")))))
    app.open_lab()
    use(app, "Drivers")
    library = app.screen
    assert isinstance(library, LibraryScreen)
    pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(tmp_path / "gift.json")))
    wait_for(app, lambda: library.list.selected and library.list.selected.name == "gift")
    assert (app.preferences.track, library.list.selected.valid_share) == ("speedway", 1)
    assert_is_simple(app)
    assert not any("m²" in text or text.startswith("speedway-") for text in texts_on_show(app))

    use(app, "More")
    assert_is_simple(app)
    use(app, "Rename")
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="Señor Wasd"))
    press(app, "return")
    wait_for(app, lambda: library.list.selected.name == "Señor Wasd")
    use(app, "More")
    use(app, "Export")
    use(app, "More")
    use(app, "Delete")
    press(app, "return")
    assert len(database().drivers("speedway", "sports")) == 1, "Enter alone cancels"
    use(app, "More")
    use(app, "Delete")
    press(app, "right return")
    wait_for(app, lambda: not database().drivers("speedway", "sports"))
    assert (home / "exports" / "speedway-sports-Señor-Wasd.json").is_file()


def test_settings_the_shared_folder_and_the_queue(app, home, monkeypatch):
    (home / "pool").mkdir(parents=True)
    app.open_lab()
    assert_is_simple(app)
    use(app, "Advanced")
    assert_is_simple(app)
    use(app, "Settings")
    assert_arrows_reach_everything(app)
    press(app, "right" + " down" * 8)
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
    assignments = []
    monkeypatch.setattr(app.lab, "start", lambda each, _results: assignments.extend(each) or SimpleNamespace())
    use(app, "Start the queue")
    assert [(each.course.model.id, each.settings.style) for each in assignments] == [
        (car, style) for car in car_ids() for style in ("cautious", "balanced")
    ]


def test_a_damaged_database_is_reported_and_kept(no_processes, window, home, small, road):
    home.mkdir()
    name = "evolap.sqlite"
    (home / name).write_text("damaged before the launch" * 9)
    app = load_game(window)
    assert "evolap.damaged-1.sqlite" in app.notice
    assert (home / "evolap.damaged-1.sqlite").read_text() == "damaged before the launch" * 9
    (home / name).write_text("damaged while the game runs" * 9)
    start_training(app, [Assignment(Course(small, road), Settings(population=8))])
    wait_for(app, lambda: app.lab.training.state.history)
    app.close()
    assert (home / "evolap.damaged-2.sqlite").read_text() == "damaged while the game runs" * 9
    assert database().driver("run-1")


def test_a_run_that_cannot_begin_leads_back_to_the_menu(no_processes, app, small, road):
    start_training(app, [Assignment(Course(small, road), Settings(style="stunt", population=8))])
    wait_for(app, lambda: isinstance(app.screen, TrainingSetupScreen))
    assert "no jump" in app.notice and not app.lab.training
