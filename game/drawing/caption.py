"""The overlay's legend in a race: a strip under the picture, like the caption of a figure."""

import pygame
from pygame import FRect

from ai.rivals.traits import Traits
from game.drawing import legend
from game.drawing.legend import AIM_PINK, GIFT_GREEN, JUNK_GREY, TARGET_COLOUR, UNEVOLVED_VIOLET, WAYPOINT_BLUE
from game.drawing.overlay import Subject
from game.drawing.readouts import clock
from game.drawing.sensors import draw_senses_key
from game.drawing.traits import QUICK_COLOUR, SLOW_COLOUR, STRENGTHS, WEAKNESSES
from game.race.replays.recording import TRAIL_S
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import MUTED, NIGHT, RULE, TEXT, Colour

CAPTION_HEIGHT = 78
_GAP = 24
_MARGIN, _WHO_WIDTH = 16, 176
_FIRST_ROW, _SECOND_ROW, _THIRD_ROW = 19, 40, 62


class DriverCaption:
    """Draws the legend.

    Its keys are painted again only when their content changes, and the panes of a split screen share them.
    """

    def __init__(self) -> None:
        self._keys = pygame.Surface((0, 0))
        self._shows: object = None

    def draw(self, canvas: Canvas, strip: FRect, subject: Subject, units: str) -> None:
        area = pygame.Rect([round(side * canvas.scale) for side in strip])
        area = area.clip(canvas.surface.get_rect())
        about_lines = subject.line_name, subject.lap_s, subject.unevolved, subject.traits, subject.speed_range_ms
        shows = area, canvas.scale, units, bool(subject.sensed), subject.senses_cars, bool(subject.colours), about_lines
        if shows == self._shows:
            canvas.surface.blit(self._keys, area)
        else:
            canvas.surface.fill(NIGHT, area)
            canvas.surface.fill(RULE, (area.topleft, (area.width, max(round(canvas.scale), 1))))
            _draw_keys(canvas, strip, subject, units)
            self._keys = canvas.surface.subsurface(area).copy()
            self._shows = shows
        _who(canvas, FRect(strip.left + _MARGIN, strip.top, _WHO_WIDTH, strip.height), subject)


def _draw_keys(canvas: Canvas, strip: FRect, subject: Subject, units: str) -> None:
    """Draw the columns of keys to the right of the driver's name, for as long as they fit."""
    left = strip.left + _MARGIN + _WHO_WIDTH + _GAP
    middle = [(744, _senses)] if subject.sensed else [(290, _waypoints), (210, _lines), (196, _marks)]
    for width, draw in (*middle, (270, _trail)):
        if left + width > strip.right:
            break
        draw(canvas, FRect(left, strip.top, width, strip.height), subject, units)
        left += width + _GAP
    if subject.traits:
        _traits(canvas, strip.inflate(-2 * _MARGIN, 0), subject.traits)


def _traits(canvas: Canvas, box: FRect, traits: Traits) -> None:
    y = box.top + _THIRD_ROW
    x = canvas.text(f"{STRENGTHS[traits.strength]}.", (box.left, y), 14, QUICK_COLOUR, BOLD).right + 6
    x = canvas.text(f"{WEAKNESSES[traits.weakness]}.", (x, y), 14, SLOW_COLOUR, BOLD).right + _GAP
    for colour, meaning in ((QUICK_COLOUR, "Where it gains on this field"), (SLOW_COLOUR, "Where it loses")):
        if x + 24 + canvas.measure(meaning, 13) < box.right:
            canvas.line([(x, y), (x + 16, y)], colour, 5)
            x = canvas.text(meaning, (x + 24, y), 13).right + _GAP


def _who(canvas: Canvas, box: FRect, subject: Subject) -> None:
    canvas.text(subject.title.upper(), (box.left, box.top + _FIRST_ROW), 17, face=TITLE, fit=box.width)
    ink = AIM_PINK if subject.aim else MUTED
    canvas.text(subject.caption, (box.left, box.top + _SECOND_ROW), 13, ink, fit=box.width)


def _waypoints(canvas: Canvas, box: FRect, _subject: Subject, units: str) -> None:
    first, second = box.top + _FIRST_ROW, box.top + _SECOND_ROW
    _draw_box(canvas, box.left, first, WAYPOINT_BLUE)
    canvas.text("Its genes: boxes that it steers at in turn", (box.left + 22, first), 13, fit=box.width - 22)
    legend.draw_waypoint_label(canvas, FRect(box.left, second - 8, 70, 17), 8, f"60 {units}", WAYPOINT_BLUE)
    canvas.text("A box's number and target speed", (box.left + 78, second), 13, fit=box.width - 78)


def _senses(canvas: Canvas, box: FRect, subject: Subject, _units: str) -> None:
    draw_senses_key(canvas, box, box.top + _FIRST_ROW, box.top + _SECOND_ROW, subject.senses_cars)


def _lines(canvas: Canvas, box: FRect, subject: Subject, _units: str) -> None:
    first, second = box.top + _FIRST_ROW, box.top + _SECOND_ROW
    canvas.line([(box.left, first), (box.left + 16, first)], TEXT, 2)
    canvas.text(subject.line_name, (box.left + 24, first), 13, fit=box.width - 80)
    canvas.text(clock(subject.lap_s), (box.right, first), 13, TEXT, BOLD, "midright")
    if unevolved := subject.unevolved:
        for dx in (0, 10):
            canvas.line([(box.left + dx, second), (box.left + dx + 6, second)], UNEVOLVED_VIOLET, 2.4)
        canvas.text(f"Unevolved {unevolved.name}", (box.left + 24, second), 13, fit=box.width - 80)
        canvas.text(clock(unevolved.lap_s), (box.right, second), 13, UNEVOLVED_VIOLET, BOLD, "midright")


def _marks(canvas: Canvas, box: FRect, subject: Subject, _units: str) -> None:
    first, second = box.top + _FIRST_ROW, box.top + _SECOND_ROW
    _draw_box(canvas, box.left, first, TARGET_COLOUR)
    right = canvas.text("Target", (box.left + 22, first), 13).right
    colour, meaning = (GIFT_GREEN, "From your lap") if subject.colours else (JUNK_GREY, "Never aimed at")
    _draw_box(canvas, right + 12, first, colour)
    canvas.text(meaning, (right + 34, first), 13)
    legend.draw_aim(canvas, (box.left + 7, second))
    canvas.text("Its aim when traffic interrupts", (box.left + 22, second), 13, fit=box.width - 22)


def _trail(canvas: Canvas, box: FRect, subject: Subject, units: str) -> None:
    bar = FRect(box.left, box.top + _FIRST_ROW - 3, box.width, 7)
    caption = f"Last {TRAIL_S:g} s, outlined every second"
    legend.draw_speed_key(canvas, bar.move(0, 2), *subject.speed_range_ms, units, caption)


def _draw_box(canvas: Canvas, left: float, y: float, colour: Colour) -> None:
    legend.draw_waypoint(canvas, FRect(left, y - 7, 15, 15), colour)
    legend.draw_centre(canvas, (left + 7, y), colour)
