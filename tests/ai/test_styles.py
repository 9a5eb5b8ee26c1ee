"""Stunts, the stints that stand for a trial, and where a run can start from."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from ai.library import Driver, course_fingerprint
from ai.parallel.workers import Workers
from ai.runs.breeding import FINAL_SEEDS, breed_stable
from ai.runs.judging import judge
from ai.runs.training import Training
from ai.search.method import METHODS, Settings
from ai.search.origins import smooth_start
from ai.trials.baseline import centre_line_genome, find_baseline
from ai.trials.fitness import RACING_STYLES, cost
from ai.trials.imitation import genome_from_lap
from ai.trials.line import record_lines
from ai.trials.paths import curvature_of, room, straightest
from ai.trials.trial import FRESH_THEN_WORN, GenomeTrials, Stint, run_trials
from assets.files import InputError
from physics.course import SWEPT, Course
from physics.units import GRAVITY, STEPS_PER_SECOND
from tests.scenes import oval
from tracks.layout import Bump, Layout, Obstacle
from tracks.track import Track, load_track

HERE = Workers(0)


@pytest.fixture(scope="module")
def jumpy():
    return oval(bumps=(Bump(0, 72, 0.9, 13, 30),))


def run(course, start=None, **settings):
    return Training(course, Settings(**settings), HERE, start)


def test_a_jump_scores_the_square_of_its_rise_from_take_off(jumpy, road):
    trials = GenomeTrials(Course(jumpy, road), [centre_line_genome(Course(jumpy, road), 0.7)], [0], Stint(laps=1))
    car, rises, flying = trials.world.cars[0], [], False
    while trials.running:
        trials.step()
        if car.support_n == 0 and not flying and car.lap.completed == 1:
            rises.append(max(car.vz, 0) ** 2 / (2 * GRAVITY))
        flying = car.support_n == 0
    (outcome,) = trials.finish()
    assert max(rises) > 0.1
    assert outcome.jump_m2 == pytest.approx(sum(rise**2 for rise in rises), rel=0.12)
    assert cost(outcome, "stunt") == -outcome.jump_m2
    assert replace(outcome, valid=np.array([False])).jump_m2 == 0


def test_climbing_a_hill_earns_nothing_and_a_track_without_a_jump_says_so(small, road):
    points = tuple(structs.replace(p, height_m=p.y / 9) for p in small.layout.points)
    hill = Track("hill", Layout(name="Hill", points=points))
    (outcome,) = run_trials(Course(hill, road), [find_baseline(Course(hill, road)).genome], [0], Stint(laps=1))
    assert np.ptp(hill.line["height_m"]) > 7
    assert (outcome.finished, outcome.jump_m2) == (True, 0)
    with pytest.raises(InputError, match="Hill has no jump"):
        run(Course(hill, road), style="stunt")


def test_stunt_training_jumps_higher(jumpy, road):
    training = run(Course(jumpy, road), centre_line_genome(Course(jumpy, road), 0.4), style="stunt", population=24)
    (first,) = judge(Course(jumpy, road), [training.leader()], HERE)
    for _ in range(14):
        training.step()
    (last,) = judge(Course(jumpy, road), [training.leader()], HERE)
    assert last.jump_m2 > 1.2 * first.jump_m2 > 0


def test_two_laps_stand_for_the_best_and_worst_of_ten_and_long_stints_get_new_tyres(road):
    track = load_track("canyon")
    genome = find_baseline(Course(track, road)).genome
    stints = FRESH_THEN_WORN, Stint(laps=12)
    short, long = (GenomeTrials(Course(track, road, SWEPT), [genome], [1], stint) for stint in stints)
    wear = {}
    while long.running:
        for _ in range(STEPS_PER_SECOND // 10):
            long.step()
        wear[int(long.world.cars[0].lap.completed)] = long.world.cars[0].wheels["wear"].mean()
    assert short.finish()[0].times[0] == pytest.approx(long.finish()[0].times[:10].max(), rel=0.03)
    assert short.world.cars[0].wheels["wear"].mean() == pytest.approx(wear[10], rel=0.3)
    assert wear[11] == pytest.approx(wear[10] / 11, rel=0.3)


def test_the_straightest_path_stays_on_the_road_and_misses_obstacles(road):
    track = oval(obstacles=(Obstacle("block", 66, 36, 2, 2),))
    low, high = room(track, 1.8)
    path = straightest(track, low, high)
    assert ((path > low - 0.3) & (path < high + 0.3)).all()
    assert path[track.sample_at(track.length_m / 4)] < 1.6
    assert np.abs(curvature_of(track, path)).max() < 0.85 * track.line["curvature"].max()


@pytest.mark.parametrize("method", METHODS)
def test_a_fitter_migrant_joins_and_a_slower_one_does_not(small, road, method, short_trials):
    slow, fast = centre_line_genome(Course(small, road), 0.55), smooth_start(Course(small, road), count=24)
    training = run(Course(small, road), slow, method=method, population=6)
    training.step()
    before = training.checkpoint
    assert training.try_migrants([centre_line_genome(Course(small, road), 0.4)]) is None
    assert training.checkpoint == before
    assert training.try_migrants([slow, fast]) == 1
    training.step()
    (migrants_trial,) = run_trials(Course(small, road), [fast], [0])
    assert training.checkpoint.history[1].best_s < 1.02 * migrants_trial.times.mean() < before.history[0].best_s
    assert {len(genome) for genome in training.population} == {24}


def test_judging_replaces_a_claimed_time_and_keeps_the_mark_of_an_old_track(small, road):
    baseline = find_baseline(Course(small, road))
    claimed = Driver.of(baseline.genome, fingerprint="earlier", mean_s=1.0)
    (timed,) = judge(Course(small, road), [claimed], HERE)
    assert timed.best_s < baseline.lap_s < timed.mean_s < 1.05 * baseline.lap_s, "dust costs it a little"
    assert (timed.fingerprint, timed.timed_with) == ("earlier", course_fingerprint(Course(small, road)))


def test_a_genome_made_from_a_lap_drives_much_the_same_lap(small, road):
    (driven,) = record_lines(Course(small, road), [smooth_start(Course(small, road), lean=-0.8)])
    (copied,) = record_lines(Course(small, road), [genome_from_lap(Course(small, road), driven.points, 26)])
    assert np.abs(driven.along(small, "offset_m")).mean() > 2
    assert np.abs(copied.along(small, "offset_m") - driven.along(small, "offset_m")).mean() < 1.2
    assert np.ptp(copied.points["time_s"]) < 1.05 * np.ptp(driven.points["time_s"])


def test_a_bred_stable_has_a_ladder_for_each_style(small, road, monkeypatch):
    monkeypatch.setattr("ai.runs.breeding.FINAL_SEEDS", FINAL_SEEDS[:2])
    stable = breed_stable(Course(small, road), effort=0.1)
    assert len({driver.id for driver in stable.drivers}) == len(stable.drivers)
    assert stable.ladder("stunt") == []
    assert stable.perfect.best_s < stable.ladder("balanced")[0].mean_s
    for style in RACING_STYLES:
        champion, *_, slowest = stable.ladder(style)
        assert champion.mean_s < slowest.mean_s < stable.baseline_s
