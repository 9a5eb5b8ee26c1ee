"""The lines of a map, and what their tags say that they are."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from assets.files import InputError
from tracks.importing import cells, survey
from tracks.importing.survey import FOOT_M, HEIGHT, LEFT, RIGHT, X, Y
from tracks.layout import MAX_NAME, MAX_WIDTH_M, one_line
from tracks.rings import distances_along

_PIT_LANE = re.compile(
    r"^pits?$|\bpit[ _-]?(lane|road|entry|entrance|exit)|boxengasse|voie des stands|corsia (dei )?box|pitstraat"
)
_SITE_KEYS = {"landuse", "leisure", "amenity", "tourism", "boundary", "natural", "place"}
_THING_KEYS = {"building", "barrier", "waterway", "railway", "power", "man_made"}
_FOOTPATHS = {"footway", "path", "steps", "cycleway", "bridleway", "corridor"}
_DIRECTION_FOR_ONEWAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}
_DIRECTION_FOR_ROLE = {"forward": 1, "backward": -1}
_SURFACE_FOR_TAG = {
    **{name: name for name in ("dirt", "gravel", "rock", "sand", "grass", "snow", "ice")},
    **dict.fromkeys(["tarmac", "asphalt", "paved", "concrete", "chipseal", "paving_stones", "sett"], "tarmac"),
    **dict.fromkeys(["unpaved", "earth", "ground", "soil", "clay", "mud"], "dirt"),
    **dict.fromkeys(["fine_gravel", "compacted", "pebblestone"], "gravel"),
}
_MEASURE_KEYS = ("width", "ele", "surface", "incline", "banking", "camber")
_LENGTH = re.compile(r"(-?\d{1,5}(?:[.,]\d+)?) ?(m|ft|'|)")


class MapLine(NamedTuple):
    """A line as its file gives it. A node is a line of one position."""

    name: str
    positions: list[Any]  # each is longitude, latitude and perhaps height, as numbers or as text
    tags: Mapping[str, str] = MappingProxyType({})  # OpenStreetMap's, or a feature's properties; in small letters
    holes: list[list[Any]] | None = None  # the positions round each, if it is the outside of a polygon
    role: str | None = None  # in the circuit relation that gave it its name; None if it is in no such relation


class WayKind(Enum):
    RACEWAY = auto()
    ROAD = auto()  # or a line about which nothing is known
    PIT_LANE = auto()
    AREA = auto()  # a polygon about which nothing is known
    SITE = auto()  # the outline of a sports ground, a car park, a wood
    THING = auto()  # a building, a fence, a stream


class Way:
    """A line that has been read."""

    def __init__(self, number: int, line: MapLine, rows: np.ndarray, path: np.ndarray, direction: int) -> None:
        self.number = number  # its place in the file, from 1
        self.name = _name(line)
        self.kind = _kind(line)
        self.direction = direction  # 1 if it is driven as drawn, -1 if against that, 0 if either
        self.rows = rows  # in degrees
        self.hole = _largest_hole(line)  # the rows round it, if the line is a polygon's outside
        self.path = path  # in metres, from an origin that all ways share
        self.length_m = float(distances_along(path)[-1])
        self.skipped = len(line.positions) - len(rows)  # points without a position
        self.surface = _SURFACE_FOR_TAG.get(line.tags.get("surface", "").partition(":")[0])
        used = ["surface"] if self.surface else []
        width_m = tagged_metres(line.tags.get("width"))
        if width_m and 0 < width_m <= MAX_WIDTH_M and "highway" in line.tags:  # elsewhere it may be the pen's
            rows[:, [RIGHT, LEFT]] = width_m / 2
            used.append("width")
        height_m = tagged_metres(line.tags.get("ele"))
        if height_m is not None and np.isnan(rows[:, HEIGHT]).all():
            rows[:, HEIGHT] = height_m
            used.append("ele")
        self.dropped_tags = [key for key in _MEASURE_KEYS if line.tags.get(key) and key not in used]


def ways_of(lines: list[MapLine]) -> list[Way]:
    """A way for each line that has at least two positions."""
    lines = [line for line in lines if len(line.positions) >= 2]
    survey.check_count(sum(len(ring) for line in lines for ring in [line.positions, *(line.holes or [])]))
    read = [(line, rows) for line in lines if len(rows := _rows(line.positions)) >= 2]
    if not read:
        return []
    every_point = survey.path_of(survey.from_degrees(np.vstack([rows for _, rows in read])))
    paths = np.split(every_point, np.cumsum([len(rows) for _, rows in read])[:-1])
    directed = {line.name for line in lines if line.role in _DIRECTION_FOR_ROLE}
    return [
        Way(number, line, rows, path, _direction(line, directed))
        for number, ((line, rows), path) in enumerate(zip(read, paths, strict=True), 1)
    ]


def start_rows(lines: list[MapLine], circuit: str) -> np.ndarray:
    """The nodes that mark a start line, in degrees. Those of the named circuit's own relation come first."""
    nodes = [line for line in lines if len(line.positions) == 1]
    starts = [node for node in nodes if (node.role or node.tags.get("raceway", "")).startswith("start")]
    starts.sort(key=lambda node: not (node.role and _name(node) == circuit))
    return _rows([node.positions[0] for node in starts])


def tagged_metres(value: object) -> float | None:
    """A length as OpenStreetMap's tags give one, such as 12, 12.5 m or 40 ft."""
    length = _LENGTH.fullmatch(str(value).strip())
    if not length:
        return None
    return float(length[1].replace(",", ".")) * (1 if length[2] in ("", "m") else FOOT_M)


def _name(line: MapLine) -> str:
    return one_line(" ".join(line.name.split()))[:MAX_NAME].strip()


def _direction(line: MapLine, directed_circuits: set[str]) -> int:
    """A circuit whose roles give its direction ignores `oneway`, since a race may run against a street's traffic."""
    if line.role is not None and line.name in directed_circuits:
        return _DIRECTION_FOR_ROLE.get(line.role, 0)
    return _DIRECTION_FOR_ONEWAY.get(line.tags.get("oneway", ""), 0)


def _rows(positions: list[Any]) -> np.ndarray:
    """Rows in degrees, less the positions that were recorded without a fix."""
    rows = survey.blank_rows(len(positions))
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
        rows[i, HEIGHT] = cells.number(str(position[2]).strip(), ".") if len(position) > 2 else None
    rows = rows[has_fix & ~survey.at_null_island(rows)]
    survey.check_degrees(rows)
    return rows


def _largest_hole(line: MapLine) -> np.ndarray | None:
    holes = [rows for rows in map(_rows, line.holes or []) if len(rows) >= 4]
    return max(holes, key=lambda rows: np.ptp(rows[:, X]) * np.ptp(rows[:, Y]), default=None)


def _kind(line: MapLine) -> WayKind:
    tags = {key: value for key, value in line.tags.items() if value not in ("", "no")}
    labels = [
        line.name.lower(),
        line.role or "",
        *(tags.get(key, "") for key in ("role", "raceway", "service", "type")),
    ]
    if any(_PIT_LANE.search(label) for label in labels):
        return WayKind.PIT_LANE
    highway = tags.get("highway")
    if highway in _FOOTPATHS:
        return WayKind.THING
    if not highway and tags.get("leisure") != "track":
        if _THING_KEYS & {*tags, *labels}:
            return WayKind.THING
        if _SITE_KEYS & tags.keys():
            return WayKind.SITE
    is_area = tags.get("area") == "yes" or (line.holes is not None and not highway)
    if is_area and not line.holes:
        return WayKind.AREA
    return WayKind.RACEWAY if highway == "raceway" else WayKind.ROAD
