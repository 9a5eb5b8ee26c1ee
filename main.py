"""Evolap's entry point. Worker processes import this file again, so it must stay light."""

import sys

from game.cli import main

if __name__ == "__main__":
    sys.exit(main())
