"""A page of settings."""

from collections.abc import Sequence

from pygame import FRect

from game.screens.kit.screen import Host, MenuScreen, Screen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import Menu

PAGE_ROW = FRect(64, 112, 400, 54)


class PageScreen(MenuScreen):
    """A column of rows and then Back, each with its help beside it."""

    def __init__(self, app: Host, parent: Screen | None, title: str, rows: Sequence[Control]) -> None:
        super().__init__(app, parent)
        self.title = title
        self.menu = Menu([*rows, Action("Back", self.back)], PAGE_ROW)

    def draw_content(self, canvas: Canvas) -> None:
        for row in self.menu.items:
            canvas.help_beside(PAGE_ROW.move_to(top=row.box.top), row.help, row is self.menu.focused)
