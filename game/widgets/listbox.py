"""A scrolling list with columns, and ones whose rows are ticked."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from pygame import FRect

from game.fonts import Face
from game.widgets.canvas import BODY, BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED, RULE, TEXT, Colour

T = TypeVar("T")
HEADING_HEIGHT = 36
TICK_WIDTH = 44


class Column(NamedTuple):
    heading: str
    x: float  # the x of its left edge, or of its right edge if it holds numbers
    width: float
    numbers: bool = False

    @property
    def anchor(self) -> str:
        return "midright" if self.numbers else "midleft"


def shortened(canvas: Canvas, text: str, size: float, face: Face, width: float, keep_end: bool = False) -> str:
    """Text that fits a width, with an ellipsis where it was cut."""
    count = len(text)
    shown = text
    while count > 1 and canvas.measure(shown, size, face) > width:
        fitting = int(count * width / canvas.measure(shown, size, face))
        count = max(min(fitting, count - 1), 1)
        shown = f"…{text[-count:]}" if keep_end else f"{text[:count]}…"
    return shown


class ListBox(Control, Generic[T]):
    """Enter, or a click on the selected row, chooses it. `use` is the hint's word for that."""

    always_shows_selection = True
    row_height: float = 32

    def __init__(
        self,
        box: FRect,
        columns: Sequence[Column],
        cells: Callable[[T], Sequence[str]],
        chosen: Callable[[T], object],
        use: str,
    ) -> None:
        self.box = box
        self.hints = (("Arrows", "Move"), ("Enter", use))
        self.rows: Sequence[T] = ()
        self.index = 0
        self.empty = ""
        """The text that is shown while there are no rows."""
        self.colour_of: Callable[[T], Colour] | None = None
        """Gives the colour of a mark before each row's first cell."""
        self._columns = columns
        self._cells = cells
        self._chosen = chosen
        self._first_shown = 0
        self._most_shown = int((box.height - HEADING_HEIGHT - 6) // self.row_height)

    @property
    def selected(self) -> T | None:
        return self.rows[self.index] if self.rows else None

    def fill(self, rows: Sequence[T], index: int = 0) -> None:
        self.rows = rows
        self._select(index)

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        before = self.index
        self._select(self.index + way[1])
        return self.index != before

    def roll(self, steps: int) -> bool:
        self._select(self.index + steps)
        return False

    def confirm(self) -> None:
        if self.rows:
            self._chosen(self.rows[self.index])

    def click(self, at: Point) -> bool:
        index = self._row_at(at)
        if index == self.index:
            self.confirm()
        elif index is not None:
            self._select(index)
        return False

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        canvas.panel(box)
        for column in self._columns:
            at = box.left + column.x, box.top + HEADING_HEIGHT / 2 + 2
            canvas.text(column.heading.upper(), at, 12, MUTED, BOLD, column.anchor)
        for place, row in enumerate(self.rows[self._first_shown : self._first_shown + self._most_shown]):
            top = box.top + HEADING_HEIGHT + self.row_height * place
            line = FRect(box.left + 6, top, box.width - 20, self.row_height)
            selected = self._first_shown + place == self.index
            if selected and (focused or self.always_shows_selection):
                canvas.panel(line, ACCENT if focused else RAISED, 255, 6)
            self._draw_row(canvas, line, row, selected and focused)
        if not self.rows:
            canvas.text(self.empty, box.center, 16, TEXT if focused else MUTED, anchor="center", wrap=box.width - 60)
        elif len(self.rows) > self._most_shown:
            self._draw_scroll_bar(canvas)

    def _row_at(self, at: Point) -> int | None:
        place = int((at[1] - self.box.top - HEADING_HEIGHT) // self.row_height)
        return self._first_shown + place if 0 <= place < min(self._most_shown, len(self.rows)) else None

    def _select(self, index: int) -> None:
        """Scroll no further than it takes to show the row, and never past the last."""
        self.index = max(min(index, len(self.rows) - 1), 0)
        latest = min(self.index, len(self.rows) - self._most_shown)
        earliest = max(self.index - self._most_shown + 1, 0)
        self._first_shown = max(min(self._first_shown, latest), earliest)

    def _draw_scroll_bar(self, canvas: Canvas) -> None:
        per_row = self.row_height * self._most_shown / len(self.rows)
        top = self.box.top + HEADING_HEIGHT + per_row * self._first_shown
        canvas.panel(FRect(self.box.right - 9, top, 4, max(per_row * self._most_shown, 4)), RULE, 255, 2)

    def _draw_row(self, canvas: Canvas, line: FRect, row: T, lit: bool) -> None:
        if self.colour_of:
            mark = FRect(self.box.left + self._columns[0].x - 12, line.centery - 9, 5, 18)
            canvas.panel(mark.inflate(2, 2), NIGHT, 255, 3)
            canvas.panel(mark, self.colour_of(row), 255, 2)
        for number, (column, cell) in enumerate(zip(self._columns, self._cells(row), strict=True)):
            is_first = number == 0
            face = MEDIUM if is_first else BODY
            ink = TEXT if is_first or column.numbers else MUTED
            text = shortened(canvas, cell, 15, face, column.width)
            canvas.text(text, (self.box.left + column.x, line.centery), 15, NIGHT if lit else ink, face, column.anchor)


class TickList(ListBox[T]):
    """Space, or a click on a row's box, ticks or clears it. Without `chosen`, so do Enter and any other click."""

    def __init__(
        self,
        box: FRect,
        columns: Sequence[Column],
        cells: Callable[[T], Sequence[str]],
        is_ticked: Callable[[T], bool],
        toggle: Callable[[T], object],
        chosen: Callable[[T], object] | None = None,
        use: str = "Tick",
    ) -> None:
        super().__init__(box, columns, cells, chosen or toggle, use)
        self._is_ticked = is_ticked
        self._toggle = toggle
        self._only_ticks = chosen is None
        if chosen:
            self.hints = (*self.hints, ("Space", "Tick"))

    def tick(self) -> None:
        if self.rows:
            self._toggle(self.rows[self.index])

    def click(self, at: Point) -> bool:
        index = self._row_at(at)
        if index is None or not (self._only_ticks or at[0] < self.box.left + TICK_WIDTH):
            return super().click(at)
        self._select(index)
        self._toggle(self.rows[index])
        return True

    def _draw_row(self, canvas: Canvas, line: FRect, row: T, lit: bool) -> None:
        super()._draw_row(canvas, line, row, lit)
        x, y = line.left + 20, line.centery
        ticked = self._is_ticked(row)
        square = ACCENT if ticked else RULE
        canvas.panel(FRect(x - 9, y - 9, 18, 18), NIGHT if lit else square, 255, 4)
        if ticked:
            canvas.line([(x - 5, y), (x - 2, y + 4), (x + 4, y - 5)], ACCENT if lit else NIGHT, 2)


class CheckList(TickList[str | None]):
    """A list that keeps its own ticks. Its first row, None, ticks or clears all the others."""

    always_shows_selection = False

    def __init__(self, box: FRect, heading: str, names: Sequence[str], show: Callable[[str], str], ticked: str) -> None:
        columns = [Column(heading, 46, box.width - 70)]
        super().__init__(box, columns, lambda name: ["All" if name is None else show(name)], self._has, self._change)
        self._names = list(names)
        self.ticked = [name for name in names if name == ticked]
        self.fill([None, *names])

    def _has(self, row: str | None) -> bool:
        return self.ticked == self._names if row is None else row in self.ticked

    def _change(self, row: str | None) -> None:
        if row is None:
            self.ticked = [] if self._has(None) else list(self._names)
        else:
            ticked = set(self.ticked) ^ {row}
            self.ticked = [name for name in self._names if name in ticked]
