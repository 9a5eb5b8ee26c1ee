"""What the editor's tabs have in common."""

from abc import ABC, abstractmethod

import numpy as np
from pygame import FRect

from game.screens.editor.controls import Row
from game.screens.editor.workbench import Workbench
from game.widgets.canvas import Canvas
from game.widgets.control import Hints


class Tool(ABC):
    """Places are complex numbers, in metres. By default a tool does nothing on the map."""

    name: str

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.document = bench.document
        self.board = bench.board

    @property
    def hints(self) -> Hints:
        return ()

    @property
    def advice(self) -> str:
        """A line at the top of the map."""
        return ""

    @abstractmethod
    def rows(self) -> list[Row]: ...

    def nearest(self, places: np.ndarray, at: complex) -> int | None:
        """The one within the pointer's reach, if any."""
        distances_m = np.abs(places - at)
        return int(distances_m.argmin()) if len(places) and distances_m.min() <= self.board.reach_m else None

    def select(self, at: complex) -> bool:
        """True if there was something to select."""
        return False

    def deselect(self) -> bool:
        """True if anything was selected."""
        return False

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
        """On open ground."""
        self.deselect()

    def confirm(self) -> None:  # noqa: B027 (optional)
        """Enter, on the map."""

    def delete(self) -> None:  # noqa: B027 (optional)
        """Remove what is selected."""

    def draw(self, canvas: Canvas) -> None:  # noqa: B027 (optional)
        """Over the map."""

    def draw_below(self, canvas: Canvas, box: FRect) -> None:  # noqa: B027 (optional)
        """In what is left of the panel under the rows."""
