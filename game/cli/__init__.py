"""The command line. With no arguments, the game opens."""

import os
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Nothing here gains from threaded linear algebra, and its idle threads would take the game's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] if arguments is None else arguments
    from assets.files import InputError
    from game.cli.report import INTERRUPTED, warn

    try:
        if not arguments:
            from game.launch import play

            return play()
        from game.cli.parser import run_command

        return run_command(arguments)
    except InputError as error:
        warn(str(error))
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
