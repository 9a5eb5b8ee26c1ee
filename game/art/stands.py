"""Where people watch from, as shapes. The road is towards -y. A stand takes 37 m by 12 m, and a crowd 18 m by 8 m."""

import math
from collections.abc import Callable
from random import Random

from game.art.adverts import banner
from game.art.buildings import CHARCOAL, CONCRETE, GLASS, TEAMS, WHITE, gable, person, tent
from game.art.light import Colour, toned
from game.art.shapes import Shape, box, disc, moved, stroke, text
from game.art.sponsors import Sponsor

_TIMBER = (158, 116, 74)
_STONE = (206, 192, 166)
_STRAW = (222, 190, 104)
_TURF = (112, 156, 72)
_SEAT_M = 0.74


def _row(rng: Random, x: float, y: float, length_m: float, taken: float, height: float) -> list[Shape]:
    """People side by side, in a share of the seats."""
    seats = int(length_m / _SEAT_M)
    shapes = []
    for seat in range(seats):
        if rng.random() < taken:
            shapes += person(rng, x + (seat - (seats - 1) / 2) * _SEAT_M, y + rng.uniform(-0.08, 0.08), height)
    return shapes


def _seating(rng: Random, seats: Colour) -> list[Shape]:
    """Seven rows in three blocks, on concrete."""
    shapes = [box(0, -1, 36, 10, CONCRETE, 3.0, shadow_from=0.0, bevel=0.25)]
    for row in range(7):
        y = -5.1 + row * 0.95
        for x in (-11.8, 0, 11.8):
            shapes.append(box(x, y, 10.6, 0.7, toned(seats, 0.68 + 0.04 * row), 3.1))
            shapes += _row(rng, x, y, 10.6, 0.8, 3.2)
    return shapes


def _flags(sponsor: Sponsor, y: float) -> list[Shape]:
    shapes = []
    for number, x in enumerate(range(-17, 17, 4)):
        colour = sponsor.ink if number % 2 else sponsor.colour
        shapes.append(stroke((x, y), (x + 2, y + 0.5), 1.1, colour, 6.0, taper=1.0, shadow_from=0.85))
        shapes.append(disc(x, y, 0.12, WHITE, 6.1, shadow_from=0.0))
    return shapes


def _parasol(x: float, y: float, colour: Colour, height: float) -> list[Shape]:
    """Eight panels, white and coloured by turns."""
    shapes = [disc(x, y, 1.45, WHITE, height, bevel=1.4, shadow_from=0.8)]
    for panel in range(4):
        rim = x + 1.38 * math.cos(panel * math.pi / 2), y + 1.38 * math.sin(panel * math.pi / 2)
        shapes.append(stroke(rim, (x, y), 1.1, colour, height, taper=1.0))
    return shapes


def _picnic(rng: Random, x: float, y: float, height: float) -> list[Shape]:
    """Two people on a checked blanket."""
    shapes = [box(0, 0, 2.4, 1.9, rng.choice(TEAMS), height)]
    shapes += [box(across, 0, 0.3, 1.9, WHITE, height, alpha=0.4) for across in (-0.7, 0, 0.7)]
    shapes += [box(0, along, 2.4, 0.3, WHITE, height, alpha=0.4) for along in (-0.45, 0.45)]
    for side in (-0.5, 0.5):
        shapes += person(rng, side, rng.uniform(-0.4, 0.2), height + 0.5)
    return moved(shapes, x, y, rng.uniform(-0.4, 0.4))


def canopied(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """A stand whose roof is ten pitched bays of cloth, white and coloured by turns."""
    shapes = [*_seating(rng, sponsor.colour), box(0, 3.6, 37, 5, WHITE, 6.5, shadow_from=0.0, lift=1.6)]
    for bay in range(10):
        cloth = sponsor.colour if bay % 2 else WHITE
        for side in (-1, 1):
            x = (bay - 4.5) * 3.7 + side * 0.925
            shapes.append(box(x, 3.6, 5, 1.9, cloth, 6.6, angle=math.pi / 2, tilt=-0.13 * side))
    return shapes


def _roofed(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """A stand under a steel roof that bears the sponsor's name."""
    eaves = box(0, 2.9, 37, 6.2, CHARCOAL, 6.4, lift=1.6)
    name = text(0, 2.9, sponsor.name, 3.2, sponsor.ink, 6.6, longest=30)
    return [*_seating(rng, CONCRETE), eaves, *gable(0, 2.9, 36.6, 6, sponsor.colour, 6.5, 1.5), name]


def _shaded(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """A stand under a row of three-cornered sails."""
    shapes = [box(0, 3.6, 36, 4.4, _STONE, 2.9, shadow_from=0.0), *_seating(rng, sponsor.colour)]
    for sail in range(9):
        x = (sail - 4) * 3.7
        base, tip, cloth = (-0.2, 5.6, sponsor.colour) if sail % 2 else (5.8, -0.8, WHITE)
        shapes.append(stroke((x, base), (x, tip), 6.4, cloth, 6.0 + sail % 2, taper=1.0, tilt=0.1, lift=1.4))
        shapes.append(disc(x, tip, 0.18, CHARCOAL, 7.2))
    return shapes


def _timber(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """Three open blocks of wooden benches, with flags behind."""
    shapes = []
    for x in (-12.2, 0, 12.2):
        shapes.append(box(x, -0.6, 10.8, 7.4, toned(_TIMBER, 0.42), 2.4, shadow_from=0.0))
        for row in range(6):
            y = -3.6 + row * 1.2
            shapes.append(box(x, y, 11, 0.85, toned(_TIMBER, 0.9 + 0.06 * row), 2.5, bevel=0.08, mottle=0.04))
            shapes += _row(rng, x, y, 10.6, 0.7 - 0.06 * row, 2.6)
        shapes += moved(banner(sponsor, 11, 2.6), x, -5.1)
    return shapes + _flags(sponsor, 4.2)


def _terraced(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """Broad stone steps, with parasols along the top one."""
    shapes = []
    for step in range(5):
        depth_m, height = 11.6 - 1.7 * step, 0.8 + 0.6 * step
        length_m, stone = 36 - 2 * step, toned(_STONE, 0.86 + 0.04 * step)
        shadow = {"lift": 0.6} if step else {"shadow_from": 0.0}
        shapes.append(box(0, 5.8 - depth_m / 2, length_m, depth_m, stone, height, bevel=0.15, mottle=0.03, **shadow))
        shapes += _row(rng, 0, 6.6 - depth_m, length_m - 2, 0.62, height + 0.1)
    for x in range(-11, 12, 4):
        shapes += _parasol(x + 1 + rng.uniform(-0.3, 0.3), 3.8 + rng.uniform(-0.4, 0.4), sponsor.colour, 5.0)
    return shapes


def _bank(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """A grassy mound, with people on blankets."""
    shapes = [box(0, 0.6, 36, 10.6, _TURF, 1.6, radius=5, bevel=3.4, rough=0.06, soft=0.3, mottle=0.04, alpha=0.5)]
    for place in range(8):
        shapes += _picnic(rng, (place - 3.5) * 3.7, 0.3 + 2.4 * (place % 2) + rng.uniform(-0.4, 0.4), 1.7)
    shapes += _row(rng, 0, -2.9, 29, 0.7, 1.8) + _row(rng, 0, -1.9, 29, 0.4, 1.8)
    return shapes + [shape for x in (-8, 8) for shape in moved(banner(sponsor, 11, 1.8), x, -5.1)]


def _bales(rng: Random, sponsor: Sponsor) -> list[Shape]:
    """Tiers of straw bales in front of a barn."""
    shapes = gable(0, 3.2, 26, 5.4, sponsor.colour, 5.0, 0.9)
    shapes.append(text(0, 3.2, sponsor.name, 2.4, sponsor.ink, 5.1, longest=22))
    for tier in range(4):
        y, height = -5.1 + 1.4 * tier, 0.6 + 0.5 * tier
        for bale in range(15 - tier):
            x, straw = (bale - (14 - tier) / 2) * 2.3, toned(_STRAW, rng.uniform(0.88, 1.06))
            shapes.append(box(x, y, 2.2, 1.3, straw, height, radius=0.2, bevel=0.3, mottle=0.07, shadow_from=0.0))
        shapes += _row(rng, 0, y, 32 - 2.3 * tier, 0.55, height + 0.1)
    return shapes


STANDS: dict[str, Callable[[Random, Sponsor], list[Shape]]] = {
    "canopied": canopied,
    "roofed": _roofed,
    "shaded": _shaded,
    "timber": _timber,
    "terraced": _terraced,
    "bank": _bank,
    "bales": _bales,
}


def _onlookers(rng: Random) -> list[Shape]:
    """A crowd at the fence, which thins towards the back."""
    shapes = []
    for place in range(22):
        for row in range(3):
            if rng.random() < 0.8 - 0.28 * row:
                x = (place - 10.5) * 0.8 + rng.uniform(-0.15, 0.15)
                y = -3.4 + row * 0.85 + rng.uniform(-0.2, 0.2)
                shapes += person(rng, x, y, 1.5, casts_shadow=True)
    return shapes


def _crowd(behind: Callable[[Random], list[Shape]], count: int) -> Callable[[Random], list[Shape]]:
    """Onlookers, with a row of something behind them."""

    def make(rng: Random) -> list[Shape]:
        shapes = _onlookers(rng)
        for place in range(count):
            x = ((place + 0.5) / count - 0.5) * 17
            shapes += moved(behind(rng), x, 1.6 + rng.uniform(-0.3, 0.3), rng.uniform(-0.2, 0.2))
        return shapes

    return make


def _camper(rng: Random) -> list[Shape]:
    """A van with its awning out."""
    colour = rng.choice(TEAMS)
    return [
        box(-0.4, -1.2, 4, 1.8, colour, 2.2, tilt=-0.12, shadow_from=0.8),
        *(box(x, -1.2, 0.4, 1.8, WHITE, 2.2) for x in (-1.6, -0.4, 0.8)),
        box(0, 0.7, 6.2, 2.3, WHITE, 2.6, radius=0.5, bevel=0.4, shadow_from=0.0),
        box(2.4, 0.7, 0.6, 1.8, GLASS, 2.7, radius=0.2),
        box(-0.8, 0.7, 1.1, 0.9, CONCRETE, 2.7, bevel=0.1, lift=0.2),
    ]


def _truck(rng: Random) -> list[Shape]:
    """A dusty pick-up, backed up to the fence with people in its bed."""
    paint = toned(rng.choice((*TEAMS, WHITE)), 0.8)
    return [
        box(0, 0, 2, 4.8, paint, 1.2, radius=0.35, bevel=0.3, mottle=0.04, shadow_from=0.0),
        box(0, -1.25, 1.6, 1.9, toned(paint, 0.45), 1.2),
        box(0, 0.65, 1.7, 1.7, GLASS, 1.6, radius=0.3),
        box(0, 0.5, 1.6, 1.1, paint, 1.7, radius=0.2, bevel=0.2),
        *person(rng, -0.35, -1.6, 2.0),
        *person(rng, 0.35, -1.0, 2.0),
    ]


def _stall(rng: Random) -> list[Shape]:
    """A striped awning over a counter."""
    colour = rng.choice(TEAMS)
    shapes = [box(0, -1.5, 3.6, 0.7, _TIMBER, 1.0, shadow_from=0.0), box(0, 0.2, 4.2, 3, WHITE, 2.6, shadow_from=0.0)]
    for side in (-1, 1):
        for stripe in range(7):
            cloth = WHITE if stripe % 2 else colour
            shapes.append(box((stripe - 3) * 0.6, 0.2 + 0.75 * side, 0.6, 1.5, cloth, 2.7, tilt=0.18 * side))
    return shapes


def _fire(rng: Random) -> list[Shape]:
    """People round a camp fire, beside a ridge tent."""
    shapes = [disc(-1.6, 0, 0.9, CHARCOAL, 0.2, rough=0.05), disc(-1.6, 0, 0.55, (244, 120, 30), 0.5, rough=0.08)]
    shapes.append(disc(-1.6, 0, 0.25, (255, 226, 110), 0.6, rough=0.05))
    for seat in range(5):
        shapes += moved(person(rng, 0, 1.5, 1.0, casts_shadow=True), -1.6, 0, seat * 1.2 + rng.uniform(-0.2, 0.2))
    return shapes + gable(2.2, 0.3, 3, 2.6, rng.choice(TEAMS), 1.8, 3)


among_tents = _crowd(tent, 2)
CROWDS = {
    "tents": among_tents,
    "campers": _crowd(_camper, 2),
    "trucks": _crowd(_truck, 4),
    "stalls": _crowd(_stall, 3),
    "fire": _crowd(_fire, 2),
    "picnic": _crowd(lambda rng: _picnic(rng, 0, rng.uniform(-1, 1), 0.1), 5),
    "parasols": _crowd(lambda rng: _parasol(0, rng.uniform(-0.7, 0.7), rng.choice(TEAMS), 2.3), 5),
}
