"""The commonest controls: an action to run, and a choice among values."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, Self

from pygame import FRect

from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.control import Control, Direction, Hints
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RULE, TEXT, Colour

_BACK_ARROW_SHARES = (0.3, 0.6)
"""A click between these shares of a choice's width, around its left arrow, steps back."""
_LABEL_MARGINS = 32
"""The room before a choice's label and between the label and the left arrow, together."""


def _draw_plate(canvas: Canvas, control: Control, lit: bool) -> Colour:
    """Returns the colour of the text that goes on it."""
    if lit:
        canvas.panel(control.box, ACCENT, 255, 8)
        return NIGHT
    canvas.panel(control.box, PANEL, 228, 8)
    return TEXT if control.enabled else RULE


def _plain_text(value: object) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    return str(value)


class Action(Control):
    def __init__(self, label: str, run: Callable[[], object], help: str = "", enabled: bool = True) -> None:
        self.label = label
        self.run = run
        self.help = help
        self.enabled = enabled
        self._centred = False

    def at(self, box: FRect, centred: bool = False) -> Self:
        """`centred` puts the label in the middle, as suits actions that stand side by side."""
        self._centred = centred
        return super().at(box)

    def confirm(self) -> None:
        self.run()

    def click(self, at: Point) -> bool:
        self.run()
        return True

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        ink = _draw_plate(canvas, self, focused and self.enabled)
        at = box.center if self._centred else (box.left + 18, box.centery)
        anchor = "center" if self._centred else "midleft"
        canvas.text(self.label.upper(), at, max(0.43 * box.height, 16), ink, TITLE, anchor, fit=box.width - 32)


class Offer(Action):
    """A large action, with a description under its label."""

    def __init__(self, label: str, run: Callable[[], object], about: str) -> None:
        super().__init__(label, run)
        self.about = about

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        ink = _draw_plate(canvas, self, focused and self.enabled)
        canvas.text(self.label.upper(), (box.left + 18, box.top + 23), 24, ink, TITLE, fit=box.width - 36)
        canvas.text(self.about, (box.left + 18, box.top + 41), 14, ink, anchor="topleft", wrap=box.width - 36)


class Choice(Control):
    """Edits the attribute `field` of `owner`, stepping through `values`: round and round if it `wraps`."""

    hints: Hints = (("Up / Down", "Move"), ("Left / Right", "Change"))
    sound = "move"

    def __init__(
        self,
        label: str,
        owner: object,
        field: str,
        values: Sequence[Any],
        help: str = "",
        show: Callable[[Any], str] = _plain_text,
        enabled: bool = True,
        wraps: bool = True,
    ) -> None:
        self.label = label
        self.owner = owner
        self.field = field
        self.values = values
        self.help = help
        self.show = show
        self.enabled = enabled
        self.wraps = wraps

    @property
    def value(self) -> Any:
        return getattr(self.owner, self.field)

    def step(self, direction: int) -> None:
        """From a value that is not on offer, any step leads to the first that is."""
        index = self.values.index(self.value) + direction if self.value in self.values else 0
        if self.wraps or 0 <= index < len(self.values):
            setattr(self.owner, self.field, self.values[index % len(self.values)])

    def confirm(self) -> None:
        self.step(1)

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, _ = way
        if across and not repeated:
            self.step(across)
        return across != 0

    def click(self, at: Point) -> bool:
        least, most = _BACK_ARROW_SHARES
        share = (at[0] - self.box.left) / self.box.width
        self.step(-1 if least < share < most else 1)
        return True

    def roll(self, steps: int) -> bool:
        self.step(1 if steps > 0 else -1)
        return True

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        lit = focused and self.enabled
        ink = _draw_plate(canvas, self, lit)
        faint = NIGHT if lit else MUTED
        left = box.left + 0.42 * box.width
        right = box.right - 20
        canvas.text(self.label, (box.left + 18, box.centery), 17, faint, MEDIUM, fit=left - box.left - _LABEL_MARGINS)
        middle = ((left + right) / 2, box.centery)
        canvas.text(self.show(self.value), middle, 19, ink, BOLD, "center", fit=right - left - 36)
        self._draw_marks(canvas, left, right, faint)

    def _draw_marks(self, canvas: Canvas, left: float, right: float, ink: Colour) -> None:
        canvas.chevron((left, self.box.centery), -1, ink)
        canvas.chevron((right, self.box.centery), 1, ink)


class ExplainedChoice(Choice):
    """A choice whose help is the entry in `helps` for the value on show."""

    def explaining(self, helps: Mapping[Any, str]) -> Self:
        self._helps = helps
        self.help = helps[self.value]
        return self

    def draw(self, canvas: Canvas, focused: bool) -> None:
        self.help = self._helps[self.value]
        super().draw(canvas, focused)


class GalleryChoice(Choice):
    """Enter or a click opens a gallery of the values. The arrows step through them without it."""

    hints = (*Choice.hints, ("Enter", "See all"))
    sound = "select"

    def opening(self, gallery: Callable[[], object]) -> Self:
        self._open_gallery = gallery
        return self

    def confirm(self) -> None:
        self._open_gallery()

    def click(self, at: Point) -> bool:
        self.confirm()
        return True

    def _draw_marks(self, canvas: Canvas, left: float, right: float, ink: Colour) -> None:
        """Four small tiles."""
        for across, down in product((-8, 1), repeat=2):
            canvas.panel(FRect(right - 2 + across, self.box.centery + down, 7, 7), ink, 255, 2)
