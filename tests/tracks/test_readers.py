import io
import json
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from assets.files import InputError, to_json
from tests.scenes import oval
from tests.tracks.surveys import HEADER, as_csv, as_geojson, as_gpx, as_kml, bean, imported, in_degrees
from tracks.importing.table import read_table
from tracks.rings import perimeter

RING = bean(120)
CSV = as_csv(RING, 4.0, 6.0)
ROWS = CSV.splitlines()[1:]
SEMICOLONS = CSV.replace(",", ";").replace(".", ",")


def columns(order):
    return "\n".join(",".join(line.split(",")[i] for i in order) for line in CSV.splitlines())


def kmz(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", text)
    return packed.getvalue()


SAME_TABLE = {
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", " | "),
    "spaces": CSV.replace(",", "   "),
    "spaces and decimal commas": SEMICOLONS.replace(";", " "),
    "quoted decimal commas": re.sub(r"[^;\n]+", r'"\g<0>"', SEMICOLONS).replace(";", ","),
    "mixed line ends": CSV.replace("\n", "\r\n", 30).replace("0\n", "0\r", 30),
    "a commented header": "# surveyed 2024, lap 3\n# " + CSV,
    "a title and blank rows": "Club circuit,,,\n\n,,,\n" + CSV.replace("\n", "\n\n", 9),
    "numbers in the title": "Laps,3,Year,2024\n" + CSV,
    "no header": "\n".join(ROWS),
    "a counter and no header": "\n".join(f"{i},{row}" for i, row in enumerate(ROWS)),
    "other headings": "\n".join(["X (m),Y (m),Right width,LEFT WIDTH", *ROWS]),
    "another order": columns([3, 1, 2, 0]),
    "extra columns": "\n".join([f"note,{HEADER},kph", *(f"turn {i},{row},88" for i, row in enumerate(ROWS))]),
    "a row of units, and a footer": "\n".join([HEADER, "m,m,m,m", *ROWS, "Total,1,2,3", "Exported by hand"]),
    "a code fence": f"```csv\n{CSV}```",
    "a typeset minus": CSV.replace("-", "−"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_however_it_is_written(form):
    assert np.array_equal(read_table(SAME_TABLE[form]).rows, read_table(CSV).rows, equal_nan=True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_usual_encoding_is_read(tmp_path, encoding):
    assert imported(tmp_path, ("Nürburg\n" + CSV).encode(encoding))[0].layout == imported(tmp_path, CSV)[0].layout


def test_units_in_headings_are_converted():
    feet = as_csv(RING / 0.3048, header="x_ft,y_ft")
    assert read_table(feet).rows[:, :2] == approx(read_table(CSV).rows[:, :2], abs=0.002)


MAPS = {
    "a.geojson": as_geojson(RING),
    "polygon.json": as_geojson(np.append(RING, RING[0]), kind="Polygon"),
    "pit lane.geojson": as_geojson(RING[:20] + 20, RING),
    "pieces.geojson": as_geojson(RING[:41], RING[40:81][::-1], np.append(RING[80:], RING[0])),
    "a.gpx": as_gpx(RING),
    "misnamed.csv": as_kml(RING),
    "a.kmz": kmz(as_kml(RING)),
    "headed.csv": "Latitude,Longitude\n" + "\n".join(f"{y},{x}" for x, y in in_degrees(RING)),
    "bare.csv": "\n".join(f"{x},{y}" for x, y in in_degrees(RING)),
    "date line.csv": "lon,lat\n" + "\n".join(f"{x},{y}" for x, y in in_degrees(RING, lon=180)),
}


@pytest.mark.parametrize("name", MAPS)
def test_degrees_become_metres_without_stretching_or_mirroring(tmp_path, name):
    track, notes = imported(tmp_path, MAPS[name], name)
    assert track.length_m == approx(perimeter(RING), rel=0.003)
    assert (np.ptp(track.line["x"]), np.ptp(track.line["y"])) == approx((np.ptp(RING.real), np.ptp(RING.imag)), abs=1.5)
    assert track.line["curvature"].sum() > 0
    assert "no widths" in notes


def test_one_of_several_circuits_can_be_picked(tmp_path):
    for pick in ("2", "loop b"):
        track, _ = imported(tmp_path, as_geojson(RING, 2 * RING), "two.geojson", pick=pick)
        assert (track.name, track.length_m) == ("Loop B", approx(2 * perimeter(RING), rel=0.003))


def test_our_own_format_is_taken_as_it_is_unless_options_change_it(tmp_path):
    content = to_json(oval().layout)
    assert imported(tmp_path, content, "own.json")[0].layout == oval().layout
    track, _ = imported(tmp_path, content, "own.json", scale=2, width_m=8, reverse=True)
    assert (track.length_m, track.line["half_width_m"].max()) == approx((2 * oval().length_m, 4), rel=0.001)
    assert track.line["curvature"].sum() < 0


def with_row(text):
    return "\n".join([HEADER, *ROWS[:9], text, *ROWS[10:]])


REFUSED = {
    "open road.*lead back": as_csv(RING[:80]),
    "runs back along itself": as_csv(np.concatenate([RING[:60], RING[60:0:-1] + 0.5])),
    "only 2 separate points": json.dumps({"features": [{"geometry": {"type": "Point", "coordinates": [1, 2]}}] * 2}),
    "only 1 separate point": '<gpx><wpt lat="1" lon="2"/></gpx>',
    "several circuits.*1 Loop A .1,048 m., 2 Loop B.*--pick": as_geojson(RING, RING + 900),
    "several circuits: the line closes": CSV + "\n" + as_csv(RING * 1.3 + 900),
    "line 11: the right width is 'NaN'.*--width": with_row("1,2,NaN,6"),
    "line 11: the left width is '0'.*--width": with_row("1,2,4,0"),
    "line 11: y is missing": with_row("1,,4,6"),
    "line 11: x is 'inf'": with_row("inf,2,4,6"),
    "line 2: commas are both": CSV.replace(".", ","),
    "line 2: the left width is missing": CSV.replace("6.000", ""),
    "line 2: y is 'n/a'": "x,y\n1,n/a\n" + as_csv(RING, header="x,y")[4:],
    "one side only": columns([0, 1, 2]),
    "two columns are headed": columns([0, 1, 0]),
    "95 is not a latitude": '{"type": "LineString", "coordinates": [[1, 2], [1, 95]]}',
    "entities": '<!DOCTYPE kml [<!ENTITY a "b">]>' + as_kml(RING),
    "not well-formed": as_gpx(RING)[:-20],
    "must be 200 to 30,000 m.*--scale": as_csv(RING * 100),
    "limit of 200,000 points": "1,2\n" * 200_200,
    "limit of 20 MB": kmz(" " * 21_000_000),
    "in driving order": as_csv(np.random.default_rng(0).permutation(RING)),
    "not a text file": b"\x7f\x01\x02\0\0\x03\xff",
    "a picture.*trace the circuit": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "WKT.*GeoJSON": 'WKT,name\n"LINESTRING (7.4 60, 7.5 60)",Ring',
    "JSON Lines": '{"x": 1, "y": 2}\n' * 5,
    "YAML": "cones_left:\n- - 1.0\n  - 2.0\n",
    "NMEA": "NMEA,$GPGGA,101200,6000.1,N,00724.1,E,1\n" * 5,
    "only links to 'a.kml'": "<kml><NetworkLink><Link><href>a.kml</href></Link></NetworkLink></kml>",
    "without their nodes.*out geom": json.dumps({"elements": [{"type": "way", "id": 1, "nodes": [1, 2]}]}),
    "no rows of numbers": "Dear reader,\nthere is no circuit here.",
    "empty": " \n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_not_a_circuit_is_refused_with_its_cause(tmp_path, cause):
    with pytest.raises(InputError, match=rf"circuit\.csv: .*({cause})"):
        imported(tmp_path, REFUSED[cause])


def test_a_width_is_the_way_out_of_bad_widths(tmp_path):
    track, _ = imported(tmp_path, CSV.replace("4.000", "NaN"), width_m=9)
    assert track.line["half_width_m"] == approx(4.5)


def loads_or_says_why(folder, content):
    try:
        track, _ = imported(folder, content)
    except InputError as error:
        assert "\n" not in str(error) and len(str(error)) < 600
    else:
        assert all(np.isfinite(track.line[field]).all() for field in track.line.dtype.names)
        assert track.enclosure.is_valid


SMALL = bean(24)
SEEDS = [as_csv(SMALL), as_geojson(SMALL), as_gpx(SMALL), as_kml(SMALL), to_json(oval().layout).decode()]
SCRAPS = st.sampled_from([*'\n,;"<>[]{}#-.e ', "", "NaN", "1e999", "null", "9999", "0", "\0", "é", "[[]]"])


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.sampled_from(SEEDS), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), SCRAPS), min_size=1, max_size=3))
def test_any_damaged_file_gives_a_track_or_a_clear_error(tmp_path, text, damage):
    for share, length, scrap in damage:
        at = int(share * len(text))
        text = text[:at] + scrap + text[at + length :]
    loads_or_says_why(tmp_path, text)


@pytest.mark.filterwarnings("error")
@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_any_bytes_give_a_clear_error(tmp_path, content):
    loads_or_says_why(tmp_path, content)


@pytest.mark.filterwarnings("error")
@settings(max_examples=14)
@given(st.lists(st.tuples(st.integers(-200, 200), st.integers(-200, 200)), max_size=9), st.floats(0.1, 40))
def test_any_points_give_a_track_or_a_clear_error(tmp_path, points, half_width):
    loads_or_says_why(tmp_path, as_csv(np.array([complex(*point) for point in points]), half_width, half_width))
