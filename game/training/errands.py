"""Slow work that a screen asks for, done away from the frame."""

import logging
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, TypeVar

from ai.workers import WorkerLostError, Workers
from assets.files import InputError

T = TypeVar("T")
Lane = Literal["files", "painting", "driving"]


def favour_frames() -> None:
    """A frame waits this long for another thread each time that both want the interpreter. The default is 5 ms."""
    sys.setswitchinterval(0.0003)


class Errands:
    """Each lane is a thread that works in order, so a rename never waits for a lap. Results arrive in `deliver`."""

    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._pending: list[tuple[Future[Any], Callable[[Any], object] | None, Callable[[], object] | None]] = []
        self._workers: Workers | None = None
        self._closed = False

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        lane: Lane = "files",
        failed: Callable[[], object] | None = None,
    ) -> Future[T]:
        """The errand can be cancelled until it starts."""
        favour_frames()
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, lane)
        future = self._lanes[lane].submit(work)
        self._pending.append((future, then, failed))
        return future

    def drive(
        self,
        work: Callable[[Workers], T],
        then: Callable[[T], object] | None = None,
        failed: Callable[[], object] | None = None,
    ) -> Future[T]:
        """Work that drives cars. It has a process of its own, and so cannot touch a training run."""

        def with_worker() -> T:
            if self._closed:
                raise WorkerLostError("the lab is closing")
            self._workers = self._workers or Workers(1, polite=True)
            try:
                return work(self._workers)
            except WorkerLostError:
                self._dismiss()
                raise

        return self.run(with_worker, then, "driving", failed)

    def deliver(self) -> None:
        for errand in [errand for errand in self._pending if errand[0].done()]:
            self._pending.remove(errand)
            future, then, failed = errand
            if future.cancelled():
                continue
            if error := future.exception():
                if not isinstance(error, InputError | WorkerLostError | OSError):
                    logging.getLogger(__name__).error("an errand failed", exc_info=error)
                self._complain(str(error) or type(error).__name__)
                if failed:
                    failed()
            elif then:
                then(future.result())

    def rest(self) -> None:
        """Give back the process's memory, if nothing is waiting for it."""
        if self._workers and not self._pending:
            self.run(self._dismiss, lane="driving")

    def close(self) -> None:
        """What was to be saved is saved; the rest is dropped."""
        self._closed = True
        if workers := self._workers:
            workers.close()
        for lane, thread in self._lanes.items():
            thread.shutdown(cancel_futures=lane != "files")
        self._dismiss()
        self._lanes.clear()

    def _dismiss(self) -> None:
        if self._workers:
            with self._workers:
                self._workers = None
