"""Tables and arrays of edges, cones, heights and banking."""

import json
import re

import numpy as np
import pytest
from pytest import approx

from assets.files import InputError
from tests.tracks.surveys import as_csv, bean, eight, furthest_from, imported, in_degrees
from tracks.importing.reading import holds_circuit
from tracks.importing.survey import BANKING, HEIGHT
from tracks.importing.table import read_table
from tracks.rings import headings, perimeter, plane

RING, TRUTH = bean(120), bean(4000)
LENGTH = approx(perimeter(TRUTH), rel=0.004)


def edge(ring, leftward_m):
    return ring + 1j * leftward_m * headings(ring)


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in np.column_stack(columns).round(7))])


def camber_deg(track):
    return np.degrees(np.arctan(track.line["camber"]))


LEFT, RIGHT = plane(edge(RING, 4)), plane(edge(RING, -4))
EDGES = {
    "x_left": table("x_left,y_left,x_right,y_right", LEFT, RIGHT),
    "inner": table("Outer X (m),Outer Y (m),Inner X (m),Inner Y (m)", RIGHT, LEFT),
    "degrees": table("left_lon,left_lat,right_lon,right_lat", in_degrees(edge(RING, 4)), in_degrees(edge(RING, -4))),
    "x and z": table("left_x,left_z,right_x,right_z", LEFT, RIGHT),
    "no header": table("", LEFT, RIGHT),
    "no header, after the line": table("", plane(RING), LEFT, RIGHT),
    "cones": json.dumps({"blue_cones": LEFT.tolist(), "yellow_cones": RIGHT.tolist()}),
    "out of step": table("lx,ly,rx,ry", LEFT, np.roll(RIGHT, 17, axis=0)),
    "pairs": json.dumps({"inner": LEFT.tolist(), "outer": plane(edge(bean(171), -4))[::-1].tolist()}),
    "records": json.dumps({"left": [{"x": x, "y": y} for x, y in LEFT], "right": [{"x": x, "y": y} for x, y in RIGHT]}),
}


@pytest.mark.parametrize("form", EDGES)
def test_two_edges_give_the_centre_line_and_the_width(tmp_path, form):
    track, _ = imported(tmp_path, EDGES[form])
    assert track.length_m == LENGTH
    assert 2 * track.line["half_width_m"] == approx(8, abs=0.4)
    assert track.line["curvature"].sum() > 0


def test_arrays_are_a_circuit_and_not_a_driver(tmp_path):
    (tmp_path / "edges.json").write_text(EDGES["pairs"])
    assert holds_circuit(tmp_path / "edges.json")
    with pytest.raises(InputError, match="neither GeoJSON nor an Evolap track"):
        imported(tmp_path, '{"speeds": [1, 2, 3, 4]}')


def test_edges_that_face_each_other_may_cross(tmp_path):
    track, notes = imported(tmp_path, table("lx,ly,rx,ry", plane(edge(eight(), 4)), plane(edge(eight(), -4))))
    assert track.length_m == approx(perimeter(eight()), rel=0.004)
    assert "level crossing" in notes


def cones(count=200, share=1.0):
    rows = [f"blue,{x},{y}" for x, y in plane(edge(bean(count), 3.5))[: round(share * count)]]
    rows += [f"yellow,{x},{y}" for x, y in plane(edge(bean(count + 30), -3.5))[: round(share * (count + 30))]]
    return "\n".join(np.random.default_rng(0).permutation([*rows, "big_orange,0,0"]))


@pytest.mark.parametrize("header", ["tag,x,y\n", ""])
def test_cones_in_any_order_give_the_road_with_blue_on_the_left(tmp_path, header):
    track, _ = imported(tmp_path, header + cones())
    assert furthest_from(track, TRUTH) < 0.8
    assert 2 * track.line["half_width_m"] == approx(7, abs=0.4)
    assert track.line["curvature"].sum() > 0


def test_the_colours_of_cones_may_be_in_any_column():
    colours_last = re.sub(r"(?m)^(\w+),(.*)", r"\2,\1", cones())
    assert np.array_equal(read_table(colours_last).rows, read_table(cones()).rows, equal_nan=True)


def test_cones_keep_their_banking(tmp_path):
    track, _ = imported(tmp_path, "tag,x,y,banking_deg\n" + re.sub("(?m)$", ",-6", cones()))
    assert camber_deg(track) == approx(-6)


def test_the_heights_of_one_edge_are_the_roads():
    heights = RING.real / 30
    assert read_table(table("lx,ly,lz,rx,ry", LEFT, heights, RIGHT)).rows[:, HEIGHT] == approx(heights, abs=1e-6)


def test_cones_or_edges_that_do_not_go_round_are_refused(tmp_path):
    with pytest.raises(InputError, match="rows of cones do not enclose"):
        imported(tmp_path, "tag,x,y\n" + cones(share=0.6))
    with pytest.raises(InputError, match="open road"):
        imported(tmp_path, table("lx,ly,rx,ry", LEFT[:70], RIGHT[:70]))


def test_the_heights_of_two_edges_give_the_banking(tmp_path):
    track, _ = imported(tmp_path, table("lx,ly,lz,rx,ry,rz", LEFT, np.zeros(120), RIGHT, np.ones(120)))
    assert camber_deg(track) == approx(-np.degrees(np.arctan(1 / 8)), abs=0.1)


def test_the_roads_heights_and_banking_stand_beside_its_edges():
    heights = RING.real / 30
    survey = read_table(table("lx,ly,rx,ry,z,banking_deg", LEFT, RIGHT, heights, np.full(120, -5)))
    assert survey.rows[:, HEIGHT] == approx(heights, abs=1e-6)
    assert survey.rows[:, BANKING] == approx(-5)
    survey = read_table(table("lx,ly,lz,rx,ry,rz,z", LEFT, heights, RIGHT, heights, -heights))
    assert survey.rows[:, HEIGHT] == approx(heights, abs=1e-6)
    assert "Dropped the heights in 'z'" in " ".join(survey.notes)


@pytest.mark.parametrize("header", ["x,y,ele,altitude", "x,y,z,altitude", "x,y,alt,Baro Altitude"])
def test_of_two_columns_of_heights_one_that_varies_is_taken_and_the_other_is_named(header):
    heights = RING.real / 30
    first, second = header.split(",")[2:]
    for columns, dropped in (((heights, -heights), second), ((0 * heights, heights), first)):
        survey = read_table(table(header, plane(RING), *columns))
        assert survey.rows[:, HEIGHT] == approx(heights, abs=1e-6)
        assert f"dropped {dropped!r}" in " ".join(survey.notes)


def test_y_is_found_to_be_up_despite_pauses_and_missing_heights():
    rows = np.column_stack([RING.real, 50 + RING.real / 30, RING.imag])
    rows[[20, 50, 90]] = 0
    rows[7, 1] = np.nan
    survey = read_table(table("m_worldPositionX,m_worldPositionY,m_worldPositionZ", rows))
    assert survey.rows[:, [0, HEIGHT, 1]] == approx(rows, abs=1e-6, nan_ok=True)


def test_columns_too_large_to_be_widths_are_not_guessed_to_be():
    assert np.isnan(read_table(table("", plane(RING), 300 + RING.real, np.full(120, 90))).rows[:, 2:]).all()


def test_banking_survives_missing_values_and_either_sign_and_is_limited(tmp_path):
    banking = np.where(np.arange(120) % 7, 25.0, np.nan)
    track, notes = imported(tmp_path, table("x,y,Bank angle (deg)", plane(RING), banking))
    assert camber_deg(track) == approx(-20)
    assert all(noted in notes for noted in ("Filled in the banking", "raise the right side", "within 20°"))


@pytest.mark.parametrize("header", ["PositionX,PositionY,PositionZ", "world_position_x,world_position_y,pos_z", ""])
def test_either_y_or_z_may_be_up(header):
    heights = RING.real / 30
    y_up = read_table(table(header, RING.real, heights, RING.imag)).rows
    assert y_up[:, [0, 1, HEIGHT]] == approx(np.column_stack([plane(RING), heights]), abs=1e-6)
    if header:
        assert np.array_equal(read_table(table(header, plane(RING), heights)).rows, y_up, equal_nan=True)


def test_a_row_of_units_counts():
    assert read_table(table("x,y,alt\nm,m,ft", plane(RING), np.full(120, 100))).rows[:, HEIGHT] == approx(30.48)


def test_heights_that_are_dropped_get_a_note(tmp_path):
    for heights in (np.where(np.arange(120) < 2, 50, np.nan), np.full(120, 1e9)):
        assert "Dropped the heights" in imported(tmp_path, table("x,y,alt", plane(RING), heights))[1]


def test_a_model_says_how_to_have_it_at_its_own_size(tmp_path):
    model = as_csv(RING / 3, 1.1, 1.1)
    assert "if it is full size, give --scale 1" in imported(tmp_path, model)[1]
    assert imported(tmp_path, model, scale=1)[0].length_m == approx(perimeter(RING) / 3, rel=0.02)


def test_the_other_scale_is_not_advised_where_it_gives_no_circuit(tmp_path):
    notes = imported(tmp_path, as_csv(np.tile(RING[::2], 3) / 8, 0.6, 0.6))[1]
    assert "model scale" in notes
    assert "--scale" not in notes


WRONG_SIZE = {
    "millimetres": (as_csv(RING * 1000, header="x,y"), 1),
    "centimetres": (as_csv(RING * 25, 400, 400), 0.25),
    "kilometres": (table("x,y", plane(RING) / 1000), 1),
    "": (table("lon,lat", in_degrees(RING / 6)), 1 / 3),
}


@pytest.mark.parametrize("unit", WRONG_SIZE)
def test_the_scale_that_a_refusal_advises_gives_the_circuit(tmp_path, unit):
    content, size = WRONG_SIZE[unit]
    with pytest.raises(InputError, match=rf"{unit}.? --scale") as refusal:
        imported(tmp_path, content)
    scale, length_m = re.search(r"--scale (\S+) makes it (\S+) m long", str(refusal.value)).groups()
    track, _ = imported(tmp_path, content, scale=float(scale))
    assert f"{track.length_m:,.0f}" == length_m
    assert track.length_m == approx(size * perimeter(RING), rel=0.02)


def test_a_scale_is_not_advised_where_it_would_not_help(tmp_path):
    with pytest.raises(InputError, match="must be 200") as refusal:
        imported(tmp_path, as_csv(RING[:70] / 100, header="x,y"))
    assert "--scale" not in str(refusal.value)


def test_a_width_is_not_advised_where_it_would_not_help(tmp_path):
    with pytest.raises(InputError, match="open road") as refusal:
        imported(tmp_path, as_csv(RING[:70], right=0))
    assert "--width" not in str(refusal.value)


@pytest.mark.parametrize("row", ["#DIV/0!,4", "#REF!,#REF!", "3, #N/A", "#####,4"])
def test_a_spreadsheets_error_is_not_a_comment(row):
    lines = as_csv(RING, header="x,y").splitlines()
    with pytest.raises(InputError, match=r"line 6: [xy] is '#"):
        read_table("\n".join([*lines[:5], row, *lines[5:]]))


THIN = RING.real * 3 + 0.4j * RING.imag
ANGLE = np.linspace(0, 2 * np.pi, 120)


@pytest.mark.parametrize("third", [1000 * ANGLE, 150 + 90 * np.cos(2 * ANGLE), 5000 + 2000 * (3 * ANGLE % 1)])
def test_a_time_or_a_speed_in_a_third_column_is_not_the_map(third):
    assert read_table(table("", plane(THIN), third)).rows[:, :2] == approx(plane(THIN), abs=1e-6)
