"""What each method takes off Foothills' baseline in a given wall time: the `train` command, from launch to exit."""

import argparse
import json
import math
import subprocess
import sys
import time
from statistics import median
from typing import Any

from assets.folders import ROOT
from benchmarks.inputs import circuit_file
from benchmarks.scratch import scratch_game
from game.cli.report import table
from game.storage.exchange import saved_history

SEEDS = (0, 1, 2)
BUDGETS_S = {"classic": (45,), "tuned": (10, 20, 45)}
LONG_BUDGET_S = 30
RANDOM_BUDGET_S = 55


def train(*options: object) -> dict[str, Any]:
    """The command's JSON, and `wall_s`."""
    began = time.perf_counter()
    command = [sys.executable, str(ROOT / "main.py"), "train", "--json", *map(str, options)]
    result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return result | {"wall_s": time.perf_counter() - began}


def _row(method: str, budget_s: int, track: object = "foothills") -> tuple[object, ...]:
    """Medians over the seeds, and the range of the gain."""
    runs = [train("--track", track, "--method", method, "--seconds", budget_s, "--seed", seed) for seed in SEEDS]
    medians = [median(run[key] for run in runs) for key in ("wall_s", "generations", "champion_s")]
    gains = [100 * (1 - run["champion_s"] / run["baseline_s"]) for run in runs]
    return method, budget_s, *medians, median(gains), min(gains), max(gains)


def _report_random_starts() -> None:
    rows = []
    for seed in SEEDS:
        run = train("--method", "classic", "--from", "random", "--seconds", RANDOM_BUDGET_S, "--seed", seed)
        history = saved_history(run["driver"])
        beaten = next((n for n, each in enumerate(history, 1) if (each.best_s or math.inf) < run["baseline_s"]), None)
        figures = (run[key] for key in ("wall_s", "generations", "champion_s", "baseline_s"))
        rows.append((seed, 100 * (history[0].finished or 0), beaten, *figures))
    print(table(("seed", "first finish %", "ahead at", "wall s", "generations", "champion s", "baseline s"), rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=list(BUDGETS_S), help="only this one")
    parser.add_argument("--km", type=float, help="instead, give `tuned` 30 s on a generated circuit of this length")
    parser.add_argument("--random", action="store_true", help="instead, start `classic` from random genomes")
    options = parser.parse_args()
    methods = [options.method] if options.method else list(BUDGETS_S)
    with scratch_game():
        train("--generations", 1, "--population", 4)  # compiles the kernels if need be
        if options.random:
            _report_random_starts()
            return
        if options.km:
            rows = [_row("tuned", LONG_BUDGET_S, circuit_file(options.km))]
        else:
            rows = [_row(method, budget_s) for method in methods for budget_s in BUDGETS_S[method]]
    print(table(("method", "budget s", "wall s", "generations", "mean lap s", "gain %", "lowest", "highest"), rows))


if __name__ == "__main__":
    main()
