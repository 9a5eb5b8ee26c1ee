"""The widget kit, without a game around it."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import font_roboto
import pygame
import pytest
from pygame import FRect

from game.display import Display
from game.presenting import SurfacePresenter
from game.storage.preferences import Preferences
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import MENU_CUE, Menu, grid
from game.widgets.slider import Slider
from game.widgets.textfield import TextField

pytestmark = pytest.mark.usefixtures("window")
CANVAS = Canvas(pygame.Surface((1280, 720)))
FIRST = FRect(100, 100, 300, 40)


def send(menu, kind, **attributes):
    menu.handle(pygame.Event(kind, **attributes), CANVAS)


def tap(menu, names):
    for name in names.split():
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            send(menu, kind, key=pygame.key.key_code(name))


def cues():
    return [event.name for event in pygame.event.get(MENU_CUE)]


def test_a_column_skips_what_is_disabled_comes_round_and_sounds():
    car, started = SimpleNamespace(laps=1), []
    items = [Action("Go", lambda: started.append(car.laps)), Action("No", list, enabled=False)]
    menu = Menu([*items, Choice("Laps", car, "laps", [1, 2, 3])], FIRST)
    tap(menu, "right down left down return")
    assert (started, menu.focus) == ([3], 0)
    assert cues() == ["move", "move", "move", "select"]


def test_a_choice_in_a_row_does_not_trap_the_arrows():
    car = SimpleNamespace(laps=1)
    menu = Menu([Choice("Laps", car, "laps", [1, 2, 3]), Action("Go", list)], FIRST, row=True)
    tap(menu, "down return right")
    assert (car.laps, menu.focused.label, menu.box(1).topleft) == (2, "Go", (407, 100))


def test_an_item_added_later_takes_clicks_on_either_arrow():
    car = SimpleNamespace(laps=2)
    menu = Menu([Action("Go", list)], FIRST)
    menu.items = [*menu.items, Choice("Laps", car, "laps", [1, 2, 3], wraps=False)]
    laps = []
    for x in (226, 226, 380):
        send(menu, pygame.MOUSEBUTTONDOWN, pos=(x, menu.box(1).centery), button=1)
        laps.append(car.laps)
    assert laps == [1, 1, 2]


def test_in_a_free_layout_an_arrow_leads_to_the_nearest_control():
    menu = Menu(grid([Action(label, list) for label in "abcd"], FIRST, columns=2))
    visited = ""
    for name in ("right", "right", "down", "left", "down"):
        tap(menu, name)
        visited += menu.focused.label
    assert visited == "bbdca"


def test_a_held_arrow_repeats_in_a_list_and_stays_in_it():
    rows = ListBox(FRect(0, 0, 400, 200), [Column("N", 10, 50)], lambda row: [str(row)], print, "Use")
    rows.fill(range(10))
    menu = Menu([rows, Action("Back", list).at(FRect(0, 300, 400, 40))])
    send(menu, pygame.KEYDOWN, key=pygame.K_DOWN)
    menu.update(0.3)
    assert rows.selected == 1
    for _ in range(20):
        menu.update(0.06)
    assert (rows.selected, menu.focused) == (9, rows)
    tap(menu, "down")
    assert menu.focused.label == "Back"


def test_a_drag_stays_with_its_slider_until_the_button_comes_up():
    slider = Slider(FRect(0, 0, 400, 40), FRect(0, 18, 400, 4), lambda _: None, list, ())
    slider.stops = 5
    menu = Menu([slider, Action("Back", list).at(FIRST)])
    send(menu, pygame.MOUSEBUTTONDOWN, pos=(100, 20), button=1)
    send(menu, pygame.MOUSEMOTION, pos=(300, 120))
    assert (slider.position, menu.focus) == (3, 0)
    send(menu, pygame.MOUSEBUTTONUP, pos=(300, 120), button=1)
    send(menu, pygame.MOUSEMOTION, pos=(200, 120))
    assert (slider.position, menu.focus) == (3, 1)


def test_a_text_field_takes_the_letters_that_would_move_the_focus():
    entered = []
    field = TextField(FRect(100, 200, 300, 40), "old", 9, lambda: entered.append(field.text))
    menu = Menu([Action("Cancel", list).at(FIRST), field])
    for letter in "saw":
        tap(menu, letter)
        send(menu, pygame.TEXTINPUT, text=letter)
    tap(menu, "return")
    assert (entered, menu.focus) == (["saw"], 0)


@pytest.mark.parametrize(("key", "left"), [("backspace", ""), ("delete", ""), ("left", ""), ("right", "Robinaaaa")])
def test_a_held_editing_key_repeats_until_it_comes_up(key, left):
    field = TextField(FIRST, "", 9)
    menu = Menu([field])
    for held in (False, True):
        field.text = ""
        send(menu, pygame.TEXTINPUT, text="Robin")
        send(menu, pygame.KEYDOWN, key=pygame.key.key_code(key))
        if not held:
            send(menu, pygame.KEYUP, key=pygame.key.key_code(key))
        for _ in range(20):
            menu.update(0.05)
        assert field.text == left if held else len(field.text) in (4, 6)


def test_a_held_enter_answers_once():
    entered = []
    menu = Menu([TextField(FIRST, "", 9, lambda: entered.append(True))])
    send(menu, pygame.KEYDOWN, key=pygame.K_RETURN)
    menu.update(1)
    assert entered == [True]


def test_a_field_shows_what_an_input_method_is_composing(monkeypatch):
    shown, field = [], TextField(FIRST, "old", 9)
    menu = Menu([field])
    monkeypatch.setattr(CANVAS, "text", lambda text, *_: shown.append(text))
    for kind, text in [(pygame.TEXTEDITING, "e"), (pygame.TEXTINPUT, "é"), (pygame.TEXTEDITING, "a")]:
        send(menu, kind, text=text)
        menu.draw(CANVAS)
    assert (shown, field.text) == (["e", "é", "éa"], "é")


def test_text_input_is_on_only_while_a_field_is_shown(window, monkeypatch):
    switched = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: switched.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: switched.append("off"))
    display = Display(window, SurfacePresenter(window), Preferences())
    field, button = TextField(FIRST, "", 9), Action("Go", list).at(FIRST)
    for shown in (button, field, field, button, button):
        Menu([shown]).draw(CANVAS)
        for event in pygame.event.get():
            display.adapt(event)
        display.update(pointer=True)
    assert switched == ["off", "on", "off"]


def test_text_is_drawn_when_installed_under_a_folder_with_brackets(tmp_path):
    folder = tmp_path / "Games [new]"
    shutil.copytree(font_roboto.__path__[0], folder / "font_roboto")
    program = (
        "import font_roboto, pygame; from game.widgets.canvas import Canvas; "
        "assert '[new]' in font_roboto.__file__; assert Canvas(pygame.Surface((1280, 720))).measure('Go', 20) > 10"
    )
    search_path = os.pathsep.join([str(folder), *sys.path])
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": search_path}, check=True)
