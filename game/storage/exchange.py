"""Drivers and histories as files, coming in and going out."""

import csv
import io
import itertools
import re
import sys
from pathlib import Path

from msgspec import Struct, structs

from ai.judging import judge
from ai.library import Driver, read_driver
from ai.training import Generation
from ai.workers import Workers
from assets.files import InputError, fingerprint, read_json, write_file
from assets.folders import data_folder
from game.storage.database import Database
from game.storage.drivers import tidy_name
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track, load_track, track_ids


class _Glance(Struct):
    brains: object = None


def holds_population(path: Path) -> bool:
    """Whether a file is meant as one of the arena's, be it sound or not."""
    try:
        return read_json(path, _Glance, sys.maxsize).brains is not None
    except InputError:
        return False


def read_foreign(path: Path) -> Driver:
    """A driver from somebody else, with a name that is safe to show, ids in lower case, and no claimed times."""
    driver = read_driver(path)
    return structs.replace(
        driver,
        id="",
        track=driver.track.strip().lower(),
        car=driver.car.strip().lower(),
        name=tidy_name(driver.name) or tidy_name(path.stem),
        method=tidy_name(driver.method),
        fingerprint=tidy_name(driver.fingerprint),
        timed_with="",
        mean_s=None,
        best_s=None,
        worst_s=None,
        valid_share=0.0,
        jump_m2=0.0,
    )


def import_driver(path: Path, track: Track, model: CarModel, workers: Workers) -> tuple[Driver, bool]:
    """Drive a file's driver and keep it; False if it was there already. The pair given serves if it names no other."""
    if holds_population(path):
        raise InputError(f"{path}: it is an arena population and no driver: use `arena --import`")
    driver, database = read_foreign(path), Database()
    for noun, named, given, known in (
        ("track", driver.track, track.id, track_ids()),
        ("car", driver.car, model.id, car_ids()),
    ):
        if named not in ("", given.lower(), *known):
            raise InputError(f"{path}: it was bred for the {noun} {named[:60]!r}, which is none of {', '.join(known)}")
    track = track if driver.track in ("", track.id.lower()) else load_track(driver.track)
    model = model if driver.car in ("", model.id.lower()) else load_car(driver.car)
    for kept in database.drivers(track.id, model.id):
        if kept.waypoints == driver.waypoints:
            return kept, False
    digest = fingerprint(track.id, model.id, driver.waypoints)[:8]
    driver = structs.replace(driver, id=f"imported-{digest}", track=track.id, car=model.id)
    (driver,) = judge(track, model, [driver], workers)
    database.add_driver(driver)
    return driver, True


def history_rows(history: list[Generation]) -> list[dict[str, float | None]]:
    return [
        {"generation": number} | {name: value and round(value, 4) for name, value in structs.asdict(generation).items()}
        for number, generation in enumerate(history, 1)
    ]


def history_csv(history: list[Generation]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, ["generation", *Generation.__struct_fields__], lineterminator="\n")
    writer.writeheader()
    writer.writerows(history_rows(history))
    return text.getvalue().encode()


def saved_history(driver: str) -> list[Generation]:
    database = Database()
    if not (run := database.run_of(driver)):
        raise InputError(f"{driver!r} is not the id of a driver trained here, such as run-1, so it has no history")
    return database.checkpoint(run.id).history


def file_stem(*parts: str) -> str:
    """A name that any file system takes, whatever text it is made from."""
    return "-".join(re.sub(r"[\W_]+", "-", part).strip("-")[:24] for part in parts)


def exports_folder() -> Path:
    return data_folder() / "exports"


def export(driver: Driver, suffix: str, content: bytes) -> Path:
    """Write a file about a driver into the exports folder."""
    stem = file_stem(driver.track, driver.car, driver.name or driver.id.removeprefix(f"{driver.track}-{driver.car}-"))
    return export_as(stem, suffix, content)


def export_as(stem: str, suffix: str, content: bytes) -> Path:
    """Never over an earlier file."""
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in itertools.count(1))
    path = next(path for name in names if not (path := exports_folder() / name).exists())
    write_file(path, content)
    return path
