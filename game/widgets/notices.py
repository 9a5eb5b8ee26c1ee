"""Messages across the top of any screen, one after another."""

from collections import deque
from typing import NamedTuple

from pygame import FRect

from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import RAISED, WARNING

WARNING_S = 9.0
NEWS_S = 3.0
LONGEST_FRAME_S = 0.1
"""A frame counts for no more than this, so that a stall does not use up a notice's time unseen."""
MOST_WAITING = 8
MOST_CHARACTERS = 420
"""A longer notice loses its middle."""


class Notice(NamedTuple):
    text: str
    warning: bool


class Notices:
    def __init__(self) -> None:
        self._waiting: deque[Notice] = deque(maxlen=MOST_WAITING)
        self._shown_s = 0.0

    @property
    def text(self) -> str:
        return self._waiting[0].text if self._waiting else ""

    def add(self, text: str, warning: bool) -> None:
        """Safe from any thread."""
        notice = Notice(text, warning)
        if notice not in tuple(self._waiting):  # a copy, as another thread may be adding one
            self._waiting.append(notice)

    def update(self, dt: float) -> None:
        if self._waiting:
            self._shown_s += min(dt, LONGEST_FRAME_S)
            if self._shown_s > (WARNING_S if self._waiting[0].warning else NEWS_S):
                self._waiting.popleft()
                self._shown_s = 0.0

    def draw(self, canvas: Canvas, top: float) -> None:
        text, warning = self._waiting[0]
        if len(text) > MOST_CHARACTERS:
            text = f"{text[: MOST_CHARACTERS // 2]} … {text[-MOST_CHARACTERS // 2 :]}"
        width, height = canvas.extent(text, 15, MEDIUM, wrap=760)
        box = FRect((canvas.width - width) / 2 - 18, top, width + 36, height + 20)
        canvas.panel(box, WARNING if warning else RAISED, 250)
        canvas.text(text, box.center, 15, face=MEDIUM, anchor="center", wrap=760)
