import msgspec
import numpy as np
import pytest

from ai.library import Driver, course_fingerprint, shipped_stable, suited_cars, suited_pairs
from ai.parallel.workers import Workers
from ai.rivals.archive import shipped_archive
from ai.rivals.natures import NATURES
from ai.runs.checkpoint import Checkpoint
from ai.runs.judging import judge
from ai.runs.ladders import CHAMPION_VALID_SHARE, _with_reliable_champion
from ai.runs.training import Training
from ai.search.classic import first_population
from ai.search.method import METHODS, Settings
from ai.search.stretches import stretches_of
from ai.search.tuned import Tuned
from ai.trials.baseline import GRIP_SHARES, SEARCH_SEED, centre_line_genome, find_baseline
from ai.trials.fitness import RACING_STYLES
from ai.trials.trial import FRESH_THEN_WORN, GenomeTrials, Stint, run_trials
from ai.trials.trial_step import SPLIT_M
from ai.waypoints.genome import Genome, at_pace
from ai.waypoints.stored import as_rows
from assets.files import InputError
from game.training.run import describe
from physics.course import STEADY_WEATHERS, Course
from physics.specs import load_car
from physics.units import MPH
from tests.scenes import oval
from tracks.centreline import beside
from tracks.layout import Obstacle
from tracks.track import load_track, shipped_track_ids

DRIVEN_PAIRS = [(track, cars[number % len(cars)]) for number, (track, cars) in enumerate(suited_cars().items())]
"""One on each track."""


@pytest.fixture
def two_workers(forked_workers):
    with Workers(2) as workers:
        yield workers


def trained(course, start, generations, workers):
    training = Training(course, start, workers)
    list(training.evolve(generations))
    return training


def test_trials_vary_by_seed_and_repeat_for_one(small, road):
    genome = find_baseline(Course(small, road)).genome
    first, again, other = (outcome.times for outcome in run_trials(Course(small, road), [genome] * 3, [1, 1, 2]))
    assert first.tolist() == again.tolist()
    assert (first != other).all()
    assert np.ptp(first) > 0.02


def test_a_genomes_laps_do_not_depend_on_its_batch_even_when_it_crashes(road):
    track = load_track("harbour")
    genomes = first_population(centre_line_genome(Course(track, road), 1.05), 40, np.random.default_rng(0))
    together = run_trials(Course(track, road), genomes, [5] * 40, Stint(laps=1))
    crashers = [i for i, outcome in enumerate(together) if outcome.barrier_hits]
    assert len(crashers) > 5
    for i in crashers[::4]:
        (alone,) = run_trials(Course(track, road), [genomes[i]], [5], Stint(laps=1))
        assert (alone.distance_m, alone.splits.tolist()) == (together[i].distance_m, together[i].splits.tolist())


@pytest.mark.usefixtures("short_trials")
@pytest.mark.parametrize("method", METHODS)
def test_a_seed_gives_one_champion_whatever_the_workers_and_across_a_resume(small, road, method, two_workers):
    settings = Settings(method=method, population=10, seed=7)
    whole = trained(Course(small, road), settings, 4, Workers(0))
    stopped = trained(Course(small, road), settings, 2, two_workers)
    stopped.conclude()
    stored = msgspec.json.decode(msgspec.json.encode(stopped.checkpoint), type=Checkpoint)
    resumed = trained(Course(small, road), stored, 4, two_workers)
    assert resumed.checkpoint == whole.checkpoint
    assert resumed.conclude() == whole.conclude()
    other = trained(Course(small, road), msgspec.structs.replace(settings, seed=8), 4, Workers(0))
    assert other.leader().waypoints != whole.leader().waypoints


@pytest.mark.parametrize(("method", "gain"), [("classic", 0.01), ("tuned", 0.05)])
def test_training_beats_the_baseline_on_unseen_conditions(small, road, method, gain):
    verdict = trained(Course(small, road), Settings(method=method, population=32), 10, Workers(0)).conclude()
    assert verdict.champion.mean_s < (1 - gain) * verdict.baseline_s


def test_the_baseline_is_the_highest_share_of_grip_that_is_clean(road):
    track = load_track("foothills")
    baseline = find_baseline(Course(track, road))
    bolder = [centre_line_genome(Course(track, road), share) for share in GRIP_SHARES if share > baseline.grip_share]
    assert bolder
    assert not any(outcome.clean for outcome in run_trials(Course(track, road), bolder, [0] * len(bolder)))

    gaps = np.linalg.norm(baseline.genome.waypoints[:, None, :2] - beside(track.line, 0.0), axis=2)
    assert gaps.min(axis=1).max() < 0.02, "on the centre line"
    samples = gaps.argmin(axis=1)
    in_corner = np.abs(track.line["curvature"][samples[1:]]) > 1 / 40
    assert np.diff(samples)[in_corner].mean() < 0.7 * np.diff(samples)[~in_corner].mean()


def test_a_blocked_track_is_refused_with_the_place(road):
    with pytest.raises(InputError, match=r"cannot lap oval cleanly.* 1[67]\d m after the start"):
        find_baseline(Course(oval(obstacles=(Obstacle("block", 0, 72, 1, 30),)), road))


def test_a_champion_that_does_not_get_round_gives_way_to_the_fastest_leader_that_does():
    ladder = [
        Driver(waypoints=(), mean_s=s, valid_share=share) for s, share in ((40, 0.5), (45, 1), (42, 1), (41, 0.9))
    ]
    assert [driver.mean_s for driver in _with_reliable_champion(ladder)] == [42, 40, 45, 41]
    assert _with_reliable_champion(ladder[1:]) == ladder[1:]


def champion_of(track_id, car_id):
    return shipped_stable(track_id, car_id).ladder("balanced")[0]


@pytest.mark.parametrize(("track_id", "car_id"), suited_pairs())
def test_every_pair_that_suits_has_current_and_reliable_rivals(track_id, car_id):
    stable = shipped_stable(track_id, car_id)
    current = course_fingerprint(Course(load_track(track_id), load_car(car_id)))
    assert {driver.fingerprint for driver in stable.drivers} == {current}
    assert 15 < champion_of(track_id, car_id).mean_s < min(0.92 * stable.baseline_s, 70)
    for style in RACING_STYLES:
        assert len(stable.ladder(style)) >= 3
        assert stable.ladder(style)[0].valid_share >= (0.6 if style == "reckless" else CHAMPION_VALID_SHARE)
    assert stable.perfect.best_s < champion_of(track_id, car_id).best_s
    for weather in STEADY_WEATHERS:
        archive = shipped_archive(Course(load_track(track_id), load_car(car_id)).under(weather))
        assert list(archive.rows) == list(NATURES)
        assert all(row[-1].lap_s > 1.5 * row[0].lap_s for row in archive.rows.values())


@pytest.mark.parametrize(("track_id", "car_id"), DRIVEN_PAIRS)
def test_the_baseline_and_the_shipped_drivers_drive_the_times_that_they_claim(track_id, car_id):
    track, model, stable = load_track(track_id), load_car(car_id), shipped_stable(track_id, car_id)
    assert find_baseline(Course(track, model)).lap_s == pytest.approx(stable.baseline_s, rel=0.02)
    outcomes = run_trials(
        Course(track, model), [d.genome for d in stable.drivers], [77] * len(stable.drivers), Stint(laps=2)
    )
    for driver, outcome in zip(stable.drivers, outcomes, strict=True):
        assert outcome.valid.all()
        assert 0.99 * driver.best_s < outcome.times.mean() < 1.01 * driver.worst_s


@pytest.mark.parametrize(("track_id", "car_id"), DRIVEN_PAIRS[::4])
def test_a_shipped_champion_still_sets_the_very_time_that_it_was_shipped_with(track_id, car_id):
    """If this fails, the physics has changed by more than rounding, and its version must be raised."""
    champion = champion_of(track_id, car_id)
    (timed,) = judge(Course(load_track(track_id), load_car(car_id)), [champion], Workers(0))
    assert timed.mean_s == pytest.approx(champion.mean_s, abs=0.002)


def test_a_baseline_that_dust_stops_is_timed_on_its_valid_laps_and_the_verdict_says_so(road):
    course, champion = Course(load_track("clover"), road), champion_of("clover", "road")
    (swept,) = run_trials(course.swept, [find_baseline(course).genome], [SEARCH_SEED])
    assert swept.clean
    verdict = Training(course, Settings(), Workers(0), champion.genome).conclude()
    assert 0 < verdict.baseline_valid_share < 0.9
    assert verdict.baseline_s == pytest.approx(shipped_stable("clover", "road").baseline_s, rel=0.01)
    assert f"which had {verdict.baseline_valid_share:.0%} valid laps" in describe(verdict)


def test_every_track_suits_the_first_car_and_four_are_fast():
    assert sorted(track for track, car in suited_pairs() if car == "rally") == sorted(shipped_track_ids())
    speeds_mph = [(pair[0], load_track(pair[0]).length_m / champion_of(*pair).mean_s / MPH) for pair in suited_pairs()]
    assert len({track for track, mph in speeds_mph if mph > 80}) >= 4


@pytest.mark.parametrize(
    ("track_id", "car_id"),
    [("airfield", car) for car in ("muscle", "sports", "rally", "formula")]
    + [("thunderbowl", "road"), ("clover", "truck")],
)
def test_every_car_reaches_its_top_gear(track_id, car_id):
    model = load_car(car_id)
    trials = GenomeTrials(
        Course(load_track(track_id), model), [champion_of(track_id, car_id).genome], [1], Stint(laps=1)
    )
    car = trials.world.cars[0]
    while trials.running and car.gear < model.packed[0].gearbox.top_gear:
        trials.step()
    assert trials.running


def test_a_run_that_falls_apart_keeps_the_winner_of_its_last_final(small, road, monkeypatch, short_trials):
    monkeypatch.setattr("ai.runs.training.PROVE_EVERY", 2)
    training = Training(Course(small, road), Settings(population=8), Workers(0))
    training.step()
    assert not training.checkpoint.proven
    training.step()
    proven = training.checkpoint.proven
    ruined = as_rows(at_pace(Genome.plain(np.array(proven)), 0.6).waypoints)
    training.checkpoint = msgspec.structs.replace(training.checkpoint, ranked=[ruined])
    assert training.champion().waypoints == proven


def test_a_child_that_misses_a_waypoint_is_marked_down_there_and_drives_on(small, road):
    genome = find_baseline(Course(small, road)).genome.waypoints.copy()
    sample = small.line[small.sample_at(small.length_m / 2)]
    missed = int(np.hypot(genome[:, 0] - sample.x, genome[:, 1] - sample.y).argmin())
    genome[missed, :4] = *beside(small.line[[small.sample_at(small.length_m / 2)]], np.array([9.0]))[0], 1, 1
    (strict,), (let_off,) = (
        run_trials(Course(small, road), [Genome.plain(genome)], [1], each) for each in (FRESH_THEN_WORN, Tuned.stint)
    )
    assert let_off.distance_m > strict.distance_m + small.length_m
    assert not let_off.valid.any()
    first_mishap_m = SPLIT_M * np.flatnonzero(np.diff(let_off.splits["mishaps"]))[0]
    assert first_mishap_m == pytest.approx(small.length_m / 2, abs=20)


def test_a_waypoint_in_a_braking_zone_answers_for_the_corner_at_its_end():
    speeds_ms = np.concatenate([np.full(30, 60.0), np.sqrt(np.linspace(60**2, 20**2, 21)), np.full(49, 20.0)])
    _, ends_m = stretches_of(np.array([0.0, 310.0, 600.0]), speeds_ms, 4.0)
    assert ends_m == pytest.approx([240, 580, 680], abs=SPLIT_M)
