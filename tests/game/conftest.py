import pygame
import pytest

from game.screens.loading import load_game


@pytest.fixture
def window():
    pygame.display.init()
    window = pygame.Window("test", (960, 540))
    pygame.event.clear()
    yield window
    window.destroy()


@pytest.fixture
def app(window):
    app = load_game(window)
    yield app
    app.close()
