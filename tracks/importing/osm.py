"""OpenStreetMap's own formats: its XML, and the JSON of the Overpass service."""

from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

from assets.files import InputError
from tracks.importing.lines import Line, tagged_metres

Tags = dict[str, Any]
Membership = tuple[str, Tags]
"""A way's role in a relation, and the relation's tags."""


def tagged_lines(line: Line, tags: Tags, memberships: list[Membership]) -> list[Line]:
    """A line with its tags: once for each circuit that it is part of, under that circuit's name, or else once."""
    found = {key.lower(): str(value).lower() for key, value in tags.items() if isinstance(value, str | int | float)}
    circuits = []
    for role, relation in memberships:
        if role:
            found["role"] = role.lower()
        if relation.get("type") == "multipolygon":  # its tags describe the area that its ways enclose
            found = {key: str(value) for key, value in relation.items()} | found
        elif relation.get("type") == "circuit" or "raceway" in (relation.get("route"), relation.get("highway")):
            found["highway"] = "raceway"
            circuits.append(str(relation.get("name", "")))
    return [line._replace(name=name, tags=found) for name in circuits or [line.name]]


def with_spot_heights(lines: list[Line], spots: list[tuple[list[Any], Tags]]) -> list[Line]:
    """Each spot is the position and the tags of a node. Its `ele` is the height of any line that passes through it."""
    raised = {str(position): [*position, tagged_metres(tags["ele"])] for position, tags in spots if "ele" in tags}
    if not raised:
        return lines
    return [line._replace(positions=[raised.get(str(at), at) for at in line.positions]) for line in lines]


def overpass_lines(elements: Any) -> list[Line]:
    try:
        return _lines(elements)
    except (TypeError, KeyError, AttributeError) as error:
        raise InputError("its elements are not OpenStreetMap's nodes, ways and relations") from error


def osm_xml_lines(root: ElementTree.Element) -> list[Line]:
    return overpass_lines([_as_overpass(element) for element in root])


def _as_overpass(element: ElementTree.Element) -> dict[str, Any]:
    nodes = element.findall("nd")
    return {
        "type": element.tag,
        **element.attrib,
        "tags": {tag.get("k", ""): tag.get("v") for tag in element.findall("tag")},
        "nodes": [node.get("ref") for node in nodes],
        "geometry": [node.attrib for node in nodes if "lat" in node.attrib],
        "members": [_as_overpass(member) for member in element.findall("member")],
    }


def _lines(elements: list[dict[str, Any]]) -> list[Line]:
    nodes = {node["id"]: node for node in elements if node["type"] == "node"}
    ways = {way["id"]: way for way in elements if way["type"] == "way"}
    memberships = defaultdict(list)
    for relation in elements:
        for member in relation.get("members", []):
            if member["type"] == "way":
                memberships[member["ref"]].append((member.get("role", ""), relation.get("tags", {})))
                ways.setdefault(member["ref"], member)  # a member may carry its own geometry
    lines = []
    for way_id, way in ways.items():
        places = way.get("geometry") or [nodes.get(node_id) for node_id in way.get("nodes", [])]
        positions = [_position(place or {}) for place in places]
        tags = way.get("tags", {})
        lines += tagged_lines(Line(str(tags.get("name", "")), positions), tags, memberships[way_id])
    if lines and all(lon is None for line in lines for lon, _ in line.positions):
        raise InputError("its ways come without their nodes: end the Overpass query with `out geom;`")
    return with_spot_heights(lines, [(_position(node), node.get("tags") or {}) for node in nodes.values()])


def _position(place: dict[str, Any]) -> list[Any]:
    return [place.get("lon"), place.get("lat")]
