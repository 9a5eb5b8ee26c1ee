"""The commands that breed drivers: one, or a queue of them."""

import math
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import structs
from tqdm import tqdm

from ai.brains.brain import METHOD as BRAIN_METHOD
from ai.library import Driver
from ai.own_fitness import OwnFitness
from ai.runs.checkpoint import can_resume, is_stalled
from ai.runs.training import Verdict
from ai.search.method import Settings
from assets.files import InputError, fingerprint, to_json, write_file
from game.cli.assignments import given_settings, named_search_file, new_assignment, refuse_unused_settings
from game.cli.course import chosen_course
from game.cli.grow import grow
from game.cli.report import INTERRUPTED, Report, one_line, table_of, warn
from game.cli.running import generations_bar, training_workers
from game.online import require_libraries
from game.storage.database import SavedRun, database, driver_id
from game.storage.exchange import file_stem
from game.storage.names import name_of
from game.storage.shared import Shared
from game.storage.upkeep import carry_over
from game.training.queue import Evolving, Judged, RunQueue, Skipped, Starting
from game.training.run import STALLED, Assignment, Run, describe
from physics.course import Course
from physics.specs import load_car
from physics.state import STOCK
from tracks.track import load_track

DEFAULT_SECONDS = 60.0
_QUEUE_COLUMNS = ("driver", "generations", "baseline_s", "champion_s", "jump_m2", "note")


def train(options: Namespace) -> Report:
    if options.method == BRAIN_METHOD:
        return grow(options, _seconds(options))
    if options.tracks:
        raise InputError(f"--tracks needs --method {BRAIN_METHOD}: waypoints know one track, so give --track")
    course = chosen_course(options)
    assignment = _to_resume(options, course) if options.resume else new_assignment(options, course)
    if options.fitness_file:
        measure = OwnFitness(options.fitness_file)
        assignment = replace(assignment, measure=measure, fitness_digest=_digest_of_code(options.fitness_file))
    assignment = replace(assignment, search_file=named_search_file(options.method, given_settings(options)))
    ((ending, status),) = _work_through([assignment], options)
    if isinstance(ending, Skipped):
        raise ending.error
    run, verdict = ending
    _export(verdict.champion, options.out)
    data = _summary(run, verdict)
    text = table_of([data])
    data["setup"] = structs.asdict(verdict.champion.setup)
    if verdict.champion.setup != STOCK:
        text += f"\nIts set-up: {verdict.champion.setup}."
    if not status:
        text += f"\nThe champion, on conditions that it never trained on: {describe(verdict)}."
        text += f"\nIn the game, {verdict.champion.id} is called {name_of(verdict.champion)}."
    if data["stalled"]:
        text += f"\n{STALLED}"
    return Report(data, text, status)


def _digest_of_code(script: Path) -> str:
    """A digest of a Python file that has just been run, and of the modules beside it that it imported."""
    folder = script.absolute().parent
    modules = (module for name, module in list(sys.modules.items()) if not name.startswith("__"))
    paths = {Path(file) for module in modules if (file := getattr(module, "__dict__", {}).get("__file__"))}
    return fingerprint(*(path.read_bytes() for path in sorted(paths) if path.parent == folder and path.is_file()))


def _to_resume(options: Namespace, course: Course) -> Assignment:
    if options.origin:
        raise InputError("--from starts a new run, so it cannot go with --resume")
    given = given_settings(options)
    saved = _saved_run(course, given)
    if not saved:
        pair = f"--track {course.track.id} --car {course.model.id}"
        wanted = "".join(f" --{name} {value}" for name, value in given.items())
        raise InputError(f"--resume: no saved run for {pair}{wanted}")
    return Assignment(course, saved.settings, saved.id)


def queue(options: Namespace) -> Report:
    refuse_unused_settings(given_settings(options), options.method)
    tracks = [load_track(name) for name in options.tracks]
    models = [load_car(name) for name in options.cars]
    for track in tracks:
        carry_over(track.layout, models)
    rows = []
    to_train: list[Assignment] = []
    unfilled = []
    for track, model, style in product(tracks, models, options.styles):
        row: dict[str, Any] = {"track": track.id, "car": model.id, "style": style} | dict.fromkeys(_QUEUE_COLUMNS)
        rows.append(row)
        assignment = Assignment(Course(track, model), Settings(**given_settings(options), style=style))
        saved = _resumable(assignment) if options.resume else None
        if driver := _finished_driver(saved, options):
            row |= _export_from_queue(driver, options.out) | {"note": "already done"}
        else:
            file = named_search_file(options.method, () if to_train else given_settings(options))
            to_train.append(replace(assignment, run_id=saved.id if saved else None, search_file=file))
            unfilled.append(row)
    status = 0
    for ending, status_so_far in _work_through(to_train, options):
        row, status = unfilled.pop(0), status_so_far
        if isinstance(ending, Skipped):
            row["note"] = f"skipped: {ending.error}"
        else:
            row |= _export_from_queue(ending.verdict.champion, options.out) | {"baseline_s": ending.verdict.baseline_s}
    reached = [row for row in rows if row["driver"] or row["note"]]
    if not any(row["driver"] for row in reached):
        raise InputError(f"nothing was trained; the first run was {reached[0]['note']}")
    return Report(reached, table_of(reached), status)


def _export_from_queue(driver: Driver, folder: Path | None) -> dict[str, Any]:
    """Returns the driver's part of the report."""
    _export(driver, folder and folder / f"{file_stem(driver.track, driver.car, driver.style)}.json")
    return {
        "driver": driver.id,
        "generations": driver.generation,
        "champion_s": driver.mean_s,
        "jump_m2": driver.jump_m2,
    }


def _finished_driver(saved: SavedRun | None, options: Namespace) -> Driver | None:
    """The driver of a saved run that needs no more training.

    Such a run was judged, and has had enough generations if those are the only limit.
    """
    if not (saved and saved.judged):
        return None
    if options.generations and not options.seconds and saved.generation < options.generations:
        return None
    return database().driver(driver_id(saved.id))


def _saved_run(course: Course, given: dict[str, Any]) -> SavedRun | None:
    for run in database().runs(course.track.id, course.model.id):
        if given.items() <= structs.asdict(run.settings).items():
            return run
    return None


def _resumable(assignment: Assignment) -> SavedRun | None:
    """The latest run with these very settings, unless the track or the car has changed since."""
    saved = _saved_run(assignment.course, structs.asdict(assignment.settings))
    return saved if saved and can_resume(assignment.course, database().checkpoint(saved.id)) else None


def _seconds(options: Namespace) -> float:
    return options.seconds or (math.inf if options.generations else DEFAULT_SECONDS)


def _pool_of(options: Namespace) -> AbstractContextManager[Shared | None]:
    if bool(options.pool) != bool(options.code) or (options.pool and options.shared):
        raise InputError("--pool and --code go together, and cannot go with --shared")
    if not options.pool:
        return nullcontext(options.shared)
    require_libraries()
    from game.cli.online import pooling

    return pooling(options.pool, options.code)


def _work_through(assignments: list[Assignment], options: Namespace) -> Iterator[tuple[Judged | Skipped, int]]:
    """How each run ended, and the exit status so far. A run that Ctrl-C ends has no times, and is the last."""
    if not assignments:
        return
    generations = options.generations or math.inf
    seconds = _seconds(options)
    limited = [replace(each, seconds=seconds, generations=generations) for each in assignments]
    began = options.began
    with training_workers(options) as workers, _pool_of(options) as shared, ExitStack() as one_run:
        runs = RunQueue(limited, shared)
        try:
            for event in runs.work(workers):
                match event:
                    case Starting(assignment) if len(assignments) > 1:
                        place = f"{len(runs.results) + 1} of {len(assignments)}"
                        print(f"{place}: {one_line(assignment.title)}", file=sys.stderr)
                    case Evolving(run, None):
                        runs.spent_s = time.monotonic() - began  # a command's time includes its start
                        bar = one_run.enter_context(_reporting_on(run, options))
                    case Evolving(run):
                        bar.set_postfix_str(_latest_figures(run), refresh=False)
                        bar.update()
                    case Judged() | Skipped():
                        one_run.close()
                        yield event, 0
                        began = time.monotonic()
        except KeyboardInterrupt:
            if not (runs.run and runs.run.generation):
                raise
            one_run.close()
            leader = runs.run.save(runs.run.leader())
            print(f"Saved at generation {leader.generation}. Go on with --resume.", file=sys.stderr)
            yield Judged(runs.run, Verdict(leader, None)), INTERRUPTED


@contextmanager
def _reporting_on(run: Run, options: Namespace) -> Iterator[tqdm]:
    """A progress bar, with what the user should know before and after it."""
    if run.fitness_has_changed:
        warn(
            f"{run.settings.fitness} has changed since it scored generation {run.generation}. "
            "The run goes on under the new fitness, so its earlier generations were bred for another goal"
        )
    if run.settings.search_file and run.generation:
        warn(f"{run.settings.search_file} begins anew from the run's leader, since a search's own state is not saved")
    try:
        with generations_bar(run.generation, options.generations) as bar:
            yield bar
    finally:
        source = "Pool" if options.pool else "Shared folder"
        for line in [*run.problems, *(f"{name} took the lead at generation {at}" for at, name in run.arrivals)]:
            print(f"{source}: {one_line(line)}", file=sys.stderr)


def _summary(run: Run, verdict: Verdict) -> dict[str, Any]:
    now = run.checkpoint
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


def _latest_figures(run: Run) -> str:
    last = run.checkpoint.history[-1]
    note = ", not improving" if is_stalled(run.checkpoint) else ""
    if run.settings.style == "stunt":
        return f"best {last.best_jump_m2:.2f} m2{note}"
    best = f"best {last.best_s:.2f} s" if last.best_s else "no valid lap yet"
    return f"{best}, baseline {run.checkpoint.baseline_s:.2f} s{note}"


def _export(driver: Driver, path: Path | None) -> None:
    try:
        if path:
            write_file(path, to_json(driver))
    except InputError as error:
        raise InputError(f"{error}. The driver is still saved, as {driver.id}") from error
