"""The commands that breed drivers: one, or a queue of them."""

import math
import sys
import time
from argparse import Namespace
from collections import deque
from collections.abc import Collection
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np
from msgspec import structs
from tqdm import tqdm

from ai.library import Driver
from ai.own_fitness import OwnFitness
from ai.parallel.cluster import open_workers
from ai.parallel.workers import Workers
from ai.runs.training import Training, Verdict, can_resume, is_stalled
from ai.search.method import Settings
from assets.files import InputError, to_json, write_file
from game.cli.course import chosen_course
from game.cli.report import INTERRUPTED, Report, one_line, table_of
from game.race.laps.records import best_lap
from game.storage.database import SavedRun, database, driver_id
from game.storage.drivers import find_driver
from game.storage.exchange import file_stem
from game.storage.upkeep import carry_over
from game.training.run import STALLED, Assignment, Run, describe
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

DEFAULT_SECONDS = 60.0
BEST_LAP, RANDOM = "best-lap", "random"
_ONLY_FOR_CLASSIC = ("crossover", "elite", "pressure")
_TIMED_GENERATIONS = 5
"""The pace of training is taken from this many of the latest."""


def train(options: Namespace) -> Report:
    course = chosen_course(options)
    assignment = _to_resume(options, course) if options.resume else new_assignment(options, course)
    if options.fitness_file:
        assignment = replace(assignment, measure=OwnFitness(options.fitness_file))
    with open_workers(options.workers, options.scheduler) as workers:
        run = Run(assignment, workers, options.shared)
        verdict, status = _breed(run, options, options.began)
    _export(verdict.champion, options.out)
    data = _summary(run, verdict)
    text = table_of([data])
    if not status:
        text += f"\nThe champion, on conditions that it never trained on: {describe(verdict)}."
    if data["stalled"]:
        text += f"\n{STALLED}"
    return Report(data, text, status)


def new_assignment(options: Namespace, course: Course, varied: str = "") -> Assignment:
    """`varied` names a setting that an experiment will replace."""
    given = _given(options)
    if varied in _ONLY_FOR_CLASSIC:
        given.setdefault("method", "classic")
    _refuse_unused({*given, varied}, "classic" if varied == "method" else given.get("method"))
    origin = _origin(options.origin, course)
    if isinstance(origin, Driver) and not {"weights", "fitness"} & set(given):
        given.setdefault("style", origin.style)
    return Assignment(course, Settings(**given, from_random=options.origin == RANDOM), origin=origin)


def _refuse_unused(names: Collection[str], method: str | None) -> None:
    for name in _ONLY_FOR_CLASSIC:
        if name in names and method != "classic":
            raise InputError(f"--{name} needs --method classic: tuned has one parent, and no crossover")
    if len(goals := [name for name in ("fitness", "weights", "style") if name in names]) > 1:
        raise InputError(f"--{goals[0]} takes the place of --{goals[1]}: give one of them")


def _to_resume(options: Namespace, course: Course) -> Assignment:
    if options.origin:
        raise InputError("--from starts a new run, so it cannot go with --resume")
    given = _given(options)
    saved = _saved_run(course, given)
    if not saved:
        pair = f"--track {course.track.id} --car {course.model.id}"
        wanted = "".join(f" --{name} {value}" for name, value in given.items())
        raise InputError(f"--resume: no saved run for {pair}{wanted}")
    return Assignment(course, saved.settings, saved.id)


def queue(options: Namespace) -> Report:
    if options.out and options.out.is_file():
        raise InputError(f"--out {options.out}: that is a file; name a folder")
    _refuse_unused(_given(options), options.method)
    tracks = [load_track(name) for name in options.tracks]
    models = [load_car(name) for name in options.cars]
    for track in tracks:
        carry_over(track.layout, models)
    assignments = [
        Assignment(Course(track, model), Settings(**_given(options), style=style))
        for track, model, style in product(tracks, models, options.styles)
    ]
    rows = []
    status = 0
    with open_workers(options.workers, options.scheduler) as workers:
        for number, assignment in enumerate(assignments, 1):
            print(f"{number} of {len(assignments)}: {one_line(assignment.title)}", file=sys.stderr)
            row, status = _take_from_queue(assignment, options, workers)
            rows.append(row)
            if status:
                break
    if not any(row["driver"] for row in rows):
        raise InputError(f"nothing was trained; the first run was {rows[0]['note']}")
    return Report(rows, table_of(rows), status)


def _take_from_queue(assignment: Assignment, options: Namespace, workers: Workers) -> tuple[dict[str, Any], int]:
    """Its row of the report, and the exit status."""
    began = time.monotonic()
    row: dict[str, Any] = {
        "track": assignment.course.track.id,
        "car": assignment.course.model.id,
        "style": assignment.settings.style,
    }
    row |= dict.fromkeys(("driver", "generations", "baseline_s", "champion_s", "jump_m2", "note"))
    status = 0
    saved = _resumable(assignment) if options.resume else None
    driver = _finished_driver(saved, options)
    if driver:
        row["note"] = "already done"
    else:
        try:
            run = Run(replace(assignment, run_id=saved.id if saved else None), workers, options.shared)
        except InputError as error:
            return row | {"note": f"skipped: {error}"}, status
        verdict, status = _breed(run, options, began)
        driver = verdict.champion
        row["baseline_s"] = verdict.baseline_s
    if options.out:
        _export(driver, options.out / f"{file_stem(driver.track, driver.car, driver.style)}.json")
    row |= {"driver": driver.id, "generations": driver.generation, "champion_s": driver.mean_s}
    return row | {"jump_m2": driver.jump_m2}, status


def _finished_driver(saved: SavedRun | None, options: Namespace) -> Driver | None:
    """Of a run that was judged and, if only generations were asked for, has had enough of them."""
    if not (saved and saved.judged):
        return None
    if options.generations and not options.seconds and saved.generation < options.generations:
        return None
    return database().driver(driver_id(saved.id))


def _given(options: Namespace) -> dict[str, Any]:
    """The settings that the command line names."""
    values = {name: getattr(options, name, None) for name in Settings.__struct_fields__}
    if path := getattr(options, "fitness_file", None):
        values["fitness"] = path.name
    return {name: value for name, value in values.items() if value is not None}


def _origin(name: str | None, course: Course) -> Driver | np.ndarray | None:
    if name is None or name == RANDOM:
        return None
    if name != BEST_LAP:
        return find_driver(name, course)
    lap = best_lap(course)
    if lap is None:
        raise InputError(
            f"--from {BEST_LAP}: you have no valid lap of {course.track.id} in the {course.model.id} car; "
            "drive one first"
        )
    return lap


def _saved_run(course: Course, given: dict[str, Any]) -> SavedRun | None:
    for run in database().runs(course.track.id, course.model.id):
        if given.items() <= structs.asdict(run.settings).items():
            return run
    return None


def _resumable(assignment: Assignment) -> SavedRun | None:
    """The latest run with these very settings, unless the track or the car has changed since."""
    saved = _saved_run(assignment.course, structs.asdict(assignment.settings))
    return saved if saved and can_resume(assignment.course, database().checkpoint(saved.id)) else None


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
            print(f"Shared folder: {one_line(line)}", file=sys.stderr)


def _summary(run: Run, verdict: Verdict) -> dict[str, Any]:
    now = run.training.checkpoint
    champion = verdict.champion
    return {
        "driver": champion.id,
        "generations": len(now.history),
        "laps": now.laps,
        "simulated_s": now.simulated_s,
        "baseline_s": verdict.baseline_s,
        "champion_s": champion.mean_s,
        "jump_m2": champion.jump_m2,
        "migrants": len(run.arrivals),
        "stalled": is_stalled(now),
    }


class _Reserve:
    """The wall time to leave for one more generation, and for judging the champion after it."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._paces: deque[float] = deque(maxlen=_TIMED_GENERATIONS)  # wall seconds for each simulated second

    def note_generation(self, took_s: float, simulated_s: float, judging_s: float) -> None:
        """`took_s` is wall time, and the other two are simulated time.

        Starting workers, loading kernels or a stall can make one generation many times slower than the rest. Judging
        would multiply that again, so it goes by the median pace, and is not allowed for until there are two to compare.
        """
        self._paces.append(took_s / simulated_s)
        pace = median_low(self._paces)
        self.seconds = min(pace * simulated_s, took_s)
        if len(self._paces) > 1:
            self.seconds += pace * judging_s


def _evolve(run: Run, generations: float, deadline: float) -> None:
    training = run.training
    total = None if generations == math.inf else generations
    with tqdm(total=total, initial=training.generation, unit=" generations", leave=False, mininterval=0.5) as bar:
        reserve = _Reserve()
        while training.generation < generations:
            if training.generation and time.monotonic() + reserve.seconds >= deadline:
                break
            began = time.monotonic()
            simulated_before_s = training.checkpoint.simulated_s
            run.step()
            took_s = time.monotonic() - began
            reserve.note_generation(took_s, training.checkpoint.simulated_s - simulated_before_s, training.judging_s)
            note = ", not improving" if is_stalled(training.checkpoint) else ""
            bar.set_postfix_str(_latest_figures(training) + note, refresh=False)
            bar.update()


def _latest_figures(training: Training) -> str:
    last = training.checkpoint.history[-1]
    if training.settings.style == "stunt":
        return f"best {last.best_jump_m2:.2f} m2"
    return f"best {last.best_s or math.nan:.2f} s, baseline {training.checkpoint.baseline_s:.2f} s"


def _export(driver: Driver, path: Path | None) -> None:
    try:
        if path:
            write_file(path, to_json(driver))
    except InputError as error:
        raise InputError(f"{error}. The driver is still saved, as {driver.id}") from error
