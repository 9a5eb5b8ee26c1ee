"""The time from starting Python to the menu's first frame, once the kernels are compiled."""

import argparse
import os
import subprocess
import sys
import time
from statistics import median

from assets.folders import ROOT
from benchmarks.scratch import scratch_game

LAUNCHES = 7
_UNTIL_THE_MENU = """
import os, pygame
from game.cli import main

class Clock:
    def tick(self, rate):
        print("menu", flush=True)
        os._exit(0)

pygame.Clock = Clock  # only the game loop has one, and it ticks after a frame is shown
main([])
"""


def launch_s() -> float:
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _UNTIL_THE_MENU], cwd=ROOT, stdout=subprocess.PIPE) as game:
        if not (game.stdout and game.stdout.readline()):
            raise SystemExit("The game did not reach its menu.")
        return time.perf_counter() - began


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with scratch_game():
        os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        launch_s()  # compiles, if need be
        times = [launch_s() for _ in range(LAUNCHES)]
    print(f"To the menu: median {median(times):.2f} s, from {min(times):.2f} to {max(times):.2f} s")


if __name__ == "__main__":
    main()
