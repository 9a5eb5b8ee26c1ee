"""What a run records of each generation, and the settings that an experiment varies."""

from itertools import pairwise

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.parallel.workers import Workers
from ai.runs.checkpoint import Checkpoint
from ai.runs.experiment import Budget, Experiment
from ai.runs.pedigree import ancestry, drive_again, genomes_of
from ai.runs.training import Training
from ai.search import classic
from ai.search.census import Census
from ai.search.method import Settings
from ai.trials.fitness import Weights, cost
from ai.trials.trial import Outcome, Stint, run_trials
from ai.trials.trial_step import Split
from ai.waypoints.genome import Genome
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

pytestmark = pytest.mark.usefixtures("short_trials")


def start(course, **settings):
    return Training(course, Settings(**settings), Workers(0))


def censuses(training, generations):
    """Each as it is stored."""
    stored = []
    for _ in range(generations):
        training.step()
        stored.append(msgspec.msgpack.decode(msgspec.msgpack.encode(training.census), type=Census))
    return stored


@pytest.fixture
def lesson(small, road):
    return start(Course(small, road), method="classic", from_random=True, population=24, crossover=0.7)


def test_every_child_is_rebuilt_from_its_recorded_parents_point_and_mutations(lesson):
    kinds = set()
    for before, now in pairwise(censuses(lesson, 6)):
        ranked = [before.stored_genomes[member.index].waypoints.tolist() for member in before.members]
        for member in now.members:
            birth = member.birth
            if birth is None:
                rebuilt, parent = ranked[member.index], member.index
                assert member.index < 12
            else:
                point = len(ranked[0]) if birth.point is None else birth.point
                rebuilt = ranked[birth.first][:point] + (ranked[birth.second][point:] if birth.point else [])
                for waypoint, genes in birth.mutations:
                    rebuilt[waypoint] = list(genes)
                parent = birth.first if 2 * point >= len(rebuilt) else birth.second
                kinds.add((birth.second is None, bool(birth.mutations)))
            assert now.stored_genomes[member.index].waypoints.tolist() == rebuilt
            assert member.family == before.members[parent].family
    assert kinds >= {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize("settings", [{"method": "classic", "crossover": 0}, {"method": "tuned"}])
def test_without_crossover_and_mutation_nothing_new_appears(small, road, settings):
    first, *later = censuses(start(Course(small, road), from_random=True, population=12, mutation=0, **settings), 4)
    founders = {genome.table.tobytes() for genome in genomes_of(small, first)}
    assert len(founders) == 12
    assert {genome.table.tobytes() for census in later for genome in genomes_of(small, census)} <= founders


@given(st.integers(0, 2**32), st.integers(4, 30), st.floats(0.01, 0.99), st.floats(0, 10))
def test_any_elite_and_pressure_breed_a_whole_population_whose_refusals_are_real(seed, size, elite, pressure):
    rng = np.random.default_rng(seed)
    ranked = [np.hstack([rng.normal(0, 9, (20, 2)) + np.c_[0:200:10], np.full((20, 3), 9.0)]) for _ in range(size)]
    ranked = list(map(Genome.plain, ranked))
    population, births = classic.breed(ranked, rng, Settings(elite=elite, pressure=pressure))
    survivors = births.count(None)
    assert len(population) == size and 2 <= survivors < size
    assert abs(survivors - elite * size) <= 2
    for birth in births[survivors:]:
        parents = ranked[birth.first], ranked[birth.second]
        assert max(birth.first, birth.second) < survivors
        assert not any(classic.can_cross(*parents, point) for point in birth.refused)
        assert birth.point is None or classic.can_cross(*parents, birth.point)


def test_pressure_sets_how_often_the_fittest_is_a_parent():
    rng = np.random.default_rng(0)
    shares = [np.mean([classic.pick_parents(10, rng, each)[0] == 0 for _ in range(1500)]) for each in (0, 1, 3)]
    assert shares == pytest.approx([0.1, 0.25, 0.63], abs=0.04)


def test_both_methods_start_from_the_same_random_genomes(small, road):
    firsts = [
        genomes_of(small, censuses(start(Course(small, road), method=method, from_random=True, population=8), 1)[0])
        for method in ("classic", "tuned")
    ]
    assert firsts[0] == firsts[1]


def test_under_a_fifth_of_a_random_first_generation_finishes_foothills(road, monkeypatch):
    monkeypatch.setattr(classic.Classic, "stint", Stint(near_miss_m=0))  # the real one
    training = start(Course(load_track("foothills"), road), method="classic", from_random=True)
    training.step()
    assert 0 < training.checkpoint.history[0].finished < 1 / 5


@pytest.mark.parametrize("method", ["classic", "tuned"])
def test_a_generation_that_is_driven_again_does_what_it_did(small, road, method):
    training = start(Course(small, road), method=method, from_random=True, population=16, mutation=3)
    for census in censuses(training, 2):
        genomes = genomes_of(small, census)
        lines = drive_again(Course(small, road), census, [genomes[member.index] for member in census.members])
        for member, line in zip(census.members, lines, strict=True):
            assert line.complete == (member.distance_m >= small.length_m)
            assert line.complete or line.points["distance_m"].max() == pytest.approx(member.distance_m, abs=1)
    assert [genomes[member.index] for member in census.members] == training.population


def test_each_ancestor_is_the_main_parent_of_the_next_back_to_a_founder(lesson):
    history = censuses(lesson, 7)
    for member in history[-1].members:
        line = ancestry(reversed(history), member.index)
        assert (line[0].generation, line[0].birth) == (1, None)
        assert line[-1].genome == history[-1].stored_genomes[member.index]
        for parent, child in pairwise(line):
            genomes = history[child.generation - 1].stored_genomes
            assert parent.generation < child.generation
            assert parent.genome == genomes[child.birth.main_parent(len(child.genome))]


def test_the_moves_of_tuned_lead_from_its_parent_to_the_next(small, road):
    first, second = censuses(start(Course(small, road), population=16), 2)
    moved = (second.stored_genomes[0].waypoints - first.stored_genomes[0].waypoints)[:, [0, 1, 4]]
    assert np.array([(move.east_m, move.north_m, move.faster_ms) for move in first.moves]) == pytest.approx(moved)
    assert np.mean([move.gain_s for move in first.moves]) > 0


def test_a_change_of_mutation_is_recorded_and_families_outlive_a_resume(lesson, small, road):
    lesson.step()
    lesson.set_mutation(0)
    lesson.step()
    stored = msgspec.json.decode(msgspec.json.encode(lesson.checkpoint), type=Checkpoint)
    (resumed,) = censuses(Training(Course(small, road), stored, Workers(0)), 1)
    assert [resumed] == censuses(lesson, 1)
    assert [generation.mutation for generation in lesson.checkpoint.history] == [1, 0, 0]
    assert not any(member.birth.mutations for member in resumed.members if member.birth)


def test_a_migrant_founds_a_family(lesson):
    lesson.step()
    assert lesson.try_migrants([lesson.checkpoint.baseline_genome]) == 0
    (census,) = censuses(lesson, 1)
    assert census.families_before[0] == 24 and len(census.members) == 24


@pytest.mark.parametrize(
    ("weights", "expected_s"),
    [
        (Weights(best=1, worst=3), 57.5),
        (Weights(mean=2, wear=5), 55 + 5),
        (Weights(mean=2, contact=2), 55 + 1),
        (Weights(air=1, slide=-5), -2 + 3),
    ],
)
def test_a_fitness_of_ones_own(weights, expected_s):
    splits = np.zeros(1, Split.dtype)
    splits["wear"], splits["contacts"], splits["air_s"], splits["slide_s"] = 0.3, 3, 6, 9
    outcome = Outcome(np.array([50.0, 60]), np.ones(2, bool), np.zeros(2), 3, False, 0, 0, 3, splits)
    assert cost(outcome, "balanced", weights) == pytest.approx(expected_s)


@pytest.mark.parametrize("method", ["classic", "tuned"])
def test_drivers_bred_to_slide_slide_more_than_those_bred_not_to(method):
    track, model = load_track("dirt"), load_car("muscle")
    slides_s = []
    for slide in (-10, 10):
        training = start(
            Course(track, model), method=method, population=24, laps=1, weights=Weights(mean=1, slide=slide)
        )
        censuses(training, 8)
        (outcome,) = run_trials(Course(track, model), [training.leader().genome], [0], Stint(laps=1))
        slides_s.append(outcome.splits["slide_s"][-1])
    assert slides_s[1] > slides_s[0] + 1
    assert training.leader().fitness == "mean 1, slide 10"


def test_an_experiment_is_the_runs_that_train_would_make(small, road):
    settings = Settings(method="classic", population=8, laps=1, seed=4)
    experiment = Experiment(Course(small, road), settings, "mutation", (0.0, 2.0), 2, Budget(laps=40))
    results = list(experiment.results(Workers(0)))
    assert [(result.seed, result.value) for result in results] == [(4, 0), (4, 2), (5, 0), (5, 2)]
    alone = start(Course(small, road), method="classic", population=8, laps=1, seed=5, mutation=2.0)
    censuses(alone, len(results[-1].steps))
    assert [step.summary for step in results[-1].steps] == alone.checkpoint.history
    assert results[-1].champion_s == alone.conclude().champion.mean_s
    assert all(40 <= result.laps < 40 + 16 for result in results)
