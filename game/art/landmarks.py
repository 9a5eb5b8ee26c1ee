"""The larger sights that tell one land from another. Each fits within `RADIUS_M`, and takes the local stone."""

import math
from collections.abc import Callable
from random import Random

from game.art import nature
from game.art.buildings import BLUE, CHARCOAL, CONCRETE, GLASS, RED, WHITE, YELLOW, gable, person, tent, tipper
from game.art.light import Colour, toned
from game.art.nature import SNOW, polar
from game.art.shapes import ROCKS, Shape, box, disc, moved, stroke

RADIUS_M = 10.5
_TIMBER = (134, 98, 64)
_PETALS = ((196, 84, 84), (226, 192, 84), (216, 146, 172), (146, 112, 180), (228, 222, 208))
_EARTH = (138, 116, 78)


def _water(rng: Random, bank: Colour, shallow: Colour, deep: Colour) -> list[Shape]:
    """Three overlapping discs, painted four times from the dry bank inwards, with glints on top."""
    lobes = [(-4.2, rng.uniform(-1, 1), 4.0), (-0.4, rng.uniform(-1, 1), 5.2), (4.6, rng.uniform(-2.5, 2.5), 3.5)]
    layers = ((1.0, bank, 0.4), (0.15, toned(bank, 0.62), 0.1), (0.0, shallow, 0.0), (-1.5, deep, 0.9))
    shapes = [
        disc(x, y, radius + grow, colour, rough=0.07, soft=soft, mottle=0.018)
        for grow, colour, soft in layers
        for x, y, radius in lobes
    ]
    for _ in range(7):
        x, y = rng.uniform(-6, 5), rng.uniform(-2, 2)
        shapes.append(box(x, y, rng.uniform(0.8, 2), 0.12, WHITE, alpha=0.28))
    return shapes


def _shore(angle: float) -> tuple[float, float]:
    """A point on the bank of `_water`."""
    return 8.9 * math.cos(angle), 6.0 * math.sin(angle)


def pond(rng: Random, stone: Colour) -> list[Shape]:
    shapes = _water(rng, (150, 140, 96), (92, 152, 150), (46, 112, 138))
    for _ in range(6):
        shapes += moved(nature.scrub(rng), *_shore(rng.uniform(2, 5)))
        lily = disc(rng.gauss(-5, 0.9), rng.gauss(0, 1.1), 0.36, (104, 160, 76))
        shapes.append(lily)
    jetty = [
        box(-2, 4.2 + 0.55 * plank, 1.7, 0.48, toned(_TIMBER, 1.2), 0.5, shadow_from=0.6) for plank in range(-3, 5)
    ]
    return shapes + jetty + nature.rock(rng, *_shore(0.4), 1.8, 1.4, stone)


def oasis(rng: Random, stone: Colour) -> list[Shape]:
    shapes = _water(rng, (140, 150, 82), (96, 190, 180), (36, 142, 164))
    for place in range(5):
        shapes += moved(nature.palm(rng), *_shore(place * 1.05 + rng.uniform(-0.3, 0.3)), rng.random())
    return shapes + moved(nature.stone(rng, stone), *_shore(5.3))


def flooded_pit(rng: Random, stone: Colour) -> list[Shape]:
    shapes = _water(rng, toned(stone, 1.15), (124, 200, 190), (50, 156, 166))
    for _ in range(6):
        shapes += moved(nature.stone(rng, stone), *_shore(rng.uniform(0, math.tau)), rng.random())
    return shapes


def _clearing(colour: Colour) -> Shape:
    return box(0, 0, 17, 13, colour, radius=5.5, soft=0.7, rough=0.3, mottle=0.035, alpha=0.7)


def _log_pile(rng: Random) -> list[Shape]:
    shapes = []
    for log in range(5):
        x, y = rng.uniform(-0.4, 0.4), 0.62 * log
        shapes.append(box(x, y, 5.4, 0.56, (220, 188, 132), 0.9, radius=0.1, shadow_from=0.0))
        shapes.append(box(x, y, 5.0, 0.62, toned(_TIMBER, rng.uniform(0.8, 1.1)), 1, radius=0.1, bevel=0.3))
    return shapes


def cabin(rng: Random, stone: Colour) -> list[Shape]:
    roof = gable(-2.5, 1.5, 8.5, 6.4, rng.choice(((150, 72, 56), (112, 104, 98))), 4.0, 0.6)
    chimney = box(-4.6, 2.8, 1.1, 1.1, stone, 4.1, bevel=0.2, lift=1.2)
    porch = box(-2.5, -2.6, 5, 1.8, toned(_TIMBER, 1.25), 0.5, shadow_from=0.0, mottle=0.04)
    return [_clearing(_EARTH), porch, *roof, chimney, *moved(_log_pile(rng), 6.4, 0, math.pi / 2)]


def camp(rng: Random, stone: Colour) -> list[Shape]:
    """Three vans with awnings, and a tent, round a fire."""
    fire = [disc(0, -1, 0.75, stone, 0.2, rough=0.06), disc(0, -1, 0.42, (250, 140, 40), 0.3)]
    shapes = [_clearing(_EARTH), *fire]
    for place in range(3):
        van = [
            box(0, 0, 5.6, 2.3, (226, 222, 208), 2.4, radius=0.5, bevel=0.3, shadow_from=0.0),
            box(2.1, 0, 0.55, 1.9, GLASS, 2.5, radius=0.15),
            box(-0.6, 0, 1.2, 1.0, (176, 182, 188), 2.5, lift=0.3),
            box(-0.5, 2, 3.6, 1.7, toned(rng.choice((RED, BLUE, YELLOW)), 0.9), 2.2, tilt=0.12, shadow_from=0.9),
        ]
        angle = 0.1 + 1.45 * place + rng.uniform(-0.1, 0.1)
        shapes += moved(van, *polar(6.2, angle), angle + math.pi / 2)
        shapes += person(rng, *polar(1.9, 2 * place + 3), 1.5, casts_shadow=True)
    return shapes + moved(tent(rng), 1, -5.6, rng.random())


def pasture(rng: Random, stone: Colour) -> list[Shape]:
    """Sheep behind a fence."""
    shapes = [box(0, 0, 16, 12, (128, 162, 76), soft=0.3, mottle=0.05, alpha=0.6)]
    for side in (-1, 1):
        shapes.append(box(0, 6 * side, 16, 0.2, toned(_TIMBER, 1.2), 1.0, shadow_from=0.6))
        shapes.append(box(8 * side, 0, 0.2, 12, toned(_TIMBER, 1.2), 1.0, shadow_from=0.6))
        shapes += [disc(x, 6 * side, 0.2, toned(_TIMBER, 0.7), 1.1) for x in range(-8, 9, 2)]
        shapes += [disc(8 * side, y, 0.2, toned(_TIMBER, 0.7), 1.1) for y in range(-4, 5, 2)]
    sheep = [
        box(0, 0, 1.4, 0.9, WHITE, 0.8, radius=0.44, bevel=0.4, shadow_from=0.0),
        disc(0.76, 0, 0.23, CHARCOAL, 0.9),
    ]
    for place in rng.sample(range(20), 9):
        row, column = divmod(place, 5)
        x = (column - 2) * 2.9 + rng.uniform(-0.7, 0.7)
        y = (row - 1.5) * 2.7 + rng.uniform(-0.6, 0.6)
        shapes += moved(sheep, x, y, rng.uniform(0, math.tau))
    return shapes


def farm(rng: Random, stone: Colour) -> list[Shape]:
    """A barn, a silo and bales of straw."""
    shapes = [_clearing((176, 156, 104)), *gable(-2, 1.8, 10, 7, (172, 70, 56), 5.0, 0.8)]
    shapes += [
        disc(5.8, 2.6, 2.1, (196, 202, 208), 7.0, bevel=2.1, shadow_from=0.0),
        disc(5.8, 2.6, 0.4, (120, 126, 134), 7.1),
    ]
    for bale in range(6):
        x, y = -5 + 2 * bale, rng.uniform(-5.2, -3.8)
        shapes += moved(nature.bale(rng), x, y, rng.random())
    return shapes


def vineyard(rng: Random, stone: Colour) -> list[Shape]:
    shapes = [box(0, 0, 17, 13, (150, 120, 82), radius=0.8, soft=0.2, rough=0.08, mottle=0.04)]
    for row in range(6):
        y = (row - 2.5) * 2.05
        shapes.append(
            box(0, y, 15.4, 1, (84, 130, 56), 1.2, radius=0.45, bevel=0.5, rough=0.1, mottle=0.09, shadow_from=0.0)
        )
    return shapes


def tulips(rng: Random, stone: Colour) -> list[Shape]:
    """Beds of two rows each."""
    shapes = [box(0, 0, 17, 12.4, (112, 110, 62), radius=0.8, soft=0.2, rough=0.08, mottle=0.04)]
    for bed, petals in enumerate(rng.sample(_PETALS, 4)):
        for row in (-0.62, 0.62):
            y = (bed - 1.5) * 2.9 + row
            shapes.append(box(0, y, 15.6, 1, petals, 0.4, radius=0.4, bevel=0.3, rough=0.07, mottle=0.1))
    return shapes


def windmill(rng: Random, stone: Colour) -> list[Shape]:
    sail = [
        box(4.2, 0.6, 5.6, 1.3, WHITE, 7.0, shadow_from=0.92, mottle=0.02),
        *(box(1.8 + 0.8 * slat, 0.6, 0.08, 1.3, _TIMBER, 7.05) for slat in range(7)),
        box(3.6, 0, 7.2, 0.24, toned(_TIMBER, 0.8), 7.1),
    ]
    shapes = [
        disc(0, 0, 5.4, (176, 156, 104), soft=0.6, rough=0.2, mottle=0.035, alpha=0.7),
        disc(0, 0, 3.1, toned(stone, 1.2), 4.0, bevel=0.9, shadow_from=0.0),
        disc(0, 0, 2.2, (164, 78, 60), 6.0, bevel=2.2, shadow_from=0.0),
    ]
    for quarter in range(4):
        shapes += moved(sail, 0, 0, quarter * math.pi / 2)
    return [*shapes, disc(0, 0, 0.5, CHARCOAL, 7.2, bevel=0.4)]


def _striped_dome(radius: float, colour: Colour, height: float, stripes: int) -> list[Shape]:
    """White, with stripes that run out from its top."""
    shapes = [disc(0, 0, radius, WHITE, height, bevel=radius, shadow_from=0.55)]
    for stripe in range(stripes):
        rim = polar(0.97 * radius, stripe * math.tau / stripes)
        shapes.append(stroke(rim, (0, 0), math.pi * radius / stripes, colour, 1.01 * height, taper=0.95, alpha=0.85))
    return shapes


def balloon(rng: Random, stone: Colour) -> list[Shape]:
    """A hot-air balloon on its tether, with people watching."""
    shapes = _striped_dome(5.2, rng.choice((RED, BLUE, YELLOW)), 9.0, 8)
    for _ in range(7):
        shapes += person(rng, *polar(rng.uniform(6.5, 9), rng.uniform(0, math.tau)), 1.5, casts_shadow=True)
    return [*shapes, disc(0, 0, 0.9, WHITE, 9.2, bevel=0.3)]


def parasols(rng: Random, stone: Colour) -> list[Shape]:
    """Two rows, each with a towel beside it."""
    shapes = [box(0, 0, 17, 12, (240, 226, 186), radius=5, soft=0.8, rough=0.3)]
    cloth = rng.choice((RED, BLUE, YELLOW))
    for place in rng.sample(range(8), 6):
        row, column = divmod(place, 4)
        x, y = (column - 1.5) * 4.1, (row - 0.5) * 5.4 + rng.uniform(-0.5, 0.5)
        shapes.append(box(x + 0.9, y - 1.6, 0.9, 1.9, rng.choice(_PETALS), angle=rng.uniform(-0.3, 0.3)))
        shapes += moved(_striped_dome(1.3, cloth, 2.2, 4), x, y, rng.random())
    return shapes


def villa(rng: Random, stone: Colour) -> list[Shape]:
    """A villa with a lawn, a pool and a palm."""
    grounds = [
        box(0, 0, 16.4, 13, WHITE, 0.5, radius=0.6, shadow_from=0.0),
        box(0, 0, 15.8, 12.4, (112, 152, 76), 0.55, radius=0.4, mottle=0.04),
        box(-1.5, -3, 11, 5.2, stone, 0.6, mottle=0.015),
        box(-2.4, -3.2, 7.4, 3.2, (70, 176, 204), 0.65, radius=0.5, mottle=0.05),
    ]
    house = gable(-1.5, 2.6, 11.5, 6, rng.choice(((194, 112, 76), (204, 134, 90))), 4.5, 0.7)
    return [*grounds, *house, *moved(_striped_dome(1.1, BLUE, 2.2, 4), 2.7, -3), *moved(nature.palm(rng), 5.8, -3.6)]


def butte(rng: Random, stone: Colour) -> list[Shape]:
    """Three tiers of rock on a skirt of scree."""
    shapes = [box(0, 0, 17, 14, toned(stone, 0.8), facets=3, soft=0.8, rough=0.3, mottle=0.07, alpha=0.7)]
    for tier, (length, width) in enumerate(((14.5, 11.5), (11.5, 9), (8, 6.2))):
        x, y = rng.uniform(-0.6, 0.6), rng.uniform(-0.6, 0.6)
        colour = toned(stone, 0.94 + 0.11 * tier)
        slab = box(x, y, length, width, colour, 3.0 + 2.5 * tier, bevel=0.9, shadow_from=0.0, lift=1.3 if tier else 0.0)
        shapes.append(slab._replace(facets=rng.randint(1, ROCKS), rough=0.09, mottle=0.025))
    for _ in range(5):
        shapes += moved(nature.stone(rng, stone), *polar(8, rng.uniform(0, math.tau)), rng.random())
    return shapes


def diggings(rng: Random, stone: Colour) -> list[Shape]:
    """A digger at a heap, and a tipper waiting."""
    paint = (232, 150, 36)
    digger = [
        *(box(0, side * 1.4, 4.8, 0.9, CHARCOAL, 0.9, radius=0.3, shadow_from=0.0, mottle=0.1) for side in (-1, 1)),
        box(-0.3, 0, 3.6, 2.8, paint, 2.4, radius=0.5, bevel=0.3, shadow_from=0.0),
        box(0.6, 0.7, 1.4, 1.1, GLASS, 2.8, radius=0.2, lift=0.4),
        box(3.6, -0.4, 6, 0.6, paint, 3.6, bevel=0.15, shadow_from=0.8),
        box(6.9, -0.4, 1.1, 1.4, (76, 78, 84), 3.0, bevel=0.2, shadow_from=0.8),
    ]
    ruts = [box(-5, side * 1.4 - 2, 8, 0.8, CHARCOAL, alpha=0.16, soft=0.15, mottle=0.5) for side in (-1, 1)]
    return ruts + moved(digger, -3, -2) + moved(nature.heap(rng, stone), 4.5, -2) + moved(tipper(rng), -1.5, 4.4, 3.0)


def chalet(rng: Random, stone: Colour) -> list[Shape]:
    """A chalet under snow, with a snowman before its porch."""
    eaves = box(-2.5, 1.5, 9.2, 7.1, _TIMBER, 3.9, shadow_from=0.0)
    roof = gable(-2.5, 1.5, 8.3, 6.2, SNOW, 4.0, 8.3)
    chimney = box(-4.6, 2.8, 1.1, 1.1, (150, 72, 56), 4.1, bevel=0.2, lift=1.2)
    porch = box(-2.5, -2.9, 5, 1.8, toned(_TIMBER, 1.25), 0.5, shadow_from=0.0, mottle=0.04)
    snowman = [
        disc(3, -5, 0.75, SNOW, 1.0, bevel=0.75, shadow_from=0.0),
        disc(3, -5, 0.52, RED, 1.5),
        disc(3, -5, 0.42, SNOW, 1.9, bevel=0.4, shadow_from=0.0),
        disc(3, -5, 0.24, CHARCOAL, 2.1),
    ]
    trodden = _clearing(toned(SNOW, 0.86))
    return [trodden, porch, eaves, *roof, chimney, *snowman, *moved(_log_pile(rng), 6.8, 1.5, math.pi / 2)]


def skating_pond(rng: Random, stone: Colour) -> list[Shape]:
    shapes = _water(rng, (242, 246, 252), (178, 212, 232), (134, 184, 216))
    for place in range(5):
        shapes += person(rng, 2.2 * place - 5, rng.uniform(-2.2, 2.2), 1.5, casts_shadow=True)
    return shapes + nature.rock(rng, *_shore(0.4), 1.8, 1.4, stone)


def aeroplane(rng: Random, stone: Colour) -> list[Shape]:
    """A light one, on its stand."""
    paint = rng.choice((RED, BLUE, YELLOW))
    stand = [disc(0, 0, 8.4, CONCRETE, mottle=0.025), box(0, 0, 16, 0.25, YELLOW, alpha=0.8)]
    return [
        *stand,
        box(-1.9, 0, 6.4, 1.3, WHITE, 1.4, radius=0.3, bevel=0.5, taper=0.7, angle=math.pi, shadow_from=0.5),
        box(2.2, 0, 3.4, 1.35, paint, 1.5, radius=0.6, bevel=0.6, shadow_from=0.5),
        box(2.4, 0, 1.0, 1.1, GLASS, 1.6, radius=0.35),
        box(4, 0, 0.16, 2.2, CHARCOAL, 1.6),
        box(-4.6, 0, 1.1, 4, paint, 1.6, radius=0.4, bevel=0.2, shadow_from=0.9),
        box(1.1, 0, 1.8, 12, WHITE, 2.1, radius=0.6, bevel=0.35, shadow_from=0.9),
        *(box(1.1, side * 5.1, 1.75, 0.9, paint, 2.15) for side in (-1, 1)),
    ]


def hangar(rng: Random, stone: Colour) -> list[Shape]:
    apron = box(0, -2, 16, 13, CONCRETE, radius=0.6, mottle=0.025)
    drums = [disc(4.5 + 0.8 * drum, -5.5, 0.35, RED, 1.0, bevel=0.15, shadow_from=0.0) for drum in range(3)]
    return [apron, *drums, *gable(0, 2, 14.5, 10, rng.choice(((120, 134, 112), (150, 156, 164))), 6.0, 0.9)]


LANDMARKS: dict[str, Callable[[Random, Colour], list[Shape]]] = {
    make.__name__: make
    for make in (
        *(pond, oasis, flooded_pit, skating_pond),
        *(cabin, chalet, camp, pasture, farm, vineyard),
        *(tulips, windmill, balloon, parasols, villa),
        *(butte, diggings, aeroplane, hangar),
    )
}
