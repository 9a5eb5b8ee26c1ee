"""The list of commands, and running one. `game.cli.options` has the options that several share."""

import argparse
import io
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ai.arena.population import DEFAULT_ENEMIES, DEFAULT_LOT, GAMES, MAX_ENEMIES, MIN_ENEMIES, SELECTIONS
from ai.arena.scripted import STRATEGIES
from ai.library import MAX_NAME
from ai.parallel.workers import WorkerLostError
from ai.racecraft.school import ROUNDS
from ai.runs.article import CASES, DEFAULT_SECONDS
from ai.runs.experiment import DEFAULT_TOTAL_LAPS, MOST_SEEDS, MOST_VALUES
from ai.trials.fitness import RACING_STYLES, STYLES
from ai.trials.trial_step import TIMED_LAPS
from assets.files import InputError
from game import printing
from game.arena.lots import PLANS
from game.cli import (
    arena,
    article,
    breed,
    drivers,
    evaluate,
    experiment,
    film,
    importing,
    listing,
    plot,
    racing,
    sharing,
    telemetry,
    tournament,
    train,
    values,
)
from game.cli.options import (
    CAR_HELP,
    CODE,
    SEED,
    SETTINGS,
    TRACK_HELP,
    AddOption,
    add_command,
    goal_options,
    race_options,
    search_options,
    training_options,
    weather_options,
    worker_options,
    workers_option,
)
from game.cli.outputs import guarding_outputs
from game.cli.report import Report, warn
from game.online import require_libraries
from game.online.addresses import USUAL_PORT
from game.race import pit_school
from game.race.field.grid import MAX_RIVALS
from game.race.field.levels import DEFAULT_DIFFICULTY
from game.race.plan import MAX_LAPS
from game.storage.identity import LONGEST_NAME
from game.storage.store import store
from game.storage.upkeep import tidy_data_folder
from game.version import VERSION
from physics.specs import DEFAULT_CAR, car_ids
from tracks.layout import MAX_WIDTH_M, MIN_WIDTH_M
from tracks.track import DEFAULT_TRACK, GRID_SLOTS, track_ids

_DRIVER_HELP = "baseline, a style, brain, an id, a name, a driver file or a .py bot (default: balanced)"
_TELEMETRY_HELP = "also write what each car did, 20 times a second"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _arena_options(option: AddOption) -> None:
    option("--headless", action="store_true", help="play against a scripted player, with no window")
    option("--game", choices=GAMES, help=f"(default: {GAMES[0]})")
    option("--lot", choices=list(PLANS), default=DEFAULT_LOT, help="where it is played (default: %(default)s)")
    option("--seconds", type=values.between(1, 10**6, float), default=600, help="of time in the lot (default: 600)")
    option("--seed", type=SEED, default=0, help="(default: 0)")
    option("--frozen", action="store_true", help="no evolution: a wreck comes back with the brain that it had")
    option("--player", choices=STRATEGIES, default=STRATEGIES[0], help="(default: %(default)s)")
    enemies = values.between(MIN_ENEMIES, MAX_ENEMIES)
    option("--enemies", type=enemies, default=DEFAULT_ENEMIES, help="(default: %(default)s)")
    option("--selection", choices=SELECTIONS, default=SELECTIONS[0], help="the hunters' (default: %(default)s)")
    option("--car", default=DEFAULT_CAR, help=CAR_HELP)
    option("--from", dest="origin", type=Path, metavar="FILE", help="start from this population, not a random one")
    option("--keep", action="store_true", help="fast-forward the population that you meet in the game")
    option(
        "--shared", type=values.folder, metavar="FOLDER", help="with --keep, take migrants from here, and publish here"
    )
    option("--out", type=Path, metavar="FILE", help="write the population: after the match, or else the kept one")
    option("--import", dest="adopted", type=Path, metavar="FILE", help="keep this population in place of yours")
    option("--reset", action="store_true", help="keep random brains in place of yours")


def _add_tracks_and_cars(group: Any) -> None:
    add_command(group, "tracks", listing.tracks, "list the circuits", pair=False)
    option = add_command(group, "cars", listing.cars, "measure the cars by driving them", pair=False)
    option("--car", help="only this id or car file")

    option = add_command(group, "import", importing.import_circuit, "add a circuit to your tracks", pair=False)
    option("file", type=Path, metavar="FILE", help="CSV, GeoJSON, OpenStreetMap, GPX, KML, SVG, NumPy or a track file")
    option("--id", help="replaces a track of yours that has it (default: from the file's name)")
    option(
        "--width", type=values.between(MIN_WIDTH_M, MAX_WIDTH_M, float), help="metres, in place of the file's widths"
    )
    option("--scale", type=values.between(1e-6, 10**6, float), help="metres in one of the file's units")
    option("--reverse", action="store_true", help="drive it the other way round")
    option("--pick", metavar="NAME", help="one line or loop of a map or a drawing, by name or number")


def _add_training(group: Any) -> None:
    option = add_command(group, "train", train.train, "breed a driver")
    goal_options(option)
    option(
        "--fitness", dest="fitness_file", type=Path, metavar="FILE.py", help="its `fitness(trial)`: higher is fitter"
    )
    training_options(option)
    about = "for --method brain: the ids or files of the tracks to grow on (default: a mix of its own)"
    option("--tracks", nargs="+", action=values.several(track_ids), help=about)
    option("--resume", action="store_true", help="go on with the latest saved run that fits the options given")
    option("--out", type=Path, metavar="FILE", help="also write the champion as a driver file")

    option = add_command(
        group, "queue", train.queue, "breed a driver for each of many tracks, cars and styles", pair=False
    )
    for name, action, default, about in (
        ("tracks", values.several(track_ids), DEFAULT_TRACK, "ids, track files or all"),
        ("cars", values.several(car_ids), DEFAULT_CAR, "ids, car files or all"),
        ("styles", values.several(lambda: RACING_STYLES, STYLES), "balanced", "all means the three that race"),
    ):
        option(f"--{name}", nargs="+", action=action, default=[default], help=f"{about} (default: {default})")
    training_options(option)
    option("--resume", action="store_true", help="skip the runs that are done, and go on with one that was cut short")
    option("--out", type=Path, metavar="FOLDER", help="also write each champion there as a driver file")


def _add_studying(group: Any) -> None:
    option = add_command(group, "experiment", experiment.experiment, "vary one setting over several seeds, and compare")
    readers = {name: read for name, (read, _) in SETTINGS.items()} | {"style": values.one_of(STYLES)}
    varied = values.varied(readers, MOST_VALUES)
    option("--vary", type=varied, required=True, metavar="NAME=A,B,...", help=f"one of {', '.join(readers)}")
    option("--seeds", type=values.between(1, MOST_SEEDS), default=3, help="from --seed up (default: %(default)s)")
    option(
        "--total-laps",
        type=values.between(1, 10**9),
        help=f"stop a run after it has driven so many (default: {DEFAULT_TOTAL_LAPS} if no limit)",
    )
    goal_options(option)
    search_options(option, "on one core")
    option("--out", type=Path, metavar="FOLDER", help="for a CSV and a PNG (default: the exports folder)")
    option("--print", dest="printed", choices=printing.FORMATS, help="also write the chart in this format, for print")

    about = "breed by the article's algorithm on its cases, and write its table and figures"
    option = add_command(group, "article", article.article, about, pair=False)
    about = f"for each of its {len(CASES)} runs (default: {DEFAULT_SECONDS} if no limit)"
    option("--seconds", type=values.between(0.1, 10**7, float), help=about)
    option("--generations", type=values.between(1, 10**6), help="stop each run at this generation")
    option("--seed", type=SEED, default=0, help="(default: 0)")
    option("--units", choices=("mph", "km/h"), default="mph")
    option("--out", type=Path, metavar="FOLDER", help="(default: a new one in the exports folder)")
    workers_option(option)

    option = add_command(
        group, "film", film.film, "make a GIF of a run's generations, or of part of a replay", pair=False
    )
    option("source", metavar="RUN|REPLAY", help="a run's id, such as run-1; or a replay's file or name")
    option("--out", type=Path, metavar="FILE.gif", required=True)
    option("--track", help="of a run: its track's file, if it was trained on one")
    option("--car", help="of a run: its car's file, if it was trained with one")
    option("--start", type=values.between(0, 10**6, float), default=0, help="of a replay: seconds in (default: 0)")
    option("--seconds", type=values.between(0.1, 60, float), help="of a replay: for so long (default: 10)")
    option("--highlights", action="store_true", help="of a replay: its best 20 s, in place of --start and --seconds")


def _add_library(group: Any) -> None:
    about = "list, export, import, rename and delete drivers"
    library = group.add_parser("drivers", help=about, description=about).add_subparsers(dest="action", required=True)
    option = add_command(library, "list", drivers.list_drivers, "list your drivers", pair=False)
    option("--track", help="only this id or track file")
    option("--car", help="only this id or car file")
    option("--shipped", action="store_true", help="the shipped drivers too")
    option = add_command(library, "export", drivers.export, "write a driver file")
    option("driver", help="one of your drivers' ids; or, for the track and car, baseline, a style, an id or a name")
    option("--out", type=Path, metavar="FILE", required=True)
    option = add_command(library, "import", drivers.import_files, "drive the drivers in some files, and keep them")
    option("files", type=Path, nargs="+", metavar="FILE", help="--track and --car serve for one that names none")
    option = add_command(library, "rename", drivers.rename, "name one of your drivers", pair=False)
    option("driver", help="its id")
    option("name")
    option = add_command(library, "delete", drivers.delete, "delete one of your drivers, with its run", pair=False)
    option("driver", help="its id")

    option = add_command(
        group, "history", drivers.history, "a run's best and mean for each generation, as CSV", pair=False
    )
    option("driver", help="the id of a driver trained here, such as run-1")
    option("--out", type=Path, metavar="FILE.csv", help="(default: standard output)")


def _add_driving(group: Any) -> None:
    option = add_command(group, "evaluate", evaluate.evaluate, "time a driver alone on the track")
    option("--driver", default="balanced", help=_DRIVER_HELP)
    option(
        "--laps",
        type=values.between(1, 1000),
        default=TIMED_LAPS,
        help="timed laps, after a discarded one (default: 10)",
    )
    weather_options(option)
    option("--seed", type=SEED, default=0, help="picks the dust and the start (default: 0)")
    option("--telemetry", type=Path, metavar="FILE.csv", help=_TELEMETRY_HELP)

    option = add_command(group, "race", racing.race, "race, in the window or headless", pair=False)
    option("--track", default=DEFAULT_TRACK, help=TRACK_HELP)
    option(
        "--car", help=f"an id or a car file (default: {DEFAULT_CAR}, or the one that each of --drivers was bred for)"
    )
    option("--headless", action="store_true", help="rivals only, with no window")
    in_order = {"type": values.in_order, "action": "extend", "default": [], "metavar": "A,B,..."}
    option("--drivers", **in_order, help="from pole back: each is baseline, a style, an id, a name, a file or a bot")
    option("--cars", **in_order, help="ids or car files, dealt to the grid in turn")
    option(
        "--rivals",
        type=values.between(0, GRID_SLOTS),
        help="up to 11, or 12 headless (default: 11, or none beside --drivers)",
    )
    race_options(option, "default headless: champion", "--drivers in their order, then the rivals by lot")
    option("--evolve", action="store_true", help="the rules of Endurance: the rivals are bred as they race")
    option("--seed", type=SEED, default=0, help="draws the grid, the form, the dust and the rain (default: 0)")
    option("--telemetry", type=Path, metavar="FILE.csv", help=_TELEMETRY_HELP)

    option = add_command(
        group, "tournament", tournament.tournament, "race drivers and bots from every grid slot", pair=False
    )
    option("--drivers", **in_order, required=True, help="as for race, or folders of driver files and bots")
    about = f"ids, track files or all (default: {DEFAULT_TRACK})"
    option("--tracks", nargs="+", action=values.several(track_ids), default=[DEFAULT_TRACK], help=about)
    option("--car", default=DEFAULT_CAR, help=CAR_HELP)
    option("--laps", type=values.between(1, MAX_LAPS), default=3, help="(default: 3)")
    option("--seed", type=SEED, default=0, help="draws the dust (default: 0)")
    option("--out", type=Path, metavar="FOLDER", help="for the replays (default: the game's own list of them)")
    workers_option(option)

    option = add_command(group, "telemetry", telemetry.telemetry, "write a replay or your record lap as CSV")
    option("source", metavar="REPLAY|record", help="a replay's file or name; or record, for --track and --car")
    option("--out", type=Path, metavar="FILE.csv", required=True)

    _arena_options(
        add_command(group, "arena", arena.arena, "evolve the arena's enemies, and look after them", pair=False)
    )

    option = add_command(group, "plot", plot.plot, "draw a driver's waypoints and line")
    option("--driver", default="balanced", help=_DRIVER_HELP)
    option("--against", metavar="DRIVER", help="compare with this driver: one corner, speeds and time gained")
    option("--corner", type=values.between(1, 1000), help="only this corner, counted from the start line")
    weather_options(option)
    option("--units", choices=("mph", "km/h"), default="mph")
    option(
        "--out", type=Path, metavar="FILE", required=True, help="a .png picture; or a .svg or .pdf figure, for print"
    )


def _add_sharing(group: Any) -> None:
    about = "export a record lap for a friend, or import theirs"
    ghost = group.add_parser("ghost", help=about, description=about).add_subparsers(dest="action", required=True)
    option = add_command(ghost, "export", sharing.export_ghost, "write your record lap as a ghost file")
    option("--out", type=Path, metavar="FILE", help="(default: a new .ghost file in the exports folder)")
    option = add_command(
        ghost, "import", sharing.import_ghost, "keep a friend's ghost, to race in the game", pair=False
    )
    option("file", type=Path, metavar="FILE", help="it brings its own track and car")

    option = add_command(group, "today", sharing.today, "name the track of the day, its car and its medals", pair=False)
    option("--date", type=values.day, metavar="YYYY-MM-DD", help="(default: today in UTC)")
    option("--out", type=Path, metavar="FILE", help="also write it as a track file")

    about = "copy in the saves of another copy of the game"
    option = add_command(group, "take-over", sharing.take_over_saves, about, pair=False)
    option("folder", type=values.folder, metavar="FOLDER", help="a checkout, or a data folder")


def _online(name: str) -> Callable[[argparse.Namespace], Report]:
    def run(options: argparse.Namespace) -> Report:
        require_libraries()
        from game.cli import online

        return getattr(online, name)(options)

    return run


def _add_online(group: Any) -> None:
    races = values.between(1, 10**6)
    option = add_command(group, "serve", _online("serve"), "host an online game, with no window")
    option("--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 lets others in (default: 127.0.0.1)")
    option("--port", type=values.between(0, 65535), default=USUAL_PORT, help="UDP; 0 is any (default: %(default)s)")
    option("--code", type=CODE, help="that players must give (default: a new one, which is printed)")
    option("--name", type=values.words(MAX_NAME), default="Evolap host", help="of the game, as it is listed")
    option("--players", type=values.between(1, GRID_SLOTS), default=1, help="wait for so many (default: 1)")
    option("--races", type=races, help="exit after so many (default: go on until Ctrl-C)")
    option("--rivals", type=values.between(0, MAX_RIVALS), default=MAX_RIVALS, help="(default: all that fit)")
    race_options(option, f"default: {DEFAULT_DIFFICULTY}", "lot")
    option("--no-damage", action="store_true", help="crashes do no damage")
    option("--seed", type=SEED, help="of the first race (default: a new one)")

    option = add_command(group, "join", _online("join"), "join an online game", pair=False)
    option("address", type=values.address, metavar="HOST:PORT")
    option("--code", type=CODE, required=True, help="that the host shows")
    option("--name", type=values.words(LONGEST_NAME), help="(default: your name in the game)")
    option("--car", help="the id of one of the host's cars (default: the host's choice)")
    option("--headless", action="store_true", help="with no window: --driver drives your car")
    option("--driver", help=_DRIVER_HELP)
    option("--races", type=races, help="with --headless, leave after so many (default: when the host closes)")


def _add_rebuilding(group: Any) -> None:
    """The commands that rebuild the shipped rivals and their racecraft."""
    option = add_command(
        group, "breed", breed.breed, "breed a field of rivals for every shipped track and car", pair=False
    )
    option("--out", type=Path, metavar="FOLDER", required=True, help="files there that are up to date are kept")
    worker_options(option)

    option = add_command(group, "school", breed.breed_racecraft, "breed the rivals' racecraft in traffic", pair=False)
    option("--out", type=Path, metavar="FILE", required=True)
    option("--rounds", type=values.between(1, 10_000), default=ROUNDS, help="of 48 short races (default: %(default)s)")
    option("--seed", type=SEED, default=0)
    worker_options(option)

    option = add_command(
        group, "pit-school", breed.breed_pit_calls, "breed the rivals' pit calls in whole races", pair=False
    )
    option("--out", type=Path, metavar="FILE", required=True)
    about = f"of {2 * pit_school.RACES_A_ROUND} Grands Prix (default: %(default)s)"
    option("--rounds", type=values.between(1, 10_000), default=pit_school.ROUNDS, help=about)
    option("--seed", type=SEED, default=0)
    worker_options(option)


def _build() -> argparse.ArgumentParser:
    parser = _Parser(prog="evolap", description="A racing game whose rivals are bred. With no command, it opens.")
    parser.add_argument("--version", action="version", version=f"Evolap {VERSION}")
    group = parser.add_subparsers(title="commands", dest="command", required=True)
    _add_tracks_and_cars(group)
    _add_training(group)
    _add_studying(group)
    _add_library(group)
    _add_driving(group)
    _add_sharing(group)
    _add_online(group)
    _add_rebuilding(group)
    return parser


def run_command(arguments: Sequence[str], began: float) -> int:
    """`began` is on the monotonic clock. A time limit counts from then, so that it includes starting up."""
    options = _build().parse_args(arguments, argparse.Namespace(began=began))
    try:
        with guarding_outputs(options):
            tidy_data_folder()
            report = options.run(options)
    except WorkerLostError as error:
        warn(f"{error}. What was finished is saved: run it again (`train` and `queue` with --resume).")
        return 1
    finally:
        for message in store().take_messages():
            warn(message)
    if options.json:
        print(json.dumps(report.data, allow_nan=False))
    elif report.text:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a name may have letters that the terminal lacks
        print(report.text)
    return report.status
