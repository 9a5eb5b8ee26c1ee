"""Finding the lap in what a lap timer recorded."""

import json

import numpy as np
import pytest
from pytest import approx

from assets.files import InputError
from tests.tracks.surveys import (
    as_csv,
    as_gpx,
    bean,
    furthest_from,
    generated_ring,
    imported,
    in_degrees,
    kart_track,
    session,
    surveyed,
)
from tracks.importing.recording import one_lap, spaced, without_noise, without_stops
from tracks.importing.survey import path_of
from tracks.importing.table import read_table
from tracks.rings import perimeter, plane

RING = bean(120)


def lap_length_m(points):
    return perimeter(path_of(one_lap(plane(points), [])))


@pytest.mark.parametrize("seed", range(8))
def test_a_session_with_pit_stops_pauses_and_noise_gives_the_circuit(tmp_path, seed):
    ring = generated_ring(seed % 3)
    track, _ = imported(tmp_path, as_csv(session(ring, np.random.default_rng(seed)), header="x,y"))
    assert track.length_m == approx(perimeter(ring), rel=0.02)
    assert furthest_from(track, ring) < 8  # the pit lane is 22 m away


@pytest.mark.parametrize(("spacing_m", "noise_m"), [(30, 0), (30, 1), (15, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_a_slow_loggers_corners_are_not_cut(tmp_path, seed, spacing_m, noise_m):
    ring = generated_ring(seed)
    points = np.tile(ring, 4)[::spacing_m]
    points = points + np.random.default_rng(seed).normal(0, noise_m, (len(points), 2)) @ [1, 1j]
    track, notes = imported(tmp_path, as_csv(points, header="x,y"))
    assert track.length_m == approx(perimeter(ring), rel=0.015)
    assert spacing_m < 30 or "drew a curve through them" in notes


@pytest.mark.parametrize("laps", [1, 1.05, 1.2, 1.5, 2, 5.3])
def test_the_next_straight_of_a_kart_track_is_not_the_next_lap(laps):
    ring = kart_track(pitch_m=7)[::2]
    for start in range(0, len(ring), 130):
        points = np.tile(np.roll(ring, -start), 6)[: round(laps * len(ring))]
        assert lap_length_m(points) == approx(perimeter(ring), rel=0.01)


def test_a_lap_that_a_pause_cut_short_is_not_the_one_kept():
    ring = kart_track()
    rows, noise_m = without_noise(plane(session(ring, np.random.default_rng(34))), [])
    lap = one_lap(without_stops(spaced(rows, max(1, 2 * noise_m)), []), [])
    assert perimeter(path_of(lap)) == approx(perimeter(ring), rel=0.02)


def test_one_lap_is_found_between_a_way_in_and_a_way_out():
    points = bean(laps=1.1)
    points = np.concatenate([points[0] + np.arange(150, 0, -5), points, points[-1] + np.arange(5, 150, 5)])
    assert lap_length_m(points) == approx(perimeter(bean()), rel=0.01)


def test_laps_are_found_after_a_long_drive_to_the_circuit():
    points = np.append(RING[0] + np.arange(40_000, 0, -20), np.tile(RING, 3))
    assert lap_length_m(points) == approx(perimeter(RING), rel=0.01)


def test_the_drift_of_a_standing_receiver_is_not_road(tmp_path):
    drift = RING[30] + 4 * np.exp(0.5j * np.arange(200)) * np.sin(np.arange(200) / 20)
    track, notes = imported(tmp_path, as_csv(np.concatenate([RING[:30], drift, RING[31:]])))
    assert track.length_m == approx(perimeter(RING), rel=0.01)
    assert "standing still" in notes


def test_several_laps_of_a_model_are_not_one_circuit(tmp_path):
    with pytest.raises(InputError, match=r"it is 105 m long.*--scale"):
        imported(tmp_path, as_csv(bean(laps=20) / 10, header="x,y"))


@pytest.mark.parametrize("no_fix", [",", "0,0", "NaN,NaN", "0.000000,0.000000"])
def test_rows_without_a_fix_are_skipped(tmp_path, no_fix):
    places = [no_fix] * 30 + [f"{x},{y}" for x, y in in_degrees(RING)]
    places[70:70] = [no_fix] * 5
    track, notes = imported(tmp_path, "time,lon,lat\n" + "\n".join(f"{i},{at}" for i, at in enumerate(places)))
    assert track.length_m == approx(perimeter(RING), rel=0.003)
    assert "Skipped 35 rows" in notes


def log(header, row="{lat},{lon},{alt}"):
    """South and west of Greenwich."""
    places = zip(in_degrees(RING, -7.4, -60), 100 + RING.real / 30, strict=True)
    lines = (row.format(lat=lat, lon=lon, alt=alt, south=-lat, west=-lon) for (lon, lat), alt in places)
    return "\n".join([header, *lines])


LOGS = {
    "among other words": log("locationLatitude(WGS84),locationLongitude(WGS84),Baro Altitude"),
    "beside its accuracy": log("lat,lon,Altitude accuracy,Altitude WGS84", "{lat},{lon},{west},{alt}"),
    "with ranges": log('"Latitude"|"Degrees"|-90|90|10,"Longitude"|"Degrees"|-180|180|10,"Altitude"|"m"|0|999|10'),
    "in German": log("Breitengrad,Längengrad,Höhe (m)"),
    "with hemispheres": log("LATITUDE N/S,LONGITUDE E/W,HEIGHT", "{south}S,W {west},{alt}"),
    "cut short": log("lat,lon,alt") + "\n-60.0",
}


@pytest.mark.parametrize("form", LOGS)
def test_a_loggers_table_reads_the_same_however_it_is_written(form):
    assert np.array_equal(read_table(LOGS[form]).rows, read_table(log("lat,lon,alt")).rows, equal_nan=True)


def test_the_zeros_of_a_receiver_without_a_height_are_not_valleys(tmp_path):
    track, notes = imported(tmp_path, as_gpx(RING, np.where(np.arange(120) % 40 < 3, 0, 400 + RING.real / 20)))
    assert np.ptp(track.line["height_m"]) == approx(np.ptp(RING.real) / 20, rel=0.15)
    assert "Filled in the heights at 9 of" in notes


def test_a_recording_in_many_short_lines_is_one_recording():
    points = np.tile(RING, 3)
    survey = surveyed([(points[i : i + 6], {}) for i in range(0, 355, 5)])
    assert lap_length_m(path_of(survey.rows)) == approx(perimeter(RING), rel=0.003)


@pytest.mark.parametrize("points", [plane(RING).tolist(), [{"lon": x, "lat": y} for x, y in in_degrees(RING)]])
def test_another_programs_json_is_not_taken_for_a_faulty_track(tmp_path, points):
    track, _ = imported(tmp_path, json.dumps({"format": "v1", "points": points}))
    assert track.length_m == approx(perimeter(RING), rel=0.003)


def test_gpx_points_without_a_fix_are_skipped(tmp_path):
    text = as_gpx(RING).replace("<trkseg>", '<trkseg><trkpt lat="0" lon="0"/><trkpt lat="0" lon="0"/><trkpt/>')
    track, notes = imported(tmp_path, text)
    assert track.length_m == approx(perimeter(RING), rel=0.003)
    assert "Skipped 3 points" in notes


def test_an_accelerometers_axes_are_not_positions(tmp_path):
    rows = (f"{x},{y},{np.sin(i):.2f},{np.cos(i):.2f},9.8" for i, (x, y) in enumerate(in_degrees(RING)))
    track, _ = imported(tmp_path, "lon,lat,X,Y,Z\n" + "\n".join(rows))
    assert track.length_m == approx(perimeter(RING), rel=0.003)


def test_a_kml_multitrack_is_one_recording(tmp_path):
    coords = [f"<gx:coord>{x} {y} 0</gx:coord>" for x, y in in_degrees(bean(120, laps=2.5))]
    tracks = "".join(f"<gx:Track>{''.join(coords[i : i + 70])}<gx:coord/></gx:Track>" for i in range(0, 300, 70))
    text = f'<kml xmlns:gx="gx"><Placemark><gx:MultiTrack>{tracks}</gx:MultiTrack></Placemark></kml>'
    assert imported(tmp_path, text)[0].length_m == approx(perimeter(RING), rel=0.003)


def test_a_track_for_each_lap_is_one_circuit(tmp_path):
    laps = [as_gpx(RING * size).partition("<trk>")[2].removesuffix("</gpx>") for size in (1, 1.002, 0.998)]
    track, _ = imported(tmp_path, f"<gpx><trk>{'<trk>'.join(laps)}</gpx>")
    assert track.length_m == approx(perimeter(RING), rel=0.005)
