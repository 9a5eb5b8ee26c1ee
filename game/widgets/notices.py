"""Messages across the top of any screen, one after another."""

from collections import deque

from pygame import FRect

from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import RAISED, WARNING

WARNING_S, NEWS_S = 9.0, 3.0
MOST_CHARACTERS = 420


class Notices:
    def __init__(self) -> None:
        self._waiting: deque[tuple[str, bool]] = deque(maxlen=8)
        self._shown_s = 0.0

    @property
    def text(self) -> str:
        return self._waiting[0][0] if self._waiting else ""

    def add(self, text: str, warning: bool) -> None:
        """Safe from any thread."""
        if text and (text, warning) not in tuple(self._waiting):
            self._waiting.append((text, warning))

    def update(self, dt: float) -> None:
        if self._waiting:
            self._shown_s += min(dt, 0.1)
            if self._shown_s > (WARNING_S if self._waiting[0][1] else NEWS_S):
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
