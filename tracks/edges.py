"""The edges of a circuit's barriers and obstacles, listed by where a car can reach them from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from assets.records import Array, TypedRecord, zeros
from tracks.barriers import BARRIER_RADIUS_M
from tracks.ground import TILE_M, GroundMap

SQUARE_M = 2
SQUARES_A_SIDE = TILE_M // SQUARE_M
CAR_REACH_M = 3.3  # from the middle of the largest car to its corner, and a margin
_REACH_M = CAR_REACH_M + SQUARE_M / math.sqrt(2)


class Edge(TypedRecord):
    """A straight piece of a barrier, or a side of an obstacle."""

    x: float  # of its middle
    y: float
    along_x: float  # unit vector along it
    along_y: float
    half_length_m: float
    radius_m: float  # half its thickness


class EdgeMap(NamedTuple):
    """The edges that a car can reach from each square of the ground. Squares are in order of tile, row and column."""

    edges: Array[Edge]  # square by square, so most are listed several times
    starts: np.ndarray  # for each square, the index of its first edge; then the end of the last square's


def map_edges(ground: GroundMap, barriers: Sequence[np.ndarray], obstacles: Sequence[np.ndarray]) -> EdgeMap:
    """List the edges near each square of the ground. Each barrier and obstacle is a ring of points."""
    edges, lines = _edges_of(barriers, obstacles)
    middles = ground.tiles[:, SQUARE_M // 2 : TILE_M : SQUARE_M, SQUARE_M // 2 : TILE_M : SQUARE_M]
    squares = np.flatnonzero(np.abs(middles["clearance_m"]) < _REACH_M)
    tiles, rows, columns = np.unravel_index(squares, middles.shape)
    tile_rows, tile_columns = np.zeros((2, len(middles)), int)
    placed = np.nonzero(ground.numbers)
    tile_rows[ground.numbers[placed]], tile_columns[ground.numbers[placed]] = placed
    x = ground.origin_x + tile_columns[tiles] * TILE_M + (columns + 0.5) * SQUARE_M
    y = ground.origin_y + tile_rows[tiles] * TILE_M + (rows + 0.5) * SQUARE_M
    near, listed = shapely.STRtree(lines).query(shapely.points(x, y), "dwithin", _REACH_M + BARRIER_RADIUS_M)
    starts = np.cumsum(np.bincount(squares[near] + 1, minlength=middles.size + 1), dtype=np.uint32)
    return EdgeMap(edges[listed], starts)


def _edges_of(barriers: Sequence[np.ndarray], obstacles: Sequence[np.ndarray]) -> tuple[Array[Edge], np.ndarray]:
    """Every edge, as a record and as a line for shapely."""
    rings = [np.zeros((0, 2)), *barriers, *obstacles]
    first = np.concatenate(rings)
    second = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    lengths_m = np.hypot(*(second - first).T)
    edges = zeros(Edge, len(first))
    edges["x"], edges["y"] = (first + second).T / 2
    edges["along_x"], edges["along_y"] = (second - first).T / lengths_m
    edges["half_length_m"] = lengths_m / 2
    edges["radius_m"][: sum(map(len, barriers))] = BARRIER_RADIUS_M
    return edges, np.asarray(shapely.linestrings(np.stack([first, second], axis=1)))
