"""The command that varies one setting."""

import math
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ai.parallel.cluster import open_workers
from ai.runs.experiment import DEFAULT_TOTAL_LAPS, Budget, Experiment, RunResult
from assets.files import InputError, write_file
from game.cli.assignments import named_search_file, new_assignment
from game.cli.course import chosen_course
from game.cli.report import Report, table_of
from game.launch import require_pygame_ce
from game.printing import FORMATS, require_matplotlib
from game.storage.exchange import exports_folder, unused_stem
from game.training.experiments import experiment_stem
from game.training.run import starting_genome


def experiment(options: Namespace) -> Report:
    """The files are written after every run, so an experiment that is cut short leaves its results so far."""
    folder = options.out or exports_folder()
    name, values = options.vary
    if getattr(options, name) is not None:
        raise InputError(f"--{name} is the setting that --vary changes: leave it out")
    course = chosen_course(options)
    assignment = new_assignment(options, course, name)
    search_files = _search_files(options, assignment.settings.method)
    if options.printed:
        require_matplotlib()
    require_pygame_ce()
    from game.drawing.curves import write_curves

    results: list[RunResult] = []
    with open_workers(options.workers, options.scheduler) as workers:
        start = starting_genome(assignment, workers)
        plan = Experiment(
            course, assignment.settings, name, values, options.seeds, _budget(options), start, search_files
        )
        stem = unused_stem(folder, experiment_stem(plan), ".csv", ".png", *(f".{each}" for each in FORMATS))
        for result in tqdm(plan.results(workers), total=len(plan.runs), unit=" runs", leave=False):
            results.append(result)
            write_curves(folder / stem, plan, results)
            if options.printed:
                _print_curves(folder / f"{stem}.{options.printed}", plan, results)
    results.sort(key=lambda result: values.index(result.value))
    rows = [
        {key: getattr(result, key) for key in ("value", "seed", "champion_s", "valid_share", "baseline_s", "laps")}
        for result in results
    ]
    suffixes = f".csv, .png and .{options.printed}" if options.printed else ".csv and .png"
    return Report(rows, f"{table_of(rows)}\nWrote {folder / stem}{suffixes}")


def _print_curves(path: Path, plan: Experiment, results: list[RunResult]) -> None:
    from game.printing.curves import curves_figure

    write_file(path, curves_figure(plan, results, path.suffix.removeprefix(".")))


def _search_files(options: Namespace, method: str) -> dict[str, Path]:
    """The paths of the methods that are files. Each file is run once here, so that a broken one wastes no breeding."""
    varied, values = options.vary
    as_typed = {value: value for value in values} if varied == "method" else {method: options.method}
    given = {varied, *(name for name, value in vars(options).items() if value is not None)}
    files = {name: named_search_file(typed, given) for name, typed in as_typed.items()}
    return {name: file.path for name, file in files.items() if file}


def _budget(options: Namespace) -> Budget:
    limits = options.total_laps, options.generations, options.seconds
    return Budget(*(limit or math.inf for limit in limits)) if any(limits) else Budget(DEFAULT_TOTAL_LAPS)
