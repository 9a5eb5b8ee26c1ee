"""The commands that look after the player's drivers."""

from argparse import Namespace
from itertools import product
from typing import Any

from msgspec import structs

from ai.bots.bot import Bot
from ai.brains.brain import Brain, holds_brain
from ai.library import MAX_NAME, Driver, is_outdated, stable_path
from ai.parallel.workers import Workers
from assets.files import InputError, to_json, write_file
from game.cli.course import chosen_course
from game.cli.report import Report, table_of, warn
from game.storage.any_driver import delete_driver, find_any_driver, rename_driver
from game.storage.brains import for_export, import_brain, known_brains, own_brain
from game.storage.database import database
from game.storage.drivers import known_drivers, origin_of, refuse_code, retime, tidy_name
from game.storage.exchange import history_csv, history_rows, import_drivers, read_import, saved_history
from game.storage.names import name_of
from game.storage.profiles import load_profiles
from game.storage.upkeep import carry_over
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track, load_track, track_files

_BREEDING = ("id", "name", "track", "car", "style", "fitness", "generation")
_FIGURES = ("mean_s", "best_s", "worst_s", "valid_share", "jump_m2")


def list_drivers(options: Namespace) -> Report:
    only_track = load_track(options.track) if options.track else None
    only_model = load_car(options.car) if options.car else None
    pairs = set(database().pairs())
    if options.shipped:
        pairs.update(pair for pair in product(track_files(), car_ids()) if stable_path(*pair).is_file())
    rows = []
    for track_id, car_id in sorted(pairs):
        if (only_track and only_track.id != track_id) or (only_model and only_model.id != car_id):
            continue
        rows += _rows_of_pair(track_id, car_id, only_track, only_model)
    brains = [] if only_track else known_brains().values()
    rows += [_row(brain) | {"outdated": False} for brain in brains if not only_model or brain.car == only_model.id]
    rows = [row for row in rows if options.shipped or row["origin"] != "shipped"]
    profiles = load_profiles()
    for row in rows:
        row |= {"starts": profiles[row["id"]].starts, "wins": profiles[row["id"]].wins}
    return Report(rows, table_of(rows) or "No drivers yet: `train` breeds one, and --shipped lists the game's own.")


def _rows_of_pair(track_id: str, car_id: str, track: Track | None, model: CarModel | None) -> list[dict[str, Any]]:
    try:
        course = Course(track or load_track(track_id), model or load_car(car_id))
    except InputError:  # a track or car from a file is only at hand when its path is given
        return [_row(driver) | {"outdated": None} for driver in database().drivers(track_id, car_id)]
    carry_over(course.track.layout, [course.model])
    retime(course, Workers(0))
    return [_row(driver) | {"outdated": is_outdated(driver, course)} for driver in known_drivers(course)]


def export(options: Namespace) -> Report:
    refuse_code(options.driver)
    driver = database().driver(options.driver) or find_any_driver(options.driver, chosen_course(options))
    if isinstance(driver, Bot):
        raise InputError(f"{options.driver} is a bot, whose file is {driver.path}")
    write_file(options.out, to_json(for_export(driver) if isinstance(driver, Brain) and driver.id else driver))
    return Report({"driver": driver.id, "out": str(options.out)}, f"Wrote {options.out}")


def import_files(options: Namespace) -> Report:
    """A bad file does not keep the good ones out."""
    chosen = chosen_course(options)
    by_course: dict[Course, dict[int, Driver]] = {}  # each driver under its file's place in the list
    imports: dict[int, tuple[Driver | Brain, bool]] = {}
    problems = []
    for place, path in enumerate(options.files):
        try:
            if holds_brain(path):
                imports[place] = import_brain(path)
                continue
            course, driver = read_import(path, chosen)
            by_course.setdefault(course, {})[place] = driver
        except InputError as error:
            problems.append(str(error))
    for course, drivers in by_course.items():
        try:
            imports.update(zip(drivers, import_drivers(course, list(drivers.values()), Workers(0)), strict=True))
        except InputError as error:
            problems.append(str(error))
    rows = [_row(driver) | {"new": is_new} for _, (driver, is_new) in sorted(imports.items())]
    if not rows:
        raise InputError("; ".join(problems))
    for problem in problems:
        warn(problem)
    return Report(rows, table_of(rows), 2 if problems else 0)


def rename(options: Namespace) -> Report:
    driver = _own(options.driver)
    name = tidy_name(options.name)
    if len(options.name.strip()) > MAX_NAME:
        raise InputError(f"that name has {len(options.name.strip())} characters, and the limit is {MAX_NAME}")
    rename_driver(driver, name)
    return Report(
        {"driver": driver.id, "name": name}, f"{driver.id} is now called {name_of(structs.replace(driver, name=name))}"
    )


def delete(options: Namespace) -> Report:
    driver = _own(options.driver)
    delete_driver(driver)
    return Report({"driver": driver.id}, f"Deleted {driver.id}")


def history(options: Namespace) -> Report:
    generations = saved_history(options.driver)
    content = history_csv(generations)
    if options.out:
        write_file(options.out, content)
    return Report(history_rows(generations), f"Wrote {options.out}" if options.out else content.decode().rstrip())


def _own(name: str) -> Driver | Brain:
    if driver := database().driver(name) or own_brain(name):
        return driver
    raise InputError(f"{name!r} is not the id of a driver that you trained or imported: `drivers list` shows them")


def _row(driver: Driver | Brain) -> dict[str, Any]:
    """A brain has no track, style or times."""
    stored = {name: getattr(driver, name, None) for name in (*_BREEDING, *_FIGURES)}
    return {"id": driver.id, "races_as": name_of(driver), **stored, "origin": origin_of(driver)}
