"""The baseline, which stands in for a track designer's waypoints and is what evolution is measured against."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.genome import MAX_WAYPOINTS, MIN_WAYPOINTS, Genome, tidy
from ai.paths import speed_limits
from ai.trial import run_trials
from assets.files import InputError
from physics.specs import CarModel
from tracks.centreline import beside
from tracks.track import Track

GRIP_SHARES = [percent / 100 for percent in range(100, 25, -5)]
SEARCH_SEED = 0
METRES_PER_WAYPOINT = 19.0


@dataclass(frozen=True)
class Baseline:
    genome: Genome
    grip_share: float
    lap_s: float


def centre_line_genome(track: Track, model: CarModel, share: float) -> Genome:
    """Waypoints on the centre line, for a car that uses `share` of its grip."""
    return lay_waypoints(track, np.zeros(len(track.line)), speed_limits(track, model, share))


def lay_waypoints(track: Track, offsets: np.ndarray, limits: np.ndarray, count: int | None = None) -> Genome:
    """Waypoints along a line, denser in corners. It is given as an offset and a speed at each sample of the track."""
    line = track.line
    count = count or int(np.clip(round(track.length_m / METRES_PER_WAYPOINT), MIN_WAYPOINTS + 10, MAX_WAYPOINTS))
    density = 1 + 32 * gaussian_filter1d(np.abs(line["curvature"]), 12, mode="wrap")
    samples = np.searchsorted(np.cumsum(density), (np.arange(count) + 0.5) / count * density.sum())
    at = line[samples]
    # The car turns for the next waypoint this far short of each: further at speed.
    lead_m = np.clip(0.38 * limits[samples], 5.0, 12.0)
    size = 2 * lead_m * np.maximum(np.abs(at["along_x"]), np.abs(at["along_y"]))
    # A waypoint's speed is the limit where the car stops aiming at it, or lower if the way there asks for that.
    ends = samples - lead_m.astype(int)
    starts = np.minimum(np.append(ends[-1] - len(line), ends[:-1]), ends)
    speeds = [limits.take(range((a + b) // 2, b + 1), mode="wrap").min() for a, b in zip(starts, ends, strict=True)]
    return tidy(np.column_stack([beside(at, offsets[samples]), size, size, speeds]))


@lru_cache(maxsize=32)
def find_baseline(track: Track, model: CarModel) -> Baseline:
    """The centre-line genome at the highest share of grip, in steps of 5%, that finishes ten clean laps."""
    genomes = [centre_line_genome(track, model, share) for share in GRIP_SHARES]
    outcomes = run_trials(track, model, genomes, [SEARCH_SEED] * len(genomes))
    for share, genome, outcome in zip(GRIP_SHARES, genomes, outcomes, strict=True):
        if outcome.clean:
            return Baseline(genome, share, float(outcome.times.mean()))
    reached = max(outcome.distance_m for outcome in outcomes) % track.length_m
    raise InputError(
        f"the {model.id} car cannot lap {track.id} cleanly on the centre line at any speed "
        f"(its best try ended {reached:.0f} m after the start): widen the road there, or clear it"
    )
