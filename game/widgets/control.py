"""What every part of a menu can do, and the keys that work it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import pygame
from pygame import FRect

from game.input.keys import key_name
from game.input.pads import MENU_KEYS, PAD_PRESS
from game.widgets.canvas import Canvas, Point

Direction = tuple[int, int]
"""The x and y of one step, where x is to the right and y is down."""
Hints = Sequence[tuple[str, str]]
"""Keys, each with what it does."""

UP, DOWN, LEFT, RIGHT = (0, -1), (0, 1), (-1, 0), (1, 0)
_DIRECTIONS = {"up": UP, "down": DOWN, "left": LEFT, "right": RIGHT, "w": UP, "s": DOWN, "a": LEFT, "d": RIGHT}
ERASING_KEYS = (pygame.K_BACKSPACE, pygame.K_DELETE)


def direction_of(event: pygame.Event) -> Direction | None:
    """The way that a press of an arrow points, or of a key where a US keyboard has W, A, S and D."""
    return _DIRECTIONS.get(key_name(event)) if event.type == pygame.KEYDOWN else None


def is_confirm(event: pygame.Event) -> bool:
    """Either Enter key, without the Alt that makes it switch full screen."""
    is_enter = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
    return is_enter and not getattr(event, "mod", 0) & pygame.KMOD_ALT


def works_menus(event: pygame.Event) -> bool:
    """Whether a press moves, selects, ticks, erases or goes back. In a menu, that outranks any binding."""
    if event.type == PAD_PRESS:
        return event.name in MENU_KEYS
    return bool(direction_of(event)) or is_confirm(event) or event.key in (pygame.K_SPACE, *ERASING_KEYS)


class Control(ABC):
    """A part of a `Menu`, which gives it the focus and tells it what the player did."""

    box: FRect
    label = ""
    help = ""
    enabled = True
    hints: Hints = (("Arrows", "Move"), ("Enter", "Select"))
    sound = "select"
    """The cue for Enter or a click."""
    draggable = False
    """Whether it follows the pointer for as long as the left button is down."""

    def at(self, box: FRect) -> Self:
        """Itself, placed for a menu that is laid out freely."""
        self.box = box
        return self

    def handle(self, event: pygame.Event) -> bool:
        """A key press or typed text, offered before the menu acts on it. True takes it, and a held key repeats."""
        return False

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        """An arrow key, `repeated` while it is held. False leaves it to move the focus."""
        return False

    def confirm(self) -> None:  # noqa: B027 (optional)
        """Enter."""

    def tick(self) -> None:  # noqa: B027 (optional)
        """Space."""

    def click(self, at: Point) -> bool:
        """A press of the left button. True asks for the control's sound."""
        return False

    def point(self, at: Point) -> bool:
        """The pointer has moved over it. True asks for the sound of a move."""
        return False

    def drag(self, at: Point) -> None:  # noqa: B027 (optional)
        """Where the pointer is, from the press on a `draggable` control until the release."""

    def roll(self, steps: int) -> bool:
        """The mouse wheel; positive is down. True asks for the sound of a move."""
        return False

    @abstractmethod
    def draw(self, canvas: Canvas, focused: bool) -> None: ...
