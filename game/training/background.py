"""Training while the game goes on: a thread hands out the work, and other processes do it."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

import numpy as np

from ai.genome import Genome
from ai.library import Driver
from ai.training import Generation, Verdict
from ai.workers import WorkerLostError, Workers
from assets.files import InputError
from game.storage.database import Database, driver_id, is_remembered
from game.training.errands import favour_frames
from game.training.run import Job, Run, describe


class Phase(Enum):
    STARTING = "Timing the baseline"
    RUNNING = "Evolving"
    PAUSED = "Paused"
    JUDGING = "Judging"
    STOPPED = "Stopped"
    FAILED = "Interrupted"


@dataclass(frozen=True)
class Progress:
    """Replaced whole, so a screen always reads a consistent one."""

    job: Job
    phase: Phase = Phase.STARTING
    run_id: int | None = None
    baseline: Genome | None = None
    baseline_s: float | None = None
    history: tuple[Generation, ...] = ()
    champions: dict[int, Genome] = field(default_factory=dict)  # by generation: those remembered, and the latest
    population: Sequence[Genome] = ()
    laps: int = 0
    laps_per_second: float = 0.0
    trained_s: float = 0.0
    leader: Driver | None = None
    verdict: Verdict | None = None
    arrivals: tuple[tuple[int, str], ...] = ()
    warning: str = ""
    problem: str = ""


class BackgroundTraining:
    """Works through jobs in order. One without a time limit goes on until it is stopped."""

    def __init__(self, jobs: Sequence[Job], workers: int, shared: Path | None = None) -> None:
        self.jobs, self._count, self._shared = jobs, workers, shared
        self.results: list[str] = []
        """How each job that is over went."""
        self.progress = Progress(jobs[0], run_id=jobs[0].run_id)
        self._go, self._abandoned = threading.Event(), False
        self._start()

    @property
    def alive(self) -> bool:
        return self.progress.phase not in (Phase.STOPPED, Phase.FAILED)

    @property
    def paused(self) -> bool:
        """True from the moment it is asked for; the generation in hand still finishes."""
        return self.alive and not self._go.is_set()

    @property
    def stopping(self) -> bool:
        return self.alive and self._stopping

    @property
    def finished(self) -> bool:
        return len(self.results) == len(self.jobs)

    @property
    def place(self) -> str:
        """In the queue, if there is one."""
        return f"{self.jobs.index(self.progress.job) + 1} of {len(self.jobs)}" if len(self.jobs) > 1 else ""

    @property
    def status(self) -> str:
        phase = self.progress.phase
        if self.finished:
            return "Finished"
        if phase is not Phase.JUDGING and self.stopping:
            return "Stopping"
        return "Pausing" if self.paused and phase is not Phase.PAUSED else phase.value

    def pause(self) -> None:
        if not self._stopping:
            self._go.clear()

    def resume(self) -> None:
        """Go on after a pause, a stop or a failure."""
        if self.alive:
            self._go.set()
        elif not self.finished:
            self._update(phase=Phase.STARTING, verdict=None, problem="")
            self._start()

    def stop(self) -> None:
        """Finish the generation in hand, judge the champion and let the workers go."""
        self._stopping = True
        self._go.set()

    def abandon(self) -> None:
        """End at once, without waiting. The last finished generation is already saved."""
        self._abandoned = True
        self.stop()
        if self._workers:
            self._workers.close()

    def close(self) -> None:
        self.abandon()
        self._thread.join(timeout=5)

    def _start(self) -> None:
        favour_frames()
        self._stopping = False
        self._workers: Workers | None = None
        self._go.set()
        self._thread = threading.Thread(target=self._work, name="training", daemon=True)
        self._thread.start()

    def _update(self, **changes: object) -> None:
        self.progress = replace(self.progress, **changes)  # type: ignore[arg-type]

    def _work(self) -> None:
        try:
            with Workers(self._count, polite=True) as self._workers:
                while not (self._stopping or self.finished):
                    self._take_next(self._workers)
            self._update(phase=Phase.STOPPED)
        except WorkerLostError:
            problem = "A worker process died. Every finished generation is saved, so the run can resume."
            self._update(phase=Phase.FAILED, problem=problem)
        except Exception as error:
            if not isinstance(error, InputError) and not self._abandoned:
                logging.getLogger(__name__).exception("training failed")
            self._update(phase=Phase.FAILED, problem=str(error) or type(error).__name__)

    def _take_next(self, workers: Workers) -> None:
        job = self.jobs[len(self.results)]
        if job is not self.progress.job:
            self.progress = Progress(job, run_id=job.run_id)
        try:
            run = Run(replace(job, run_id=self.progress.run_id), workers, self._shared)
        except InputError as error:
            if len(self.jobs) == 1:
                raise
            self.results.append(f"Skipped: {error}")
            self._update(problem=str(error))
            return
        self._evolve(run, job.seconds)
        if run.training.generation:
            self._update(phase=Phase.JUDGING, laps_per_second=0.0)
            verdict = run.conclude()
            self._report(run, verdict.champion, verdict=verdict)
            if self.progress.trained_s >= job.seconds:
                self.results.append(describe(verdict))

    def _evolve(self, run: Run, seconds: float) -> None:
        training, database = run.training, Database()
        self._update(baseline=np.array(training.checkpoint.baseline), baseline_s=training.checkpoint.baseline_s)
        if run.id:
            self._update(champions=database.champions(run.id))
            self._report(run, database.driver(driver_id(run.id)) or training.leader())
        while not self._stopping and self.progress.trained_s < seconds:
            if not self._go.is_set():
                self._update(phase=Phase.PAUSED, laps_per_second=0.0)
                self._go.wait()
                continue
            self._update(phase=Phase.RUNNING)
            began, laps, before = time.perf_counter(), training.checkpoint.laps, self.progress
            leader = run.step()
            took = time.perf_counter() - began
            rate = (training.checkpoint.laps - laps) / took
            rate += 0.8 * ((before.laps_per_second or rate) - rate)
            self._report(run, leader, laps_per_second=rate, trained_s=before.trained_s + took)

    def _report(self, run: Run, leader: Driver, **changes: object) -> None:
        now = run.training.checkpoint
        remembered = {number: genome for number, genome in self.progress.champions.items() if is_remembered(number)}
        self._update(
            run_id=run.id,
            history=tuple(now.history),
            champions=remembered | {leader.generation: leader.genome},
            population=run.training.population,
            laps=now.laps,
            leader=leader,
            arrivals=tuple(dict.fromkeys([*self.progress.arrivals, *run.arrivals])),
            warning=run.problems[-1] if run.problems else "",
            **changes,
        )
