"""A scrolling list with columns, and one whose rows are ticked."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import pygame
from pygame import FRect

from game.widgets.canvas import BODY, BOLD, MEDIUM, Canvas, Face, Point
from game.widgets.form import Control, Direction, Hints
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED, RULE, TEXT

T = TypeVar("T")
ROW, HEAD = 32, 36


class Column(NamedTuple):
    heading: str
    x: float  # of its left edge, or of its right if it holds numbers
    width: float
    numbers: bool = False


def shortened(canvas: Canvas, text: str, size: float, face: Face, width: float, keep_end: bool = False) -> str:
    """Text that fits a width, with an ellipsis where it was cut."""
    count = len(text)
    shown = text
    while count > 1 and (wide := canvas.measure(shown, size, face)) > width:
        count = max(min(int(count * width / wide), count - 1), 1)
        shown = f"…{text[-count:]}" if keep_end else f"{text[:count]}…"
    return shown


class ListBox(Control, Generic[T]):
    """Enter, or a click on the selected row, chooses it."""

    def __init__(
        self,
        box: FRect,
        columns: Sequence[Column],
        cells: Callable[[T], Sequence[str]],
        chosen: Callable[[T], object],
        use: str,
    ) -> None:
        self.box, self._columns, self._cells, self._chosen, self._use = box, columns, cells, chosen, use
        self.rows: Sequence[T] = ()
        self.index, self._top, self.empty = 0, 0, ""
        self._visible = int((box.height - HEAD - 6) // ROW)

    @property
    def selected(self) -> T | None:
        return self.rows[self.index] if self.rows else None

    @property
    def hints(self) -> Hints:
        return (("Arrows", "Move"), ("Enter", self._use))

    def fill(self, rows: Sequence[T], index: int = 0) -> None:
        self.rows = rows
        self._select(index)

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        before = self.index
        self.roll(way[1])
        return self.index != before

    def roll(self, steps: int) -> None:
        self._select(self.index + steps)

    def confirm(self) -> None:
        if self.rows:
            self._chosen(self.rows[self.index])

    def point(self, event: pygame.Event, at: Point, canvas: Canvas) -> None:
        row = int((at[1] - self.box.top - HEAD) // ROW)
        if event.type == pygame.MOUSEBUTTONDOWN and 0 <= row < min(self._visible, len(self.rows)):
            self._click(self._top + row)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        canvas.panel(box)
        for column in self._columns:
            at = box.left + column.x, box.top + HEAD / 2 + 2
            canvas.text(column.heading.upper(), at, 12, MUTED, BOLD, "midright" if column.numbers else "midleft")
        for place, row in enumerate(self.rows[self._top : self._top + self._visible]):
            line = FRect(box.left + 6, box.top + HEAD + ROW * place, box.width - 20, ROW)
            selected = self._top + place == self.index
            if selected and (focused or self._shows_selection):
                canvas.panel(line, ACCENT if focused else RAISED, 255, 6)
            self._draw_row(canvas, line, row, selected and focused)
        if not self.rows:
            canvas.text(self.empty, box.center, 16, TEXT if focused else MUTED, anchor="center", wrap=box.width - 60)
        elif len(self.rows) > self._visible:
            each = ROW * self._visible / len(self.rows)
            thumb = FRect(box.right - 9, box.top + HEAD + each * self._top, 4, max(each * self._visible, 4))
            canvas.panel(thumb, RULE, 255, 2)

    _shows_selection = True

    def _click(self, index: int) -> None:
        self.confirm() if index == self.index else self._select(index)

    def _select(self, index: int) -> None:
        self.index = max(min(index, len(self.rows) - 1), 0)
        self._top = max(min(self._top, self.index, len(self.rows) - self._visible), self.index - self._visible + 1, 0)

    def _draw_row(self, canvas: Canvas, line: FRect, row: T, lit: bool) -> None:
        for number, (column, cell) in enumerate(zip(self._columns, self._cells(row), strict=True)):
            face = BODY if number else MEDIUM
            ink = NIGHT if lit else TEXT if column.numbers or not number else MUTED
            text, at = shortened(canvas, cell, 15, face, column.width), (self.box.left + column.x, line.centery)
            canvas.text(text, at, 15, ink, face, "midright" if column.numbers else "midleft")


class CheckList(ListBox[str | None]):
    """Its first row, None, ticks or clears all the others."""

    _shows_selection = False

    def __init__(self, box: FRect, heading: str, names: Sequence[str], show: Callable[[str], str], ticked: str) -> None:
        columns = [Column(heading, 46, box.width - 70)]
        super().__init__(box, columns, lambda name: ["All" if name is None else show(name)], self._toggle, "Tick")
        self._names, self.ticked = list(names), [name for name in names if name == ticked]
        self.fill([None, *names])

    def _toggle(self, row: str | None) -> None:
        ticked = set(self.ticked) ^ {row} if row else set() if self.ticked == self._names else set(self._names)
        self.ticked = [name for name in self._names if name in ticked]

    def _click(self, index: int) -> None:
        self._select(index)
        self.confirm()

    def _draw_row(self, canvas: Canvas, line: FRect, row: str | None, lit: bool) -> None:
        super()._draw_row(canvas, line, row, lit)
        x, y = line.left + 20, line.centery
        ticked = row in self.ticked or self.ticked == self._names
        canvas.panel(FRect(x - 9, y - 9, 18, 18), NIGHT if lit else ACCENT if ticked else RULE, 255, 4)
        if ticked:
            canvas.line([(x - 5, y), (x - 2, y + 4), (x + 4, y - 5)], ACCENT if lit else NIGHT, 2)
