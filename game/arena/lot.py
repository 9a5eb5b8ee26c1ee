"""The walled lots: an oval road round an open infield, with obstacles to hide behind."""

import math
from functools import cache, cached_property

import numpy as np
import shapely
from msgspec import structs

from ai.arena.population import Game
from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.layout import Layout, Obstacle, Point
from tracks.track import Track

HALF_LENGTH_M, HALF_WIDTH_M, CORNER_M = 68.0, 34.0, 27.0
ROAD_M, VERGE_M = 11.0, 1.2
BASE_M = 9.0
"""The radius of the scavengers' base, which is in the middle."""
SPOT_SPACING_M = 5.5

_GANTRY_FOOT = Obstacle("block", 5.0, -19.6, 3.2, 2.0)
_HUNTERS = (
    Obstacle("block", -24, 8, 9, 1.8, 60),
    Obstacle("block", 26, -7, 9, 1.8, 60),
    Obstacle("tyres", 0, 2, 4, 4, 45),
    Obstacle("rock", -41, -8, 4.5, 4, 20),
    Obstacle("rock", 42, 9, 4, 4.5, -25),
)
_SCAVENGERS = (
    Obstacle("tyres", -29, 9, 3, 3, 45),
    Obstacle("tyres", 29, -9, 3, 3, 45),
    Obstacle("rock", -40, -8, 3.5, 3, 30),
    Obstacle("rock", 40, 8, 3, 3.5, -20),
)


def _outline(inset_m: float) -> shapely.Polygon:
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
        x, y = (SPOT_SPACING_M * steps.ravel() for steps in np.mgrid[-12:13, -6:7])
        return (x + 1j * y)[shapely.contains_xy(_outline(6.0).difference(solid.buffer(4.0)), x, y)]


@cache
def lot_for(game: Game) -> Lot:
    inset_m = BARRIER_RADIUS_M + VERGE_M + ROAD_M / 2
    ring = _outline(inset_m).exterior
    start_m = ring.project(shapely.Point(0, inset_m - HALF_WIDTH_M))
    count = math.ceil(ring.length / 6)
    places = (ring.interpolate((start_m + ring.length * i / count) % ring.length) for i in range(count))
    first, *rest = (Point(round(place.x, 2), round(place.y, 2)) for place in places)
    first = structs.replace(first, width_m=ROAD_M, left_m=VERGE_M, right_m=VERGE_M, surface="tarmac")
    if game == "hunters":
        points = structs.replace(first, margin="dusty_tarmac"), *rest
        layout = Layout(name="The Pit", theme="canyon", points=points, obstacles=(_GANTRY_FOOT, *_HUNTERS))
    else:
        points = structs.replace(first, margin="dirt"), *rest
        layout = Layout(name="The Depot", theme="park", points=points, obstacles=(_GANTRY_FOOT, *_SCAVENGERS))
    return Lot(game, layout)
