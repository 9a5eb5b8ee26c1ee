"""The speed of races without a window: the `race` command, and the vector environment among 11 rivals.

With `--against`, another checkout takes turns with this one. Both are used only through names that the manual shows.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from game.cli.report import table

ROUNDS = 5
RACE = ("race", "--headless", "--json", "--track", "foothills", "--rivals", "12", "--laps", "10")
ENVIRONMENTS = (8, 32)

_TIME_RACE = """
import contextlib, io, sys, time
from game.cli import main

with contextlib.redirect_stdout(io.StringIO()):
    main([*sys.argv[1:], "--laps", "1"])
    began = time.perf_counter()
    main(sys.argv[1:])
print(time.perf_counter() - began)
"""

# The actions are random, with light braking, so that the cars drive and crash. Resets count in the time.
_TIME_ENVIRONMENT = """
import sys, time
import gymnasium, numpy

count = int(sys.argv[1])
env = gymnasium.make_vec("game.env:Evolap-v0", count, rivals=11)
env.action_space.seed(0)
actions = numpy.array([env.action_space.sample() for _ in range(500)])
actions[..., 2:] *= 0.1
env.reset(seed=0)
env.step(actions[0])
began = time.perf_counter()
steps = 0
while steps < 300 or time.perf_counter() < began + 4:
    env.step(actions[steps % len(actions)])
    steps += 1
print(1e4 * (time.perf_counter() - began) / (steps * count))
"""


def _run(checkout: Path, *arguments: str) -> bytes:
    return subprocess.check_output([sys.executable, *arguments], cwd=checkout)


def _time_inside_s(script: str, arguments: Sequence[str], checkout: Path) -> float:
    return float(_run(checkout, "-c", script, *arguments))


def _time_command_s(checkout: Path) -> float:
    began = time.perf_counter()
    _run(checkout, "main.py", *RACE)
    return time.perf_counter() - began


def _contests() -> dict[str, Callable[[Path], float]]:
    """By name, what gives the seconds that a checkout takes."""
    contests: dict[str, Callable[[Path], float]] = {
        "12 cars, 10 laps": partial(_time_inside_s, _TIME_RACE, RACE),
        "the same, from launch to exit": _time_command_s,
    }
    for count in ENVIRONMENTS:
        contests[f"10,000 steps, in a vector of {count}"] = partial(_time_inside_s, _TIME_ENVIRONMENT, [str(count)])
    return contests


def measure(time_s: Callable[[Path], float], checkouts: list[Path], rounds: int) -> list[float]:
    """Each checkout's median. A first round, which may compile, is not counted."""
    _, *counted = [list(map(time_s, checkouts)) for _ in range(rounds + 1)]
    return list(map(median, zip(*counted, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="PATH", help="another checkout, to measure side by side")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.against and not (options.against / "main.py").is_file():
        parser.error(f"--against {options.against}: not a checkout of Evolap")
    checkouts = [ROOT, options.against] if options.against else [ROOT]
    with scratch_game():
        medians_s = {name: measure(time_s, checkouts, options.rounds) for name, time_s in _contests().items()}
    if options.json:
        print(json.dumps(medians_s))
    elif options.against:
        rows = [(name, ours, theirs, theirs / ours) for name, (ours, theirs) in medians_s.items()]
        print(table(("", "this checkout s", "the other s", "times as fast"), rows))
    else:
        print(table(("", "s"), [(name, *times_s) for name, times_s in medians_s.items()]))


if __name__ == "__main__":
    main()
