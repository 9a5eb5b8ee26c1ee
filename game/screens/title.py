"""The first screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.screens.options import OptionsScreen
from game.screens.race_setup import RaceSetupScreen
from game.screens.screen import MenuScreen
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.menu import Action, Menu

if TYPE_CHECKING:
    from game.app import App


class TitleScreen(MenuScreen):
    hints = (("Up / Down", "Move"), ("Enter", "Select"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        items = [
            Action(
                "Race", lambda: app.show(RaceSetupScreen(app)), "Take on rivals that were bred for each track and car."
            ),
            Action("Lab", app.lab.open, "Breed a driver of your own. It goes on while you race."),
            Action("Options", lambda: app.show(OptionsScreen(app)), "Driving assists, damage and units."),
            Action("Quit", app.quit),
        ]
        self.menu = Menu(items, FRect(96, 292, 380, 60))

    def back(self) -> None:
        self.menu.focus = len(self.menu.items) - 1

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.app.backdrop.draw(surface, 125)

    def draw_content(self, canvas: Canvas) -> None:
        draw_logo(canvas, (90, 160), 116)
        canvas.text("Rivals that are bred, not scripted", (98, 236), 23, face=MEDIUM)
        super().draw_content(canvas)
