"""A race or a round, held still."""

from collections.abc import Sequence

import pygame
from pygame import FRect

from game.input.bindings import command
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.kit.screen import Host
from game.screens.options.general import OptionsScreen
from game.widgets.buttons import Action
from game.widgets.canvas import TITLE, Canvas
from game.widgets.control import Control, works_menus
from game.widgets.menu import GAP, Menu


class PauseScreen(MenuOverPlay):
    """A menu of Resume, the `offers`, Options and the `ways_out`."""

    music = "race"
    leaving = "Resume"
    heading = "PAUSED"

    def __init__(self, app: Host, parent: PlayScreen, offers: Sequence[Control], *ways_out: Action) -> None:
        super().__init__(app, parent)
        options = Action("Options", lambda: app.show(OptionsScreen(app, self)))
        items = [Action("Resume", self.back), *offers, options, *ways_out]
        pitch = min(56, 500 // len(items))
        self.menu = Menu(items, FRect(460, 392 - pitch * len(items) / 2, 360, pitch - GAP))

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        if asked and asked.action == "pause" and not works_menus(event):
            self.back()
        else:
            super().handle(event)

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        canvas.text(self.heading, (640, self.menu.box(0).top - 52), 60, face=TITLE, anchor="center")
