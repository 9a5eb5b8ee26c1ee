"""Gamepads, rebinding and the window."""

import pygame
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from game.input.bindings import ACTIONS, PAD, rebind
from game.input.pads import BUTTONS, Pads
from game.screens.kit.error import ErrorScreen
from game.screens.kit.pause import PauseScreen
from game.screens.race import RaceScreen
from game.storage.preferences import DEFAULT_BINDINGS, load_preferences
from tests.game.window import choose, post, press, run


def tap(game, *names):
    for name in names:
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            post(kind, instance_id=3, button=BUTTONS.index(name))
        game.frame(0)


def push(axis, share, pad=3):
    return pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=pad, axis=axis, value=round(32767 * share))


def test_the_names_of_buttons_follow_sdl():
    names = {"a": "A", "start": "START", "rb": "RIGHTSHOULDER", "d-pad up": "DPAD_UP", "d-pad right": "DPAD_RIGHT"}
    assert all(BUTTONS[getattr(pygame, f"CONTROLLER_BUTTON_{sdl}")] == name for name, sdl in names.items())


def test_a_pad_works_the_menus_drives_by_degrees_and_pauses_when_unplugged(game):
    pygame.event.post(push(pygame.CONTROLLER_AXIS_LEFTY, 1))
    run(game, 0.3)
    assert game.screen.menu.focus == 1
    run(game, 0.3)
    assert game.screen.menu.focus > 1, "a held stick repeats"
    pygame.event.post(push(pygame.CONTROLLER_AXIS_LEFTY, 0))
    tap(game, "b", "d-pad down", "a", "a")
    racing = game.screen
    assert isinstance(racing, RaceScreen)
    assert ("RT", "Go") in racing.hints(0)

    game.preferences.traction = game.preferences.counter_steer = False
    controls, steering = racing.race.cars[racing.player.index].controls, []
    run(game, 3)
    for share in (-0.1, -0.5, -1, 1):
        pygame.event.post(push(pygame.CONTROLLER_AXIS_LEFTX, share))
        game.update(0.02)
        steering.append(controls.steer)
    assert 0 == steering[0] < steering[1] < steering[2] == -steering[3]
    pygame.event.post(push(pygame.CONTROLLER_AXIS_TRIGGERRIGHT, 0.5))
    game.update(0.02)
    assert controls.throttle == approx(0.5, abs=0.01)

    tap(game, "start")
    assert isinstance(game.screen, PauseScreen)
    tap(game, "start")
    post(pygame.CONTROLLERDEVICEREMOVED, instance_id=3)
    game.update(0)
    assert isinstance(game.screen, PauseScreen)
    press(game, "return")
    assert (controls.throttle, controls.steer) == (0, 0)


def test_a_pad_that_is_plugged_back_in_returns_to_its_seat():
    pads = Pads()
    for event in (push(5, 0, pad=1), push(5, 0, pad=2), pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=1)):
        pads.handle(event)
    pads.handle(push(5, 1, pad=9))
    assert [pads.amount("right trigger", [seat], 0.1) for seat in (0, 1)] == [1, 0]


def test_rebinding_takes_effect_shows_in_the_hints_and_persists(game):
    choose(game, "Options")
    choose(game, "Controls")
    press(game, "return i down return escape left return")
    tap(game, "b")
    bindings = game.preferences.bindings
    assert (bindings["throttle"][0], bindings["brake"]) == ("i", ("s", "down", "b"))
    press(game, "escape escape")
    choose(game, "Race")
    press(game, "return f11")
    assert game.screen.hints(0)[0] == ("Arrows / I A S D", "Drive")
    car = game.screen.race.cars[-1]
    post(pygame.KEYDOWN, key=pygame.K_w)
    run(game, 3.5)
    assert car.controls.throttle == 0
    post(pygame.KEYDOWN, key=pygame.K_i)
    run(game, 0.2)
    assert car.controls.throttle > 0
    game.close()
    stored = load_preferences().values
    assert (stored.bindings, stored.full_screen) == (bindings, True)


@given(st.lists(st.tuples(st.sampled_from(list(ACTIONS)), st.integers(0, PAD), st.sampled_from(["a", "w", "up", ""]))))
def test_no_key_or_button_ever_does_two_things(changes):
    bindings = dict(DEFAULT_BINDINGS)
    for action, column, name in changes:
        rebind(bindings, action, column, name)
        assert bindings[action][column] == name
    used = [(column == PAD, name) for names in bindings.values() for column, name in enumerate(names) if name]
    assert len(used) == len(set(used))


def test_an_unexpected_error_leaves_a_log_and_a_message_and_the_game_goes_on(game, home):
    def fail(dt):
        post(pygame.QUIT)
        raise ZeroDivisionError("a fault")

    game.screen.update = fail
    game.run()
    assert isinstance(game.screen, ErrorScreen)
    assert str(home / "errors.log") in game.screen.message
    assert "in fail\n" in (home / "errors.log").read_text("utf-8")
    press(game, "return")
    assert game.screen.menu.focused.label == "Race"
