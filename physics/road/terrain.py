"""Reading the ground under a car from the track's maps.

Indices into the maps are unsigned, which spares the compiled code its checks for negative ones.
"""

import math

import numpy as np

from assets.records import Array, Index
from physics.compiling.jit import choose, clamp, inline, kernel, least, most
from physics.compiling.lanes import lane
from physics.packed_spec import Corner
from physics.records import FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT, WHEELS, Car, Wheel
from tracks.ground import KERB_WIDTH_M, TILE_M, Cell, GroundMap
from tracks.surfaces import SURFACES, Surface

_KERB = int(Surface.KERB)
_SHORTEST_RAY_STEP_M = 0.4
_SQUARES_IN_A_ROW = 2.0**24  # more than any circuit is wide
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


@inline
def ray_stride_m(ground: GroundMap, x: float, y: float) -> float:
    """How much further a ray may go from a point before it looks again. It is 0 inside anything solid."""
    room_m = clearance_at(ground, x, y)
    return choose(room_m > 0, most(room_m, _SHORTEST_RAY_STEP_M), 0.0)


@kernel
def ray_length_m(ground: GroundMap, x: float, y: float, angle: float, reach_m: float) -> float:
    """How far a ray goes before it meets a wall or an obstacle, up to `reach_m`."""
    cos, sin = math.cos(angle), math.sin(angle)
    gone_m = 0.0
    while gone_m < reach_m:
        stride_m = ray_stride_m(ground, x + gone_m * cos, y + gone_m * sin)
        if not stride_m:
            return gone_m
        gone_m += stride_m
    return reach_m


@inline
def place_wheel(car: Car, wheel: Wheel, corner: Corner) -> None:
    """Work out where a wheel is, and number the square metre that it is on."""
    wheel.x = car.x + corner.x_m * car.cos - corner.y_m * car.sin
    wheel.y = car.y + corner.x_m * car.sin + corner.y_m * car.cos
    column, row = np.floor(wheel.x), np.floor(wheel.y)
    wheel.east_m, wheel.north_m = wheel.x - column, wheel.y - row
    wheel.square = row * _SQUARES_IN_A_ROW + column


@inline
def copy_patches(wheels: Array[Wheel], ground: GroundMap, moved: Array[int]) -> None:
    """Give the wheels that have moved to another square their new patch.

    They are listed first, because a processor cannot foresee which they are, and a wrong guess costs more than a copy.
    """
    count = np.uint64(0)
    for i in range(len(wheels)):
        wheel = lane(wheels, i)
        moved[count] = i
        count += np.uint64(wheel.square != wheel.patch.number)
    for k in range(count):
        copy_patch(lane(wheels, moved[k]), ground)


@inline
def copy_patch(wheel: Wheel, ground: GroundMap) -> None:
    tiles = ground.tiles
    tile, row, column, _, _ = locate(ground, np.floor(wheel.x), np.floor(wheel.y))
    sw, se = tiles[tile, row, column], tiles[tile, row, column + _ONE]
    nw, ne = tiles[tile, row + _ONE, column], tiles[tile, row + _ONE, column + _ONE]
    patch = wheel.patch
    patch.number = wheel.square
    patch.height_m, patch.east_rise_m, patch.north_rise_m, patch.twist_m = _rises(
        sw.height_m, se.height_m, nw.height_m, ne.height_m
    )
    patch.edge_m, patch.edge_east_m, patch.edge_north_m, patch.edge_twist_m = _rises(
        sw.edge_m, se.edge_m, nw.edge_m, ne.edge_m
    )
    patch.clearance_m = least(sw.clearance_m, ne.clearance_m)
    patch.kerb_m = KERB_WIDTH_M * sw.kerbed
    patch.road, patch.margin = sw.surface, sw.margin


@inline
def _rises(sw: float, se: float, nw: float, ne: float) -> tuple[float, float, float, float]:
    return sw, se - sw, nw - sw, ne - nw - (se - sw)


@inline
def feel_ground(wheel: Wheel) -> None:
    """Find the height, slope and surface under a wheel from its patch."""
    patch = wheel.patch
    wheel.slope_x = patch.east_rise_m + patch.twist_m * wheel.north_m
    wheel.slope_y = patch.north_rise_m + patch.twist_m * wheel.east_m
    wheel.ground_m = patch.height_m + patch.east_rise_m * wheel.east_m + wheel.slope_y * wheel.north_m

    edge_slope_y = patch.edge_north_m + patch.edge_twist_m * wheel.east_m
    edge_m = patch.edge_m + patch.edge_east_m * wheel.east_m + edge_slope_y * wheel.north_m
    wheel.surface = choose(edge_m <= 0, patch.road, choose(edge_m <= patch.kerb_m, _KERB, patch.margin))
    wheel.past_kerb_m = edge_m - patch.kerb_m


@inline
def sum_up_ground(car: Car) -> None:
    """Sum up the wheels' ground for the car. Call it after `feel_ground` for every wheel, before `take_surfaces`."""
    fl, fr = car.wheels[FRONT_LEFT], car.wheels[FRONT_RIGHT]
    rl, rr = car.wheels[REAR_LEFT], car.wheels[REAR_RIGHT]
    car.past_kerb_m = _least_of(fl.past_kerb_m, fr.past_kerb_m, rl.past_kerb_m, rr.past_kerb_m)
    car.clearance_m = _least_of(fl.patch.clearance_m, fr.patch.clearance_m, rl.patch.clearance_m, rr.patch.clearance_m)
    car.surfaces_changed = _is_changed(fl) | _is_changed(fr) | _is_changed(rl) | _is_changed(rr)


@inline
def _least_of(a: float, b: float, c: float, d: float) -> float:
    return least(least(a, b), least(c, d))


@inline
def _is_changed(wheel: Wheel) -> bool:
    return wheel.surface != wheel.ground.surface


@inline
def take_surfaces(car: Car) -> None:
    car.off_road = car.past_kerb_m > 0
    if car.surfaces_changed:
        for w in range(WHEELS):
            _copy_qualities(car.wheels[w])


@inline
def _copy_qualities(wheel: Wheel) -> None:
    """The wheel carries a copy of its surface's qualities, which is quicker than looking them up at every step."""
    qualities = SURFACES[wheel.surface]
    ground = wheel.ground
    ground.surface = wheel.surface
    ground.grip = qualities.grip
    ground.rolling = qualities.rolling
    ground.softness = qualities.softness
    ground.looseness = qualities.looseness
    ground.abrasion = qualities.abrasion
    ground.sharpness = qualities.sharpness
    ground.ploughing = qualities.ploughing
    ground.wet_loss = qualities.wet_loss
