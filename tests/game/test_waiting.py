"""A slow load, seen from the window."""

import threading

import pygame
import pytest

from assets.files import InputError
from assets.progress import report
from game.screens.kit.waiting import draw_waiting
from game.screens.options.general import OptionsScreen
from game.screens.title import TitleScreen
from tests.game.window import post


def endless_load(ended):
    try:
        while True:
            report("Finding the baseline", 0.4)
    finally:
        ended.set()


@pytest.mark.parametrize("event", ["escape", "quit"])
def test_a_long_load_shows_its_progress_and_can_be_left(game, monkeypatch, event):
    shown, ended = [], threading.Event()

    def draw_and_give_up(surface, heading, progress, way_out):
        draw_waiting(surface, heading, progress, way_out)
        shown.append(progress)
        if progress.text:
            post(pygame.KEYDOWN, key=pygame.K_RETURN)
            post(pygame.KEYDOWN, key=pygame.K_ESCAPE) if event == "escape" else post(pygame.QUIT)

    monkeypatch.setattr("game.app.draw_waiting", draw_and_give_up)
    game.load(lambda: endless_load(ended))
    assert shown[-1] == ("Finding the baseline", 0.4)
    assert ended.wait(60), "the work itself stops"
    game.frame(0)
    assert isinstance(game.screen, TitleScreen) and game.screen.menu.focus == 0, "presses in the wait are dropped"
    assert game.running == (event == "escape")


def test_a_load_reads_what_was_saved_before_it_and_raises_what_went_wrong(game):
    saved, gate = [], threading.Event()
    game.save(lambda: saved.append(gate.wait(60)))
    threading.Timer(0.05, gate.set).start()
    game.load(lambda: OptionsScreen(game) if saved else None)
    assert isinstance(game.screen, OptionsScreen)

    def refuse():
        raise InputError("no way round")

    with pytest.raises(InputError, match="no way round"):
        game.load(refuse)
