"""The editor's controls. They are made afresh every frame, from the document as it then is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pygame import FRect

from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.menu import Action, Choice
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, RULE, TEXT


@dataclass
class Number:
    label: str
    value: float
    limits: tuple[float, float, float]  # least, most and step
    unit: str
    change: Callable[[float], object]
    help: str = ""


Row = Number | Choice | Action | tuple[Action, ...] | str
"""Of the side panel. A tuple is buttons side by side, and a string is a heading."""


class _Relay:
    def __init__(self, value: Any, change: Callable[[Any], object]) -> None:
        self._value, self._change = value, change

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
        self.number, self.box = number, box
        self.rail = FRect(box.left + 16, box.bottom - 12, box.width - 32, 4)
        self.label = number.label
        self.help = number.help

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        if way[0]:
            self._set(self.number.value + way[0] * self.number.limits[2])
        return bool(way[0])

    def roll(self, steps: int) -> bool:
        self.nudge((-steps, 0))
        return False

    def drag(self, at: Point) -> None:
        least, most, _ = self.number.limits
        self._set(least + (most - least) * (at[0] - self.rail.left) / self.rail.width)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box, rail, number = self.box, self.rail, self.number
        canvas.panel(box, RAISED if focused else PANEL, 255, 8)
        canvas.text(number.label, (rail.left, box.top + 14), 15, TEXT if focused else MUTED, MEDIUM)
        shown = f"{round(number.value, 1) + 0:g}{number.unit}".replace("-", "−")
        canvas.text(shown, (rail.right, box.top + 14), 15, face=BOLD, anchor="midright")
        canvas.panel(rail, RULE, 255, 2)
        knob = float(np.interp(number.value, number.limits[:2], (rail.left, rail.right)))
        canvas.dot((knob, rail.centery), 6.5 if focused else 5.5, ACCENT if focused else TEXT)

    def _set(self, value: float) -> None:
        least, most, step = self.number.limits
        self.number.value = float(round(min(max(round(value / step) * step, least), most), 2))
        self.number.change(self.number.value)


class Chip(Action):
    """A small button, which may be the one of a set that is `on`."""

    def __init__(self, action: Action, box: FRect, on: bool = False) -> None:
        super().__init__(action.label, action.run, action.help, action.enabled)
        self.box = box
        self._on = on

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box, lit = self.box, focused and self.enabled
        canvas.panel(box, ACCENT if lit else TEXT if self._on else RAISED if self.enabled else PANEL, 255, 7)
        ink = NIGHT if lit or self._on else TEXT if self.enabled else RULE
        canvas.text(self.label, box.center, 14, ink, BOLD, "center", fit=box.width - 10)
