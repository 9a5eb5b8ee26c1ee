"""The buildings and open spaces of a town, as shapes."""

import math
from random import Random

from game.art.buildings import GLASS, RED, TEAMS, WHITE, YELLOW, gable, person, vent
from game.art.light import toned
from game.art.nature import crown, polar
from game.art.shapes import Shape, box, disc, moved

BLOCKS = ("courtyard", "pool", "courtyard", "solar", "helipad", "courtyard")
_TILES = ((182, 98, 68), (194, 120, 82), (164, 86, 66), (104, 114, 128))


def block(rng: Random, kind: str) -> list[Shape]:
    """A city block, whose `kind` is one of `BLOCKS`."""
    return _courtyard(rng) if kind == "courtyard" else _tower(rng, kind)


def _courtyard(rng: Random) -> list[Shape]:
    """Four tiled wings round a tree."""
    shapes = [box(0, 0, 12, 12, (206, 190, 160), mottle=0.02), *crown(rng, 3.0, 4.0, (74, 124, 54), (9, 6, 2))]
    for wing in range(4):
        height = rng.uniform(6, 9)
        roof = gable(3.6, 9, 17.6, 7, rng.choice(_TILES[:3]), height, 0.9)
        roof += [box(x, 10.4, 1.2, 0.9, (206, 196, 182), height, bevel=0.15, lift=1.3) for x in (-1, 8)]
        shapes += moved(roof, 0, 0, wing * math.pi / 2)
    return shapes


def _tower(rng: Random, kind: str) -> list[Shape]:
    """A flat roof with a parapet, a stair head and vents, and whatever its `kind` names."""
    length, width, height = rng.uniform(23, 26), rng.uniform(21, 26), rng.uniform(8, 11)
    roof = rng.choice(((128, 132, 140), (176, 166, 150), (108, 118, 128), (150, 136, 126)))
    shapes = [
        box(0, 0, length, width, (212, 206, 194), height, bevel=0.15, shadow_from=0.0),
        box(0, 0, length - 1.1, width - 1.1, toned(roof, 0.72), height),
        box(0, 0, length - 1.9, width - 1.9, roof, height, mottle=0.015, soft=0.15),
        box(-5.5, 5, 7, 5.5, (204, 198, 188), height, bevel=0.3, lift=2.4),
    ]
    for place in range(3):
        shapes += vent(7, 7 - 2.6 * place, height)
    features = {"helipad": _helipad, "solar": _solar_panels, "pool": _pool}
    return shapes + features[kind](height)


def _helipad(height: float) -> list[Shape]:
    rings = ((5.2, (74, 84, 88)), (4.3, YELLOW), (3.9, (74, 84, 88)))
    letter_h = ((1.8, 0.6, 3.6), (4.2, 0.6, 3.6), (3, 2.4, 0.6))
    pad = [disc(3, -4.2, radius, colour, height) for radius, colour in rings]
    return pad + [box(x, -4.2, length, width, WHITE, height) for x, length, width in letter_h]


def _solar_panels(height: float) -> list[Shape]:
    places = ((-8 + 2.3 * i, -3 - 3.2 * j) for i in range(8) for j in range(2))
    return [box(x, y, 2.1, 2.5, (46, 66, 108), height, bevel=0.1, lift=0.5) for x, y in places]


def _pool(height: float) -> list[Shape]:
    deck = box(-1, -5, 15, 7, (214, 204, 184), height)
    water = box(-2, -5, 11, 5, (70, 170, 196), height, mottle=0.05)
    parasols = [disc(5.2, y, 0.9, RED, height, bevel=0.9, lift=1.2) for y in (-3.4, -6.4)]
    return [deck, water, *parasols]


def house(rng: Random) -> list[Shape]:
    tiles = rng.choice(_TILES)
    length, width, height = rng.uniform(12, 14), rng.uniform(9, 11), rng.uniform(5, 7)
    roof = gable(0, 1, length, width, tiles, height, 0.7)
    skylights = [box(x, 1 - width / 4, 1.1, 1.4, GLASS, height, bevel=0.14) for x in (-3, 0, 3)]
    chimney = box(rng.uniform(-4, 4), 3, 1.3, 0.9, (206, 196, 182), height, bevel=0.15, lift=1.3)
    awning = box(0, 0.3 - width / 2, 7, 1.6, rng.choice(TEAMS[:4]), 2.6, tilt=-0.15, shadow_from=0.8)
    return [*roof, *skylights, chimney, awning]


def car_park(rng: Random) -> list[Shape]:
    shapes = [
        box(0, 0, 14.6, 14.6, (200, 196, 186), radius=1),
        box(0, 0, 14, 14, (108, 110, 115), radius=0.7, mottle=0.02),
    ]
    for y in (-4.4, 4.4):
        shapes += [box((bay - 2.5) * 2.6, y, 0.12, 4.6, WHITE, alpha=0.6) for bay in range(6)]
        for x in (-5.2, -2.6, 0, 2.6, 5.2):
            if rng.random() < 0.6:
                shapes += _parked_car(rng, x, y)
    return shapes


def _parked_car(rng: Random, x: float, y: float) -> list[Shape]:
    """A car in dull paint, so that it is not taken for a racer."""
    paint = rng.choice(((206, 208, 210), (150, 156, 164), (78, 94, 122), (134, 76, 72), (70, 72, 78)))
    body = box(x, y, 1.75, 4, paint, 1.0, radius=0.55, bevel=0.35, shadow_from=0.0)
    windows = box(x, y * 1.05, 1.4, 2.4, (44, 58, 74), 1.2, radius=0.4)
    roof = box(x, y * 1.08, 1.3, 1.35, toned(paint, 1.08), 1.3, radius=0.2)
    return [body, windows, roof]


def garden(rng: Random) -> list[Shape]:
    shapes = [
        box(0, 0, 5.6, 5.6, (204, 200, 190), radius=0.8),
        box(0, 0, 5.1, 5.1, (88, 130, 62), radius=0.6, mottle=0.05),
    ]
    return shapes + crown(rng, rng.uniform(1.9, 2.6), 4.0, (74, 124, 54), (9, 6, 2))


def square(rng: Random) -> list[Shape]:
    """A fountain among four lawns."""
    shapes = [box(0, 0, 14.6, 14.6, (214, 198, 170), radius=1, mottle=0.015)]
    for x, y in ((-4.2, -4.2), (-4.2, 4.2), (4.2, -4.2), (4.2, 4.2)):
        shapes.append(box(x, y, 5.6, 5.6, (96, 140, 66), radius=0.6, mottle=0.05))
        bed = rng.choice(((206, 92, 110), (226, 190, 84), (60, 108, 54)))
        shapes.append(disc(1.2 * x, 1.2 * y, 1.1, bed, 0.6, bevel=0.8, rough=0.08, mottle=0.12, shadow_from=0.0))
    shapes += [disc(0, 0, 4.3, (214, 198, 170), 0.01), disc(0, 0, 2.9, WHITE, 0.6, bevel=0.3, shadow_from=0.0)]
    shapes += [disc(0, 0, 2.45, (72, 164, 196), 0.7, mottle=0.05), disc(0, 0, 0.8, WHITE, 0.8, soft=0.3, rough=0.2)]
    for _ in range(5):
        shapes += person(rng, *polar(3.6, rng.uniform(0, math.tau)), 1.5, casts_shadow=True)
    return shapes


def terrace(rng: Random) -> list[Shape]:
    """A café's parasols and its guests."""
    cloth = rng.choice((WHITE, *TEAMS[:4]))
    shapes = [box(0, 0, 6.2, 6.2, (168, 134, 100), 0.15, radius=0.3, bevel=0.15, mottle=0.03)]
    for x, y in rng.sample(((-1.5, -1.5), (-1.5, 1.5), (1.5, -1.5), (1.5, 1.5)), 3):
        shapes.append(box(x, y, 2.1, 2.1, cloth, 2.2, bevel=1.1, angle=rng.uniform(-0.3, 0.3), lift=1.0))
    for _ in range(4):
        shapes += person(rng, rng.uniform(-2.6, 2.6), rng.uniform(-2.6, 2.6), 1.5)
    return shapes
