"""One setting varied over several seeds. Every run is measured in the same way, and none is kept."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ai.parallel.workers import Workers
from ai.runs.history import GenerationSummary
from ai.runs.judging import JUDGING_SEEDS
from ai.runs.training import Training
from ai.search.method import MAX_SEED, Settings
from ai.search.search_file import SearchFile
from ai.trials.trial import mean_lap, run_trials
from ai.waypoints.genome import Genome
from assets.files import InputError
from assets.progress import report, unreported
from physics.course import Course

Value = float | str
DEFAULT_TOTAL_LAPS = 8000
MOST_VALUES, MOST_SEEDS = 8, 50
TIMED_LEADERS = 40
"""How many of a run's leaders are timed, spread evenly through its generations."""


class Budget(NamedTuple):
    """A run ends with the generation that reaches any of these limits."""

    laps: float = math.inf  # the distance that all its cars have driven, so a car that crashes counts up to the crash
    generations: float = math.inf
    seconds: float = math.inf


class CurvePoint(NamedTuple):
    generation: int
    summary: GenerationSummary
    leader_s: float | None  # the mean of the leader's valid laps, in a ten-lap trial that is the same for every run
    leader_laps: int  # how many of those laps were valid


class RunResult(NamedTuple):
    value: Value
    seed: int
    champion_s: float | None
    valid_share: float  # of the champion's laps
    baseline_s: float | None
    laps: int
    steps: list[CurvePoint]


@dataclass(frozen=True, eq=False)
class Experiment:
    course: Course
    settings: Settings  # with the first seed
    varied: str  # a field of `Settings`
    values: tuple[Value, ...]
    seeds: int
    budget: Budget
    start: Genome | None = None
    search_files: Mapping[str, Path] = field(default_factory=dict)  # for each method that is not built in

    @property
    def runs(self) -> list[tuple[int, Value]]:
        """Each run's seed and value. They go seed by seed, so that an unfinished experiment can already be compared."""
        return list(product(((self.settings.seed + n) % (MAX_SEED + 1) for n in range(self.seeds)), self.values))

    def results(self, workers: Workers) -> Iterator[RunResult]:
        """Each run's result, as it ends. Each worker does whole runs.

        An error in a search file is raised only after the results of the runs that went on beside it.
        """
        waiting = self.runs
        while waiting:
            batch = waiting[: max(workers.count, 1)]
            del waiting[: len(batch)]
            endings = workers.map(_result_or_error, [(self, *run) for run in batch])
            yield from (ending for ending in endings if isinstance(ending, RunResult))
            for ending in endings:
                if isinstance(ending, InputError):
                    raise ending


def _result_or_error(experiment: Experiment, seed: int, value: Value) -> RunResult | InputError:
    try:
        return _run(experiment, seed, value)
    except InputError as error:
        return error


def _run(experiment: Experiment, seed: int, value: Value) -> RunResult:
    course, budget = experiment.course, experiment.budget
    settings = structs.replace(experiment.settings, seed=seed, **{experiment.varied: value})
    began = time.monotonic()
    path = experiment.search_files.get(settings.method)
    training = Training(course, settings, Workers(0), experiment.start, search_file=SearchFile(path) if path else None)
    leaders = []
    summaries = []
    report("Breeding", 0.0)
    for leader in training.evolve(quiet=True):
        laps = int(training.checkpoint.driven_m / course.track.length_m)
        leaders.append(leader.genome)
        summaries.append(structs.replace(training.checkpoint.history[-1], laps=laps))
        used = max(np.divide(Budget(laps, training.generation, time.monotonic() - began), budget))
        if used >= 1:
            break
        report("Breeding", used)

    with unreported():
        timed = np.unique(np.linspace(0, len(leaders) - 1, TIMED_LEADERS).round().astype(int)).tolist()
        outcomes = run_trials(training.course, [leaders[i] for i in timed], [JUDGING_SEEDS[0]] * len(timed))
        verdict = training.conclude()
    steps = [
        CurvePoint(i + 1, summaries[i], mean_lap([outcome]), len(outcome.valid_times))
        for i, outcome in zip(timed, outcomes, strict=True)
    ]
    champion = verdict.champion
    return RunResult(value, seed, champion.mean_s, champion.valid_share, verdict.baseline_s, laps, steps)
