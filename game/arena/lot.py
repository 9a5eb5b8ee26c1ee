"""A walled lot: one floor from wall to wall, with obstacles to hide behind."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from tracks.barriers import footprint
from tracks.ground import Terrain
from tracks.layout import Layout, Obstacle, Point
from tracks.surfaces import SurfaceName
from tracks.track import Track

HALF_LENGTH_M, HALF_WIDTH_M = 68.0, 34.0
"""Every lot fits within these, so that the window shows all of it."""
BASE_M = 9.0
"""The radius of the scavengers' base, which is in the middle."""
SPOT_SPACING_M = 5.5
_SPOT_TO_WALL_M = 6.0
_SPOT_TO_OBSTACLE_M = 4.0

_LAP_INSET_M = 7.0  # from the wall to the line that the scripted lapper follows
_LAP_RADIUS_M = 15.0  # of that line's tightest bend
_POINT_SPACING_M = 6.0  # between the points of that line
_OFF_ROAD_M = 2.0  # the `edge_m` of the whole floor


class LotPlan(NamedTuple):
    name: str
    trait: str  # a few words, shown under the picture of the lot
    about: str
    floor: SurfaceName
    corners: Sequence[tuple[float, float]]  # of the wall
    rounding_m: float  # the radius of those corners
    obstacles: tuple[Obstacle, ...]


class _Floor(Terrain):
    """Ground with no road on it: all is the margin, so it has no edge lines, kerbs or racing line."""

    def tile(self, column: int, row: int) -> np.ndarray:
        cells = super().tile(column, row)
        cells["edge_m"] = _OFF_ROAD_M
        cells["kerbed"] = 0
        return cells


class Lot(Track):
    """To the physics, a lot is a track with no inner barrier. Its centre line is a lap just inside the wall."""

    def __init__(self, lot_id: str, plan: LotPlan) -> None:
        self.enclosure = _inset(shapely.Polygon(plan.corners), 0.0, plan.rounding_m)
        lap = _lap(self.enclosure, plan.floor)
        super().__init__(lot_id, Layout(name=plan.name, points=lap, obstacles=plan.obstacles))

    @cached_property
    def terrain(self) -> Terrain:
        return _Floor(self.line, self.enclosure, self.layout.bumps, self.layout.obstacles)

    @cached_property
    def spots(self) -> np.ndarray:
        """Places with room for a car or a can, as x + iy."""
        solid = shapely.union_all([footprint(obstacle) for obstacle in self.layout.obstacles])
        free = self.enclosure.buffer(-_SPOT_TO_WALL_M).difference(solid.buffer(_SPOT_TO_OBSTACLE_M))
        columns = int(HALF_LENGTH_M / SPOT_SPACING_M)
        rows = int(HALF_WIDTH_M / SPOT_SPACING_M)
        x, y = SPOT_SPACING_M * np.mgrid[-columns : columns + 1, -rows : rows + 1]
        return (x + 1j * y)[shapely.contains_xy(free, x, y)]


def _inset(outline: shapely.Polygon, inset_m: float, radius_m: float) -> shapely.Polygon:
    """The outline that lies this far inside another, with its corners rounded."""
    return shapely.geometry.polygon.orient(outline.buffer(-inset_m - radius_m).buffer(radius_m, quad_segs=12))


def _lap(enclosure: shapely.Polygon, floor: SurfaceName) -> tuple[Point, ...]:
    ring = _inset(enclosure, _LAP_INSET_M, _LAP_RADIUS_M).exterior
    count = math.ceil(ring.length / _POINT_SPACING_M)
    places = (ring.interpolate(i / count, normalized=True) for i in range(count))
    return tuple(Point(round(place.x, 2), round(place.y, 2), surface=floor, margin=floor) for place in places)
