"""Workers that are threads of this process, for commands that only drive trials.

Trials run without the interpreter lock, so threads use every core. Unlike processes, they start at once, share one
copy of the track's ground, and send nothing through pipes. The game keeps to processes, which can yield to its frames.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from ai.parallel.workers import WAIT_S, Workers
from assets.progress import Cancelled, listening

T = TypeVar("T")


class Threads(Workers):
    def __init__(self, count: int) -> None:
        super().__init__(0)
        self.count = count
        self._pool = ThreadPoolExecutor(count)
        self._is_closed = False

    def close(self) -> None:
        """A job that is under way ends when it next reports its progress."""
        self._is_closed = True
        self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> list[T]:
        futures = [self._pool.submit(self._do, function, job) for job in jobs]
        while wait(futures, WAIT_S).not_done:
            pass
        return [future.result() for future in futures]

    def _do(self, function: Callable[..., T], job: tuple[Any, ...]) -> T:
        with listening(self._end_if_closed):
            return function(*job)

    def _end_if_closed(self, _text: str, _share: float | None) -> None:
        if self._is_closed:
            raise Cancelled
