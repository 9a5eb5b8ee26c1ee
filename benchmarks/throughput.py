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
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.runs.training import Checkpoint, Training
from ai.search.method import DEFAULT_POPULATION, Method, Settings
from ai.trials.trial import GenomeTrials
from assets.folders import ROOT
from benchmarks.memory import peak_mb
from benchmarks.torcs import find_torcs, torcs_rate
from game.cli.report import table
from physics.course import Course
from physics.specs import load_car
from physics.units import DT
from tracks.track import load_track

ROUNDS = 5
TRACK = "foothills"
CAR = "road"
UNTIMED_GENERATIONS = 3
TIMED_GENERATIONS: dict[Method, int] = {"classic": 1, "tuned": 4}
FLOOR_STEPS = 50_000
UNCOMPILED_CARS = 16
UNCOMPILED_STEPS = 60
NO_TORCS = "TORCS is not installed (on Debian: apt-get install torcs), so that comparison is skipped."


def training_rate(checkpoint: Checkpoint, workers: Workers, generations: int) -> float:
    """Whole generations, with breeding, building the worlds and the traffic between processes."""
    training = Training(Course(load_track(TRACK), load_car(CAR)), checkpoint, workers)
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
    return _stepping_rate(BodyBatch(space).step, DEFAULT_POPULATION, FLOOR_STEPS)


def trial_rate() -> float:
    stable = shipped_stable(TRACK, CAR)
    assert stable
    genomes = [stable.drivers[0].genome] * UNCOMPILED_CARS
    seeds = [0] * UNCOMPILED_CARS
    trials = GenomeTrials(Course(load_track(TRACK), load_car(CAR)), genomes, seeds)
    return _stepping_rate(trials.step, UNCOMPILED_CARS, UNCOMPILED_STEPS)


def uncompiled_rate() -> float:
    """`trial_rate` in a process that has numba turned off."""
    code = "from benchmarks.throughput import trial_rate; print(trial_rate())"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    return float(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment))


def _under_way(method: Method, workers: Workers) -> Checkpoint:
    """A run that is past its first generations, which are not typical."""
    track = load_track(TRACK)
    model = load_car(CAR)
    training = Training(Course(track, model), Settings(method=method), workers)
    for _ in range(UNTIMED_GENERATIONS):
        training.step()
    return training.checkpoint


def _contenders(one_worker: Workers, two_workers: Workers, home: Path) -> dict[str, Callable[[], float]]:
    """By name, what measures each one's rate. `home` is a scratch folder for TORCS."""
    contenders: dict[str, Callable[[], float]] = {}
    torcs = find_torcs()
    if torcs:
        contenders["torcs"] = partial(torcs_rate, torcs, home)
    else:
        print(NO_TORCS, file=sys.stderr)
    for method, generations in TIMED_GENERATIONS.items():
        checkpoint = _under_way(method, two_workers)
        training_rate(checkpoint, one_worker, 1)  # loads the kernels
        contenders[f"{method}_1_worker"] = partial(training_rate, checkpoint, one_worker, generations)
        contenders[f"{method}_2_workers"] = partial(training_rate, checkpoint, two_workers, generations)
    contenders["uncompiled"] = uncompiled_rate
    contenders["pymunk_floor"] = floor_rate
    return contenders


def _rates_table(rates: dict[str, list[float]], medians: dict[str, float]) -> str:
    rows = []
    for name, by_round in rates.items():
        times_torcs = medians[name] / medians["torcs"] if "torcs" in medians else None
        rows.append((name.replace("_", " "), medians[name], min(by_round), max(by_round), times_torcs))
    return table(("", "median", "lowest", "highest", "× TORCS"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with Workers(1) as one_worker, Workers(2) as two_workers, tempfile.TemporaryDirectory() as home:
        contenders = _contenders(one_worker, two_workers, Path(home))
        rates: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(ROUNDS):
            for name, measure_rate in contenders.items():
                rates[name].append(measure_rate())
        (worker_mb,) = one_worker.map(peak_mb, [()])

    medians = {name: median(by_round) for name, by_round in rates.items()}
    scaling = {method: medians[f"{method}_2_workers"] / medians[f"{method}_1_worker"] for method in TIMED_GENERATIONS}
    if options.json:
        print(json.dumps({"rates": medians, "two_workers_over_one": scaling, "worker_peak_mb": worker_mb}))
        return
    print(_rates_table(rates, medians))
    print(f"Two workers over one, on {cores()} cores: classic {scaling['classic']:.2f}×, tuned {scaling['tuned']:.2f}×")
    print(f"Peak memory of a worker: {worker_mb:.0f} MB")


if __name__ == "__main__":
    main()
