"""Circuits that come as SVG drawings or NumPy arrays. Each is an oval of 814 m: two straights and two half circles."""

import io

import numpy as np
import pytest
from pytest import approx

from assets.files import InputError
from tracks.importing.reading import Options, holds_circuit, read_circuit
from tracks.track import Track

OVAL_M = 500 + 100 * np.pi


def oval_path(radius=50):
    """Anticlockwise as it is seen, from the left end of the lower straight."""
    turn = f"a{radius} {radius} 0 0 0 0"
    return f"M75 {75 + radius}h250{turn} {-2 * radius}H75{turn} {2 * radius}z"


OVAL = f'<path id="lap" d="{oval_path()}"/>'


def drawing(shapes, page='width="400" height="150"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{shapes}</svg>'.encode()


def npy(array):
    saved = io.BytesIO()
    np.save(saved, array)
    return saved.getvalue()


def oval_points(radius=50):
    turn = radius * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 30, endpoint=False))
    straight = np.linspace(-125, 125, 30, endpoint=False) - 1j * radius
    half = np.concatenate([straight, 125 + turn])
    ring = np.concatenate([half, -half])
    return np.column_stack([ring.real, ring.imag])


@pytest.fixture
def imported(tmp_path):
    def read(content, **options):
        (tmp_path / "circuit").write_bytes(content)
        layout, notes, _ = read_circuit(tmp_path / "circuit", Options(**options))
        return Track("brought", layout), " ".join(notes)

    return read


def assert_is_the_oval(track, width_m):
    assert track.length_m == approx(OVAL_M, abs=1)
    assert 2 * track.line["half_width_m"] == approx(width_m, abs=0.1)
    assert track.line["curvature"].sum() == approx(2 * np.pi, abs=0.1), "anticlockwise"


@pytest.mark.parametrize(
    ("content", "width_m"),
    [
        (drawing(f'<path fill="none" stroke="#000" stroke-width="11" d="{oval_path()}"/>'), 11),
        (drawing(f'<g stroke="red">{OVAL}</g>', 'width="400mm" height="150mm" viewBox="0 0 400 150"'), 12),
        (drawing(f"<defs><style>#lap {{stroke: red; stroke-width: 9}}</style></defs>{OVAL}"), 9),
        (drawing(f'<g transform="rotate(30) scale(2)"><g transform="scale(.5)">{OVAL}</g></g>'), 12),
        (drawing(f'<rect width="100%" height="100%"/><text>Start</text><circle r="5"/>{OVAL}{OVAL}'), 12),
        (drawing(f'<circle display="none" r="500"/><path d="M0 0H2000"/>{OVAL}'), 12),
        (drawing(f'<path d="{oval_path(54)} {oval_path(46)}"/>'), 8),
    ],
    ids=["pen", "page in mm", "style sheet", "transforms", "decorations", "hidden or open", "two edges"],
)
def test_a_drawing_gives_its_circuit(imported, content, width_m):
    track, notes = imported(content)
    assert_is_the_oval(track, width_m)
    assert "--pick" not in notes


def test_another_line_of_a_drawing_can_be_picked(imported):
    content = drawing(f'{OVAL}<circle id="ring" cx="900" r="200"/>')
    track, notes = imported(content)
    assert track.length_m == approx(400 * np.pi, abs=2)
    assert "2 (lap, 814 units long)" in notes
    for pick in ("2", "lap"):
        assert_is_the_oval(imported(content, pick=pick)[0], 12)
    with pytest.raises(InputError, match=r"no line 'pits'.*1 \(ring"):
        imported(content, pick="pits")


WITH_EDGES = np.hstack([oval_points(), oval_points(44.5), oval_points(55.5)])
NAMED = np.rec.fromarrays([np.full(120, 9.0), *oval_points().T], names="width,x,y")


@pytest.mark.parametrize(
    ("array", "scale", "width_m"),
    [
        (WITH_EDGES / 30, 30, 11),
        (oval_points().astype(">f4"), None, 12),
        (oval_points().T, None, 12),
        (oval_points()[:, None], None, 12),
        (NAMED, None, 9),
    ],
    ids=["line and edges", "big-endian", "a row for each axis", "as OpenCV's contours", "named columns"],
)
def test_an_array_gives_its_circuit(imported, array, scale, width_m):
    assert_is_the_oval(imported(npy(array), scale=scale)[0], width_m)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (drawing('<image href="map.png"/>'), "no line"),
        (drawing('<path d="M0 0H400V300"/>'), "open"),
        (drawing('<path d="M0 0 C 1 one"/>'), "damaged"),
        (b'<!DOCTYPE svg [<!ENTITY a "b">]>' + drawing(OVAL), "entities"),
        (npy(np.array([{"x": 1}])), "Python objects"),
        (npy(oval_points())[:-50], "damaged"),
        (npy(np.arange(9.0)), r"the shape \(9,\)"),
        (npy(np.zeros((4, 4, 3))), r"the shape \(4, 4, 3\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_a_circuit_is_refused_for_its_real_cause(imported, content, cause):
    with pytest.raises(InputError, match=cause):
        imported(content)


def test_both_kinds_can_be_dropped_on_the_window(tmp_path):
    assert all(holds_circuit(tmp_path / name) for name in ("oval.svg", "oval.npy"))
