"""The editor's controls. They are made afresh every frame, from the document as it then is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, RULE, TEXT, Colour


class Limits(NamedTuple):
    least: float
    most: float
    step: float

    def including(self, value: float) -> "Limits":
        """Widened, if need be, for a value that came from a file."""
        return Limits(min(self.least, value), max(self.most, value), self.step)


@dataclass
class Number:
    label: str
    value: float
    limits: Limits
    unit: str
    change: Callable[[float], object]
    help: str = ""


Row = Number | Choice | Action | tuple[Action, ...] | str
"""Of the side panel. A tuple is buttons side by side, and a string is a heading."""


class _Relay:
    """An owner for a `Choice`, which passes each new value to a function."""

    def __init__(self, value: Any, change: Callable[[Any], object]) -> None:
        self._value = value
        self._change = change

    @property
    def value(self) -> Any:
        return self._value

    @value.setter
    def value(self, value: Any) -> None:
        self._value = value
        self._change(value)


def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def choice(
    label: str,
    value: Any,
    values: Sequence[Any],
    change: Callable[[Any], object],
    help: str = "",
    show: Callable[[Any], str] = in_words,
) -> Choice:
    return Choice(label, _Relay(value, change), "value", values, help, show)


class Dial(Control):
    """A number with a slider under it."""

    draggable = True

    def __init__(self, number: Number, box: FRect) -> None:
        self.number = number
        self.box = box
        self.rail = FRect(box.left + 16, box.bottom - 12, box.width - 32, 4)
        self.label = number.label
        self.help = number.help

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, _ = way
        if across:
            self._set(self.number.value + across * self.number.limits.step)
        return across != 0

    def roll(self, steps: int) -> bool:
        self.nudge((-steps, 0))
        return False

    def drag(self, at: Point) -> None:
        least, most, _ = self.number.limits
        self._set(least + (most - least) * (at[0] - self.rail.left) / self.rail.width)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        rail = self.rail
        number = self.number
        canvas.panel(box, RAISED if focused else PANEL, 255, 8)
        canvas.text(number.label, (rail.left, box.top + 14), 15, TEXT if focused else MUTED, MEDIUM)
        rounded = round(number.value, 1) or 0  # never "-0"
        shown = f"{rounded:g}{number.unit}".replace("-", "−")
        canvas.text(shown, (rail.right, box.top + 14), 15, face=BOLD, anchor="midright")
        canvas.panel(rail, RULE, 255, 2)
        knob = float(np.interp(number.value, number.limits[:2], (rail.left, rail.right)))
        canvas.dot((knob, rail.centery), 6.5 if focused else 5.5, ACCENT if focused else TEXT)

    def _set(self, value: float) -> None:
        least, most, step = self.number.limits
        stepped = min(max(round(value / step) * step, least), most)
        # A float, as it is read back from a file. An int would give the saved track another fingerprint.
        self.number.value = float(round(stepped, 2))
        self.number.change(self.number.value)


class Chip(Action):
    """A small button, which may be the one of a set that is `on`."""

    def __init__(self, action: Action, box: FRect, on: bool = False) -> None:
        super().__init__(action.label, action.run, action.help, action.enabled)
        self.box = box
        self._on = on

    def draw(self, canvas: Canvas, focused: bool) -> None:
        plate, ink = self._colours(focused)
        canvas.panel(self.box, plate, 255, 7)
        canvas.text(self.label, self.box.center, 14, ink, BOLD, "center", fit=self.box.width - 10)

    def _colours(self, focused: bool) -> tuple[Colour, Colour]:
        """Of the plate and of the label."""
        if not self.enabled:
            return PANEL, RULE
        if focused:
            return ACCENT, NIGHT
        return (TEXT, NIGHT) if self._on else (RAISED, TEXT)
