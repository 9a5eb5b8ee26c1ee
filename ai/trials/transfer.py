"""Putting a genome in a car that it was not bred for."""

import math

from ai.trials.trial import Stint, mean_lap, run_trials
from ai.waypoints.genome import Genome, at_pace
from physics.course import Course

SPEED_SHARES = (1.25, 1.2, 1.15, 1.1, 1.05, 1.0, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.5, 0.4)
PROVING_LAPS = 2


def eased_for(course: Course, genome: Genome) -> Genome | None:
    """The same waypoints, at whichever share of their speeds laps fastest and cleanly. None if no share is clean."""
    candidates = [at_pace(genome, share) for share in SPEED_SHARES]
    outcomes = run_trials(course, candidates, [0] * len(candidates), Stint(PROVING_LAPS))
    laps_s = {i: mean_lap([outcome]) or math.inf for i, outcome in enumerate(outcomes) if outcome.clean}
    return candidates[min(laps_s, key=lambda i: laps_s[i])] if laps_s else None
