"""What the player sees after an unexpected error."""

import pygame
from pygame import FRect

from game.screens.kit.screen import Host, MenuScreen
from game.widgets.buttons import Action
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import MUTED, NIGHT


class ErrorScreen(MenuScreen):
    def __init__(self, app: Host, message: str) -> None:
        super().__init__(app)
        self.message = message
        self.menu = Menu([Action("Main menu", self.back), Action("Quit", app.quit)], FRect(280, 470, 356, 54), row=True)

    def update(self, dt: float) -> None:
        """Nothing runs, in case it was the race behind the menus that failed."""

    def draw_behind(self, surface: pygame.Surface) -> None:
        surface.fill(NIGHT)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text("SOMETHING WENT WRONG", (280, 210), 44, face=TITLE)
        below = canvas.text(self.message, (280, 262), 18, anchor="topleft", wrap=720).bottom
        canvas.text("What was saved is safe.", (280, below + 28), 18, MUTED)
