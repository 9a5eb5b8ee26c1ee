"""The answer to a slow question that a screen asks on every frame."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from game.jobs import Job, Progress

K = TypeVar("K")
T = TypeVar("T")

Start = Callable[[K], Job[T]]
"""Hands the work for a question to `Jobs`."""


class Lookup(Generic[K, T]):
    """Asking a new question cancels the work on the one before. Questions are compared with `==`."""

    def __init__(self, start: Start[K, T]) -> None:
        self._start = start
        self._question: Any = None
        self._job: Job[T] | None = None

    @property
    def waiting(self) -> bool:
        return self._job is not None and not self._job.done

    @property
    def progress(self) -> Progress:
        return self._job.progress if self._job else Progress()

    @property
    def failed(self) -> bool:
        return self._job is not None and self._job.error is not None

    def ask(self, question: K) -> T | None:
        """None until the answer is there, and for a question whose work failed."""
        job = self.job_for(question)
        return job.result() if job.done and not job.error and not job.cancelled else None

    def job_for(self, question: K) -> Job[T]:
        """The job that answers a question, for a caller that will wait for the answer."""
        if self._job is None or question != self._question:
            self.forget()
            self._question = question
            self._job = self._start(question)
        return self._job

    def forget(self) -> None:
        """The next `ask` starts again, even with the same question."""
        if self._job:
            self._job.cancel()
        self._job = None

    def rest(self) -> None:
        """Give up work that is under way, but keep an answer that is there."""
        if self.waiting:
            self.forget()
