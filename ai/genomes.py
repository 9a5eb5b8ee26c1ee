"""Driving a batch of genomes, for a program that runs a search of its own. A genome here is an array of waypoints."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ai.arguments import require, require_whole
from ai.parallel.processors import MAX_WORKERS, cores
from ai.parallel.threads import Threads
from ai.search.method import MAX_SEED, MAX_TRIAL_LAPS
from ai.trials.baseline import find_baseline
from ai.trials.fitness import STYLES, Style, cost
from ai.trials.trial import Stint
from ai.trials.trial_step import TIMED_LAPS
from ai.waypoints.genome import Genome
from ai.waypoints.given import checked_waypoints
from assets.files import InputError
from physics.course import Course
from physics.specs import CarModel
from tracks.track import Track

__all__ = ["TrialResult", "baseline", "drive"]


class TrialResult(NamedTuple):
    cost: float  # as a search file is told it
    finished: bool
    laps_s: tuple[float, ...]  # the timed laps that were finished without a cut
    distance_m: float  # the furthest that the car got, counting the discarded lap


def baseline(track: Track, car: CarModel) -> np.ndarray:
    """The baseline's waypoints. Each row is x, y, width and height in metres, and a speed in m/s."""
    return find_baseline(_course(track, car)).genome.waypoints.copy()


def drive(
    track: Track,
    car: CarModel,
    genomes: Iterable[ArrayLike],
    *,
    seed: int = 0,
    laps: int = TIMED_LAPS,
    style: Style = "balanced",
    workers: int | None = None,
) -> list[TrialResult]:
    """A trial for each genome, all under the conditions that `seed` draws. By default it uses every core.

    A genome's result depends neither on the other genomes nor on the number of workers.
    """
    course = _course(track, car)
    workers = cores() if workers is None else workers
    require_whole("seed", seed, 0, MAX_SEED)
    require_whole("laps", laps, 1, MAX_TRIAL_LAPS)
    require_whole("workers", workers, 1, MAX_WORKERS)
    require("style", style, style in STYLES, f"one of {', '.join(STYLES)}")
    checked = []
    for index, genome in enumerate(genomes):
        try:
            checked.append(Genome.plain(checked_waypoints(genome)))
        except ValueError as error:
            raise InputError(f"genome {index} {error}") from None
    with Threads(workers) as threads:
        outcomes = threads.trials(course, checked, [seed] * len(checked), Stint(laps))
    return [
        TrialResult(cost(each, style), each.finished, tuple(each.valid_times), each.distance_m) for each in outcomes
    ]


def _course(track: Track, car: CarModel) -> Course:
    if not (isinstance(track, Track) and isinstance(car, CarModel)):
        raise InputError("the track must come from `load_track`, and the car from `load_car`")
    return Course(track, car)
