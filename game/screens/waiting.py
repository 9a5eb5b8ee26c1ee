"""What the window shows while the player waits for a job."""

import pygame
from pygame import FRect

from game.jobs import Progress
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED

VEIL_ALPHA = 225


def in_words(progress: Progress, otherwise: str = "") -> str:
    """Such as "Finding the baseline: 40%"."""
    text = progress.text or otherwise
    return f"{text}…" if progress.share is None else f"{text}: {min(max(progress.share, 0), 1):.0%}"


def draw_bar(canvas: Canvas, box: FRect, share: float | None) -> None:
    """Empty while the share is not known."""
    canvas.panel(box, RAISED, 255, box.height / 2)
    if share is not None:
        filled = box.height + (box.width - box.height) * min(max(share, 0), 1)
        canvas.panel(FRect(box.topleft, (filled, box.height)), ACCENT, 255, box.height / 2)


class WaitingView:
    """Over a still of whatever the window showed last."""

    def __init__(self, surface: pygame.Surface, heading: str, way_out: tuple[str, str]) -> None:
        self._still = surface.copy()
        self._heading = heading
        self._way_out = way_out
        Canvas(self._still).veil(NIGHT, VEIL_ALPHA)

    def draw(self, surface: pygame.Surface, progress: Progress) -> None:
        if surface.size == self._still.size:
            surface.blit(self._still)
        else:
            surface.fill(NIGHT)
        canvas = Canvas(surface, centred=True)
        canvas.text(self._heading, (640, 330), 44, face=TITLE, anchor="center")
        if progress.text:
            draw_bar(canvas, FRect(440, 376, 400, 8), progress.share)
            canvas.text(in_words(progress), (640, 410), 17, MUTED, MEDIUM, "center")
        canvas.hints([self._way_out], (640, 690), backed=True)
