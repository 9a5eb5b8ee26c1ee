"""A race or a round, held still."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import FRect

from game.input.bindings import command
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.kit.screen import Host
from game.screens.options.general import OptionsScreen
from game.widgets.buttons import Action
from game.widgets.canvas import TITLE, Canvas
from game.widgets.control import Control, works_menus
from game.widgets.menu import GAP, MOST_OFFERED, Menu

ROW_PITCH = 56


class PauseScreen(MenuOverPlay):
    """Its menu is Resume, the `offers`, Options and the `ways_out`. The last offers go on a second page if need be."""

    music = "race"

    def __init__(self, app: Host, parent: PlayScreen, offers: Sequence[Control], *ways_out: Action) -> None:
        super().__init__(app, parent)
        ending = [Action("Options", lambda: app.show(OptionsScreen(app, self))), *ways_out]
        room = MOST_OFFERED - 1 - len(ending)
        if len(offers) > room:
            second_page = _column([*offers[room - 1 :], Action("Back", self.back)])
            offers = [*offers[: room - 1], Action("More", partial(self._turn_to, second_page))]
        self._first_page = _column([Action("Resume", self.back), *offers, *ending])
        self._turn_to(self._first_page)

    def _turn_to(self, page: Menu) -> None:
        self.menu = page
        self.leaving = "Resume" if page is self._first_page else "Back"

    def back(self) -> None:
        if self.menu is self._first_page:
            super().back()
        else:
            self._turn_to(self._first_page)

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        if asked and asked.action == "pause" and not works_menus(event):
            self.back()
        else:
            super().handle(event)

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        canvas.text("PAUSED", (640, self.menu.box(0).top - 52), 60, face=TITLE, anchor="center")


def _column(items: Sequence[Control]) -> Menu:
    return Menu(items, FRect(460, 392 - ROW_PITCH * len(items) / 2, 360, ROW_PITCH - GAP))
