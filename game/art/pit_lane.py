"""The paint of an open pit lane, as one prop in world axes."""

from itertools import pairwise
from typing import Any

import numpy as np

from game.art.buildings import TEAMS, WHITE, YELLOW
from game.art.light import Colour
from game.art.shapes import Shape, box, moved, stroke, text
from tracks.pit_lane import BOX_M, LANE_WIDTH_M, STRIP_WIDTH_M, PitLane

_TARMAC = (104, 106, 112)
_HALF_PAVED_M = LANE_WIDTH_M / 2 + 0.6
_LINE_M = 0.2
_WORDS_APART_M = 26


def pit_lane_paint(lane: PitLane) -> list[Shape]:
    road_m = lane.road["half_width_m"]
    inner_m, outer_m = np.maximum(lane.path_m - _HALF_PAVED_M, road_m), lane.path_m + _HALF_PAVED_M
    off_road = slice(lane.mouth + 1, None)
    shapes = _band(lane, inner_m, outer_m, off_road, _TARMAC, mottle=0.02)
    shapes += _line(lane, outer_m - 0.7, slice(lane.mouth + 12, lane.end - 10), WHITE)
    shapes += _way_in(lane)
    shapes += _line(lane, lane.path_m - STRIP_WIDTH_M / 2, slice(lane.exit, None), WHITE)
    for place in (lane.entry, lane.exit):
        shapes += _at(lane, place, [box(0, 0, 0.5, LANE_WIDTH_M, WHITE, alpha=0.9)])
    for number, place in enumerate(lane.boxes):
        team = TEAMS[number // 2 % len(TEAMS)]
        outline = [box(0, 0, BOX_M - 0.7, 3.4, team, alpha=0.9), box(0, 0, BOX_M - 1.2, 2.9, (88, 90, 96))]
        shapes += _at(lane, place, outline)
    return shapes


def _way_in(lane: PitLane) -> list[Shape]:
    """A yellow strip along the road's edge and up the ramp, with a dashed border and the word PIT."""
    inner_m, outer_m = (lane.path_m + side * STRIP_WIDTH_M / 2 for side in (-1, 1))
    strip = slice(lane.entry)
    shapes = _band(lane, inner_m, outer_m, strip, YELLOW, alpha=0.2, overlap_m=0.0)
    shapes += [dash for number, dash in enumerate(_line(lane, inner_m, strip, YELLOW)) if number % 5 < 3]
    for place in range(5, lane.entry - 6, _WORDS_APART_M):
        arrow = box(5, 0, 2.6, 2.0, YELLOW, taper=1.0, alpha=0.9)
        shapes += _at(lane, place, [text(0, 0, "PIT", 2.3, YELLOW, alpha=0.95), arrow])
    return shapes


def _at(lane: PitLane, place: float, shapes: list[Shape]) -> list[Shape]:
    """Shapes that face along the lane's path."""
    path = lane.points(lane.path_m) @ (1, 1j)
    before, here, after = np.interp([place - 1, place, place + 1], np.arange(len(path)), path)
    return moved(shapes, here.real, here.imag, float(np.angle(after - before)))


def _line(lane: PitLane, offsets_m: np.ndarray, places: slice, colour: Colour) -> list[Shape]:
    points = lane.points(offsets_m)[places].tolist()
    return [stroke(start, end, _LINE_M, colour, alpha=0.9) for start, end in pairwise(points)]


def _band(
    lane: PitLane,
    inner_m: np.ndarray,
    outer_m: np.ndarray,
    places: slice,
    colour: Colour,
    overlap_m: float = 0.5,
    **more: Any,
) -> list[Shape]:
    """A row of slabs between two offsets."""
    middles = lane.points((inner_m + outer_m) / 2)[places].tolist()
    widths_m = (outer_m - inner_m)[places].tolist()
    slabs = (stroke(*ends, width_m, colour, **more) for ends, width_m in zip(pairwise(middles), widths_m, strict=False))
    return [slab._replace(half_length=slab.half_length + overlap_m / 2) for slab in slabs]
