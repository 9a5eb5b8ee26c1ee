"""The real game loop, fed key events."""

import threading
from contextlib import closing

import pygame

from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.race.laps.records import best_lap
from game.screens import loading
from game.screens.kit.pause import PauseScreen
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.screens.racing.results import ResultsScreen
from game.screens.title import TitleScreen
from game.storage.preferences import load_preferences
from game.widgets.palette import NIGHT
from tests.game.window import press, settle


def test_from_the_menu_through_a_race_to_the_results_and_a_restart(app):
    press(app, "return down down down down left left up up up up return")
    racing = app.screen
    race = racing.race
    assert (race.laps, len(race.scores), race.time_s < 0) == (1, 12, True)
    assert (race.track.id, race.player.entrant.model.id, race.player.index) == ("clover", "rally", 5)
    rivals = [score.entrant for score in race.scores if score is not race.player]
    assert all(rival.generation > 0 for rival in rivals), "the first race is against evolved drivers"

    player = ScriptedPlayer(race.course_of(race.player))
    for frame in range(200 * 60):
        if app.screen is not racing:
            break
        for event in player.play(race.cars[race.player.index], racing.scene.view, race.cars):
            pygame.event.post(event)
        app.update(FRAME_S) if frame % 60 else app.frame(FRAME_S)
    assert isinstance(app.screen, ResultsScreen)
    assert 30 < race.player.time_s < 60
    app.frame(FRAME_S)
    press(app, "return")
    assert isinstance(app.screen, RaceScreen)
    assert app.screen.race.time_s < 0
    settle(app)
    assert best_lap(race.course_of(race.player))["distance_m"][-1] > race.track.length_m - 5
    assert load_preferences().values.laps == 1


def test_pause_reset_and_the_overlay_keys(app):
    press(app, "return return")
    racing = app.screen
    for _ in range(50):
        app.update(0.1)
    press(app, "escape")
    assert isinstance(app.screen, PauseScreen)
    frozen_at = racing.race.time_s
    app.frame(5.0)
    assert racing.race.time_s == frozen_at
    press(app, "escape r")
    assert racing.player.resets == 1

    def blue_pixels():
        return pygame.mask.from_threshold(app.surface, (84, 200, 255), (2, 2, 2)).count()

    assert blue_pixels() < 50
    press(app, "o")
    first = racing.shown
    assert blue_pixels() > 500
    press(app, "tab v")
    assert racing.shown is not first
    assert racing.scene.subject == racing.shown.index
    press(app, "o")
    assert racing.shown and racing.shows_figure
    press(app, "o")
    assert (racing.shown, racing.scene.subject) == (None, racing.player.index)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    app.frame(FRAME_S)
    assert isinstance(app.screen, PauseScreen)


def test_a_damaged_last_track_is_reported_and_left(window, home):
    (home / "tracks").mkdir(parents=True)
    (home / "tracks" / "mine.json").write_text('{"name": ')
    (home / "settings.json").write_text('{"track": "mine"}')
    with closing(load_game(window)) as app:
        assert "mine.json" in app.notice and app.preferences.track == "foothills"
    assert (home / "tracks" / "mine.json").read_text() == '{"name": '


def test_damaged_files_are_reported_and_kept(window, home):
    home.mkdir()
    (home / "settings.json").write_text('{"laps": ')
    app = load_game(window)
    assert isinstance(app.screen, TitleScreen)
    assert "settings.damaged-1.json" in app.notice
    assert (home / "settings.damaged-1.json").read_text() == '{"laps": '


def test_once_compiled_the_menu_comes_before_its_race_and_other_screens_wait_for_that(app, window, monkeypatch):
    release, make = threading.Event(), loading._menu_race
    monkeypatch.setattr(loading, "_menu_race", lambda *arguments: release.wait(60) and make(*arguments))
    with closing(load_game(window, early=True)) as early:
        press(early, "down")
        assert (early.screen.menu.focus, early.surface.get_at((900, 300))[:3]) == (1, NIGHT)
        threading.Timer(0.1, release.set).start()
        press(early, "up return")
        assert release.is_set()
        early.frame(1.0)
        assert not isinstance(early.screen, TitleScreen)
        assert early.surface.get_at((20, 500))[:3] != NIGHT
