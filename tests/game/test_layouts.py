"""Keys on keyboards that are not American."""

import pygame
import pytest

from game.input import keys
from game.input.bindings import Command, command, driving_keys, resolve_labels, seat_label
from game.input.keyboard import HeldKeys
from game.input.seats import Devices
from game.storage.preferences import Preferences
from game.widgets.control import LEFT, UP, direction_of

US = "qwertyuiopasdfghjkl;zxcvbnm,./"
FRENCH = "azertyuiopqsdfghjklmwxcvbn,;:!"
DVORAK = "',.pyfgcrlaoeuidhtns;qjkxbmwvz"
RUSSIAN = "йцукенгшщзфывапролджячсмитьбю."


class Keyboard:
    """Stands in for SDL's table of the layout, which a test cannot change. A layout lists its keys as `US` does."""

    def __init__(self, layout):
        self._typed = dict(zip(US, layout, strict=True))
        self._scancodes = {ord(typed): keys._SCANCODES[position] for position, typed in self._typed.items()}

    def __getitem__(self, keycode):
        return self._scancodes.get(keycode, 0)

    def press(self, position, kind=pygame.KEYDOWN):
        return pygame.Event(kind, key=ord(self._typed[position]), scancode=keys._SCANCODES[position])


@pytest.fixture
def plug_in(window, monkeypatch):
    def plug_in(layout):
        keyboard = Keyboard(layout)
        monkeypatch.setattr(keys, "_SCANCODE_OF_KEYCODE", keyboard)
        HeldKeys().handle(pygame.Event(pygame.KEYMAPCHANGED))
        return keyboard

    yield plug_in
    keys.forget_layout()


def test_sdl_is_asked_where_a_character_is(window):
    assert [keys.key_typing(name) for name in ("w", "/", "ц", "up")] == ["w", "/", None, "up"]


@pytest.mark.parametrize(("layout", "shown"), [(US, "WASD"), (FRENCH, "ZQSD"), (RUSSIAN, "Ц Ф Ы В")])
def test_keys_work_by_position_and_show_their_own_labels(plug_in, layout, shown):
    keyboard, preferences, held = plug_in(layout), Preferences(), HeldKeys()
    held.handle(keyboard.press("w"))
    assert [held.holds("throttle", preferences, Devices(columns=(column,))) for column in (0, 1)] == [True, False]
    held.handle(keyboard.press("w", pygame.KEYUP))
    assert not held.holds("throttle", preferences)
    assert command(keyboard.press("r"), preferences.bindings) == Command("reset", 0)
    assert [direction_of(keyboard.press(position)) for position in "waz"] == [UP, LEFT, None]
    assert driving_keys(preferences.bindings, 0) == shown
    assert seat_label(preferences.bindings["handbrake"], 0, on_pad=True) == "A", "a pad's buttons have no layout"


@pytest.mark.parametrize(("layout", "position"), [(US, "z"), (FRENCH, "w"), (DVORAK, "/"), (RUSSIAN, "z")])
def test_one_key_is_the_z_of_a_shortcut(plug_in, layout, position):
    keyboard = plug_in(layout)
    assert [each for each in US if keys.shortcut_name(keyboard.press(each)) == "z"] == [position]


@pytest.mark.parametrize(
    ("layout", "stored", "resolved"),
    [
        (FRENCH, {"throttle": "label:z", "left": "label:q"}, {"throttle": "w", "left": "a"}),
        (FRENCH, {"coach": "label:z"}, {"coach": "w", "throttle": "z"}),
        (DVORAK, {"coach": "label:,"}, {"coach": "w", "throttle": ","}),
        (DVORAK, {"coach": "label:e"}, {"coach": "d", "right": "h"}),
        (RUSSIAN, {"coach": "label:ц"}, {"coach": "w", "throttle": ""}),
        (US, {"coach": "label:left ctrl", "watch": "label:"}, {"coach": "left ctrl", "watch": ""}),
        (FRENCH, {"coach": "label:key 1073741824"}, {"coach": "label:key 1073741824"}),
        (US, {"coach": "label:ц"}, {"coach": "label:ц"}),
    ],
)
def test_labels_become_positions_and_the_players_choice_wins(plug_in, layout, stored, resolved):
    def bindings_with(first_keys):
        defaults = Preferences().bindings
        return defaults | {action: (name, *defaults[action][1:]) for action, name in first_keys.items()}

    plug_in(layout)
    bindings = bindings_with(stored)
    resolve_labels(bindings)
    assert bindings == bindings_with(resolved)


def test_a_label_without_a_position_matches_what_a_key_types(plug_in):
    keyboard, preferences, held = plug_in(RUSSIAN), Preferences(bindings={"coach": ("label:ц", "", "")}), HeldKeys()
    held.handle(keyboard.press("w"))
    assert command(keyboard.press("w"), preferences.bindings) == Command("coach", 0)
    assert held.holds("coach", preferences) and not held.holds("throttle", preferences)


def test_alt_and_enter_ask_for_full_screen(window):
    presses = [pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=mod) for mod in (pygame.KMOD_LALT, 0)]
    assert [command(press, Preferences().bindings) for press in presses] == [Command("full_screen", 0), None]
