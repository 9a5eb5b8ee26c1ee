"""The commands that breed drivers: one, or a queue of them."""

import math
import sys
import time
from argparse import Namespace
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ai.cluster import open_workers
from ai.library import Driver, setting_fingerprint
from ai.search import Settings
from ai.training import Verdict
from assets.files import InputError, to_json, write_file
from game.cli.pair import chosen_pair
from game.cli.report import Report, table
from game.race.saved_laps import best_lap
from game.storage.database import SavedRun, database, driver_id
from game.storage.drivers import find_driver
from game.storage.exchange import file_stem
from game.training.run import Assignment, Run, describe
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track

DEFAULT_SECONDS = 60.0
BEST_LAP = "best-lap"
INTERRUPTED = 130


def train(options: Namespace) -> Report:
    track, model = chosen_pair(options)
    given = _given(options)
    if not options.resume:
        if isinstance(origin := _origin(options.origin, track, model), Driver):
            given.setdefault("style", origin.style)
        assignment = Assignment(track, model, Settings(**given), origin=origin)
    elif options.origin:
        raise InputError("--from starts a new run, so it cannot go with --resume")
    elif saved := _saved_run(track, model, given):
        assignment = Assignment(track, model, saved.settings, saved.id)
    else:
        wanted = "".join(f" --{name} {value}" for name, value in given.items())
        raise InputError(f"--resume: no saved run for --track {track.id} --car {model.id}{wanted}")
    with open_workers(options.workers, options.scheduler) as workers:
        run = Run(assignment, workers, options.shared)
        verdict, status = _breed(run, options, options.began)
    _export(verdict.champion, options.out)
    data = _summary(run, verdict)
    text = table(list(data), [list(data.values())])
    if not status:
        text += f"\nThe champion, on conditions that it never trained on: {describe(verdict)}."
    return Report(data, text, status)


def queue(options: Namespace) -> Report:
    if options.out and options.out.is_file():
        raise InputError(f"--out {options.out}: that is a file; name a folder")
    tracks, models = list(map(load_track, options.tracks)), list(map(load_car, options.cars))
    assignments = [
        Assignment(track, model, Settings(**_given(options), style=style))
        for track, model, style in product(tracks, models, options.styles)
    ]
    rows, status = [], 0
    with open_workers(options.workers, options.scheduler) as workers:
        for number, assignment in enumerate(assignments, 1):
            print(f"{number} of {len(assignments)}: {assignment.title}", file=sys.stderr)
            row: dict[str, Any] = {
                "track": assignment.track.id,
                "car": assignment.model.id,
                "style": assignment.settings.style,
            }
            row |= dict.fromkeys(("driver", "generations", "baseline_s", "champion_s", "jump_m2", "note"))
            rows.append(row)
            began, saved = time.monotonic(), _resumable(assignment) if options.resume else None
            driver = database().driver(driver_id(saved.id)) if saved and saved.judged else None
            if driver and driver.generation >= (0 if options.seconds else options.generations or 0):
                row["note"] = "already done"
            else:
                try:
                    run = Run(replace(assignment, run_id=saved.id if saved else None), workers, options.shared)
                except InputError as error:
                    row["note"] = f"skipped: {error}"
                    continue
                verdict, status = _breed(run, options, began)
                driver, row["baseline_s"] = verdict.champion, verdict.baseline_s
            row |= {"driver": driver.id, "generations": driver.generation, "champion_s": driver.mean_s}
            row["jump_m2"] = driver.jump_m2
            _export(driver, options.out and options.out / f"{file_stem(driver.track, driver.car, driver.style)}.json")
            if status:
                break
    if not any(row["driver"] for row in rows):
        raise InputError(f"nothing was trained; the first run was {rows[0]['note']}")
    return Report(rows, table(list(rows[0]), (list(row.values()) for row in rows)), status)


def _given(options: Namespace) -> dict[str, Any]:
    return {name: value for name in Settings.__struct_fields__ if (value := getattr(options, name, None)) is not None}


def _origin(name: str | None, track: Track, model: CarModel) -> Driver | np.ndarray | None:
    if name != BEST_LAP:
        return None if name is None else find_driver(name, track, model)
    if (lap := best_lap(track, model)) is None:
        raise InputError(
            f"--from {BEST_LAP}: you have no valid lap of {track.id} in the {model.id} car; drive one first"
        )
    return lap


def _saved_run(track: Track, model: CarModel, given: dict[str, Any]) -> SavedRun | None:
    runs = database().runs(track.id, model.id)
    return next((run for run in runs if all(getattr(run.settings, k) == v for k, v in given.items())), None)


def _resumable(assignment: Assignment) -> SavedRun | None:
    """The latest run of this very assignment, unless the track, car or physics has changed since."""
    saved = _saved_run(
        assignment.track,
        assignment.model,
        {name: getattr(assignment.settings, name) for name in Settings.__struct_fields__},
    )
    current = setting_fingerprint(assignment.track, assignment.model)
    return saved if saved and database().checkpoint(saved.id).fingerprint == current else None


def _breed(run: Run, options: Namespace, began: float) -> tuple[Verdict, int]:
    """The result, which has no times after Ctrl-C, and the exit status."""
    seconds = options.seconds or (math.inf if options.generations else DEFAULT_SECONDS)
    try:
        _evolve(run, options.generations or math.inf, began + seconds)
        return run.conclude(), 0
    except KeyboardInterrupt:
        if not run.training.generation:
            raise
        leader = run.save_leader()
        print(f"Saved at generation {leader.generation}. Go on with --resume.", file=sys.stderr)
        return Verdict(leader, None), INTERRUPTED
    finally:
        for line in [*run.problems, *(f"{name} took the lead at generation {at}" for at, name in run.arrivals)]:
            print(f"Shared folder: {line}", file=sys.stderr)


def _summary(run: Run, verdict: Verdict) -> dict[str, Any]:
    now, champion = run.training.checkpoint, verdict.champion
    return {
        "driver": champion.id,
        "generations": len(now.history),
        "laps": now.laps,
        "simulated_s": now.simulated_s,
        "baseline_s": verdict.baseline_s,
        "champion_s": champion.mean_s,
        "jump_m2": champion.jump_m2,
        "migrants": len(run.arrivals),
    }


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
            last = training.checkpoint.history[-1]
            took = time.monotonic() - began
            # Leave time for one more generation, and for judging the champion at about the same rate.
            reserve_s = took + took * training.judging_s / (training.checkpoint.simulated_s - simulated_s)
            laps = f"best {last.best_s or math.nan:.2f} s, baseline {training.checkpoint.baseline_s:.2f} s"
            bar.set_postfix_str(
                f"best {last.best_jump_m2:.2f} m2" if training.settings.style == "stunt" else laps, False
            )
            bar.update()


def _export(driver: Driver, path: Path | None) -> None:
    try:
        if path:
            write_file(path, to_json(driver))
    except InputError as error:
        raise InputError(f"{error}. The driver is still saved, as {driver.id}") from error
