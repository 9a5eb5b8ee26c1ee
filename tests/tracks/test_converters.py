"""Formats that are not read: the refusal names a script in the manual, and that script gives the circuit."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pytest import approx

from assets.files import InputError
from tests.tracks.surveys import bean, closed, imported
from tracks.importing.reading import holds_circuit, read_circuit
from tracks.rings import headings, perimeter
from tracks.track import Track

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "importing.md"
STRAIGHT = '<section><attstr name="type" val="str"/><attnum name="lg" unit="m" val="300"/></section>'
TURN = """<section><attstr name="type" val="rgt"/>
<attnum name="radius" unit="ft" val="200"/><attnum name="arc" unit="deg" val="180"/></section>"""
DOCTYPE = '<!DOCTYPE params SYSTEM "params.dtd" [<!ENTITY default-surfaces SYSTEM "surfaces.xml">]>'
TORCS = f"""<params name="oval"><section name="Surfaces">&default-surfaces;</section>
<section name="Main Track"><attnum name="width" val="13"/>
<section name="Track Segments">{(STRAIGHT + TURN) * 2}</section></section></params>"""
ROS = "# A saved map\nresolution: 0.05\nimage: map.pgm\norigin:\n- -1.0\n- 2.0\n- 0\n"


def converted_as_advised(path, monkeypatch, *arguments):
    with pytest.raises(InputError, match=r"docs/reference/importing\.md") as refusal:
        read_circuit(path)
    script = path.with_name(re.search(r"script (\w+\.py)", str(refusal.value))[1])
    script.write_text(re.search(rf"(?s)### {script.name}.*?```py\n(.*?)```", MANUAL.read_text("utf-8"))[1], "utf-8")
    monkeypatch.setattr("sys.argv", [script.name, str(path), *arguments])
    runpy.run_path(str(script))
    return Track("converted", read_circuit(path.with_suffix(".csv")).layout)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "name", "said"),
    [(DOCTYPE + TORCS, "a.xml", "TORCS"), (TORCS, "a.xml", "TORCS"), (ROS, "a.yaml", "ROS.*ros_to_csv")],
    ids=["torcs", "torcs without entities", "ros"],
)
def test_the_format_is_named(tmp_path, text, name, said, encoding):
    with pytest.raises(InputError, match=f"it is a {said}"):
        imported(tmp_path, text.encode(encoding), name)
    assert holds_circuit(tmp_path / name)


def test_a_torcs_track_is_converted(tmp_path, monkeypatch):
    (tmp_path / "oval.xml").write_text(DOCTYPE + TORCS)
    track = converted_as_advised(tmp_path / "oval.xml", monkeypatch)
    assert track.length_m == approx(600 + 2 * np.pi * 200 * 0.3048, abs=1)
    assert 2 * track.line["half_width_m"] == approx(13)
    assert track.line["curvature"].sum() == approx(-2 * np.pi, abs=0.1)


@pytest.mark.parametrize(("name", "outside"), [("map.png", 255), ("map.pgm", 205)])
def test_a_ros_map_is_converted(tmp_path, monkeypatch, name, outside):
    """A model of a circuit, 2 m wide, among white or unexplored ground."""
    ring = bean()
    picture = Image.new("L", (900, 900), outside)
    for side, fill in ((-1, 254), (1, outside)):
        wall = [(450 + 2 * at.real, 450 - 2 * at.imag) for at in closed(ring + side * 10j * headings(ring))]
        ImageDraw.Draw(picture).polygon(wall, fill, outline=0)
    picture.save(tmp_path / name)
    track = converted_as_advised(tmp_path / name, monkeypatch, "0.05")
    assert track.length_m == approx(perimeter(ring), rel=0.01)
    assert 2 * track.line["half_width_m"] == approx(19.5, abs=1.5)
    assert (np.ptp(track.line["x"]), np.ptp(track.line["y"])) == approx((np.ptp(ring.real), np.ptp(ring.imag)), abs=2)
