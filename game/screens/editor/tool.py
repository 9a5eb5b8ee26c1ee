"""What the editor's tabs have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from game.screens.editor.controls import Row
from game.screens.editor.workbench import Workbench
from game.widgets.canvas import Canvas
from game.widgets.control import Hints
from tracks.points import positions


class Tool(ABC):
    """One tab. Places are complex numbers, in metres. By default a tool has nothing on the map to select."""

    name: str

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.document = bench.document
        self.board = bench.board
        self._selected: list[int] = []

    @property
    def items(self) -> Sequence[object]:
        """The points, things or waypoints that the player can select on the map."""
        return ()

    @property
    def places(self) -> np.ndarray:
        """Where each of the `items` is."""
        return positions(self.items)

    @property
    def selected(self) -> list[int]:
        """The indices of the selected items, less any that an undo has taken away."""
        count = len(self.items)
        return [i for i in self._selected if i < count]

    @property
    def hints(self) -> Hints:
        return ()

    @property
    def advice(self) -> str:
        """A line at the top of the map."""
        return ""

    @abstractmethod
    def rows(self) -> list[Row]: ...

    def index_at(self, at: complex) -> int | None:
        """The index of the nearest item, if it is within the pointer's reach."""
        distances_m = np.abs(self.places - at)
        return int(distances_m.argmin()) if len(distances_m) and distances_m.min() <= self.board.reach_m else None

    def select(self, at: complex) -> bool:
        """True if there was something to select."""
        index = self.index_at(at)
        if index is not None:
            self._select_item(index)
        return index is not None

    def _select_item(self, index: int) -> None:
        self._selected = [index]

    def deselect(self) -> bool:
        """True if anything was selected."""
        had_any = bool(self.selected)
        self._selected = []
        return had_any

    def grab(self, at: complex) -> bool:
        """The left button went down. True takes the drag that may follow."""
        return self.select(at)

    def drag(self, at: complex, by: complex) -> None:
        """The pointer moved `by` this much since a `grab`, or since the last `drag`."""
        self.shift(by)

    def shift(self, by: complex) -> bool:
        """Move what is selected; false if nothing is."""
        return False

    def click(self, at: complex) -> None:
        """The left button was clicked on open ground."""
        self.deselect()

    def confirm(self) -> None:  # noqa: B027 (optional)
        """Enter was pressed while the map had the focus."""

    def delete(self) -> None:  # noqa: B027 (optional)
        """Remove what is selected."""

    def draw(self, canvas: Canvas) -> None:  # noqa: B027 (optional)
        """Draw over the map."""

    def draw_below(self, canvas: Canvas, box: FRect) -> None:  # noqa: B027 (optional)
        """Draw in what is left of the panel, under the rows."""
