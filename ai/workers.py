"""Worker processes that drive trials, and that never outlive the process that started them."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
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


def _start_worker(lifeline: Any, polite: bool) -> None:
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


class Workers:
    """`count` processes, or this process itself when `count` is 0. `polite` ones give way to a running game."""

    def __init__(self, count: int, polite: bool = False) -> None:
        self.count = count
        self._pool = None
        if count:
            context = multiprocessing.get_context("spawn")  # a fork of a process that runs pygame cannot be ended
            theirs, self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(count, context, _start_worker, (theirs, polite))
            for _ in range(count):  # processes start on demand; have them all load at once
                self._pool.submit(int)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        if self._pool:
            self._pool.shutdown()

    def close(self) -> None:
        """End the processes now, whatever they are doing. Any thread may call this."""
        if self._pool:
            self._lifeline.close()

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> list[T]:
        """`function(*job)` for each job, in order."""
        if not self._pool:
            return [function(*job) for job in jobs]
        try:
            futures: list[Future[T]] = [self._pool.submit(function, *job) for job in jobs]
            while wait(futures, timeout=0.2).not_done:  # Windows only sees Ctrl-C between waits
                pass
            return [future.result() for future in futures]
        except BrokenProcessPool as error:
            raise WorkerLostError("a training worker ended unexpectedly") from error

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
