"""One line of text, typed or spelt out with the arrow keys."""

import string
from collections.abc import Callable

import pygame
from pygame import FRect

from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.control import ERASING_KEYS, Control, is_confirm
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, LOSS, NIGHT, TEXT
from game.widgets.typesetting import can_show

TEXT_WANTED = pygame.event.custom_type()
"""Posted for each frame that shows a field, with its `area` in pixels. `Display` keeps text input on for that long."""
NO_FONT = "This computer has no font for some of these letters, so they show as boxes."
_LETTERS = string.ascii_lowercase + " " + string.digits + string.ascii_uppercase
"""The letters that Up and Down step the last letter through."""


class TextField(Control):
    """A field that takes every key of its menu.

    Enter calls `entered`. The first text is selected, so typing replaces it.
    """

    hints = (("Up / Down", "Last letter"), ("Right", "Add"), ("Left", "Erase"))

    def __init__(self, box: FRect, text: str, limit: int, entered: Callable[[], object] = lambda: None) -> None:
        self.box = box
        self.text = text
        self._limit = limit
        self._entered = entered
        self._selected = True
        self._composing = ""  # what an input method has taken, and not yet handed over

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
            self._set(self._kept + "".join(filter(str.isprintable, event.text)))
        elif event.type == pygame.TEXTEDITING:
            self._composing = event.text
        elif is_confirm(event):
            self._entered()
        elif event.key in (*ERASING_KEYS, pygame.K_LEFT):
            self._set(self._kept[:-1])
        elif event.key == pygame.K_RIGHT:
            self._set(self.text if self._selected and self.text else self.text + "a")
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self._turn_last_letter(1 if event.key == pygame.K_DOWN else -1)
        return True

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        canvas.panel(box, NIGHT, 255, 8)
        text = self._kept + self._composing if self._composing else self.text
        shown = shortened(canvas, text, 20, MEDIUM, box.width - 40, keep_end=True)
        width = canvas.measure(shown, 20, MEDIUM)
        if self._selected and shown:
            canvas.panel(FRect(box.left + 13, box.centery - 14, width + 6, 28), ACCENT, 255, 3)
        canvas.text(shown, (box.left + 16, box.centery), 20, NIGHT if self._selected else TEXT, MEDIUM)
        canvas.panel(FRect(box.left + 17 + width, box.centery - 14, 2, 28), ACCENT, 255, 0)
        if not can_show(text):
            canvas.text(NO_FONT, (box.left + 16, box.bottom + 8), 13, LOSS)
        area = canvas.pixel_box(box)
        pygame.event.post(pygame.Event(TEXT_WANTED, area=area))

    @property
    def _kept(self) -> str:
        """The part of the text that an edit builds on."""
        return "" if self._selected else self.text

    def _turn_last_letter(self, step: int) -> None:
        kept = self._kept
        letter = _LETTERS[(_LETTERS.find(kept[-1]) + step) % len(_LETTERS)] if kept else "A"
        self._set(kept[:-1] + letter)

    def _set(self, text: str) -> None:
        self.text = text[: self._limit]
        self._selected = False
        self._composing = ""
