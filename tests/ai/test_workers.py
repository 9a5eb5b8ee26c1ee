"""Jobs come back in order, and a worker's end is noticed whenever it comes."""

import multiprocessing
import os
import threading
import time
from multiprocessing.context import SpawnContext

import psutil
import pytest

from ai.parallel.workers import WorkerLostError, Workers

DIE_IN_MID_REPLY = """
import os, struct
from multiprocessing.connection import Connection
Connection._send_bytes = lambda line, _: (os.write(line.fileno(), struct.pack("!i", 1000) + b"half"), os._exit(1))
"""


def test_order_errors_and_a_death_in_mid_reply():
    with Workers(2) as workers:
        assert workers.map(pow, [(2, n) for n in range(9)]) == [2**n for n in range(9)]
        assert workers.map(bytes, [(b"x" * 3_000_000,)] * 3) == [b"x" * 3_000_000] * 3
        assert workers.map(int, []) == []
        with pytest.raises(ValueError, match="'x'"):
            workers.map(int, [("1",), ("x",), ("3",)])
        assert workers.map(int, [("4",)]) == [4], "an error leaves no answer behind"
        for _ in range(2):
            with pytest.raises(WorkerLostError):
                workers.map(*((os._exit, [(1,)]) if os.name == "nt" else (exec, [(DIE_IN_MID_REPLY, {})])))
    assert multiprocessing.active_children() == []


def test_closing_from_another_thread_ends_a_long_job():
    with Workers(1) as workers, pytest.raises(WorkerLostError):
        threading.Timer(0.1, workers.close).start()
        workers.map(time.sleep, [(600,)])


def test_a_worker_that_dies_while_starting_is_noticed_though_its_pipe_stays_open(monkeypatch):
    make_pipe = SpawnContext.Pipe
    held = []

    def pipe_as_on_windows(context, duplex=True):
        ours, theirs = make_pipe(context, duplex)
        if duplex:
            theirs.close = lambda: held.append(theirs)
        return ours, theirs

    monkeypatch.setattr(SpawnContext, "Pipe", pipe_as_on_windows)
    with Workers(1) as workers, pytest.raises(WorkerLostError):
        workers._processes[0].kill()
        workers.map(len, [(b"more than a pipe holds" * 200_000,)])
    assert held


def test_a_polite_worker_has_a_lower_priority():
    lowered = psutil.BELOW_NORMAL_PRIORITY_CLASS if os.name == "nt" else min(psutil.Process().nice() + 10, 19)
    with Workers(1, polite=True) as workers:
        (pid,) = workers.map(os.getpid, [()])
        assert psutil.Process(pid).nice() == lowered
