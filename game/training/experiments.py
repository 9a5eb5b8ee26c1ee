"""An experiment that goes on in the background, and its results as a table."""

from collections.abc import Sequence

from ai.parallel.workers import Workers
from ai.runs.experiment import Experiment, RunResult, Value
from assets.text import as_csv
from game.jobs import Jobs, Queue
from game.storage.exchange import file_stem, history_row


class ExperimentSession:
    def __init__(self, jobs: Jobs, experiment: Experiment, workers: int) -> None:
        self.experiment = experiment
        self.results: tuple[RunResult, ...] = ()
        self.exported = 0
        """How many of the results have been written to a file."""
        self.job = jobs.drive(self._work, queue=Queue.EXPERIMENT, workers=workers)

    @property
    def status(self) -> str:
        return f"run {min(len(self.results) + 1, len(self.experiment.runs))} of {len(self.experiment.runs)}"

    def _work(self, workers: Workers) -> None:
        for result in self.experiment.results(workers):
            self.results = (*self.results, result)


def value_text(varied: str, value: Value) -> str:
    if varied in ("crossover", "elite"):
        return f"{value:.0%}"
    return value if isinstance(value, str) else f"{value:g}"


def experiment_stem(experiment: Experiment) -> str:
    return file_stem(experiment.course.track.id, experiment.course.model.id, experiment.varied)


def experiment_csv(results: Sequence[RunResult]) -> bytes:
    rows = []
    for result in results:
        for step in result.steps:
            row = {"value": result.value, "seed": result.seed, **history_row(step.generation, step.summary)}
            row |= {"leader_s": step.leader_s and round(step.leader_s, 4), "leader_laps": step.leader_laps}
            rows.append(row | {"champion_s": result.champion_s})
    return as_csv(list(rows[0]), (row.values() for row in rows))
