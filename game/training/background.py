"""Training while the game goes on: a thread hands out the work, and other processes do it."""

import logging
import sys
import threading
import time
from dataclasses import dataclass, replace
from enum import Enum

from ai.library import Driver
from ai.line import Line, record_lines
from ai.search import Settings
from ai.training import Generation, Verdict
from ai.workers import WorkerLostError, Workers, cores
from assets.files import InputError
from game.training.run import Run
from physics.specs import CarModel
from tracks.track import Track


class Phase(Enum):
    STARTING = "Timing the baseline"
    RUNNING = "Evolving"
    PAUSED = "Paused"
    JUDGING = "Judging the champion"
    STOPPED = "Stopped"
    FAILED = "Interrupted"


@dataclass(frozen=True)
class Progress:
    """Replaced whole, so a screen always reads a consistent one."""

    phase: Phase = Phase.STARTING
    run_id: int | None = None
    baseline_s: float | None = None
    history: tuple[Generation, ...] = ()
    laps: int = 0
    laps_per_second: float = 0.0
    leader: Driver | None = None
    line: Line | None = None
    baseline_line: Line | None = None
    verdict: Verdict | None = None
    problem: str = ""


class BackgroundTraining:
    def __init__(self, track: Track, model: CarModel, settings: Settings, run_id: int | None = None) -> None:
        self.track, self.model, self.settings = track, model, settings
        self.progress = Progress(run_id=run_id)
        self._go = threading.Event()
        self._start()

    @property
    def alive(self) -> bool:
        return self.progress.phase not in (Phase.STOPPED, Phase.FAILED)

    @property
    def paused(self) -> bool:
        """True from the moment it is asked for; the generation in hand still finishes."""
        return self.alive and not self._go.is_set()

    @property
    def stopping(self) -> bool:
        return self.alive and self._stopping

    @property
    def status(self) -> str:
        phase = self.progress.phase
        if phase is not Phase.JUDGING and self.stopping:
            return "Stopping"
        return "Pausing" if self.paused and phase is not Phase.PAUSED else phase.value

    def pause(self) -> None:
        if not self._stopping:
            self._go.clear()

    def resume(self) -> None:
        """Go on after a pause, a stop or a failure."""
        if self.alive:
            self._go.set()
        else:
            self._update(phase=Phase.STARTING, verdict=None, problem="")
            self._start()

    def stop(self) -> None:
        """Finish the generation in hand, judge the champion and let the workers go."""
        self._stopping = True
        self._go.set()

    def close(self) -> None:
        """End at once. The last finished generation is already saved."""
        self.stop()
        if self._workers:
            self._workers.close()
        self._thread.join(timeout=5)

    def _start(self) -> None:
        # A frame waits this long for the thread each time that they both want the interpreter. The default is 5 ms.
        sys.setswitchinterval(0.0003)
        self._stopping = False
        self._workers: Workers | None = None
        self._go.set()
        self._thread = threading.Thread(target=self._work, name="training", daemon=True)
        self._thread.start()

    def _update(self, **changes: object) -> None:
        self.progress = replace(self.progress, **changes)  # type: ignore[arg-type]

    def _work(self) -> None:
        try:
            with Workers(max(cores() - 1, 1), polite=True) as self._workers:
                self._train(self._workers)
            self._update(phase=Phase.STOPPED)
        except WorkerLostError:
            problem = "A worker process died. Every finished generation is saved, so the run can resume."
            self._update(phase=Phase.FAILED, problem=problem)
        except Exception as error:
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("training failed")
            self._update(phase=Phase.FAILED, problem=str(error) or type(error).__name__)

    def _train(self, workers: Workers) -> None:
        run = Run(self.track, self.model, self.progress.run_id or self.settings, workers)
        training = run.training

        def line_of(driver: Driver) -> Line:
            return workers.map(record_lines, [(self.track, self.model, [driver.genome])])[0][0]

        def report(leader: Driver, **changes: object) -> None:
            now = training.checkpoint
            self._update(run_id=run.id, history=tuple(now.history), laps=now.laps, leader=leader, **changes)
            self._update(line=line_of(leader))

        self._update(baseline_s=training.checkpoint.baseline_s)
        self._update(baseline_line=line_of(Driver(waypoints=training.checkpoint.baseline)))
        if training.generation:
            report(training.leader())
        while not self._stopping:
            if not self._go.is_set():
                self._update(phase=Phase.PAUSED, laps_per_second=0.0)
                self._go.wait()
                continue
            self._update(phase=Phase.RUNNING)
            began, laps = time.perf_counter(), training.checkpoint.laps
            leader = run.step()
            report(leader, laps_per_second=(training.checkpoint.laps - laps) / (time.perf_counter() - began))
        if training.generation:
            self._update(phase=Phase.JUDGING, laps_per_second=0.0)
            verdict = run.conclude()
            report(verdict.champion, verdict=verdict)
