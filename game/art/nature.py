"""Plants and rocks, as shapes. Each call makes a different one."""

import math
from random import Random

from game.art.light import Colour, toned
from game.art.shapes import NO_SHADOW, ROCKS, Shape, box, disc, stroke

SNOW = (232, 238, 247)
_LEAVES = ((66, 116, 50), (82, 128, 50), (56, 106, 56), (98, 134, 52))
_AUTUMN_LEAVES = ((188, 112, 44), (196, 150, 54), (164, 78, 44), (170, 140, 52), (180, 96, 42))


def polar(distance: float, angle: float) -> tuple[float, float]:
    return distance * math.cos(angle), distance * math.sin(angle)


def crown(rng: Random, radius: float, height: float, colour: Colour, tiers: tuple[int, ...]) -> list[Shape]:
    """A dome of leafy clumps, in rings that grow paler towards the top. `tiers` counts each ring's clumps."""
    shapes = [disc(0, 0, radius * 0.8, toned(colour, 0.55), height * 0.55, rough=0.1, shadow_from=0.45)]
    for tier, count in enumerate(tiers):
        rise = tier / (len(tiers) - 1)
        for clump in range(count):
            angle = (clump + rng.uniform(-0.3, 0.3)) * math.tau / count + tier
            x, y = polar(radius * (0.7 - 0.56 * rise) * rng.uniform(0.88, 1.1), angle)
            size = radius * rng.uniform(0.25, 0.36)
            leaf = toned(colour, 0.8 + 0.42 * rise + rng.uniform(-0.06, 0.06))
            top = height * (0.6 + 0.35 * rise + rng.uniform(0, 0.05))
            shadow_from = 0.85 if tier == 0 else NO_SHADOW
            shapes.append(
                disc(x, y, size, leaf, top, bevel=size, rough=0.025 * radius, mottle=0.055, shadow_from=shadow_from)
            )
    return shapes


def oak(rng: Random) -> list[Shape]:
    return crown(rng, 4.0, 6.5, rng.choice(_LEAVES), (12, 8, 3))


def maple(rng: Random) -> list[Shape]:
    return crown(rng, 3.6, 6.5, rng.choice(_AUTUMN_LEAVES), (11, 7, 3))


def fallen_leaves(rng: Random) -> list[Shape]:
    return [disc(rng.gauss(0, 0.9), rng.gauss(0, 0.9), 0.14, rng.choice(_AUTUMN_LEAVES)) for _ in range(12)]


def cactus(rng: Random) -> list[Shape]:
    """From above a cactus is only three dots, so its shadow shows its shape."""
    green = toned((84, 134, 84), rng.uniform(0.9, 1.1))
    shapes = [box(0, 0, 1.9, 0.36, toned(green, 0.8), 2.0, radius=0.17, shadow_from=0.85)]
    shapes += [disc(side * 0.85, 0, 0.28, green, rng.uniform(3, 3.8), bevel=0.28, shadow_from=0.55) for side in (-1, 1)]
    return [*shapes, disc(0, 0, 0.42, green, 5.0, bevel=0.42, shadow_from=0.0)]


def blossom(rng: Random) -> list[Shape]:
    return crown(rng, 3.0, 5.0, rng.choice(((196, 142, 156), (176, 134, 56), (160, 92, 58))), (10, 7, 3))


def bush(rng: Random) -> list[Shape]:
    return crown(rng, 1.3, 1.4, rng.choice(_LEAVES), (6, 2))


def _fronds(
    rng: Random, count: int, length: float, width: float, colour: Colour, height: float, shadow_from: float = 1.0
) -> list[Shape]:
    """A ring of pointed leaves."""
    turn = rng.uniform(0, math.tau)
    shapes = []
    for frond in range(count):
        reach = length * rng.uniform(0.85, 1.1)
        angle = turn + (frond + rng.uniform(-0.2, 0.2)) * math.tau / count
        tone = toned(colour, rng.uniform(0.93, 1.07))
        leaf = stroke((0, 0), polar(reach, angle), width, tone, height, taper=0.95, bevel=width / 2)
        shapes.append(leaf._replace(rough=0.05, mottle=0.05, shadow_from=shadow_from))
    return shapes


def pine(rng: Random) -> list[Shape]:
    colour = rng.choice(((42, 92, 60), (50, 100, 58), (40, 86, 66)))
    shapes = [disc(0, 0, 2.1, toned(colour, 0.6), 2.0, rough=0.16, shadow_from=0.2)]
    # Invisible discs cast the pointed shadow far more cheaply than the boughs would.
    shapes += [
        disc(0, 0, 2.3 - 0.5 * tier, colour, 2.1 + 1.8 * tier, rough=0.16, shadow_from=0.85, alpha=0)
        for tier in range(5)
    ]
    for tier, (count, length) in enumerate(((15, 3.1), (12, 2.35), (9, 1.6), (6, 0.85))):
        needles = toned(colour, 0.82 + 0.21 * tier)
        shapes += _fronds(rng, count, length, length * 0.8, needles, 2.2 + 1.9 * tier, NO_SHADOW)
    return shapes


def snowy_pine(rng: Random) -> list[Shape]:
    """Snow lies along the middle of each tier's boughs."""
    shapes = pine(rng)
    for tier, (count, length) in enumerate(((11, 2.6), (9, 1.9), (7, 1.25), (5, 0.6))):
        snow = toned(SNOW, 0.92 + 0.03 * tier)
        shapes += _fronds(rng, count, length, length * 0.5, snow, 2.3 + 1.9 * tier, NO_SHADOW)
    return shapes


def drift(rng: Random) -> list[Shape]:
    length, width = rng.uniform(3.5, 5), rng.uniform(1.4, 2.2)
    return [box(0, 0, length, width, SNOW, 0.5, radius=width / 2, bevel=width / 2, rough=0.1, soft=0.25, alpha=0.6)]


def bale(rng: Random) -> list[Shape]:
    """A round one, on its side."""
    straw = toned((226, 196, 112), rng.uniform(0.92, 1.04))
    roll = box(0, 0, 1.6, 1.5, straw, 1.3, radius=0.2, bevel=0.6, shadow_from=0.0, mottle=0.05)
    return [roll, *(box(side * 0.4, 0, 0.07, 1.45, toned(straw, 0.7), 1.35) for side in (-1, 1))]


def palm(rng: Random) -> list[Shape]:
    trunk = disc(0, 0, 0.22, (112, 84, 52), 6.0, shadow_from=0.0)
    lower = _fronds(rng, 9, 3.2, 1.25, (66, 112, 54), 6.1)
    upper = _fronds(rng, 6, 2.2, 0.95, (106, 148, 62), 6.4)
    return [trunk, *lower, *upper, disc(0, 0, 0.3, (140, 122, 62), 6.5, bevel=0.3)]


def scrub(rng: Random) -> list[Shape]:
    colour = rng.choice(((112, 126, 76), (132, 130, 82), (92, 120, 78)))
    return _fronds(rng, 10, 1.1, 0.55, colour, 0.4) + _fronds(rng, 6, 0.65, 0.4, toned(colour, 1.2), 0.7)


def flowers(rng: Random) -> list[Shape]:
    colour = rng.choice(((236, 232, 214), (232, 204, 84), (190, 164, 214)))
    return [disc(rng.gauss(0, 0.7), rng.gauss(0, 0.7), 0.1, colour, alpha=0.8) for _ in range(11)]


def rock(rng: Random, x: float, y: float, length: float, width: float, colour: Colour) -> list[Shape]:
    """A dark foot, a body and a paler cap."""
    size = min(length, width)
    colour = toned(colour, rng.uniform(0.92, 1.06))
    facets = rng.randint(1, ROCKS)
    cap_facets = rng.randint(1, ROCKS)
    cap = toned(colour, 1.1)
    return [
        box(
            x, y, length + 0.2, width + 0.2, toned(colour, 0.5), size * 0.45, facets=facets, shadow_from=0.0, alpha=0.6
        ),
        box(x, y, length, width, colour, size * 0.46, facets=facets, bevel=size * 0.26, mottle=0.03),
        box(x + 0.06 * size, y, length * 0.55, width * 0.5, cap, size * 0.5, facets=cap_facets, bevel=size * 0.1),
    ]


def boulder(rng: Random, colour: Colour) -> list[Shape]:
    shapes = rock(rng, 0, 0, rng.uniform(3.2, 4.2), rng.uniform(2.5, 3.1), colour)
    for _ in range(3):
        size = rng.uniform(0.8, 1.7)
        shapes += rock(rng, *polar(2.0, rng.uniform(0, math.tau)), size * 1.2, size, colour)
    return shapes


def stone(rng: Random, colour: Colour) -> list[Shape]:
    return rock(rng, 0, 0, rng.uniform(0.9, 1.4), 0.85, colour) + rock(rng, 0.9, 0.5, 0.5, 0.45, colour)


def heap(rng: Random, colour: Colour) -> list[Shape]:
    """A cone of spoil, with loose rocks round its foot."""
    colour = toned(colour, rng.uniform(0.8, 1.08))
    shapes = [disc(0, 0, 4.1, toned(colour, 0.9), 1.4, bevel=1.5, rough=0.2, mottle=0.09, shadow_from=0.0)]
    shapes.append(disc(0.2, 0, 3.0, colour, 1.5, bevel=1.6, rough=0.16, mottle=0.08))
    shapes.append(disc(0.3, 0.1, 1.7, toned(colour, 1.12), 1.6, bevel=1.7, rough=0.14, mottle=0.07))
    for _ in range(9):
        size = rng.uniform(0.5, 1.1)
        shapes += rock(rng, *polar(rng.uniform(4, 5), rng.uniform(0, math.tau)), size * 1.2, size, colour)
    return shapes
