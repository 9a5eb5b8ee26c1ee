import msgspec
import numpy as np
import pytest

from ai.baseline import GRIP_SHARES, centre_line_genome, find_baseline
from ai.classic import first_population
from ai.fitness import RACING_STYLES
from ai.library import setting_fingerprint, shipped_stable
from ai.search import METHODS, Settings
from ai.training import Checkpoint, Training, begin
from ai.trial import Stint, run_trials
from ai.workers import Workers
from assets.files import InputError
from physics.specs import car_ids, load_car
from tests.scenes import oval
from tracks.centreline import beside
from tracks.layout import Obstacle
from tracks.track import load_track, shipped_track_ids

PAIRS = [(track, car) for track in shipped_track_ids() for car in car_ids()]


@pytest.fixture
def two_workers(forked_workers):
    with Workers(2) as workers:
        yield workers


def trained(track, model, start, generations, workers):
    checkpoint = start if isinstance(start, Checkpoint) else begin(track, model, start, workers)
    training = Training(track, model, checkpoint, workers)
    while training.generation < generations:
        training.step()
    return training


def test_trials_vary_by_seed_and_repeat_for_one(small, road):
    genome = find_baseline(small, road).genome
    first, again, other = (outcome.times for outcome in run_trials(small, road, [genome] * 3, [1, 1, 2]))
    assert first.tolist() == again.tolist()
    assert (first != other).all()
    assert np.ptp(first) > 0.02


def test_a_genomes_laps_do_not_depend_on_its_batch_even_when_it_crashes(road):
    track = load_track("harbour")
    genomes = first_population(centre_line_genome(track, road, 1.05), 40, np.random.default_rng(0))
    together = run_trials(track, road, genomes, [5] * 40, Stint(laps=1))
    crashers = [i for i, outcome in enumerate(together) if outcome.barrier_hits]
    assert len(crashers) > 5
    for i in crashers[::4]:
        (alone,) = run_trials(track, road, [genomes[i]], [5], Stint(laps=1))
        assert (alone.distance_m, alone.splits.tolist()) == (together[i].distance_m, together[i].splits.tolist())


@pytest.mark.usefixtures("short_trials")
@pytest.mark.parametrize("method", METHODS)
def test_a_seed_gives_one_champion_whatever_the_workers_and_across_a_resume(small, road, method, two_workers):
    settings = Settings(method=method, population=10, seed=7)
    whole = trained(small, road, settings, 4, Workers(0))
    stopped = trained(small, road, settings, 2, two_workers)
    stopped.conclude()
    stored = msgspec.json.decode(msgspec.json.encode(stopped.checkpoint), type=Checkpoint)
    resumed = trained(small, road, stored, 4, two_workers)
    assert resumed.checkpoint == whole.checkpoint
    assert resumed.conclude() == whole.conclude()
    other = trained(small, road, msgspec.structs.replace(settings, seed=8), 4, Workers(0))
    assert other.leader().waypoints != whole.leader().waypoints


@pytest.mark.parametrize(("method", "gain"), [("classic", 0.01), ("tuned", 0.05)])
def test_training_beats_the_baseline_on_unseen_conditions(small, road, method, gain):
    verdict = trained(small, road, Settings(method=method, population=32), 10, Workers(0)).conclude()
    assert verdict.champion.mean_s < (1 - gain) * verdict.baseline_s


def test_the_baseline_is_the_highest_share_of_grip_that_is_clean(road):
    track = load_track("foothills")
    baseline = find_baseline(track, road)
    bolder = [centre_line_genome(track, road, share) for share in GRIP_SHARES if share > baseline.grip_share]
    assert bolder
    assert not any(outcome.clean for outcome in run_trials(track, road, bolder, [0] * len(bolder)))

    gaps = np.linalg.norm(baseline.genome[:, None, :2] - beside(track.line, 0.0), axis=2)
    assert gaps.min(axis=1).max() < 0.02, "on the centre line"
    samples = gaps.argmin(axis=1)
    in_corner = np.abs(track.line["curvature"][samples[1:]]) > 1 / 40
    assert np.diff(samples)[in_corner].mean() < 0.7 * np.diff(samples)[~in_corner].mean()


def test_a_blocked_track_is_refused_with_the_place(road):
    with pytest.raises(InputError, match=r"cannot lap oval cleanly.* 1[67]\d m after the start"):
        find_baseline(oval(obstacles=(Obstacle("block", 0, 72, 1, 30),)), road)


@pytest.mark.parametrize(("track_id", "car_id"), PAIRS)
def test_on_every_pair_the_baseline_is_clean_and_the_shipped_drivers_are_current(track_id, car_id):
    track, model = load_track(track_id), load_car(car_id)
    baseline, stable = find_baseline(track, model), shipped_stable(track_id, car_id)
    assert 20 < baseline.lap_s < 70
    assert {driver.fingerprint for driver in stable.drivers} == {setting_fingerprint(track, model)}
    outcomes = run_trials(track, model, [d.genome for d in stable.drivers], [77] * len(stable.drivers), Stint(laps=2))
    for driver, outcome in zip(stable.drivers, outcomes, strict=True):
        assert outcome.valid.all()
        assert outcome.times.mean() == pytest.approx(driver.mean_s, rel=0.04)
    assert stable.ladder("balanced")[0].mean_s < 0.92 * baseline.lap_s
    assert all(len(stable.ladder(style)) >= 3 for style in RACING_STYLES)
