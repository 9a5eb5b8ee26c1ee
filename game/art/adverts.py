"""A sponsor's hoardings and painted names, as shapes."""

import math
from collections.abc import Callable

from game.art.buildings import CONCRETE
from game.art.light import Colour, toned
from game.art.shapes import Shape, box, disc, moved, stroke, text
from game.art.sponsors import Sponsor


def _ring(ink: Colour, ground: Colour, height: float) -> list[Shape]:
    return [disc(0, 0, radius, colour, height) for radius, colour in ((0.6, ink), (0.38, ground), (0.18, ink))]


def _bubbles(ink: Colour, ground: Colour, height: float) -> list[Shape]:
    return [disc(*bubble, ink, height) for bubble in ((-0.2, -0.2, 0.38), (0.38, 0.2, 0.24), (-0.1, 0.46, 0.15))]


def _diamond(ink: Colour, ground: Colour, height: float) -> list[Shape]:
    return [box(0, 0, side, side, colour, height, angle=math.pi / 4) for side, colour in ((0.9, ink), (0.4, ground))]


def _stripes(ink: Colour, ground: Colour, height: float) -> list[Shape]:
    return [stroke((x - 0.14, -0.55), (x + 0.14, 0.55), 0.22, ink, height) for x in (-0.38, 0, 0.38)]


def _arrows(ink: Colour, ground: Colour, height: float) -> list[Shape]:
    return [stroke((x, 0), (x + 0.6, 0), 1.1, ink, height, taper=1.0) for x in (-0.55, 0)]


EMBLEMS: dict[str, Callable[[Colour, Colour, float], list[Shape]]] = {
    "ring": _ring,
    "bubbles": _bubbles,
    "diamond": _diamond,
    "stripes": _stripes,
    "arrows": _arrows,
}
"""Each fits in a square of 1.2 m."""


def banner(sponsor: Sponsor, length_m: float, height: float) -> list[Shape]:
    """The name between two emblems, 1.8 m deep."""
    emblem = EMBLEMS[sponsor.emblem](sponsor.ink, sponsor.colour, height)
    shapes = [box(0, 0, length_m, 1.8, sponsor.colour, height)]
    shapes.append(text(0, 0, sponsor.name, 1.1, sponsor.ink, height, longest=length_m - 3.6))
    return shapes + [shape for end in (-1, 1) for shape in moved(emblem, end * (length_m / 2 - 0.9), 0)]


def hoarding(sponsor: Sponsor) -> list[Shape]:
    """11 m by 2 m."""
    return [box(0, 0, 11, 2.1, CONCRETE, 2.0, bevel=0.12, shadow_from=0.0), *banner(sponsor, 10.7, 2.0)]


def painted(sponsor: Sponsor, length_m: float, width_m: float) -> list[Shape]:
    """Paint on the ground, through which the ground still shows."""
    panel = box(0, 0, length_m, width_m, toned(sponsor.colour, 0.95), radius=0.5, alpha=0.6, rough=0.02, mottle=0.05)
    return [panel, text(0, 0, sponsor.name, 0.6 * width_m, sponsor.ink, alpha=0.8, mottle=0.04, longest=length_m - 1.6)]
