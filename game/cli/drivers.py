"""The commands that look after the player's drivers."""

import sys
from argparse import Namespace
from contextlib import suppress
from itertools import product
from typing import Any

from ai.library import MAX_NAME, Driver, setting_fingerprint
from ai.workers import Workers
from assets.files import InputError, to_json, write_file
from game.cli.pair import chosen_pair
from game.cli.report import Report, table
from game.storage.database import database
from game.storage.drivers import find_driver, known_drivers, origin_of, retime, tidy_name
from game.storage.exchange import history_csv, history_rows, import_driver, saved_history
from physics.specs import car_ids, load_car
from tracks.track import load_track, track_ids

_FIELDS = ("id", "name", "track", "car", "style", "generation", "mean_s", "best_s", "worst_s", "valid_share", "jump_m2")


def list_drivers(options: Namespace) -> Report:
    only_track, only_model = options.track and load_track(options.track), options.car and load_car(options.car)
    pairs = database().pairs()
    rows = []
    for track_id, car_id in sorted({*pairs, *(product(track_ids(), car_ids()) if options.shipped else ())}):
        if (only_track and only_track.id != track_id) or (only_model and only_model.id != car_id):
            continue
        track = model = None
        with suppress(InputError):  # one from a file is only at hand when its path is given
            track, model = only_track or load_track(track_id), only_model or load_car(car_id)
        if track and model:
            retime(track, model, Workers(0))
            drivers, current = known_drivers(track, model), setting_fingerprint(track, model)
        else:
            drivers, current = database().drivers(track_id, car_id), None
        rows += [
            _row(driver) | {"outdated": current and driver.fingerprint not in ("", current)}
            for driver in drivers
            if options.shipped or origin_of(driver) != "shipped"
        ]
    return Report(rows, _table(rows) or "No drivers yet: `train` breeds one, and --shipped lists the game's own.")


def export(options: Namespace) -> Report:
    driver = database().driver(options.driver) or find_driver(options.driver, *chosen_pair(options))
    write_file(options.out, to_json(driver))
    return Report({"driver": driver.id, "out": str(options.out)}, f"Wrote {options.out}")


def import_files(options: Namespace) -> Report:
    """A bad file does not keep the good ones out."""
    track, model = chosen_pair(options)
    rows, problems = [], []
    for path in options.files:
        try:
            driver, new = import_driver(path, track, model, Workers(0))
            rows.append(_row(driver) | {"new": new})
        except InputError as error:
            problems.append(str(error))
    if not rows:
        raise InputError("; ".join(problems))
    for problem in problems:
        print(f"evolap: {problem}", file=sys.stderr)
    return Report(rows, _table(rows), 2 if problems else 0)


def rename(options: Namespace) -> Report:
    driver, name = _own(options.driver), tidy_name(options.name)
    if len(options.name.strip()) > MAX_NAME:
        raise InputError(f"that name has {len(options.name.strip())} characters, and the limit is {MAX_NAME}")
    database().rename(driver.id, name)
    return Report({"driver": driver.id, "name": name}, f"{driver.id} is now called {name or driver.id}")


def delete(options: Namespace) -> Report:
    driver = _own(options.driver)
    database().delete(driver.id)
    return Report({"driver": driver.id}, f"Deleted {driver.id}")


def history(options: Namespace) -> Report:
    generations = saved_history(options.driver)
    content = history_csv(generations)
    if options.out:
        write_file(options.out, content)
    return Report(history_rows(generations), f"Wrote {options.out}" if options.out else content.decode().rstrip())


def _own(name: str) -> Driver:
    if driver := database().driver(name):
        return driver
    raise InputError(f"{name!r} is not the id of a driver that you trained or imported: `drivers list` shows them")


def _row(driver: Driver) -> dict[str, Any]:
    return {name: getattr(driver, name) for name in _FIELDS} | {"origin": origin_of(driver)}


def _table(rows: list[dict[str, Any]]) -> str:
    return table(list(rows[0]), (list(row.values()) for row in rows)) if rows else ""
