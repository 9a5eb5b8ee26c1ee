"""Turning the options of `train`, `queue` and `experiment` into an `Assignment`."""

from argparse import Namespace
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from ai.brains.brain import METHOD as BRAIN_METHOD
from ai.library import Driver
from ai.search.method import METHODS, ONLY_FOR_CLASSIC, Settings
from ai.search.search_file import OPTIONAL_SETTINGS, SearchFile, find_search_file
from assets.files import InputError
from game.cli.report import warn
from game.race.laps.records import best_lap
from game.storage.drivers import find_driver
from game.training.run import Assignment
from physics.course import Course

BEST_LAP, RANDOM = "best-lap", "random"


def named_search_file(method: str | None, given: Collection[str] = ()) -> SearchFile | None:
    """Run the file that `--method` names, if it names one. Warn of each `given` setting that the file cannot obey."""
    if method is None or method in METHODS:
        return None
    if method == BRAIN_METHOD:
        raise InputError(f"--method {BRAIN_METHOD} only works in `train`")
    file = SearchFile(find_search_file(method))
    for name in OPTIONAL_SETTINGS:
        if name in given and name not in file.takes:
            warn(f"--{name} does not reach {file.path.name}, whose `Search` has no parameter called `{name}`")
    return file


def new_assignment(options: Namespace, course: Course, varied: str = "") -> Assignment:
    """A new run, as the options describe it. `varied` names a setting that an experiment will replace."""
    given = given_settings(options)
    if varied in ONLY_FOR_CLASSIC:
        given.setdefault("method", "classic")
    refuse_unused_settings(given | {varied: None}, "classic" if varied == "method" else given.get("method"))
    origin = _origin(options.origin, course)
    if isinstance(origin, Driver) and not {"weights", "fitness"} & set(given):
        given.setdefault("style", origin.style)
    return Assignment(course, Settings(**given, from_random=options.origin == RANDOM), origin=origin)


def refuse_unused_settings(given: dict[str, Any], method: str | None) -> None:
    is_file = method not in (None, *METHODS)
    for name in ONLY_FOR_CLASSIC:
        if name in given and method != "classic":
            reason = f"{method} picks its own parents" if is_file else "tuned has one parent, and no crossover"
            raise InputError(f"--{name} needs --method classic: {reason}")
    if is_file and given.get("setup", "keep") != "keep":
        raise InputError(f"--setup evolve needs a built-in method: {method} breeds only waypoints")
    if len(goals := [name for name in ("fitness", "weights", "style") if name in given]) > 1:
        raise InputError(f"--{goals[0]} takes the place of --{goals[1]}: give one of them")


def given_settings(options: Namespace) -> dict[str, Any]:
    """The settings that the command line names."""
    values = {name: getattr(options, name, None) for name in Settings.__struct_fields__}
    if path := getattr(options, "fitness_file", None):
        values["fitness"] = path.name
    if options.method:
        values["method"] = Path(options.method).name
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
