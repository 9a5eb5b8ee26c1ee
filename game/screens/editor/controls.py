"""The editor's controls. They are made afresh every frame, from the document as it then is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import NamedTuple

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
        """These limits, widened if need be for a value that came from a file."""
        return Limits(min(self.least, value), max(self.most, value), self.step)


def _as_label(name: str) -> str:
    return name.replace("_", " ").capitalize()


class Selector(Choice):
    """A `Choice` that passes each new value to `change`, in place of setting an attribute."""

    def __init__(
        self, label: str, value: str, values: Sequence[str], change: Callable[[str], object], help: str = ""
    ) -> None:
        super().__init__(label, SimpleNamespace(value=value), "value", values, help, _as_label)
        self._change = change

    def step(self, direction: int) -> None:
        super().step(direction)
        self._change(self.value)


@dataclass(eq=False)
class Dial(Control):
    """A number with a slider under it."""

    label: str = field()  # required, though a plain `Control` has a default
    value: float
    limits: Limits
    unit: str
    change: Callable[[float], object]
    help: str = ""

    draggable = True

    @property
    def rail(self) -> FRect:
        return FRect(self.box.left + 16, self.box.bottom - 12, self.box.width - 32, 4)

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, _ = way
        if across:
            self._set(self.value + across * self.limits.step)
        return across != 0

    def roll(self, steps: int) -> bool:
        self.nudge((-steps, 0))
        return False

    def drag(self, at: Point) -> None:
        least, most, _ = self.limits
        self._set(least + (most - least) * (at[0] - self.rail.left) / self.rail.width)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        rail = self.rail
        canvas.panel(box, RAISED if focused else PANEL, 255, 8)
        canvas.text(self.label, (rail.left, box.top + 14), 15, TEXT if focused else MUTED, MEDIUM)
        rounded = round(self.value, 1) or 0  # never "-0"
        shown = f"{rounded:g}{self.unit}".replace("-", "−")
        canvas.text(shown, (rail.right, box.top + 14), 15, face=BOLD, anchor="midright")
        canvas.panel(rail, RULE, 255, 2)
        knob = float(np.interp(self.value, self.limits[:2], (rail.left, rail.right)))
        canvas.dot((knob, rail.centery), 6.5 if focused else 5.5, ACCENT if focused else TEXT)

    def _set(self, value: float) -> None:
        least, most, step = self.limits
        stepped = min(max(round(value / step) * step, least), most)
        # A float, as it is read back from a file. An int would give the saved track another fingerprint.
        self.value = float(round(stepped, 2))
        self.change(self.value)


Row = Dial | Choice | Action | tuple[Action, ...] | str
"""One row of the side panel. A tuple is buttons side by side, and a string is a heading."""


class Chip(Action):
    """A small button. `on` lights it, as for the tab that is open."""

    def __init__(self, action: Action, box: FRect, on: bool) -> None:
        super().__init__(action.label, action.run, action.help, action.enabled)
        self.box = box
        self._on = on

    def draw(self, canvas: Canvas, focused: bool) -> None:
        plate, ink = self._colours(focused)
        canvas.panel(self.box, plate, 255, 7)
        canvas.text(self.label, self.box.center, 14, ink, BOLD, "center", fit=self.box.width - 10)

    def _colours(self, focused: bool) -> tuple[Colour, Colour]:
        """The colour of the plate, and the colour of the label."""
        if not self.enabled:
            return PANEL, RULE
        if focused:
            return ACCENT, NIGHT
        return (TEXT, NIGHT) if self._on else (RAISED, TEXT)
