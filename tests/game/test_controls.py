"""Gamepads, rebinding and the window."""

import ctypes
import sys

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from game.input.bindings import ACTIONS, PAD, Command, command, rebind, reserve_start
from game.input.pads import BUTTONS, MENU_KEYS, PAD_PRESS, Pads
from game.screens.kit.error import ErrorScreen
from game.screens.kit.pause import PauseScreen
from game.screens.race import RaceScreen
from game.screens.title import TitleScreen
from game.storage.preferences import DEFAULT_BINDINGS, load_preferences
from game.widgets.canvas import Canvas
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
    assert [action for action, names in bindings.items() if names[PAD] == "start"] in ([], ["pause"])
    assert command(pygame.Event(PAD_PRESS, name="start", seat=1), bindings) == Command("pause", 1, on_pad=True)


def test_enter_still_works_the_menus_after_it_is_bound_to_full_screen(game):
    choose(game, "Options")
    choose(game, "Controls")
    press(game, "up left")
    choose(game, "Full screen")
    press(game, "return")
    assert game.preferences.bindings["full_screen"][0] == "return"
    choose(game, "Back")
    choose(game, "Back")
    assert isinstance(game.screen, TitleScreen)
    assert not game.preferences.full_screen
    post(pygame.KEYDOWN, key=pygame.K_RETURN, mod=pygame.KMOD_LALT)
    game.update(0)
    assert isinstance(game.screen, TitleScreen)
    assert game.preferences.full_screen


def test_no_binding_takes_a_press_from_a_menu_or_a_text_field(game, monkeypatch):
    heard, bindings = [], game.preferences.bindings
    choose(game, "Options")
    choose(game, "Name and colours")
    press(game, "return")
    monkeypatch.setattr(game.screen, "handle", lambda event: event.type == pygame.KEYDOWN and heard.append(event))
    keys = ["return", "enter", "escape", "up", "down", "left", "right", "w", "space", "backspace", "delete", "k"]
    for action in ACTIONS:
        for name in keys:
            rebind(bindings, action, 0, name)
            post(pygame.KEYDOWN, key=pygame.key.key_code(name), unicode=name if len(name) == 1 else "")
            game.screen.field.draw(Canvas(game.surface), True)
            game.update(0)
        for name in sorted(set(MENU_KEYS) & set(BUTTONS)):
            rebind(bindings, action, PAD, name)
            for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                post(kind, instance_id=3, button=BUTTONS.index(name))
            game.screen.field.draw(Canvas(game.surface), True)
            game.update(0)
        assert len(heard) == len(keys) + 7, action
        heard.clear()


def test_a_saved_action_on_start_moves_to_the_button_that_paused():
    bindings = DEFAULT_BINDINGS | {"pause": ("p", "", "y"), "reset": ("r", "backspace", "start")}
    reserve_start(bindings)
    assert bindings == DEFAULT_BINDINGS


def test_start_cancels_the_wait_for_a_button(game):
    choose(game, "Options")
    choose(game, "Controls")
    press(game, "left return")
    tap(game, "start")
    assert (game.screen.capturing, game.preferences.bindings) == (False, DEFAULT_BINDINGS)


@pytest.mark.parametrize(("is_gamepad", "news"), [(False, "holds a gamepad mapping"), (True, "Gamepad connected")])
def test_only_unplugging_a_pad_that_the_game_reads_pauses(game, is_gamepad, news):
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    choose(game, "Race")
    press(game, "return")
    index = sdl.SDL_JoystickAttachVirtual(*((1, 6, 15, 0) if is_gamepad else (4, 0, 0, 0)))
    game.update(0)
    told = game.notice
    sdl.SDL_JoystickDetachVirtual(index)
    game.update(0)
    assert news in told
    assert isinstance(game.screen, PauseScreen) == is_gamepad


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
