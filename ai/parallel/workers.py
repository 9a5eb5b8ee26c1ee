"""Worker processes that drive trials, and that never outlive the process that started them."""

import gc
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, Self, TypeVar

from ai.parallel.processors import lower_priority
from ai.trials.trial import FULL_TRIAL, Outcome, Stint, run_trials
from ai.waypoints.genome import Genome
from assets.progress import listening, report
from physics.course import Course

T = TypeVar("T")

WAIT_S = 0.2
"""The longest that one wait for the workers lasts. Windows only sees Ctrl-C between waits."""

_REPORT_EVERY_S = 0.1

Answer = tuple[Any, Exception | None]
"""A job's result, or the error that it raised."""


class _WorkerProgress(NamedTuple):
    """A worker's call of `assets.progress.report`, on its way to whoever is waiting for the answer."""

    text: str
    share: float | None


class WorkerLostError(Exception):
    """A worker process ended in the middle of a job, or the workers were closed."""


def _serve(pipe: Any, lifeline: Any, polite: bool) -> None:
    """A worker's life: say that it has started, then answer each request."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the owner decides what follows
    gc.freeze()  # or every few generations a collection would walk all of numba, while the other workers wait
    if polite:
        lower_priority()
    threading.Thread(target=_exit_with_owner, args=(lifeline,), daemon=True).start()
    reported_at = 0.0

    def pass_on(text: str, share: float | None) -> None:
        nonlocal reported_at
        if time.monotonic() > reported_at + _REPORT_EVERY_S:
            reported_at = time.monotonic()
            pipe.send(_WorkerProgress(text, share))

    with suppress(EOFError, OSError), listening(pass_on):
        pipe.send(None)
        while True:
            function, job = pipe.recv()
            pipe.send(_answer(function, job))


def _exit_with_owner(lifeline: Any) -> None:
    """Nothing is ever sent. The read ends when the owner closes its end, which being killed does too."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)


def _answer(function: Callable[..., Any], job: tuple[Any, ...]) -> Answer:
    try:
        return function(*job), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def results_of(answers: Sequence[Answer]) -> list[Any]:
    """The jobs' results. If any job failed, the first error is raised."""
    for _, failure in answers:
        if failure:
            raise failure
    return [result for result, _ in answers]


class Workers:
    """`count` processes, or this process itself when `count` is 0. `polite` workers run at low priority.

    Each worker has its own pipe. `ProcessPoolExecutor` shares a pipe, and hangs if a worker dies in mid-reply.
    """

    def __init__(self, count: int, polite: bool = False) -> None:
        self.count = count
        self._pipes: list[Any] = []
        self._processes: list[BaseProcess] = []
        self._starting: dict[Any, BaseProcess] = {}
        """By pipe, the workers that have not yet said that they have started."""
        if count:
            self._start(count, polite)

    def _start(self, count: int, polite: bool) -> None:
        context = multiprocessing.get_context("spawn")  # a fork of a process that runs pygame cannot be ended
        watched, self._lifeline = context.Pipe(duplex=False)
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, watched, polite), daemon=True)
            process.start()
            theirs.close()
            self._pipes.append(ours)
            self._processes.append(process)
            self._starting[ours] = process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        for process in self._processes:
            process.join()

    def close(self) -> None:
        """End the processes now, whatever they are doing. Any thread may call this."""
        if self._pipes:
            self._lifeline.close()
        for process in list(self._starting.values()):  # these workers are not watching the lifeline yet
            process.kill()

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> list[T]:
        """`function(*job)` for each job, in order. One thread at a time may call this."""
        if not self._pipes:
            return [function(*job) for job in jobs]
        try:
            answers = self._exchange([(function, job) for job in jobs])
        except BaseException as error:
            self.close()  # or what they are still working on would answer the next jobs
            if isinstance(error, EOFError | OSError):
                raise WorkerLostError("a training worker ended unexpectedly") from error
            raise
        return results_of(answers)

    def _exchange(self, requests: list[object]) -> list[Answer]:
        if self._lifeline.closed:
            raise EOFError
        waiting = deque(enumerate(requests))
        idle = deque(pipe for pipe in self._pipes if pipe not in self._starting)
        busy: dict[Any, int] = {}  # by pipe, the number of the request in hand
        answers: dict[int, Answer] = {}
        while waiting or busy:
            while waiting and idle:
                pipe = idle.popleft()
                busy[pipe], request = waiting.popleft()
                pipe.send(request)
            for pipe in self._readable_pipes():
                message = pipe.recv()
                if isinstance(message, _WorkerProgress):
                    report(*message)
                    continue
                if pipe in self._starting:
                    del self._starting[pipe]
                else:
                    answers[busy.pop(pipe)] = message
                idle.append(pipe)
        return [answers[number] for number in range(len(requests))]

    def _readable_pipes(self) -> list[Any]:
        """The pipes that have a message, or whose worker has ended.

        On Windows this process holds both ends of a pipe until its worker has started. If the worker dies sooner,
        no end of file comes, and a large request would block for ever. So a starting worker is only watched.
        """
        readable: list[Any] = wait(self._pipes, timeout=WAIT_S)
        if wait([process.sentinel for process in self._starting.values()], timeout=0):
            raise EOFError
        return readable

    def trials(
        self,
        course: Course,
        genomes: Sequence[Genome],
        seeds: Sequence[int],
        stint: Stint = FULL_TRIAL,
    ) -> list[Outcome]:
        """`run_trials`, shared among the workers. Genomes are dealt in turn, to spread the short trials evenly."""
        shares = min(max(self.count, 1), len(genomes))
        jobs = [(course, genomes[share::shares], seeds[share::shares], stint) for share in range(shares)]
        outcomes_by_share = self.map(run_trials, jobs)
        return [outcomes_by_share[i % shares][i // shares] for i in range(len(genomes))]

    def trials_each(
        self,
        course: Course,
        genomes: Sequence[Genome],
        seeds: Sequence[int],
        stint: Stint = FULL_TRIAL,
    ) -> list[list[Outcome]]:
        """For each genome, its outcome under every seed."""
        repeated = [genome for genome in genomes for _ in seeds]
        outcomes = self.trials(course, repeated, list(seeds) * len(genomes), stint)
        return [outcomes[start : start + len(seeds)] for start in range(0, len(outcomes), len(seeds))]
