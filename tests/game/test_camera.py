"""The camera, the calls for corners, and a HUD that keeps out of the way."""

import math

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.art.view import View
from game.drawing.banners import draw_banner
from game.drawing.camera import OVERLAY_ZOOM, LivingCamera
from game.drawing.clearance import Clearance
from game.drawing.hud import draw_hud
from game.race.laps.calls import WARNING_S, Caller
from game.race.setup import RaceSetup
from game.widgets.canvas import Canvas
from physics.course import Course
from physics.specs import load_car
from tests.game.window import choose, press, run
from tests.scenes import race_of
from tracks.track import load_track

SIZE = (1280, 720)
ZOOMS = st.sampled_from(["near", "normal", "far", "fixed"])
SPEEDS = st.floats(0, 100)


def view_at(track, station_m, speed_ms, camera=None, dt=0.0, zoom="normal"):
    x, y, angle = track.pose_at(station_m)
    camera = camera or LivingCamera(track, SIZE, zoom)
    return camera.follow(x, y, speed_ms * math.cos(angle), speed_ms * math.sin(angle), station_m, dt)


@given(ZOOMS, SPEEDS, st.floats(0.1, 50))
def test_a_faster_car_is_seen_from_no_closer_and_always_looks_faster(small, zoom, speed_ms, more_ms):
    slow, fast = (view_at(small, 0, each, zoom=zoom).px_per_m for each in (speed_ms, speed_ms + more_ms))
    assert (fast == slow) if zoom == "fixed" else (fast < slow)
    assert fast * (speed_ms + more_ms) > slow * speed_ms


@given(ZOOMS, st.lists(st.tuples(st.floats(0, 340), SPEEDS), min_size=2, max_size=20))
def test_whatever_the_car_does_the_zoom_is_smooth_and_the_car_is_well_on_the_screen(small, zoom, states):
    camera = LivingCamera(small, SIZE, zoom)
    views = [view_at(small, *state, camera, dt=1 / 60) for state in states]
    assert np.abs(np.diff(np.log([view.px_per_m for view in views]))).max() < 0.04
    for view, (station_m, _) in zip(views, states, strict=True):
        x, y, _ = small.pose_at(station_m)
        assert np.abs(np.divide(view.to_screen(x, y), SIZE) - 0.5).max() < 0.305


@pytest.mark.parametrize("name", ["grandprix", "foothills", "harbour"])
def test_every_heavy_stop_is_seen_or_called_in_time(name):
    """The car drives the speeds that are called, as far as it can gain them."""
    track = load_track(name)
    caller = Caller(Course(track, load_car("sports")))
    limits_ms = caller._limits_ms
    speed_ms = 10.0
    calls = 0
    warned_s = 0.0
    was_braking = False
    for sample in [*range(len(limits_ms))] * 2:
        station_m = track.line[sample].station_m
        view = view_at(track, station_m, speed_ms)
        call = caller.call(station_m, speed_ms, view.sees)
        warned_s = warned_s + 1 / speed_ms if call else 0.0
        is_braking = speed_ms > limits_ms[sample]
        ahead = np.roll(limits_ms, -sample)
        stop = int(np.argmax(np.diff(ahead) >= 0))
        corner = track.line[(sample + stop) % len(ahead)]
        if is_braking and not was_braking and ahead[stop] < speed_ms - 12 and not view.sees(corner.x, corner.y):
            assert call and call.must_brake and call.speed_ms == ahead[stop]
            assert warned_s > WARNING_S / 2
            calls += 1
        was_braking = is_braking
        speed_ms = min(math.sqrt(speed_ms**2 + 2 * 5), limits_ms[sample])
    assert calls


def test_nothing_is_called_for_a_slow_car_or_for_a_corner_in_view():
    track = load_track("grandprix")
    caller = Caller(Course(track, load_car("sports")))
    for station_m in range(0, round(track.length_m), 10):
        assert not caller.call(station_m, 10.0, lambda *_: False)
        assert not caller.call(station_m, 60.0, lambda *_: True)


def test_all_round_a_lap_a_banner_keeps_off_the_car_and_the_road_ahead(road):
    track = load_track("foothills")
    race = race_of(track, road, 1)
    canvas = Canvas(pygame.Surface(SIZE))
    clearance = Clearance()
    places = set()
    for station_m in range(0, round(track.length_m), 7):
        race.world.start(0, station_m, speed_ms=20)
        view = view_at(track, station_m, 20)
        clearance.look(canvas, view, race, 0, [], 1 / 60)
        box = draw_banner(canvas, "FINAL LAP", "Last lap 1:01.00 · your best", False, clearance.message_box)
        places.add(box.topleft)
        for ahead_m in range(-2, 55):
            assert not box.inflate(30, 30).collidepoint(view.to_screen(*track.pose_at(station_m + ahead_m)[:2]))
    assert len(places) > 1


def test_only_a_panel_over_the_road_ahead_can_be_seen_through(small, road):
    race = race_of(small, road, 2)
    car = race.cars[0]
    view = View(car.x + 530 / 16, car.y + 270 / 16, 16.0, SIZE)  # with the car under the map
    canvas = Canvas(pygame.Surface(SIZE))
    clearance = Clearance()
    panels = []
    for _ in range(15):
        canvas.surface.fill("white")
        clearance.look(canvas, view, race, 0, panels, 1 / 60)
        panels = draw_hud(canvas, race, race.scores[0], "mph")
        clearance.show_through(canvas)
    *_, times, minimap, _ = (canvas.surface.get_at((int(box.left) + 6, int(box.centery))).r for box in panels)
    assert times < 60 and minimap > 170


@pytest.mark.parametrize("shake", [True, False])
def test_a_jolt_shakes_the_view_unless_that_is_switched_off(game, road, shake):
    game.preferences.shake = shake
    game.start_race(RaceSetup(load_track("foothills"), road, rivals=0))
    scene = game.screen.scene
    still = scene.view
    scene.live.hardest_impacts[0] = 10
    scene.update(1 / 60)
    scene.live.hardest_impacts[0] = 0
    scene.update(1 / 60)
    assert (scene.view.origin != still.origin) == shake
    scene.update(2.0)
    assert scene.view.origin == still.origin


def test_a_landing_throws_up_dust(game, road):
    game.start_race(RaceSetup(load_track("foothills"), road, rivals=0))
    scene = game.screen.scene
    for rise_m in (0.7, -0.7):
        assert not len(scene._traces.particles._puffs)
        scene.live.race.cars["z"] += rise_m
        scene.update(1 / 60)
    assert len(scene._traces.particles._puffs) > 8


def test_the_zoom_changes_from_the_pause_menu_and_draws_back_for_the_overlay(game):
    press(game, "return return")
    scene = game.screen.scene
    normal = scene.view.px_per_m
    press(game, "escape")
    for label in ("Options", "Camera"):
        choose(game, label)
    press(game, "left escape escape escape")
    run(game, 4)
    assert game.preferences.zoom == "near" and scene.view.px_per_m > 1.15 * normal
    press(game, "o o")
    run(game, 6)
    assert scene.view.px_per_m == pytest.approx(OVERLAY_ZOOM / 2, rel=0.01), "in a window of half the size"
