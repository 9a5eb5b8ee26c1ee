"""Finding the circuit in a map."""

import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
import shapely
from pytest import approx

from assets.files import InputError
from tests.tracks.maps import LENGTH, OVAL, RACEWAY, RING, SQUARE, THIRDS, surveyed_m, with_a_short_cut
from tests.tracks.surveys import (
    as_features,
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
from tracks.importing.loops import SeveralLoopsError
from tracks.importing.survey import path_of
from tracks.rings import headings, perimeter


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


def test_a_loop_can_be_picked_among_the_ways_of_one_name():
    ways = [*with_a_short_cut({"name": "Ring"}), (closed(RING + 2000), {"name": "Karts"})]
    with pytest.raises(SeveralLoopsError) as refusal:
        surveyed_m(ways, "ring")
    assert [surveyed_m(ways, loop.pick) for loop in refusal.value.loops] == approx([1177, 977], abs=2)
