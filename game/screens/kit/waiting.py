"""What the window shows while the player waits for a job."""

import pygame
from pygame import FRect

from game.jobs import Progress
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.palette import MUTED, NIGHT

ABOUT_BASELINE = "The baseline is a plain lap along the centre line. It is found once for each track and car."


def in_words(progress: Progress, otherwise: str = "") -> str:
    """A job's progress as text, such as "Finding the baseline: 40%"."""
    text = progress.text or otherwise
    return f"{text}…" if progress.share is None else f"{text}: {min(max(progress.share, 0), 1):.0%}"


def draw_waiting(surface: pygame.Surface, heading: str, progress: Progress, way_out: tuple[str, str]) -> None:
    surface.fill(NIGHT)
    canvas = Canvas(surface, centred=True)
    canvas.text(heading, (640, 330), 44, face=TITLE, anchor="center")
    if progress.text:
        canvas.bar(FRect(440, 376, 400, 8), progress.share)
        canvas.text(in_words(progress), (640, 410), 17, face=MEDIUM, anchor="center")
    if "baseline" in progress.text:
        canvas.text(ABOUT_BASELINE, (640, 440), 15, MUTED, anchor="center")
    canvas.hints([way_out], (640, 690), backed=True)
