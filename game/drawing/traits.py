"""A rival's strength and weakness, in words and along its line."""

from functools import lru_cache

import numpy as np

from ai.rivals.roads import RoadKind
from ai.rivals.traits import Traits
from ai.trials.line import Line
from game.drawing.segments import Segments
from game.widgets.canvas import MEDIUM, Canvas, Point
from game.widgets.palette import Colour

QUICK_COLOUR: Colour = (70, 235, 170)
SLOW_COLOUR: Colour = (255, 92, 72)
STRENGTHS = {
    RoadKind.BRAKING: "Brakes late",
    RoadKind.SLOW_CORNERS: "Quick in tight corners",
    RoadKind.FAST_CORNERS: "Quick in fast bends",
    RoadKind.STRAIGHTS: "Quick on straights",
}
WEAKNESSES = {
    RoadKind.BRAKING: "Brakes early",
    RoadKind.SLOW_CORNERS: "Slow in tight corners",
    RoadKind.FAST_CORNERS: "Slow in fast bends",
    RoadKind.STRAIGHTS: "Slow on straights",
}
MARKED_SHARE = 0.27
"""This share of a lap is marked as where a rival is quickest, and the same share as where it is slowest."""


def draw_traits(canvas: Canvas, middle_left: Point, strength: RoadKind, weakness: RoadKind, width: float) -> None:
    """Two short lines of text, one over the other."""
    x, y = middle_left
    canvas.text(STRENGTHS[strength], (x, y - 7), 12, QUICK_COLOUR, MEDIUM, fit=width)
    canvas.text(WEAKNESSES[weakness], (x, y + 7), 12, SLOW_COLOUR, MEDIUM, fit=width)


@lru_cache(maxsize=4)
def marked_stretches(line: Line, traits: Traits) -> dict[Colour, Segments]:
    """The parts of a line on which its rival gains most on the field, and those on which it loses most."""
    points = line.points[::2]
    leads = traits.leads.take(points["distance_m"][:-1].astype(int), mode="clip")
    slow, quick = np.quantile(traits.leads, (MARKED_SHARE, 1 - MARKED_SHARE))
    places = points["x"] + 1j * points["y"]
    marks = {QUICK_COLOUR: leads > max(quick, 0), SLOW_COLOUR: leads < min(slow, 0)}
    return {colour: Segments(places[:-1][is_marked], places[1:][is_marked]) for colour, is_marked in marks.items()}
