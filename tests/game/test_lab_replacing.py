"""Nothing in the lab ends or replaces work without asking, and experiments do what their screen says."""

import re

import pytest

from ai.parallel.workers import Workers
from ai.runs.experiment import Budget, Experiment
from ai.runs.training import Training
from ai.search.method import Settings
from assets.folders import ROOT
from game.screens.kit.training import start_training
from game.storage.database import database
from game.storage.names import name_of
from game.training.run import Assignment
from physics.course import Course
from tests.game.window import settle, texts_on_show, use, wait_for

pytestmark = pytest.mark.usefixtures("short_trials", "no_processes")


def says(app, *words):
    shown = " ".join(texts_on_show(app))
    return all(each in shown for each in words)


def pause_a_run(game, *limits_s):
    """One run, or a queue with these time limits. Leaves the lab's first screen on show."""
    game.lab.options.population = 4
    game.open_lab()
    course, settings = game.screen.picker.course, Settings(population=4)
    start_training(game, [Assignment(course, settings, seconds=each) for each in limits_s or [float("inf")]])
    training = game.lab.training
    training.step_to(1)
    wait_for(game, lambda: training.state.history and training.status == "Paused")
    use(game, "Lab menu")
    return training


def go(game, way):
    for label in way:
        if label == "More":
            game.screen.reveal(database().driver("run-1"))
            wait_for(game, lambda: game.screen.list.selected and game.screen.list.selected.id == "run-1")
        use(game, label)


@pytest.mark.parametrize(
    "way",
    [
        ["Watch it learn"],
        ["Breed a winner"],
        ["Advanced", "Queue", "Start the queue"],
        ["Drivers", "More", "Train further", "New run"],
    ],
)
def test_every_way_of_starting_a_run_asks_before_it_ends_another(game, way):
    first = pause_a_run(game)
    go(game, way)
    assert says(game, "End the run in progress?", f"Its driver, {name_of(first.state.leader)},", "Resume run")
    use(game, "Cancel")
    assert game.lab.training is first and first.alive
    go(game, way[1:] if way[0] == "Drivers" else way[-1:])
    use(game, "End it and start")
    assert game.lab.training is not first


def test_the_run_that_was_ended_resumes_where_the_question_said(game):
    history = pause_a_run(game).state.history
    go(game, ["Breed a winner", "End it and start"])
    wait_for(game, lambda: game.lab.training.state.run_id == 2)
    go(game, ["Lab menu", "Drivers"])
    go(game, ["More", "Train further", "Resume run", "End it and start"])
    wait_for(game, lambda: len(game.lab.training.state.history) > len(history))
    state = game.lab.training.state
    assert (state.run_id, state.history[: len(history)]) == (1, history)


def test_a_queue_that_is_ended_can_be_taken_up_again(game):
    pause_a_run(game, 600, 600)
    use(game, "Breed a winner")
    assert says(game, "Go on with the last")
    go(game, ["End it and start", "Lab menu", "Advanced", "Queue", "Go on with the last", "End it and start"])
    assert (game.lab.training.place, game.lab.training.state.run_id) == ("1 of 2", 1)


def test_the_labs_screens_start_runs_only_through_the_function_that_asks():
    screens = (ROOT / "game" / "screens" / "lab").rglob("*.py")
    assert [path.name for path in screens if re.search(r"lab\.start\(", path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("method", "varied", "start", "used"),
    [
        ("tuned", "mutation", "A computed line", "tuned"),
        ("classic", "mutation", "The baseline", "classic"),
        ("tuned", "crossover", "The baseline", "classic"),
    ],
)
def test_an_experiment_has_the_method_and_the_start_that_its_screen_names(
    game, monkeypatch, method, varied, start, used
):
    monkeypatch.setattr(Experiment, "results", lambda *_: ())
    game.lab.options.method = method
    game.open_lab()
    use(game, "Advanced")
    assert says(game, "A computed line" if method == "tuned" else "The baseline")
    use(game, "Experiment")
    game.screen.varied, game.screen.from_random = varied, False
    assert says(game, start)
    use(game, "Start")
    settings = game.lab.experiment.experiment.settings
    assert (settings.method, settings.from_random) == (used, False)


def test_an_experiments_curves_are_only_replaced_unasked_once_they_are_exported(game):
    game.lab.options.population = 4
    game.open_lab()
    go(game, ["Advanced", "Experiment"])
    game.screen.total_laps, game.screen.seeds = 1, 1
    use(game, "Start")
    first = game.lab.experiment
    wait_for(game, lambda: not first.job.pending)
    use(game, "Start")
    assert says(game, "Replace the last experiment?")
    go(game, ["Cancel", "Export"])
    settle(game)
    use(game, "Start")
    assert game.lab.experiment is not first


def test_cars_that_crash_count_towards_an_experiments_laps(small, road):
    course, settings = Course(small, road), Settings(method="classic", from_random=True, population=24)
    training = Training(course, settings, Workers(0))
    training.step()
    driven = sum(member.distance_m for member in training.census.members) / small.length_m
    assert driven > training.checkpoint.laps + 2, "many crash on the way round"

    (result,) = Experiment(course, settings, "mutation", (1.0,), 1, Budget(int(driven))).results(Workers(0))
    assert [(step.generation, step.summary.laps) for step in result.steps] == [(1, int(driven))]
    assert result.laps == int(driven)
