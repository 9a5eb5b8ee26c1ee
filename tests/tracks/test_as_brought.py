"""Small made-up circuits, each laid out like a kind of file that people really record or export."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from assets.files import InputError
from tracks.importing.reading import Options, read_circuit
from tracks.track import Track

FOLDER = Path(__file__).with_name("as_brought")

IMPORTED = {  # length, width and range of heights in metres, and what the notes must say
    "session_pit_stop_after_two_laps.gpx": (2000, 12, 0, "5.00 laps"),
    "session_from_pits_to_pits.gpx": (2000, 12, 0, "5.00 laps"),
    "osm_pit_lane_at_way_ends.geojson": (2000, 12, 0, "Ignored 1 other line"),
    "osm_closed_building.geojson": (2000, 12, 0, "Ignored 1 other line"),
    "osm_gap_of_4_m.geojson": (2000, 12, 0, "1 gap between pieces, of up to 4 m"),
    "pieces_with_heights.geojson": (2000, 12, 20, "Joined 3 pieces"),
    "one_height_missing.gpx": (2000, 12, 20, "heights at 1 of 100 points"),
    "position_y_is_height.csv": (2000, 12, 40, "y is the height"),
    "banking.csv": (2000, 14, 0, ""),
    "model_raceline.csv": (300, 12, 0, "if it is a model, give --scale 10"),
    "student_centre_line.csv": (340, 6, 0, "Took it for full size"),
    "student_cones.csv": (340, 6, 0, "two rows of cones"),
    "borders_and_driven_line.csv": (2000, 9, 0, "two edges"),
    "bounds_3d.csv": (2000, 9, 20, "two edges"),
    "arrays_centre_inner_outer.json": (2000, 9, 0, "two edges"),
    "arrays_left_right.json": (2000, 9, 0, "two edges"),
    "two_altitude_units.csv": (2000, 12, 20, ""),
    "rows_without_a_fix.csv": (2000, 12, 0, "Skipped 100 rows without a position"),
}
REFUSED = {
    "minutes_west_positive.vbo": "VBO.*GPX",
    "receiver.nmea": "NMEA.*GPX",
    "no_positions.csv": "no column holds positions",
    "spaces_in_coordinates.kml": "no commas",
    "spreadsheet_error_cell.csv": "line 18: x is '#N/A'",
}


def track_of(name, **options):
    layout, notes, _ = read_circuit(FOLDER / name, Options(**options))
    return Track("brought", layout), " ".join(notes)


@pytest.mark.parametrize("name", IMPORTED)
def test_a_file_gives_its_circuit(name):
    length_m, width_m, height_m, noted = IMPORTED[name]
    track, notes = track_of(name)
    assert track.length_m == approx(length_m, rel=0.01)
    assert 2 * track.line["half_width_m"] == approx(width_m, abs=0.1)
    assert np.ptp(track.line["height_m"]) == approx(height_m, abs=1)
    assert track.line["curvature"].sum() == approx(2 * np.pi, abs=0.1)  # once round, anticlockwise
    assert noted in notes


@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.parametrize("width_m", [None, 10])
def test_a_file_is_refused_for_its_real_cause(name, width_m):
    with pytest.raises(InputError, match=REFUSED[name]):
        track_of(name, width_m=width_m)


@pytest.mark.parametrize(("reverse", "side"), [(False, -1), (True, 1)])
def test_banking_leans_into_the_corners_either_way_round(reverse, side):
    camber_deg = side * np.degrees(np.arctan(track_of("banking.csv", reverse=reverse)[0].line["camber"]))
    assert (camber_deg.min(), camber_deg.max()) == approx((5.7, 17.2), abs=0.2)


def test_the_other_scale_is_what_the_note_says():
    assert track_of("model_raceline.csv", scale=10)[0].length_m == approx(3000, rel=0.01)


@pytest.mark.parametrize("width_m", [None, 8])
def test_cones_are_told_by_their_flags_when_their_colours_are_not_known(tmp_path, width_m):
    (tmp_path / "cones.csv").write_text((FOLDER / "student_cones.csv").read_text().replace("blue", "blau"))
    assert "two rows of cones" in read_circuit(tmp_path / "cones.csv", Options(width_m)).notes[0]
