import json

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.library import read_driver, shipped_stable
from ai.parallel.workers import Workers
from ai.runs.history import STALL_GENERATIONS, GenerationSummary, has_stalled
from ai.runs.training import Training
from ai.search.method import Settings
from ai.trials.trial import ONE_LAP, Stint, run_trials
from ai.waypoints.genome import Genome, at_pace, tidy, tidy_technique
from ai.waypoints.stored import StoredGenome
from ai.waypoints.technique import SLIDING_GENES, TECHNIQUE_GENES
from assets.files import to_json
from physics.course import SWEPT, Course
from physics.specs import load_car
from tracks.track import load_track

HERE = Workers(0)


def champion(track="clover", car="rally", style="balanced"):
    return shipped_stable(track, car).ladder(style)[0]


def test_technique_has_a_field_of_its_own_and_goes_where_the_genome_goes(tmp_path):
    driver = champion()
    (tmp_path / "driver.json").write_bytes(to_json(driver))
    again = read_driver(tmp_path / "driver.json")
    assert {len(waypoint) for waypoint in again.waypoints} == {5}
    assert again.genome.technique.tolist() == list(map(list, driver.technique))
    assert list(json.loads(to_json(driver)))[-3:-1] == ["waypoints", "technique"]
    assert np.array_equal(at_pace(again.genome, 0.5).technique, again.genome.technique)


@given(st.integers(0, 2**32), st.integers(3, 40), st.booleans())
def test_a_genome_is_the_same_after_saving(seed, count, has_technique):
    waypoints, technique = np.random.default_rng(seed).normal(size=(2, count, 5))
    genome = Genome(tidy(100 * waypoints), tidy_technique(has_technique * technique))
    stored = msgspec.json.decode(msgspec.json.encode(StoredGenome.of(genome)), type=StoredGenome)
    assert stored.genome == genome
    assert bool(stored.technique) == has_technique


def test_technique_changes_the_lap():
    genome = champion().genome
    genomes = [genome, Genome.plain(genome.waypoints)]
    skilled, plain = run_trials(Course(load_track("clover"), load_car("rally"), SWEPT), genomes, [0] * 2, ONE_LAP)
    assert plain.simulated_s > skilled.simulated_s


@pytest.mark.parametrize(
    ("settings", "evolving"),
    [
        ({}, range(TECHNIQUE_GENES)),
        ({"technique": "no-slides"}, sorted(set(range(TECHNIQUE_GENES)) - set(SLIDING_GENES))),
        ({"technique": "none"}, []),
        ({"method": "classic"}, []),
    ],
)
def test_only_the_genes_that_are_asked_for_evolve(small, road, short_trials, settings, evolving):
    training = Training(Course(small, road), Settings(population=8, **settings), HERE)
    training.step()
    changed = np.any([genome.technique.any(axis=0) for genome in training.population], axis=0)
    assert np.flatnonzero(changed).tolist() == list(evolving)


def test_reckless_has_the_better_best_lap_and_pays_for_it_in_dust():
    track, model = load_track("clover"), load_car("rally")
    genomes = [champion(style=style).genome for style in ("cautious", "reckless")]
    cautious, reckless = HERE.trials_each(Course(track, model), genomes, range(7000, 7004), Stint())
    assert min(np.nanmin(each.times) for each in reckless) < 0.995 * min(each.times.min() for each in cautious)
    assert sum(each.erred.sum() for each in reckless) > sum(each.erred.sum() for each in cautious) == 0


@given(st.integers(0, 99))
def test_a_run_has_stalled_once_its_laps_only_wander(seed):
    noise = np.random.default_rng(seed).normal(0, 0.02, 2 * STALL_GENERATIONS)
    level = [GenerationSummary(50 + each, None) for each in noise]
    falling = [GenerationSummary(50 + each - 0.004 * n, None) for n, each in enumerate(noise)]
    assert has_stalled(level, "balanced")
    assert not has_stalled(level[1:], "balanced") and not has_stalled(falling, "balanced")
