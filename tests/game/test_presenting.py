import ctypes

import pygame
import pytest

from assets.files import InputError
from assets.folders import data_folder
from game import presenting, sdl
from game.presenting import RendererPresenter, SurfacePresenter, presenter_for, time_a_fill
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
    log = (data_folder() / "display.log").read_text()
    assert presenter.method in log
    assert f"{1000 * fill_s:.2f} ms" in log
    presenter.close()


@pytest.mark.parametrize(("asked", "fill_s", "kind"), [("yes", 0.005, RendererPresenter), ("no", 0, SurfacePresenter)])
def test_the_player_can_overrule_the_timing(window, monkeypatch, asked, fill_s, kind):
    monkeypatch.setattr(presenting, "_fill_s", lambda: fill_s)
    monkeypatch.setattr(presenting, "RendererPresenter", through_a_renderer)
    monkeypatch.setenv("EVOLAP_GPU", "maybe")
    with pytest.raises(InputError, match="EVOLAP_GPU must be yes or no"):
        presenter_for(window)
    monkeypatch.setenv("EVOLAP_GPU", asked)
    presenter = presenter_for(window)
    assert isinstance(presenter, kind)
    assert f"EVOLAP_GPU is {asked}" in (data_folder() / "display.log").read_text()
    presenter.close()


@pytest.mark.parametrize("fill_s", [0.0001, 0.005])
@pytest.mark.parametrize("interrupted", range(6))
def test_neither_a_slow_reading_of_a_pixel_nor_one_slow_trial_sways_the_timing(fill_s, interrupted):
    delays_s = iter(0.2 * (trial == interrupted) for trial in range(6))
    assert time_a_fill(lambda fills: 0.02 + fills * fill_s + next(delays_s)) == pytest.approx(fill_s)


def test_a_frame_is_shown_by_a_call_that_lets_go_of_the_interpreter(window, monkeypatch):
    assert not sdl._library.SDL_RenderPresent._flags_ & ctypes._FUNCFLAG_PYTHONAPI
    calls = []
    monkeypatch.setattr(sdl._library, "SDL_RenderPresent", lambda renderer: calls.append(bool(renderer.value)))
    presenter = through_a_renderer(window)
    presenter.present(hold=lambda: calls.append("held"))
    assert calls == ["held", True]
    presenter.close()


@pytest.mark.parametrize(("reported", "hz"), [(0, None), (59, pytest.approx(59.94, abs=0.01)), (144, 144)])
def test_the_refresh_rate_is_that_of_the_windows_own_display(window, monkeypatch, reported, hz):
    def get_mode(display, mode):
        mode._obj.refresh_rate = [30, reported][display]

    monkeypatch.setattr(sdl._library, "SDL_GetWindowDisplayIndex", lambda _: 1)
    monkeypatch.setattr(sdl._library, "SDL_GetCurrentDisplayMode", get_mode)
    assert sdl.refresh_hz(window) == hz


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
