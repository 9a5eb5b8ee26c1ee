"""Training throughput beside TORCS: simulated seconds per second of the whole `train` command, on every track.

TORCS is timed between the runs, and each run is compared with the median of those timings.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from ai.library import shipped_stable
from ai.trials.trial import ONE_LAP, GenomeTrials, run_trials
from benchmarks.norisring import SHARED
from benchmarks.scratch import scratch_game
from benchmarks.torcs import find_torcs, torcs_rate
from benchmarks.training import compile_kernels, train
from game.cli.report import table
from physics.course import Course
from physics.specs import DEFAULT_CAR, load_car
from physics.units import DT
from tracks.track import DEFAULT_TRACK, load_track, track_ids

BUDGET_S = 40
MONACO = SHARED / "circuits" / "Monaco.geojson"
BATCH_TRACKS = ("foothills", "harbour")
BATCH_SIZES = (24, 48, 96, 192)
PAIRS = 3
"""Runs with one and with two workers take turns this often, as the machine's own speed drifts."""
BATCH_ROUNDS = 7
NO_TORCS = "TORCS is not installed (on Debian: apt-get install torcs), so that comparison is skipped."


def training_rate(track: str, workers: int, budget_s: float) -> float:
    """Only the generations' laps are counted, though the time includes starting up and judging the champion."""
    run = train("--track", track, "--workers", workers, "--seconds", budget_s)
    return run["simulated_s"] / run["wall_s"]


def car_step_ns(course: Course, cars: int, in_one_world: bool) -> float:
    """Of a batch of trials, from building its world. The champion drives each, under a seed of its own."""
    stable = shipped_stable(course.track.id, course.model.id)
    assert stable
    genomes = [stable.drivers[0].genome] * cars
    began = time.perf_counter()
    if in_one_world:
        outcomes = GenomeTrials(course, genomes, range(cars), ONE_LAP).finish()
    else:
        outcomes = run_trials(course, genomes, range(cars), ONE_LAP)
    return 1e9 * (time.perf_counter() - began) * DT / sum(outcome.simulated_s for outcome in outcomes)


def _batch_costs_ns(track_id: str, in_one_world: bool) -> dict[int, float]:
    """By the size of the batch. The sizes take turns, as the machine's own speed drifts."""
    course = Course(load_track(track_id), load_car(DEFAULT_CAR))
    rounds = [{cars: car_step_ns(course, cars, in_one_world) for cars in BATCH_SIZES} for _ in range(BATCH_ROUNDS)]
    return {cars: median(each[cars] for each in rounds) for cars in BATCH_SIZES}


def _report_batches() -> None:
    ways = {"as training drives them": False, "all in one world": True}
    rows = [
        (f"{track_id}, {way}", *_batch_costs_ns(track_id, in_one_world).values())
        for track_id in BATCH_TRACKS
        for way, in_one_world in ways.items()
    ]
    print(table(("ns for a car's step", *(f"{cars} cars" for cars in BATCH_SIZES)), rows))


def _time_runs(runs: list[tuple[str, int]], budget_s: float) -> tuple[list[float], list[float]]:
    """The rate of each run, which is a track and a number of workers; and the rates of TORCS, if it is installed."""
    torcs = find_torcs()
    if not torcs:
        print(NO_TORCS, file=sys.stderr)
    rates, torcs_rates = [], []
    with tempfile.TemporaryDirectory() as home:
        for track, workers in runs:
            if torcs:
                torcs_rates.append(torcs_rate(torcs, Path(home)))
            rates.append(training_rate(track, workers, budget_s))
    return rates, torcs_rates


def _report_tracks(tracks: list[str], budget_s: float, as_json: bool) -> None:
    runs = [*[(tracks[0], 2), (tracks[0], 1)] * PAIRS, *((track, 1) for track in tracks[1:])]
    rates, torcs_rates = _time_runs(runs, budget_s)
    yardstick = median(torcs_rates) if torcs_rates else None
    keys = ("track", "workers", "rate", "times_torcs")
    rows = [
        (Path(track).stem, workers, round(rate), yardstick and rate / yardstick)
        for (track, workers), rate in zip(runs, rates, strict=True)
    ]
    if as_json:
        print(json.dumps({"runs": [dict(zip(keys, row, strict=True)) for row in rows], "torcs": torcs_rates}))
        return
    print(table(("track", "workers", "simulated s a second", "× TORCS"), rows))
    if yardstick:
        print(f"TORCS: {yardstick:,.0f}, from {min(torcs_rates):,.0f} to {max(torcs_rates):,.0f}")
    ratios = sorted(rates[2 * pair] / rates[2 * pair + 1] for pair in range(PAIRS))
    print(f"Two workers over one: {median(ratios):.2f}×, from {ratios[0]:.2f} to {ratios[-1]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="*", help="ids or files; the first is also run with two workers")
    parser.add_argument("--seconds", type=float, default=BUDGET_S, help="for each run")
    parser.add_argument("--batches", action="store_true", help="instead, time a car's step in batches of each size")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with scratch_game():
        if options.batches:
            _report_batches()
            return
        compile_kernels()
        shipped = sorted(track_ids(), key=lambda track_id: track_id != DEFAULT_TRACK)
        surveyed = [str(MONACO)] if MONACO.is_file() else []
        _report_tracks(options.tracks or shipped + surveyed, options.seconds, options.json)


if __name__ == "__main__":
    main()
