"""Working the real game loop."""

import time

import pygame
import pytest

from benchmarks.scripted_player import FRAME_S
from game.screens.modes.race_setup import FORMATS
from game.screens.racing.results import ResultsScreen
from game.screens.title import TitleScreen
from game.widgets.canvas import Canvas
from game.widgets.control import DOWN, LEFT, RIGHT, UP

LOOK_EVERY_S = 0.05


def press(app, keys):
    for name in keys.split():
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name)))
        app.frame(FRAME_S)


def wait_for(app, condition):
    """The game's time keeps up with the clock, so that its timers are no slower than for a player."""
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, app.notice or app.lab.training.state.problem
        app.frame(LOOK_EVERY_S)
        time.sleep(LOOK_EVERY_S)
    app.frame(FRAME_S)


def settle(app):
    """Wait for the saves so far, and hear how they went."""
    app.jobs.save(lambda: None).wait()
    app.update(0)


def post(kind, **attributes):
    pygame.event.post(pygame.Event(kind, **attributes))


def choose(app, label):
    """Go to a menu's item by its label, and press Enter. From the title, it also finds the extras and the formats."""
    labels = [item.label for item in app.screen.menu.items]
    if label in FORMATS:
        choose_format(app, label)
        return
    if label not in labels and "Extras" in labels:
        choose(app, "Extras")
    menu = app.screen.menu
    for _ in range(([item.label for item in menu.items].index(label) - menu.focus) % len(menu.items)):
        before = menu.focus
        for key in (pygame.K_DOWN, pygame.K_RIGHT):
            if menu.focus == before and menu.focused.label != label:
                post(pygame.KEYDOWN, key=key)
                post(pygame.KEYUP, key=key)
                app.update(0)
    press(app, "return")


def choose_format(app, name):
    """It leaves the focus on the row that starts the race."""
    if isinstance(app.screen, TitleScreen):
        choose(app, "Race")
    while app.screen.format_name != name:
        choose(app, "Format")
    app.screen.menu.focus = 0


def give_up(app, way="Main menu"):
    """From the pause menu of a race that has begun."""
    choose(app, way)
    choose(app, "Leave")


def open_arena(app):
    app.show_menu()
    choose(app, "Arena")
    wait_for(app, lambda: app.screen.populations)
    return app.screen


def run(app, seconds, until=None):
    """Let time pass without drawing, and then draw one frame."""
    for _ in range(round(seconds * 10)):
        if until and until():
            break
        app.update(0.1)
    assert not until or until(), "the condition was never met"
    app.frame(0)


def autopilot(racing, pace=0.9):
    """Hand the players' cars to the pilots that would take over after the flag."""
    for score in racing.race.players:
        pilot = racing.race.pilots.pilots[score.index]
        pilot["driving"], pilot["pace"] = True, pace


def finish(game):
    autopilot(game.screen)
    run(game, 90, lambda: isinstance(game.screen, ResultsScreen))


def use(app, label):
    """Click a button."""
    app.frame(FRAME_S)
    (button,) = (c for c in app.screen.menu.items if c.label == label)
    assert button.enabled
    at = Canvas(app.surface, centred=True).pixels((button.box.right - 9, button.box.centery))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=at, button=1))
    app.frame(FRAME_S)


def texts_on_show(app):
    texts, write = [], Canvas.text
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Canvas, "text", lambda self, text, *a, **k: (texts.append(text), write(self, text, *a, **k))[1])
        app.frame(FRAME_S)
    return texts


def assert_arrows_reach_everything(app):
    menu = app.screen.menu
    first = menu.focused
    for start in (control for control in menu.items if control.enabled):
        reached = [start]
        for control in reached:
            takes_left_and_right = "Left / Right" in dict(control.hints)
            for way in (UP, DOWN) if takes_left_and_right else (UP, DOWN, LEFT, RIGHT):
                menu.focused = control
                reached += {menu.items[menu.neighbour(way)]} - set(reached)
        assert len(reached) == sum(control.enabled for control in menu.items), type(app.screen)
    menu.focused = first
