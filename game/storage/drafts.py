"""The editor's files: tracks, unsaved work, and waypoints that were placed by hand."""

from functools import partial
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ai.library import FORMAT as DRIVER_FORMAT
from ai.library import Driver
from ai.waypoints.stored import Waypoint
from game.storage.store import json_kind, store
from physics.specs import car_ids
from tracks.layout import MAX_NAME, Bump, Layout, Obstacle, PitPlace, Point, Theme
from tracks.library import own_folder, save_track

FORMAT = 2

WaypointsByCar = dict[str, tuple[Waypoint, ...]]
"""The waypoints for each car, by the car's id."""


class Draft(Struct, frozen=True, kw_only=True):
    """Like a layout, but it need not be a circuit yet."""

    format: int = FORMAT
    track_id: str = ""  # the track that this draft changes; empty for a new track
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    about: str
    theme: Theme
    points: tuple[Point, ...]
    bumps: tuple[Bump, ...]
    obstacles: tuple[Obstacle, ...]
    pits: PitPlace | None = None
    waypoints: WaypointsByCar


DRAFT = json_kind(Draft, FORMAT, [dict])
WAYPOINTS = json_kind(Driver, DRIVER_FORMAT)
"""Waypoints are saved as driver files, which every command can read."""


def _draft_path(key: str) -> Path:
    return store().root / "drafts" / f"{key}.json"


def save_draft(key: str, draft: Draft) -> None:
    store().write(_draft_path(key), DRAFT, draft)


def drop_draft(key: str) -> None:
    store().remove(_draft_path(key), DRAFT)


def load_drafts() -> dict[str, Draft]:
    """Every draft by its key, the newest first."""
    drafts = store().read_all(store().root / "drafts", ".json", DRAFT)
    return {path.stem: drafts[path] for path in reversed(drafts)}


def waypoints_path(track_id: str, car_id: str) -> Path:
    return own_folder() / "waypoints" / f"{track_id}-{car_id}.json"


def load_waypoints(track_id: str) -> WaypointsByCar:
    drivers = {car: store().read(waypoints_path(track_id, car), WAYPOINTS) for car in car_ids()}
    return {car: driver.waypoints for car, driver in drivers.items() if driver}


def save_waypoints(track_id: str, car_id: str, waypoints: tuple[Waypoint, ...]) -> None:
    driver = Driver(name="From the editor", track=track_id, car=car_id, waypoints=waypoints)
    store().write(waypoints_path(track_id, car_id), WAYPOINTS, driver)


def save_own_track(track_id: str, layout: Layout) -> None:
    """`save_track`, held and tried again like any other save."""
    store().attempt(own_folder() / f"{track_id}.json", partial(save_track, track_id, layout))
