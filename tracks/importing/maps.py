"""Map files: GeoJSON, GPX, KML and OpenStreetMap's. Each comes down to lines, among which is the circuit."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from assets.files import InputError
from assets.wording import counted
from tracks.importing.cells import number
from tracks.importing.formats import TO_CSV
from tracks.importing.lines import MapLine, ways_of
from tracks.importing.loops import choose_circuit
from tracks.importing.osm import Membership, as_overpass, overpass_lines, tagged_lines, with_spot_heights
from tracks.importing.survey import Survey

_MOST_ZERO_ALTITUDES = 0.1  # share of the points, in a line whose altitudes were measured


def read_geojson(document: Any, pick: str | None = None) -> Survey:
    """GeoJSON, or the JSON of OpenStreetMap's Overpass service."""
    if isinstance(document, dict) and "elements" in document:
        return _survey(overpass_lines(document["elements"]), 0, pick)
    geometries = list(_geometries(document))
    lines = [
        tagged
        for name, properties, geometry in geometries
        for line in _geojson_lines(name, geometry)
        for tagged in tagged_lines(line, properties | _as_dict(properties.get("tags")), _memberships(properties))
    ]
    return _survey(lines, sum(geometry.get("type") in ("Point", "MultiPoint") for *_, geometry in geometries), pick)


def read_xml(root: Element, pick: str | None = None) -> Survey:
    """GPX, KML or OpenStreetMap's XML, from `parse_xml`."""
    if root.tag == "gpx":
        lines = [_gpx_line(way) for way in root if way.tag in ("trk", "rte")]
        return _survey(lines, len(root.findall("wpt")), pick)
    if root.tag == "osm":
        return _survey(overpass_lines([as_overpass(element) for element in root]), len(root.findall("node")), pick)
    if root.tag not in ("kml", "document", "folder", "placemark"):
        raise InputError(f"it is XML, but <{root.tag[:30]}> is not GPX, KML, OpenStreetMap or SVG: {TO_CSV}")
    notes: set[str] = set()
    lines = [line for placemark in root.iter("placemark") for line in _kml_lines(placemark, notes)]
    if not lines and (link := root.findtext(".//networklink//href")):
        raise InputError(f"it only links to {link.strip()[:100]!r}: fetch or unpack that file, and import it")
    survey = _survey(lines, len(list(root.iter("point"))), pick)
    survey.notes += notes
    return survey


def _survey(lines: list[MapLine], point_count: int, pick: str | None) -> Survey:
    ways = ways_of(with_spot_heights(lines))
    if not ways:
        held = f"only {counted(point_count, 'separate point')}" if point_count else "no line"
        raise InputError(f"it holds {held}, not a circuit: export the road itself, as a line, path or recorded track")
    return choose_circuit(ways, lines, pick)


def _geometries(document: Any) -> Iterator[tuple[str, dict, dict]]:
    """Each geometry in the order of the file, with the name and the properties of what holds it."""
    waiting: list[tuple[Any, str, dict]] = [(document, "", {})]
    while waiting:
        node, name, properties = waiting.pop()
        if isinstance(node, list):
            waiting += [(child, name, properties) for child in reversed(node)]
        elif isinstance(node, dict):
            properties = _as_dict(node.get("properties")) or properties
            for holder in (node, _as_dict(node.get("properties")), _as_dict(properties.get("tags"))):
                for key, value in holder.items():
                    if key.lower() == "name" and isinstance(value, str):
                        name = value
            if "coordinates" in node:
                yield name, properties, node
            waiting += [(node.get(key), name, properties) for key in ("geometries", "geometry", "features")]


def _geojson_lines(name: str, geometry: dict) -> Iterator[MapLine]:
    kind = str(geometry.get("type"))
    if kind == "Point" and isinstance(geometry["coordinates"], list):
        yield MapLine(name, [geometry["coordinates"]])
    if kind not in ("LineString", "MultiLineString", "Polygon", "MultiPolygon"):
        return
    coordinates = _as_list(geometry["coordinates"])
    for part in map(_as_list, coordinates if kind.startswith("Multi") else [coordinates]):
        if kind.endswith("LineString"):
            yield MapLine(name, part)
        elif part:
            outside, *holes = map(_as_list, part)
            yield MapLine(name, outside, holes=holes)


def _memberships(properties: dict) -> list[Membership]:
    """The relations of an OpenStreetMap way or node, as Overpass Turbo exports them."""
    relations = properties.get("@relations")
    if not isinstance(relations, list):
        return []
    return [(str(each.get("role") or ""), _as_dict(each.get("reltags"))) for each in map(_as_dict, relations)]


def _as_dict(value: Any) -> dict:
    return value if isinstance(value, dict) else {}


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"expected a list of coordinates, not {json.dumps(value)[:40]}")
    return value


def _gpx_line(way: Element) -> MapLine:
    points = way.iter(f"{way.tag}pt")
    return MapLine(way.findtext("name") or "", [(at.get("lon"), at.get("lat"), at.findtext("ele")) for at in points])


def _kml_lines(placemark: Element, notes: set[str]) -> Iterator[MapLine]:
    name = placemark.findtext("name") or ""
    tags = {data.get("name", ""): data.findtext("value") for data in placemark.findall("extendeddata/data")}
    shapes = list(placemark)
    for shape in shapes:
        if shape.tag == "multigeometry":
            shapes.extend(shape)
            continue
        if shape.tag in ("linestring", "linearring"):
            line = MapLine(name, _kml_positions(shape))
        elif shape.tag in ("track", "multitrack"):
            line = MapLine(name, [(coord.text or "").split() for coord in shape.iter("coord")])
        elif shape.tag == "polygon":
            outside, *holes = [_kml_positions(ring) for ring in shape.iter("linearring")] or [[]]
            line = MapLine(name, outside, holes=holes)
        else:
            continue
        if _has_stray_altitudes(line, shape.findtext(".//altitudemode")):
            line = line._replace(positions=[position[:2] for position in line.positions])
            notes.add("Dropped altitudes of a line that lies on the ground; altitudeMode absolute keeps them.")
        yield from tagged_lines(line, tags, [])


def _kml_positions(shape: Element) -> list[list[str]]:
    text = " ".join((shape.findtext("coordinates") or "").split())
    if text and "," not in text:
        raise InputError("its coordinates have no commas, so it is not valid KML: write each as longitude,latitude")
    return [position.split(",") for position in re.sub(" ?, ?", ",", text).split()]


def _has_stray_altitudes(line: MapLine, mode: str | None) -> bool:
    """Whether a KML line has altitudes that are not the ground's.

    Converters often give measured altitudes and no mode, so without a mode only a mixture with zeros is stray.
    """
    altitudes = [number(position[2], ".") for position in line.positions if len(position) > 2]
    if not any(altitudes):
        return False
    if mode is None:
        return altitudes.count(0) > _MOST_ZERO_ALTITUDES * len(altitudes)
    return mode.strip() != "absolute"
