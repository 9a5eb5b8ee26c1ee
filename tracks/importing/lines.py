"""The lines of a map, and what their tags say that they are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from assets.files import InputError
from tracks.importing.survey import (
    HEIGHT,
    LEFT,
    RIGHT,
    X,
    Y,
    at_null_island,
    blank_rows,
    check_count,
    from_degrees,
    from_degrees_together,
    path_of,
    printable,
)
from tracks.layout import MAX_WIDTH_M

_PIT_LANE = re.compile(
    r"^pits?$|\bpit[ _-]?(lane|road|entry|entrance|exit)|boxengasse|voie des stands|corsia (dei )?box|pitstraat"
)
_SITE_KEYS = {"landuse", "leisure", "amenity", "tourism", "boundary", "natural", "place"}
_THING_KEYS = {"building", "barrier", "waterway", "railway", "power", "man_made"}
_FOOTPATHS = {"footway", "path", "steps", "cycleway", "bridleway", "corridor"}
_ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1}
_MEASURE_KEYS = ("width", "ele", "incline", "banking", "camber")
_LENGTH = re.compile(r"(-?\d{1,5}(?:[.,]\d+)?) ?(m|ft|'|)")
_FOOT_M = 0.3048


class Line(NamedTuple):
    """A line as its file gives it."""

    name: str
    positions: list[Any]  # each is longitude, latitude and perhaps height, as numbers or as text
    tags: Mapping[str, str] = MappingProxyType({})  # OpenStreetMap's, or a feature's properties; in small letters
    holes: list[list[Any]] | None = None  # the positions round each, if it is the outside of a polygon


class Kind(Enum):
    RACEWAY = auto()
    ROAD = auto()  # or a line about which nothing is known
    PIT_LANE = auto()
    AREA = auto()  # a polygon about which nothing is known
    SITE = auto()  # the outline of a sports ground, a car park, a wood
    THING = auto()  # a building, a fence, a stream


@dataclass(eq=False)
class Way:
    """A line that has been read."""

    number: int  # its place in the file, from 1
    name: str
    kind: Kind
    one_way: int  # 1 if it is driven as drawn, -1 if against that, 0 if either
    rows: np.ndarray  # in degrees
    hole: np.ndarray | None  # the rows round a polygon's largest hole
    path: np.ndarray  # in metres, from an origin that all ways share
    skipped: int  # points without a position
    dropped: list[str]  # the keys of its measurements that could not be used


def ways_of(lines: list[Line]) -> list[Way]:
    """Those lines that have at least two positions."""
    check_count(sum(len(ring) for line in lines for ring in [line.positions, *(line.holes or [])]))
    read = [(line, _rows(line.positions)) for line in lines if len(line.positions) >= 2]
    read = [(line, rows) for line, rows in read if len(rows) >= 2]
    if not read:
        return []
    in_metres = from_degrees_together([rows for _, rows in read])
    return [
        _way(number, line, rows, path_of(metres))
        for number, ((line, rows), metres) in enumerate(zip(read, in_metres, strict=True), 1)
    ]


def tagged_metres(value: object) -> float | None:
    """A length as OpenStreetMap's tags give one, such as 12, 12.5 m or 40 ft."""
    length = _LENGTH.fullmatch(str(value).strip())
    if not length:
        return None
    return float(length[1].replace(",", ".")) * (1 if length[2] in ("", "m") else _FOOT_M)


def _way(number: int, line: Line, rows: np.ndarray, path: np.ndarray) -> Way:
    dropped = [key for key in _MEASURE_KEYS if line.tags.get(key)]
    width_m = tagged_metres(line.tags.get("width"))
    if width_m and 0 < width_m <= MAX_WIDTH_M and "highway" in line.tags:  # elsewhere it may be the pen's
        rows[:, [RIGHT, LEFT]] = width_m / 2
        dropped.remove("width")
    height_m = tagged_metres(line.tags.get("ele"))
    if height_m is not None and np.isnan(rows[:, HEIGHT]).all():
        rows[:, HEIGHT] = height_m
        dropped.remove("ele")
    return Way(
        number=number,
        name=printable(" ".join(line.name.split())),
        kind=_kind(line),
        one_way=_ONE_WAY.get(line.tags.get("oneway", ""), 0),
        rows=rows,
        hole=_largest_hole(line),
        path=path,
        skipped=len(line.positions) - len(rows),
        dropped=dropped,
    )


def _rows(positions: list[Any]) -> np.ndarray:
    """In degrees, less the positions that were recorded without a fix."""
    rows = blank_rows(len(positions))
    has_fix = np.ones(len(positions), bool)
    for i, position in enumerate(positions):
        try:
            if not isinstance(position, list | tuple):
                raise TypeError
            if all(value in (None, "") for value in position[:2]):
                has_fix[i] = False
                continue
            rows[i, X], rows[i, Y] = float(position[0]), float(position[1])
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise InputError(f"point {i + 1}: {str(position)[:60]!r} is not a longitude and a latitude") from error
        rows[i, HEIGHT] = _height(position)
    rows = rows[has_fix & ~at_null_island(rows)]
    if len(rows):
        from_degrees(rows)  # refuses what is out of range
    return rows


def _height(position: list[Any] | tuple[Any, ...]) -> float:
    try:
        height = float(position[2])
    except (TypeError, ValueError, IndexError, OverflowError):
        return np.nan
    return height if abs(height) < np.inf else np.nan


def _largest_hole(line: Line) -> np.ndarray | None:
    holes = [rows for rows in map(_rows, line.holes or []) if len(rows) >= 4]
    return max(holes, key=lambda rows: np.ptp(rows[:, X]) * np.ptp(rows[:, Y]), default=None)


def _kind(line: Line) -> Kind:
    tags = {key: value for key, value in line.tags.items() if value not in ("", "no")}
    labels = [line.name.lower(), *(tags.get(key, "") for key in ("role", "raceway", "service", "type"))]
    if any(_PIT_LANE.search(label) for label in labels):
        return Kind.PIT_LANE
    highway = tags.get("highway")
    if highway in _FOOTPATHS:
        return Kind.THING
    if not highway and tags.get("leisure") != "track":
        if _THING_KEYS & {*tags, *labels}:
            return Kind.THING
        if _SITE_KEYS & tags.keys():
            return Kind.SITE
    is_area = tags.get("area") == "yes" or (line.holes is not None and not highway)
    if is_area and not line.holes:
        return Kind.AREA
    return Kind.RACEWAY if highway == "raceway" else Kind.ROAD
