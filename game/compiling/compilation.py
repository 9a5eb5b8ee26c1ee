"""Starting the compiling processes, following their progress and ending them. Nothing slow is imported."""

import atexit
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ai.parallel.processors import cores
from assets.folders import ROOT
from assets.progress import report
from game.compiling.tasks import Task, share_out, still_to_do, total_cost_s
from physics.compiling.cache_folder import CACHE
from physics.compiling.ready_made import ready_made_folder

COMPILING = "Compiling the game for this computer"
_LOOK_EVERY_S = 0.05


class _Child:
    """A process that does its tasks in order. For each it writes `task.functions` bytes, one per function compiled.

    They go to a file, whose size can be read at any time without a thread to wait on a pipe. It is not started by
    `multiprocessing`, which would run the main script again. It ends when its input closes, so it dies with the game.
    """

    def __init__(self, tasks: list[Task], cache: Path, polite: bool) -> None:
        self.tasks = tasks
        self._tally = tempfile.TemporaryFile(dir=cache)  # noqa: SIM115 (it lives as long as the child)
        arguments = [f"{task.name}:{task.functions}" for task in tasks]
        if polite:
            arguments.append("--polite")
        self._process = subprocess.Popen(
            [sys.executable, "-m", "game.compiling.child", *arguments],
            cwd=ROOT,
            env=os.environ | {"NUMBA_CACHE_DIR": str(cache.parent), "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=self._tally,
            stderr=subprocess.DEVNULL,  # an error in a kernel is met again, and shown, where the game calls it
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def shares_done(self) -> dict[Task, float]:
        """From 0 to 1. Once the process has ended, however it did, there is nothing left to wait for."""
        if self._process.poll() is not None:
            return dict.fromkeys(self.tasks, 1.0)
        functions_done = os.fstat(self._tally.fileno()).st_size
        shares = {}
        for task in self.tasks:
            counted = min(functions_done, task.functions)
            shares[task] = counted / task.functions
            functions_done -= counted
        return shares

    def end(self) -> None:
        self._process.kill()
        self._process.communicate()  # closes its input and waits
        self._tally.close()


class Compilation:
    """Starts at once, on whichever of `tasks` the cache lacks: on every core, or if `polite` on one at low priority."""

    def __init__(self, tasks: Sequence[Task], polite: bool = False, cache: Path | None = CACHE) -> None:
        self._children: list[_Child] = []
        self._lock = threading.Lock()
        if cache is None or ready_made_folder() or os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
            return
        with suppress(OSError):  # the cache is read-only, or no process can be started
            for share in share_out(still_to_do(tasks, cache), 1 if polite else cores()):
                self._children.append(_Child(share, cache, polite))
        if self._children:
            atexit.register(self.close)

    @property
    def share_done(self) -> float:
        """Of all its work, from 0 to 1."""
        shares = self._shares_done()
        if not shares:
            return 1.0
        return sum(task.cost_s * share for task, share in shares.items()) / total_cost_s(list(shares))

    def wait_for(self, tasks: Sequence[Task]) -> None:
        """Reports its progress, so a job that waits can be watched and cancelled."""
        while any(share < 1 for task, share in self._shares_done().items() if task in tasks):
            report(COMPILING, self.share_done)
            time.sleep(_LOOK_EVERY_S)

    def close(self) -> None:
        """End the processes now. The kernels that they have finished are kept. Any thread may call this."""
        with self._lock:
            while self._children:
                self._children.pop().end()

    def _shares_done(self) -> dict[Task, float]:
        with self._lock:
            return {task: share for child in self._children for task, share in child.shares_done().items()}
