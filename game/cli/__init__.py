"""The command line. With no arguments, the game opens."""

import errno
import gc
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from game.cli.report import INTERRUPTED, PIPE_CLOSED, warn


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    began = time.monotonic()
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Nothing here gains from threaded linear algebra, and its idle threads would take the game's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return _run(sys.argv[1:] if arguments is None else arguments, began)
    except OSError as error:
        closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        if not (isinstance(error, BrokenPipeError) or closed_on_windows):
            raise
        for stream in (sys.stdout, sys.stderr):  # which Python flushes once more as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return PIPE_CLOSED


def _run(arguments: Sequence[str], began: float) -> int:
    from assets.files import InputError

    try:
        if not arguments:
            from game.launch import play

            return play()
        with _sparing_the_collector():
            from game.cli.parser import run_command

        return run_command(arguments, began)
    except InputError as error:
        warn(str(error))
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        if sys.stdout:
            sys.stdout.flush()  # so that a closed pipe is found while `main` can still handle it


@contextmanager
def _sparing_the_collector() -> Iterator[None]:
    """numba and scipy make a great many objects that never die. Walking them again and again would delay a command."""
    if "game.cli.parser" in sys.modules:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
