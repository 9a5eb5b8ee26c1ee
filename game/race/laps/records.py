"""The player's best laps, for each track and car.

Each lap is a file named after its time, so two copies of the game never write over each other's.
"""

import re
import shutil
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ai.library import track_editions
from assets.files import InputError, fingerprint, read_json
from game.race.laps.lap import LAP_FIELDS, Lap, points_from, table_of
from game.race.replays.recording import CHANNELS
from game.storage.store import Kind, saves_in, store
from physics import world
from physics.course import Course
from tracks.track import Track

FORMAT = 1
KEPT = 3
"""This many of the best laps are kept, so that the next best can stand in for a damaged file."""

Number = Annotated[float, Meta(ge=-1e7, le=1e7)]
PointRow = Annotated[list[Number], Meta(min_length=len(LAP_FIELDS), max_length=len(LAP_FIELDS))]
_CHANNEL_ROW = Annotated[list[Number | None], Meta(min_length=len(CHANNELS), max_length=len(CHANNELS))]
_ROWS_AT_A_TIME = 500
"""A long lap is converted in parts, since the game's frames cannot go on during a conversion."""


class LapFile(Struct, kw_only=True):
    format: int = FORMAT
    time_s: Annotated[float, Meta(gt=0, le=1e5)]
    points: Annotated[list[Any], Meta(min_length=2)]  # each a `PointRow`
    channels: list[Any] = []  # a `_CHANNEL_ROW` for each point; the first release had none


def _in_a_path(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name[:40])


def has_laps(track: Track) -> bool:
    """Whether the player has ever set a record on a track, in any car."""
    return any((store().root / "laps").glob(f"{_in_a_path(track.id)}-*"))


def lap_folder(course: Course, physics: int | None = None, layout: str = "") -> Path:
    """A change to the track, the car or the physics starts a new folder, and leaves the old one."""
    name = f"{_in_a_path(course.track.id)}-{_in_a_path(course.model.id)}"
    setting = fingerprint(layout or course.track.fingerprint, course.model.fingerprint, physics or world.VERSION)
    return store().root / "laps" / f"{name}-{setting}"


def _read(path: Path) -> Lap:
    stored = read_json(path, LapFile, FORMAT)
    points = points_from(_table(path, "points", stored.points, PointRow))
    if (np.diff(points["time_s"]) <= 0).any():
        raise InputError(f"{path}: the points are not in order of time")
    if not stored.channels:
        return Lap(stored.time_s, points)
    if len(stored.channels) != len(points):
        raise InputError(f"{path}: the channels do not fit the points")
    return Lap(stored.time_s, points, _table(path, "channels", stored.channels, _CHANNEL_ROW))


def _table(path: Path, name: str, rows: list[Any], row_type: Any) -> np.ndarray:
    try:
        parts = [np.array(msgspec.convert(part, list[row_type], strict=False), float) for part in _in_parts(rows)]
    except msgspec.ValidationError as error:
        complaint, *_ = str(error).split(" - at ")  # that place counts from the start of a part
        raise InputError(f"{path}: in `{name}`: {complaint}") from error
    return np.concatenate(parts)


def _encode(lap: Lap) -> bytes:
    points = _encoded_rows(table_of(lap.points))
    channels = [] if lap.channels is None else _encoded_rows(lap.channels)
    return msgspec.json.encode(LapFile(time_s=lap.time_s, points=points, channels=channels))


def _encoded_rows(table: np.ndarray) -> list[msgspec.Raw]:
    """Each is the JSON of some rows, without the brackets round them. NaN is written as null."""
    return [msgspec.Raw(msgspec.json.encode(part.tolist())[1:-1]) for part in _in_parts(table.round(3))]


def _in_parts(rows: Any) -> list[Any]:
    return [rows[first : first + _ROWS_AT_A_TIME] for first in range(0, len(rows), _ROWS_AT_A_TIME)]


LAP = Kind(FORMAT, _read, _encode)


def _best_in(folder: Path) -> Lap | None:
    laps = (store().read(path, LAP) for path in saves_in(folder, ".json"))
    return next(filter(None, laps), None)


def load_best(course: Course, physics: int | None = None) -> Lap | None:
    return _best_in(lap_folder(course, physics))


def _every_folder(course: Course) -> list[Path]:
    """Every folder of laps for a track and car, from before and after any change to them or to the physics."""
    current = lap_folder(course)
    pair = current.name.rpartition("-")[0]
    return list(current.parent.glob(f"{pair}-{'[0-9a-f]' * 12}"))


def forget_laps(course: Course) -> None:
    """Delete the records of a track and car. What cannot be deleted stays, and does no harm."""
    for folder in _every_folder(course):
        shutil.rmtree(folder, ignore_errors=True)


def earlier_best_s(course: Course) -> float | None:
    """The best time that was set before the track, the car or the physics last changed."""
    earlier = [folder for folder in _every_folder(course) if folder != lap_folder(course)]
    return min((lap.time_s for lap in map(_best_in, earlier) if lap), default=None)


def latest_best(course: Course) -> Lap | None:
    """The record lap. Until there is one on today's track and physics, it is the record of an earlier release."""
    folders = (lap_folder(course, physics, layout) for layout, (physics, _) in track_editions(course.track))
    return next(filter(None, map(_best_in, folders)), None)


def best_lap(course: Course) -> np.ndarray | None:
    """The player's best valid lap in any mode, as 20 `LinePoint`s a second, with `distance_m` from the start line."""
    lap = latest_best(course)
    return lap.points if lap else None


def save_lap(course: Course, lap: Lap) -> None:
    folder = lap_folder(course)
    store().write(folder / f"{round(lap.time_s * 1000):08d}.json", LAP, lap)
    for slower in saves_in(folder, ".json")[KEPT:]:
        store().remove(slower, LAP)
