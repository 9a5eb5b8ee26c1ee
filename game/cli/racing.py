"""The `race` command."""

import os
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs, to_builtins
from tqdm import tqdm

from ai.bots.bot import AnyDriver
from ai.brains.brain import METHOD
from ai.trials.fitness import STYLES
from assets.files import InputError
from game.cli.report import Report, table, warn
from game.cli.telemetry import write_telemetry
from game.launch import play
from game.race.events import LapDone, Retired
from game.race.field.grid import MAX_RIVALS, Seat
from game.race.field.guests import regulars
from game.race.field.stock import bred_ladders
from game.race.modes.endurance import EnduranceSetup
from game.race.modes.rules import race_from
from game.race.race import Race
from game.race.replays.recording import Recorder
from game.race.replays.telemetry import replay_traces
from game.race.results import CarResult, results_of
from game.race.setup import RaceSetup
from game.storage.any_driver import find_any_driver
from game.storage.bots import named_bot
from game.storage.brains import named_brain, read_driver_file
from game.storage.database import database
from game.storage.drivers import find_driver, tidy_name
from game.storage.upkeep import carry_over
from physics.course import Course
from physics.specs import DEFAULT_CAR, CarModel, car_ids, load_car
from physics.units import STEPS_PER_SECOND
from tracks.track import GRID_SLOTS, Track, load_track


def race(options: Namespace) -> Report:
    if options.telemetry and not options.headless:
        raise InputError("--telemetry needs --headless. After a race in the window, give its replay to `telemetry`")
    if options.evolve and (options.pits or options.weather != "dry"):
        raise InputError("--evolve is a dry race with no stops, so it cannot go with --pits or --weather")
    setup = _setup(options)
    return _race_headless(setup, options.telemetry) if options.headless else Report(None, "", play(setup))


def _setup(options: Namespace) -> RaceSetup:
    size = _field_size(options)
    track = load_track(options.track)
    model = load_car(options.car or DEFAULT_CAR)
    cars = tuple(map(load_car, options.cars)) or (model,)
    carry_over(track.layout, cars)  # any of them may be a file from outside the data folder
    difficulty = options.difficulty or ("champion" if options.headless else "easy")
    players = 0 if options.headless else 1
    own_car = model if options.car else cars[size % len(cars)]
    kind = partial(EnduranceSetup, remembers=not options.headless) if options.evolve else RaceSetup
    setup = kind(track, cars[0], options.laps or RaceSetup.laps, size, difficulty, options.seed, players=players)
    setup = with_race_options(replace(setup, cars=cars), options)
    setup = replace(setup, seats=(Seat(own_car),) * players)
    if not options.drivers:
        return replace(setup, guests=tuple(regulars([track], cars)[:size]))
    guest_cars = [cars[slot % len(cars)] for slot in range(len(options.drivers))]
    if not options.car and not options.cars:
        guest_cars = [_bred_in(name, track) or model for name in options.drivers]
    guests = [
        guest_named(name, Course(track, car), options) for name, car in zip(options.drivers, guest_cars, strict=True)
    ]
    return replace(setup, guests=tuple(guests), guest_cars=tuple(guest_cars))


def with_race_options(setup: RaceSetup, options: Namespace) -> RaceSetup:
    """The grid's order, the weather, the light and the stops, as `race` and `serve` take them."""
    setup = replace(setup, order=options.grid, weather=options.weather, light=options.light, stops=options.pits)
    return setup.as_grand_prix() if options.pits and not options.laps else setup


def _field_size(options: Namespace) -> int:
    """The number of cars on the grid, without the player's."""
    entered = len(options.drivers)
    rivals = options.rivals
    if rivals is None:
        rivals = 0 if entered else MAX_RIVALS
    asked = f"--rivals {rivals}"
    if entered:
        asked = f"{entered} --drivers and {asked}" if rivals else f"{entered} --drivers"
    if options.headless and entered + rivals < 1:
        raise InputError(f"{asked}: a headless race needs at least 1")
    if options.headless and entered + rivals > GRID_SLOTS:
        raise InputError(f"{asked}: the grid has room for {GRID_SLOTS}")
    if not options.headless and entered + rivals > MAX_RIVALS:
        raise InputError(f"{asked}: the grid has room for {MAX_RIVALS} beside the player")
    return entered + rivals


def _bred_in(name: str, track: Track) -> CarModel | None:
    """The car of a driver file, or of a driver with this id or name, if that car is at hand."""
    if named_bot(name):
        return None
    car_id = read_driver_file(Path(name)).car if _is_file(name) else _stored_car(name, track)
    car_id = car_id.strip().lower()
    return load_car(car_id) if car_id in car_ids() else None


def _stored_car(name: str, track: Track) -> str:
    """The first car for which a driver of this name is known on a track, or else nothing."""
    if name in ("baseline", METHOD, *STYLES):
        return ""
    if own := database().driver(name):
        return own.car
    for car_id in car_ids():
        with suppress(InputError):
            return find_driver(name, Course(track, load_car(car_id))).car
    brain = named_brain(name, DEFAULT_CAR)
    return brain.car if brain else ""


def guest_named(name: str, course: Course, options: Namespace) -> AnyDriver:
    """The driver with this name, as `--driver` takes it, except that it may have been bred for another car."""
    if bot := named_bot(name):
        return bot if options.headless else structs.replace(bot, id="")
    try:
        driver = find_any_driver(name, course)
    except InputError:
        if not (home := _bred_in(name, course.track)):
            raise
        driver = find_any_driver(name, Course(course.track, home))
    if name in STYLES or name == "baseline" or not _is_file(name):
        return driver
    # A file's id may be that of one of the player's drivers, whose record a race in the window must not touch.
    driver_id = (driver.id or name) if options.headless else ""
    return structs.replace(driver, id=driver_id, name=tidy_name(driver.name) or tidy_name(Path(name).stem))


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (accepts names too long to be a file)


def _race_headless(setup: RaceSetup, telemetry: Path | None) -> Report:
    contest = race_from(setup.plan())
    _tell_of_stand_ins(contest)
    recorder = Recorder(contest) if telemetry else None
    with tqdm(total=setup.laps * len(contest.scores), unit="lap", leave=False, disable=None) as bar:
        while not contest.over:
            for event in contest.step(1 if recorder else STEPS_PER_SECOND):
                if isinstance(event, LapDone):
                    bar.update()
                elif isinstance(event, Retired):
                    warn(f"{contest.scores[event.car].entrant.name} retired: {event.why}")
            if recorder:
                recorder.step()
    if telemetry and recorder:
        write_telemetry(telemetry, replay_traces(recorder.replay()), setup.track)

    results = results_of(contest)
    return Report({"results": to_builtins(results)}, results_table(results, contest.has_stops, bool(contest.sky)))


def results_table(results: Sequence[CarResult], has_stops: bool, has_rain: bool) -> str:
    """The results, without the columns that say nothing in this race."""
    hidden = ["genome", "laps_s"]
    if len({each.car for each in results}) <= 1:
        hidden += ["car", "class_position"]
    if not any(each.retired for each in results):
        hidden.append("retired")
    if not has_stops:
        hidden.append("stops")
    if not (has_stops or has_rain):
        hidden.append("tyres")
    keys = [key for key in CarResult.__struct_fields__ if key not in hidden]
    shown = (structs.asdict(each) | {"tyres": ", ".join(each.tyres)} for each in results)
    return table([key.replace("_", " ") for key in keys], ([row[key] for key in keys] for row in shown))


def _tell_of_stand_ins(contest: Race) -> None:
    """Warn of each entrant whose waypoints were not bred for this track and its car."""
    track = contest.track
    stock = (contest.models[score.index] for score in contest.scores if not score.entrant.is_guest)
    for model in dict.fromkeys(stock):
        if not bred_ladders(Course(track, model)):
            warn(f"nothing is bred for {track.id} and {model.id}, so those rivals are slow: `train` breeds a champion")
    for score in contest.scores:
        car_id = contest.models[score.index].id
        if score.entrant.line == "eased":
            warn(f"{score.entrant.name} was bred for another car, and drives at speeds that the {car_id} car can hold")
        elif score.entrant.line == "borrowed":
            warn(f"{score.entrant.name} cannot get round in the {car_id} car, and borrows a stock line")
