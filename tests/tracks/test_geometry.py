import math

import numpy as np
import pytest
import shapely
from pytest import approx

from assets.progress import Cancelled, listening
from physics.course import Course
from physics.world import World
from tests.scenes import oval
from tracks.centreline import beside
from tracks.layout import Bump, Layout, Point
from tracks.surfaces import Surface
from tracks.track import GRID_SLOTS, Track, load_track, shipped_track_ids


def circle(radius, **first):
    points = [Point(radius * math.sin(t), radius - radius * math.cos(t)) for t in np.arange(24) * math.pi / 12]
    return Track("circle", Layout(name="Circle", points=(Point(0, 0, **first), *points[1:])))


def ground_under(course, station_m, offset_m=0.0):
    world = World(course.track, course.model, 1)
    world.start(0, station_m, offset_m)
    return world.cars[0]


def test_a_circle_has_its_length_and_curvature():
    track = circle(80)
    assert track.length_m == approx(2 * math.pi * 80, rel=1e-4)
    assert track.line["curvature"] == approx(1 / 80, rel=0.01)


def test_repeated_points_change_nothing(small):
    points = small.layout.points
    doubled = Track("doubled", Layout(name="Doubled", points=(*points[:5], *points[4:], Point(0, 0))))
    assert doubled.length_m == approx(small.length_m)


def test_camber_and_bumps_reach_the_wheels(road):
    car = ground_under(Course(circle(200, camber_deg=6.0, width_m=14.0, height_m=30.0), road), 0)
    assert car.tilt_y == approx(math.tan(math.radians(6)), rel=0.03)
    assert car.z == approx(30, abs=0.05)
    car = ground_under(Course(oval(bumps=(Bump(0, 0, 1.0, 40, 20),)), road), 0)
    assert car.z == approx(math.cos(math.pi * 1.3 / 40) ** 2, abs=0.01)


def test_memory_grows_with_length_and_not_with_area():
    assert circle(400).ground.tiles.nbytes < 4.6 * circle(100).ground.tiles.nbytes


def test_baking_reports_each_tile_and_can_be_cancelled_and_begun_again():
    track = circle(60)

    def cancel_half_way(text, share):
        if share and share > 0.5:
            raise Cancelled

    with listening(cancel_half_way), pytest.raises(Cancelled):
        len(track.ground.tiles)
    shares = []
    with listening(lambda text, share: shares.append(share)):
        baked = len(track.ground.tiles) - 1
    assert shares == [done / baked for done in range(baked)]
    assert np.array_equal(track.ground.tiles, circle(60).ground.tiles)


@pytest.mark.parametrize("seed", range(12))
def test_the_barriers_enclose_any_road_and_its_samples_are_even(seed):
    rng = np.random.default_rng(seed)
    radii = rng.uniform(50, 110, rng.integers(6, 13))
    width = rng.uniform(5, 16)
    margin = rng.uniform(0.5, 12)
    spokes = radii * np.exp(2j * np.pi * np.arange(len(radii)) / len(radii))
    points = tuple(Point(z.real, z.imag, width, margin, margin) for z in spokes.tolist())
    track = Track("any", Layout(name="Any", points=points))
    centre = beside(track.line, 0.0)
    assert np.hypot(*(np.roll(centre, 1, 0) - centre).T) == approx(1, abs=0.05)
    for side in (-1, 1):
        assert shapely.contains_xy(track.enclosure, beside(track.line, side * width / 2)).all()


@pytest.mark.parametrize("name", shipped_track_ids())
def test_each_shipped_track_is_sound(name, road):
    track = load_track(name)
    infields = 2 if name == "crossover" else 1
    assert len(track.barriers) == 1 + infields, "one barrier outside and one round each infield"
    assert len(track.corners) >= 4
    for slot in range(GRID_SLOTS):
        car = ground_under(Course(track, road), *track.grid_slot(slot))
        assert (car.wheels["surface"] == track.line[car.lap.sample].surface).all()
    # Tiles repeat their neighbours' edges, so a step between two would show there.
    tiles = track.ground.tiles["height_m"]
    numbers = track.ground.numbers
    for west, east in zip(numbers[:, :-1].ravel(), numbers[:, 1:].ravel(), strict=True):
        if west and east:
            assert tiles[west][:, -1] == approx(tiles[east][:, 0], abs=0.002)


def test_foothills_is_narrow_with_sandy_margins_and_one_sandy_hairpin():
    line = load_track("foothills").line
    sandy = line["surface"] == Surface.SAND
    assert (line["margin"] == Surface.SAND).all()
    assert np.median(line["half_width_m"]) < 4.5
    assert (sandy != np.roll(sandy, 1)).sum() == 2
    assert math.degrees(line["curvature"][sandy].sum()) > 150


def test_dirts_last_climb_is_steep_and_leans_towards_the_outside_of_the_gate():
    track = load_track("dirt")
    climb = track.line[-70:]
    assert climb["grade"].max() > 0.1
    assert (climb["camber"] > 0.03).all(), "higher on the left, after a left turn"
    assert [obstacle.kind for obstacle in track.layout.obstacles] == ["post", "post"]
