"""The window: its size, full screen, and pixels that are smaller than the desktop's points."""

import contextlib

import pygame

from game.art.icon import window_icon
from game.storage.preferences import Preferences
from game.widgets.canvas import HEIGHT, WIDTH

_POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


def open_window(wishes: Preferences) -> pygame.Window:
    """At its last size, or at one that suits the desktop, and never larger than that."""
    across, down = pygame.display.get_desktop_sizes()[0]
    width, height = wishes.window or ((1920, 1080) if down >= 1800 else (WIDTH, HEIGHT))
    fit = min(across / width, down / height, 1.0)
    window = pygame.Window("Evolap", (round(width * fit), round(height * fit)), resizable=True, allow_high_dpi=True)
    window.minimum_size = (WIDTH // 2, HEIGHT // 2)
    window.set_icon(window_icon())
    return window


class Display:
    """Keeps a window and the preferences in step."""

    def __init__(self, window: pygame.Window, wishes: Preferences) -> None:
        self.window, self._wishes, self._full = window, wishes, False
        self._pointer_shown = True

    def adapt(self, event: pygame.Event) -> pygame.Event:
        """The event, with the pointer's position in the surface's pixels."""
        if event.type in _POINTER_EVENTS:
            scale = self.window.get_surface().width / max(self.window.size[0], 1)
            return pygame.Event(event.type, event.dict | {"pos": (event.pos[0] * scale, event.pos[1] * scale)})
        if event.type == pygame.WINDOWRESIZED and not self._full and min(event.x, event.y) >= 200:
            self._wishes.window = min(event.x, 16384), min(event.y, 16384)
        return event

    def update(self, pointer: bool) -> None:
        if self._full != self._wishes.full_screen:
            self._full = self._wishes.full_screen
            with contextlib.suppress(pygame.error):  # not every desktop allows it
                self.window.set_fullscreen(desktop=True) if self._full else self.window.set_windowed()
        if pointer != self._pointer_shown:
            self._pointer_shown = pointer
            pygame.mouse.set_visible(pointer)
