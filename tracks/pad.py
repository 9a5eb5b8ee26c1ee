"""A proving ground without barriers, for measuring cars."""

import numpy as np

from tracks.ground import MAX_CLEARANCE_M, TILE_M, Cell, assemble
from tracks.layout import Layout, Point
from tracks.puddles import COLUMNS, FILM
from tracks.surfaces import Surface
from tracks.track import Track

_NOMINAL_CIRCUIT = (Point(0, 0), Point(100, 100), Point(0, 200), Point(-100, 100))
"""Every track needs a centre line, though the proving ground has no road."""


def proving_ground(surface: Surface = Surface.TARMAC) -> Track:
    """An endless level plain of one surface."""
    level = np.zeros((TILE_M + 1, TILE_M + 1), Cell.dtype)
    level["surface"] = surface
    level["edge_m"] = -1.0  # on the road, everywhere
    level["clearance_m"] = MAX_CLEARANCE_M
    pad = Track("pad", Layout(name="Proving ground", points=_NOMINAL_CIRCUIT))
    pad.barriers = []
    pad.ground = assemble({(0, 0): level}, level)
    pad.puddles = np.full((1, COLUMNS), FILM, np.float32)
    return pad
