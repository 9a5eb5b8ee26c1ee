"""Worker processes that drive trials, and that never outlive the process that started them."""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar

from ai.genome import Genome
from ai.trial import FULL_TRIAL, Outcome, Stint, run_trials
from physics.specs import CarModel
from tracks.track import Track

T = TypeVar("T")

MAX_WORKERS = 60
"""Windows cannot wait on more."""


class WorkerLostError(Exception):
    """A worker process ended in the middle of a job, or the workers were closed."""


def cores() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, MAX_WORKERS)


def _serve(line: Any, lifeline: Any, polite: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the owner decides what follows
    gc.freeze()  # or every few generations a collection would walk all of numba, while the other workers wait
    if polite and hasattr(os, "nice"):
        os.nice(10)

    def watch() -> None:
        # Nothing is ever sent. The read ends when the owner closes its end, which being killed does too.
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            line.send(_answer(*line.recv()))


def _answer(function: Callable[..., T], job: tuple[Any, ...]) -> tuple[T | None, Exception | None]:
    try:
        return function(*job), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


class Workers:
    """`count` processes, or this process itself when `count` is 0. `polite` ones give way to a running game.

    Each has a pipe of its own. `ProcessPoolExecutor` shares one, and waits for ever on a worker that dies in mid-reply.
    """

    def __init__(self, count: int, polite: bool = False) -> None:
        self.count = count
        self._lines: list[Any] = []
        self._processes: list[BaseProcess] = []
        if count:
            context = multiprocessing.get_context("spawn")  # a fork of a process that runs pygame cannot be ended
            watched, self._lifeline = context.Pipe(duplex=False)
            for _ in range(count):
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, watched, polite), daemon=True)
                process.start()
                theirs.close()
                self._lines.append(ours)
                self._processes.append(process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        for process in self._processes:
            process.join()

    def close(self) -> None:
        """End the processes now, whatever they are doing. Any thread may call this."""
        if self._lines:
            self._lifeline.close()

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> list[T]:
        """`function(*job)` for each job, in order. One thread at a time may call this."""
        if not self._lines:
            return [function(*job) for job in jobs]
        try:
            answers = self._exchange([(function, job) for job in jobs])
        except BaseException as error:
            self.close()  # or what they are still working on would answer the next jobs
            if isinstance(error, EOFError | OSError):
                raise WorkerLostError("a training worker ended unexpectedly") from error
            raise
        for _, failure in answers:
            if failure:
                raise failure
        return [result for result, _ in answers]

    def _exchange(self, requests: list[object]) -> list[tuple[Any, Exception | None]]:
        if self._lifeline.closed:
            raise EOFError
        waiting, idle, answers = deque(enumerate(requests)), deque(self._lines), {}
        busy: dict[Any, int] = {}
        while waiting or busy:
            while waiting and idle:
                line, (number, request) = idle.popleft(), waiting.popleft()
                busy[line] = number
                line.send(request)
            ready: list[Any] = wait(self._lines, timeout=0.2)  # Windows only sees Ctrl-C between waits
            for line in ready:
                answer = line.recv()
                answers[busy.pop(line)] = answer
                idle.append(line)
        return [answers[number] for number in range(len(requests))]

    def trials(
        self,
        track: Track,
        model: CarModel,
        genomes: Sequence[Genome],
        seeds: Sequence[int],
        stint: Stint = FULL_TRIAL,
    ) -> list[Outcome]:
        """`run_trials`, shared out. Dealt like cards, since a ranked population has its early finishers at one end."""
        hands = min(max(self.count, 1), len(genomes))
        jobs = [(track, model, genomes[i::hands], seeds[i::hands], stint) for i in range(hands)]
        dealt = self.map(run_trials, jobs)
        return [dealt[i % hands][i // hands] for i in range(len(genomes))]

    def trials_each(
        self,
        track: Track,
        model: CarModel,
        genomes: Sequence[Genome],
        seeds: Sequence[int],
        stint: Stint = FULL_TRIAL,
    ) -> list[list[Outcome]]:
        """For each genome, its outcome under every seed."""
        outcomes = self.trials(track, model, [g for g in genomes for _ in seeds], [*seeds] * len(genomes), stint)
        return [outcomes[start : start + len(seeds)] for start in range(0, len(outcomes), len(seeds))]
