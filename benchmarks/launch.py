"""The time from starting Python to the menu's first frame, and to the first frame of a race.

Each launch presses Enter on every menu until a race runs. With `--first` it starts from an empty cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from assets.folders import ROOT

WARM_LAUNCHES = 7
FIRST_LAUNCHES = 3

# This runs in the checkout that is measured, so it relies on little: pygame, `main` and the names of three classes.
_PLAYER = """
import json, os, sys, time
import pygame
from game.cli import main

seen = {"longest_silence_s": 0.0}
answered_at = pressed_on = None
frames = 0

def answering(function):
    def answer(*arguments):
        global answered_at
        now = time.perf_counter()
        seen["longest_silence_s"] = max(seen["longest_silence_s"], now - (answered_at or now))
        answered_at = now
        caller = sys._getframe(1)
        if caller.f_code.co_qualname == "App.update":
            begin_frame(caller.f_locals["self"].screen)
        return function(*arguments)
    return answer

def begin_frame(screen):
    global frames, pressed_on
    frames += 1
    if frames == 1:  # from then on, `screen` is the one that the last frame showed
        return
    name = type(screen).__name__
    seen.setdefault("menu_at", time.time())
    if name == "RaceScreen":
        print(json.dumps(seen | {"race_at": time.time()}), flush=True)
        os._exit(0)
    if name == "ErrorScreen":
        os._exit(1)
    if screen is not pressed_on and hasattr(screen, "menu"):
        pressed_on = screen
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            key = {"key": pygame.K_RETURN, "scancode": pygame.KSCAN_RETURN, "mod": 0, "unicode": ""}
            pygame.event.post(pygame.Event(kind, key))

pygame.event.get, pygame.event.pump = answering(pygame.event.get), answering(pygame.event.pump)
main([])
"""


class Launch(NamedTuple):
    menu_s: float
    race_s: float
    longest_silence_s: float  # between two looks at the window's events


def launch(checkout: Path, cache: Path) -> Launch:
    """With an empty data folder, and SDL's dummy display and sound unless others are asked for."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", **os.environ}
        environment |= {"EVOLAP_HOME": home, "NUMBA_CACHE_DIR": str(cache), "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        began = time.time()
        game = subprocess.run([sys.executable, "-c", _PLAYER], cwd=checkout, env=environment, stdout=subprocess.PIPE)
    if game.returncode or not game.stdout:
        raise SystemExit(f"The game in {checkout} did not reach a race.")
    seen = json.loads(game.stdout)
    return Launch(seen["menu_at"] - began, seen["race_at"] - began, seen["longest_silence_s"])


def measure(checkouts: list[Path], first: bool, count: int) -> list[list[Launch]]:
    """The checkouts take turns, so that a change in the machine's speed falls on both."""
    launches: list[list[Launch]] = [[] for _ in checkouts]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as caches:
        if not first:
            for number, checkout in enumerate(checkouts):
                launch(checkout, Path(caches, str(number)))
        for turn in range(count):
            for number, checkout in enumerate(checkouts):
                cache = Path(caches, f"{number}-{turn}" if first else str(number))
                launches[number].append(launch(checkout, cache))
    return launches


def _spread(times_s: list[float]) -> str:
    return f"median {median(times_s):.2f} s, from {min(times_s):.2f} to {max(times_s):.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", action="store_true", help="measure first launches, which compile the game")
    parser.add_argument("--against", type=Path, metavar="PATH", help="another checkout, to measure side by side")
    parser.add_argument("--launches", type=int, help=f"of each; {WARM_LAUNCHES}, or {FIRST_LAUNCHES} with --first")
    options = parser.parse_args()
    if options.against and not (options.against / "main.py").is_file():
        parser.error(f"--against {options.against}: not a checkout of Evolap")
    if options.launches is not None and options.launches < 1:
        parser.error("--launches must be 1 or more")
    checkouts = [ROOT, options.against] if options.against else [ROOT]
    count = options.launches or (FIRST_LAUNCHES if options.first else WARM_LAUNCHES)

    for checkout, launches in zip(checkouts, measure(checkouts, options.first, count), strict=True):
        print(checkout)
        print(f"  To the menu: {_spread([each.menu_s for each in launches])}")
        print(f"  To a race:   {_spread([each.race_s for each in launches])}")
        print(f"  Longest without answering: {1000 * max(each.longest_silence_s for each in launches):.0f} ms")


if __name__ == "__main__":
    main()
