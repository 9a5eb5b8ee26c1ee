"""What each method takes off Foothills' baseline in a given wall time: the `train` command, from launch to exit."""

import argparse
import json
import subprocess
import sys
import time
from statistics import median
from typing import Any

from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from game.cli.report import table

SEEDS = (0, 1, 2)
BUDGETS_S = {"classic": (300,), "tuned": (10, 20, 45)}


def train(*options: object) -> dict[str, Any]:
    """The command's JSON, and `wall_s`."""
    began = time.perf_counter()
    command = [sys.executable, str(ROOT / "main.py"), "train", "--json", *map(str, options)]
    result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return result | {"wall_s": time.perf_counter() - began}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=list(BUDGETS_S), help="only this one")
    only, rows = parser.parse_args().method, []
    with scratch_game():
        train("--generations", 1, "--population", 4)  # compiles the kernels if need be
        for method in [only] if only else BUDGETS_S:
            for seconds in BUDGETS_S[method]:
                runs = [train("--method", method, "--seconds", seconds, "--seed", seed) for seed in SEEDS]
                gains = [100 * (1 - run["champion_s"] / run["baseline_s"]) for run in runs]
                medians = (median(run[key] for run in runs) for key in ("wall_s", "generations", "champion_s"))
                rows.append((method, seconds, *medians, median(gains), min(gains), max(gains)))
    print(table(("method", "budget s", "wall s", "generations", "mean lap s", "gain %", "lowest", "highest"), rows))


if __name__ == "__main__":
    main()
