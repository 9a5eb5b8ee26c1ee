"""What the editor's tabs have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect

from game.screens.editor.controls import Row
from game.widgets.canvas import Canvas
from game.widgets.control import Hints

if TYPE_CHECKING:
    from game.screens.editor.editor import EditorScreen

VIEW_HINTS = (("Wheel", "Zoom"), ("Right drag", "Pan"))


class Tool(ABC):
    """Places are complex numbers, in metres. By default a tool does nothing on the map."""

    name: str

    def __init__(self, editor: EditorScreen) -> None:
        self.editor, self.document, self.board = editor, editor.document, editor.board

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
        gaps = np.abs(places - at)
        return int(gaps.argmin()) if len(places) and gaps.min() <= self.board.reach_m else None

    def select(self, at: complex) -> bool:
        return False

    def deselect(self) -> bool:
        """True if anything was selected."""
        return False

    def grab(self, at: complex) -> bool:
        """The left button went down. True takes the drag that may follow."""
        return self.select(at)

    def drag(self, at: complex, by: complex) -> None:
        self.shift(by)

    def shift(self, by: complex) -> bool:
        """Move what is selected; false if nothing is."""
        return False

    def click(self, at: complex) -> None:
        """On open ground."""
        self.deselect()

    def drop(self, at: complex, moved: bool) -> None:  # noqa: B027 (optional)
        """The left button came up after a `grab`."""

    def confirm(self) -> None:  # noqa: B027 (optional)
        """Enter, on the map."""

    def delete(self) -> None:  # noqa: B027 (optional)
        """Remove what is selected."""

    def draw(self, canvas: Canvas) -> None:  # noqa: B027 (optional)
        """Over the map."""

    def draw_below(self, canvas: Canvas, box: FRect) -> None:  # noqa: B027 (optional)
        """In what is left of the panel under the rows."""
