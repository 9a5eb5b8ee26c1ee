"""A list of actions and choices, worked by keyboard or mouse. A gamepad arrives as keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pygame
from pygame import FRect

from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RULE, TEXT

UP, DOWN = (pygame.K_UP, pygame.K_w), (pygame.K_DOWN, pygame.K_s)
LEFT, RIGHT = (pygame.K_LEFT, pygame.K_a), (pygame.K_RIGHT, pygame.K_d)
CONFIRM = (pygame.K_RETURN, pygame.K_KP_ENTER)
GAP = 7
MENU_CUE = pygame.event.custom_type()
"""Posted for the sake of sound. Its `name` is "move", "select" or "back"."""


def cue(name: str) -> None:
    pygame.event.post(pygame.Event(MENU_CUE, name=name))


def is_back(event: pygame.Event) -> bool:
    """Esc, or the right mouse button."""
    if event.type == pygame.MOUSEBUTTONDOWN:
        return event.button == pygame.BUTTON_RIGHT
    return event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE


@dataclass
class Action:
    label: str
    run: Callable[[], object]
    help: str = ""
    enabled: bool = True


@dataclass
class Choice:
    """Edits an attribute of `owner`, stepping round `values`."""

    label: str
    owner: object
    field: str
    values: Sequence[Any]
    help: str = ""
    show: Callable[[Any], str] = lambda value: ("Off", "On")[value] if isinstance(value, bool) else str(value)
    enabled: bool = True
    wraps: bool = True

    @property
    def value(self) -> Any:
        return getattr(self.owner, self.field)

    def step(self, direction: int) -> None:
        index = self.values.index(self.value) + direction if self.value in self.values else 0
        if self.wraps or 0 <= index < len(self.values):
            setattr(self.owner, self.field, self.values[index % len(self.values)])

    def run(self) -> None:
        self.step(1)


class Menu:
    """`first` is the box of the first item; the others follow below it, or to its right in a `row`."""

    def __init__(self, items: Sequence[Action | Choice], first: FRect, focus: int = 0, row: bool = False) -> None:
        self.items, self.focus, self._first, self._row = items, focus, first, row

    @property
    def focused(self) -> Action | Choice:
        return self.items[self.focus]

    def box(self, index: int) -> FRect:
        first = self._first
        return first.move(index * (first.width + GAP), 0) if self._row else first.move(0, index * (first.height + GAP))

    def handle(self, event: pygame.Event, canvas: Canvas) -> None:
        before = self.focus
        if event.type == pygame.KEYDOWN:
            self._press(event.key)
        elif event.type == pygame.MOUSEWHEEL and event.y and isinstance(self.focused, Choice):
            self._use(self.focused, 1 if event.y < 0 else -1)
        elif event.type == pygame.MOUSEMOTION or (event.type == pygame.MOUSEBUTTONDOWN and event.button == 1):
            point = canvas.units(event.pos)
            for index, item in enumerate(self.items):
                if item.enabled and (box := self.box(index)).collidepoint(point):
                    self.focus = index
                    if event.type == pygame.MOUSEBUTTONDOWN:
                        backward = box.left + 0.3 * box.width < point[0] < box.left + 0.6 * box.width
                        self._use(item, -1 if backward else 1)
                    break
        if self.focus != before:
            cue("move")

    def _use(self, item: Action | Choice, direction: int) -> None:
        if item.enabled:
            cue("move" if isinstance(item, Choice) else "select")
            item.step(direction) if isinstance(item, Choice) else item.run()

    def _press(self, key: int) -> None:
        before, after = (LEFT, RIGHT) if self._row else (UP, DOWN)
        item = self.focused
        if key in before + after:
            for _ in self.items:
                self.focus = (self.focus + (1 if key in after else -1)) % len(self.items)
                if self.focused.enabled:
                    break
        elif key in LEFT + RIGHT and isinstance(item, Choice):
            self._use(item, 1 if key in RIGHT else -1)
        elif key in CONFIRM:
            self._use(item, 1)

    def draw(self, canvas: Canvas) -> None:
        for index, item in enumerate(self.items):
            box, focused = self.box(index), index == self.focus and item.enabled
            canvas.panel(box, ACCENT if focused else PANEL, 255 if focused else 228, 8)
            ink = NIGHT if focused else TEXT if item.enabled else RULE
            if isinstance(item, Choice):
                faint, left, right = NIGHT if focused else MUTED, box.left + 0.42 * box.width, box.right - 20
                canvas.text(item.label, (box.left + 18, box.centery), 17, faint, MEDIUM)
                middle = ((left + right) / 2, box.centery)
                canvas.text(item.show(item.value), middle, 19, ink, BOLD, "center", fit=right - left - 24)
                canvas.chevron((left, box.centery), -1, faint)
                canvas.chevron((right, box.centery), 1, faint)
            else:
                at, anchor = (box.center, "center") if self._row else ((box.left + 18, box.centery), "midleft")
                canvas.text(item.label.upper(), at, max(0.43 * box.height, 16), ink, TITLE, anchor, fit=box.width - 32)
