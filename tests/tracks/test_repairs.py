import numpy as np
import pytest
import shapely
from pytest import approx

from ai.trials.baseline import find_baseline
from assets.files import InputError
from benchmarks.circuits import SAMPLES, source_length_m
from physics.course import Course
from tests.tracks.surveys import as_csv, as_gpx, bean, eight, furthest_from, imported
from tracks.centreline import as_ring, beside
from tracks.importing.reading import read_circuit
from tracks.problems import find_problems
from tracks.rings import headings, perimeter, plane, respace
from tracks.track import Track

RING, TRUTH = bean(), bean(4000)
LENGTH = perimeter(TRUTH)


def noisy(ring, metres):
    return ring + np.random.default_rng(1).normal(0, metres, (len(ring), 2)) @ [1, 1j]


def test_the_roads_edges_are_where_the_survey_puts_them(tmp_path):
    track, notes = imported(tmp_path, as_csv(RING, right=3.0, left=8.0))
    for side, offset in ((1, 8.0), (-1, -3.0)):
        edge = shapely.LinearRing(beside(track.line, side * track.line["half_width_m"]))
        assert shapely.distance(edge, shapely.points(plane(RING + 1j * offset * headings(RING)))).max() < 0.15
    assert not notes


def test_reversing_keeps_the_same_road(tmp_path):
    forward, backward = (imported(tmp_path, as_csv(RING, 3.0, 8.0), reverse=way)[0] for way in (False, True))
    assert furthest_from(backward, as_ring(forward.line)) < 0.6
    assert backward.line["curvature"].sum() == approx(-2 * np.pi, abs=0.05)


SURVEYS = {  # the points, how far off the result may be, and what its notes must say
    "duplicates": (np.repeat(RING, 2), 0.3, "Dropped 240 duplicate"),
    "closed": (np.append(RING, RING[0]), 0.3, ""),
    "clockwise": (RING[::-1], 0.3, ""),
    "dense": (bean(3800), 0.3, ""),
    "sparse": (bean(40), 1.5, ""),
    "a stray fix": (np.insert(RING, 50, 9000 + 9000j), 0.3, "1 stray"),
    "dense and noisy": (noisy(bean(3000), 2.0), 1.5, "m of noise"),
    "sparse and noisy": (noisy(RING, 1.5), 3.0, "m of noise"),
    "three laps": (bean(laps=3), 0.3, "3.00 laps"),
    "an overrun": (bean(laps=1.1), 0.3, "first whole lap"),
    "noisy laps": (noisy(bean(600, laps=2.4), 1.5), 3.0, "first whole lap"),
    "standing still": (noisy(np.append(np.full(200, RING[0]), bean(600, laps=2)), 1.0), 4.0, "first whole lap"),
    "from the paddock": (np.append(RING[0] + np.arange(200, 0, -5), bean(laps=2.5)), 8.0, "first whole lap"),
    "a gap": (RING[:-3], 0.5, "Closed the gap"),
}


@pytest.mark.parametrize("name", SURVEYS)
def test_a_survey_gives_the_circuit_that_was_surveyed(tmp_path, name):
    points, tolerance_m, noted = SURVEYS[name]
    track, notes = imported(tmp_path, as_csv(points))
    assert track.length_m == approx(LENGTH, rel=0.01)
    assert furthest_from(track, TRUTH) < tolerance_m
    assert noted in notes
    assert not find_problems(track)


def test_a_long_straight_between_close_points_stays_straight(tmp_path):
    end = 40 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 60))
    track, _ = imported(tmp_path, as_csv(np.concatenate([end + 860, -end])))
    assert np.abs(track.line["y"]).max() < 40.3


def test_far_coordinates_and_model_scale(tmp_path):
    for content, noted in ((as_csv(RING + 5e5 + 5e6j), "origin"), (as_csv(RING / 10, 0.5, 0.5), "model scale")):
        track, notes = imported(tmp_path, content)
        assert (track.length_m, track.line["half_width_m"].mean()) == approx((LENGTH, 5), rel=0.002)
        assert noted in notes


def test_recorded_heights_become_drivable_hills(tmp_path):
    heights = 100 + RING.real / 20 + np.random.default_rng(0).normal(0, 3, len(RING))
    track, _ = imported(tmp_path, as_gpx(RING, heights), "ride.gpx")
    assert np.ptp(track.line["height_m"]) == approx(np.ptp(RING.real) / 20, rel=0.2)
    assert np.abs(track.line["grade"]).max() < 0.125


def test_square_corners_a_needle_hairpin_and_touching_stretches_are_made_raceable(tmp_path, road):
    outline = np.array([0, 150, 150 + 60j, 79 + 60j, 79 + 190j, 71 + 190j, 71 + 60j, 60j]) * 1.3
    track, notes = imported(tmp_path, as_csv(respace(outline)[0][::2], 6.0, 6.0))
    assert all(repair in notes for repair in ("Eased", "Parted", "Moved the start line"))
    assert len(track.barriers) == 2
    assert not find_problems(track)
    assert find_baseline(Course(track, road)).grip_share >= 0.5


def test_a_crossing_is_open_level_and_paved_from_side_to_side(tmp_path):
    widths = 6.5 + 3.5 * np.sin(np.arange(240) * np.pi / 120)
    track, notes = imported(tmp_path, as_csv(eight(), widths, widths))
    assert "level crossing" in notes
    assert len(track.barriers) == 3
    assert not find_problems(track)
    cells, (y, x) = track.terrain.tile(0, 0), np.mgrid[:33, :33]
    on_the_wide_road = np.abs(x - y) / np.sqrt(2) < 8
    assert (cells["edge_m"][on_the_wide_road] < 0).all()


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real circuits are not in ../shared/circuits")
@pytest.mark.parametrize(
    "name",
    ["Norisring.csv", "Shanghai.csv", "Suzuka.csv", "Monza-scaled.csv", "Monaco.geojson", "Nuerburgring.geojson"],
)
def test_real_circuits_keep_their_length_and_their_barriers(name):
    track = Track("real", read_circuit(SAMPLES / name).layout)
    assert track.length_m == approx(source_length_m(SAMPLES / name) * (10 if "scaled" in name else 1), rel=0.02)
    assert len(track.barriers) == (3 if name == "Suzuka.csv" else 2)
    assert not find_problems(track)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real circuits are not in ../shared/circuits")
def test_a_list_of_places_is_not_a_circuit():
    with pytest.raises(InputError, match="only 40 separate points, not a circuit"):
        read_circuit(SAMPLES / "locations-only.geojson")
