"""The walled lots: an oval road round an open infield, with obstacles to hide behind."""

import math
from functools import cache, cached_property

import numpy as np
import shapely
from msgspec import structs

from ai.arena.population import Game
from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.layout import Layout, Obstacle, Point, SurfaceName
from tracks.track import Track

HALF_LENGTH_M, HALF_WIDTH_M = 68.0, 34.0
CORNER_M = 27.0  # the radius of the wall's corners
ROAD_M = 11.0  # the road's width
VERGE_M = 1.2
BASE_M = 9.0
"""The radius of the scavengers' base, which is in the middle."""
SPOT_SPACING_M = 5.5
_SPOT_TO_WALL_M = 6.0
_SPOT_TO_OBSTACLE_M = 4.0
_POINT_SPACING_M = 6.0  # along the road's centre line

_GANTRY_FOOT = Obstacle("block", 5.0, -19.6, 3.2, 2.0)
_PIT_OBSTACLES = (
    _GANTRY_FOOT,
    Obstacle("block", -24, 8, 9, 1.8, 60),
    Obstacle("block", 26, -7, 9, 1.8, 60),
    Obstacle("tyres", 0, 2, 4, 4, 45),
    Obstacle("rock", -41, -8, 4.5, 4, 20),
    Obstacle("rock", 42, 9, 4, 4.5, -25),
)
_DEPOT_OBSTACLES = (
    _GANTRY_FOOT,
    Obstacle("tyres", -29, 9, 3, 3, 45),
    Obstacle("tyres", 29, -9, 3, 3, 45),
    Obstacle("rock", -40, -8, 3.5, 3, 30),
    Obstacle("rock", 40, 8, 3, 3.5, -20),
)


def _outline(inset_m: float) -> shapely.Polygon:
    """The rounded rectangle that lies this far inside the wall."""
    x, y = HALF_LENGTH_M - CORNER_M, HALF_WIDTH_M - CORNER_M
    return shapely.geometry.polygon.orient(shapely.box(-x, -y, x, y).buffer(CORNER_M - inset_m, quad_segs=12))


class Lot(Track):
    """A track with no inner barrier."""

    @cached_property
    def enclosure(self) -> shapely.Polygon:
        return _outline(0.0)

    @cached_property
    def spots(self) -> np.ndarray:
        """Places with room for a car or a can, as x + iy."""
        solid = shapely.union_all([footprint(obstacle) for obstacle in self.layout.obstacles])
        free = _outline(_SPOT_TO_WALL_M).difference(solid.buffer(_SPOT_TO_OBSTACLE_M))
        columns = int(HALF_LENGTH_M / SPOT_SPACING_M)
        rows = int(HALF_WIDTH_M / SPOT_SPACING_M)
        x, y = SPOT_SPACING_M * np.mgrid[-columns : columns + 1, -rows : rows + 1]
        return (x + 1j * y)[shapely.contains_xy(free, x, y)]


def _road(margin: SurfaceName) -> tuple[Point, ...]:
    """The points of the road along the wall, from the middle of its south side."""
    inset_m = BARRIER_RADIUS_M + VERGE_M + ROAD_M / 2
    ring = _outline(inset_m).exterior
    start_m = ring.project(shapely.Point(0, inset_m - HALF_WIDTH_M))
    count = math.ceil(ring.length / _POINT_SPACING_M)
    places = (ring.interpolate((start_m + ring.length * i / count) % ring.length) for i in range(count))
    first, *rest = (Point(round(place.x, 2), round(place.y, 2)) for place in places)
    first = structs.replace(first, width_m=ROAD_M, left_m=VERGE_M, right_m=VERGE_M, surface="tarmac", margin=margin)
    return first, *rest


@cache
def lot_for(game: Game) -> Lot:
    if game == "hunters":
        layout = Layout(name="The Pit", theme="canyon", points=_road("dusty_tarmac"), obstacles=_PIT_OBSTACLES)
    else:
        layout = Layout(name="The Depot", theme="park", points=_road("dirt"), obstacles=_DEPOT_OBSTACLES)
    return Lot(game, layout)
