"""Workers on other machines, through Dask. The trainer cannot tell them from its own."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from ai.parallel.workers import Answer, WorkerLostError, Workers, results_of
from ai.waypoints import steering
from assets.files import InputError
from physics import world

T = TypeVar("T")

CONNECT_S = 10
DESERTED_S = 60
"""How long to wait for a worker to join, once the cluster has none."""
_LOOK_EVERY_S = 1


def _versions() -> tuple[int, int]:
    """The versions of the physics and of the steering on this machine."""
    return world.VERSION, steering.VERSION


class Cluster(Workers):
    """Dask gives the jobs of a lost worker to another. Workers may join and leave at any time."""

    def __init__(self, address: str) -> None:
        super().__init__(0)
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--scheduler needs Dask: pip install distributed") from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # failures are reported here, in one line
        try:
            self._client = Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:  # the last two are for bad TLS settings
            raise InputError(f"--scheduler {address}: cannot connect ({error})") from error
        self._count_workers()

    def close(self) -> None:
        self._client.close()

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> list[T]:
        from distributed import KilledWorker

        try:
            futures = [self._client.submit(_ClusterJob(function, job, _versions()), pure=False) for job in jobs]
            self._await(futures)
            self._count_workers()
            answers = self._client.gather(futures)
        except (KilledWorker, CancelledError, OSError, RuntimeError) as error:
            raise WorkerLostError(f"the Dask cluster was lost ({type(error).__name__})") from error
        except ImportError as error:
            raise InputError(f"a Dask worker cannot run Evolap ({error}): install it on every machine") from error
        return results_of(answers)

    def _await(self, futures: list[Any]) -> None:
        worker_seen_at = time.monotonic()
        for future in futures:
            while not future.done():
                try:
                    future.exception(timeout=_LOOK_EVERY_S)
                except TimeoutError:
                    if self._count_workers():
                        worker_seen_at = time.monotonic()
                    elif time.monotonic() - worker_seen_at > DESERTED_S:
                        raise WorkerLostError(f"the Dask cluster has had no worker for {DESERTED_S} s") from None

    def _count_workers(self) -> int:
        """The number of workers in the cluster. It sets `count`, which stays at 1 or more so that jobs can be dealt."""
        present = len(self._client.nthreads())
        self.count = max(present, 1)
        return present


class _ClusterJob:
    """A call that Dask does not look inside: it would take tuples and lists apart as tasks of their own."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], versions: tuple[int, int]) -> None:
        self._function = function
        self._arguments = arguments
        self._versions = versions

    def __call__(self) -> Answer:
        """The result, or the job's own error. Raised here, that error would be taken for a failure of the cluster."""
        if self._versions != _versions():
            raise InputError("a Dask worker has other physics than this machine: install the same Evolap on both")
        try:
            return self._function(*self._arguments), None
        except Exception as error:
            return None, error


def open_workers(count: int, scheduler: str | None = None) -> Workers:
    """The cluster at an address, or else `count` processes here."""
    return Cluster(scheduler) if scheduler else Workers(count)
