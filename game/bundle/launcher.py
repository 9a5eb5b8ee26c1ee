"""What the download's program runs, in place of `main.py`."""

import multiprocessing
import sys

from game.cli import main
from physics.compiling.ready_made import choose_level

if __name__ == "__main__":
    multiprocessing.freeze_support()  # a worker, a bot or an online host is this same program, and branches off here
    choose_level()
    sys.exit(main())
