"""The overlay's first step, which can be read while driving: a line, its next few waypoints, and a short caption."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from game.art.view import View
from game.drawing import legend
from game.drawing.helmets import draw_helmet
from game.drawing.labels import LabelPlacer
from game.drawing.legend import TARGET_COLOUR, WAYPOINT_BLUE
from game.drawing.overlay import Subject, heading_at, whole_line
from game.drawing.readouts import speed_in
from game.drawing.sensors import draw_senses
from game.drawing.traits import QUICK_COLOUR, SLOW_COLOUR, STRENGTHS, WEAKNESSES, marked_stretches
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import NIGHT, TEXT, Colour

WAYPOINTS_SHOWN = 3
CARD_SIZE = (330, 62)
_LABEL_DISTANCE_M = 4.5
_AHEAD_M = 150


def next_waypoints(subject: Subject, distance_m: float) -> list[int]:
    """The first few that the line aims at from a place on the lap. Junk waypoints are left out."""
    points = subject.line.points
    if not len(subject.genome) or not len(points):
        return []
    first = int(np.searchsorted(points["distance_m"], distance_m))
    targets = np.roll(points["target"], -first)[:_AHEAD_M].tolist()
    return [index for index in dict.fromkeys(targets) if 0 <= index < len(subject.genome)][:WAYPOINTS_SHOWN]


class Glance:
    """Draws the overlay's first step in one pane."""

    def __init__(self) -> None:
        self._placer = LabelPlacer()

    def draw_shapes(self, canvas: Canvas, view: View, subject: Subject) -> None:
        if subject.sensed:
            draw_senses(canvas, view, *subject.sensed)
            return
        whole_line(subject.line).draw(canvas.surface, view, TEXT, round(2.5 * canvas.scale))
        for colour, stretches in marked_stretches(subject.line, subject.traits).items() if subject.traits else ():
            stretches.draw(canvas.surface, view, colour, round(4.5 * canvas.scale))

    def draw_waypoints(
        self, canvas: Canvas, view: View, subject: Subject, shown: list[int], units: str, keep_clear: Sequence[FRect]
    ) -> None:
        self._placer.begin(canvas, keep_clear)
        for index in shown:
            x, y, _, _, speed_ms = subject.genome.waypoints[index].tolist()
            if not view.sees(x, y):
                continue
            colour = subject.colours.get(index, TARGET_COLOUR if index == subject.target else WAYPOINT_BLUE)
            at = canvas.units(view.to_screen(x, y))
            text = f"{speed_in(speed_ms, units):.0f} {units}"
            heading = heading_at(subject.genome, index)
            distance = _LABEL_DISTANCE_M * view.px_per_m / canvas.scale
            size = canvas.measure(text, 16, BOLD) + 16, 24
            if box := self._placer.place(index, at, size, (np.sin(heading), np.cos(heading)), distance):
                canvas.line([at, box.center], colour, 1.5)
                canvas.panel(box, colour, 255, 6)
                canvas.text(text, box.center, 16, NIGHT, BOLD, "center")
            legend.draw_ring(canvas, at, colour)


def draw_card(canvas: Canvas, box: FRect, subject: Subject, livery: int) -> FRect:
    """The card that names the driver, says what it is doing, and explains the colours on its line."""
    canvas.panel(box, NIGHT, 236)
    draw_helmet(canvas, (box.left + 32, box.centery), 44, livery)
    left, width = box.left + 62, box.width - 74
    name = canvas.text(subject.title.upper(), (left, box.top + 19), 18, face=TITLE, fit=110)
    canvas.text(subject.caption, (name.right + 8, box.top + 20), 14, TEXT, MEDIUM, fit=width - name.width - 8)
    if traits := subject.traits:
        at = _draw_key(canvas, (left, box.top + 44), QUICK_COLOUR, STRENGTHS[traits.strength], width / 2 - 4)
        _draw_key(canvas, at, SLOW_COLOUR, WEAKNESSES[traits.weakness], width / 2 - 4)
    elif len(subject.genome):
        canvas.text("The dots are the waypoints that it aims at.", (left, box.top + 44), 13, WAYPOINT_BLUE, fit=width)
    elif subject.sensed:
        canvas.text("Rays find the walls, and dots mark the road.", (left, box.top + 44), 13, WAYPOINT_BLUE, fit=width)
    return box


def _draw_key(canvas: Canvas, at: Point, colour: Colour, text: str, width: float) -> Point:
    return canvas.text(text, at, 13, colour, MEDIUM, fit=width).right + 10, at[1]
