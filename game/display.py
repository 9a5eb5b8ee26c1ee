"""The window: its size, full screen, and pixels that are smaller than the desktop's points."""

import contextlib

import pygame

from game import sdl
from game.art.icon import window_icon
from game.presenting import Presenter
from game.storage.preferences import LEAST_SIDE_POINTS, MOST_SIDE_POINTS, Preferences
from game.widgets.canvas import HEIGHT, WIDTH
from game.widgets.textfield import TEXT_WANTED

_POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
TALL_DESKTOP_POINTS = 1800
"""On a desktop at least this high, the first window is 1920 × 1080."""


def open_window(preferences: Preferences) -> pygame.Window:
    """Open the window at its last size, or at one that suits the desktop. It is never larger than the desktop."""
    desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
    first_size = (1920, 1080) if desktop_height >= TALL_DESKTOP_POINTS else (WIDTH, HEIGHT)
    width, height = preferences.window or first_size
    fit = min(desktop_width / width, desktop_height / height, 1.0)
    window = pygame.Window("Evolap", (round(width * fit), round(height * fit)), resizable=True, allow_high_dpi=True)
    window.minimum_size = (WIDTH // 2, HEIGHT // 2)
    window.set_icon(window_icon())
    return window


class Display:
    """Keeps a window and the preferences in step, and text input off unless a text field is on show.

    While text input is on, an input method may take letter keys for itself, and the car never hears of them.
    """

    def __init__(self, window: pygame.Window, presenter: Presenter, preferences: Preferences) -> None:
        self.window = window
        self._presenter = presenter
        self._preferences = preferences
        self._full_screen = False
        self._pointer_shown = True
        self.typing = False
        self._text_area: pygame.Rect | None = None  # of the field that the last frame showed, in points
        pygame.key.stop_text_input()  # SDL starts with it on

    @property
    def refresh_hz(self) -> float | None:
        return sdl.refresh_hz(self.window)

    def adapt(self, event: pygame.Event) -> pygame.Event:
        """Call with every event. Returns the event, with the pointer's position in the picture's pixels."""
        if event.type in _POINTER_EVENTS:
            scale = self._pixels_per_point()
            x, y = event.pos
            return pygame.Event(event.type, event.dict | {"pos": (x * scale, y * scale)})
        if event.type == TEXT_WANTED:
            self._text_area = pygame.Rect([side / self._pixels_per_point() for side in event.area])
        elif event.type == pygame.WINDOWRESIZED:
            self._remember_size(event.x, event.y)
        return event

    def update(self, pointer: bool) -> None:
        """Once a frame, after its events. `pointer` is whether the mouse pointer should show."""
        self._presenter.sharp = self._preferences.sharp
        self._update_full_screen()
        self._update_text_input()
        if pointer != self._pointer_shown:
            self._pointer_shown = pointer
            pygame.mouse.set_visible(pointer)

    def _pixels_per_point(self) -> float:
        return self._presenter.picture().width / max(self.window.size[0], 1)

    def _remember_size(self, width: int, height: int) -> None:
        if not self._full_screen and min(width, height) >= LEAST_SIDE_POINTS:
            self._preferences.window = min(width, MOST_SIDE_POINTS), min(height, MOST_SIDE_POINTS)

    def _update_full_screen(self) -> None:
        if self._full_screen == self._preferences.full_screen:
            return
        self._full_screen = self._preferences.full_screen
        with contextlib.suppress(pygame.error):  # not every desktop allows it
            if self._full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()

    def _update_text_input(self) -> None:
        if self._text_area is not None and not self.typing:
            pygame.key.set_text_input_rect(self._text_area)  # an input method shows its candidates beside it
            pygame.key.start_text_input()
        elif self._text_area is None and self.typing:
            pygame.key.stop_text_input()
        self.typing = self._text_area is not None
        self._text_area = None
