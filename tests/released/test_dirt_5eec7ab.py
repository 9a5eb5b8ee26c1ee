"""Dirt's last climb has changed since commit 5eec7ab. What players stored for the old layout is still theirs."""

import pytest

from ai.library import course_fingerprint, read_driver
from ai.parallel.workers import Workers
from ai.runs.judging import judge
from ai.search.method import Settings
from ai.trials.line import record_lines
from game.race.field.guests import bred_for
from game.race.laps.lap import Lap
from game.race.laps.records import earlier_best_s, latest_best, load_best, save_lap
from game.race.modes.saved_lessons import remember_lines, remembered
from game.race.setup import RaceSetup
from game.storage.database import database
from game.training.run import Assignment, Run
from physics.course import Course
from physics.specs import load_car
from tests.released.setting import EXAMPLES
from tracks.track import load_track, read_track


@pytest.fixture
def then():
    return Course(read_track("dirt", EXAMPLES / "dirt-5eec7ab.json"), load_car("muscle"))


@pytest.fixture
def now():
    return Course(load_track("dirt"), load_car("muscle"))


@pytest.fixture
def driver():
    """A driver that the release bred."""
    return read_driver(EXAMPLES / "dirt-muscle-5eec7ab.json")


def test_a_driver_is_timed_again_and_laps_about_as_quickly(then, now, driver):
    assert driver.fingerprint == course_fingerprint(then) != course_fingerprint(now)
    database().add_driver(driver)
    (kept,) = bred_for(now)
    assert (kept.waypoints, kept.timed_with, kept.valid_share) == (driver.waypoints, course_fingerprint(now), 1)
    assert kept.mean_s == pytest.approx(judge(then, [driver], Workers(0))[0].mean_s, rel=0.01)


def test_a_run_resumes(then, now, short_trials):
    run = Run(Assignment(then, Settings(method="classic", population=4)), Workers(0))
    run.step()
    assert Run(Assignment(now, Settings(), run.id), Workers(0)).step().generation == 2


def test_a_record_lap_is_shown_as_an_earlier_record_and_can_still_be_used(then, now, driver):
    (line,) = record_lines(then, [driver.genome])
    save_lap(then, Lap(27.0, line.points))
    assert load_best(now) is None
    assert earlier_best_s(now) == latest_best(now).time_s == 27


def test_the_lines_that_rivals_learned_in_endurance_are_kept(then, now, driver):
    setup = RaceSetup(now.track, now.model, rivals=1, players=0)
    (rival,) = setup.plan().entrants
    remember_lines(RaceSetup(then.track, then.model), {rival.name: rival.racer._replace(genome=driver.genome)})
    (taught,) = remembered(setup, [rival], with_lines=True)
    assert taught.racer.genome == driver.genome != rival.racer.genome
