"""Rain, night and stops, in the window."""

import numpy as np
import pygame
import pytest

from benchmarks.grand_prix import drive
from benchmarks.scripted_player import FRAME_S
from game.art.lighting import Lighting
from game.art.view import View
from game.input.seats import usual_devices
from game.race.day import outlook
from game.race.field.grid import Seat
from game.race.setup import RaceSetup
from game.screens.race import RaceScreen
from game.storage.preferences import SETTINGS, Preferences, setup_key
from game.storage.store import store
from physics.road.sky import Sky
from physics.specs import load_car
from physics.state import STOCK, Setup
from tests.game.window import assert_arrows_reach_everything, choose, press, run, texts_on_show, wait_for
from tracks.track import load_track


def test_a_grand_prix_is_one_press_away_and_takes_the_chosen_weather_and_set_up(app):
    choose(app, "Race")
    for label in ("Format", "More options", "Weather", "Time of day", "Car set-up"):
        choose(app, label)
    assert_arrows_reach_everything(app)
    press(app, "right right right escape escape")
    choose(app, "Start")
    wait_for(app, lambda: isinstance(app.screen, RaceScreen))
    race = app.screen.race
    assert (race.has_stops, race.plan.conditions.weather, race.light) == (True, "wet", "dusk")
    assert 280 < race.laps * race.pilots.lap_s(0) < 420
    assert race.player.entrant.setup == Setup(wing=0.3)

    run(app, 4)
    calls = []
    for _ in range(4):
        press(app, "t")
        calls.append(race.pits.called_for(race.player.index))
    assert calls == ["wet", "standard", "soft", None]
    assert {"Rain to the flag", "Call a pit stop", "WET"} <= set(texts_on_show(app))


def test_the_scripted_player_stops_for_the_rain_with_real_keys(app):
    app.start_race(RaceSetup(load_track("clover"), load_car("rally"), 4, 1, weather="wet", stops=True, tyres="soft"))
    racing = app.screen
    for _ in drive(app, racing):
        app.update(FRAME_S)
        if racing.player.stops_s and not racing.race.cars[racing.player.index].lap.pitting:
            break
    assert racing.player.stints == ["soft", "wet"]


def test_the_pit_key_takes_no_key_that_a_player_has_already_chosen():
    path = store().root / "settings.json"
    path.parent.mkdir(parents=True)
    path.write_text('{"format": 2, "bindings": {"reset": ["t", "backspace", "y"]}}')
    assert store().read(path, SETTINGS).bindings["pit"] == ("", "m", "d-pad up")


@pytest.mark.parametrize("masks", [(0xFF0000, 0xFF00, 0xFF, 0), (0xFF, 0xFF00, 0xFF0000, 0xFF000000)])
def test_headlights_light_the_road_ahead_and_only_their_own_pane(small, masks):
    window = pygame.Surface((400, 200), pygame.SRCALPHA if masks[3] else 0, 32, masks)
    window.fill((100, 100, 100))
    pane = window.subsurface(200, 0, 200, 200)
    view = View(0.0, 500.0, 5.0, pane.size)
    Lighting(small, "night").apply(pane, view, cars=np.array([[0.0, 500.0, 0.0, 0.0]]))
    ahead, aside = pane.get_at((130, 100)), pane.get_at((100, 20))
    assert aside.r < aside.b < 60 < ahead.g
    assert window.get_at((199, 100)) == (100, 100, 100, 255)
    assert ahead.a == 255


def test_the_forecast_in_the_menu_is_for_the_race_that_follows(app, monkeypatch):
    monkeypatch.setattr("game.screens.modes.formats.single.new_seed", lambda: 12)
    app.preferences.weather = "changing"
    choose(app, "Race")
    choose(app, "More options")
    assert any(outlook(12) in text for text in texts_on_show(app))
    press(app, "escape")
    choose(app, "Start")
    wait_for(app, lambda: isinstance(app.screen, RaceScreen))
    assert app.screen.plan.seed == 12


@pytest.mark.parametrize("seed", range(30))
def test_the_forecast_in_words_agrees_with_the_sky_of_a_race_of_any_length(seed):
    shower = Sky.draw("changing", seed, 60.0 + 20 * seed).forecast(0.0).shower
    words = outlook(seed)
    assert ("clearing" in words) == (shower.begins_s < 0)
    assert ("dry at first" in words) == (shower.ends_s >= 60.0 + 20 * seed)


def test_each_player_of_a_split_screen_has_the_set_up_of_its_own_car():
    track, road, rally = load_track("clover"), load_car("road"), load_car("rally")
    preferences = Preferences(setups={setup_key("clover", "road"): Setup(wing=0.5)})
    seats = tuple(Seat(model, usual_devices(number, 2)) for number, model in enumerate((road, rally)))
    plan = RaceSetup(track, road, rivals=0, players=2, seats=seats).on_chosen_day(preferences).plan()
    assert [entrant.setup for entrant in plan.entrants] == [Setup(wing=0.5), STOCK]
