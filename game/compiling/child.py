"""A compiling process: `python -m game.compiling.child NAME:FUNCTIONS ... [--polite]`. See `compilation._Child`."""

import gc
import os
import sys
import threading

from ai.parallel.processors import lower_priority
from game.compiling import rehearsals
from game.compiling.tasks import write_receipt
from physics.compiling.cache_folder import CACHE

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""At Python's own 700 or 2,000, collecting garbage would be a good part of the work."""


def _take_over(stream: int) -> int:
    """A private copy of a standard stream, which then leads nowhere.

    Libraries print as they load. On Windows they also look at the input, and hang if a thread is waiting on it.
    """
    private = os.dup(stream)
    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    return private


def _exit_with_the_game(lifeline: int) -> None:
    """Nothing is ever sent. The read ends when the game closes its end, which being killed does too."""
    os.read(lifeline, 1)
    os._exit(0)


def _do(name: str, functions: int, output: int) -> None:
    """Write a byte for each function that numba compiles. The last is held back until the task is really done."""
    from numba.core import event  # slow, so it waits until the priority is lowered and the lifeline watched

    class Tally(event.Listener):
        written = 0

        def on_start(self, _: object) -> None:
            pass

        def on_end(self, _: object) -> None:
            if self.written < functions - 1:
                self.written += os.write(output, b".")

    tally = Tally()
    with event.install_listener("numba:compile", tally):
        getattr(rehearsals, name)()
    if CACHE:
        write_receipt(name, CACHE)
    os.write(output, b"." * (functions - tally.written))


def main(arguments: list[str]) -> None:
    if "--polite" in arguments:
        arguments.remove("--polite")
        lower_priority()
    lifeline = _take_over(sys.stdin.fileno())
    output = _take_over(sys.stdout.fileno())
    threading.Thread(target=_exit_with_the_game, args=(lifeline,), daemon=True).start()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for argument in arguments:
        name, functions = argument.split(":")
        _do(name, int(functions), output)
    os._exit(0)  # tidying up numba's objects would take a second


if __name__ == "__main__":
    main(sys.argv[1:])
