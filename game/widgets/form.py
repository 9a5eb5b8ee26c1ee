"""Controls laid out freely on a screen, all within reach of the arrow keys, Enter and the mouse."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import pygame
from pygame import FRect

from game.widgets.canvas import Canvas, Point
from game.widgets.menu import CONFIRM, DOWN, LEFT, RIGHT, UP, Action, Choice, Menu, cue

Direction = tuple[int, int]
Hints = tuple[tuple[str, str], ...]

_DIRECTIONS = {
    key: way for keys, way in ((UP, (0, -1)), (DOWN, (0, 1)), (LEFT, (-1, 0)), (RIGHT, (1, 0))) for key in keys
}
REPEAT_AFTER_S, REPEAT_EVERY_S = 0.35, 0.04


class Control(ABC):
    box: FRect

    @property
    def enabled(self) -> bool:
        return True

    @property
    def help(self) -> str:
        return ""

    @property
    def hints(self) -> Hints:
        return (("Arrows", "Move"), ("Enter", "Select"))

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        """An arrow key. False leaves it to move the focus."""
        return False

    @abstractmethod
    def confirm(self) -> None: ...

    def point(self, event: pygame.Event, at: Point, canvas: Canvas) -> None:  # noqa: B027 (optional)
        """A press of the left button, or a drag that began here."""

    def roll(self, steps: int) -> None:  # noqa: B027 (optional)
        """The mouse wheel; positive is down."""

    @abstractmethod
    def draw(self, canvas: Canvas, focused: bool) -> None: ...


class Button(Control):
    """A menu's item, on its own."""

    def __init__(self, item: Action | Choice, box: FRect, centred: bool = True) -> None:
        self.item, self.box, self._centred = item, box, centred

    @property
    def enabled(self) -> bool:
        return self.item.enabled

    @property
    def help(self) -> str:
        return self.item.help

    @property
    def hints(self) -> Hints:
        return (("Up / Down", "Move"), ("Left / Right", "Change")) if isinstance(self.item, Choice) else super().hints

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        if not (way[0] and isinstance(self.item, Choice)):
            return False
        if not repeated:
            self.item.step(way[0])
        return True

    def confirm(self) -> None:
        self.item.run()

    def roll(self, steps: int) -> None:
        self.nudge((steps, 0))

    def point(self, event: pygame.Event, at: Point, canvas: Canvas) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._menu(0).handle(event, canvas)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        self._menu(0 if focused else -1).draw(canvas)

    def _menu(self, focus: int) -> Menu:
        return Menu([self.item], self.box, focus, row=self._centred)


class Form:
    """An arrow moves the focus to the nearest control that way. If `in_order`, Up and Down follow the list."""

    def __init__(self, controls: Sequence[Control], focus: Control | None = None, in_order: bool = False) -> None:
        self.controls, self.focused, self._in_order = controls, focus or controls[0], in_order
        self._dragged: Control | None = None
        self._held: int | None = None
        self._repeat_in_s = 0.0

    def handle(self, event: pygame.Event, canvas: Canvas) -> None:
        if event.type == pygame.KEYDOWN:
            self._press(event.key)
        elif event.type == pygame.WINDOWFOCUSLOST or (event.type == pygame.KEYUP and event.key == self._held):
            self.release()
        elif event.type == pygame.MOUSEWHEEL:
            self.focused.roll(-event.y)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragged = None
        elif event.type == pygame.MOUSEMOTION or (event.type == pygame.MOUSEBUTTONDOWN and event.button == 1):
            at = canvas.units(event.pos)
            under = next((c for c in self.controls if c.enabled and c.box.collidepoint(at)), None)
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._dragged = under
            self.focused = self._dragged or under or self.focused
            if self._dragged:
                self._dragged.point(event, at, canvas)

    def release(self) -> None:
        """Forget the key and button that are down, as another screen will see them come up."""
        self._held = self._dragged = None

    def update(self, dt: float) -> None:
        if not self.focused.enabled:
            here = pygame.Vector2(self.focused.box.center)
            self.focused = min(self._others(), key=lambda c: here.distance_to(c.box.center), default=self.focused)
        self._repeat_in_s -= dt
        if self._held and self._repeat_in_s < 0:
            self._repeat_in_s = REPEAT_EVERY_S
            self.focused.nudge(_DIRECTIONS[self._held], repeated=True)

    def draw(self, canvas: Canvas) -> None:
        for control in self.controls:
            control.draw(canvas, control is self.focused)

    def _press(self, key: int) -> None:
        self.release()
        if key in CONFIRM and self.focused.enabled:
            cue("select")
            self.focused.confirm()
        elif way := _DIRECTIONS.get(key):
            cue("move")
            if self.focused.enabled and self.focused.nudge(way):
                self._held, self._repeat_in_s = key, REPEAT_AFTER_S
            else:
                self.focused = self._neighbour(way)

    def _others(self) -> list[Control]:
        return [control for control in self.controls if control.enabled and control is not self.focused]

    def _neighbour(self, way: Direction) -> Control:
        """Past the top or bottom, the focus comes round from the other end."""
        axis, sign, here = abs(way[1]), sum(way), self.focused.box
        if self._in_order and axis:
            at, count = self.controls.index(self.focused), len(self.controls)
            return min(self._others(), key=lambda c: sign * (self.controls.index(c) - at) % count, default=self.focused)

        def gap(box: FRect, along: int) -> float:
            return abs(box.center[along] - here.center[along]) - (box.size[along] + here.size[along]) / 2

        def effort(control: Control) -> tuple[bool, bool, float]:
            ahead, aside = sign * (control.box.center[axis] - here.center[axis]), gap(control.box, 1 - axis)
            return (
                axis == 1 and aside >= 0,
                ahead < 0,
                (gap(control.box, axis) if ahead > 0 else ahead) + 3 * max(aside, 0),
            )

        beyond = [control for control in self._others() if gap(control.box, axis) >= 0]
        beyond = [control for control in beyond if axis or not effort(control)[1]]
        return min(beyond, key=effort, default=self.focused)
