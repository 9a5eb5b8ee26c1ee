"""Whether a car is about to touch a barrier or an obstacle. Only then does pymunk need its shape.

pymunk spends ten times as long on a body with a shape, and more again on shapes that overlap, as those of a
generation do. This test decides no collision: it only has to be sure when there will be none.
"""

from physics.compiling.jit import inline
from physics.packed_spec import PackedSpec
from physics.records import Car
from physics.road.terrain import clearance_at, locate
from physics.shapes import CORNER_RADIUS_M
from physics.units import DT
from tracks.edges import SQUARE_M, SQUARES_A_SIDE, Edge, EdgeMap
from tracks.ground import GroundMap

NEAR_SOLID_M = 2.0
"""No part of a car is further than this from a wheel, the map's coarseness included."""


@inline
def may_touch_solid(car: Car, spec: PackedSpec, ground: GroundMap, edge_map: EdgeMap, margin_m: float) -> bool:
    """Whether the car's body may be within `margin_m` of anything solid once pymunk has next moved it."""
    if car.clearance_m >= NEAR_SOLID_M + car.speed_ms * DT:
        return False
    x = car.x + car.vx * DT + spec.middle_ahead_m * car.cos
    y = car.y + car.vy * DT + spec.middle_ahead_m * car.sin
    if car.clearance_m < 0 and clearance_at(ground, x, y) < 0:  # inside an obstacle, it may touch none of the edges
        return True
    half_length_m = spec.chassis.length_m / 2 - CORNER_RADIUS_M
    half_width_m = spec.chassis.width_m / 2 - CORNER_RADIUS_M
    swing_m = abs(car.yaw_rate) * DT * car.reach_m
    needed_m = CORNER_RADIUS_M + swing_m + margin_m

    tile, row, column, _, _ = locate(ground, x, y)
    square = (tile * SQUARES_A_SIDE + row // SQUARE_M) * SQUARES_A_SIDE + column // SQUARE_M
    for k in range(edge_map.starts[square], edge_map.starts[square + 1]):
        if _is_near(car, x, y, half_length_m, half_width_m, edge_map.edges[k], needed_m):
            return True
    return False


@inline
def _is_near(
    car: Car, x: float, y: float, half_length_m: float, half_width_m: float, edge: Edge, needed_m: float
) -> bool:
    """A box and an edge are apart if a gap runs along the edge or along a side of the box, whose middle is at x, y."""
    dx, dy = x - edge.x, y - edge.y
    cos = abs(car.cos * edge.along_x + car.sin * edge.along_y)
    sin = abs(car.sin * edge.along_x - car.cos * edge.along_y)
    beside_edge_m = abs(dy * edge.along_x - dx * edge.along_y) - half_length_m * sin - half_width_m * cos
    if beside_edge_m > needed_m + edge.radius_m:
        return False
    beside_car_m = abs(dy * car.cos - dx * car.sin) - half_width_m - edge.half_length_m * sin
    past_car_m = abs(dx * car.cos + dy * car.sin) - half_length_m - edge.half_length_m * cos
    return max(beside_car_m, past_car_m) <= needed_m + edge.radius_m
