"""The one way to work in the background: hand work to `Jobs`, watch or cancel its `Job`, and be given the result.

Nothing slow is imported at the top, since the loading screen uses it.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from assets.files import InputError
from assets.progress import Cancelled, listening
from game.crash import log_error

if TYPE_CHECKING:
    from ai.parallel.workers import Workers

T = TypeVar("T")

SWITCH_INTERVAL_S = 0.001 if sys.platform == "win32" else 0.0003
"""How long a frame waits each time that a job has the interpreter. The default is 5 ms; Windows cannot go under 1."""
IDLE_WORKER_LIFE_S = 15.0
"""The driving queue's process is slow to start, so it is kept this long for the next job."""
CLOSING_WAIT_S = 2.0
"""How long closing waits for cancelled jobs to end. A job inside the compiler cannot end, and is left behind."""
_PAINTER_NICENESS = 8


def _give_way_to_frames() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process, and not just one thread
        os.nice(_PAINTER_NICENESS)


# Drawing has three threads beside the queues. Their work takes milliseconds, and whoever asked for it collects it.
TILE_PAINTER = ThreadPoolExecutor(1, "Tile painter", _give_way_to_frames)
TILE_SCALER = ThreadPoolExecutor(1, "Tile scaler")
FONT_FINDER = ThreadPoolExecutor(1, "Font finder")


class Queue(Enum):
    """Each queue is a thread that does its jobs in order, so that slow work never holds up quick work."""

    SAVING = auto()  # every write of the player's files; never cancelled
    READING = auto()  # looking things up for a screen that is already showing
    LOADING = auto()  # building the next screen
    PAINTING = auto()
    DRIVING = auto()  # laps that a screen asks for
    TRAINING = auto()  # the lab's runs
    BREEDING = auto()  # rivals for one of the player's tracks
    EXPERIMENT = auto()
    GROWING = auto()  # a brain
    NETWORK = auto()  # the connection to an online game


_LONG_QUEUES = (Queue.TRAINING, Queue.BREEDING, Queue.EXPERIMENT, Queue.GROWING, Queue.NETWORK)


class Progress(NamedTuple):
    text: str = ""
    share: float | None = None  # of the step that `text` names, from 0 to 1


class Job(Generic[T]):
    def __init__(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None,
        failed: Callable[[Exception], object] | None,
        queue: Queue,
        after: Job[Any] | None,
    ) -> None:
        self.queue = queue
        self.progress = Progress()
        """The work's latest call of `assets.progress.report`."""
        self.cancelled = False
        self.error: Exception | None = None
        self._work: Callable[[], T] | None = work
        self._then = then
        self._failed = failed
        self._after = after
        self._result: T | None = None
        self._workers: Workers | None = None
        self._ended = threading.Event()
        self._delivered = False

    @property
    def done(self) -> bool:
        """Whether the work has ended, in any way."""
        return self._ended.is_set()

    @property
    def pending(self) -> bool:
        """Whether its result or its error is still to be delivered."""
        return not (self._delivered or self.cancelled)

    def wait(self, timeout_s: float | None = None) -> bool:
        """Block until it is `done`, or the time is up. Returns `done`."""
        return self._ended.wait(timeout_s)

    def result(self) -> T:
        """The result of a job that is done and was not cancelled. Raises what the work raised."""
        if self.error:
            raise self.error
        return cast(T, self._result)

    def cancel(self) -> None:
        """Nothing will be delivered. The work ends at its next report, or at once if it is waiting for workers.

        A save cannot be cancelled.
        """
        if self.queue is Queue.SAVING:
            return
        self.cancelled = True
        if workers := self._workers:
            workers.close()

    def _run(self) -> None:
        try:
            if self._after:
                self._after.wait()
            if self._work and not self.cancelled:
                with listening(self._note):
                    self._result = self._work()
        except Cancelled:
            self.cancelled = True
        except Exception as error:
            self.error = error
        finally:
            self._work = self._after = self._workers = None
            self._ended.set()

    def _note(self, text: str, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = Progress(text, share)


class _QueueThread:
    """The thread behind a queue, and the worker processes that its jobs drive cars in."""

    def __init__(self, queue: Queue) -> None:
        self.waiting = SimpleQueue[Job[Any] | None]()
        """None ends the thread."""
        self.current: Job[Any] | None = None
        self._workers: Workers | None = None
        self._workers_life_s = IDLE_WORKER_LIFE_S if queue is Queue.DRIVING else 0.0
        self.thread = threading.Thread(target=self._serve, name=queue.name.lower(), daemon=True)
        self.thread.start()

    def drive(self, work: Callable[[Workers], T], count: int) -> T:
        from ai.parallel.workers import WorkerLostError, Workers

        job = cast(Job[T], self.current)
        self._workers = self._workers or Workers(count, polite=True)
        job._workers = self._workers
        try:
            if job.cancelled:  # while the workers were starting
                raise Cancelled
            return work(self._workers)
        except WorkerLostError as error:
            self._dismiss_workers()
            raise InputError(str(error)) from error
        finally:
            job._workers = None
            if job.cancelled or not self._workers_life_s:
                self._dismiss_workers()

    def _serve(self) -> None:
        while job := self._next_job():
            self.current = job
            job._run()
            self.current = job = None  # or an idle queue would keep the last result alive
        self._dismiss_workers()

    def _next_job(self) -> Job[Any] | None:
        try:
            return self.waiting.get(timeout=self._workers_life_s if self._workers else None)
        except Empty:
            self._dismiss_workers()
            return self.waiting.get()

    def _dismiss_workers(self) -> None:
        if self._workers:
            with self._workers:  # leaving it ends the processes and waits for them
                self._workers = None


class Jobs:
    """Work starts only after the saves that were asked for before it, so it reads what they wrote.

    `then` is given the result, and `failed` the error, inside `deliver`. Without `failed`, the error goes to `notify`.
    Any thread may hand in work.
    """

    def __init__(self, notify: Callable[[str], object] = lambda text: print(f"evolap: {text}", file=sys.stderr)):
        self.notify = notify
        self._threads: dict[Queue, _QueueThread] = {}
        self._undelivered: list[Job[Any]] = []
        self._last_save: Job[Any] | None = None
        self._lock = threading.Lock()
        sys.setswitchinterval(SWITCH_INTERVAL_S)

    @property
    def busy(self) -> bool:
        """Whether anything is still to be delivered, apart from the lab's work and the network's."""
        with self._lock:
            return any(job.queue not in _LONG_QUEUES for job in self._undelivered)

    def run(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        queue: Queue = Queue.READING,
    ) -> Job[T]:
        thread = self._thread_of(queue)
        with self._lock:
            job = Job(work, then, failed, queue, after=self._last_save)
            if queue is Queue.SAVING:
                self._last_save = job
            self._undelivered.append(job)
            thread.waiting.put(job)
        return job

    def save(self, work: Callable[[], T], then: Callable[[T], object] | None = None) -> Job[T]:
        return self.run(work, then, queue=Queue.SAVING)

    def drive(
        self,
        work: Callable[[Workers], T],
        then: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        queue: Queue = Queue.DRIVING,
        workers: int = 1,
    ) -> Job[T]:
        """Work that drives cars, and is given worker processes for it, which give way to the game."""
        thread = self._thread_of(queue)
        return self.run(lambda: thread.drive(work, workers), then, failed, queue)

    def progress_towards(self, job: Job[Any]) -> Progress:
        """A job's own progress, or the progress of the job that it is waiting for."""
        save = job._after
        if save and not save.done:
            job = save
        return (self._thread_of(job.queue).current or job).progress

    def deliver(self, only: Job[Any] | None = None) -> None:
        """Call `then` or `failed` for each job that has ended. The frame's thread calls this once a frame."""
        while job := self._take_ended(only):
            if job.cancelled:
                continue
            job._delivered = True
            if job.error and job._failed:
                job._failed(job.error)
            elif job.error:
                self.notify(explain(job.error))
            elif job._then:
                job._then(job.result())

    def close(self) -> None:
        """Finish the saves and cancel the other jobs. A save that fails is still reported."""
        with self._lock:
            jobs = list(self._undelivered)
        for job in jobs:
            job.cancel()
        for job in jobs:
            if job.queue is Queue.SAVING and job.wait() and job.error:
                self.notify(explain(job.error))
        for each in self._threads.values():
            each.waiting.put(None)
        for each in self._threads.values():
            each.thread.join(CLOSING_WAIT_S)
        self._threads.clear()
        self._undelivered.clear()

    def _thread_of(self, queue: Queue) -> _QueueThread:
        with self._lock:
            if queue not in self._threads:
                self._threads[queue] = _QueueThread(queue)
            return self._threads[queue]

    def _take_ended(self, only: Job[Any] | None) -> Job[Any] | None:
        with self._lock:
            job = next((job for job in self._undelivered if job.done and only in (None, job)), None)
            if job:
                self._undelivered.remove(job)
            return job


def explain(error: Exception) -> str:
    """What to tell the player about a job's error. An unexpected error is logged too."""
    return str(error) if isinstance(error, InputError | OSError) else log_error(error)
