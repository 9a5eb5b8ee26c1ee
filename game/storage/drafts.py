"""The editor's files besides tracks: unsaved work, and waypoints that were placed by hand."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ai.library import Driver, Waypoint, read_driver
from assets.files import InputError, read_json, to_json, write_file
from assets.folders import data_folder
from game.storage.saves import Report, read_save, saves_in
from physics.specs import car_ids
from tracks.layout import MAX_NAME, Bump, Obstacle, Point, Theme
from tracks.library import own_folder

FORMAT = 1

Waypoints = dict[str, tuple[Waypoint, ...]]
"""By car."""


class Draft(Struct, frozen=True, kw_only=True):
    """Like a layout, but it need not be a circuit yet."""

    format: int = FORMAT
    track_id: str = ""  # of the track that it is an edit of
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    about: str
    theme: Theme
    points: tuple[Point, ...]
    bumps: tuple[Bump, ...]
    obstacles: tuple[Obstacle, ...]
    waypoints: Waypoints


def _draft_path(key: str) -> Path:
    return data_folder() / "drafts" / f"{key}.json"


def save_draft(key: str, draft: Draft) -> None:
    write_file(_draft_path(key), to_json(draft))


def drop_draft(key: str) -> None:
    _remove(_draft_path(key))


def load_drafts(report: Report | None = None) -> dict[str, Draft]:
    """By key, the newest first."""
    paths = reversed(saves_in(data_folder() / "drafts", ".json"))
    found = {path.stem: read_save(path, lambda file: read_json(file, Draft, FORMAT), report) for path in paths}
    return {key: draft for key, draft in found.items() if draft}


def waypoints_path(track_id: str, car_id: str) -> Path:
    return own_folder() / "waypoints" / f"{track_id}-{car_id}.json"


def load_waypoints(track_id: str, report: Report | None = None) -> Waypoints:
    drivers = {car: read_save(waypoints_path(track_id, car), read_driver, report) for car in car_ids()}
    return {car: driver.waypoints for car, driver in drivers.items() if driver}


def save_waypoints(track_id: str, waypoints: Waypoints) -> None:
    """As driver files, which every command can read."""
    for car in waypoints.keys() & set(car_ids()):
        driver = Driver(name="From the editor", track=track_id, car=car, waypoints=waypoints[car])
        write_file(waypoints_path(track_id, car), to_json(driver))


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot remove {path}: {error.strerror}") from error
