"""A record lap as a file for a friend. It is only data, and carries its own track and car.

See docs/maintaining/formats.md.
"""

import unicodedata
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct, structs

from assets.files import InputError, fields_in, parse_json, read_json, refuse_newer
from game.race.laps.lap import Lap, points_from, table_of
from game.race.laps.records import PointRow
from game.storage.drivers import tidy_name
from game.storage.identity import NAMELESS, Identity
from game.storage.store import Kind
from physics import car_file
from physics.course import Course
from tracks import layout
from tracks.slopes import check_slopes
from tracks.track import Track

FORMAT = 1
SUFFIX = ".ghost"
LONGEST_LAP_S = 3600
FEWEST_POINTS, MOST_POINTS = 20, 20 * LONGEST_LAP_S + 1
LONGEST_ID = 200
UNNAMED = "Friend"
"""Stands in for a driver who has chosen no name."""
MOST_ASTRAY_M = 100.0
"""How far a point may be from where its `distance_m` puts it on the centre line. No barrier is that far out."""
MOST_UNRECORDED_S, MOST_UNRECORDED_M = 1.0, 100.0
"""The most time and distance between a lap's last point and the line. The distance holds for its first point too."""
FASTEST_MS = 300.0
_DECIMALS = (3, 2, 2, 3, 2, 2, 2)  # of each of `LAP_FIELDS`

Id = Annotated[str, Meta(max_length=LONGEST_ID)]


class GhostFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    driver: Identity
    time_s: Annotated[float, Meta(gt=0, le=LONGEST_LAP_S)]
    physics: Annotated[int, Meta(ge=1, le=1_000_000)]  # the `VERSION` of the world that it was driven in
    track_id: Id
    car_id: Id
    track: layout.Layout
    car: car_file.Spec
    lap: Annotated[list[PointRow], Meta(min_length=FEWEST_POINTS, max_length=MOST_POINTS)]

    @property
    def name(self) -> str:
        """The driver's name, fit to be shown."""
        name = tidy_name(layout.one_line(unicodedata.normalize("NFC", self.driver.name)))
        return UNNAMED if name in ("", NAMELESS) else name

    @property
    def spec(self) -> car_file.Spec:
        """The car, with texts that are fit to be shown."""
        return structs.replace(self.car, name=tidy_name(self.car.name) or "Car", about=layout.one_line(self.car.about))


def _read(path: Path) -> GhostFile:
    return read_json(path, GhostFile, FORMAT)


GHOST = Kind(FORMAT, _read, msgspec.json.encode)


def holds_ghost(path: Path) -> bool:
    """Whether a file is meant as a ghost, even if it has mistakes or has been renamed."""
    return path.suffix.lower() == SUFFIX or fields_in(path) >= {"driver", "lap"}


def ghost_bytes(course: Course, lap: Lap, driver: Identity, physics: int) -> bytes:
    """Raises `InputError` for a lap that a friend's game would refuse."""
    columns = [column.round(decimals) for column, decimals in zip(table_of(lap.points).T, _DECIMALS, strict=True)]
    ghost = GhostFile(
        driver=driver,
        time_s=lap.time_s,
        physics=physics,
        track_id=course.track.id[:LONGEST_ID],
        car_id=course.model.id[:LONGEST_ID],
        track=course.track.layout,
        car=course.model.spec,
        lap=np.column_stack(columns).tolist(),
    )
    content = GHOST.encode(ghost)
    source = "this lap cannot be a ghost"
    checked_lap(parse_json(content, source, GhostFile, FORMAT), source)
    return content


def checked_lap(ghost: GhostFile, source: Path | str) -> Lap:
    """The ghost's lap, if its track can be driven and the lap goes round that track. Errors name the `source`."""
    refuse_newer(f"{source}: its track", ghost.track.format, layout.FORMAT)
    refuse_newer(f"{source}: its car", ghost.car.format, car_file.FORMAT)
    lap = Lap(ghost.time_s, points_from(np.array(ghost.lap)))
    try:
        check_slopes(ghost.track)
        _check_times(lap)
        _check_way(lap, Track("", ghost.track))
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return lap


def _check_times(lap: Lap) -> None:
    times_s = lap.points["time_s"]
    if times_s[0] < 0 or (np.diff(times_s) <= 0).any():
        raise InputError("the points of `lap` are not in order of time")
    if abs(lap.time_s - times_s[-1]) > MOST_UNRECORDED_S:
        raise InputError(f"`time_s` is {lap.time_s:.2f}, but the lap's last point is at {times_s[-1]:.2f} s")


def _check_way(lap: Lap, track: Track) -> None:
    points = lap.points
    if max(abs(points["distance_m"][0]), abs(lap.reached_m[-1] - track.length_m)) > MOST_UNRECORDED_M:
        raise InputError("the lap does not go from the start line round to the finish")
    if max(track.length_m / lap.time_s, np.abs(points["speed_ms"]).max()) > FASTEST_MS:
        raise InputError(f"the lap is faster than {FASTEST_MS:.0f} m/s")
    road = track.line[[track.sample_at(distance_m) for distance_m in points["distance_m"].tolist()]]
    astray = np.hypot(points["x"] - road["x"], points["y"] - road["y"]) > MOST_ASTRAY_M
    if astray.any():
        raise InputError(f"the lap leaves its track at {points['time_s'][astray][0]:.2f} s")
