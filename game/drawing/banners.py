"""The start lights and the banners, and the places on the screen where they may go."""

import math
from collections.abc import Callable

from pygame import FRect

from game.drawing.hud import EDGE, hints_place
from game.race.race import COUNTDOWN_S
from game.widgets.canvas import MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, NIGHT, PANEL, RAISED, TEXT, WARNING

GREEN_LIGHTS_S = 1.0
_MESSAGE_TOP = 84  # under the overlay's card
_LEAST_BANNER_ROOM = 520

FindBox = Callable[[Canvas, Point], FRect]
"""Finds a box of a size for a message."""


def message_boxes(canvas: Canvas, size: Point) -> list[FRect]:
    """The places for the lights or a banner, the best first: at the top, over the hints, and at the left."""
    box = FRect((0, 0), size)
    hints_x, hints_y = hints_place(canvas)
    return [
        box.move_to(midtop=(canvas.width / 2, _MESSAGE_TOP)),
        box.move_to(midbottom=(hints_x, hints_y - 25)),
        box.move_to(topleft=(EDGE, canvas.height * 0.54)),
    ]


def call_out_boxes(canvas: Canvas, size: Point) -> list[FRect]:
    """The places for a call-out, the best first: the middle of the top, of the bottom, and of each side."""
    box = FRect((0, 0), size)
    middle, bottom = canvas.width / 2, canvas.height - EDGE
    return [
        box.move_to(midtop=(middle, _MESSAGE_TOP)),
        box.move_to(midbottom=(middle, bottom - 46)),
        box.move_to(topleft=(EDGE, canvas.height * 0.42)),
        box.move_to(topright=(canvas.width - EDGE, canvas.height * 0.42)),
    ]


def _at_the_top(canvas: Canvas, size: Point) -> FRect:
    return message_boxes(canvas, size)[0]


def draw_lights(canvas: Canvas, time_s: float, place: FindBox = _at_the_top) -> None:
    """One more red light each second, with the seconds left on the newest; then all green."""
    if time_s > GREEN_LIGHTS_S:
        return
    box = place(canvas, (252, 88))
    canvas.panel(box, NIGHT, 240, 20)
    newest = math.floor(time_s + COUNTDOWN_S)
    for light in range(COUNTDOWN_S):
        at = (box.left + 50 + 76 * light, box.centery)
        canvas.dot(at, 31, RAISED)
        if time_s >= 0:
            canvas.dot(at, 27, GOOD)
            if light == COUNTDOWN_S // 2:
                canvas.text("GO", at, 28, NIGHT, TITLE, "center")
        else:
            canvas.dot(at, 27, WARNING if light <= newest else PANEL)
            if light == newest:
                canvas.text(str(COUNTDOWN_S - light), at, 28, TEXT, TITLE, "center")


def draw_banner(canvas: Canvas, headline: str, detail: str, warning: bool, place: FindBox = _at_the_top) -> FRect:
    width = max(canvas.measure(headline, 30, TITLE), canvas.measure(detail, 15, MEDIUM)) + 56
    width = min(width, max(canvas.width - 384, _LEAST_BANNER_ROOM))
    box = place(canvas, (width, 74))
    canvas.panel(box, WARNING if warning else PANEL, 238)
    canvas.text(headline, (box.centerx, box.top + 27), 30, TEXT if warning else ACCENT, TITLE, "center")
    canvas.text(detail, (box.centerx, box.top + 55), 15, TEXT, MEDIUM, "center", fit=width - 20)
    return box
