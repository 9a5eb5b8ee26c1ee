"""A menu screen whose controls are laid out freely, as in the lab, the editor and the arena."""

from pathlib import Path

import pygame

from game.screens.kit.screen import MenuScreen
from game.widgets.canvas import Canvas
from game.widgets.control import Hints


class Page(MenuScreen):
    """Its hints follow the control that has the focus. One that is `full` draws its own background."""

    leaving = "Back"
    """What Esc does."""

    def current_hints(self) -> Hints:
        return (*self.menu.focused.hints, ("Esc", self.leaving))

    def take_drop(self, path: Path) -> bool:
        """False leaves a file that was dropped on the window to be imported."""
        return False

    def update(self, dt: float) -> None:
        self.menu.update(dt)
        if not self.full:
            super().update(dt)

    def draw_behind(self, surface: pygame.Surface) -> None:
        if not self.full:
            super().draw_behind(surface)

    def draw_content(self, canvas: Canvas) -> None:
        """Whatever is not a control."""
