"""The show round a race, in the real game loop: the intro, the flag, the results, the highlights and the director."""

import numpy as np
import pygame
import pytest
from PIL import Image

from game.art.view import View
from game.drawing.callouts import plate_size
from game.drawing.clearance import Clearance
from game.drawing.coach import CoachLine
from game.drawing.glance import WAYPOINTS_SHOWN
from game.race.laps.coach import braking_zones
from game.race.race import Race
from game.race.setup import RaceSetup
from game.screens.race import RaceScreen
from game.screens.racing.highlights import HighlightsScreen
from game.screens.racing.intro import INTRO_S, Intro
from game.screens.racing.results import ResultsScreen
from game.storage.exchange import exports_folder
from game.widgets.canvas import Canvas
from physics.specs import load_car
from tests.game.window import choose, finish, press, run, settle, texts_on_show
from tracks.track import load_track


def start(game, **changes):
    game.start_race(RaceSetup(load_track("foothills"), load_car("road"), **{"laps": 1, "rivals": 3} | changes))
    return game.screen


@pytest.mark.intro
def test_the_intro_holds_the_race_until_a_key_or_its_end_and_a_restart_has_none(game, monkeypatch):
    played = []
    monkeypatch.setattr(game.audio, "play", played.append)
    racing = start(game)
    run(game, 2)
    shown = texts_on_show(game)
    assert {"THE QUICKEST RIVAL TODAY", "You start 4th of 4.", "You have not raced each other yet."} <= set(shown)
    assert racing.race.time_s == -3 and "light" not in played
    run(game, INTRO_S - 1.5)
    assert not racing.intro and -3 < racing.race.time_s < -2 and played.count("light") == 1
    racing = start(game)
    press(game, "return")
    assert not racing.intro
    press(game, "escape")
    choose(game, "Restart")
    assert game.screen is not racing and not game.screen.intro


def test_a_win_has_a_flag_and_complete_results_and_enter_goes_on_to_the_next_track(game, monkeypatch):
    monkeypatch.setattr("game.race.setup.suited_cars", lambda: {"foothills": ["road"], "wide": ["road"]})
    racing = start(game, grid=1, difficulty="beginner")
    race = racing.race
    race.pilots.pilots["driving"] = True
    race.pilots.pilots["pace"][1:] = 0.5
    while not race.finished:
        game.update(0.1)
    run(game, 1)
    assert "YOU WIN" in texts_on_show(game) and not race.over
    run(game, 3)
    assert isinstance(game.screen, ResultsScreen) and race.over
    assert "Racing" not in texts_on_show(game)
    press(game, "return")
    assert isinstance(game.screen, RaceScreen) and game.screen.race.track.id == game.preferences.track == "wide"
    assert game.screen.setup.difficulty == "beginner"


def test_the_highlights_play_in_turn_and_are_saved_as_a_gif_of_their_length(game):
    start(game, rivals=1)
    finish(game)
    choose(game, "Highlights")
    screen = game.screen
    assert isinstance(screen, HighlightsScreen) and "The race begins." in texts_on_show(game)
    run(game, 4.2)
    assert screen.number == 1
    screen.clips = screen.clips[-1:]
    screen.number = 0
    choose(game, "Save as a GIF")
    settle(game)
    (path,) = exports_folder().glob("*highlights.gif")
    with Image.open(path) as film:
        duration_ms = sum(film.seek(frame) or film.info["duration"] for frame in range(film.n_frames))
    from_s, to_s = screen.clips[0].span_s(screen.playback.replay)
    assert duration_ms == pytest.approx(1000 * (to_s - from_s), abs=100)


def test_retiring_asks_first_and_then_shows_the_results_of_the_others(game):
    race = start(game).race
    run(game, 4)
    press(game, "escape")
    assert len(game.screen.menu.items) <= 8
    choose(game, "Retire")
    assert not race.player.retired
    choose(game, "Retire")
    assert {"YOU RETIRED", "Retired"} <= set(texts_on_show(game)) and race.over


def test_a_spectator_takes_the_camera_from_the_director_and_gives_it_back(game):
    racing = start(game, players=0, rivals=4, laps=3)
    run(game, 11)
    assert any(text.startswith("The fight for") for text in texts_on_show(game))
    press(game, "tab")
    followed = racing.scene.subject
    run(game, 6)
    assert racing.scene.subject == followed and not racing.scene.framing
    press(game, "v")
    assert racing.scene.framing


def test_the_overlays_first_step_gives_a_few_speeds_with_their_unit(game):
    racing = start(game, laps=3)
    racing.race.pilots.pilots["driving"] = True
    run(game, 6)
    press(game, "o")
    shown = texts_on_show(game)
    speeds = {f"{speed_ms / 0.44704:.0f} mph" for speed_ms in racing.overlay_subject().genome.waypoints[:, 4]}
    labels = [text for text in shown if text.endswith(" mph")]
    assert 1 <= len(labels) <= WAYPOINTS_SHOWN and set(labels) <= speeds
    assert racing.overlay_subject().caption in shown


def test_a_call_out_is_never_over_the_road_ahead_and_nearly_always_finds_a_place(game):
    racing = start(game, laps=3)
    racing.race.pilots.pilots["driving"] = True
    canvas, clearance, boxes = Canvas(game.surface), Clearance(), []
    for _ in range(250):
        game.update(0.1)
        clearance.look(canvas, racing.scene.view, racing.race, racing.player.index, [], 0.1)
        boxes.append(clearance.call_out_box(canvas, plate_size(canvas, "You passed Finch for the lead.", 1), []))
        assert not boxes[-1] or boxes[-1].collidelist(clearance.way) < 0
    assert boxes.count(None) < 10


@pytest.mark.parametrize("players", [2, 4])
def test_cars_on_a_split_screen_are_large_enough_to_drive_and_the_hud_is_small(game, window, players):
    window.size = (1280, 720)
    run(game, 0.1)
    racing = start(game, players=players)
    run(game, 0.1)
    assert racing.scene.view.px_per_m * racing.race.models[0].spec.chassis.length_m > 34
    canvas = racing.hud_canvas(pygame.Surface(racing.scene.view.size))
    covered = sum(box.width * box.height for box in racing.draw_panels(canvas, 0))
    assert covered < 0.06 * canvas.width * canvas.height


@pytest.mark.parametrize("damage", [False, True])
def test_the_body_is_shown_only_when_it_can_be_damaged(game, damage):
    start(game, damage=damage)
    assert ("BODY" in texts_on_show(game)) == damage


def test_a_corner_sign_gives_the_coachs_speed_while_the_coach_is_on(game):
    course_track, car = load_track("foothills"), load_car("road")
    game.start_race(RaceSetup(course_track, car, rivals=0))
    lap = game.screen.coach.champions[car]
    line = CoachLine(course_track, lap)
    zones = braking_zones(lap)
    assert zones
    for zone in zones:
        slowest = lap.points[zone][lap.points["speed_ms"][zone].argmin()]
        assert line.speed_for_corner_ms(slowest["distance_m"] + 10) == slowest["speed_ms"]


def test_the_intros_title_card_keeps_off_the_grid():
    for name in ("crossover", "clover"):
        race = Race(RaceSetup(load_track(name), load_car("road")).plan())
        poses = np.column_stack([race.cars["x"], race.cars["y"]])
        usual = View(*poses[-1].tolist(), 16.0, (1280, 720))
        intro = Intro(race, "")
        while intro.left_s > 0:
            view = intro.frame(usual, poses, 0.5)
            assert not any(map(intro.track_card.collidepoint, zip(*view.to_screen(*poses.T), strict=True))), name
            intro.update(0.5)
