"""The commands and their options."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from ai.fitness import STYLES
from ai.genome import MAX_WAYPOINTS, MIN_WAYPOINTS
from ai.search import DEFAULT_POPULATION, MAX_POPULATION, MAX_SEED, METHODS, MIN_POPULATION, MUTATION_RANGE
from ai.trial import TIMED_LAPS
from ai.workers import MAX_WORKERS, WorkerLostError, cores
from assets.files import InputError
from game.cli import breed, commands, train
from game.cli.report import Report
from game.race.field import DIFFICULTIES, MAX_RIVALS
from game.race.race import MAX_LAPS
from physics.specs import DEFAULT_CAR
from tracks.track import DEFAULT_TRACK, GRID_SLOTS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _between(low: float, high: float, kind: type = int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        noun = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"{text!r} is not a {noun} from {low} to {high}")

    return parse


def _difficulty(text: str) -> str:
    return {str(level): name for level, name in enumerate(DIFFICULTIES, 1)}.get(text, text.lower())


def _build() -> argparse.ArgumentParser:
    parser = _Parser(prog="evolap", description="A racing game whose rivals are bred. With no command, it opens.")
    choices = parser.add_subparsers(title="commands", dest="command", required=True)

    def command(name: str, run: Callable[..., Report], about: str, pair: bool = True) -> Callable[..., object]:
        sub = choices.add_parser(name, help=about, description=about)
        sub.set_defaults(run=run)
        sub.add_argument("--json", action="store_true", help="print one JSON value instead of a table")
        if pair:
            sub.add_argument("--track", default=DEFAULT_TRACK, help="an id or a track file (default: %(default)s)")
            sub.add_argument("--car", default=DEFAULT_CAR, help="an id or a car file (default: %(default)s)")
        return sub.add_argument

    seed, driver_help = _between(0, MAX_SEED), "baseline, a style, a driver's id or a driver file (default: balanced)"
    command("tracks", commands.tracks, "list the circuits", pair=False)
    option = command("cars", commands.cars, "measure the cars by driving them", pair=False)
    option("--car", help="only this id or car file")

    option = command("train", train.train, "breed a driver")
    option("--style", choices=STYLES, help="which lap counts: the worst, the mean (default) or the best")
    option("--method", choices=METHODS, help="tuned (default), or classic: the article's")
    option("--generations", type=_between(1, 10**6), help="stop at this generation, resumed ones included")
    option("--seconds", type=_between(0.1, 10**7, float), help="stop after this wall time (default: 60 if no limit)")
    option("--population", type=_between(MIN_POPULATION, MAX_POPULATION), help=f"(default: {DEFAULT_POPULATION})")
    option("--seed", type=seed, help="(default: 0)")
    option("--workers", type=_between(1, MAX_WORKERS), default=cores(), help="processes (default: one for each core)")
    option("--mutation", type=_between(*MUTATION_RANGE, float), help="scales every change (default: 1)")
    option("--waypoints", type=_between(MIN_WAYPOINTS, MAX_WAYPOINTS), help="(default: as many as the baseline has)")
    option("--scheduler", metavar="ADDRESS", help="drive the trials on this Dask cluster")
    option("--resume", action="store_true", help="go on with the latest saved run that fits the options given")
    option("--out", type=Path, metavar="FILE", help="also write the champion as a driver file")

    option = command("evaluate", commands.evaluate, "time a driver alone on the track")
    option("--driver", default="balanced", help=driver_help)
    option("--laps", type=_between(1, 1000), default=TIMED_LAPS, help="timed laps, after a discarded one (default: 10)")
    option("--seed", type=seed, default=0, help="picks the conditions (default: 0)")

    option = command("race", commands.race, "race, in the window or headless")
    option("--headless", action="store_true", help="rivals only, with no window")
    option("--rivals", type=_between(0, GRID_SLOTS), default=MAX_RIVALS, help="up to 11, or 12 headless (default: 11)")
    option("--laps", type=_between(1, MAX_LAPS), default=3, help="(default: 3)")
    option("--difficulty", type=_difficulty, choices=list(DIFFICULTIES), help="or 1 to 5 (default headless: champion)")
    option("--seed", type=seed, default=0, help="orders the grid (default: 0)")

    option = command("plot", commands.plot, "draw a driver's waypoints and line as a PNG")
    option("--driver", default="balanced", help=driver_help)
    option("--corner", type=_between(1, 1000), help="only this corner, counted from the start line")
    option("--units", choices=("mph", "km/h"), default="mph")
    option("--out", type=Path, metavar="FILE.png", required=True)

    option = command("breed", breed.breed, "breed a field of rivals for every shipped track and car", pair=False)
    option("--out", type=Path, metavar="FOLDER", required=True, help="files there that are up to date are kept")
    option("--workers", type=_between(1, MAX_WORKERS), default=cores())
    option("--scheduler", metavar="ADDRESS", help="breed on this Dask cluster")
    return parser


def run_command(arguments: Sequence[str]) -> int:
    options = _build().parse_args(arguments, argparse.Namespace(began=time.monotonic()))
    try:
        report = options.run(options)
    except WorkerLostError as error:
        print(f"evolap: {error}. What was finished is saved: run it again (`train` with --resume).", file=sys.stderr)
        return 1
    if options.json:
        print(json.dumps(report.data, allow_nan=False))
    elif report.text:
        encoding = sys.stdout.encoding or "utf-8"
        print(report.text.encode(encoding, "replace").decode(encoding))
    return report.status
