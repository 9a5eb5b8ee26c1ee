"""The sea wall and its boats, as shapes."""

import math
from itertools import pairwise
from random import Random

from game.art.buildings import BLUE, CHARCOAL, GLASS, RED, WHITE, person
from game.art.light import Colour
from game.art.shapes import NO_SHADOW, Shape, box, disc, moved, stroke

_TEAK = (196, 160, 114)
_PLANKS = (156, 124, 90)


def _hull(
    length: float, beam: float, colour: Colour, height: float, inset: float = 0.0, shadow_from: float = NO_SHADOW
) -> list[Shape]:
    """A hull with its stern at the origin. Each stretch narrows faster than the last, which curves the bow."""
    ribs = ((0.0, 0.88), (0.35, 1.0), (0.6, 0.92), (0.78, 0.68), (0.91, 0.36), (1.0, 0.03))  # shares of length, beam
    shapes = []
    for (aft, aft_width), (fore, fore_width) in pairwise(ribs):
        start, end = ((inset + share * (length - 3 * inset), 0) for share in (aft - 0.006, fore))
        width = aft_width * (beam - 2 * inset)
        taper = 1 - fore_width / aft_width
        shapes.append(stroke(start, end, width, colour, height, taper=taper, shadow_from=shadow_from))
    return shapes


def _cruiser(rng: Random) -> list[Shape]:
    length = rng.uniform(9, 15)
    beam = 1.6 + 0.19 * length
    return [
        *_hull(length, beam, WHITE, 1.2, shadow_from=0.5),
        box(0.12 * length, 0, 0.2 * length, 0.72 * beam, _TEAK, 1.3, mottle=0.02),
        box(0.46 * length, 0, 0.42 * length, 0.72 * beam, GLASS, 2.0, radius=0.3 * beam, lift=0.6),
        box(0.39 * length, 0, 0.36 * length, 0.6 * beam, WHITE, 2.1, radius=0.5, bevel=0.3),
        box(0.36 * length, 0, 0.16 * length, 0.42 * beam, rng.choice((_TEAK, BLUE, RED)), 2.2, radius=0.25, lift=0.3),
        box(0.77 * length, 0, 0.7, 0.7, GLASS, 1.3, radius=0.15),
    ]


def _yacht(rng: Random) -> list[Shape]:
    length = rng.uniform(7.5, 11)
    return [
        *_hull(length, 2.9, rng.choice((WHITE, WHITE, (36, 56, 104), RED)), 0.9, shadow_from=0.5),
        *_hull(length, 2.9, _TEAK, 1.0, inset=0.26),
        box(0.17 * length, 0, 1.6, 1.2, (110, 84, 60), 1.1, radius=0.2),
        box(0.48 * length, 0, 0.34 * length, 1.5, WHITE, 1.4, radius=0.6, bevel=0.3, lift=0.3),
        box(0.38 * length, 0, 0.44 * length, 0.36, rng.choice((BLUE, RED)), 2.2, radius=0.17, lift=0.7),
        disc(0.6 * length, 0, 0.14, CHARCOAL, 8.0, shadow_from=0.0),
    ]


def quay(rng: Random) -> list[Shape]:
    """32 m of sea wall, with a jetty and its boats to the south."""
    shallows = box(0, -1.4, 32, 2.4, (110, 196, 196), soft=0.5, alpha=0.3)
    wall = box(0, 0, 32.2, 1.4, (206, 200, 186), 1.6, shadow_from=0.0, mottle=0.015)
    bollards = [disc(x, 0, 0.25, CHARCOAL, 1.7, lift=0.5) for x in range(-14, 16, 4)]
    return [shallows, wall, *bollards, *_jetty(rng), *_moored_boats(rng), *_buoy(rng)]


def _jetty(rng: Random) -> list[Shape]:
    length = rng.randint(11, 17)
    deck = box(-14, -0.5 - length / 2, 2, length, _PLANKS, 1.0, shadow_from=0.5, mottle=0.04)
    joints = [box(-14, -1 - y, 2, 0.09, CHARCOAL, 1.0, alpha=0.3) for y in range(length)]
    return [deck, *joints, *person(rng, -14, -rng.uniform(3, 10), 1.5)]


def _moored_boats(rng: Random) -> list[Shape]:
    shapes = []
    for berth in range(5):
        if rng.random() < 0.72:
            make = rng.choice((_cruiser, _yacht))
            boat = make(rng)
            shapes += moved(boat, -9.7 + berth * 5.4, -rng.uniform(1.4, 2.4), -math.pi / 2 + rng.uniform(-0.07, 0.07))
    return shapes


def _buoy(rng: Random) -> list[Shape]:
    x, y = rng.uniform(-12, 12), -rng.uniform(19, 23)
    foam = disc(x, y, 0.9, WHITE, soft=0.2, alpha=0.2)
    return [foam, disc(x, y, 0.42, (250, 120, 40), 0.6, bevel=0.4)]
