"""Laps a second of the example search files beside `tuned`'s, on every core, with each generation saved."""

import argparse
import os
import sys
import time
from itertools import product
from statistics import median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the game's own entry point does

from ai.parallel.processors import cores
from ai.parallel.threads import Threads
from ai.search.method import Settings
from benchmarks.scratch import scratch_game
from game.cli.assignments import named_search_file
from game.cli.report import table
from game.training.run import Assignment, Run
from physics.course import Course
from physics.specs import DEFAULT_CAR, load_car
from tracks.track import DEFAULT_TRACK, load_track

SEEDS = (0, 1, 2)
METHODS = ("tuned", "cma_es.py", "genetic.py")
WANTED_SHARE = 0.8
"""Of `tuned`'s laps a second, for CMA-ES."""


def laps_a_second(course: Course, method: str, seed: int, laps: int) -> tuple[float, float]:
    """By the clock, and by the processor time of all threads."""
    assignment = Assignment(course, Settings(method=method, seed=seed), search_file=named_search_file(method))
    with Threads(cores()) as workers:
        run = Run(assignment, workers)
        began_s, began_cpu_s = time.perf_counter(), time.process_time()
        while run.checkpoint.laps < laps:
            run.step()
    driven = run.checkpoint.laps
    return driven / (time.perf_counter() - began_s), driven / (time.process_time() - began_cpu_s)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--laps", type=int, default=12_000, help="for each run")
    laps = parser.parse_args().laps
    runs: dict[str, list[tuple[float, float]]] = {method: [] for method in METHODS}
    with scratch_game():
        course = Course(load_track(DEFAULT_TRACK), load_car(DEFAULT_CAR))
        laps_a_second(course, "tuned", 0, 1)  # so that no timed run has to load the kernels
        for seed, method in product(SEEDS, METHODS):  # in turn, as the machine's own speed varies
            runs[method].append(laps_a_second(course, method, seed, laps))
    rates = {method: [median(column) for column in zip(*own, strict=True)] for method, own in runs.items()}
    tuned, tuned_cpu = rates["tuned"]
    rows = [(method, wall, 100 * wall / tuned, cpu, 100 * cpu / tuned_cpu) for method, (wall, cpu) in rates.items()]
    print(table(("method", "laps a second", "% of tuned", "laps a processor second", "% of tuned"), rows))
    return 0 if rates["cma_es.py"][0] >= WANTED_SHARE * tuned else 1


if __name__ == "__main__":
    sys.exit(main())
