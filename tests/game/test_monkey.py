"""Seeded random keys, clicks, gamepad moves and resizes, starting from each screen."""

import os
import random

import pygame

from game.screens.error import ErrorScreen
from game.screens.screen import Screen
from tests.game.window import autopilot, choose, post, press, run

STEPS = int(os.environ.get("EVOLAP_MONKEY_STEPS", "12"))
KEYS = "up down left right up down left right return return escape o tab v r c p space f11 delete w".split()  # noqa: SIM905
SIZES = [(640, 360), (641, 777), (1100, 361)]
ROUTES = [
    *(["Race"], ["Race", "Start"], ["Split screen", "Start"], ["Watch", "Start"], ["Watch", "Replays"]),
    *(["Time trial"], ["Time trial", "Start"], ["Time trial", "Records"], ["Championship"]),
    *(["Championship", "Continue"], ["Options"], ["Options", "Controls"], []),
]


def meddle(rng, window):
    at, roll = (rng.randrange(window.size[0]), rng.randrange(window.size[1])), rng.random()
    if roll < 0.5:
        key = pygame.key.key_code(rng.choice(KEYS)) if roll > 0.03 else rng.choice([0, 0x44F, 0x4000FFFF])
        for kind in (pygame.KEYDOWN, pygame.KEYUP)[: rng.choice([1, 2, 2])]:
            post(kind, key=key, mod=rng.choice([0, pygame.KMOD_LSHIFT]), unicode="")
    elif roll < 0.68:
        post(rng.choice([pygame.MOUSEBUTTONDOWN] * 3 + [pygame.MOUSEBUTTONUP]), pos=at, button=rng.choice([1, 1, 1, 3]))
    elif roll < 0.74:
        post(pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(0, 0, 0))
        post(pygame.MOUSEWHEEL, x=0, y=rng.choice([-1, 1]))
    elif roll < 0.84:
        kind = rng.choice([pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP])
        post(kind, instance_id=rng.randrange(3), button=rng.randrange(18))
    elif roll < 0.92:
        post(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=rng.randrange(6), value=rng.randint(-32768, 32767))
    elif roll < 0.96:
        post(rng.choice([pygame.CONTROLLERDEVICEREMOVED, pygame.WINDOWFOCUSLOST]), instance_id=rng.randrange(3))
    else:
        window.size = rng.choice(SIZES)


def screens_of(kind):
    return {each for child in kind.__subclasses__() for each in (child, *screens_of(child))}


def test_no_screen_breaks(game, window, monkeypatch):
    monkeypatch.setattr(game.lab, "open", lambda: None)  # it has a monkey of its own, which waits for its workers
    warnings, rng, seen = [], random.Random(4), set()
    monkeypatch.setattr(game, "notify", lambda text, warning=True: warning and warnings.append(text))

    def shake():
        start = game.screen
        for step in range(STEPS):
            if step % 4 == 0:
                game.show(start)
            seen.add(type(game.screen).__name__)
            meddle(rng, window)
            game.frame(rng.choice([0, 0.016, 3.0]))
        game.show(start)
        for pad in range(3):
            post(pygame.CONTROLLERDEVICEREMOVED, instance_id=pad)
        post(pygame.KEYDOWN, key=0)
        game.update(0)
        game.show(start)

    choose(game, "Championship")
    press(game, "return")
    racing = game.screen
    autopilot(racing)
    run(game, 90, lambda: game.screen is not racing)
    results = game.screen
    for go in (lambda: None, lambda: racing.watch_replay(results), lambda: (game.show(racing), press(game, "escape"))):
        go()
        shake()
    game.show(ErrorScreen(game, "A long message. " * 30))
    shake()
    for route in ROUTES:
        game.show_menu()
        for label in route:
            choose(game, label)
        shake()
    assert warnings == []
    own = {kind for kind in screens_of(Screen) if kind.__module__.startswith("game.screens.")}
    bases = {"MenuScreen", "PickerScreen", "ViewingScreen", "RoundScreen"}
    assert {kind.__name__ for kind in own if ".lab." not in kind.__module__} - bases <= seen
