"""The lab's training: one run or a queue of them, as a job that can be paused, stopped and watched."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from ai.library import Driver
from ai.parallel.workers import WorkerLostError, Workers
from ai.runs.checkpoint import is_stalled
from ai.runs.history import GenerationSummary
from ai.runs.training import Verdict
from ai.waypoints.genome import Genome
from assets.progress import report
from game.jobs import Jobs, Progress, Queue, explain
from game.storage.database import database, driver_id, is_remembered
from game.storage.shared import Shared
from game.training.queue import Evolving, Judged, Judging, RunQueue, Skipped, Starting
from game.training.run import Assignment, Run

PAUSE_POLL_S = 0.1
"""How often a run that is held looks whether it may go on."""


class Phase(Enum):
    STARTING = "Timing the baseline"
    RUNNING = "Evolving"
    PAUSED = "Paused"
    JUDGING = "Judging"
    STOPPED = "Stopped"
    FAILED = "Interrupted"


@dataclass(frozen=True)
class RunState:
    """A run as a screen sees it. It is replaced whole, so a screen always reads a consistent state."""

    assignment: Assignment
    phase: Phase = Phase.STARTING
    run_id: int | None = None
    baseline: Genome | None = None
    baseline_s: float | None = None
    history: tuple[GenerationSummary, ...] = ()
    champions: dict[int, Genome] = field(default_factory=dict)  # by generation: those remembered, and the latest
    laps: int = 0
    trained_s: float = 0.0
    leader: Driver | None = None
    verdict: Verdict | None = None
    arrivals: tuple[tuple[int, str], ...] = ()
    warning: str = ""
    problem: str = ""
    has_stalled: bool = False


class TrainingSession:
    """Works through assignments in order. One without a time limit goes on until it is stopped."""

    def __init__(
        self,
        jobs: Jobs,
        assignments: Sequence[Assignment],
        workers: int,
        shared: Shared | None = None,
        results: Sequence[str] = (),
    ) -> None:
        """Training begins after the assignments that have `results` already."""
        first = assignments[len(results)]
        pool = None if first.settings.from_random else shared  # a migrant would do such a run's learning for it
        self.queue = RunQueue(assignments, pool, results)
        self.state = RunState(first, run_id=first.run_id)
        self.mutation = first.settings.mutation
        """The mutation for the next generations of the run in hand."""
        self.wanted_generations: int | None = None
        """A screen that plays the generations one by one sets this, so that the run keeps just ahead of the screen."""
        self._steps_to = 0  # the generation up to which it goes on, even if it is paused
        self._jobs = jobs
        self._worker_count = workers
        self._wants_pause = False
        self._changing_state = threading.RLock()
        self._start()

    @property
    def alive(self) -> bool:
        return self.state.phase not in (Phase.STOPPED, Phase.FAILED)

    @property
    def paused(self) -> bool:
        """True from the moment that a pause is asked for. The generation in hand still finishes."""
        return self.alive and self._wants_pause

    @property
    def stopping(self) -> bool:
        return self.alive and self.queue.stopping

    @property
    def place(self) -> str:
        """The run's place in the queue, such as 2 of 5. Empty for a lone run."""
        assignments = self.queue.assignments
        return f"{assignments.index(self.state.assignment) + 1} of {len(assignments)}" if len(assignments) > 1 else ""

    @property
    def status(self) -> str:
        phase = self.state.phase
        if self.queue.finished:
            return "Finished"
        if self.stopping and phase is not Phase.JUDGING:
            return "Stopping"
        if self.paused and phase is not Phase.PAUSED:
            return "Stepping" if len(self.state.history) < self._steps_to else "Pausing"
        return "Not improving" if phase is Phase.RUNNING and self.state.has_stalled else phase.value

    @property
    def progress(self) -> Progress:
        """The progress of the step in hand, such as finding the baseline."""
        return self._job.progress

    def pause(self) -> None:
        if not self.queue.stopping:
            self._wants_pause = True

    def resume(self) -> None:
        """Go on after a pause, a stop or a failure. After a queue has ended, its last run goes on without a limit."""
        if self.alive:
            self._wants_pause = False
        elif self.can_resume:
            if self.queue.finished:
                self.queue.extend_last_run()
            self._update(phase=Phase.STARTING, verdict=None, problem="")
            self._start()

    @property
    def can_resume(self) -> bool:
        """False for a finished queue whose last run was skipped."""
        return not self.queue.finished or self.state.run_id is not None

    def step_to(self, generation: int) -> None:
        """Breed up to a generation, and pause there."""
        self._steps_to = generation
        if not self.alive and len(self.state.history) < generation:
            self.resume()
        self.pause()

    def stop(self) -> None:
        """Finish the generation in hand, judge the champion and let the workers go.

        A run that is still finding its baseline has nothing to finish or judge, and stops at once.
        """
        with self._changing_state:
            self.queue.stopping = True
            self._wants_pause = False
            if self.state.phase is Phase.STARTING and self.state.run_id is None:
                self._job.cancel()
                self._update(phase=Phase.STOPPED)

    def abandon(self) -> None:
        """End at once, without waiting. The last finished generation is already saved."""
        self._job.cancel()

    def _start(self) -> None:
        self.queue.stopping = False
        self._wants_pause = False
        self._job = self._jobs.drive(self._work, self._stopped, self._failed, Queue.TRAINING, self._worker_count)

    def _stopped(self, _result: None) -> None:
        self._update(phase=Phase.STOPPED)

    def _failed(self, error: Exception) -> None:
        problem = explain(error)
        if isinstance(error.__cause__, WorkerLostError):
            problem = "A worker process died. Every finished generation is saved, so the run can resume."
        self._update(phase=Phase.FAILED, problem=problem)

    def _update(self, **changes: Any) -> None:
        with self._changing_state:
            self._set_state(replace(self.state, **changes))

    def _set_state(self, state: RunState) -> None:
        with self._changing_state:
            report(state.phase.value)  # a cancelled job ends here, so it cannot undo a stop
            self.state = state

    def _work(self, workers: Workers) -> None:
        for event in self.queue.work(workers):
            match event:
                case Starting(assignment) if assignment is not self.state.assignment:
                    self._set_state(RunState(assignment, run_id=assignment.run_id))
                    self.mutation = assignment.settings.mutation
                    self._steps_to = 0
                case Skipped(error):
                    if not self.place:
                        raise error
                    self._update(problem=str(error))
                case Evolving(run, leader):
                    if leader:
                        self._show(run, leader)
                    else:
                        self._show_start(run)
                    self._wait_until_wanted(run)
                case Judging():
                    self._update(phase=Phase.JUDGING)
                case Judged(run, verdict):
                    self._show(run, verdict.champion, verdict=verdict)

    def _show_start(self, run: Run) -> None:
        self._update(baseline=run.checkpoint.baseline_genome, baseline_s=run.checkpoint.baseline_s)
        if run.id:
            self._show(run, database().driver(driver_id(run.id)) or run.leader())

    def _wait_until_wanted(self, run: Run) -> None:
        """Hold the run while it is paused, or is far enough ahead of the screen that plays it."""
        while not self.queue.stopping and self.queue.has_time():
            wanted = self.wanted_generations
            if run.generation < self._steps_to or (not self.paused and (wanted is None or run.generation < wanted)):
                self._update(phase=Phase.RUNNING)
                run.set_mutation(self.mutation)
                return
            self._update(phase=Phase.PAUSED if self.paused else Phase.RUNNING)
            time.sleep(PAUSE_POLL_S)

    def _has_unseen_generations(self, run: Run) -> bool:
        """Whether the run has generations that were never shown, after a resume or another process's work."""
        return run.generation > len(self.state.history) + 1

    def _show(self, run: Run, leader: Driver, **changes: Any) -> None:
        checkpoint = run.checkpoint
        champions = (
            database().champions(run.id) if run.id and self._has_unseen_generations(run) else self.state.champions
        )
        remembered = {number: genome for number, genome in champions.items() if is_remembered(number)}
        self._update(
            run_id=run.id,
            history=tuple(checkpoint.history),
            champions=remembered | {leader.generation: leader.genome},
            laps=checkpoint.laps,
            trained_s=self.queue.spent_s,
            has_stalled=is_stalled(checkpoint),
            leader=leader,
            arrivals=tuple(dict.fromkeys([*self.state.arrivals, *run.arrivals])),
            warning=run.problems[-1] if run.problems else "",
            **changes,
        )
