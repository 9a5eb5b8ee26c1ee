"""What stands in and round the arena's lots, as shapes. Their paint is dull, so that the cars stand out."""

import math
from itertools import pairwise
from random import Random

from game.art import nature
from game.art.buildings import CHARCOAL, CONCRETE, GLASS, WHITE, YELLOW, gable
from game.art.light import Colour, toned
from game.art.nature import SNOW, polar
from game.art.shapes import Shape, box, disc, moved, stroke, text
from game.art.sponsors import TOURING

_CONTAINER_M = 2.5  # a container's width, and also its height
_CONTAINER_PAINTS = ((158, 78, 58), (62, 100, 134), (88, 124, 104), (190, 146, 70), (176, 180, 180), (120, 66, 62))
_RUST = (124, 68, 40)
_TIMBER = (134, 98, 64)


def _corners(x: float, y: float) -> list[tuple[float, float]]:
    """The corners of a box that reaches `x` and `y` from the origin, with the first corner again at the end."""
    return [(x, y), (-x, y), (-x, -y), (x, -y), (x, y)]


def bus(rng: Random, length: float, width: float) -> list[Shape]:
    """Burnt out, with its roof rusting through."""
    paint = rng.choice(((176, 150, 92), (168, 160, 140)))
    shapes = [
        box(0, 0, length + 2.4, width + 2.4, CHARCOAL, radius=2, soft=0.7, rough=0.3, alpha=0.3),
        box(0, 0, length + 0.15, width + 0.15, CHARCOAL, 2.0, radius=0.4, shadow_from=0.0),
        box(0, 0, length, width, toned(paint, 0.8), 2.1, radius=0.4, bevel=0.3),
        box(length / 2 - 1.5, 0, 0.9, width - 0.6, (30, 36, 44), 2.2, radius=0.15),
    ]
    for pane in range(int(length) - 3):
        shapes += [box(pane + 1 - length / 2, side * (width / 2 - 0.3), 0.75, 0.3, CHARCOAL, 2.2) for side in (-1, 1)]
    shapes.append(box(-0.85, 0, length - 2.3, width - 1, paint, 2.6, radius=0.3, bevel=0.3, mottle=0.04))
    for _ in range(7):
        x, y = rng.uniform(-0.4, 0.42) * length, rng.uniform(-0.2, 0.2) * width
        shapes.append(disc(x, y, rng.uniform(0.25, 0.55), _RUST, 2.7, rough=0.12, alpha=0.7))
    return shapes + [box(x * length, 0, 1.1, 0.9, CHARCOAL, 2.8, radius=0.1) for x in (-0.3, 0.1)]


def doughnut(rng: Random, colour: Colour) -> list[Shape]:
    """The pair of marks that a spinning car has left."""
    radius, steps = rng.uniform(3, 9), rng.randint(14, 26)
    shapes = []
    for wheel_m in (0, 1.5):
        points = [polar(radius + wheel_m + 0.07 * step, 0.22 * step) for step in range(steps + 1)]
        for step, (start, end) in enumerate(pairwise(points)):
            shapes.append(stroke(start, end, 0.34, colour, alpha=0.2 * math.sin(math.pi * (step + 0.5) / steps)))
    return shapes


def stain(rng: Random, colour: Colour) -> list[Shape]:
    return [
        disc(rng.gauss(0, 1), rng.gauss(0, 0.6), rng.uniform(0.5, 1.6), colour, rough=0.2, soft=0.25, alpha=0.11)
        for _ in range(4)
    ]


def _container(rng: Random, length: float, height: float) -> list[Shape]:
    paint = rng.choice(_CONTAINER_PAINTS)
    ribs = round(length / 0.6)
    shapes = [
        box(0, 0, length, _CONTAINER_M, toned(paint, 0.4), height, shadow_from=0.0),
        box(0, 0, length - 0.2, _CONTAINER_M - 0.2, paint, height, bevel=0.15, mottle=0.02),
    ]
    for rib in range(1, ribs):
        shapes.append(box((rib / ribs - 0.5) * length, 0, 0.2, _CONTAINER_M - 0.6, CHARCOAL, height, alpha=0.2))
    if length > 8 and rng.random() < 0.4:
        shapes.append(text(0, 0, rng.choice(TOURING).name, 1.2, WHITE, height, alpha=0.85, longest=0.7 * length))
    return shapes


def containers(rng: Random, length: float, width: float) -> list[Shape]:
    """Rows of long and short ones, stacked one or two high. `length` is a multiple of 6 m."""
    shapes = []
    for row in range(round(width / _CONTAINER_M)):
        y = (row + 0.5) * _CONTAINER_M - width / 2
        left_m = length
        while left_m > 0:
            own_m = min(rng.choice((6, 12, 12)), left_m)
            height = rng.choice((2.2, 2.2, 3.8))
            shapes += moved(_container(rng, own_m, height), length / 2 - left_m + own_m / 2, y)
            left_m -= own_m
    return shapes


def container_bay(rng: Random, length: float, width: float) -> list[Shape]:
    """`containers`, with a line painted round them."""
    corners = _corners(length / 2 + 0.9, width / 2 + 0.9)
    lines = [stroke(start, end, 0.22, YELLOW, alpha=0.6, mottle=0.08) for start, end in pairwise(corners)]
    return lines + containers(rng, length, width)


def rails(length: float) -> list[Shape]:
    """A railway that is sunk into concrete."""
    bed = box(0, 0, length, 2.6, CHARCOAL, alpha=0.13, mottle=0.2)
    grooves = [box(0, side * 0.72, length, 0.32, CHARCOAL, alpha=0.55) for side in (-1, 1)]
    return [bed, *grooves, *(box(0, side * 0.76, length, 0.12, (196, 200, 204)) for side in (-1, 1))]


def drain() -> list[Shape]:
    bars = [box(x, 0, 0.12, 1.0, CONCRETE, alpha=0.6) for x in (-0.45, -0.15, 0.15, 0.45)]
    return [box(0, 0, 1.5, 1.2, CHARCOAL, alpha=0.7), *bars]


def sea_wall(length: float) -> list[Shape]:
    """A sea wall with the water to its south."""
    wall = box(0, 0, length, 1.4, toned(CONCRETE, 1.1), 1.4, shadow_from=0.0, mottle=0.02)
    ends = round(length / 2)
    return [wall, *(disc(x, 0, 0.35, CHARCOAL, 1.7, bevel=0.3, lift=0.5) for x in range(-ends, ends, 8))]


def barge(rng: Random) -> list[Shape]:
    """46 m by 10 m, and laden."""
    shapes = [
        box(0, 0, 46, 10, (44, 50, 62), 1.2, radius=3.5, shadow_from=0.0),
        box(0, 0, 45, 9, (132, 82, 66), 1.3, radius=3.1, mottle=0.03),
        box(-18, 0, 4.6, 7, WHITE, 4.5, radius=0.4, bevel=0.3, shadow_from=0.0),
        box(-16.4, 0, 0.7, 6, GLASS, 4.6),
        disc(-19, 0, 0.8, CHARCOAL, 5.5, bevel=0.4, lift=1.0),
    ]
    return shapes + moved(containers(rng, 30, 7.5), 2, 0)


def warehouse(rng: Random) -> list[Shape]:
    """30 m by 14 m."""
    roof = gable(0, 0, 30, 14, rng.choice(((126, 138, 148), (146, 112, 92), (112, 130, 122))), 5.0, 1.0)
    return roof + [box(x, -3.6, 2.4, 3, (150, 180, 196), 5.1, bevel=0.14) for x in range(-12, 13, 6)]


def islet(rng: Random, length: float, width: float) -> list[Shape]:
    """A ring of boulders, with pines on it."""
    stone = (112, 120, 136)
    shapes = [
        box(0, 0, length + 2, width + 2, SNOW, radius=2, soft=0.5, rough=0.25, alpha=0.6),
        box(0, 0, length, width, stone, 0.7, radius=1, bevel=0.7, rough=0.1, mottle=0.1, shadow_from=0.0),
        box(0, 0, length - 1.7, width - 1.7, SNOW, 0.8, radius=1.6, bevel=0.5, rough=0.2),
    ]
    for (x0, y0), (x1, y1) in pairwise(_corners(length / 2 - 1.1, width / 2 - 1.1)):
        count = round(math.hypot(x1 - x0, y1 - y0) / 2.2)
        for i in range(count):
            size = rng.uniform(2, 3.2)
            boulder = nature.rock(rng, 0, 0, 1.15 * size, size, stone)
            shapes += moved(boulder, x0 + (x1 - x0) * i / count, y0 + (y1 - y0) * i / count, rng.uniform(0, math.tau))
    pines = round(length / 5)
    for pine in range(pines):
        shapes += moved(nature.snowy_pine(rng), (pine - (pines - 1) / 2) * 4.2, rng.uniform(-0.5, 0.5), rng.random())
    return shapes


def fishing_hut(rng: Random, length: float, width: float) -> list[Shape]:
    trodden = box(0, 0, length + 2.4, width + 2.4, SNOW, radius=2, soft=0.5, rough=0.25, alpha=0.6)
    roof = gable(0, 0, length, width, rng.choice(((160, 70, 58), _TIMBER)), 2.6, 0.6)
    snow = box(-0.2, width / 4, length - 1, width / 2 - 0.4, SNOW, 2.7, radius=0.5, rough=0.14, bevel=0.3)
    return [trodden, *roof, snow, disc(length / 4, -width / 4, 0.28, CHARCOAL, 3.2, lift=0.7)]


def crack(rng: Random) -> list[Shape]:
    """A crack in ice, about 20 m long."""
    points = [(2.5 * step + rng.uniform(-0.8, 0.8), rng.uniform(-0.8, 0.8)) for step in range(-4, 5)]
    forks = [(point, (point[0] + rng.uniform(1, 3), point[1] + rng.uniform(-3, 3))) for point in points[1::3]]
    return [stroke(start, end, 0.14, WHITE, alpha=0.4) for start, end in [*pairwise(points), *forks]]


def frost(rng: Random) -> list[Shape]:
    """A streak of blown snow, too thin to give grip."""
    length = rng.uniform(10, 20)
    return [box(0, 0, length, 3, SNOW, radius=1.5, soft=1.4, rough=0.5, alpha=0.2)]
