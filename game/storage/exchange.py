"""Drivers and histories as files, coming in and going out."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.history import GenerationSummary
from ai.runs.judging import judge
from ai.waypoints.stored import Techniques, Waypoints
from assets.files import InputError, fields_in, fingerprint, write_file
from assets.text import as_csv
from game.storage.database import database
from game.storage.drivers import read_waypoints_file, refuse_code, suits_car, suits_track, tidy_name
from game.storage.format_1 import renamed_fingerprints
from game.storage.names import variants
from game.storage.store import store
from physics.course import Course
from physics.specs import car_ids, load_car
from physics.state import Setup
from tracks.track import has_track, load_track, track_ids

_Genes = tuple[Waypoints, Techniques, Setup, str, str]


def holds_population(path: Path) -> bool:
    """Whether a file is meant as an Arena population, even if it has mistakes."""
    return "brains" in fields_in(path)


def read_foreign(path: Path) -> Driver:
    refuse_code(str(path))
    return as_foreign(read_waypoints_file(path), tidy_name(path.stem))


def as_foreign(driver: Driver, spare_name: str) -> Driver:
    """A driver from somebody else, with a name that is safe to show, ids in lower case, and no claimed times."""
    return structs.replace(
        driver,
        id="",
        track=driver.track.strip().lower(),
        car=driver.car.strip().lower(),
        name=tidy_name(driver.name) or spare_name,
        method=tidy_name(driver.method),
        fitness=tidy_name(driver.fitness),
        fingerprint=tidy_name(driver.fingerprint),
        timed_with="",
        mean_s=None,
        best_s=None,
        worst_s=None,
        valid_share=0.0,
        jump_m2=0.0,
    )


class Import(NamedTuple):
    driver: Driver
    is_new: bool  # False if the library had it already


def read_import(path: Path, course: Course) -> tuple[Course, Driver]:
    """A file's driver, and the course to drive it on. The given track and car serve unless the file names others."""
    if holds_population(path):
        raise InputError(f"{path}: it is an Arena population: drop it on the window, or use `arena --import`")
    driver = read_foreign(path)
    if not suits_track(driver, course.track.id):
        if not has_track(driver.track):
            raise _unknown(path, "track", driver.track, track_ids())
        course = replace(course, track=load_track(driver.track))
    if not suits_car(driver, course.model.id):
        if driver.car not in car_ids():
            raise _unknown(path, "car", driver.car, car_ids())
        course = replace(course, model=load_car(driver.car))
    return course, driver


def import_drivers(course: Course, drivers: Sequence[Driver], workers: Workers) -> list[Import]:
    """Time the drivers that the library lacks, in one batch, and keep them. Returns an `Import` for each driver."""
    kept = {_genes_of(driver): driver for driver in reversed(database().drivers(course.track.id, course.model.id))}
    new: dict[_Genes, Driver] = {}
    for driver in drivers:
        if _genes_of(driver) not in kept:
            new.setdefault(_genes_of(driver), _as_imported(driver, course))
    if new:
        timed = judge(course, list(new.values()), workers)
        database().add_driver(*timed)
        kept.update(zip(new, timed, strict=True))
    # Of two files with the same driver, only the first is new.
    return [Import(kept[genes], new.pop(genes, None) is not None) for genes in map(_genes_of, drivers)]


def _genes_of(driver: Driver) -> _Genes:
    return driver.waypoints, driver.technique, driver.setup, driver.weather, driver.tyres


def _as_imported(driver: Driver, course: Course) -> Driver:
    digest = fingerprint(course.track.id, course.model.id, *_genes_of(driver))[:8]
    bred_with = renamed_fingerprints(course.track.layout, [course.model]).get(driver.fingerprint, driver.fingerprint)
    return structs.replace(
        driver, id=f"imported-{digest}", track=course.track.id, car=course.model.id, fingerprint=bred_with
    )


def _unknown(path: Path, noun: str, name: str, known: list[str]) -> InputError:
    return InputError(f"{path}: it was bred for the {noun} {name[:60]!r}, which is none of {', '.join(known)}")


def history_row(number: int, generation: GenerationSummary) -> dict[str, float | None]:
    figures = {name: value and round(value, 4) for name, value in structs.asdict(generation).items()}
    return {"generation": number} | figures


def history_rows(history: list[GenerationSummary]) -> list[dict[str, float | None]]:
    return [history_row(number, generation) for number, generation in enumerate(history, 1)]


def history_csv(history: list[GenerationSummary]) -> bytes:
    return as_csv(["generation", *GenerationSummary.__struct_fields__], (row.values() for row in history_rows(history)))


def saved_history(driver: str) -> list[GenerationSummary]:
    run = database().run_of(driver)
    if not run:
        raise InputError(f"{driver!r} is not the id of a driver trained here, such as run-1, so it has no history")
    return database().checkpoint(run.id).history


def file_stem(*parts: str) -> str:
    """A name that any file system takes, whatever text it is made from."""
    return "-".join(re.sub(r"[\W_]+", "-", part).strip("-")[:24] for part in parts)


def exports_folder() -> Path:
    return store().root / "exports"


def export(driver: Driver, suffix: str, content: bytes) -> Path:
    """Write a file about a driver into the exports folder."""
    stem = file_stem(driver.track, driver.car, driver.name or driver.id.removeprefix(f"{driver.track}-{driver.car}-"))
    return export_as(stem, suffix, content)


def export_as(stem: str, suffix: str, content: bytes | Iterable[bytes]) -> Path:
    """Write a file into the exports folder, under a name that no earlier file has."""
    path = exports_folder() / f"{unused_stem(exports_folder(), stem, suffix)}{suffix}"
    write_file(path, content)
    return path


def unused_stem(folder: Path, stem: str, *suffixes: str) -> str:
    """The stem, with a number after it if the folder already has a file of that name."""
    stems = variants(stem, f"{stem}-")
    return next(each for each in stems if not any(os.path.exists(folder / f"{each}{end}") for end in suffixes))  # noqa: PTH110
