"""One line of text, typed or spelt out with the arrow keys."""

import string

import pygame
from pygame import FRect

from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, NIGHT, TEXT

_LETTERS = string.ascii_lowercase + " " + string.digits + string.ascii_uppercase


class TextField:
    """The text that it starts with is selected, so typing replaces it."""

    hints = (("Up / Down", "Last letter"), ("Right", "Add"), ("Left", "Erase"))

    def __init__(self, box: FRect, text: str, limit: int) -> None:
        self.box, self.text, self._limit, self._selected = box, text, limit, True

    def handle(self, event: pygame.Event) -> None:
        kept, key = "" if self._selected else self.text, event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.TEXTINPUT:
            text = kept + "".join(filter(str.isprintable, event.text))
        elif key in (pygame.K_BACKSPACE, pygame.K_LEFT):
            text = kept[:-1]
        elif key == pygame.K_RIGHT:
            text = self.text if self._selected and self.text else self.text + "a"
        elif key in (pygame.K_UP, pygame.K_DOWN):
            turned = _LETTERS.find(kept[-1]) + (1 if key == pygame.K_DOWN else -1) if kept else _LETTERS.find("A")
            text = kept[:-1] + _LETTERS[turned % len(_LETTERS)]
        else:
            return
        self.text, self._selected = text[: self._limit], False

    def draw(self, canvas: Canvas) -> None:
        box = self.box
        canvas.panel(box, NIGHT, 255, 8)
        shown = shortened(canvas, self.text, 20, MEDIUM, box.width - 40, keep_end=True)
        width = canvas.measure(shown, 20, MEDIUM)
        if self._selected and shown:
            canvas.panel(FRect(box.left + 13, box.centery - 14, width + 6, 28), ACCENT, 255, 3)
        canvas.text(shown, (box.left + 16, box.centery), 20, NIGHT if self._selected else TEXT, MEDIUM)
        canvas.panel(FRect(box.left + 17 + width, box.centery - 14, 2, 28), ACCENT, 255, 0)
