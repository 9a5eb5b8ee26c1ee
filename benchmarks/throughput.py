"""Training throughput, in simulated seconds per second, beside TORCS, the same code uncompiled, and bare pymunk.

The contenders take turns, round after round, and the medians are compared.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pymunk

from ai.library import shipped_stable
from ai.search import DEFAULT_POPULATION, Method, Settings
from ai.training import Checkpoint, Training, begin
from ai.trial import Trials
from ai.workers import Workers, cores
from assets.folders import ROOT
from benchmarks.memory import peak_mb
from benchmarks.torcs import find_torcs, torcs_rate
from game.cli.report import table
from physics.batch import BodyBatch
from physics.specs import load_car
from physics.units import DT
from tracks.track import load_track

ROUNDS = 5
TRACK, CAR = "foothills", "road"


def training_rate(checkpoint: Checkpoint, workers: Workers, generations: int) -> float:
    """Whole generations, with breeding, building the worlds and the traffic between processes."""
    training = Training(load_track(TRACK), load_car(CAR), checkpoint, workers)
    began = time.perf_counter()
    for _ in range(generations):
        training.step()
    return (training.checkpoint.simulated_s - checkpoint.simulated_s) / (time.perf_counter() - began)


def _stepping_rate(step: Callable[[], None], cars: int, steps: int) -> float:
    began = time.perf_counter()
    for _ in range(steps):
        step()
    return cars * steps * DT / (time.perf_counter() - began)


def floor_rate() -> float:
    """Set forces, step and read back, for bodies without shapes."""
    space = pymunk.Space()
    space.add(*(pymunk.Body(1, 1) for _ in range(DEFAULT_POPULATION)))
    return _stepping_rate(BodyBatch(space).step, DEFAULT_POPULATION, 50_000)


def trial_rate() -> float:
    stable = shipped_stable(TRACK, CAR)
    assert stable
    trials = Trials(load_track(TRACK), load_car(CAR), [stable.drivers[0].genome] * 16, [0] * 16)
    return _stepping_rate(trials.step, 16, 60)


def uncompiled_rate() -> float:
    code = "from benchmarks.throughput import trial_rate; print(trial_rate())"
    return float(
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    )


def _under_way(method: Method, workers: Workers) -> Checkpoint:
    track, model = load_track(TRACK), load_car(CAR)
    training = Training(track, model, begin(track, model, Settings(method=method), workers), workers)
    for _ in range(3):
        training.step()
    return training.checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    options, torcs = parser.parse_args(), find_torcs()
    if not torcs:
        print(
            "TORCS is not installed (on Debian: apt-get install torcs), so that comparison is skipped.", file=sys.stderr
        )
    with Workers(1) as one, Workers(2) as two, tempfile.TemporaryDirectory() as home:
        contenders: dict[str, Callable[[], float]] = {"torcs": partial(torcs_rate, torcs, Path(home))} if torcs else {}
        for method, generations in (("classic", 1), ("tuned", 4)):
            checkpoint = _under_way(method, two)  # type: ignore[arg-type]
            training_rate(checkpoint, one, 1)  # loads the kernels
            contenders[f"{method}_1_worker"] = partial(training_rate, checkpoint, one, generations)
            contenders[f"{method}_2_workers"] = partial(training_rate, checkpoint, two, generations)
        contenders |= {"uncompiled": uncompiled_rate, "pymunk_floor": floor_rate}
        rounds = [{name: rate() for name, rate in contenders.items()} for _ in range(ROUNDS)]
        (worker_mb,) = one.map(peak_mb, [()])

    rates = {name: median(each[name] for each in rounds) for name in contenders}
    scaling = {m: rates[f"{m}_2_workers"] / rates[f"{m}_1_worker"] for m in ("classic", "tuned")}
    if options.json:
        print(json.dumps({"rates": rates, "two_workers_over_one": scaling, "worker_peak_mb": worker_mb}))
        return
    rows = [
        (
            name.replace("_", " "),
            rate,
            min(r[name] for r in rounds),
            max(r[name] for r in rounds),
            rate / rates["torcs"] if torcs else None,
        )
        for name, rate in rates.items()
    ]
    print(table(("", "median", "lowest", "highest", "× TORCS"), rows))
    print(f"Two workers over one, on {cores()} cores: classic {scaling['classic']:.2f}×, tuned {scaling['tuned']:.2f}×")
    print(f"Peak memory of a worker: {worker_mb:.0f} MB")


if __name__ == "__main__":
    main()
