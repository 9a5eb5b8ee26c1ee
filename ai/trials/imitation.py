"""A genome that follows a lap which somebody drove."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.trials.baseline import lay_waypoints
from ai.trials.trial import Stint, run_trials
from ai.waypoints.genome import Genome
from assets.files import InputError
from physics.course import Course
from tracks.track import Track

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
    """Waypoints along a lap of `ai.trials.line.POINT`s, at the quickest share of its speed that the driver can hold."""
    edge_m = course.track.line["half_width_m"]
    offsets = _smoothed(course.track, points, "offset_m").clip(-edge_m, edge_m)
    speeds = _smoothed(course.track, points, "speed_ms")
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


def _smoothed(track: Track, points: np.ndarray, field: str) -> np.ndarray:
    """A field of a lap's points, at each sample of the centre line."""
    passed_m = np.maximum.accumulate(points["distance_m"])
    values = np.interp(track.line["station_m"], passed_m, points[field])
    return gaussian_filter1d(values, SMOOTHING_M, mode="wrap")
