"""OpenStreetMap's own formats: its XML, and the JSON of the Overpass service."""

from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

from assets.files import InputError
from tracks.importing.lines import MapLine, tagged_metres

Tags = dict[str, Any]
Membership = tuple[str, Tags]
"""A way's or a node's role in a relation, and the relation's tags."""


def tagged_lines(line: MapLine, tags: Tags, memberships: list[Membership]) -> list[MapLine]:
    """A line with its tags: once for each circuit that it is part of, under that circuit's name, or else once."""
    found = {key.lower(): str(value).lower() for key, value in tags.items() if isinstance(value, str | int | float)}
    circuits = []
    for role, relation in memberships:
        if relation.get("type") == "multipolygon":  # its tags describe the area that its ways enclose
            found = {key: str(value) for key, value in relation.items()} | found
        elif relation.get("type") == "circuit" or "raceway" in (relation.get("route"), relation.get("highway")):
            found["highway"] = "raceway"
            circuits.append(line._replace(name=str(relation.get("name", "")), role=role.lower()))
        elif role:
            found["role"] = role.lower()
    return [each._replace(tags=found) for each in circuits or [line]]


def with_spot_heights(lines: list[MapLine]) -> list[MapLine]:
    """A node's `ele` is the height of any line that passes through the node."""
    spots = [(line.positions[0], line.tags["ele"]) for line in lines if len(line.positions) == 1 and "ele" in line.tags]
    raised = {str(at): [*at, tagged_metres(height)] for at, height in spots if isinstance(at, list)}
    if not raised:
        return lines
    return [line._replace(positions=[raised.get(str(at), at) for at in line.positions]) for line in lines]


def overpass_lines(elements: Any) -> list[MapLine]:
    try:
        return _lines(elements)
    except (TypeError, KeyError, AttributeError) as error:
        raise InputError("its elements are not OpenStreetMap's nodes, ways and relations") from error


def as_overpass(element: ElementTree.Element) -> dict[str, Any]:
    """An element of the XML as the Overpass service would give it in JSON."""
    nodes = element.findall("nd")
    return {
        "type": element.tag,
        **element.attrib,
        "tags": {tag.get("k", ""): tag.get("v") for tag in element.findall("tag")},
        "nodes": [node.get("ref") for node in nodes],
        "geometry": [node.attrib for node in nodes if "lat" in node.attrib],
        "members": [as_overpass(member) for member in element.findall("member")],
    }


def _lines(elements: list[dict[str, Any]]) -> list[MapLine]:
    """The ways, and the nodes that have tags or a role."""
    known: dict[tuple[str, Any], dict[str, Any]] = {}  # by type and id
    for element in elements:
        key = (element["type"], element.get("id"))
        if key not in known or element.get("tags"):  # a query that ends in `out skel` repeats elements without tags
            known[key] = element
    memberships = defaultdict(list)
    for relation in elements:
        for member in relation.get("members", []):
            key = (member["type"], member["ref"])
            memberships[key].append((member.get("role", ""), relation.get("tags", {})))
            known.setdefault(key, member)  # a member may carry its own geometry
    ways, nodes = [], []
    for key, element in known.items():
        tags = element.get("tags") or {}
        name = str(tags.get("name", ""))
        if key[0] == "way":
            places = element.get("geometry") or [known.get(("node", node)) for node in element.get("nodes", [])]
            ways += tagged_lines(MapLine(name, [_position(place or {}) for place in places]), tags, memberships[key])
        elif key[0] == "node" and (tags or key in memberships):
            nodes += tagged_lines(MapLine(name, [_position(element)]), tags, memberships[key])
    if ways and all(lon is None for way in ways for lon, _ in way.positions):
        raise InputError("its ways come without their nodes: end the Overpass query with `out geom;`")
    return ways + nodes


def _position(place: dict[str, Any]) -> list[Any]:
    return [place.get("lon"), place.get("lat")]
