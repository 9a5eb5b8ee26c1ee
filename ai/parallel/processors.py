"""How many processors there are, and letting a background process leave them to the game."""

import ctypes
import os
import sys
from contextlib import suppress

MAX_WORKERS = 60
"""Windows can wait on no more than 63 pipes at a time."""
_NICENESS = 10
_WINDOWS_BELOW_NORMAL = 0x4000
_WINDOWS_THIS_PROCESS = ctypes.c_void_p(-1)


def cores() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    count = len(affinity(0)) if affinity else os.cpu_count()
    return min(count or 1, MAX_WORKERS)


def lower_priority() -> None:
    """Lower this process's priority for the rest of its life."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(_WINDOWS_THIS_PROCESS, _WINDOWS_BELOW_NORMAL)
    else:
        os.nice(_NICENESS)
    if sys.platform == "linux":  # its core then counts as free, so the game's other threads keep off the frame's
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
