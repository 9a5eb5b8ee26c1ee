"""Barriers, obstacles, signs and road markings, as shapes. x runs the way the cars do."""

import math
from random import Random
from typing import NamedTuple

from game.art.buildings import CHARCOAL, CONCRETE, RED, WHITE, YELLOW
from game.art.light import Colour, toned
from game.art.nature import SNOW, rock
from game.art.shapes import Shape, box, disc, stroke, text
from tracks.layout import Obstacle

SECTION_M = 2.0
"""The length of one piece of barrier. The road is to its left."""
BARRIER_PIECES = 4
"""A barrier's pattern repeats after this many pieces."""
GANTRY_DEPTH_M = 1.9
_HAZARD = (255, 112, 28)
_RUBBER = (66, 68, 75)
_STEEL = (190, 198, 206)


class TyreStack(NamedTuple):
    x: float
    y: float
    radius_m: float
    colour: Colour  # of the top tyre


def _stacked(stacks: list[TyreStack]) -> list[Shape]:
    shapes = []
    for x, y, radius_m, colour in stacks:
        shapes.append(disc(x, y, radius_m + 0.04, (26, 27, 32), 0.95, shadow_from=0.0))
        shapes.append(disc(x, y, radius_m - 0.03, colour, 1.0, bevel=radius_m * 0.5))
        shapes.append(disc(x, y, radius_m * 0.38, (20, 21, 25), 1.0))
    return shapes


def barrier_stacks(piece: int, paint: Colour) -> list[TyreStack]:
    """The tyres in one piece of a tyre wall."""
    colour = (toned(paint, 1.1), _RUBBER, WHITE, _RUBBER)[piece]
    return [TyreStack(x, 0, 0.5, colour) for x in (-0.5, 0.5)]


def obstacle_stacks(solid: Obstacle) -> list[TyreStack]:
    """The tyres in an obstacle, if it is made of them."""
    if solid.kind != "tyres":
        return []
    length, width = solid.length_m, solid.width_m
    tyre_m = max(min(length, width, 1.0), max(length, width) / 30)  # larger in a long wall, to limit their number
    columns, rows = max(round(length / tyre_m), 1), max(round(width / tyre_m), 1)
    radius_m = min(length / columns, width / rows) / 2
    stacks = []
    for i in range(columns):
        for j in range(rows):
            x, y = ((i + 0.5) / columns - 0.5) * length, ((j + 0.5) / rows - 0.5) * width
            stacks.append(TyreStack(x, y, radius_m, WHITE if i % 2 else _HAZARD))
    return stacks


def barrier(kind: str, piece: int, paint: Colour) -> list[Shape]:
    """One of `BARRIER_PIECES`: tyres or concrete, whose first piece has `paint` on it; snow; or else a steel rail."""
    if kind == "tyres":
        return _stacked(barrier_stacks(piece, paint))
    if kind == "concrete":
        colour = paint if piece == 0 else CONCRETE
        return [
            box(0, 0, SECTION_M + 0.1, 1.06, (84, 84, 88), 1.0, shadow_from=0.0),
            box(0, 0, SECTION_M - 0.06, 0.94, toned(colour, 1.1), 1.1, bevel=0.26, mottle=0.02),
        ]
    if kind == "snow":
        bank = box(0, -0.25, SECTION_M + 1.3, 1.5, SNOW, 1.1, radius=0.7, bevel=0.55, rough=0.07, shadow_from=0.0)
        foot = box(0, -0.2, SECTION_M + 0.6, 1.7, (140, 158, 188), 0.1, rough=0.06, soft=0.1)
        marker = [disc(0, -0.1, 0.2, _HAZARD, 2.2, bevel=0.15, shadow_from=0.0)] if piece == 0 else []
        return [foot, bank, *marker]
    footing = box(0, 0, SECTION_M + 0.2, 1.0, (112, 110, 104), 0.1, mottle=0.05)
    post = box(0, -0.12, 0.26, 0.66, (58, 62, 70), 0.9, shadow_from=0.0)
    rail = [
        box(0, 0.24, SECTION_M + 0.08, 0.56, (70, 76, 86), 0.95, shadow_from=0.0),
        box(0, 0.39, SECTION_M + 0.08, 0.2, _STEEL, 1.0, tilt=0.16),
        box(0, 0.17, SECTION_M + 0.08, 0.2, toned(_STEEL, 1.08), 1.0, tilt=-0.16),
    ]
    return [footing, post, *rail]


def obstacle(solid: Obstacle, rng: Random, stone: Colour) -> list[Shape]:
    """Every kind fills its whole rectangle, since that is what a car hits."""
    length, width = solid.length_m, solid.width_m
    if solid.kind == "rock":
        rubble = box(0, 0, length, width, toned(stone, 0.5), 0.2, radius=0.2, rough=0.05, mottle=0.14)
        return [rubble, *rock(rng, 0, 0, length * 1.08, width * 1.08, stone)]
    if solid.kind == "tyres":
        base = box(0, 0, length, width, (30, 31, 36), 0.9, radius=min(length, width, 0.8) / 2)
        return [base, *_stacked(obstacle_stacks(solid))]
    if solid.kind == "post":
        return _post(length, width)
    return _striped_block(length, width)


def _plinth(length: float, width: float, colour: Colour) -> list[Shape]:
    outline = box(0, 0, length + 0.1, width + 0.1, CHARCOAL, 1.2, shadow_from=0.0)
    return [outline, box(0, 0, length, width, colour, 1.2, bevel=0.2)]


def _post(length: float, width: float) -> list[Shape]:
    radius = min(length, width) * 0.36
    pole = disc(0, 0, radius, RED, 4.0, bevel=radius, shadow_from=0.0)
    cap = disc(0, 0, radius * 0.4, WHITE, 4.0)
    return [*_plinth(length, width, WHITE), pole, cap]


def _striped_block(length: float, width: float) -> list[Shape]:
    shapes = _plinth(length, width, toned(CONCRETE, 1.15))
    stripes = max(round(length / 0.65), 1)
    for stripe in range(stripes):
        x = ((stripe + 0.5) / stripes - 0.5) * length * 0.88
        shapes.append(box(x, 0, length * 0.88 / stripes, width * 0.58, CHARCOAL if stripe % 2 else YELLOW, 1.2))
    return shapes


def start_line(width_m: float) -> list[Shape]:
    squares = round(width_m / 0.75)
    size = width_m / squares
    shapes = [box(0, 0, 3 * size + 0.3, width_m, WHITE, alpha=0.92, mottle=0.02)]
    for i in range(3):
        for j in range(i % 2, squares, 2):
            shapes.append(box((i - 1) * size, (j + 0.5) * size - width_m / 2, size, size, CHARCOAL))
    return shapes


def lane_dash() -> list[Shape]:
    return [box(0, 0, 4, 0.2, WHITE, alpha=0.5, mottle=0.05)]


def grid_box(slot: int, paint: Colour) -> list[Shape]:
    """The lines and number of a place on the grid, round a car at the origin."""
    sides = [box(1.9, side * 1.35, 1.8, 0.18, paint, alpha=0.8) for side in (-1, 1)]
    number = text(-3.2, 0, str(slot + 1), 1.0, paint, alpha=0.65, angle=-math.pi / 2)
    return [box(2.8, 0, 0.2, 2.88, paint, alpha=0.8), *sides, number]


def gantry(span_m: float) -> list[Shape]:
    """Two towers, and a lattice beam along x with the game's name on it."""
    shapes = [box(side * span_m / 2, 0, 1.4, 2.6, CONCRETE, 5.2, bevel=0.2, shadow_from=0.0) for side in (-1, 1)]
    shapes.append(box(0, 0, span_m, GANTRY_DEPTH_M, CHARCOAL, 5.6, shadow_from=0.92))
    bays = round(span_m / 1.5)
    rail_y = GANTRY_DEPTH_M / 2 - 0.12
    for bay in range(bays):
        x = (bay / bays - 0.5) * span_m
        flip = 1 if bay % 2 else -1
        shapes.append(stroke((x, rail_y * flip), (x + span_m / bays, -rail_y * flip), 0.15, _STEEL, 5.7))
    shapes += [box(0, side * rail_y, span_m, 0.22, _STEEL, 5.7) for side in (-1, 1)]
    return [*shapes, box(0, 0, 8, GANTRY_DEPTH_M, RED, 5.8, bevel=0.1), text(0, 0, "EVOLAP", 1.15, WHITE, 5.8)]


def brake_board(metres: int) -> list[Shape]:
    return [
        box(0, 0, 3.7, 2.3, RED, 1.8, shadow_from=0.3),
        box(0, 0, 3.35, 1.95, WHITE, 1.8),
        text(0, 0, f"{metres} m", 0.85 if metres >= 100 else 1.0, CHARCOAL, 1.8),
    ]


def turn_arrow(side: int, colour: Colour, size: float, height: float = 0.0) -> list[Shape]:
    """Straight on and then off to one side, 1 for left."""
    bend = 0.0, -0.3 * side * size
    neck = 0.42 * size, 0.12 * side * size
    tip = 0.92 * size, 0.62 * side * size
    return [
        stroke((-size, bend[1]), bend, 0.26 * size, colour, height),
        disc(*bend, 0.13 * size, colour, height),
        stroke(bend, neck, 0.26 * size, colour, height),
        stroke((neck[0] - 0.05 * size, neck[1] - 0.05 * side * size), tip, 0.8 * size, colour, height, taper=1.0),
    ]


def _warning_board() -> list[Shape]:
    return [box(0, 0, 3.2, 2.7, CHARCOAL, 1.8, shadow_from=0.3), box(0, 0, 2.95, 2.45, YELLOW, 1.8)]


def turn_board(side: int) -> list[Shape]:
    return _warning_board() + turn_arrow(side, CHARCOAL, 1.25, 1.8)


def bump_board() -> list[Shape]:
    """Read with north up."""
    hump = [disc(0, -0.3, 0.8, CHARCOAL, 1.8), box(0, -0.85, 2.4, 0.62, YELLOW, 1.8)]  # a disc, less its lower half
    road = box(0, -0.42, 2.4, 0.3, CHARCOAL, 1.8)
    return [*_warning_board(), *hump, road]


def chevrons() -> list[Shape]:
    shapes = [box(0, 0, 3.6, 1.5, CHARCOAL, 1.6, shadow_from=0.3)]
    for x in (-1.05, 0, 1.05):
        shapes += [stroke((x - 0.3, side * 0.55), (x + 0.33, -side * 0.08), 0.3, YELLOW, 1.6) for side in (-1, 1)]
    return shapes
