"""Reading the ground under a car from the track's maps.

Indices into the maps are unsigned, which spares the compiled code its checks for negative ones.
"""

import math

import numpy as np

from assets.records import Index
from physics.compiling.jit import clamp, inline, kernel, least, most
from physics.records import WHEELS, Car, Wheel
from physics.specs import PackedSpec
from tracks.ground import KERB_WIDTH_M, TILE_M, Cell, GroundMap
from tracks.surfaces import SURFACES, Surface

_KERB = int(Surface.KERB)
_SHORTEST_RAY_STEP_M = 0.4
_ONE = np.uint32(1)
_TILE_CELLS = np.uint32(TILE_M)


@inline
def locate(ground: GroundMap, x: float, y: float) -> tuple[Index, Index, Index, float, float]:
    """Tile, row and column of the cell south-west of a point, and how far east and north of it the point is."""
    east_m = clamp(x - ground.origin_x, 0.0, ground.numbers.shape[1] * TILE_M - 1.0)
    north_m = clamp(y - ground.origin_y, 0.0, ground.numbers.shape[0] * TILE_M - 1.0)
    column, row = np.uint32(east_m), np.uint32(north_m)
    tile = np.uint32(ground.numbers[row // _TILE_CELLS, column // _TILE_CELLS])
    return tile, row % _TILE_CELLS, column % _TILE_CELLS, east_m - column, north_m - row


@inline
def cell_at(ground: GroundMap, x: float, y: float) -> Cell:
    """The cell nearest to a point."""
    tile, row, column, _, _ = locate(ground, x + 0.5, y + 0.5)
    return ground.tiles[tile, row, column]


@inline
def clearance_at(ground: GroundMap, x: float, y: float) -> float:
    """The distance from a point to the nearest barrier or obstacle; negative behind its face."""
    tiles = ground.tiles
    tile, row, column, east, north = locate(ground, x, y)
    sw, se = tiles[tile, row, column], tiles[tile, row, column + _ONE]
    nw, ne = tiles[tile, row + _ONE, column], tiles[tile, row + _ONE, column + _ONE]
    south_m = sw.clearance_m * (1 - east) + se.clearance_m * east
    north_m = nw.clearance_m * (1 - east) + ne.clearance_m * east
    return south_m + (north_m - south_m) * north


@kernel
def ray_length_m(ground: GroundMap, x: float, y: float, angle: float, reach_m: float) -> float:
    """How far a ray goes before it meets a wall or an obstacle, up to `reach_m`."""
    cos, sin = math.cos(angle), math.sin(angle)
    gone_m = 0.0
    while gone_m < reach_m:
        room_m = clearance_at(ground, x + gone_m * cos, y + gone_m * sin)
        if room_m <= 0:
            return gone_m
        gone_m += most(room_m, _SHORTEST_RAY_STEP_M)
    return reach_m


@inline
def feel_ground(car: Car, spec: PackedSpec, ground: GroundMap) -> None:
    """Place the wheels, and find the height, slope and surface under each from the four cells round it."""
    tiles = ground.tiles
    off_road = True
    clearance_m = np.inf
    for w in range(WHEELS):
        wheel = car.wheels[w]
        corner = spec.corners[w]
        wheel.x = car.x + corner.x_m * car.cos - corner.y_m * car.sin
        wheel.y = car.y + corner.x_m * car.sin + corner.y_m * car.cos
        tile, row, column, east, north = locate(ground, wheel.x, wheel.y)
        sw, se = tiles[tile, row, column], tiles[tile, row, column + _ONE]
        nw, ne = tiles[tile, row + _ONE, column], tiles[tile, row + _ONE, column + _ONE]

        south_slope = se.height_m - sw.height_m
        twist = ne.height_m - nw.height_m - south_slope
        wheel.slope_x = south_slope + twist * north
        wheel.slope_y = nw.height_m - sw.height_m + twist * east
        wheel.ground_m = sw.height_m + south_slope * east + wheel.slope_y * north

        south_edge_m = sw.edge_m + (se.edge_m - sw.edge_m) * east
        north_edge_m = nw.edge_m + (ne.edge_m - nw.edge_m) * east
        edge_m = south_edge_m + (north_edge_m - south_edge_m) * north
        if edge_m <= 0:
            surface = sw.surface
            off_road = False
        elif sw.kerbed and edge_m < KERB_WIDTH_M:
            surface = _KERB
            off_road = False
        else:
            surface = sw.margin
        if surface != wheel.surface:
            _change_surface(wheel, surface)
        clearance_m = least(clearance_m, least(sw.clearance_m, ne.clearance_m))
    car.off_road = off_road
    car.clearance_m = clearance_m


@inline
def _change_surface(wheel: Wheel, surface: int) -> None:
    """The wheel carries a copy of its surface's qualities, since a table lookup would not vectorise."""
    wheel.surface = surface
    qualities = SURFACES[surface]
    ground = wheel.ground
    ground.grip = qualities.grip
    ground.rolling = qualities.rolling
    ground.softness = qualities.softness
    ground.looseness = qualities.looseness
    ground.abrasion = qualities.abrasion
    ground.sharpness = qualities.sharpness
    ground.ploughing = qualities.ploughing
