"""Working the real game loop."""

import time

import pygame

from benchmarks.scripted_player import FRAME_S


def press(app, keys):
    for name in keys.split():
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name)))
        app.frame(FRAME_S)


def wait_for(app, condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, app.notice or app.lab.training.progress.problem
        app.frame(FRAME_S)
        time.sleep(0.05)
    app.frame(FRAME_S)
