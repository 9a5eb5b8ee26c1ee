"""A genome that follows a lap which somebody drove."""

from typing import NamedTuple

import numpy as np

from ai.trials.baseline import lay_waypoints
from ai.trials.line import along_track
from ai.trials.trial import Stint, run_trials
from ai.waypoints.genome import Genome
from assets.files import InputError
from physics.course import Course
from tracks.rings import blur

PACES = np.linspace(1.1, 0.5, 13)
"""The shares of the lap's speed to try."""
SMOOTHING_M = 6

# The driver turns in before each waypoint, so a copy of a line that clips a wall would hit it.
_OFFSET_SHARES = (1.0, 0.7, 0.3)  # of the lap's distance from the centre line, the most faithful first
_STINT = Stint(laps=2)


class _Likeness(NamedTuple):
    """How good a copy that got round is. Lower is better, and earlier fields count first."""

    hit_barrier: bool
    narrowing: int  # index into `_OFFSET_SHARES`
    lap_s: float


def genome_from_lap(course: Course, points: np.ndarray, count: int | None = None) -> Genome:
    """Waypoints along a lap of `LinePoint`s, at the quickest share of its speed that the driver can hold."""
    edge_m = course.track.line["half_width_m"]
    offsets = blur(along_track(course.track, points, "offset_m"), SMOOTHING_M).clip(-edge_m, edge_m)
    speeds = blur(along_track(course.track, points, "speed_ms"), SMOOTHING_M)
    genomes = [
        lay_waypoints(course.track, share * offsets, pace * speeds, count) for share in _OFFSET_SHARES for pace in PACES
    ]
    outcomes = run_trials(course, genomes, [0] * len(genomes), _STINT)
    merits = {
        i: _Likeness(outcome.barrier_hits > 0, i // len(PACES), outcome.times.mean())
        for i, outcome in enumerate(outcomes)
        if outcome.valid.all()
    }
    if not merits:
        raise InputError(
            f"{len(genomes[0])} waypoints along that lap cannot get round {course.track.id}: try more of them"
        )
    return genomes[min(merits, key=lambda i: merits[i])]
