"""Map files: GeoJSON, GPX and KML. Each comes down to named lines, of which one must be the circuit."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import shapely

from assets.files import InputError
from tracks.importing.survey import HEIGHT, Survey, X, Y, check_count, counted, from_degrees, path_of

_LISTED = 6


class Line(NamedTuple):
    name: str
    positions: list[Any]  # each is longitude, latitude and perhaps height, as numbers or as text


def read_geojson(text: str, pick: str | None = None) -> Survey:
    try:
        document = json.loads(text)
        found = list(_geometries(document, ""))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise InputError("not usable JSON: it is nested too deeply, or a number is too long") from error
    lines = []
    for name, kind, coordinates in found:
        if kind in ("LineString", "MultiLineString", "Polygon", "MultiPolygon"):
            parts = [coordinates]
            for _ in range(kind.startswith("Multi") + kind.endswith("Polygon")):
                parts = [inner for part in parts for inner in _listed(part)]
            lines += [Line(name, _listed(part)) for part in parts]
    return _choose(lines, sum(kind in ("Point", "MultiPoint") for _, kind, _ in found), pick)


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"expected a list of coordinates, not {json.dumps(value)[:40]}")
    return value


def _geometries(node: Any, name: str) -> Iterator[tuple[str, str, Any]]:
    if isinstance(node, list):
        for child in node:
            yield from _geometries(child, name)
    elif isinstance(node, dict):
        for holder in (node, node.get("properties")):
            for key, value in holder.items() if isinstance(holder, dict) else ():
                name = value if key.lower() == "name" and isinstance(value, str) else name
        if "coordinates" in node:
            yield name, str(node.get("type")), node["coordinates"]
        for key in ("features", "geometry", "geometries"):
            yield from _geometries(node.get(key), name)


def read_xml(text: str, pick: str | None = None) -> Survey:
    """GPX or KML."""
    if re.search("<!ENTITY", text, re.I):
        raise InputError("it defines XML entities, which are never expanded: remove its <!DOCTYPE> section")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"not well-formed XML ({error})") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    if root.tag == "gpx":
        lines = [
            Line(
                way.findtext("name") or "",
                [(at.get("lon"), at.get("lat"), at.findtext("ele")) for at in way.iter(f"{way.tag}pt")],
            )
            for way in root
            if way.tag in ("trk", "rte")
        ]
        return _choose(lines, len(root.findall("wpt")), pick)
    if root.tag not in ("kml", "document", "folder", "placemark"):
        raise InputError(f"it is XML, but <{root.tag[:30]}> is neither GPX nor KML")
    lines, seen = [], set()
    for mark in root.iter("placemark"):
        for shape in () if mark in seen else mark.iter():
            seen.add(shape)
            if shape.tag in ("linestring", "linearring"):
                tuples = re.sub(r" ?, ?", ",", " ".join((shape.findtext("coordinates") or "").split())).split()
                lines.append(Line(mark.findtext("name") or "", [each.split(",") for each in tuples]))
            elif shape.tag == "track":
                lines.append(
                    Line(mark.findtext("name") or "", [(at.text or "").split() for at in shape.findall("coord")])
                )
    return _choose(lines, sum(1 for _ in root.iter("point")), pick)


def _rows(line: Line) -> np.ndarray:
    rows = np.full((len(line.positions), 5), np.nan)
    for i, position in enumerate(line.positions):
        try:
            if not isinstance(position, list | tuple):
                raise TypeError
            rows[i, X], rows[i, Y] = float(position[0]), float(position[1])
            rows[i, HEIGHT] = float(position[2]) if len(position) > 2 and position[2] not in (None, "") else np.nan
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise InputError(f"point {i + 1}: {str(position)[:60]!r} is not a longitude and a latitude") from error
    from_degrees(rows)  # refuses what is out of range
    return rows


def _choose(lines: list[Line], points: int, pick: str | None) -> Survey:
    check_count(sum(len(line.positions) for line in lines))
    found = [(" ".join(line.name.split()), _rows(line)) for line in lines if len(line.positions) >= 2]
    if not found:
        held = f"only {counted(points, 'separate point')}" if points else "no line"
        raise InputError(f"it holds {held}, not a circuit: export the road itself, as a line, path or recorded track")
    notes = []
    if pick:
        by_number = [entry for i, entry in enumerate(found, 1) if str(i) == pick]
        picked = by_number or [entry for entry in found if pick.casefold() in entry[0].casefold()]
        if not picked:
            raise InputError(f"no line in it is called {pick!r}: choose from {_names(found)}")
        found = picked
    loops = [entry for entry in found if _comes_back(entry[1])]
    if len(found) > 1 and len(loops) == 1:
        notes.append(f"Used the one closed line, and ignored {counted(len(found) - 1, 'open one')}.")
        found = loops
    elif len(found) > 1 and not loops:
        joined = shapely.line_merge(shapely.MultiLineString([rows[:, :2] for _, rows in found]))
        rings = [part for part in shapely.get_parts(joined) if part.is_closed]
        if len(rings) == 1:
            notes.append(f"Joined the pieces of road that meet end to end, out of {len(found)}.")
            found = [(found[0][0], _like(found[0][1], _rows(Line("", list(rings[0].coords)))))]
    if len(found) > 1:
        raise InputError(f"it holds several circuits or lines ({_names(found)}): keep one, or name one with --pick")
    return Survey(from_degrees(found[0][1]), found[0][0], True, notes)


def _names(found: list[tuple[str, np.ndarray]]) -> str:
    names = ", ".join(f"{i} {name[:40]}".strip() for i, (name, _) in enumerate(found[:_LISTED], 1))
    return names + (f" and {len(found) - _LISTED} more" if len(found) > _LISTED else "")


def _comes_back(rows: np.ndarray) -> bool:
    path = path_of(rows)
    return len(path) >= 4 and abs(path[-1] - path[0]) <= 0.03 * np.abs(np.diff(path)).sum()


def _like(piece: np.ndarray, ring: np.ndarray) -> np.ndarray:
    """A joined ring, starting where its first piece does and running the same way."""
    ring = np.roll(ring[:-1], -int(np.abs(path_of(ring[:-1]) - path_of(piece)[0]).argmin()), axis=0)
    ring = np.vstack([ring, ring[:1]])
    return ring[::-1] if path_of(ring)[-2] == path_of(piece)[1] else ring
