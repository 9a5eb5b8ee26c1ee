"""A proving ground without barriers, for measuring cars."""

from collections.abc import Callable

import numpy as np

from tracks.ground import CELL, MAX_CLEARANCE_M, assemble, tile_points
from tracks.layout import Layout, Point
from tracks.surfaces import Surface
from tracks.track import Track

HeightField = Callable[[np.ndarray, np.ndarray], np.ndarray]


def proving_ground(surface: Surface = Surface.TARMAC, height: HeightField | None = None) -> Track:
    """An endless level plain of one surface. `height(x, y)` shapes it for x from -96 to 416 m and |y| up to 96 m."""
    level = np.zeros(tile_points(0, 0)[0].shape, CELL)
    level["surface"], level["edge_m"], level["clearance_m"] = surface, -1.0, MAX_CLEARANCE_M
    tiles = {(0, 0): level}
    if height:
        for column in range(-3, 13):
            for row in range(-3, 3):
                tiles[column, row] = level.copy()
                tiles[column, row]["height_m"] = height(*tile_points(column, row))
    ring = (Point(0, 0), Point(100, 100), Point(0, 200), Point(-100, 100))
    pad = Track("pad", Layout(name="Proving ground", points=ring))
    pad.barriers, pad.ground = [], assemble(tiles, level)
    return pad
