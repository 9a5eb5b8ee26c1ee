"""A proving ground without barriers, for measuring cars."""

from collections.abc import Callable
from itertools import product

import numpy as np

from tracks.ground import MAX_CLEARANCE_M, TILE_M, Cell, assemble, tile_points
from tracks.layout import Layout, Point
from tracks.surfaces import Surface
from tracks.track import Track

HeightField = Callable[[np.ndarray, np.ndarray], np.ndarray]

_SHAPED_COLUMNS = range(-3, 13)
_SHAPED_ROWS = range(-3, 3)
_NOMINAL_CIRCUIT = (Point(0, 0), Point(100, 100), Point(0, 200), Point(-100, 100))
"""Every track needs a centre line, though the proving ground has no road."""


def proving_ground(surface: Surface = Surface.TARMAC, height: HeightField | None = None) -> Track:
    """An endless level plain of one surface. `height(x, y)` shapes it for x from -96 to 416 m and |y| up to 96 m."""
    level = np.zeros((TILE_M + 1, TILE_M + 1), Cell.dtype)
    level["surface"] = surface
    level["edge_m"] = -1.0  # on the road, everywhere
    level["clearance_m"] = MAX_CLEARANCE_M
    tiles = {(0, 0): level}
    if height:
        for column, row in product(_SHAPED_COLUMNS, _SHAPED_ROWS):
            tile = level.copy()
            tile["height_m"] = height(*tile_points(column, row))
            tiles[column, row] = tile
    pad = Track("pad", Layout(name="Proving ground", points=_NOMINAL_CIRCUIT))
    pad.barriers = []
    pad.ground = assemble(tiles, level)
    return pad
