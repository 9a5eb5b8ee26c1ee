"""Pits, vehicles and people, as shapes. Beside a track, the road is towards -y."""

import math
from collections.abc import Sequence
from random import Random

from game.art.light import Colour, toned
from game.art.shapes import NO_SHADOW, Shape, box, disc, moved, text
from game.art.sponsors import Sponsor

WHITE = (232, 232, 228)
CHARCOAL = (40, 43, 50)
CONCRETE = (176, 175, 170)
RED = (198, 54, 48)
BLUE = (48, 96, 168)
YELLOW = (238, 190, 48)
GLASS = (58, 88, 112)
_CLOTHES = (RED, BLUE, YELLOW, WHITE, WHITE, CHARCOAL, (232, 122, 44), (62, 150, 104), (104, 170, 214))
_HEADS = ((226, 180, 142), (70, 50, 38), (150, 104, 70), (40, 34, 32), (214, 184, 110))
TEAMS = (RED, BLUE, YELLOW, (56, 140, 100), (222, 118, 46), (112, 84, 160))


def person(rng: Random, x: float, y: float, height: float, casts_shadow: bool = False) -> list[Shape]:
    turn = rng.uniform(-0.5, 0.5)
    shadow_from = 0.0 if casts_shadow else NO_SHADOW
    shoulders = box(x, y, 0.66, 0.44, rng.choice(_CLOTHES), height, radius=0.21, angle=turn, shadow_from=shadow_from)
    head = disc(x, y - 0.06, 0.15, rng.choice(_HEADS), height)
    return [shoulders, head]


def gable(x: float, y: float, length: float, width: float, colour: Colour, height: float, rib_m: float) -> list[Shape]:
    """A ribbed roof with its ridge along x."""
    shapes = [box(x, y, length + 0.25, width + 0.25, toned(colour, 0.55), height, shadow_from=0.0)]
    for side in (-1, 1):
        shapes.append(box(x, y + side * width / 4, length, width / 2, colour, height, tilt=0.22 * side, mottle=0.012))
    ribs = round(length / rib_m)
    for rib in range(1, ribs):
        shapes.append(box(x + (rib / ribs - 0.5) * length, y, 0.1, width, CHARCOAL, height, alpha=0.14))
    return [*shapes, box(x, y, length, 0.3, toned(colour, 1.15), height)]


def vent(x: float, y: float, height: float) -> list[Shape]:
    """An air conditioner with two fans, on a roof."""
    unit = box(x, y, 2.2, 1.3, (200, 204, 206), height, bevel=0.12, lift=0.8)
    return [unit, *(disc(x + side * 0.52, y, 0.4, (84, 90, 98), height) for side in (-1, 1))]


def pits(rng: Random, roof: Colour, sponsor: Sponsor) -> list[Shape]:
    """Garages with an apron in front, 44 m by 18 m in all. A race without stops has these in place of a pit lane."""
    shapes = [box(0, -4.5, 44, 9, (126, 127, 130), mottle=0.015), box(0, -8.2, 44, 0.2, WHITE, alpha=0.8)]
    for bay, team in enumerate(TEAMS):
        shapes += _pit_bay(rng, (bay - 2.5) * 7, team)
    shapes += gable(0, 4.2, 43, 9.4, roof, 5.5, 1.2)
    skylights = [box(x, 6.6, 2.6, 1.6, (104, 146, 174), 5.6, bevel=0.14) for x in range(-18, 19, 6)]
    return [*shapes, *skylights, text(0, 1.9, sponsor.name, 2.7, WHITE, 5.6), *vent(-17, 1.8, 5.7), *vent(17, 1.8, 5.7)]


def garage(rng: Random, roof: Colour, team: Colour) -> list[Shape]:
    """One team's two bays beside an open pit lane, 12 m by 10 m."""
    shapes = [box(0, -3, 13.4, 5.4, (126, 127, 130), mottle=0.015), *_pit_bay(rng, -3, team), *_pit_bay(rng, 3, team)]
    return [*shapes, *gable(0, 2.3, 12, 5.4, roof, 4.5, 1.2)]


def _pit_bay(rng: Random, x: float, team: Colour) -> list[Shape]:
    awning = box(x, -1.4, 5.8, 2, team, 3.0, tilt=-0.15, shadow_from=0.8, bevel=0.12)
    tyres = [disc(x + 2.4, -3 - 0.7 * tyre, 0.34, CHARCOAL, 0.8, bevel=0.2, shadow_from=0.0) for tyre in range(2)]
    crew = []
    for _ in range(3):
        crew += person(rng, x + rng.uniform(-2.6, 1.8), rng.uniform(-5, -3), 1.5, casts_shadow=True)
    return [awning, *tyres, *crew]


def _lorry(sponsor: Sponsor) -> list[Shape]:
    return [
        box(4.7, 0, 2.4, 2.4, sponsor.colour, 2.8, radius=0.45, bevel=0.35, shadow_from=0.0),
        box(5.4, 0, 0.5, 2.0, GLASS, 2.9, radius=0.15),
        box(-1.2, 0, 9.4, 2.55, WHITE, 3.5, bevel=0.12, shadow_from=0.0),
        box(-1.2, 0, 8.8, 1.5, sponsor.colour, 3.5),
        text(-1.2, 0, sponsor.name, 0.95, sponsor.ink, 3.5, longest=8.2),
    ]


def tent(rng: Random) -> list[Shape]:
    return [box(0, 0, 4, 4, rng.choice((WHITE, WHITE, *TEAMS[:3])), 2.6, bevel=2.1, shadow_from=0.3)]


def floodlight(rng: Random) -> list[Shape]:
    """A bank of lamps on a mast."""
    shapes = [box(0, 0, 1.6, 1.6, CONCRETE, 0.3, bevel=0.2), disc(0, 0, 0.25, CHARCOAL, 7.0, shadow_from=0.0)]
    shapes.append(box(0, 0, 4.2, 1.2, CHARCOAL, 7.5, radius=0.2, shadow_from=0.9))
    return shapes + [disc(lamp - 1.5, 0, 0.4, (255, 246, 204), 7.6, bevel=0.2) for lamp in range(4)]


def paddock(rng: Random, sponsors: Sequence[Sponsor]) -> list[Shape]:
    """Lorries and tents on a yard of 30 m by 16 m."""
    shapes = [box(0, 0, 30, 16, (120, 121, 124), radius=1.5, mottle=0.018)]
    for bay in range(5):
        shapes += moved(_lorry(sponsors[bay % len(sponsors)]), -12 + bay * 4.3, rng.uniform(-0.5, 0.5), -math.pi / 2)
    return shapes + moved(tent(rng), 11, 3.5) + moved(tent(rng), 11, -2.5)


def tipper(rng: Random) -> list[Shape]:
    """A quarry truck with a load of stone."""
    paint = (226, 170, 40)
    wheels = [box(x, y, 1.7, 0.8, CHARCOAL, 1.4, radius=0.25) for x in (-2, 2.2) for y in (-1.6, 1.6)]
    return [
        *wheels,
        box(2.7, 0, 2.2, 2.8, paint, 2.6, bevel=0.2, shadow_from=0.0),
        box(3.1, 0, 0.6, 2.2, GLASS, 2.7),
        box(-1, 0, 5.2, 3.3, paint, 3.0, bevel=0.25, shadow_from=0.0),
        box(-1, 0, 4.5, 2.6, toned(paint, 0.55), 3.0),
        box(-1, 0, rng.uniform(3.4, 4.2), 2.4, CONCRETE, 3.1, radius=1.1, bevel=1.1, rough=0.1, mottle=0.08),
    ]
