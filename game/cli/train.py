"""The command that breeds a driver."""

import math
import sys
import time
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ai.cluster import open_workers
from ai.library import Driver
from ai.search import Settings
from assets.files import InputError, to_json, write_file
from game.cli.report import Report, table
from game.storage.database import Database
from game.training.run import Run
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track

DEFAULT_SECONDS = 60.0


def train(options: Namespace) -> Report:
    track, model = load_track(options.track), load_car(options.car)
    start = _starting_point(options, track, model)
    if options.out and options.out.is_dir():
        raise InputError(f"--out {options.out}: that is a folder; name a file")
    seconds = options.seconds or (math.inf if options.generations else DEFAULT_SECONDS)
    with open_workers(options.workers, options.scheduler) as workers:
        run = Run(track, model, start, workers)
        try:
            _evolve(run, options.generations or math.inf, options.began + seconds)
            verdict = run.conclude()
            driver, baseline_s, champion_s, status = verdict.champion, verdict.baseline_s, verdict.champion.mean_s, 0
        except KeyboardInterrupt:
            if not run.training.generation:
                raise
            driver, baseline_s, champion_s, status = run.save_leader(), None, None, 130
            print(f"Saved at generation {driver.generation}. Go on with --resume.", file=sys.stderr)
    _export(driver, options.out)
    now = run.training.checkpoint
    data = {
        "driver": driver.id,
        "generations": len(now.history),
        "laps": now.laps,
        "simulated_s": now.simulated_s,
        "baseline_s": baseline_s,
        "champion_s": champion_s,
    }
    text = table(list(data), [list(data.values())])
    if baseline_s and champion_s:
        text += f"\nThe champion takes {1 - champion_s / baseline_s:.1%} off the baseline's mean lap."
    return Report(data, text, status)


def _starting_point(options: Namespace, track: Track, model: CarModel) -> Settings | int:
    given = {name: value for name in Settings.__struct_fields__ if (value := getattr(options, name)) is not None}
    if not options.resume:
        return Settings(**given)
    for saved in Database().runs(track.id, model.id):
        if all(getattr(saved.settings, name) == value for name, value in given.items()):
            return saved.id
    wanted = "".join(f" --{name} {value}" for name, value in given.items())
    raise InputError(f"--resume: no saved run for --track {track.id} --car {model.id}{wanted}")


def _evolve(run: Run, generations: float, deadline: float) -> None:
    training = run.training
    total = None if generations == math.inf else generations
    with tqdm(total=total, initial=training.generation, unit=" generations", leave=False, mininterval=0.5) as bar:
        reserve_s = 0.0
        while not training.generation or (
            training.generation < generations and time.monotonic() + reserve_s < deadline
        ):
            began, simulated_s = time.monotonic(), training.checkpoint.simulated_s
            run.step()
            best_s = training.checkpoint.history[-1].best_s
            took = time.monotonic() - began
            # Leave time for one more generation, and for judging the champion at about the same rate.
            reserve_s = took + took * training.judging_s / (training.checkpoint.simulated_s - simulated_s)
            bar.set_postfix_str(
                f"best {best_s or math.nan:.2f} s, baseline {training.checkpoint.baseline_s:.2f} s", False
            )
            bar.update()


def _export(driver: Driver, path: Path | None) -> None:
    try:
        if path:
            write_file(path, to_json(driver))
    except InputError as error:
        raise InputError(f"{error}. The driver is still saved, as {driver.id}") from error
