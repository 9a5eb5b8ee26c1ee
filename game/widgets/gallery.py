"""A grid of pictures to pick from, a page at a time."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from pygame import FRect

from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, RULE, TEXT

T = TypeVar("T")
COLUMNS, ROWS = 3, 2
PER_PAGE = COLUMNS * ROWS
TILE_GAP = 10
FRAME = 5
"""The width of a tile's border round its picture."""
CAPTION_HEIGHT = 42
ARROW_WIDTH = 52
"""The width of the strips to the left and right of the tiles, where a click turns the page."""


class Caption(NamedTuple):
    name: str
    note: str


class Gallery(Control, Generic[T]):
    """Moving off the left or the right edge turns the page, and so do the wheel and the arrows beside the tiles.

    `draw_picture` is given an item, its place on the page, and the box for its picture.
    """

    hints = (("Arrows", "Move"), ("Enter", "Choose"))

    def __init__(
        self,
        tiles: FRect,
        items: Sequence[T],
        caption: Callable[[T], Caption],
        draw_picture: Callable[[Canvas, T, int, FRect], object],
        chosen: Callable[[T], object],
    ) -> None:
        self.box = tiles.inflate(2 * ARROW_WIDTH, 0)
        self.items = items
        self.index = 0
        self._tiles = tiles
        self._caption = caption
        self._draw_picture = draw_picture
        self._chosen = chosen

    @property
    def selected(self) -> T:
        return self.items[self.index]

    @property
    def page(self) -> int:
        return self.index // PER_PAGE

    @property
    def pages(self) -> int:
        return math.ceil(len(self.items) / PER_PAGE)

    @property
    def shown(self) -> range:
        """The indices of the items on this page."""
        return range(len(self.items))[self.page * PER_PAGE :][:PER_PAGE]

    def tile(self, index: int) -> FRect:
        row, column = divmod(index % PER_PAGE, COLUMNS)
        across, down = (self._tiles.width + TILE_GAP) / COLUMNS, (self._tiles.height + TILE_GAP) / ROWS
        left, top = self._tiles.left + column * across, self._tiles.top + row * down
        return FRect(left, top, across - TILE_GAP, down - TILE_GAP)

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, down = way
        row, column = divmod(self.index % PER_PAGE, COLUMNS)
        if repeated:
            return False
        if down:
            if not 0 <= row + down < math.ceil(len(self.shown) / COLUMNS):
                return False
            self._select(self.index + down * COLUMNS)
        elif 0 <= column + across < COLUMNS and self.index + across in self.shown:
            self.index += across
        else:
            self._turn(across, row * COLUMNS + (0 if across > 0 else COLUMNS - 1))
        return True

    def roll(self, steps: int) -> bool:
        self._turn(1 if steps > 0 else -1, self.index % PER_PAGE)
        return self.pages > 1

    def confirm(self) -> None:
        self._chosen(self.selected)

    def point(self, at: Point) -> bool:
        before = self.index
        self.index = next((index for index in self.shown if self.tile(index).collidepoint(at)), before)
        return self.index != before

    def click(self, at: Point) -> bool:
        if not self._tiles.collidepoint(at):
            return self.roll(1 if at[0] > self.box.centerx else -1)
        self.point(at)
        is_on_a_tile = self.tile(self.index).collidepoint(at)
        if is_on_a_tile:
            self.confirm()
        return is_on_a_tile

    def draw(self, canvas: Canvas, focused: bool) -> None:
        for index in self.shown:
            self._draw_tile(canvas, index, focused)
        if self.pages > 1:
            self._draw_paging(canvas)

    def _select(self, index: int) -> None:
        self.index = min(index, len(self.items) - 1)

    def _turn(self, step: int, place: int) -> None:
        """Go to a place on the next page or the one before. The first page follows the last."""
        self._select((self.page + step) % self.pages * PER_PAGE + place)

    def _draw_tile(self, canvas: Canvas, index: int, focused: bool) -> None:
        box = self.tile(index)
        is_selected = index == self.index
        lit = is_selected and focused
        canvas.panel(box, ACCENT if lit else RULE if is_selected else PANEL, 255, 12)
        picture = FRect(box.left + FRAME, box.top + FRAME, box.width - 2 * FRAME, box.height - FRAME - CAPTION_HEIGHT)
        canvas.panel(picture, RAISED, 255, 8)
        self._draw_picture(canvas, self.items[index], index % PER_PAGE, picture)
        name, note = self._caption(self.items[index])
        y = box.bottom - CAPTION_HEIGHT / 2
        noted = canvas.text(note, (box.right - 16, y), 15, NIGHT if lit else MUTED, MEDIUM, "midright")
        canvas.text(name.upper(), (box.left + 16, y), 21, NIGHT if lit else TEXT, TITLE, fit=noted.left - box.left - 30)

    def _draw_paging(self, canvas: Canvas) -> None:
        tiles = self._tiles
        for way, edge in ((-1, tiles.left), (1, tiles.right)):
            middle = edge + way * (ARROW_WIDTH / 2 + 3), tiles.centery
            canvas.panel(FRect(0, 0, 36, 72).move_to(center=middle))
            canvas.chevron(middle, way, TEXT)
        plate = FRect(0, 0, 140, 36).move_to(bottomright=(tiles.right, tiles.top - 30))
        canvas.panel(plate, radius=8)
        canvas.text(f"Page {self.page + 1} of {self.pages}", plate.center, 16, face=BOLD, anchor="center")
