"""The commands and their options."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ai.arena.population import DEFAULT_ENEMIES, GAMES, MAX_ENEMIES, MIN_ENEMIES, SELECTIONS
from ai.arena.scripted import STRATEGIES
from ai.fitness import RACING_STYLES, STYLES
from ai.genome import MAX_WAYPOINTS, MIN_WAYPOINTS
from ai.racecraft.school import ROUNDS
from ai.search import DEFAULT_POPULATION, MAX_POPULATION, MAX_SEED, METHODS, MIN_POPULATION, MUTATION_RANGE
from ai.trial import TIMED_LAPS
from ai.workers import MAX_WORKERS, WorkerLostError, cores
from assets.files import InputError
from game.cli import arena, breed, commands, drivers, importing, train
from game.cli.report import Report, one_line
from game.race.field import DIFFICULTIES, MAX_RIVALS
from game.race.race import MAX_LAPS
from game.storage.store import store
from game.storage.upkeep import tidy_data_folder
from physics.specs import DEFAULT_CAR, car_ids
from tracks.layout import MAX_WIDTH_M, MIN_WIDTH_M
from tracks.track import DEFAULT_TRACK, GRID_SLOTS, track_ids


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


def _folder(text: str) -> Path:
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)
    if not text or not os.path.isdir(path):  # noqa: PTH112 (accepts names too long to be a folder)
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder")
    return path


def _file_to_write(text: str) -> Path:
    """Refused now, and not after minutes of work."""
    if os.path.isdir(text or "."):  # noqa: PTH112 (accepts names too long to be a folder)
        raise argparse.ArgumentTypeError(f"{text!r}: that is a folder; name a file")
    return Path(text)


def _several(everything: Callable[[], Sequence[str]], only: Sequence[str] = ()) -> type[argparse.Action]:
    """Names with spaces or commas between them, or `all`."""

    class Several(argparse.Action):
        def __call__(self, _parser: Any, options: argparse.Namespace, values: Any, _flag: Any = None) -> None:
            names = [name.strip() for value in values for name in value.split(",") if name.strip()]
            names = [each for name in names or [""] for each in (everything() if name == "all" else [name])]
            if only and (unknown := [name for name in names if name not in only]):
                raise argparse.ArgumentError(self, f"{unknown[0]!r} is none of {', '.join(only)}, or all")
            setattr(options, self.dest, list(dict.fromkeys(names)))

    return Several


def _training_options(option: Callable[..., object]) -> None:
    option("--method", choices=METHODS, help="tuned (default), or classic: the article's")
    option("--generations", type=_between(1, 10**6), help="stop at this generation, resumed ones included")
    option("--seconds", type=_between(0.1, 10**7, float), help="stop after this wall time (default: 60 if no limit)")
    option("--population", type=_between(MIN_POPULATION, MAX_POPULATION), help=f"(default: {DEFAULT_POPULATION})")
    option("--seed", type=_between(0, MAX_SEED), help="(default: 0)")
    option("--workers", type=_between(1, MAX_WORKERS), default=cores(), help="processes (default: one for each core)")
    option("--mutation", type=_between(*MUTATION_RANGE, float), help="scales every change (default: 1)")
    option("--waypoints", type=_between(MIN_WAYPOINTS, MAX_WAYPOINTS), help="(default: as many as it starts with)")
    option("--scheduler", metavar="ADDRESS", help="drive the trials on this Dask cluster")
    option("--shared", type=_folder, metavar="FOLDER", help="take migrants from this folder, and publish to it")


def _arena_options(option: Callable[..., object]) -> None:
    option("--headless", action="store_true", help="play against a scripted player, with no window")
    option("--game", choices=GAMES, help=f"(default: {GAMES[0]})")
    option("--seconds", type=_between(1, 10**6, float), default=600, help="of time in the lot (default: 600)")
    option("--seed", type=_between(0, MAX_SEED), default=0, help="(default: 0)")
    option("--frozen", action="store_true", help="no evolution: a wreck comes back with the brain that it had")
    option("--player", choices=STRATEGIES, default=STRATEGIES[0], help="(default: %(default)s)")
    option("--enemies", type=_between(MIN_ENEMIES, MAX_ENEMIES), default=DEFAULT_ENEMIES, help="(default: %(default)s)")
    option("--selection", choices=SELECTIONS, default=SELECTIONS[0], help="the hunters' (default: %(default)s)")
    option("--car", default=DEFAULT_CAR, help="an id or a car file (default: %(default)s)")
    option("--from", dest="origin", type=Path, metavar="FILE", help="start from this population, not a random one")
    option("--keep", action="store_true", help="fast-forward the population that you meet in the game")
    option("--shared", type=_folder, metavar="FOLDER", help="with --keep, take migrants from here, and publish here")
    option(
        "--out", type=_file_to_write, metavar="FILE", help="write the population: after the match, or else the kept one"
    )
    option("--import", dest="adopted", type=Path, metavar="FILE", help="keep this population in place of yours")
    option("--reset", action="store_true", help="keep random brains in place of yours")


def _build() -> argparse.ArgumentParser:
    parser = _Parser(prog="evolap", description="A racing game whose rivals are bred. With no command, it opens.")
    choices = parser.add_subparsers(title="commands", dest="command", required=True)

    def command(
        name: str, run: Callable[..., Report], about: str, pair: bool = True, under: Any = choices
    ) -> Callable[..., object]:
        sub = under.add_parser(name, help=about, description=about)
        sub.set_defaults(run=run)
        sub.add_argument("--json", action="store_true", help="print one JSON value instead of a table")
        if pair:
            sub.add_argument("--track", default=DEFAULT_TRACK, help="an id or a track file (default: %(default)s)")
            sub.add_argument("--car", default=DEFAULT_CAR, help="an id or a car file (default: %(default)s)")
        return sub.add_argument

    seed, driver_help = _between(0, MAX_SEED), "baseline, a style, an id, a name or a driver file (default: balanced)"
    command("tracks", commands.tracks, "list the circuits", pair=False)
    option = command("cars", commands.cars, "measure the cars by driving them", pair=False)
    option("--car", help="only this id or car file")

    option = command("import", importing.import_circuit, "add a circuit to your tracks", pair=False)
    option("file", type=Path, metavar="FILE", help="centre-line CSV, GeoJSON, GPX, KML or a track file")
    option("--id", help="replaces a track of yours that has it (default: from the file's name)")
    option("--width", type=_between(MIN_WIDTH_M, MAX_WIDTH_M, float), help="metres, in place of the file's widths")
    option("--scale", type=_between(1e-6, 10**6, float), help="metres in one of the file's units")
    option("--reverse", action="store_true", help="drive it the other way round")
    option("--pick", metavar="NAME", help="one line of a map file that has several, by name or number")

    option = command("train", train.train, "breed a driver")
    option("--style", choices=STYLES, help="what counts: the worst lap, the mean (default), the best, or jumps")
    _training_options(option)
    option("--from", dest="origin", metavar="DRIVER", help=f"start from a driver, or from your own {train.BEST_LAP}")
    option("--resume", action="store_true", help="go on with the latest saved run that fits the options given")
    option("--out", type=_file_to_write, metavar="FILE", help="also write the champion as a driver file")

    option = command("queue", train.queue, "breed a driver for each of many tracks, cars and styles", pair=False)
    for name, action, default, about in (
        ("tracks", _several(track_ids), DEFAULT_TRACK, "ids, track files or all"),
        ("cars", _several(car_ids), DEFAULT_CAR, "ids, car files or all"),
        ("styles", _several(lambda: RACING_STYLES, STYLES), "balanced", "all means the three that race"),
    ):
        option(f"--{name}", nargs="+", action=action, default=[default], help=f"{about} (default: {default})")
    _training_options(option)
    option("--resume", action="store_true", help="skip the runs that are done, and go on with one that was cut short")
    option("--out", type=Path, metavar="FOLDER", help="also write each champion there as a driver file")

    about = "list, export, import, rename and delete drivers"
    library = choices.add_parser("drivers", help=about, description=about).add_subparsers(dest="action", required=True)
    option = command("list", drivers.list_drivers, "list your drivers", False, library)
    option("--track", help="only this id or track file")
    option("--car", help="only this id or car file")
    option("--shipped", action="store_true", help="the shipped drivers too")
    option = command("export", drivers.export, "write a driver file", True, library)
    option("driver", help="one of your drivers' ids; or, for the track and car, baseline, a style, an id or a name")
    option("--out", type=_file_to_write, metavar="FILE", required=True)
    option = command("import", drivers.import_files, "drive the drivers in some files, and keep them", True, library)
    option("files", type=Path, nargs="+", metavar="FILE", help="--track and --car serve for one that names none")
    option = command("rename", drivers.rename, "name one of your drivers", False, library)
    option("driver", help="its id")
    option("name")
    option = command("delete", drivers.delete, "delete one of your drivers, with its run", False, library)
    option("driver", help="its id")

    option = command("history", drivers.history, "a run's best and mean for each generation, as CSV", pair=False)
    option("driver", help="the id of a driver trained here, such as run-1")
    option("--out", type=_file_to_write, metavar="FILE.csv", help="(default: standard output)")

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

    _arena_options(command("arena", arena.arena, "evolve the arena's enemies, and look after them", pair=False))

    option = command("plot", commands.plot, "draw a driver's waypoints and line as a PNG")
    option("--driver", default="balanced", help=driver_help)
    option("--against", metavar="DRIVER", help="compare with this driver: one corner, speeds and time gained")
    option("--corner", type=_between(1, 1000), help="only this corner, counted from the start line")
    option("--units", choices=("mph", "km/h"), default="mph")
    option("--out", type=_file_to_write, metavar="FILE.png", required=True)

    option = command("breed", breed.breed, "breed a field of rivals for every shipped track and car", pair=False)
    option("--out", type=Path, metavar="FOLDER", required=True, help="files there that are up to date are kept")
    option("--workers", type=_between(1, MAX_WORKERS), default=cores())
    option("--scheduler", metavar="ADDRESS", help="breed on this Dask cluster")

    option = command("school", breed.breed_racecraft, "breed the rivals' racecraft in traffic", pair=False)
    option("--out", type=_file_to_write, metavar="FILE", required=True)
    option("--rounds", type=_between(1, 10_000), default=ROUNDS, help="of 48 short races (default: %(default)s)")
    option("--seed", type=seed, default=0)
    option("--workers", type=_between(1, MAX_WORKERS), default=cores())
    option("--scheduler", metavar="ADDRESS", help="race on this Dask cluster")
    return parser


def run_command(arguments: Sequence[str]) -> int:
    options = _build().parse_args(arguments, argparse.Namespace(began=time.monotonic()))
    try:
        tidy_data_folder()
        report = options.run(options)
    except WorkerLostError as error:
        print(
            f"evolap: {error}. What was finished is saved: run it again (`train` and `queue` with --resume).",
            file=sys.stderr,
        )
        return 1
    finally:
        for message in store().take_messages():
            print(f"evolap: {one_line(message)}", file=sys.stderr)
    if options.json:
        print(json.dumps(report.data, allow_nan=False))
    elif report.text:
        encoding = sys.stdout.encoding or "utf-8"
        print(report.text.encode(encoding, "replace").decode(encoding))
    return report.status
