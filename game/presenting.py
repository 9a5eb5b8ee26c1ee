"""Getting a frame into the window. The game draws on a picture of limited size, which is then scaled to fill it.

This is the only module that uses `pygame._sdl2`, which pygame marks as experimental.
"""

import math
import os
import time
from typing import Protocol

import pygame
from pygame._sdl2.sdl2 import error as renderer_error
from pygame._sdl2.video import Renderer, Texture

from game.widgets.canvas import HEIGHT, WIDTH

MOST_PIXELS = 1920 * 1080
"""What a processor can draw 60 times a second."""
SLOWEST_GPU_S = 0.001
"""To fill a 720p window from a texture. A GPU takes a tenth of this, and OpenGL without one several times as long."""

_TRIAL_FILLS = 6
_LINEAR = 1  # a texture's scale quality
_SMALLEST_DIVIDED = 0.9  # share of `MOST_PIXELS`; a maximised window is a little smaller than its screen


class Presenter(Protocol):
    """Only the frame's thread may use it."""

    sharp: bool
    """Draw every pixel of the window, however many."""

    def picture(self) -> pygame.Surface:
        """To draw the next frame on. A resize replaces it."""

    def present(self) -> None: ...

    def close(self) -> None:
        """Before the window is destroyed."""


class RendererPresenter:
    """Through one texture of SDL's renderer, in step with the screen's refresh."""

    def __init__(self, window: pygame.Window, accelerated: bool = True) -> None:
        self.sharp = False
        self._renderer = Renderer(window, accelerated=int(accelerated), vsync=True)
        self._resize((1, 1))

    def picture(self) -> pygame.Surface:
        width, height = (max(side, 1) for side in self._renderer.get_viewport().size)
        share = 1.0 if self.sharp else min(math.sqrt(MOST_PIXELS / (width * height)), 1.0)
        size = round(width * share), round(height * share)
        if size != self._picture.size:
            self._resize(size)
        return self._picture

    def present(self) -> None:
        self._texture.update(self._picture)
        self._texture.draw()
        self._renderer.present()

    def close(self) -> None:
        del self._texture, self._renderer

    def _resize(self, size: tuple[int, int]) -> None:
        self._picture = pygame.Surface(size, depth=32)
        self._texture = Texture(self._renderer, size, streaming=True, scale_quality=_LINEAR)
        self._texture.blend_mode = pygame.BLENDMODE_NONE


class SurfacePresenter:
    """Without a GPU, straight on the window's surface, which saves the two copies of SDL's software renderer.

    Smooth scaling would cost more than it saves, so a picture is only ever enlarged by a whole number.
    """

    def __init__(self, window: pygame.Window) -> None:
        self.sharp = False
        self._window = window
        self._small: pygame.Surface | None = None
        if pygame.display.get_driver() == "x11":  # or SDL would send the surface through the emulated OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")

    def picture(self) -> pygame.Surface:
        whole = self._window.get_surface()
        divisor = int(math.sqrt(whole.width * whole.height / (_SMALLEST_DIVIDED * MOST_PIXELS)))
        if self.sharp or divisor < 2:
            self._small = None
            return whole
        size = whole.width // divisor, whole.height // divisor
        if not self._small or self._small.size != size:
            self._small = pygame.Surface(size, 0, whole)
        return self._small

    def present(self) -> None:
        if self._small:
            whole = self._window.get_surface()
            pygame.transform.scale(self._small, whole.size, whole)
        self._window.flip()

    def close(self) -> None:
        """The surface goes with the window."""


def presenter_for(window: pygame.Window) -> Presenter:
    """A window cannot have a renderer once its surface has been asked for, so this choice lasts."""
    try:
        if _fill_s() < SLOWEST_GPU_S:
            return RendererPresenter(window)
    except (renderer_error, pygame.error):
        pass  # there is no accelerated renderer, or the window cannot have one
    return SurfacePresenter(window)


def _fill_s() -> float:
    """Timed in a hidden window, since SDL calls a renderer accelerated even if its OpenGL is emulated."""
    window = pygame.Window(size=(WIDTH, HEIGHT), hidden=True)
    try:
        return _time_fills(Renderer(window, accelerated=1))
    finally:
        window.destroy()


def _time_fills(renderer: Renderer) -> float:
    texture = Texture(renderer, (WIDTH // 3, HEIGHT // 3), streaming=True, scale_quality=_LINEAR)
    texture.blend_mode = pygame.BLENDMODE_BLEND  # so that no fill can be skipped as hidden by the next
    for fills in (1, _TRIAL_FILLS):  # the first compiles the shader
        began = time.perf_counter()
        for _ in range(fills):
            texture.draw()
        renderer.to_surface(area=pygame.Rect(0, 0, 1, 1))  # waits until they are done
    return (time.perf_counter() - began) / _TRIAL_FILLS
