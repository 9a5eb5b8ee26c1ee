"""The world's art agrees with the physics, and does not depend on how or when it was drawn."""

import math
import time
from random import Random
from typing import get_args

import font_roboto
import numpy as np
import pygame
import pytest
from scipy.ndimage import map_coordinates

from assets.progress import Cancelled, listening
from game.art import ground, lettering
from game.art.baker import rgb_surface
from game.art.cars import CarArt, portrait
from game.art.ground import GroundArt
from game.art.icon import window_icon
from game.art.landmarks import LANDMARKS
from game.art.particles import MAX_PUFFS, MAX_SPARKS, Particles
from game.art.scaling import Scaler
from game.art.scenery import scenery_of
from game.art.shapes import Catalogue
from game.art.sponsors import LOCAL, NAMES, sponsors_of
from game.art.stamp import packed
from game.art.stands import CROWDS, STANDS
from game.art.themes import STYLES, style_of
from game.art.view import View
from game.drawing.framing import paint_ground
from game.liveries import LIVERIES, PLAYER_LIVERIES
from physics.specs import car_ids, load_car
from tracks.ground import TILE_M
from tracks.layout import Theme
from tracks.surfaces import Surface
from tracks.track import load_track, track_ids

pytestmark = pytest.mark.usefixtures("fresh_paint")

ZOOM = 8.0
SIZE = (320, 240)
ORIGIN = View(0.0, 0.0, ZOOM, SIZE)


def pixels(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def picture(art, view):
    surface = pygame.Surface(view.size)
    art.draw(surface, view)
    return pixels(surface)


def picture_within(art, view, budget_s):
    surface = pygame.Surface(view.size)
    art.draw_within(surface, view, budget_s)
    return pixels(surface)


def view_of(track, station_m):
    x, y, _ = track.pose_at(station_m)
    return View(x, y, ZOOM, SIZE)


def white():
    surface = pygame.Surface(SIZE)
    surface.fill("white")
    return surface


def middle_of_ink(surface):
    ink = 765 - pixels(surface).sum(axis=2)
    return (np.indices(SIZE) * ink).sum(axis=(1, 2)) / ink.sum()


def test_north_is_up_for_points_and_arrays():
    view = View(10.0, 20.0, ZOOM, SIZE)
    assert view.to_screen(11.0, 22.0) == (168, 104)
    assert np.array_equal(view.to_screen(np.array([10.0, 11.0]), np.array([20.0, 22.0])), [[160, 168], [120, 104]])
    assert view.sees(29.0, 20.0) and not view.sees(31.0, 20.0) and view.sees(31.0, 20.0, margin_m=2)


@pytest.mark.parametrize("name", track_ids())
def test_a_tile_painted_in_the_background_matches_one_painted_at_once(name):
    track = load_track(name)
    view, ahead = view_of(track, 0)._replace(size=(64, 48), px_per_m=3.0), GroundArt(track, 3.0)
    assert not ahead.paint_ahead([view])
    while not ahead.paint_ahead([view]):
        time.sleep(0.002)
    assert np.array_equal(picture_within(ahead, view, 0.0), picture(GroundArt(track, 3.0), view))


def test_at_a_steady_zoom_the_ground_is_the_same_and_shows_new_marks(small):
    ground = GroundArt(small, 8.0)
    view = View(0.0, 0.0, 5.0, (200, 120))
    first = picture(ground, view)
    assert np.array_equal(picture(ground, view), first)
    ground.mark(-5.0, 1.0, 0.0, 1.0, Surface.TARMAC, 1.0)
    once = picture(ground, view)
    ground.mark(-5.0, -1.0, -1.0, -1.0, Surface.TARMAC, 1.0)
    assert first.sum() > once.sum() > picture(ground, view).sum()


@pytest.mark.parametrize("seed", range(6))
def test_tiles_are_scaled_as_linear_interpolation_would_by_one_thread_or_two(seed, monkeypatch):
    monkeypatch.setattr("game.art.scaling._SHARED_ABOVE_PX", math.inf if seed % 2 else 0)
    rng = np.random.default_rng(seed)
    side_px, left, top = rng.uniform((60, -50, -50), (140, 0, 0)).tolist()
    texels = rng.integers(0, 256, (2, 2, 80, 80, 3))
    tiles = []
    for column, row in np.ndindex(2, 2):
        pygame.surfarray.blit_array(tile := rgb_surface((80, 80)), texels[column, row])
        tiles.append((tile, left + column * side_px, top + row * side_px))
    surface = pygame.Surface((70, 70), pygame.SRCALPHA if seed < 2 else 0, 32)
    Scaler().draw(surface, tiles, side_px)
    assert not surface.get_locked()
    for x, y in rng.integers(0, 70, (200, 2)).tolist():
        tile, within = np.divmod(np.array([x + 0.5 - left, y + 0.5 - top]) / side_px, 1)
        channels = np.moveaxis(texels[tuple(tile.astype(int))], -1, 0)
        expected = [map_coordinates(each, within[:, None] * 80 - 0.5, float, 1, "nearest")[0] for each in channels]
        assert surface.get_at((x, y))[:3] == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("px_per_m", [5.3, 12.7])
def test_ground_and_cars_at_any_zoom_lie_where_the_view_says(px_per_m):
    track = load_track("grandprix")
    view = view_of(track, -85)._replace(px_per_m=px_per_m)
    art = GroundArt(track, ZOOM)
    clean = picture(art, view)
    art.mark(view.x + 3, view.y + 2, view.x + 3.5, view.y + 2, Surface.TARMAC, 1.0)
    change = (clean - picture(art, view)).sum(axis=2)
    middle = (np.indices(SIZE) * change).sum(axis=(1, 2)) / change.sum() + 0.5
    assert middle == pytest.approx(view.to_screen(view.x + 3.25, view.y + 2), abs=1)

    road = load_car("road")
    CarArt(road, ZOOM).draw(surface := pygame.Surface(SIZE, pygame.SRCALPHA), view, 0, view.x, view.y, 0.0)
    assert surface.get_bounding_rect(128).width == pytest.approx(road.spec.chassis.length_m * px_per_m, abs=2)


@pytest.mark.parametrize("name", car_ids())
def test_brake_lights_shine_at_the_tail(name):
    art = CarArt(load_car(name), ZOOM)
    art.draw(coasting := white(), ORIGIN, 1, 0.0, 0.0, math.pi / 2)
    art.draw(braking := white(), ORIGIN, 1, 0.0, 0.0, math.pi / 2, braking=True)
    _, rows = np.nonzero((pixels(coasting) != pixels(braking)).any(axis=2))
    assert 1.5 * ZOOM < rows.mean() - SIZE[1] / 2 < 3 * ZOOM
    assert not packed(art._coachwork.brake_lights())[:, art._brake_lights.shape[1] - 1 :, 0].any(), "none is cut off"


def test_the_road_is_drawn_where_the_physics_has_it():
    track = load_track("grandprix")
    view = view_of(track, -85)
    image, sample = picture(GroundArt(track, ZOOM), view), track.line[track.sample_at(-85)]
    for side in (-1, 1):
        on, off = (view.to_screen(*track.pose_at(-85, side * (sample.half_width_m + m))[:2]) for m in (-0.9, 1.6))
        assert np.ptp(image[int(on[0]), int(on[1])]) < 25  # grey
        assert np.ptp(image[int(off[0]), int(off[1])]) > 25


def test_tiles_meet_without_seams():
    image = picture(GroundArt(load_track("dirt"), ZOOM), View(32.0, 128.0, ZOOM, (480, 480)))
    for axis in (0, 1):
        steps = np.abs(np.diff(image, axis=axis)).mean(axis=(1 - axis, 2))
        assert steps[239] < 1.3 * np.delete(steps[235:244], 4).max()


def test_the_ground_scrolls_with_what_stands_on_it():
    art = GroundArt(load_track("foothills"), ZOOM)
    moved = ORIGIN._replace(x=0.83)
    shift = round(ORIGIN.to_screen(0, 0)[0] - moved.to_screen(0, 0)[0])
    assert np.array_equal(picture(art, ORIGIN)[shift:], picture(art, moved)[:-shift])


def test_marks_darken_the_road_and_are_never_shared():
    track = load_track("grandprix")
    view, art = view_of(track, -85), GroundArt(track, ZOOM)
    clean = picture(art, view)
    before = GroundArt(track, ZOOM)
    before.inherit(art)
    art.mark(view.x - 2, view.y, view.x + 2, view.y, Surface.TARMAC, 1.0)
    change = picture(art, view) - clean
    assert change[160, 119:121].min() < -15 and not change[:140].any()
    after = GroundArt(track, ZOOM)
    after.inherit(art)
    assert np.array_equal(picture(before, view), clean) and np.array_equal(picture(after, view), clean)


def test_ground_at_a_new_zoom_is_shown_scaled_until_it_is_painted():
    track = load_track("grandprix")
    view, far, art = view_of(track, -85), GroundArt(track, ZOOM / 2), GroundArt(track, ZOOM)
    far.prepare(view._replace(px_per_m=ZOOM / 2, size=(160, 120)))
    art.inherit(far)
    sharp = picture(GroundArt(track, ZOOM), view)
    assert 0 < np.abs(picture_within(art, view, 0.0) - sharp).mean() < 12
    art.prepare(view)
    assert np.array_equal(picture_within(art, view, 0.0), sharp)


def test_freeing_tiles_keeps_those_of_the_view():
    track = load_track("grandprix")
    art = GroundArt(track, 1.0)
    kept, freed = (view_of(track, station_m)._replace(px_per_m=1.0, size=(8, 8)) for station_m in (0, 400))
    art.prepare(kept)
    art.prepare(freed)
    art.keep_only_near([kept])
    assert art.paint_ahead([kept]) and not art.paint_ahead([freed])


def test_a_cache_too_small_for_the_view_still_draws_it(monkeypatch):
    track = load_track("speedway")
    expected = picture(GroundArt(track, ZOOM), ORIGIN)
    monkeypatch.setattr(ground, "CACHE_BYTES", 600_000)
    art = GroundArt(track, ZOOM)
    art.prepare(ORIGIN)
    assert np.array_equal(picture(art, ORIGIN), expected)


def test_painting_a_view_reports_each_step_from_its_start_to_near_its_end():
    scenery_of.cache_clear()
    shares = {}
    with listening(lambda text, share: shares.setdefault(text, []).append(share)):
        paint_ground(load_track("speedway"), View(0.0, 0.0, 1.0, (128, 64)))
    assert list(shares) == ["Placing the scenery", "Painting the track"]
    for reported in shares.values():
        assert reported == sorted(set(reported)) and reported[0] == 0 and 0.8 < reported[-1] < 1


def test_ground_that_was_cancelled_half_way_is_finished_later():
    def cancel_half_way(text, share):
        if share >= 0.5:
            raise Cancelled

    track = load_track("speedway")
    art = GroundArt(track, ZOOM)
    with pytest.raises(Cancelled), listening(cancel_half_way):
        art.prepare(ORIGIN)
    assert not art.paint_ahead([ORIGIN])
    assert np.array_equal(picture(art, ORIGIN), picture(GroundArt(track, ZOOM), ORIGIN))


def test_lettering_needs_no_list_of_fonts(monkeypatch):
    monkeypatch.setattr(font_roboto, "font_files", {})  # as it is under a folder with brackets in its name
    assert lettering.aspect("BRACKETS") > 4 > lettering.aspect("77") > 1


def test_cars_pass_under_the_gantry():
    track = load_track("grandprix")
    art, surface = GroundArt(track, ZOOM), white()
    art.draw_overhead(surface, view_of(track, 5))
    assert surface.get_at((160, 120)) != pygame.Color("white") and surface.get_at((5, 5)) == pygame.Color("white")


def test_a_zoom_that_splits_pixels_is_refused():
    with pytest.raises(ValueError, match="multiple of 1/32"):
        GroundArt(load_track("speedway"), 7.3)


def test_a_car_moves_by_fractions_of_a_pixel():
    art, middles = CarArt(load_car("road"), ZOOM), []
    for x in (0.0, 0.4 / ZOOM):
        art.draw(surface := white(), ORIGIN, 2, x, 0.0, 0.5)
        middles.append(middle_of_ink(surface))
    assert middles[1] - middles[0] == pytest.approx((0.4, 0.0), abs=0.1)


def test_an_airborne_car_leaves_its_shadow():
    art, middles = CarArt(load_car("road"), ZOOM), []
    for height_m in (0.0, 1.0):
        art.draw_shadow(surface := white(), ORIGIN, 0.0, 0.0, 0.0, height_m)
        middles.append(middle_of_ink(surface))
    assert (middles[1] - middles[0] > 4).all()


def test_every_livery_and_state_looks_different():
    art, seen = CarArt(load_car("sports"), ZOOM), set()
    states = [{"steer_rad": 0.4}, {"braking": True}, {"damage": 0.2}, {"damage": 1.0}, {"height_m": 1.0}]
    for livery, state in [(livery, {}) for livery in range(len(LIVERIES))] + [(0, state) for state in states]:
        art.draw(surface := white(), ORIGIN, livery, 0.0, 0.0, 0.0, **state)
        seen.add(pixels(surface).tobytes())
    assert len(seen) == len(LIVERIES) + len(states)


@pytest.mark.parametrize("name", car_ids())
def test_a_portrait_fills_its_length_on_a_clear_background(name):
    image = portrait(load_car(name), 1, 200)
    assert image.get_width() == 200 and image.get_bounding_rect().width > 190
    assert image.get_at((0, 0)).a == 0 and image.get_at(image.get_rect().center).a == 255


@pytest.mark.parametrize("name", car_ids())
def test_each_level_of_damage_shows_at_racing_size(name):
    art, looks = CarArt(load_car(name), ZOOM), []
    for damage in (0.0, 0.2, 0.5, 1.0):
        art.draw(surface := white(), ORIGIN, 1, 0.0, 0.0, 0.0, damage=damage)
        looks.append(pixels(surface))
    assert (np.abs(np.diff(looks, axis=0)).max(axis=3) > 40).sum(axis=(1, 2)).min() > 20


def test_the_players_cars_are_the_brightest_by_far():
    brightness = np.array([livery.colour for livery in LIVERIES]) @ (0.3, 0.59, 0.11)
    assert brightness[list(PLAYER_LIVERIES)].min() > np.delete(brightness, PLAYER_LIVERIES).max() + 40
    assert len({livery.number for livery in LIVERIES}) == len(LIVERIES)


def test_no_two_shipped_tracks_share_a_look():
    assert len({style_of(load_track(name).layout) for name in track_ids()}) == len(track_ids())


@pytest.mark.parametrize("name", LANDMARKS)
def test_a_landmark_and_its_shadow_reach_no_further_than_the_next_tile(name):
    catalogue = Catalogue()
    for seed in range(5):
        catalogue.add(LANDMARKS[name](Random(seed), (150, 150, 150)))
    assert 8 < max(catalogue.reach_m) < TILE_M


def test_the_icon_is_a_yellow_car_with_clear_corners():
    icon = window_icon(32)
    yellow = np.abs(pixels(icon) - LIVERIES[0].colour).max(axis=2) < 30
    assert icon.size == (32, 32) and icon.get_at((0, 0)).a == 0 and yellow.mean() > 0.1


def test_particles_are_capped_and_fade_away():
    particles, surface = Particles(ZOOM), white()
    for _ in range(1000):
        particles.emit(Surface.DIRT, 0.0, 0.0, 5.0, 0.0, 1.0)
        particles.sparks(0.0, 0.0, 1.0)
    particles.update(0.1)
    particles.draw_puffs(surface, ORIGIN)
    assert len(particles._puffs) <= MAX_PUFFS and len(particles._sparks) <= MAX_SPARKS
    assert surface.get_at((160, 120)) != pygame.Color("white")
    particles.update(2.0)
    assert not particles._puffs and not particles._sparks


def test_ground_that_there_is_no_time_for_is_left_for_a_later_frame(small):
    art, surface, view = GroundArt(small, 2.0), pygame.Surface((40, 40), 0, 32), View(0.0, 0.0, 2.0, (40, 40))
    art.draw_within(surface, view, 0.0)
    assert surface.get_at((20, 20))[:3] == (0, 0, 0)
    art.draw_within(surface, view, 1e9)
    assert surface.get_at((20, 20))[:3] != (0, 0, 0)


@pytest.mark.parametrize("name", car_ids())
def test_a_car_that_another_pane_has_shown_looks_as_if_painted_afresh_and_uncropped(name, monkeypatch):
    shared, fresh = CarArt(load_car(name), ZOOM), CarArt(load_car(name), ZOOM)
    monkeypatch.setattr(fresh, "_blank", lambda angle, zoom: shared._blank(angle, 3 * zoom))
    rng = np.random.default_rng(0)
    for x, y, angle, height_m in rng.uniform(0, 4, (12, 4)).tolist():
        state = {"steer_rad": 0.6, "braking": True, "height_m": height_m}
        other_view = ORIGIN._replace(x=3.3, y=-1.7)
        shared.draw(white(), ORIGIN, 0, x, y, angle, **state)
        shared.draw(first := white(), other_view, 0, x, y, angle, **state)
        fresh.draw(second := white(), other_view, 0, x, y, angle, **state)
        assert np.array_equal(pixels(first), pixels(second))


def test_every_theme_has_stands_and_sponsors_and_no_two_shipped_tracks_have_the_same_sponsors():
    assert set(LOCAL) == set(STYLES) == set(get_args(Theme))
    assert {kind for style in STYLES.values() for kind in style.stands} == set(STANDS)
    assert {kind for style in STYLES.values() for kind in style.crowds} == set(CROWDS)
    assert len(set(NAMES)) == len(NAMES)
    assert len({frozenset(sponsors_of(load_track(name).layout)) for name in track_ids()}) == len(track_ids())


def test_banking_is_paler_along_its_top_whichever_way_it_faces():
    track = load_track("thunderbowl")
    art = GroundArt(track, ZOOM)
    for sample in track.line[np.abs(track.line["camber"]) > 0.25][::150]:
        uphill_m = 0.7 * sample.half_width_m * np.sign(sample.camber)
        places = (track.pose_at(sample.station_m, offset_m) for offset_m in (uphill_m, -uphill_m))
        top, foot = (picture(art, View(x, y, ZOOM, (16, 16))).mean() for x, y, _ in places)
        assert top > 1.2 * foot


def test_wiped_ground_is_as_if_never_marked(small):
    art = GroundArt(small, ZOOM)
    clean = picture(art, ORIGIN)
    art.mark(-3.0, 1.0, 3.0, 1.0, Surface.TARMAC, 1.0)
    assert not np.array_equal(picture(art, ORIGIN), clean)
    art.wipe_marks()
    assert np.array_equal(picture(art, ORIGIN), clean)
