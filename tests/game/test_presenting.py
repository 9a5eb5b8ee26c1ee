import pygame
import pytest

from game import presenting
from game.presenting import RendererPresenter, SurfacePresenter, presenter_for
from game.screens.loading import load_game
from game.screens.options.general import OptionsScreen
from tests.game.window import post

ORANGE = (250, 120, 20)


def through_a_renderer(window):
    return RendererPresenter(window, accelerated=False)


def shown(presenter, window):
    if isinstance(presenter, RendererPresenter):
        return presenter._renderer.to_surface()
    return window.get_surface()


def resize(window, size):
    window.size = size
    pygame.event.pump()


@pytest.mark.parametrize("make", [through_a_renderer, SurfacePresenter])
@pytest.mark.parametrize(("size", "drawn"), [((800, 600), (800, 600)), ((3840, 2160), (1920, 1080))])
def test_a_picture_of_up_to_1080p_fills_the_window(window, make, size, drawn):
    presenter = make(window)
    presenter.picture()
    resize(window, size)
    picture = presenter.picture()
    assert picture.size == drawn
    picture.fill("black")
    picture.fill(ORANGE, (drawn[0] // 2, 0, *drawn))
    presenter.present()
    whole = shown(presenter, window)
    assert [whole.get_at((x, size[1] - 5))[:3] for x in (size[0] // 2 - 5, size[0] - 5)] == [(0, 0, 0), ORANGE]
    presenter.sharp = True
    assert presenter.picture().size == size
    presenter.close()


@pytest.mark.parametrize(("fill_s", "kind"), [(0.0001, RendererPresenter), (0.005, SurfacePresenter)])
def test_a_renderer_is_used_only_if_it_is_as_quick_as_a_gpu(window, monkeypatch, fill_s, kind):
    monkeypatch.setattr(presenting, "_fill_s", lambda: fill_s)
    monkeypatch.setattr(presenting, "RendererPresenter", through_a_renderer)
    presenter = presenter_for(window)
    assert isinstance(presenter, kind)
    presenter.close()


def test_the_mouse_finds_a_menu_entry_in_a_scaled_window(window, circuits, monkeypatch):
    monkeypatch.setattr(presenting, "MOST_PIXELS", 640 * 360)
    monkeypatch.setattr("game.screens.loading.presenter_for", through_a_renderer)
    resize(window, (1280, 720))
    app = load_game(window)
    app.frame(0)
    menu = app.screen.menu
    middle = menu.box([item.label for item in menu.items].index("Options")).center
    post(pygame.MOUSEMOTION, pos=middle)
    post(pygame.MOUSEBUTTONDOWN, pos=middle, button=pygame.BUTTON_LEFT)
    app.frame(0)
    assert app.surface.size == (640, 360)
    assert isinstance(app.screen, OptionsScreen)
    app.close()
