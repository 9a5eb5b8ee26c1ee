"""Rivals that learn an opponent's habit, and what they do about it."""

import numpy as np
import pytest

from ai.racecraft.expectations import expected_drift, expected_slowing, expected_squeeze
from ai.racecraft.genes import EXPECTATIONS, RANGES, GeneValues, express, from_names, shipped_genes
from ai.racecraft.guide import GuideSample
from ai.racecraft.scouting import CANDIDATES, LOOK_EVERY_S, MEMORY_S, Scout
from benchmarks import adaptation
from game.drawing.feed import expected_habit
from physics.world import World


def expecting(**values):
    genes = np.zeros(1, GeneValues.dtype)
    for name, value in values.items():
        genes[f"expects_{name}"] = value
    return genes[0]


def test_expectations_against_a_corner_worked_by_hand():
    """Over 60 m to a left-hander on a road 6 m wide, the line swings 2 m to the right and slows from 30 to 18 m/s."""
    guide = np.zeros(200, GuideSample.dtype)
    way = np.minimum(np.arange(200) / 60, 1)  # the share of the 60 m that is behind
    guide["low_m"], guide["high_m"] = -3, 3
    guide["bend"] = way
    guide["offset_m"] = -2 * way
    guide["speed_ms"] = 30 - 12 * way
    blocker = expecting(inside=0.5)
    braker = expecting(line=1, braking=0.5)
    assert expected_drift.py_func(guide[0], guide[60], blocker) == 1.5
    assert expected_drift.py_func(guide[0], guide[60], braker) == -2
    squeezes = [expected_squeeze(guide, 0, left, 30.0, genes) for genes in (blocker, braker) for left in (True, False)]
    assert squeezes == [0.75, 0, 0, 1]
    assert expected_slowing(guide, 0, braker) == pytest.approx(0.5 * 7 / 30)
    assert expected_slowing(guide, 60, braker) == expected_slowing(guide, 0, blocker) == 0


def test_shipped_genes_and_those_stored_without_expectations_expect_nothing():
    for genes in (shipped_genes(), from_names({"inside": 0.4})):
        values = dict(zip(RANGES, express(genes), strict=True))
        assert [values[name] for name in EXPECTATIONS] == [0, 0, 0]


def test_the_scout_finds_any_habit_and_forgets_the_one_before(small, road):
    rng = np.random.default_rng(0)
    turn = np.linspace(0, 2 * np.pi, len(small.line), endpoint=False)
    guide = np.zeros(len(turn), GuideSample.dtype)
    guide["low_m"], guide["high_m"] = -3, 3
    guide["bend"] = np.sin(3 * turn)
    guide["offset_m"] = 2 * np.cos(4 * turn)
    guide["speed_ms"] = 20 + 6 * np.sin(2 * turn)
    world = World(small, road, 2)
    scout = Scout(world, np.array([1]), guide)
    car = world.cars[1]
    genes = shipped_genes()
    candidates = genes + rng.normal(0, 0.3, (CANDIDATES, len(genes)))
    assert scout.pick(candidates).tolist() == candidates[0].tolist(), "nothing has been seen"
    for line, inside, braking in rng.uniform(-0.2, 1, (4, 3)):
        for look in range(round(MEMORY_S / LOOK_EVERY_S)):
            sample = 9 * look % len(guide)
            at = guide[sample]
            car.lap.sample = sample
            car.lap.offset_m = line * at.offset_m + inside * 3 * at.bend
            car.forward_ms = at.speed_ms * (0.9 - expected_slowing(guide, sample, expecting(braking=braking)))
            car.off_road = look % 30 == 0
            if car.off_road:
                car.lap.offset_m = 40
            scout.look()
        for noise in (0.3, 0.3, 0.1, 0.05):
            genes = scout.pick(genes + rng.normal(0, noise, (CANDIDATES, len(genes))))
        assert express(genes)[-3:] == pytest.approx((line, inside, braking), abs=0.1)


def test_a_field_comes_to_expect_one_habit_and_then_the_other(monkeypatch):
    monkeypatch.setattr(adaptation, "SPELL_S", 200)
    expectations_before_spells = []
    script = adaptation._script

    class Spied(adaptation.Learning):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            Spied.made = self

    def note_and_script(*arguments):
        expectations_before_spells.append(Spied.made.expectations)
        return script(*arguments)

    monkeypatch.setattr(adaptation, "Learning", Spied)
    monkeypatch.setattr(adaptation, "_script", note_and_script)
    adaptation.run_arm(0, adaptation.HABITS, evolving_spells=2)
    habits = [expected_habit(each, lessons=99) for each in (*expectations_before_spells, Spied.made.expectations)]
    assert habits == ["hold your lane", "cover the inside", "brake early"]
