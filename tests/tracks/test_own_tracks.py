import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pytest import approx

from ai.trials.baseline import find_baseline, waypoint_count
from assets.files import InputError, to_json
from physics.course import Course
from tests.scenes import oval
from tests.tracks.surveys import bean, eight
from tracks import edits, points
from tracks.centreline import as_ring
from tracks.generator import generate
from tracks.layout import Layout, Obstacle, Point, checked
from tracks.library import add_track, check_id, id_from, own_folder, remove_track, save_track
from tracks.problems import find_problems
from tracks.track import Track, load_track, shipped_track_ids, track_ids

OVAL = oval().layout


def drawn(ring, **first):
    plain = [Point(**points.place(z)) for z in ring]
    return Layout(name="Drawn", points=(replace(plain[0], **first), *plain[1:]))


def test_a_saved_track_joins_the_list_and_an_edit_keeps_the_earlier_file():
    assert add_track(OVAL, "Nürburg Ring!") == add_track(OVAL, "Nürburg Ring!") == "nurburg-ring"
    assert add_track(OVAL, "Foothills") == "foothills-2"
    assert track_ids() == [*shipped_track_ids(), "foothills-2", "nurburg-ring"]
    save_track("nurburg-ring", edits.reverse(OVAL))
    assert load_track("nurburg-ring").layout == edits.reverse(OVAL)
    remove_track("nurburg-ring")
    assert "nurburg-ring" not in track_ids()
    assert {load_track(str(path)).layout for path in (own_folder() / "earlier").iterdir()} == {
        OVAL,
        edits.reverse(OVAL),
    }


def test_a_track_keeps_its_id_when_a_later_release_ships_one_of_that_name():
    own_folder().mkdir(parents=True)
    for name in ("riviera", "foothills"):
        (own_folder() / f"{name}.json").write_bytes(to_json(OVAL))
    assert load_track("riviera").layout == OVAL != load_track("foothills").layout
    assert track_ids().count("riviera") == 1
    save_track("riviera", edits.reverse(OVAL))
    remove_track("riviera")
    assert load_track("riviera").name == "Riviera"


def test_a_damaged_track_is_left_off_the_menus_and_says_why_when_asked_for():
    save_track("mine", OVAL).write_text("{")
    assert "mine" not in track_ids()
    with pytest.raises(InputError, match=r"mine\.json: line 1"):
        load_track("mine")


@pytest.mark.parametrize("track_id", ["../up", "/root", "a\\b", "con", "", ".", "x" * 41, "foothills"])
def test_an_id_cannot_leave_the_folder_or_replace_a_shipped_track(track_id, home):
    with pytest.raises(InputError, match="id"):
        save_track(track_id, OVAL)
    assert not home.exists()


@given(st.text())
def test_any_name_gives_a_usable_id(name):
    check_id(id_from(name))
    assert (own_folder() / id_from(name)).parent == own_folder()


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_circuit_is_sound(seed):
    track = Track("generated", checked(generate(seed)))
    assert not find_problems(track)
    assert len(track.barriers) == 2
    assert len(track.corners) >= 5
    assert track.line["curvature"].min() < -0.01 < 0.01 < track.line["curvature"].max()


def test_a_seed_fixes_a_circuit_of_the_length_asked_for():
    assert generate(5, 700) == generate(5, 700) != generate(6, 700)
    assert Track("generated", generate(5, 3000)).length_m == approx(3000, rel=0.03)


def test_waypoints_grow_in_number_on_long_circuits_only():
    assert [waypoint_count(Track("a", drawn(bean(40) * size))) for size in (2, 6)] == [60, 225]


def test_the_baseline_laps_a_figure_of_eight(road):
    track = Track("eight", drawn(eight(24) / 2))
    assert track.length_m / 40 < find_baseline(Course(track, road)).lap_s < track.length_m / 10


def test_reversing_keeps_each_surface_margin_and_lean_where_it_was():
    track = load_track("rallycross")
    back = Track("back", edits.reverse(track.layout))
    there, here = track.line[1:], back.line[:0:-1]
    assert np.mean(there["surface"] == here["surface"]) > 0.99
    assert (there["left_m"], there["camber"]) == (approx(here["right_m"], abs=0.01), approx(-here["camber"], abs=0.001))


def test_a_value_set_at_a_point_changes_only_the_road_near_it():
    line = Track("wide", replace(OVAL, points=points.with_value(OVAL.points, {8}, "width_m", 20.0))).line
    assert line["half_width_m"].max() == approx(10, abs=0.01)
    assert line["half_width_m"][:100] == approx(5.5)


@given(st.sets(st.integers(0, 15), max_size=12), st.sets(st.integers(0, 15)))
def test_deleting_points_changes_nothing_at_the_others(gone, sandy):
    before = points.with_value(OVAL.points, sandy, "surface", "sand")
    after = points.without(before, gone)
    for field in ("surface", "width_m"):
        assert points.values(after, field) == [v for i, v in enumerate(points.values(before, field)) if i not in gone]


def test_a_new_point_goes_between_its_neighbours_even_at_a_crossing():
    layout = drawn(eight(18))
    ring = as_ring(Track("eight", layout).line)
    assert [points.index_after(layout.points, ring, len(ring) * k // 4) for k in (1, 3)] == [5, 14]
    assert points.index_after(layout.points, ring, len(ring) - 2) == 18


def hilly_eight():
    layout = drawn(eight(24))
    return replace(layout, points=points.with_value(layout.points, {6}, "height_m", 5.0))


@pytest.mark.parametrize(
    ("layout", "text", "near"),
    [
        (replace(OVAL, obstacles=(Obstacle("rock", 0, 72, 2, 2),)), "blocks the centre line", 72j),
        (replace(OVAL, obstacles=(Obstacle("rock", -10, -2, 2, 2),)), "on the grid", -10),
        (drawn([0, 100, 200, 203 + 3j, 200 + 6j, 150 + 80j, 60j]), "Too tight", 203 + 3j),
        (drawn([0, 100 + 36j, 200, 200 + 80j, 100 + 44j, 80j]), "overlap", 100 + 40j),
        (drawn([0, 100 + 30j, 200, 200 + 80j, 100 + 50j, 80j]), "No room for a barrier", 100 + 40j),
        (hilly_eight(), "same height", 0),
    ],
)
def test_a_problem_is_marked_where_it_is(layout, text, near):
    found = [complex(x, y) for x, y, said in find_problems(Track("flawed", layout)) if text in said]
    assert min(abs(place - near) for place in found) < 15
