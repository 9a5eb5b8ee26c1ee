"""Small questions: are you sure, and what is it called."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from ai.library import MAX_NAME
from game.screens.lab.base import LabScreen, grid
from game.widgets.canvas import BOLD, Canvas
from game.widgets.form import Form, Hints
from game.widgets.listbox import shortened
from game.widgets.menu import CONFIRM, Action
from game.widgets.palette import MUTED, RAISED
from game.widgets.textfield import TextField

if TYPE_CHECKING:
    from game.app import App

BOX = FRect(340, 240, 600, 210)


class ConfirmScreen(LabScreen):
    """The focus starts on Cancel, so one Enter too many does no harm."""

    leaving = "Cancel"

    def __init__(
        self, app: App, parent: LabScreen, question: str, about: str, verb: str, agreed: Callable[[], object]
    ) -> None:
        super().__init__(app, parent)
        self._question, self._about, self._agreed = question, about, agreed
        items = [Action("Cancel", self.back), Action(verb, self.agree)]
        self.form = Form(grid(items, FRect(BOX.left + 24, BOX.bottom - 68, 272.5, 44), columns=2))

    def agree(self) -> None:
        self.back()
        self._agreed()

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(BOX, RAISED, 250, 14)
        question = shortened(canvas, self._question, 24, BOLD, BOX.width - 48)
        canvas.text(question, (BOX.left + 24, BOX.top + 40), 24, face=BOLD)
        canvas.text(self._about, (BOX.left + 24, BOX.top + 72), 16, MUTED, anchor="topleft", wrap=BOX.width - 48)


class NameScreen(ConfirmScreen):
    def __init__(self, app: App, parent: LabScreen, name: str, named: Callable[[str], object]) -> None:
        super().__init__(app, parent, "Name this driver", "", "Rename", lambda: named(self.field.text))
        self.field = TextField(FRect(BOX.left + 24, BOX.top + 72, BOX.width - 48, 50), name, MAX_NAME)
        self.form.focused = self.form.controls[-1]

    @property
    def hints(self) -> Hints:
        return (("A–Z", "Type"), *self.field.hints, ("Enter", "Rename"), ("Esc", "Cancel"))

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in CONFIRM:
            self.agree()
        elif event.type == pygame.TEXTINPUT or key not in (None, pygame.K_ESCAPE):
            self.field.handle(event)
        else:
            super().handle(event)

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        self.field.draw(canvas)
