"""A lookup whose answers are driven in a worker process."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ai.parallel.workers import Workers
from game.jobs import Job, Jobs
from game.lookup import Lookup

K = TypeVar("K")
T = TypeVar("T")

PATIENCE_S = 4.0
"""Cancelling ends the process, and another takes about this long to start. So younger work is left to finish."""


class DrivingLookup(Lookup[K, T]):
    def __init__(
        self, jobs: Jobs, work: Callable[[K, Workers], T], failed: Callable[[Exception], object] | None = None
    ) -> None:
        super().__init__(self._drive)
        self._jobs = jobs
        self._work = work
        self._failed = failed
        self._patient_until = 0.0

    def ask(self, question: K) -> T | None:
        if self.waiting and time.monotonic() < self._patient_until:
            return None
        return super().ask(question)

    def _drive(self, question: K) -> Job[T]:
        self._patient_until = time.monotonic() + PATIENCE_S
        return self._jobs.drive(partial(self._work, question), failed=self._failed)
