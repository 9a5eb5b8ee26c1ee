import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.arena import spiking
from ai.arena.fitness import dodged_m, hunter_fitness, scavenger_fitness
from ai.arena.population import SPECIES, random_population, starting_brains, successor
from ai.arena.scavengers import Mind
from ai.arena.senses import SENSE_M, notice
from ai.arena.spiking import EYE, FIRE, GO, LEFT
from ai.arena.state import Fighter
from assets.records import record


def think(brains, seconds, sees):
    spiking.run(brains[0], seconds, sees)


def wired(*connections):
    """A brain with only these (source, target, weight, delay)."""
    genes = np.zeros((2, 8, 7))  # weights and delays, by source and target
    brains = np.zeros(1, spiking.SpikingBrain.dtype)
    genes[1] = 0.1
    for source, target, weight, delay_s in connections:
        genes[:, source, target - 1] = weight, delay_s
    spiking.wire(brains, 0, genes.ravel())
    return brains


def spikes(brains, neuron):
    return brains[0].spikes_s[neuron, : brains[0].counts[neuron]].tolist()


def test_the_eye_fires_every_40_ms_and_only_while_it_sees():
    brains = wired()
    for seconds, sees in ((0.1, False), (0.1, True), (0.3, False)):
        think(brains, seconds, sees)
    assert spikes(brains, EYE) == pytest.approx([0.1, 0.14, 0.18])
    assert spikes(brains, FIRE) == []


@pytest.mark.parametrize("delay_s", [0.005, 0.0123, 0.3])
def test_a_pulse_arrives_after_its_delay_exactly(delay_s):
    brains = wired((EYE, FIRE, 1.0, delay_s))
    think(brains, 0.01, True)
    think(brains, 0.5, False)
    assert spikes(brains, FIRE) == pytest.approx([delay_s], abs=1e-12)


def test_weak_pulses_add_up_and_leak_while_several_are_under_way():
    # Each 40 ms keeps e^(-4/15) = 0.766 of the charge: 0.45, 0.795, and 1.059 at the third pulse.
    brains = wired((EYE, FIRE, 0.45, 0.25))
    think(brains, 0.34, True)
    assert spikes(brains, FIRE) == pytest.approx([0.33])
    # This one levels off at 0.23 / (1 - 0.766) = 0.98.
    brains = wired((EYE, FIRE, 0.23, 0.25))
    think(brains, 5.0, True)
    assert spikes(brains, FIRE) == []


def test_a_neuron_ticks_over_and_inhibition_puts_it_back():
    # 0.15 ln(1.15 / 0.15) = 0.30553. At 0.1 s the charge is 0.55957, less 0.5; then 0.15 ln(1.09043 / 0.15) = 0.29755.
    brains = wired((EYE, LEFT, -0.5, 0.1))
    think(brains, 0.01, True)
    think(brains, 0.69, False)
    assert spikes(brains, GO) == pytest.approx([0.30553, 0.65106], abs=1e-5)
    assert spikes(brains, LEFT) == pytest.approx([0.39755], abs=1e-5)


@pytest.mark.parametrize(("loop_s", "expected"), [(0.07, [0.02, 0.09, 0.16, 0.23]), (0.03, [0.02])])
def test_a_loop_keeps_itself_going_unless_it_returns_while_the_neuron_is_deaf(loop_s, expected):
    brains = wired((EYE, FIRE, 1.0, 0.02), (FIRE, FIRE, 1.0, loop_s))
    think(brains, 0.01, True)
    think(brains, 0.24, False)
    assert spikes(brains, FIRE) == pytest.approx(expected)


@given(st.integers(0, 10**6), st.integers(2, 90))
def test_spike_times_do_not_depend_on_the_step(seed, steps):
    rng = np.random.default_rng(seed)
    whole, parts = np.zeros((2, 1), spiking.SpikingBrain.dtype)
    genes = np.append(rng.normal(0, 1, 56), rng.uniform(spiking.MIN_DELAY_S, spiking.MAX_DELAY_S, 56))
    for brains, count in ((whole, 1), (parts, steps)):
        spiking.wire(brains, 0, genes)
        for _ in range(count):
            think(brains, 1.503 / count, True)
    assert np.array_equal(whole["spikes_s"], parts["spikes_s"])


def test_each_quadrant_holds_the_mean_distance_of_what_is_in_it():
    mind = np.zeros(1, Mind.dtype)[0]
    facing_north = np.array([(10, 20, 0, 1)], record([(name, "f8") for name in ("x", "y", "cos", "sin")]))[0]
    for east, north in ((-3, 4), (-5, 12), (6, 8), (8, -15), (-SENSE_M, -1)):
        notice(mind, 0, facing_north, 10.0 + east, 20.0 + north)
    assert mind.noticed[:4].tolist() == [2, 1, 0, 1]
    assert mind.distances_m[:4].tolist() == [9, 10, 0, 17]


def fighters(**fields):
    made = np.zeros(len(next(iter(fields.values()))), Fighter.dtype)
    for name, values in fields.items():
        made[name] = values
    return made


def test_a_scavenger_earns_its_cans_less_its_birth_over_its_age():
    lives = fighters(cans=[3, 0, 1, 0], age_s=[10, 20, 4, 0])
    assert scavenger_fitness(lives).tolist() == [(30 - 5) / 10, -5 / 20, (10 - 5) / 4, -5]


def test_a_hunter_earns_its_hits_and_dodging_less_its_damage():
    lives = fighters(hits=[2, 0, 0], dodge_m=[6, -4, 0], damage=[0.5, 1, 0])
    assert hunter_fitness(lives).tolist() == [20 + 1.5 - 5, -1 - 10, 0]


@pytest.mark.parametrize(
    ("before", "after", "metres"), [((1, 1), (4, 5), 5), ((31, 41), (31, 41), 0), ((1, 4), (1, 1), -3)]
)
def test_dodging_is_the_distance_gained_on_the_burst(before, after, metres):
    assert getattr(dodged_m, "py_func", dodged_m)(*before, *after, 1, 1) == metres


def gene_differences(game, selection, count=200):
    """Each child's genes less each of six parents'. The first parent is a wreck, and earlier ones are fitter."""
    brains = starting_brains(random_population(game, 6, 1), 6)
    rng = np.random.default_rng(0)
    lives = fighters(wrecked_s=[1, 0, 0, 0, 0, 0], hits=range(6, 0, -1), cans=range(6, 0, -1), age_s=[5] * 6)
    born = [successor(game, selection, brains, lives, rng) for _ in range(count)]
    assert {child.generation for child in born} == {1}
    return np.array([child.genes for child in born])[:, None] - np.array([brain.genes for brain in brains])


@pytest.mark.parametrize(("selection", "parents"), [("survival", {1, 2, 3, 4, 5}), ("fitness", {1, 2, 3})])
def test_a_hunter_is_a_noisy_copy_of_any_survivor_or_of_a_fit_one(selection, parents):
    gaps = gene_differences("hunters", selection)
    nearest = np.abs(gaps).mean(axis=2).argmin(axis=1)
    assert set(nearest.tolist()) == parents
    noise = gaps[np.arange(len(gaps)), nearest].std(axis=0) / SPECIES["hunters"].noise
    assert noise[: spiking.CONNECTIONS].mean() == pytest.approx(1, abs=0.1)
    assert noise[spiking.CONNECTIONS :].mean() == pytest.approx(1, abs=0.1)


def test_a_scavenger_is_a_copy_of_a_fit_one_or_a_crossover_of_two():
    gaps = np.abs(gene_differences("scavengers", "survival"))
    head_parents = gaps[..., :12].mean(axis=2).argmin(axis=1)
    tail_parents = gaps[..., -12:].mean(axis=2).argmin(axis=1)
    assert np.isin(head_parents, [1, 2, 3]).mean() > 0.95
    assert 0.25 < (head_parents != tail_parents).mean() < 0.6
