"""The speed of races without a window: the `race` command, and the vector environment among 11 rivals.

With `--against`, another checkout takes turns with this one. Both are used only through names that the manual shows.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from game.cli.report import table

ROUNDS = 3
RACE = ("race", "--headless", "--json", "--track", "foothills", "--laps", "10")
ENVIRONMENTS = (8, 64)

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
actions = numpy.array([env.action_space.sample() for _ in range(max(8000 // count, 400))])
actions[..., 2:] *= 0.1
env.reset(seed=0)
env.step(actions[0])
began = time.perf_counter()
for action in actions:
    env.step(action)
print(1e4 * (time.perf_counter() - began) / (len(actions) * count))
"""


def _run(checkout: Path, *arguments: str) -> bytes:
    return subprocess.check_output([sys.executable, *arguments], cwd=checkout)


def _time_command_s(checkout: Path) -> float:
    began = time.perf_counter()
    _run(checkout, "main.py", *RACE)
    return time.perf_counter() - began


def measure(checkout: Path) -> dict[str, float]:
    """Seconds, by what took them."""
    times_s = {"12 cars, 10 laps": float(_run(checkout, "-c", _TIME_RACE, *RACE))}
    times_s["the same, from launch to exit"] = _time_command_s(checkout)
    for count in ENVIRONMENTS:
        times_s[f"10,000 steps, in a vector of {count}"] = float(_run(checkout, "-c", _TIME_ENVIRONMENT, str(count)))
    return times_s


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
        rounds = [list(map(measure, checkouts)) for _ in range(options.rounds)]
    medians_s = {
        name: [median(each[number][name] for each in rounds) for number in range(len(checkouts))]
        for name in rounds[0][0]
    }
    if options.json:
        print(json.dumps(medians_s))
    elif options.against:
        rows = [(name, ours, theirs, theirs / ours) for name, (ours, theirs) in medians_s.items()]
        print(table(("", "this checkout s", "the other s", "times as fast"), rows))
    else:
        print(table(("", "s"), [(name, *times_s) for name, times_s in medians_s.items()]))


if __name__ == "__main__":
    main()
