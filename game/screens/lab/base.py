"""What the lab's screens have in common."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from game.screens.screen import Screen
from game.widgets.canvas import TITLE, Canvas
from game.widgets.control import Hints
from game.widgets.menu import Menu, cue, is_back

if TYPE_CHECKING:
    from game.app import App


class LabScreen(Screen):
    """A menu, by default over the race in the background. Escape returns to `parent`, or to the title."""

    menu: Menu
    title = ""
    leaving = "Back"
    full = False
    """Whether it fills the window with a picture of its own, and leaves no room for the label that shows progress."""

    def __init__(self, app: App, parent: LabScreen | None = None) -> None:
        super().__init__(app)
        self.lab, self.parent = app.lab, parent

    @property
    def hints(self) -> Hints:
        return (*self.menu.focused.hints, ("Esc", self.leaving))

    def go(self, screen: Screen) -> None:
        self.menu.release()
        self.app.show(screen)

    def back(self) -> None:
        if self.parent:
            self.go(self.parent)
            self.parent.returned()
        else:
            self.app.show_menu()

    def returned(self) -> None:
        """Called on coming back from a screen that may have changed something."""

    def take_drop(self, path: Path) -> bool:
        """False leaves what was dropped on the window to be imported as a driver."""
        return False

    def handle(self, event: pygame.Event) -> None:
        if is_back(event):
            cue("back")
            self.back()
        else:
            self.menu.handle(event, Canvas(self.app.surface, centred=True))

    def update(self, dt: float) -> None:
        self.lab.errands.deliver()
        self.menu.update(dt)
        if not self.full:
            self.app.backdrop.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        canvas = Canvas(surface, centred=True)
        if not self.full:
            self.app.backdrop.draw(surface, 170)
            canvas.text(self.title.upper(), (64, 70), 42, face=TITLE, fit=1100)
        self.draw_content(canvas)
        self.menu.draw(canvas)
        names = {"Enter": "A", "Esc": "B"} if self.app.using_pad else {}
        canvas.hints([(names.get(key, key), use) for key, use in self.hints], (640, 692), backed=True)

    def draw_content(self, canvas: Canvas) -> None:
        """Whatever is not a control."""
