"""The baseline, which stands in for a track designer's waypoints and is what evolution is measured against."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.trials.paths import speed_limits
from ai.trials.trial import GenomeTrials, Outcome
from ai.trials.trial_step import TIMED_LAPS
from ai.waypoints.genome import MAX_WAYPOINTS, MIN_WAYPOINTS, Genome, tidy
from assets.files import InputError
from assets.progress import report
from physics.compiling.cache import keep, recall
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from tracks.centreline import beside
from tracks.track import Track

GRIP_SHARES = [percent / 100 for percent in range(100, 25, -5)]
SEARCH_SEED = 0
METRES_PER_WAYPOINT = 19.0
SHORT_CIRCUIT_M = 2400.0
"""Up to this length a genome keeps to the article's `MAX_WAYPOINTS`."""
LONG_METRES_PER_WAYPOINT = 28.0
CLOSER_METRES_PER_WAYPOINT = (15.0, 9.0)
"""Closer spacings, which are tried in turn if no genome with the usual count gets round."""
CORNER_DENSITY_M, DENSITY_BLUR_M = 32, 12
"""Waypoints are twice as dense where the road's radius is this, with the curvature blurred over this distance."""
LEAD_S, LEAD_RANGE_M = 0.38, (5.0, 12.0)
"""A waypoint is sized so that the car turns for the next one this long before it would reach the centre."""

_CARS_AT_ONCE = 4  # the quickest genomes fail early, and the slowest are seldom needed
_STEPS_PER_LOOK = 10 * STEPS_PER_SECOND


@dataclass(frozen=True)
class Baseline:
    genome: Genome
    grip_share: float
    lap_s: float


def waypoint_count(track: Track) -> int:
    """How many waypoints a genome usually has."""
    if track.length_m > SHORT_CIRCUIT_M:
        return round(track.length_m / LONG_METRES_PER_WAYPOINT)
    return int(np.clip(round(track.length_m / METRES_PER_WAYPOINT), MIN_WAYPOINTS + 10, MAX_WAYPOINTS))


def centre_line_genome(course: Course, share: float, count: int | None = None) -> Genome:
    """Waypoints on the centre line, for a car that uses `share` of its grip."""
    return lay_waypoints(course.track, np.zeros(len(course.track.line)), speed_limits(course, share), count)


def lay_waypoints(track: Track, offsets: np.ndarray, limits: np.ndarray, count: int | None = None) -> Genome:
    """Waypoints along a line, denser in corners. The line is an offset and a speed for each sample of the track."""
    line = track.line
    count = count or waypoint_count(track)
    density = 1 + CORNER_DENSITY_M * gaussian_filter1d(np.abs(line["curvature"]), DENSITY_BLUR_M, mode="wrap")
    samples = np.searchsorted(np.cumsum(density), (np.arange(count) + 0.5) / count * density.sum())
    at = line[samples]
    lead_m = np.clip(LEAD_S * limits[samples], *LEAD_RANGE_M)
    size = 2 * lead_m * np.maximum(np.abs(at["along_x"]), np.abs(at["along_y"]))
    # A waypoint's speed is the limit where the car stops aiming at it, or lower if the way there asks for that.
    ends = samples - lead_m.astype(int)
    starts = np.minimum(np.append(ends[-1] - len(line), ends[:-1]), ends)
    firsts = (starts + ends) // 2
    ways = np.minimum(firsts[:, None] + np.arange((ends - firsts).max() + 1), ends[:, None])  # padded with their ends
    speeds = limits.take(ways, mode="wrap").min(axis=1)
    return Genome.plain(tidy(np.column_stack([beside(at, offsets[samples]), size, size, speeds])))


@lru_cache(maxsize=32)
def find_baseline(course: Course) -> Baseline:
    """The centre-line genome at the highest share of grip, in steps of 5%, that finishes ten clean laps.

    Those laps are on a swept road. In dust the baseline may hit a wall or end its trial early, so callers use its
    valid laps. The search takes about a tenth of a second for each kilometre, so the result is kept on disk.
    """
    key = f"baseline-{course.swept.fingerprint()}"
    kept = recall(key)
    if kept is not None:
        count, share, lap_s = kept.tolist()
        return Baseline(centre_line_genome(course, share, int(count)), share, lap_s)
    baseline = _search(course)
    keep(key, np.array([len(baseline.genome), baseline.grip_share, baseline.lap_s]))
    return baseline


def _search(course: Course) -> Baseline:
    usual = waypoint_count(course.track)
    closer = [round(course.track.length_m / metres) for metres in CLOSER_METRES_PER_WAYPOINT]
    for count in (usual, *(count for count in closer if count > usual)):
        genomes: list[Genome] = []
        for share in GRIP_SHARES:
            report("Laying out the baseline", len(genomes) / len(GRIP_SHARES))
            genomes.append(centre_line_genome(course, share, count))
        outcomes = _until_one_is_clean(course, genomes)
        for share, genome, outcome in zip(GRIP_SHARES, genomes, outcomes, strict=True):
            if outcome.clean:
                return Baseline(genome, share, float(outcome.times.mean()))
    reached_m = max(outcome.distance_m for outcome in outcomes) % course.track.length_m
    raise InputError(
        f"the {course.model.id} car cannot lap {course.track.id} cleanly on the centre line at any speed "
        f"(its best try ended about {reached_m:.0f} m after the start): "
        "widen the road there, clear it, or try a car with more power or grip"
    )


def _until_one_is_clean(course: Course, genomes: list[Genome]) -> list[Outcome]:
    """Trials of genomes in order of merit. A trial is stopped once it cannot be the first that is clean."""
    trials = GenomeTrials(course.swept, genomes, [SEARCH_SEED] * len(genomes), cars=_CARS_AT_ONCE)
    states = trials.states
    while trials.running:
        report("Finding the baseline", float(states["laps"].max()) / (TIMED_LAPS + 1))
        trials.step(_STEPS_PER_LOOK)
        spoilt = states["left_road"] | (states["jolts_ms"] > 0) | (states["missed_m"] > 0)
        finished = ~spoilt & (states["laps"] > TIMED_LAPS)
        outranked = np.cumsum(finished) > 0
        states["done"] |= spoilt | outranked
    return trials.finish()
