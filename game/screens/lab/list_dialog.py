"""A dialog that is a column of controls."""

from collections.abc import Callable, Sequence

from pygame import FRect

from game.screens.kit.dialogs import Dialog
from game.screens.kit.screen import Host, Screen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import GAP, Menu, grid

WIDTH, HEADING_HEIGHT, ROW_HEIGHT, MARGIN = 560, 116, 42, 24


class ListDialog(Dialog):
    """The focused control's help is under the heading. Back comes last."""

    leaving = "Back"
    parent: Screen

    def __init__(self, app: Host, parent: Screen, heading: str, rows: Sequence[Control]) -> None:
        super().__init__(app, parent, heading, "", [])
        items = [*rows, Action("Back", self.back)]
        height = HEADING_HEIGHT + len(items) * (ROW_HEIGHT + GAP) - GAP + MARGIN
        self.box = FRect(0, 0, WIDTH, height).move_to(center=Dialog.box.center)
        first = FRect(self.box.left + MARGIN, self.box.top + HEADING_HEIGHT, WIDTH - 2 * MARGIN, ROW_HEIGHT)
        self.menu = Menu(grid(items, first))

    def closing(self, label: str, run: Callable[[], object], about: str = "") -> Action:
        """An action that closes this dialog before it runs, so that whatever it opens leads back to the parent."""

        def close_and_run() -> None:
            self.back()
            run()

        return Action(label, close_and_run, about)

    def draw_content(self, canvas: Canvas) -> None:
        self.about = self.menu.focused.help
        super().draw_content(canvas)
