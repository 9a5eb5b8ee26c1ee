"""What each method takes off a baseline in a given wall time: the `train` command, from launch to exit."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from statistics import median

from assets.files import to_json, write_file
from assets.folders import data_folder
from benchmarks.inputs import circuit_file, never_driven
from benchmarks.scratch import scratch_game
from benchmarks.training import compile_kernels, train
from game.cli.report import table
from game.storage.exchange import saved_history
from tracks.track import DEFAULT_TRACK, load_track

SEEDS = (0, 1, 2)
BUDGETS_S = {"classic": (45,), "tuned": (5, 10, 20, 45)}
LONG_BUDGET_S = 15
RANDOM_BUDGET_S = 55


def _row(method: str, budget_s: int, track: Callable[[], object] = lambda: DEFAULT_TRACK) -> tuple[object, ...]:
    """Medians over the seeds, and the range of the gain."""
    runs = [train("--track", track(), "--method", method, "--seconds", budget_s, "--seed", seed) for seed in SEEDS]
    medians = [median(run[key] for run in runs) for key in ("wall_s", "generations", "champion_s")]
    gains = [100 * (1 - run["champion_s"] / run["baseline_s"]) for run in runs]
    return method, budget_s, *medians, median(gains), min(gains), max(gains)


def _undriven_copy(circuit: Path) -> Path:
    """A track file on which a run has to find the baseline, as it does the first time."""
    path = data_folder() / "undriven.json"
    write_file(path, to_json(never_driven(load_track(str(circuit)).layout)))
    return path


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
    parser.add_argument("--track", type=Path, metavar="FILE", help="instead, give `tuned` 15 s on this circuit")
    parser.add_argument("--km", type=float, help="or on a generated circuit of this length")
    parser.add_argument("--random", action="store_true", help="instead, start `classic` from random genomes")
    options = parser.parse_args()
    methods = [options.method] if options.method else list(BUDGETS_S)
    with scratch_game():
        compile_kernels()
        if options.random:
            _report_random_starts()
            return
        if options.track or options.km:
            circuit = options.track or circuit_file(options.km)
            rows = [_row("tuned", LONG_BUDGET_S, lambda: _undriven_copy(circuit))]
        else:
            rows = [_row(method, budget_s) for method in methods for budget_s in BUDGETS_S[method]]
    print(table(("method", "budget s", "wall s", "generations", "mean lap s", "gain %", "lowest", "highest"), rows))


if __name__ == "__main__":
    main()
