"""Small questions, asked over a still of the screen that asks them."""

from collections.abc import Callable, Sequence

import pygame
from pygame import FRect

from game.screens.kit.screen import Host, MenuScreen, Screen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import Hints
from game.widgets.listbox import shortened
from game.widgets.menu import Menu, grid, shared_width
from game.widgets.palette import MUTED, NIGHT, RULE
from game.widgets.textfield import TextField


class Dialog(MenuScreen):
    """The focus starts on Cancel, so one Enter too many does no harm."""

    full = True
    leaving = "Cancel"
    box = FRect(340, 240, 600, 210)

    def __init__(self, app: Host, parent: Screen, question: str, about: str, answers: Sequence[Action]) -> None:
        super().__init__(app, parent)
        self.question = question
        self.about = about
        self._still: pygame.Surface | None = None
        self.offer([Action("Cancel", self.back), *answers])

    def offer(self, answers: Sequence[Action]) -> None:
        width = shared_width(self.box.width - 48, len(answers))
        first = FRect(self.box.left + 24, self.box.bottom - 68, width, 44)
        columns = max(len(answers), 2)  # `grid` centres labels only if there are two columns or more
        self.menu = Menu(grid(answers, first, columns))

    def draw(self, surface: pygame.Surface) -> None:
        if self.parent and (not self._still or self._still.size != surface.size):
            self.parent.draw(surface)
            Canvas(surface).veil(NIGHT, 190)
            self._still = surface.copy()
        if self._still:
            surface.blit(self._still)
        super().draw(surface)

    def draw_content(self, canvas: Canvas) -> None:
        box = self.box
        canvas.panel(box.inflate(3, 3), RULE, 255, 15)
        canvas.panel(box, NIGHT, 255, 14)
        question = shortened(canvas, self.question, 24, BOLD, box.width - 48)
        canvas.text(question, (box.left + 24, box.top + 40), 24, face=BOLD)
        canvas.text(self.about, (box.left + 24, box.top + 68), 16, MUTED, anchor="topleft", wrap=box.width - 48)


class ConfirmScreen(Dialog):
    def __init__(
        self, app: Host, parent: Screen, question: str, about: str, verb: str, agreed: Callable[[], object]
    ) -> None:
        super().__init__(app, parent, question, about, [Action(verb, self.agree)])
        self._agreed = agreed

    def agree(self) -> None:
        self.back()
        self._agreed()


class TextScreen(ConfirmScreen):
    def __init__(
        self, app: Host, parent: Screen, question: str, text: str, limit: int, answered: Callable[[str], object]
    ) -> None:
        super().__init__(app, parent, question, "", "OK", lambda: answered(self.field.text))
        box = FRect(self.box.left + 24, self.box.top + 72, self.box.width - 48, 50)
        self.field = TextField(box, text, limit, self.agree)
        self.menu = Menu([*self.menu.items, self.field], focus=1)  # the focus starts on OK

    def current_hints(self) -> Hints:
        return (("A–Z", "Type"), *self.field.hints, ("Enter", "OK"), ("Esc", "Cancel"))
