"""A screen's controls, all within reach of the arrow keys, Enter and the mouse. A gamepad arrives as keys."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import FRect

from game.input.keys import key_name
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas, Point
from game.widgets.control import DOWN, LEFT, RIGHT, UP, Control, Direction, Hints, direction_of, is_confirm

GAP = 7
"""Layout units between neighbouring controls."""
REPEAT_AFTER_S = 0.35
REPEAT_EVERY_S = 0.04
SIDEWAYS_COST = 3
"""To an arrow, a control that lies one unit to the side is as far as one that lies this many ahead."""
MENU_CUE = pygame.event.custom_type()
"""Posted for the sake of sound. Its `name` is "move", "select" or "back"."""


def cue(name: str) -> None:
    pygame.event.post(pygame.Event(MENU_CUE, name=name))


def is_click(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def is_back(event: pygame.Event) -> bool:
    """Esc, or the right mouse button."""
    if event.type == pygame.MOUSEBUTTONDOWN:
        return event.button == pygame.BUTTON_RIGHT
    return event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE


def shared_width(total: float, count: int) -> float:
    """The width of each of `count` controls that fill a row, with gaps between them."""
    return (total + GAP) / count - GAP


def grid(items: Sequence[Control], first: FRect, columns: int = 1) -> list[Control]:
    """Place controls row by row, each in a box of the size of `first`."""
    for index, item in enumerate(items):
        _place(item, _cell(first, *divmod(index, columns)), side_by_side=columns > 1)
    return list(items)


def _cell(first: FRect, row: int, column: int) -> FRect:
    return first.move(column * (first.width + GAP), row * (first.height + GAP))


def _place(item: Control, box: FRect, side_by_side: bool) -> None:
    if isinstance(item, Action):
        item.at(box, centred=side_by_side)
    else:
        item.at(box)


class Menu:
    """Controls, of which the one at index `focus` has the focus.

    Given `first`, the box of the first item, the others follow below it, or to its right in a `row`, and the arrows
    go round them in order. Without it, each control keeps its own box, and an arrow moves the focus to the nearest
    one that way; if `in_order`, Up and Down go round the list all the same.
    """

    def __init__(
        self,
        items: Sequence[Control],
        first: FRect | None = None,
        focus: int = 0,
        row: bool = False,
        in_order: bool = False,
    ) -> None:
        self.items = items
        self.focus = focus
        self._first = first
        self._row = row
        self._list_steps: dict[Direction, int] = {}
        if row:
            self._list_steps = {LEFT: -1, RIGHT: 1}
        elif in_order or first is not None:
            self._list_steps = {UP: -1, DOWN: 1}
        self._dragged: Control | None = None
        self._held: tuple[str, Callable[[], object]] | None = None  # the key that repeats, and what it does
        self._repeat_in_s = 0.0
        self._lay_out()

    @property
    def focused(self) -> Control:
        return self.items[self.focus]

    @focused.setter
    def focused(self, control: Control) -> None:
        self.focus = self.items.index(control)

    @property
    def hints(self) -> Hints:
        """The focused control's hints. In a row or a column, the first hint says which arrows move along it."""
        if self._first is None:
            return self.focused.hints
        moving = ("Left / Right" if self._row else "Up / Down", "Move")
        return (moving, *self.focused.hints[1:]) if len(self.items) > 1 else self.focused.hints[1:]

    def offer(self, items: Sequence[Control]) -> None:
        """Change the controls. The focus stays on its control, or goes to the first if that has gone."""
        focused = self.focused
        self.items = items
        self.focus = items.index(focused) if focused in items else 0
        self._lay_out()

    def box(self, index: int) -> FRect:
        if self._first is None:
            return self.items[index].box
        return _cell(self._first, 0, index) if self._row else _cell(self._first, index, 0)

    def handle(self, event: pygame.Event, canvas: Canvas) -> None:
        if event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type in (pygame.TEXTINPUT, pygame.TEXTEDITING):
            self._offer(event)
        elif event.type == pygame.KEYUP and self._held and key_name(event) == self._held[0]:
            self._held = None
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.release()
        elif event.type == pygame.MOUSEMOTION:
            self._point(canvas.units(event.pos))
        elif is_click(event):
            self._click(canvas.units(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragged = None
        elif event.type == pygame.MOUSEWHEEL and event.y:
            self._roll(-event.y)

    def release(self) -> None:
        """Forget the key and button that are down, as another screen will see them come up."""
        self._held = None
        self._dragged = None

    def update(self, dt: float) -> None:
        """Repeat a held key, and move the focus off a disabled control. A menu that needs neither can do without."""
        if not self.focused.enabled:
            here = pygame.Vector2(self.box(self.focus).center)
            self.focus = min(self._others(), key=lambda i: here.distance_to(self.box(i).center), default=self.focus)
        self._repeat_in_s -= dt
        if self._held and self._repeat_in_s < 0:
            self._repeat_in_s = REPEAT_EVERY_S
            self._held[1]()

    def draw(self, canvas: Canvas) -> None:
        self._lay_out()
        for index, item in enumerate(self.items):
            item.draw(canvas, index == self.focus)

    def neighbour(self, way: Direction) -> int:
        """The index to which an arrow moves the focus. It is the focus itself if there is nowhere to go."""
        if step := self._list_steps.get(way):
            return min(self._others(), key=lambda i: step * (i - self.focus) % len(self.items), default=self.focus)
        here = self.box(self.focus)
        efforts = {i: effort for i in self._others() if (effort := _effort(here, self.box(i), way))}
        return min(efforts, key=lambda i: efforts[i], default=self.focus)

    def _lay_out(self) -> None:
        """Done before each use of the boxes, as a screen may change `items` at any time."""
        if self._first is not None:
            for index, item in enumerate(self.items):
                _place(item, self.box(index), side_by_side=self._row)

    def _others(self) -> list[int]:
        return [index for index, item in enumerate(self.items) if item.enabled and index != self.focus]

    def _move_focus(self, index: int) -> None:
        if index != self.focus:
            self.focus = index
            cue("move")

    def _offer(self, event: pygame.Event) -> bool:
        """Whether a control took the event, wherever the focus is."""
        return any(item.handle(event) for item in self.items)

    def _press(self, event: pygame.Event) -> None:
        self.release()
        self._repeat_in_s = REPEAT_AFTER_S
        control = self.focused
        if self._offer(event):
            self._held = None if is_confirm(event) else (key_name(event), partial(self._offer, event))
        elif is_confirm(event) and control.enabled:
            cue(control.sound)
            control.confirm()
        elif event.key == pygame.K_SPACE and control.enabled:
            control.tick()
        elif way := direction_of(event):
            along_row = self._row and way in self._list_steps  # else a choice would trap the focus
            if control.enabled and not along_row and control.nudge(way):
                cue("move")
                self._held = key_name(event), lambda: self.focused.nudge(way, repeated=True)
            else:
                self._move_focus(self.neighbour(way))

    def _roll(self, steps: int) -> None:
        if self.focused.enabled and self.focused.roll(steps):
            cue("move")

    def _focus_at(self, at: Point) -> Control | None:
        """Give the focus to the control at a point, if there is one, and return it."""
        self._lay_out()
        for index, item in enumerate(self.items):
            if item.enabled and item.box.collidepoint(at):
                self._move_focus(index)
                return item
        return None

    def _point(self, at: Point) -> None:
        if self._dragged:
            self._dragged.drag(at)
        elif (control := self._focus_at(at)) and control.point(at):
            cue("move")

    def _click(self, at: Point) -> None:
        self._dragged = None
        control = self._focus_at(at)
        if control and control.draggable:
            self._dragged = control
            control.drag(at)
        elif control and control.click(at):
            cue(control.sound)


def _gap(one: FRect, other: FRect, axis: int) -> float:
    """The space between two boxes along an axis. It is negative where they overlap."""
    return abs(one.center[axis] - other.center[axis]) - (one.size[axis] + other.size[axis]) / 2


def _effort(here: FRect, there: FRect, way: Direction) -> tuple[bool, bool, float] | None:
    """How far a box is for an arrow, to be sorted by; None if the arrow cannot lead there.

    Up and Down keep to their column if they can, and come round from its other end. Left and Right stop at the edge.
    """
    vertical = way in (UP, DOWN)
    along, across = (1, 0) if vertical else (0, 1)
    ahead = way[along] * (there.center[along] - here.center[along])
    behind = ahead < 0
    if _gap(here, there, along) < 0 or (behind and not vertical):
        return None
    aside = _gap(here, there, across)
    leaves_column = vertical and aside >= 0
    distance = ahead if behind else _gap(here, there, along)
    return leaves_column, behind, distance + SIDEWAYS_COST * max(aside, 0)
