"""Training and judging runs in turn, for the lab and the commands alike. A lone run is a queue of one."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.training import Verdict
from assets.files import InputError
from game.storage.shared import Shared
from game.training.run import Assignment, Run, describe

_TIMED_GENERATIONS = 5
"""The pace of training is taken from this many of the latest generations."""


class Starting(NamedTuple):
    assignment: Assignment


class Skipped(NamedTuple):
    error: InputError


class Evolving(NamedTuple):
    run: Run
    leader: Driver | None  # of the generation that was just bred; None when the run has only been started or resumed


class Judging:
    """The run's champion is about to be chosen and timed."""


class Judged(NamedTuple):
    run: Run
    verdict: Verdict


class RunQueue:
    """Training begins after the assignments that have `results` already."""

    def __init__(self, assignments: Sequence[Assignment], shared: Shared | None, results: Sequence[str] = ()) -> None:
        self.assignments = assignments
        self.results = list(results)
        """How each assignment that is over went."""
        self.stopping = False
        """Set this to end `work` once the run in hand is judged. The next `work` goes on with that run."""
        self.run: Run | None = None
        self._shared = shared
        self._take(assignments[len(results)])

    @property
    def finished(self) -> bool:
        return len(self.results) == len(self.assignments)

    def extend_last_run(self) -> None:
        """Let the last run of a finished queue go on, with no time limit."""
        self.results.pop()
        self._is_in_overtime = True

    def has_time(self) -> bool:
        """Whether the run in hand can fit in another generation and its judging. Every run gets one generation."""
        is_new = not (self.run and self.run.generation)
        return is_new or self._is_in_overtime or self.spent_s + self._reserve_s < self.assignment.seconds

    def work(self, workers: Workers) -> Iterator[Starting | Skipped | Evolving | Judging | Judged]:
        """Say what happens, as it happens. The caller pauses training by not asking for the next event."""
        while not (self.stopping or self.finished):
            if (assignment := self.assignments[len(self.results)]) is not self.assignment:
                self._take(assignment)
            yield Starting(assignment)
            try:
                run_id = self.run.id if self.run else assignment.run_id
                self.run = run = Run(replace(assignment, run_id=run_id), workers, self._shared)
            except InputError as error:
                yield Skipped(error)
                self.results.append(f"Skipped: {error}")
                continue
            yield from self._evolve(run)
            if run.generation:
                yield Judging()
                verdict = run.conclude()
                yield Judged(run, verdict)
                if self._is_in_overtime or not self.has_time() or run.generation >= assignment.generations:
                    self.results.append(describe(verdict))

    def _take(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.run = None
        self.spent_s = 0.0
        """How much of the assignment's time its generations have taken."""
        self._is_in_overtime = False
        self._reserve_s = 0.0  # to leave for one more generation, and for judging after it
        self._paces: deque[float] = deque(maxlen=_TIMED_GENERATIONS)  # wall seconds for each simulated second

    def _evolve(self, run: Run) -> Iterator[Evolving]:
        yield Evolving(run, None)
        began, simulated_s = time.monotonic(), run.checkpoint.simulated_s
        for leader in run.evolve(self.assignment.generations, lambda: not self.stopping and self.has_time()):
            self._note_generation(time.monotonic() - began, run.checkpoint.simulated_s - simulated_s, run.judging_s)
            yield Evolving(run, leader)
            began, simulated_s = time.monotonic(), run.checkpoint.simulated_s

    def _note_generation(self, took_s: float, simulated_s: float, judging_s: float) -> None:
        """`took_s` is wall time, and the other two are simulated time.

        Starting workers, loading kernels or a stall can make one generation many times slower than the rest. Judging
        would multiply that again, so it goes by the median pace, and is not allowed for until there are two to compare.
        """
        self.spent_s += took_s
        self._paces.append(took_s / simulated_s)
        pace = median_low(self._paces)
        self._reserve_s = min(pace * simulated_s, took_s)
        if len(self._paces) > 1:
            self._reserve_s += pace * judging_s
