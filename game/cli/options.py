"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

from ai.parallel.processors import MAX_WORKERS, cores
from ai.search.method import (
    DEFAULT_POPULATION,
    ELITE_RANGE,
    MAX_POPULATION,
    MAX_SEED,
    MAX_TRIAL_LAPS,
    MIN_POPULATION,
    MUTATION_RANGE,
    PRESSURE_RANGE,
    SETUP_RULES,
    TECHNIQUE_RULES,
)
from ai.trials.fitness import STYLES, WEIGHT_RANGES
from ai.trials.trial_step import TIMED_LAPS
from ai.waypoints.genome import MAX_WAYPOINTS, MIN_WAYPOINTS
from game.cli import values
from game.cli.assignments import BEST_LAP, RANDOM
from game.cli.report import Report
from game.online.addresses import LONGEST_CODE
from game.race.field.levels import AUTO, DIFFICULTIES, LEVELS
from game.race.plan import LIGHTS, MAX_LAPS
from physics.course import STEADY_WEATHERS, WEATHERS
from physics.specs import DEFAULT_CAR
from physics.state import COMPOUNDS
from tracks.track import DEFAULT_TRACK

AddOption = Callable[..., object]
"""A command's `add_argument`."""
SEED = values.between(0, MAX_SEED)
CODE = values.words(LONGEST_CODE)
CAR_HELP = "an id or a car file (default: %(default)s)"
TRACK_HELP = "an id, ID-reversed, daily-DATE or a track file (default: %(default)s)"
_ORIGIN_HELP = f"start from a driver, from {RANDOM} genomes, or from your own {BEST_LAP}"
_STYLE_HELP = "what counts: the worst lap, the mean (default), the best, or jumps"
SETTINGS: dict[str, tuple[Callable[[str], Any], str]] = {
    "method": (
        values.method,
        "tuned (default); classic: the article's; FILE.py, such as cma_es.py; or for train, brain",
    ),
    "population": (values.between(MIN_POPULATION, MAX_POPULATION), f"(default: {DEFAULT_POPULATION})"),
    "mutation": (values.between(*MUTATION_RANGE, float), "scales every change; 0 is none (default: 1)"),
    "crossover": (values.between(0, 1, float), "classic: the share of children that have two parents (default: 1)"),
    "elite": (values.between(*ELITE_RANGE, float), "classic: the share that survives (default: 0.5)"),
    "pressure": (values.between(*PRESSURE_RANGE, float), "classic: how much rank favours a parent (default: 1)"),
    "laps": (values.between(1, MAX_TRIAL_LAPS), f"timed in a trial (default: {TIMED_LAPS}; classic from random: 1)"),
    "technique": (
        values.one_of(TECHNIQUE_RULES),
        f"the driving genes that evolve: {', '.join(TECHNIQUE_RULES)} (default: all)",
    ),
    "waypoints": (values.between(MIN_WAYPOINTS, MAX_WAYPOINTS), "(default: as many as it starts with)"),
    "weather": (values.one_of(STEADY_WEATHERS), "dry (default) or wet"),
    "tyres": (values.one_of(COMPOUNDS), "standard, soft or wet (default: standard in the dry, and wet in the wet)"),
    "setup": (values.one_of(SETUP_RULES), "keep the car's set-up (default), or evolve it with the line"),
}
"""For each training setting, its reader and its help. An experiment can vary any of them."""


def workers_option(option: AddOption) -> None:
    option(
        "--workers", type=values.between(1, MAX_WORKERS), default=cores(), help="how many cores to use (default: all)"
    )


def worker_options(option: AddOption) -> None:
    workers_option(option)
    option("--scheduler", metavar="ADDRESS", help="drive the cars on this Dask cluster")


def search_options(option: AddOption, limit: str) -> None:
    for name, (read, about) in SETTINGS.items():
        option(f"--{name}", type=read, help=about)
    option("--seed", type=SEED, help="(default: 0)")
    option("--generations", type=values.between(1, 10**6), help="stop at this generation, resumed ones included")
    option("--seconds", type=values.between(0.1, 10**7, float), help=f"stop a run after this wall time {limit}")
    worker_options(option)


def training_options(option: AddOption) -> None:
    search_options(option, "(default: 60 if no limit)")
    option("--shared", type=values.folder, metavar="FOLDER", help="take migrants from this folder, and publish to it")
    option("--pool", type=values.address, metavar="HOST:PORT", help="the same, through an online game's host")
    option("--code", type=CODE, help="of that game")


def weather_options(option: AddOption) -> None:
    for name in ("weather", "tyres"):
        read, about = SETTINGS[name]
        option(f"--{name}", type=read, help=about)


def goal_options(option: AddOption) -> None:
    option("--style", choices=STYLES, help=_STYLE_HELP)
    about = f"a fitness of your own, from {', '.join(WEIGHT_RANGES)}"
    option("--weights", type=values.weights, metavar="NAME=N,...", help=about)
    option("--from", dest="origin", metavar="DRIVER", help=_ORIGIN_HELP)


def race_options(option: AddOption, usual_level: str, usual_grid: str) -> None:
    option("--laps", type=values.between(1, MAX_LAPS), help="(default: 3, or with --pits about six minutes' worth)")
    option("--weather", type=values.one_of(WEATHERS), default="dry", help="dry (default), wet or changing")
    option("--pits", action="store_true", help="open the pit lane, and wear tyres out within the race")
    option("--light", type=values.one_of(LIGHTS), default="day", help="day (default), dusk or night")
    option(
        "--difficulty",
        type=values.difficulty,
        choices=[AUTO, *LEVELS],
        metavar="LEVEL",
        help=f"{', '.join(DIFFICULTIES)}, 1 to 5 in quarters, or auto ({usual_level})",
    )
    about = f"qualifying (quickest first) or lot (default: {usual_grid})"
    option("--grid", type=values.one_of(("qualifying", "lot")), help=about)


def add_command(group: Any, name: str, run: Callable[..., Report], about: str, pair: bool = True) -> AddOption:
    """Add a command to a group of subparsers. With `pair`, it takes a track and a car."""
    command = group.add_parser(name, help=about, description=about)
    command.set_defaults(run=run)
    command.add_argument("--json", action="store_true", help="print one JSON value instead of a table")
    if pair:
        command.add_argument("--track", default=DEFAULT_TRACK, help=TRACK_HELP)
        command.add_argument("--car", default=DEFAULT_CAR, help=CAR_HELP)
    return command.add_argument
