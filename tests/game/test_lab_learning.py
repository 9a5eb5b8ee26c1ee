"""Watching a run learn, looking inside it, experiments, pictures and films."""

import csv
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pygame
import pytest
from PIL import Image

from ai.parallel.workers import Workers
from ai.runs.history import GenerationSummary
from ai.search.method import Settings
from assets.folders import ROOT
from game.drawing.film import run_frames
from game.drawing.ghosts import family_colour
from game.screens.kit.training import start_training
from game.screens.lab.inside.parents import MUTATION_COLOUR, PARENT_COLOURS
from game.screens.lab.inside.screen import ANCESTRY, CRASHES, InsideScreen
from game.screens.loading import load_game
from game.storage.database import Database, database
from game.training.milestones import milestones
from game.training.run import Assignment, Run
from game.training.session import Phase, RunState
from game.widgets.palette import WARNING
from physics.course import Course
from tests.game.simple import assert_is_simple
from tests.game.window import assert_arrows_reach_everything, choose, post, press, settle, texts_on_show, use, wait_for

pytestmark = pytest.mark.usefixtures("short_trials")
RELEASED = ROOT / "tests" / "released" / "format-1"


@pytest.fixture
def learning(no_processes, game):
    """The screen of what a first visit to the lab starts."""
    game.lab.options.population, game.lab.options.seed = 16, 1
    choose(game, "Lab")
    press(game, "return")
    wait_for(game, lambda: game.screen.theatre.generation == 1)
    return game.screen


def says(app, *words):
    shown = " ".join(texts_on_show(app))
    return all(each in shown for each in words)


def test_a_first_visit_plays_random_cars_one_generation_at_a_time(game, learning):
    training, theatre = game.lab.training, learning.theatre
    settings = training.state.assignment.settings
    assert (settings.method, settings.from_random) == ("classic", True)
    use(game, "Pause")
    frozen_s = theatre.pack.time_s
    game.frame(0.1)
    assert theatre.pack.time_s == frozen_s

    use(game, "Step")
    wait_for(game, lambda: theatre.generation == 2 and theatre.pack.is_over)
    for _ in range(15):
        game.frame(0.1)
    assert learning.generation == 2
    got_round = sum(
        each.distance_m > theatre.stage.track.length_m for each in database().census(training.state.run_id, 2).members
    )
    assert got_round <= theatre.pack.show.running(theatre.pack.time_s).sum() <= 16
    assert says(game, "STILL RUNNING", "of 16, on lap 1", "Colours stand for families.")

    use(game, "Resume")
    learning.timeline.speed = 16
    wait_for(game, lambda: theatre.generation == 4)
    assert len(training.state.history) <= 4 + 3, "it keeps just ahead of the viewer"
    press(game, "escape")
    wait_for(game, lambda: len(training.state.history) > 9)


def test_a_click_on_a_car_shows_its_parents_its_ancestors_and_the_crashes(game, learning):
    theatre = learning.theatre
    assert_is_simple(game)
    use(game, "Pause")
    use(game, "Step")
    wait_for(game, lambda: theatre.generation == 2 and theatre.pack.time_s > 6)
    at = theatre.stage.view.to_screen(*theatre.pack.states[-1, :2])
    rank = theatre.pack.rank_near(theatre.stage, at, 1)
    post(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
    game.frame(0)
    inside = game.screen
    assert isinstance(inside, InsideScreen) and inside.sheet.picked == rank
    assert_arrows_reach_everything(game)

    members = database().census(1, 2).members
    child = next(i for i, each in enumerate(members) if i and each.birth and each.birth.point)
    press(game, "left " * 16 + "right " * (child - 1))
    post(pygame.KEYDOWN, key=pygame.K_RIGHT)
    post(pygame.KEYUP, key=pygame.K_RIGHT)
    assert says(game, f"Waypoints 1 to {members[child].birth.point} are from parent A")

    inside.topic = ANCESTRY
    wait_for(game, lambda: inside.sheet)
    assert inside.sheet.count == 2
    inside.topic = CRASHES
    assert says(game, f"{sum(each.ending == 'crashed' for each in members)} CAR")


def test_mutation_changes_in_mid_run_and_a_film_is_made(game, learning, home):
    training = game.lab.training
    use(game, "More")
    press(game, "down right")
    use(game, "Make a GIF")
    settle(game)
    (film,) = (home / "exports").glob("*.gif")
    assert Image.open(film).n_frames > 20
    press(game, "escape escape")
    wait_for(game, lambda: training.state.history[-1].mutation == 1.5)
    assert training.state.history[0].mutation == 1


def test_a_milestone_is_announced_once_its_generation_has_been_played(game, learning):
    learning.timeline.speed = 16
    wait_for(game, lambda: says(game, "The first full lap!"))
    history = game.lab.training.state.history
    first = next(n for n, each in enumerate(history, 1) if each.furthest_m > learning.theatre.stage.track.length_m)
    assert learning.theatre.generation == first and learning.theatre.pack.is_over


def test_each_milestone_is_reached_once(small, road):
    far = 2 * small.length_m
    history = [
        GenerationSummary(None, None, furthest_m=50),
        *(GenerationSummary(s, s, furthest_m=far) for s in (30, 19, 21, 17)),
    ]
    state = RunState(Assignment(Course(small, road), Settings(from_random=True)), history=tuple(history), baseline_s=20)
    reached = {2: ["The first full lap"], 3: ["The baseline is beaten"]}
    assert milestones(state, None) == reached
    assert milestones(state, 18) == reached | {5: ["Your own record is beaten"]}
    assert (
        milestones(replace(state, assignment=Assignment(Course(small, road), Settings()), history=history[2:]), None)
        == {}
    )


def test_a_run_without_censuses_is_shown_by_its_champions(no_processes, app, small, road, home):
    run = Run(Assignment(Course(small, road), Settings(population=8)), Workers(0))
    for _ in range(3):
        run.step()
    with closing(sqlite3.connect(home / "evolap.sqlite")) as db, db:
        db.execute("DELETE FROM censuses")
    start_training(app, [Assignment(Course(small, road), Settings(population=8), run.id)])
    app.lab.training.pause()
    watching = app.screen
    wait_for(app, lambda: app.lab.training.state.history)
    watching.timeline.earlier = 2
    wait_for(app, lambda: watching.theatre.generation == 2)
    assert says(app, "Other generations' champions")
    use(app, "Look inside")
    assert says(app, "bred before the lab kept such records")
    app.screen.topic = ANCESTRY
    wait_for(app, lambda: app.screen.sheet)
    assert app.screen.sheet.count == 2


def test_old_censuses_are_thinned_and_go_with_their_run(small, road, monkeypatch):
    monkeypatch.setattr("game.storage.database.RECENT_CENSUSES", 2)
    monkeypatch.setattr("game.storage.database.is_remembered", lambda generation: generation == 2)
    run = Run(Assignment(Course(small, road), Settings(population=4)), Workers(0))
    for _ in range(6):
        run.step()
    assert [number for number in range(1, 7) if database().census(1, number)] == [2, 5, 6]
    assert [census.generation for census in database().censuses_back_from(1, 6)] == [6, 5]
    database().delete("run-1")
    assert database().census(1, 6) is None


def test_a_database_of_format_1_is_only_changed_by_a_write(home):
    home.mkdir()
    path = Path(shutil.copy(RELEASED / "evolap.sqlite", home))
    before = path.read_bytes()
    drivers = database().all_drivers()
    assert drivers and database().census(1, 1) is None
    assert path.read_bytes() == before
    database().require_writable()
    assert path.read_bytes() != before and database().all_drivers() == drivers


def test_the_queue_outlives_the_game_and_its_last_run_can_go_on(no_processes, window, circuits):
    app = load_game(window)
    app.preferences.car, app.lab.options.population, app.lab.options.queue_seconds = "road", 4, 1
    app.open_lab()
    use(app, "Advanced")
    use(app, "Queue")
    press(app, "return")  # all tracks
    use(app, "Start the queue")
    wait_for(app, lambda: app.lab.training.queue.results and app.lab.training.state.run_id == 2)
    app.lab.training.pause()
    app.close()

    app = load_game(window)
    app.open_lab()
    use(app, "Advanced")
    use(app, "Queue")
    assert says(app, "the baseline", "Waiting")
    use(app, "Go on with the last")
    training = app.lab.training
    wait_for(app, lambda: training.queue.finished and not training.alive)
    assert [driver.id for driver in database().all_drivers()] == ["run-2", "run-1"]
    generations = len(training.state.history)
    use(app, "Resume")
    wait_for(app, lambda: len(training.state.history) > generations + 1)
    use(app, "More")
    use(app, "Stop")
    wait_for(app, lambda: training.state.phase is Phase.STOPPED)

    use(app, "Lab menu")
    use(app, "Drivers")
    wait_for(app, lambda: app.screen.list.selected)
    assert (app.preferences.track, app.screen.list.selected.id) == ("wide", "run-2")
    use(app, "My drivers")
    press(app, "down return")
    wait_for(app, lambda: app.screen.list.selected)
    assert (app.preferences.track, app.screen.list.selected.id) == ("foothills", "run-1")
    app.close()


def test_sliders_make_the_fitness_of_the_next_run(game):
    game.open_lab()
    use(game, "Advanced")
    use(game, "Fitness")
    press(game, "right right" + " down" * 6 + " left escape")
    assert str(game.lab.options.learning_settings().weights) == "best 2, mean 5, slide -1"
    assert game.lab.options.settings("cautious").weights is None


def test_an_experiment_from_the_menu_is_drawn_and_exported(no_processes, game, home):
    game.lab.options.population = 8
    game.open_lab()
    use(game, "Advanced")
    use(game, "Experiment")
    assert_arrows_reach_everything(game)
    game.screen.total_laps, game.screen.seeds = 30, 2
    use(game, "Start")
    wait_for(game, lambda: not game.lab.experiment.job.pending)
    use(game, "Export")
    settle(game)
    assert sorted(path.suffix for path in (home / "exports").iterdir()) == [".csv", ".png"]
    assert len(game.lab.experiment.results) == 4 and not database().all_drivers()


def test_one_key_saves_a_picture_of_any_screen(game, home):
    press(game, "f12 return return f12")
    settle(game)
    assert game.screen.race
    assert [Image.open(path).size for path in (home / "exports").iterdir()] == [game.surface.size] * 2


def test_the_commands(evolap, on_oval):
    classic = f"{on_oval} --method classic --population 8 --from random"
    evolap(f"train {classic} --generations 3 --laps 2 --crossover 0 --elite 0.25 --pressure 2 --mutation 0")
    history = evolap("history run-1")
    assert 0 < history[0]["laps"] < history[2]["laps"] <= 3 * 8 * 3
    assert history[2]["diversity_m"] < history[0]["diversity_m"]
    assert all(0 <= row["finished"] <= 1 and row["mutation"] == 0 for row in history)
    assert evolap("film run-1 --track oval.json --out run.gif") == {
        "out": "run.gif",
        "frames": Image.open("run.gif").n_frames,
    }

    rows = evolap(f"experiment {classic} --vary crossover=0,1 --seeds 2 --generations 2 --out study")
    assert [(row["value"], row["seed"]) for row in rows] == [(0, 0), (0, 1), (1, 0), (1, 1)]
    table = list(csv.DictReader(Path("study/oval-road-crossover.csv").read_text().splitlines()))
    assert len(table) == 4 * 2 and int(table[-1]["laps"]) == rows[-1]["laps"]
    assert Image.open("study/oval-road-crossover.png").size == (1600, 900)


def test_a_run_is_filmed_while_it_goes_on(small, road):
    run = Run(Assignment(Course(small, road), Settings(method="classic", population=8)), Workers(0))
    run.step()
    read = Database.champions

    def read_after_a_generation(self, run_id):
        run.step()
        return read(self, run_id)

    with patch.object(Database, "champions", read_after_a_generation):
        frames = sum(1 for _ in run_frames(Course(small, road), run.id, Workers(0)))
    assert frames == sum(1 for _ in run_frames(Course(small, road), run.id, Workers(0), generations=[1, 2]))


def test_a_released_replay_is_filmed(evolap, tmp_path):
    replay = next(RELEASED.rglob("*.replay"))
    assert evolap(f"film {replay} --start 2 --seconds 0.6 --out {tmp_path}/a.gif")["frames"] in (10, 11)
    assert "ends at" in evolap(f"film {replay} --start 9999 --out {tmp_path}/a.gif", status=2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --crossover 0.5", "--method classic"),
        ("train --method classic --elite 1", "--elite"),
        ("train --weights luck=1", "luck"),
        ("train --weights wear=-1", "-1"),
        ("train --weights mean=1 --style reckless", "--style"),
        ("experiment", "--vary"),
        ("experiment --vary wings=1,2", "wings"),
        ("experiment --vary population=8,two", "two"),
        ("experiment --vary population", "population=A,B"),
        ("experiment --vary elite=0.1,0.5 --method tuned", "--method classic"),
        ("experiment --vary mutation=0,1 --mutation 2", "--mutation"),
        ("film run-9 --out a.gif", "run-9"),
        ("film run-1 --out a.mp4", ".gif"),
    ],
)
def test_bad_input_names_its_cause(evolap, line, cause):
    (message,) = evolap(line, status=2).splitlines()
    assert cause in message


def test_no_family_wears_a_colour_that_means_something_else_in_the_lab():
    taken = np.array([*PARENT_COLOURS, MUTATION_COLOUR, WARNING])
    for family in range(12):
        assert np.linalg.norm(taken - family_colour(family), axis=1).min() > 60, family
