"""A genome that follows a lap which somebody drove."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.baseline import lay_waypoints
from ai.genome import Genome
from ai.trial import Stint, run_trials
from assets.files import InputError
from physics.specs import CarModel
from tracks.track import Track

PACES = np.linspace(1.1, 0.5, 13)
SMOOTHING_M = 6


def genome_from_lap(track: Track, model: CarModel, points: np.ndarray, count: int | None = None) -> Genome:
    """Waypoints along a lap of `ai.line.POINT`s, at the quickest share of its speed that the driver can hold."""
    passed, stations = np.maximum.accumulate(points["distance_m"]), track.line["station_m"]
    offsets, speeds = (
        gaussian_filter1d(np.interp(stations, passed, points[field]), SMOOTHING_M, mode="wrap")
        for field in ("offset_m", "speed_ms")
    )
    edge = track.line["half_width_m"]
    # The driver turns in before each waypoint, so a copy of a line that clips a wall would hit it.
    lines = [share * offsets.clip(-edge, edge) for share in (1.0, 0.7, 0.3)]
    genomes = [lay_waypoints(track, line, pace * speeds, count) for line in lines for pace in PACES]
    outcomes = run_trials(track, model, genomes, [0] * len(genomes), Stint(laps=2))
    ranks = [(o.barrier_hits > 0, i // len(PACES), o.times.mean(), i) for i, o in enumerate(outcomes) if o.valid.all()]
    if not ranks:
        raise InputError(f"{len(genomes[0])} waypoints along that lap cannot get round {track.id}: try more of them")
    return genomes[min(ranks)[-1]]
