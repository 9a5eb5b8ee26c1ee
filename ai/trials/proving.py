"""Whether a new genome is safe to race."""

import math
from collections.abc import Sequence

from ai.trials.trial import FRESH_THEN_WORN, run_trials
from ai.waypoints.genome import Genome
from physics.course import Course

PROVING_SEEDS = (0, 1)
"""A new line must get round cleanly in the dust and on the worn tyres of each of these trials."""


def sound_laps_s(course: Course, genomes: Sequence[Genome]) -> list[float]:
    """Each one's mean lap in hard conditions; infinite if it ever left the road or hit anything."""
    count = len(PROVING_SEEDS)
    repeated = [genome for genome in genomes for _ in PROVING_SEEDS]
    outcomes = run_trials(course, repeated, PROVING_SEEDS * len(genomes), FRESH_THEN_WORN)
    laps_s = [float(outcome.times[0]) if outcome.clean else math.inf for outcome in outcomes]
    return [sum(laps_s[first : first + count]) / count for first in range(0, len(laps_s), count)]
