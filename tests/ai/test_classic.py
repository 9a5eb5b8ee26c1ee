"""The article's method, rule by rule."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.library import shipped_stable
from ai.parallel.workers import Workers
from ai.runs.training import Training
from ai.search import classic, mutation
from ai.search.method import Settings
from ai.trials.baseline import LONG_METRES_PER_WAYPOINT, SHORT_CIRCUIT_M, centre_line_genome
from ai.trials.fitness import cost
from ai.trials.line import record_lines
from ai.trials.trial import GenomeTrials, Outcome, Stint, run_trials
from ai.waypoints.genome import CENTRE, MAX_WAYPOINTS, MIN_WAYPOINTS, Genome, pack, tidy
from ai.waypoints.steering import next_target
from physics.course import Course
from physics.specs import load_car
from tests.scenes import oval
from tracks.layout import Obstacle
from tracks.track import load_track, track_ids


def row(*xs, speed=20.0):
    """Waypoints along the x axis."""
    return Genome.plain(np.array([(x, 0.0, 4.0, 4.0, speed) for x in xs]))


def outcome(*times, cut=False, distance_m=0.0):
    times = np.array(times, float)
    return Outcome(times, ~np.isnan(times) & (not cut), 0 * times, 0, False, distance_m, 0.0, 0, np.array([]))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def designed(small, road):
    return centre_line_genome(Course(small, road), 0.7)


@pytest.mark.parametrize("name", track_ids())
def test_a_genome_is_20_to_60_rectangles_of_five_real_numbers_and_more_on_a_long_circuit(name, road):
    track = load_track(name)
    genome = centre_line_genome(Course(track, road), 0.8)
    if track.length_m <= SHORT_CIRCUIT_M:
        assert MIN_WAYPOINTS <= len(genome) <= MAX_WAYPOINTS
    else:
        assert len(genome) == round(track.length_m / LONG_METRES_PER_WAYPOINT)
    assert (genome.waypoints.shape[1], genome.waypoints.dtype) == (5, float)


def test_the_next_waypoint_is_taken_on_crossing_an_axis_aligned_boundary():
    ring = pack([Genome.plain(np.array([(0, 0, 10, 2, 20), (50, 0, 4, 4, 20)], float))])[0]
    points = [(-5.1, 0), (-4.9, 0), (0, 1.1), (4.9, 0.9)]
    assert [next_target(ring, 2, 0, x, y) for x, y in points] == [0, 1, 0, 1]
    assert next_target(ring, 2, 1, 49.0, 0.0) == 0


def test_the_driver_aims_at_the_centre_at_the_target_speed(road):
    track = oval()
    genome = Genome.plain(np.array([(22, 3, 6, 6, 9), (55, 12, 1, 1, 9), (70, 36, 6, 6, 9)], float))
    trials = GenomeTrials(Course(track, road), [genome], [0])
    car, nearest = trials.world.cars[0], np.inf
    for _ in range(800):
        trials.step()
        if (gap := np.hypot(car.x - 55, car.y - 12)) < nearest:
            nearest, speed = gap, car.speed_ms
    assert nearest < 1.0
    assert speed == pytest.approx(9, abs=0.6)


def test_a_waypoint_hidden_by_its_neighbour_is_harmless_junk(small, road, designed):
    junk = Genome.plain(np.insert(designed.waypoints, 6, designed.waypoints[5] + (3, -2, 20, 20, 70), axis=0))
    plain, padded = run_trials(Course(small, road), [designed, junk], [0, 0], Stint(laps=2))
    assert plain.times.tolist() == padded.times.tolist()


def test_the_first_population_is_variations_on_the_designers_waypoints(designed, rng):
    population = classic.first_population(designed, 30, rng)
    assert len({genome.table.tobytes() for genome in population}) == 30
    for genome in population:
        assert len(genome) == len(designed)
        assert np.abs(genome.waypoints - designed.waypoints)[:, CENTRE].max() < 12


def test_a_trial_is_one_discarded_lap_and_ten_timed_ones(small, road, designed):
    assert classic.Classic(small, Settings()).stint == Stint(laps=10, extremes=False, near_miss_m=0)
    (result,) = run_trials(Course(small, road), [designed], [0])
    assert (len(result.times), result.laps_driven) == (10, 11)
    assert result.simulated_s - result.times.sum() == pytest.approx(result.times[0], rel=0.1)


def test_a_trial_wears_the_tyres_and_does_no_damage(road, designed):
    trials = GenomeTrials(Course(oval(obstacles=(Obstacle("block", 0, 72, 1, 30),)), road), [designed], [0])
    (result,) = trials.finish()
    assert result.barrier_hits > 0
    assert not result.finished
    assert trials.world.cars[0].damage == 0
    assert (trials.world.cars[0].wheels["wear"] > 0).all()


@pytest.mark.parametrize(("style", "expected"), [("cautious", 60), ("balanced", 53), ("reckless", 49)])
def test_fitness_is_the_worst_the_mean_or_the_best_lap(style, expected):
    assert cost(outcome(50, 49, 60), style) == expected


@pytest.mark.parametrize("style", ["cautious", "balanced", "reckless"])
def test_neither_a_cut_nor_a_crash_can_win(style):
    ranked = [outcome(90, 90), outcome(9, 9, cut=True), outcome(9, np.nan, distance_m=900), outcome(9, np.nan)]
    costs = [cost(each, style) for each in ranked]
    assert costs == sorted(set(costs))


def test_the_better_half_survives_unchanged_and_the_rest_are_its_children(small, rng):
    search = classic.Classic(small, Settings(method="classic", population=8, mutation=0))
    tried = [row(*range(0, 200, 10), speed=10.0 * 1.4**i) for i in range(8)]
    kept = search.tell([], tried, [outcome(time) for time in (58, 51, 57, 52, 56, 53, 55, 50)])
    assert kept[0] is tried[7]
    following = search.ask(kept, 1, rng)
    assert len(following) == 8
    assert all(genome is tried[i] for genome, i in zip(following, (7, 1, 3, 5), strict=False))
    elite_speeds = [round(tried[i].waypoints[0, 4], 2) for i in (7, 1, 3, 5)]
    for child in following[4:]:
        assert np.isin(child.waypoints[:, 4].round(2), elite_speeds).all()


def test_parents_are_two_different_survivors_biased_to_rank(rng):
    pairs = [classic.pick_parents(6, rng) for _ in range(4000)]
    counts = Counter(rank for pair in pairs for rank in pair)
    assert all(first != second for first, second in pairs)
    assert [rank for rank, _ in counts.most_common()] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("p1", "p2", "allowed"),
    [
        ((0, 10, 20, 30), (0, 10, 20, 30), True),
        ((0, 10, 20, 30), (-9, 0, 4, -3), False),  # only the first test fails: 4 from p1[x-2], but 6 from p1[x-1]
        ((0, 10, 20, 30), (-9, 0, 8, 30), False),  # only the second: p2[x+1] is 20 from p1[x-1], but 22 from p2[x]
        ((0, 10, 20, 30), (-9, 0, 10, 30), False),  # both tests ask for larger, not equal
        ((0, 10, 20, 30), (-9, 0, 11, 30), True),
    ],
)
def test_the_crossover_check(p1, p2, allowed):
    assert classic.can_cross(row(*p1), row(*p2), 2) == allowed


@given(st.integers(0, 2**32), st.floats(0, 25))
def test_a_child_joins_its_parents_at_one_allowed_point(seed, scatter):
    rng = np.random.default_rng(seed)
    p1, p2 = (row(*(np.arange(0, 200, 10) + rng.normal(0, scatter, 20)), speed=speed) for speed in (10, 30))
    child = classic.crossover(p1, p2, rng)
    x = int((child.waypoints[:, 4] == 10).sum())
    assert child.table.tolist() == [*p1.table[:x].tolist(), *p2.table[x:].tolist()]
    assert classic.can_cross(p1, p2, x) if x < 20 else not any(classic.can_cross(p1, p2, i) for i in range(1, 20))


def test_the_crossover_point_is_random(rng):
    p1, p2 = (row(*range(0, 200, 10), speed=speed) for speed in (10, 30))
    assert len({classic.crossover(p1, p2, rng).table.tobytes() for _ in range(300)}) >= 17


def test_children_may_mutate_and_their_parents_never_do(designed, rng):
    before = designed.table
    children = classic.breed([designed] * 400, rng, Settings())[0][200:]
    changed = np.array([child.waypoints != designed.waypoints for child in children])
    assert 0.8 < changed.any(axis=(1, 2)).mean() < 0.97
    assert changed.any(axis=(0, 1)).all(), "each of the five numbers can change"
    assert (designed.table == before).all()


@given(st.integers(0, 2**32), st.integers(20, 300))
def test_a_change_swells_and_fades_over_one_run_of_neighbours(seed, count):
    weights = mutation.random_run(count, np.random.default_rng(seed))
    run = np.trim_zeros(np.roll(weights, count // 2 - weights.argmax()))
    top = run.argmax()
    assert 1 <= len(run) <= 2 * max(mutation.REACHES)
    assert 0.49 < run.max() <= 1
    assert (np.diff(run[: top + 1]) >= 0).all() and (np.diff(run[top:]) <= 0).all()


@given(st.integers(0, 2**32), st.floats(0, 4), st.booleans())
def test_a_mutation_gives_a_lawful_genome_even_where_waypoints_coincide(seed, strength, is_founder):
    parent = row(*[0, 0, 0, *range(10, 180, 10)])
    child = mutation.mutate(parent, np.random.default_rng(seed), strength, is_founder)
    assert np.array_equal(child.waypoints, tidy(child.waypoints))  # which NaN would fail
    assert strength or child == parent


def test_eight_small_generations_take_over_4_percent_off_the_speedways_baseline():
    course = Course(load_track("speedway"), load_car("sports"))
    training = Training(course, Settings(method="classic", population=48, laps=1), Workers(0))
    *_, leader = training.evolve(8)
    bred, designed = run_trials(course, [leader.genome, training.checkpoint.baseline_genome], [1000] * 2, Stint(2))
    assert bred.times.mean() < 0.96 * designed.times.mean()


@pytest.mark.parametrize("car", ["road", "muscle", "sports", "rally", "truck"])
def test_the_champion_holds_the_high_side_of_dirts_last_climb(car):
    course = Course(load_track("dirt"), load_car(car))
    (line,) = record_lines(course, [shipped_stable("dirt", car).ladder("balanced")[0].genome])
    climb = slice(-75, -20)
    assert (course.track.line["grade"][climb] > 0.05).all() and (course.track.line["camber"][climb] > 0.1).all()
    left_m = line.along(course.track, "offset_m")[climb]
    assert left_m.min() > 0.5 and left_m.mean() > 2


def test_in_watch_it_learn_few_of_the_first_generation_get_round_and_most_of_the_fourth():
    """As the lesson says, for the track and car that the lab opens with."""
    course = Course(load_track("clover"), load_car("rally"))
    training = Training(course, Settings(method="classic", from_random=True), Workers(0))
    list(training.evolve(4))
    first, *_, fourth = (generation.finished for generation in training.checkpoint.history)
    assert first < 0.2 < 0.5 < fourth
    assert len(set(training.checkpoint.families)) < 20
