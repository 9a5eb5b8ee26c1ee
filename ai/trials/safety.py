"""Whether a new genome is safe to race."""

from collections.abc import Sequence

from ai.parallel.workers import Workers
from ai.trials.trial import FRESH_THEN_WORN, PERFECT_LAP
from ai.waypoints.genome import Genome
from physics.course import Course

HARD_SEEDS = (0, 1)
LIGHT_DUST = 0.12
IN_LIGHT_DUST = PERFECT_LAP._replace(has_run_up=False, ageing=2, least_dust=LIGHT_DUST)
"""The trial that a rival's line has to survive. A rival that overdoes a corner may still slide off in thicker dust."""


def are_safe_to_race(course: Course, genomes: Sequence[Genome], is_strict: bool = False) -> list[bool]:
    """Whether each genome laps twice cleanly: in light dust, or if `is_strict` in thick patches on worn tyres."""
    seeds, stint = (HARD_SEEDS, FRESH_THEN_WORN) if is_strict else ((0,), IN_LIGHT_DUST)
    trials = Workers(0).trials_each(course, genomes, seeds, stint)
    return [all(outcome.clean for outcome in outcomes) for outcomes in trials]
