"""Finding the circuit in a map."""

import io
import json
import pickle
import re
import zipfile
from itertools import pairwise

import numpy as np
import pytest
import shapely
from pytest import approx

from assets.files import InputError
from tests.tracks.surveys import (
    as_features,
    as_kml,
    bean,
    closed,
    eight,
    generated_ring,
    imported,
    in_degrees,
    in_pieces,
    kart_track,
    pit_lane,
    surveyed,
)
from tracks.centreline import as_ring
from tracks.importing.loops import SeveralLoopsError
from tracks.importing.survey import path_of
from tracks.rings import headings, perimeter, respace
from tracks.surfaces import Surface

RING = bean(120)
LENGTH = approx(perimeter(RING), rel=0.004)
RACEWAY = {"highway": "raceway"}
THIRDS = [RING[:41], RING[40:81], closed(RING)[80:]]
SQUARE = np.array([-250 - 250j, 250 - 250j, 250 + 250j, -250 + 250j])
OVAL = respace(np.concatenate([(end := 60 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 60))) + 200, -end - 200]))[0]
OVAL = np.roll(OVAL, 200)  # starts in the middle of a straight


def surveyed_m(ways, pick=None):
    return perimeter(path_of(surveyed(ways, pick).rows))


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_ways_with_a_pit_lane_and_gaps_give_the_circuit(tmp_path, seed):
    ring = generated_ring(seed % 3)
    track, _ = imported(tmp_path, as_features(in_pieces(ring, np.random.default_rng(seed), tagged=seed % 2)))
    assert track.length_m == approx(perimeter(ring), rel=0.02)


@pytest.mark.parametrize(
    ("pitch_m", "seed"),
    [(7, 9), (7, 12), (9, 13), (7, 18), (7, 33), (7, 42), (14, 77), (9, 139), (14, 269), (9, 490), (7, 528)],
)
def test_a_gap_on_a_kart_track_does_not_lead_to_the_next_straight(pitch_m, seed):
    """These seeds leave out a hairpin's apex, put gaps side by side, or end a piece beside its own start."""
    ring = kart_track(pitch_m)
    ways = in_pieces(ring, np.random.default_rng(seed), tagged=seed % 2)
    assert surveyed_m(ways) == approx(perimeter(ring), rel=0.02)


@pytest.mark.parametrize("seed", [10, 240, 300, 485, 1157])
def test_where_gaps_could_be_joined_two_ways_no_road_is_left_out_and_the_other_loop_is_named(seed):
    ring = kart_track(7)
    survey = surveyed(in_pieces(ring, np.random.default_rng(seed), tagged=seed % 2))
    assert perimeter(path_of(survey.rows)) == approx(perimeter(ring), rel=0.01)
    assert shapely.LinearRing(survey.rows[:, :2]).is_simple
    assert re.search(r"another way round: .*\(6\d\d m\)", " ".join(survey.notes))


def test_a_loop_that_touches_a_circuit_with_a_gap_is_not_driven_as_part_of_it():
    lobe = closed(OVAL[48] - 50j + 50j * np.exp(2j * np.pi * np.arange(30) / 30))
    with pytest.raises(SeveralLoopsError, match=r"\(1,177 m\)"):
        surveyed_m([(OVAL[:500:4], {}), (np.append(OVAL[508::4], OVAL[0]), {}), (lobe, {})])


def test_buildings_without_tags_beside_a_gap_are_not_road():
    sheds = [closed(OVAL[at] - 20j + SQUARE / 40) for at in (85, 115)]
    ways = [OVAL[:92], *sheds, closed(OVAL)[114:]]
    assert surveyed_m([(way, {}) for way in ways]) == approx(perimeter(OVAL), rel=0.002)


def test_two_edges_with_gaps_side_by_side_are_not_joined_into_one_loop():
    edges = [OVAL + side * 5j * headings(OVAL) for side in (1, -1)]
    ways = [way for edge in edges for way in (edge[:92], closed(edge)[115:])]
    assert surveyed_m([(way, {}) for way in ways]) == approx(perimeter(OVAL), rel=0.005)


def test_a_corner_that_is_missing_is_closed_by_a_bend():
    straights = [np.arange(0, 301, 10) + 0j, np.arange(0, 301, 10) + 20j]
    assert surveyed_m([(way, {}) for way in straights]) == approx(600 + 20 * np.pi, abs=2)


@pytest.mark.parametrize("seed", [10, 14, 17])
def test_a_pit_lane_that_turns_less_than_the_road_is_told_by_branching_off_it(seed):
    ring = generated_ring(seed)
    ways = in_pieces(ring, np.random.default_rng(seed), tagged=False)
    assert surveyed_m(ways) == approx(perimeter(ring), rel=0.005)


def test_side_roads_that_end_beside_a_gap_are_not_driven():
    spurs = [OVAL[at] - 1j * np.arange(8, 90, 10) for at in (95, 105)]
    ways = [OVAL[:92], *spurs, closed(OVAL)[108:]]
    assert surveyed_m([(way, {}) for way in ways]) == approx(perimeter(OVAL), rel=0.002)


def test_a_loop_that_turns_back_across_a_gap_says_so():
    ways = [np.arange(0, 301, 10) + 0j, np.arange(0, 301, 10) + 15j]
    assert "turns back" in " ".join(surveyed([(way, {}) for way in ways]).notes)


def test_a_pit_lane_without_tags_is_told_by_its_turns():
    ring = np.roll(OVAL[::4], 30)  # starts where the pit lane does
    lane = (OVAL + pit_lane(OVAL))[::4][np.arange(-30, 31)]
    survey = surveyed([(lane, {}), (ring[:61], {}), (closed(ring)[60:], {})])
    assert np.ptp(path_of(survey.rows).imag) == approx(120, abs=1)
    assert "--pick gives another way round" in " ".join(survey.notes)


def with_a_short_cut(tags=RACEWAY):
    link = 60 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 20)) + 100
    at = [int(np.abs(OVAL - end).argmin()) for end in link[[0, -1]]]
    ways = [OVAL[at[0] : at[1] + 1], np.concatenate([OVAL[at[1] :], OVAL[: at[0] + 1]]), link]
    return [(way, tags) for way in ways]


@pytest.mark.parametrize("tags", [RACEWAY, {}])
def test_several_layouts_are_offered_and_each_can_be_picked(tmp_path, tags):
    text = as_features(with_a_short_cut(tags))
    with pytest.raises(SeveralLoopsError, match=r"circuit\.csv: .*4 \(1,177 m\), 5 \(977 m\).*--pick") as refusal:
        imported(tmp_path, text)
    loops = pickle.loads(pickle.dumps(refusal.value)).loops
    assert len(loops) == 2
    for loop in loops:
        assert imported(tmp_path, text, pick=loop.pick)[0].length_m == approx(loop.length_m, rel=0.005)
        assert perimeter(loop.outline @ [1, 1j]) == approx(loop.length_m, rel=0.005)


def test_tags_set_the_raceway_apart_from_what_surrounds_it():
    others = [
        ([SQUARE], {"leisure": "sports_centre"}),
        ([SQUARE / 5], {"building": "yes"}),
        (closed(SQUARE * 1.2), {"highway": "service"}),
        (closed(SQUARE * 1.1), {"barrier": "fence"}),
    ]
    assert surveyed_m([*others, *((way, RACEWAY | {"name": "Pit Straight"}) for way in THIRDS)]) == LENGTH


def test_a_raceway_may_be_completed_by_public_roads():
    ways = [(THIRDS[0], RACEWAY), *((way, {"highway": "primary"}) for way in THIRDS[1:])]
    assert surveyed_m([*ways, (closed(SQUARE), {"highway": "service"})]) == LENGTH


def test_one_way_signs_give_the_direction(tmp_path):
    ways = [(THIRDS[0][::-1], RACEWAY), *((way, RACEWAY | {"oneway": "yes"}) for way in THIRDS[1:])]
    assert imported(tmp_path, as_features(ways))[0].line["curvature"].sum() > 0


def test_ways_that_overlap_or_come_twice_are_driven_once():
    ways = [RING[:43], RING[40:81], RING[40:81][::-1], np.append(RING[72:], RING[:2])]
    assert surveyed_m([(way, {}) for way in ways]) == LENGTH


def test_a_figure_of_eight_in_pieces_is_one_circuit():
    ring = closed(eight())
    assert surveyed_m([(ring[:100], {}), (ring[99:], {})]) == approx(perimeter(ring), rel=0.004)


def test_a_wide_gap_is_named_and_nothing_else_stands_in(tmp_path):
    ways = [(way, RACEWAY) for way in (THIRDS[0][:-5], *THIRDS[1:])]
    with pytest.raises(InputError, match=r"gap of 31 m at latitude 60\.00"):
        imported(tmp_path, as_features([*ways, (closed(SQUARE), {"highway": "service"}), ([SQUARE], {})]))


@pytest.mark.parametrize("seed", range(20))
def test_a_wide_gap_is_named_whatever_the_pieces_beside_it(seed):
    rng = np.random.default_rng(seed)
    gap_m = int(rng.integers(30, 100))
    road = np.roll(OVAL, rng.integers(len(OVAL)))[: 1 - gap_m]
    before, after = np.cumsum(rng.integers(3, 24, (2, 2)), axis=1)
    cuts = [0, *before, 400, 800, *(len(road) - 1 - after[::-1]), len(road) - 1]
    ways = [(road[first : last + 1][:: rng.choice([1, -1])], {}) for first, last in pairwise(cuts)]
    with pytest.raises(InputError, match="it has a gap") as refusal:
        surveyed(ways)
    named_m, latitude, longitude = map(float, re.findall(r"[\d.]*\d", str(refusal.value))[:3])
    assert named_m == approx(abs(road[-1] - road[0]), abs=1)
    assert any([longitude, latitude] == approx(end, abs=1e-5) for end in in_degrees(road[[0, -1]]))


def test_a_street_map_is_refused_with_the_way_out(tmp_path):
    streets = [np.array([0, step]) + 100 * complex(x, y) for x in range(7) for y in range(7) for step in (100, 100j)]
    with pytest.raises(InputError, match="too many loops"):
        imported(tmp_path, as_features([(street, {"highway": "residential"}) for street in streets]))


def test_a_sites_outline_is_not_the_road_unless_it_is_picked(tmp_path):
    site = as_features([([RING], {"leisure": "sports_centre"})])
    with pytest.raises(InputError, match=r"outline of a site.*--pick 1"):
        imported(tmp_path, site)
    assert imported(tmp_path, site, pick="1")[0].length_m == LENGTH
    assert "outline of an area" in imported(tmp_path, as_features([([RING], {})]))[1]
    assert "outline of an area" in imported(tmp_path, as_features([([RING, RING / 10], {})]))[1]


@pytest.mark.parametrize("form", ["polygon", "two lines"])
def test_a_polygon_with_a_hole_is_a_road(tmp_path, form):
    outer, inner = (ring + side * 5j * headings(ring) for ring, side in ((bean(150), -1), (bean(111)[::-1], -1)))
    ways = [([outer, inner], {})] if form == "polygon" else [(closed(outer), {}), (closed(inner), {})]
    track, _ = imported(tmp_path, as_features(ways))
    assert track.length_m == LENGTH
    assert 2 * track.line["half_width_m"] == approx(10, abs=0.5)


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


def test_a_loop_can_be_picked_among_the_ways_of_one_name():
    ways = [*with_a_short_cut({"name": "Ring"}), (closed(RING + 2000), {"name": "Karts"})]
    with pytest.raises(SeveralLoopsError) as refusal:
        surveyed_m(ways, "ring")
    assert [surveyed_m(ways, loop.pick) for loop in refusal.value.loops] == approx([1177, 977], abs=2)
