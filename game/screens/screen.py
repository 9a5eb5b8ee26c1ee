"""What screens have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import GAP, Menu, cue, is_back
from game.widgets.palette import NIGHT

if TYPE_CHECKING:
    from game.app import App


ROW_HINTS = (("Left / Right", "Move"), ("Enter", "Select"), ("Esc", "Back"))
_PAD_HINTS = {"Enter": "A", "Esc": "B"}


class Screen(ABC):
    raw_input = False
    """Whether a gamepad's presses arrive as `PAD_PRESS`. If not, they arrive as the arrow keys, Enter and Esc."""
    capturing = False
    """Whether it wants every key, even the one for full screen."""
    pointer = True
    music = "menu"

    def __init__(self, app: App) -> None:
        self.app = app

    @abstractmethod
    def handle(self, event: pygame.Event) -> None: ...

    @abstractmethod
    def update(self, dt: float) -> None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...

    def leave(self) -> None:  # noqa: B027 (most screens have nothing to save)
        """Save what is not saved yet. The game calls it on the screen that is up when it closes."""


class MenuScreen(Screen):
    """A menu over the race in the background. Escape and the right mouse button go back."""

    menu: Menu
    title = ""
    hints: tuple[tuple[str, str], ...] = (
        ("Up / Down", "Move"),
        ("Left / Right", "Change"),
        ("Enter", "Select"),
        ("Esc", "Back"),
    )

    def back(self) -> None:
        self.app.show_menu()

    def handle(self, event: pygame.Event) -> None:
        if is_back(event):
            cue("back")
            self.back()
        else:
            self.menu.handle(event, Canvas(self.app.surface, centred=True))

    def update(self, dt: float) -> None:
        self.app.backdrop.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        canvas = Canvas(surface, centred=True)
        self.draw_behind(surface)
        if self.title:
            canvas.text(self.title.upper(), (64, 62), 42, face=TITLE, fit=700)
        self.draw_content(canvas)
        self.menu.draw(canvas)
        names = _PAD_HINTS if self.app.using_pad else {}
        canvas.hints([(names.get(key, key), use) for key, use in self.hints], (640, 690), backed=True)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.app.backdrop.draw(surface, 170)

    def draw_content(self, canvas: Canvas) -> None:
        """By default, the focused item's help under the menu."""
        if about := self.menu.focused.help:
            last = self.menu.box(len(self.menu.items) - 1)
            box = FRect(
                last.left, last.bottom + GAP, last.width, canvas.extent(about, 15, wrap=last.width - 36)[1] + 20
            )
            canvas.panel(box, NIGHT, 170, 8)
            canvas.text(about, (box.left + 18, box.centery), 15, wrap=last.width - 36)
