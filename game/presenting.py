"""Getting a frame into the window. The game draws on a picture of limited size, which is then scaled to fill it.

This is the only module that uses `pygame._sdl2`, which pygame marks as experimental.
"""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import pygame
from pygame._sdl2.sdl2 import error as renderer_error
from pygame._sdl2.video import Renderer, Texture

from assets.files import InputError, write_file
from assets.folders import data_folder
from game import sdl
from game.widgets.canvas import HEIGHT, WIDTH

MOST_PIXELS = 1920 * 1080
"""The most pixels that a processor can draw 60 times a second."""
SLOWEST_GPU_S = 0.001
"""The longest that a GPU may take to fill a 720p window from a texture.

A GPU takes a tenth of this, and OpenGL without a GPU takes several times as long.
"""

GPU_VARIABLE = "EVOLAP_GPU"
"""Set to "yes" or "no", this environment variable replaces the timing."""

_TRIALS, _TRIAL_FILLS = 3, 3
_LINEAR = 1  # a texture's scale quality
_SMALLEST_DIVIDED = 0.9  # share of `MOST_PIXELS`; a maximised window is a little smaller than its screen


def _at_once() -> None:
    """The `hold` of a picture that is not paced."""


class Presenter(Protocol):
    """Shows frames in the window. Only the frame's thread may use a presenter."""

    sharp: bool
    """Draw every pixel of the window, however many."""
    vsync: bool
    """Whether `present` should wait for the display's refresh. A driver may still overrule that."""
    method: str
    """How pictures reach the window, for the log."""

    def picture(self) -> pygame.Surface:
        """The surface to draw the next frame on. A resize replaces it."""

    def present(self, hold: Callable[[], None] = _at_once) -> None:
        """`hold` is called once the picture is ready, just before it is shown."""

    def close(self) -> None:
        """Call before the window is destroyed."""


class RendererPresenter:
    """Shows frames through one texture of SDL's renderer, in step with the screen's refresh."""

    def __init__(self, window: pygame.Window, accelerated: bool = True) -> None:
        self.sharp = False
        self._renderer = Renderer(window, accelerated=int(accelerated), vsync=True)
        self._window = window
        self.vsync = sdl.has_vsync(window)
        self.method = f"SDL's {sdl.renderer_name(window)} renderer, {'with' if self.vsync else 'without'} vsync"
        self._resize((1, 1))

    def picture(self) -> pygame.Surface:
        width, height = (max(side, 1) for side in self._renderer.get_viewport().size)
        share = 1.0 if self.sharp else min(math.sqrt(MOST_PIXELS / (width * height)), 1.0)
        size = round(width * share), round(height * share)
        if size != self._picture.size:
            self._resize(size)
        return self._picture

    def present(self, hold: Callable[[], None] = _at_once) -> None:
        self._texture.update(self._picture)
        self._texture.draw()
        hold()
        sdl.present(self._window)

    def close(self) -> None:
        del self._texture, self._renderer

    def _resize(self, size: tuple[int, int]) -> None:
        self._picture = pygame.Surface(size, depth=32)
        self._texture = Texture(self._renderer, size, streaming=True, scale_quality=_LINEAR)
        self._texture.blend_mode = pygame.BLENDMODE_NONE


class SurfacePresenter:
    """For a computer without a GPU. It draws on the window's surface, and saves the software renderer's two copies.

    Smooth scaling would cost more than it saves, so a picture is only ever enlarged by a whole number.
    """

    def __init__(self, window: pygame.Window) -> None:
        self.sharp = False
        self._window = window
        self.vsync = False
        self.method = "the window's own surface, without vsync"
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

    def present(self, hold: Callable[[], None] = _at_once) -> None:
        if self._small:
            whole = self._window.get_surface()
            pygame.transform.scale(self._small, whole.size, whole)
        hold()
        self._window.flip()

    def close(self) -> None:
        """The surface goes with the window."""


def presenter_for(window: pygame.Window) -> Presenter:
    """Choose a presenter, and log the choice.

    The choice lasts, since a window cannot have a renderer once its surface has been asked for.
    """
    presenter: Presenter
    try:
        use_gpu, reason = _choose_gpu()
        presenter = RendererPresenter(window) if use_gpu else SurfacePresenter(window)
    except (renderer_error, pygame.error) as error:
        presenter, reason = SurfacePresenter(window), f"SDL has no accelerated renderer for the window ({error})"
    _log_choice(window, presenter, reason)
    return presenter


def _choose_gpu() -> tuple[bool, str]:
    """Whether to use the GPU, and why."""
    asked = os.environ.get(GPU_VARIABLE, "")
    if asked not in ("", "yes", "no"):
        raise InputError(f"{GPU_VARIABLE} must be yes or no, not {asked!r}")
    if asked:
        return asked == "yes", f"{GPU_VARIABLE} is {asked}"
    fill_s = _fill_s()
    timing = f"a trial fill took {1000 * fill_s:.2f} ms, and a GPU takes under {1000 * SLOWEST_GPU_S:g} ms"
    return fill_s < SLOWEST_GPU_S, f"{timing}; set {GPU_VARIABLE} to yes or no to choose for yourself"


def _log_choice(window: pygame.Window, presenter: Presenter, reason: str) -> None:
    refresh_hz = sdl.refresh_hz(window)
    lines = (
        f"Launched: {time.strftime('%Y-%m-%d %H:%M:%S')}",
        f"Video driver: {pygame.display.get_driver()}",
        f"Refresh rate: {f'{refresh_hz:.5g} Hz' if refresh_hz else 'not reported'}",
        f"Drawing through: {presenter.method}",
        f"Reason: {reason}",
    )
    with suppress(InputError):  # a data folder that cannot be written is reported with the first save
        write_file(data_folder() / "display.log", "".join(f"{line}\n" for line in lines).encode())


def _fill_s() -> float:
    """Time a fill in a hidden window. SDL calls a renderer accelerated even if its OpenGL is emulated."""
    window = pygame.Window(size=(WIDTH, HEIGHT), hidden=True)
    try:
        return time_a_fill(_fill_timer(Renderer(window, accelerated=1)))
    finally:
        window.destroy()


def time_a_fill(time_fills: Callable[[int], float]) -> float:
    """Seconds for one fill, given a function that times some fills and then the reading of a pixel.

    Direct3D 9 and Metal copy the whole window to read one pixel, so the reading's own time is taken off.
    Only the quickest trials count, since the first compiles a shader and any may be interrupted.
    """
    trials = [(time_fills(_TRIAL_FILLS), time_fills(0)) for _ in range(_TRIALS)]
    with_fills_s, reading_s = map(min, zip(*trials, strict=True))
    return max(with_fills_s - reading_s, 0.0) / _TRIAL_FILLS


def _fill_timer(renderer: Renderer) -> Callable[[int], float]:
    texture = Texture(renderer, (WIDTH // 3, HEIGHT // 3), streaming=True, scale_quality=_LINEAR)
    texture.blend_mode = pygame.BLENDMODE_BLEND  # so that no fill can be skipped as hidden by the next

    def time_fills(fills: int) -> float:
        began = time.perf_counter()
        for _ in range(fills):
            texture.draw()
        renderer.to_surface(area=pygame.Rect(0, 0, 1, 1))  # waits until they are done
        return time.perf_counter() - began

    return time_fills
