"""Stands, pits, vehicles and people, as shapes. Beside a track, the road is towards -y."""

import math
from random import Random

from game.art.light import Colour, toned
from game.art.shapes import Shape, box, disc, moved, text

WHITE, CHARCOAL, CONCRETE = (232, 232, 228), (40, 43, 50), (176, 175, 170)
RED, BLUE, YELLOW, GLASS = (198, 54, 48), (48, 96, 168), (238, 190, 48), (58, 88, 112)
_CLOTHES = (RED, BLUE, YELLOW, WHITE, WHITE, CHARCOAL, (232, 122, 44), (62, 150, 104), (104, 170, 214))
_HEADS = ((226, 180, 142), (70, 50, 38), (150, 104, 70), (40, 34, 32), (214, 184, 110))
TEAMS = (RED, BLUE, YELLOW, (56, 140, 100), (222, 118, 46), (112, 84, 160))


def person(rng: Random, x: float, y: float, height: float, grounded: bool = False) -> list[Shape]:
    turn, base = rng.uniform(-0.5, 0.5), 0.0 if grounded else -1.0
    return [
        box(x, y, 0.66, 0.44, rng.choice(_CLOTHES), height, radius=0.21, angle=turn, base=base),
        disc(x, y - 0.06, 0.15, rng.choice(_HEADS), height),
    ]


def gable(x: float, y: float, length: float, width: float, colour: Colour, height: float, rib_m: float) -> list[Shape]:
    """A ribbed roof with its ridge along x."""
    shapes = [box(x, y, length + 0.25, width + 0.25, toned(colour, 0.55), height, base=0.0)]
    for side in (-1, 1):
        shapes.append(box(x, y + side * width / 4, length, width / 2, colour, height, tilt=0.22 * side, mottle=0.012))
    ribs = round(length / rib_m)
    for rib in range(1, ribs):
        shapes.append(box(x + (rib / ribs - 0.5) * length, y, 0.1, width, CHARCOAL, height, alpha=0.14))
    return [*shapes, box(x, y, length, 0.3, toned(colour, 1.15), height)]


def vent(x: float, y: float, height: float) -> list[Shape]:
    unit = box(x, y, 2.2, 1.3, (200, 204, 206), height, bevel=0.12, lift=0.8)
    return [unit, *(disc(x + side * 0.52, y, 0.4, (84, 90, 98), height) for side in (-1, 1))]


def stand(rng: Random, seats: Colour) -> list[Shape]:
    """36 m by 12 m."""
    shapes = [box(0, -1, 36, 10, CONCRETE, 3.0, base=0.0, bevel=0.25)]
    for row in range(7):
        y = -5.1 + row * 0.95
        for block in (-1, 0, 1):
            shapes.append(box(block * 11.8, y, 10.6, 0.7, toned(seats, 0.55 + 0.04 * row), 3.1))
            for seat in range(14):
                if rng.random() < 0.8:
                    shapes += person(rng, block * 11.8 + (seat - 6.5) * 0.74, y + rng.uniform(-0.08, 0.08), 3.2)
    shapes.append(box(0, 3.6, 37, 5, WHITE, 6.5, base=0.0, lift=1.6))
    for bay in range(10):
        for side in (-1, 1):
            x, cloth = (bay - 4.5) * 3.7 + side * 0.925, seats if bay % 2 else WHITE
            shapes.append(box(x, 3.6, 5, 1.9, cloth, 6.6, angle=math.pi / 2, tilt=-0.13 * side))
    return shapes


def pits(rng: Random, roof: Colour) -> list[Shape]:
    """44 m by 18 m, with the apron in front."""
    shapes = [box(0, -4.5, 44, 9, (126, 127, 130), mottle=0.015), box(0, -8.2, 44, 0.2, WHITE, alpha=0.8)]
    for bay, team in enumerate(TEAMS):
        x = (bay - 2.5) * 7
        shapes += [box(x, -5, 5.6, 3.2, YELLOW, alpha=0.8), box(x, -5, 5.3, 2.9, (104, 105, 110))]
        shapes.append(box(x, -1.4, 6.2, 2, team, 3.0, tilt=-0.15, base=0.8, bevel=0.12))
        shapes += [disc(x + 2.6, -3 - 0.7 * tyre, 0.34, CHARCOAL, 0.8, bevel=0.2, base=0.0) for tyre in range(2)]
        for _ in range(3):
            shapes += person(rng, x + rng.uniform(-2.6, 2), rng.uniform(-7, -3.2), 1.5, True)
    shapes += gable(0, 4.2, 43, 9.4, roof, 5.5, 1.2)
    shapes += [box(x, 6.6, 2.6, 1.6, (104, 146, 174), 5.6, bevel=0.14) for x in range(-18, 19, 6)]
    return [*shapes, text(0, 1.9, "EVOLAP", 2.7, WHITE, 5.6), *vent(-17, 1.8, 5.7), *vent(17, 1.8, 5.7)]


def lorry(rng: Random) -> list[Shape]:
    team = rng.choice(TEAMS)
    return [
        box(4.7, 0, 2.4, 2.4, team, 2.8, radius=0.45, bevel=0.35, base=0.0),
        box(5.4, 0, 0.5, 2.0, GLASS, 2.9, radius=0.15),
        box(-1.2, 0, 9.4, 2.55, WHITE, 3.5, bevel=0.12, base=0.0),
        box(-1.2, 0, 8.8, 1.5, team, 3.5),
        text(-1.2, 0, rng.choice(("APEX", "GENOME")), 0.95, WHITE, 3.5),
    ]


def tent(rng: Random) -> list[Shape]:
    return [box(0, 0, 4, 4, rng.choice((WHITE, WHITE, *TEAMS[:3])), 2.6, bevel=2.1, base=0.3)]


def paddock(rng: Random) -> list[Shape]:
    """30 m by 16 m."""
    shapes = [box(0, 0, 30, 16, (120, 121, 124), radius=1.5, mottle=0.018)]
    for bay in range(5):
        shapes += moved(lorry(rng), -12 + bay * 4.3, rng.uniform(-0.5, 0.5), -math.pi / 2)
    return shapes + moved(tent(rng), 11, 3.5) + moved(tent(rng), 11, -2.5)


def spectators(rng: Random) -> list[Shape]:
    """18 m by 8 m."""
    shapes = moved(tent(rng), -5, 1.8, rng.uniform(-0.2, 0.2)) + moved(tent(rng), 3, 2, rng.uniform(-0.2, 0.2))
    for place in range(22):
        for row in range(3):
            if rng.random() < 0.8 - 0.28 * row:
                x, y = (place - 10.5) * 0.8 + rng.uniform(-0.15, 0.15), -3.4 + row * 0.85 + rng.uniform(-0.2, 0.2)
                shapes += person(rng, x, y, 1.5, True)
    return shapes


def hoarding(rng: Random) -> list[Shape]:
    """10 m by 2 m."""
    word, ground, ink = rng.choice((("EVOLAP", CHARCOAL, YELLOW), ("APEX", RED, WHITE), ("GENOME", BLUE, WHITE)))
    frame = box(0, 0, 10, 2.0, CONCRETE, 2.0, bevel=0.12, base=0.0)
    return [frame, box(0, 0, 9.7, 1.7, toned(ground, 0.9), 2.0), text(0, 0, word, 1.1, ink, 2.0)]


def tipper(rng: Random) -> list[Shape]:
    paint = (226, 170, 40)
    wheels = [box(x, y, 1.7, 0.8, CHARCOAL, 1.4, radius=0.25) for x in (-2, 2.2) for y in (-1.6, 1.6)]
    return [
        *wheels,
        box(2.7, 0, 2.2, 2.8, paint, 2.6, bevel=0.2, base=0.0),
        box(3.1, 0, 0.6, 2.2, GLASS, 2.7),
        box(-1, 0, 5.2, 3.3, paint, 3.0, bevel=0.25, base=0.0),
        box(-1, 0, 4.5, 2.6, toned(paint, 0.55), 3.0),
        box(-1, 0, rng.uniform(3.4, 4.2), 2.4, CONCRETE, 3.1, radius=1.1, bevel=1.1, rough=0.1, mottle=0.08),
    ]
