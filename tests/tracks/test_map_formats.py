"""What OpenStreetMap and KML files say about a circuit: its name, direction, start, surface, width and height."""

import io
import json
import zipfile

import numpy as np
import pytest
from pytest import approx

from tests.tracks.maps import LENGTH, RACEWAY, RING, THIRDS, with_a_short_cut
from tests.tracks.surveys import (
    as_features,
    as_kml,
    closed,
    imported,
    in_degrees,
)
from tracks.centreline import as_ring
from tracks.importing.loops import SeveralLoopsError
from tracks.rings import respace
from tracks.surfaces import Surface


def osm_elements():
    """The oval and its short cut, as the circuits of two relations."""
    elements = []
    for number, (way, _) in enumerate(with_a_short_cut()):
        ids = [1000 * number + i for i in range(len(way))]
        elements += [
            {"type": "node", "id": i, "lon": x, "lat": y} for i, (x, y) in zip(ids, in_degrees(way), strict=True)
        ]
        elements.append({"type": "way", "id": number, "nodes": ids, "tags": {"highway": "primary"}})
    for name, ways in (("Grand Prix", (0, 1)), ("Club", (1, 2))):
        members = [{"type": "way", "ref": way, "role": ""} for way in ways]
        elements.append({"type": "relation", "id": 9, "members": members, "tags": {"type": "circuit", "name": name}})
    return elements


def as_osm_xml(element, tag=None):
    attributes = " ".join(f'{key}="{value}"' for key, value in element.items() if isinstance(value, str | int | float))
    inside = [f'<nd ref="{node}"/>' for node in element.get("nodes", [])]
    inside += [f'<tag k="{key}" v="{value}"/>' for key, value in element.get("tags", {}).items()]
    inside += [as_osm_xml(member, "member") for member in element.get("members", [])]
    return f"<{tag or element['type']} {attributes}>{''.join(inside)}</{tag or element['type']}>"


@pytest.mark.parametrize("form", ["xml", "json"])
def test_openstreetmaps_own_formats_name_their_circuits(tmp_path, form):
    elements = osm_elements()
    text = f"<osm>{''.join(map(as_osm_xml, elements))}</osm>" if form == "xml" else json.dumps({"elements": elements})
    with pytest.raises(SeveralLoopsError, match=r"Grand Prix \(1,177 m\).*Club \(977 m\)"):
        imported(tmp_path, text)
    track, _ = imported(tmp_path, text, pick="club")
    assert (track.name, track.length_m) == ("Club", approx(977, rel=0.005))


@pytest.mark.parametrize("form", ["xml", "json", "geojson"])
def test_openstreetmaps_widths_and_heights_are_kept(tmp_path, form):
    tags = RACEWAY | {"width": "9 m"}
    nodes = [
        {"type": "node", "id": i, "lon": x, "lat": y, "tags": {} if i % 3 else {"ele": f"{100 + RING[i].real / 20}"}}
        for i, (x, y) in enumerate(in_degrees(RING))
    ]
    elements = [*nodes, {"type": "way", "id": 1, "nodes": [*range(len(RING)), 0], "tags": tags}]
    features = json.loads(as_features([(closed(RING), tags)]))["features"] + [
        {"properties": node["tags"], "geometry": {"type": "Point", "coordinates": [node["lon"], node["lat"]]}}
        for node in nodes
    ]
    texts = {
        "xml": f"<osm>{''.join(map(as_osm_xml, elements))}</osm>",
        "json": json.dumps({"elements": elements}),
        "geojson": json.dumps({"features": features}),
    }
    track, _ = imported(tmp_path, texts[form])
    assert 2 * track.line["half_width_m"] == approx(9)
    assert np.ptp(track.line["height_m"]) == approx(np.ptp(RING.real) / 20, rel=0.15)


HALVES = [list(range(61)), [*range(60, 120), 0]]
WHOLE = [[*range(120), 0]]
FORMS = ["xml", "json", "geojson"]


def osm(form, ways, circuits=None, node_tags=None):
    """A map of `RING`. A way is its nodes and tags, and a circuit's member is a type, a number and a role."""
    places = in_degrees(RING)
    node_tags = node_tags or {}
    circuits = circuits or {}

    def feature(kind, number, tags, geometry):
        relations = [
            {"role": role, "reltags": {"type": "circuit", "name": name}}
            for name, members in circuits.items()
            for *member, role in members
            if member == [kind, number]
        ]
        shape = {"type": "Point" if kind == "node" else "LineString", "coordinates": geometry}
        return {"properties": tags | {"@relations": relations}, "geometry": shape}

    if form == "geojson":
        lines = [feature("way", i, tags, [places[node] for node in nodes]) for i, (nodes, tags) in enumerate(ways)]
        points = [feature("node", i, node_tags.get(i, {}), place) for i, place in enumerate(places)]
        return json.dumps({"features": lines + points})
    elements = [
        {"type": "node", "id": i, "lon": x, "lat": y, "tags": node_tags.get(i, {})} for i, (x, y) in enumerate(places)
    ]
    elements += [{"type": "way", "id": i, "nodes": nodes, "tags": tags} for i, (nodes, tags) in enumerate(ways)]
    elements += [element | {"tags": {}} for element in elements]  # as after `>; out skel;`
    for i, (name, members) in enumerate(circuits.items()):
        members = [{"type": kind, "ref": number, "role": role} for kind, number, role in members]
        elements.append({"type": "relation", "id": i, "members": members, "tags": {"type": "circuit", "name": name}})
    return f"<osm>{''.join(map(as_osm_xml, elements))}</osm>" if form == "xml" else json.dumps({"elements": elements})


def turning(track):
    """1 if it runs anticlockwise, as `RING` is drawn, and -1 if clockwise."""
    return round(track.line["curvature"].sum() / (2 * np.pi))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("pieces", "oneway", "roles", "expected"),
    [
        (WHOLE, "-1", [], -1),
        (WHOLE, "yes", [], 1),
        (HALVES, "-1", [], -1),
        (WHOLE, "-1", [""], -1),
        (WHOLE, "yes", ["backward"], -1),
        (HALVES, "yes", ["backward", "backward"], -1),
        (HALVES, "yes", ["", "backward"], -1),
        (HALVES, "-1", ["forward", "forward"], 1),
    ],
)
def test_a_role_gives_the_direction_or_else_oneway_does(tmp_path, form, pieces, oneway, roles, expected):
    ways = [(nodes, RACEWAY | {"oneway": oneway}) for nodes in pieces]
    track, notes = imported(tmp_path, osm(form, ways, {"GP": [("way", i, role) for i, role in enumerate(roles)]}))
    assert turning(track) == expected
    assert "one-way" not in notes


def test_circuits_that_share_a_way_each_keep_their_own_direction(tmp_path):
    ways = [(nodes, {}) for nodes in (*HALVES, [60, 66, 114, 0])]
    circuits = {
        "GP": [("way", 0, "forward"), ("way", 1, "forward")],
        "Club": [("way", 0, "backward"), ("way", 2, "backward")],
    }
    text = osm("xml", ways, circuits)
    with pytest.raises(SeveralLoopsError) as refusal:
        imported(tmp_path, text)
    numbers = {loop.name: loop.pick for loop in refusal.value.loops}
    for name, expected in (("GP", 1), ("Club", -1)):
        assert [turning(imported(tmp_path, text, pick=pick)[0]) for pick in (name, numbers[name])] == [expected] * 2


def nearest_node(track, metres):
    """The index in `RING` of the node that is nearest to each of these metres of the track."""
    ring = as_ring(track.line)
    return np.abs((ring - ring.mean() + respace(RING)[0].mean())[metres, None] - RING).argmin(axis=1)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [{}, {"reverse": True}])
@pytest.mark.parametrize(("by_role", "expected"), [(False, 20), (True, 100)])
def test_a_start_node_is_the_start_line_and_the_circuits_own_comes_first(tmp_path, form, options, by_role, expected):
    members = [("way", 0, ""), ("way", 1, ""), *[("node", 100, "start")] * by_role]
    text = osm(form, [(nodes, RACEWAY) for nodes in HALVES], {"GP": members}, {20: {"raceway": "start-finish"}})
    track, notes = imported(tmp_path, text, **options)
    assert nearest_node(track, [0]) == [expected]
    assert "start node" in notes


def test_a_start_node_far_from_the_road_is_not_its_start(tmp_path):
    document = json.loads(as_features([(closed(RING), RACEWAY)]))
    plain = imported(tmp_path, json.dumps(document))
    document["features"].append(
        {"properties": {"raceway": "start"}, "geometry": {"type": "Point", "coordinates": [7.4, 60]}}
    )
    track, notes = imported(tmp_path, json.dumps(document))
    assert (track.layout, notes) == (plain[0].layout, plain[1])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [{}, {"reverse": True}])
@pytest.mark.parametrize(("tags", "other"), [({"surface": "fine_gravel"}, Surface.GRAVEL), ({}, Surface.TARMAC)])
def test_each_way_keeps_its_surface(tmp_path, form, options, tags, other):
    ways = [(HALVES[0], RACEWAY | {"surface": "dirt"}), (HALVES[1], RACEWAY | tags)]
    track, _ = imported(tmp_path, osm(form, ways), **options)
    nodes = nearest_node(track, slice(None))
    assert set(track.line["surface"][(nodes > 0) & (nodes < 60)]) == {Surface.DIRT}
    assert set(track.line["surface"][nodes > 60]) == {other}


def test_a_single_way_has_its_surface_and_one_that_is_not_known_gets_a_note(tmp_path):
    track, _ = imported(tmp_path, osm("xml", [(WHOLE[0], RACEWAY | {"surface": "dirt"})]))
    assert set(track.line["surface"]) == {Surface.DIRT}
    track, notes = imported(tmp_path, osm("xml", [(WHOLE[0], RACEWAY | {"surface": "wood"})]))
    assert set(track.line["surface"]) == {Surface.TARMAC}
    assert "could not use: surface" in notes


def test_a_node_that_is_missing_gets_a_note(tmp_path):
    elements = osm_elements()
    assert (
        "Skipped 1 point" in imported(tmp_path, json.dumps({"elements": elements[:9] + elements[10:]}), pick="prix")[1]
    )


def test_each_way_has_its_own_width_and_height_and_tags_that_are_dropped_get_a_note(tmp_path):
    tags = [{"width": 8.5, "ele": "100"}, {"width": "wide", "incline": "up"}, {"width": "46 ft", "ele": "110 m"}]
    ways = [(way, RACEWAY | each) for way, each in zip(THIRDS, tags, strict=True)]
    track, notes = imported(tmp_path, as_features(ways))
    assert np.percentile(2 * track.line["half_width_m"], [20, 80]) == approx([8.5, 14], abs=0.1)
    assert np.ptp(track.line["height_m"]) == approx(10, abs=1)
    assert "Filled in the widths" in notes
    assert "could not use: width, incline" in notes


def test_the_width_of_a_line_that_is_no_highway_is_not_the_roads(tmp_path):
    track, notes = imported(tmp_path, as_features([(closed(RING), {"width": 3})]))
    assert 2 * track.line["half_width_m"] == approx(12)
    assert "could not use: width" in notes


def kml_with_altitudes(altitudes, mode):
    points = " ".join(f"{x},{y},{z}" for (x, y), z in zip(in_degrees(RING), altitudes, strict=True))
    mode = f"<altitudeMode>{mode}</altitudeMode>" if mode else ""
    return f"<kml><Placemark><LineString>{mode}<coordinates>{points}</coordinates></LineString></Placemark></kml>"


@pytest.mark.parametrize("mode", ["clampToGround", ""])
def test_stray_altitudes_on_the_ground_are_not_hills(tmp_path, mode):
    track, notes = imported(tmp_path, kml_with_altitudes(np.where(np.arange(120) < 20, 130, 0), mode))
    assert not track.line["height_m"].any()
    assert "Dropped altitudes" in notes


@pytest.mark.parametrize("mode", ["absolute", ""])
def test_measured_altitudes_are_hills(tmp_path, mode):
    track, _ = imported(tmp_path, kml_with_altitudes(100 + RING.real / 20, mode))
    assert np.ptp(track.line["height_m"]) == approx(np.ptp(RING.real) / 20, rel=0.15)


@pytest.mark.parametrize(
    ("encoding", "name"), [("windows-1251", "Сочи"), ("Shift_JIS", "鈴鹿"), ("ISO-8859-2", "Łódź")]
)
def test_an_xml_files_declared_encoding_is_honoured(tmp_path, encoding, name):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + as_kml(RING).replace("<Line", f"<name>{name}</name><Line")
    assert imported(tmp_path, text.encode(encoding))[0].name == name


@pytest.mark.parametrize("root", ["doc.kml", "circuit.kml"])
def test_a_kmzs_root_document_is_the_one_read(tmp_path, root):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("files/overlay.kml", as_kml(2 * RING))
        archive.writestr(root, as_kml(RING))
    assert imported(tmp_path, packed.getvalue())[0].length_m == LENGTH
