"""The sea wall and its boats, as shapes."""

import math
from itertools import pairwise
from random import Random

from game.art.buildings import BLUE, CHARCOAL, GLASS, RED, WHITE, person
from game.art.light import Colour
from game.art.shapes import Shape, box, disc, moved, stroke

_TEAK, _PLANKS = (196, 160, 114), (156, 124, 90)


def _hull(
    length: float, beam: float, colour: Colour, height: float, inset: float = 0.0, base: float = -1
) -> list[Shape]:
    """Its stern at the origin. Each stretch narrows faster than the last, which curves the bow."""
    ribs = ((0.0, 0.88), (0.35, 1.0), (0.6, 0.92), (0.78, 0.68), (0.91, 0.36), (1.0, 0.03))
    shapes = []
    for (aft, wide), (fore, narrow) in pairwise(ribs):
        start, end = ((inset + share * (length - 3 * inset), 0) for share in (aft - 0.006, fore))
        shapes.append(stroke(start, end, wide * (beam - 2 * inset), colour, height, taper=1 - narrow / wide, base=base))
    return shapes


def _cruiser(rng: Random) -> list[Shape]:
    length = rng.uniform(9, 15)
    beam = 1.6 + 0.19 * length
    return [
        *_hull(length, beam, WHITE, 1.2, base=0.5),
        box(0.12 * length, 0, 0.2 * length, 0.72 * beam, _TEAK, 1.3, mottle=0.02),
        box(0.46 * length, 0, 0.42 * length, 0.72 * beam, GLASS, 2.0, radius=0.3 * beam, lift=0.6),
        box(0.39 * length, 0, 0.36 * length, 0.6 * beam, WHITE, 2.1, radius=0.5, bevel=0.3),
        box(0.36 * length, 0, 0.16 * length, 0.42 * beam, rng.choice((_TEAK, BLUE, RED)), 2.2, radius=0.25, lift=0.3),
        box(0.77 * length, 0, 0.7, 0.7, GLASS, 1.3, radius=0.15),
    ]


def _yacht(rng: Random) -> list[Shape]:
    length = rng.uniform(7.5, 11)
    return [
        *_hull(length, 2.9, rng.choice((WHITE, WHITE, (36, 56, 104), RED)), 0.9, base=0.5),
        *_hull(length, 2.9, _TEAK, 1.0, 0.26),
        box(0.17 * length, 0, 1.6, 1.2, (110, 84, 60), 1.1, radius=0.2),
        box(0.48 * length, 0, 0.34 * length, 1.5, WHITE, 1.4, radius=0.6, bevel=0.3, lift=0.3),
        box(0.38 * length, 0, 0.44 * length, 0.36, rng.choice((BLUE, RED)), 2.2, radius=0.17, lift=0.7),
        disc(0.6 * length, 0, 0.14, CHARCOAL, 8.0, base=0.0),
    ]


def quay(rng: Random) -> list[Shape]:
    """32 m of sea wall, with a jetty and its boats to the south."""
    shapes = [box(0, -1.4, 32, 2.4, (110, 196, 196), soft=0.5, alpha=0.3)]
    shapes.append(box(0, 0, 32.2, 1.4, (206, 200, 186), 1.6, base=0.0, mottle=0.015))
    shapes += [disc(x, 0, 0.25, CHARCOAL, 1.7, lift=0.5) for x in range(-14, 16, 4)]
    reach = rng.randint(11, 17)
    shapes.append(box(-14, -0.5 - reach / 2, 2, reach, _PLANKS, 1.0, base=0.5, mottle=0.04))
    shapes += [box(-14, -1 - y, 2, 0.09, CHARCOAL, 1.0, alpha=0.3) for y in range(reach)]
    shapes += person(rng, -14, -rng.uniform(3, 10), 1.5)
    for berth in range(5):
        if rng.random() < 0.72:
            boat = rng.choice((_cruiser, _yacht))(rng)
            shapes += moved(boat, -9.7 + berth * 5.4, -rng.uniform(1.4, 2.4), -math.pi / 2 + rng.uniform(-0.07, 0.07))
    buoy = rng.uniform(-12, 12), -rng.uniform(19, 23)
    return [*shapes, disc(*buoy, 0.9, WHITE, soft=0.2, alpha=0.2), disc(*buoy, 0.42, (250, 120, 40), 0.6, bevel=0.4)]
