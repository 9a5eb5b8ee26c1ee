"""A slider over a number of stops."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.widgets.canvas import Canvas, Point
from game.widgets.form import Control, Direction, Hints
from game.widgets.palette import ACCENT, NIGHT, RULE, TEXT


class Slider(Control):
    """`box` takes the mouse, and the knob moves along `rail`. The owner sets `stops` and `position`."""

    def __init__(
        self, box: FRect, rail: FRect, moved: Callable[[int], object], pressed: Callable[[], object], hints: Hints
    ) -> None:
        self.box, self._rail, self._moved, self._pressed, self._hints = box, rail, moved, pressed, hints
        self.stops, self.position = 0, 0

    @property
    def enabled(self) -> bool:
        return self.stops > 1

    @property
    def hints(self) -> Hints:
        return self._hints

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        if way[0]:
            self.roll(way[0] * (1 + repeated * self.stops // 120))
        return bool(way[0])

    def roll(self, steps: int) -> None:
        self._move(self.position + steps)

    def confirm(self) -> None:
        self._pressed()

    def point(self, event: pygame.Event, at: Point, canvas: Canvas) -> None:
        self._move(round((at[0] - self._rail.left) / self._rail.width * (self.stops - 1)))

    def draw(self, canvas: Canvas, focused: bool) -> None:
        rail = self._rail
        canvas.panel(rail, RULE, 255, 3)
        if self.enabled:
            knob = rail.left + rail.width * self.position / (self.stops - 1), rail.centery
            canvas.line([rail.midleft, knob], ACCENT if focused else TEXT, rail.height - 1)
            if focused:
                canvas.dot(knob, 14, TEXT)
                canvas.dot(knob, 12, NIGHT)
            canvas.dot(knob, 10 if focused else 8, ACCENT if focused else TEXT)

    def _move(self, position: int) -> None:
        self.position = max(min(position, self.stops - 1), 0)
        self._moved(self.position)
