"""A race, held still."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.screens.screen import MenuScreen
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Action, Menu

if TYPE_CHECKING:
    from game.app import App
    from game.screens.race import RaceScreen


class PauseScreen(MenuScreen):
    hints = (("Up / Down", "Move"), ("Enter", "Select"), ("Esc", "Resume"))

    def __init__(self, app: App, racing: RaceScreen) -> None:
        super().__init__(app)
        self._racing = racing
        items = [
            Action("Resume", self.back),
            Action("Reset to the track", self._reset, enabled=racing.race.players == [racing.player]),
            Action("Restart", racing.restart),
            Action("Main menu", app.show_menu),
        ]
        self.menu = Menu(items, FRect(460, 262, 360, 54))

    def back(self) -> None:
        self.app.show(self._racing)

    def _reset(self) -> None:
        self._racing.race.reset(self._racing.player)
        self.back()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_p:
            self.back()
        else:
            super().handle(event)

    def update(self, dt: float) -> None:
        """Nothing moves."""

    def draw_behind(self, surface: pygame.Surface) -> None:
        self._racing.draw_dimmed(surface)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text("PAUSED", (640, 204), 60, face=TITLE, anchor="center")
