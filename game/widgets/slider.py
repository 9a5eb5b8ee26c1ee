"""A slider over a number of stops."""

from collections.abc import Callable

from pygame import FRect

from game.widgets.canvas import MEDIUM, Canvas, Point
from game.widgets.control import Control, Direction, Hints
from game.widgets.palette import ACCENT, NIGHT, RULE, TEXT

MOST_REPEATS = 120
"""A held arrow crosses the slider in at most this many repeats, however many stops it has."""


class Slider(Control):
    """`box` takes the mouse, and the knob moves along `rail`. The owner sets `stops` and `position`."""

    draggable = True

    def __init__(
        self, box: FRect, rail: FRect, moved: Callable[[int], object], pressed: Callable[[], object], hints: Hints
    ) -> None:
        self.box = box
        self.hints = hints
        self._rail = rail
        self._moved = moved
        self._pressed = pressed
        self.stops = 0
        self.position = 0

    @property
    def stops(self) -> int:
        return self._stops

    @stops.setter
    def stops(self, count: int) -> None:
        self._stops = count
        self.enabled = count > 1

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, _ = way
        if across:
            stride = 1 + self.stops // MOST_REPEATS if repeated else 1
            self._move(self.position + across * stride)
        return across != 0

    def roll(self, steps: int) -> bool:
        self._move(self.position + steps)
        return False

    def confirm(self) -> None:
        self._pressed()

    def drag(self, at: Point) -> None:
        share = (at[0] - self._rail.left) / self._rail.width
        self._move(round(share * (self.stops - 1)))

    def draw(self, canvas: Canvas, focused: bool) -> None:
        rail = self._rail
        canvas.panel(rail, RULE, 255, 3)
        if self.enabled:
            knob = rail.left + rail.width * self.position / (self.stops - 1), rail.centery
            colour = ACCENT if focused else TEXT
            canvas.line([rail.midleft, knob], colour, rail.height - 1)
            if focused:
                canvas.dot(knob, 14, TEXT)
                canvas.dot(knob, 12, NIGHT)
            canvas.dot(knob, 10 if focused else 8, colour)

    def _move(self, position: int) -> None:
        self.position = max(min(position, self.stops - 1), 0)
        self._moved(self.position)


class RowSlider(Slider):
    """A slider in a row of its own, with its label at the left. The room right of the rail is the owner's."""

    def __init__(self, label: str, box: FRect, stops: int, moved: Callable[[int], object], hints: Hints) -> None:
        super().__init__(box, FRect(box.left + 160, box.centery - 3, 340, 6), moved, lambda: None, hints)
        self.label = label
        self.stops = stops

    def draw_row(self, canvas: Canvas, focused: bool) -> None:
        """Draw the panel and the label, which go under the rail."""
        canvas.panel(self.box, radius=8)
        canvas.text(self.label, (self.box.left + 18, self.box.centery), 17, ACCENT if focused else TEXT, MEDIUM)
