"""Reading the ground under a car from the track's maps."""

import numpy as np

from physics.jit import Record, clamp, inline, least
from tracks.ground import KERB_WIDTH_M, TILE_M
from tracks.surfaces import SURFACES, Surface

_KERB = int(Surface.KERB)


@inline
def locate(index: np.ndarray, rules: Record, x: float, y: float) -> tuple[int, int, int, float, float]:
    """Tile, row and column of the cell south-west of a point, and how far east and north of it the point is."""
    east = clamp(x - rules.origin_x, 0.0, index.shape[1] * TILE_M - 1.0)
    north = clamp(y - rules.origin_y, 0.0, index.shape[0] * TILE_M - 1.0)
    column, row, size = np.uint32(east), np.uint32(north), np.uint32(TILE_M)  # unsigned: no checks for negatives
    return np.uint32(index[row // size, column // size]), row % size, column % size, east - column, north - row  # type: ignore[return-value]


@inline
def cell_at(tiles: np.ndarray, index: np.ndarray, rules: Record, x: float, y: float) -> Record:
    """The cell nearest to a point."""
    tile, row, column, _, _ = locate(index, rules, x + 0.5, y + 0.5)
    return tiles[tile, row, column]


@inline
def clearance_at(tiles: np.ndarray, index: np.ndarray, rules: Record, x: float, y: float) -> float:
    """The distance from a point to the nearest barrier or obstacle; negative behind its face."""
    tile, row, column, u, v = locate(index, rules, x, y)
    cells, one = tiles[tile], np.uint32(1)
    south = cells[row, column].clearance_m * (1 - u) + cells[row, column + one].clearance_m * u
    north = cells[row + one, column].clearance_m * (1 - u) + cells[row + one, column + one].clearance_m * u
    return south + (north - south) * v


@inline
def feel_ground(car: Record, spec: Record, tiles: np.ndarray, index: np.ndarray, rules: Record) -> None:
    """Place the wheels, and find the height, slope and surface under each."""
    off_road, clearance = True, np.inf
    for w in range(4):
        wheel, corner = car.wheels[w], spec.corners[w]
        wheel.x = car.x + corner.x_m * car.cos - corner.y_m * car.sin
        wheel.y = car.y + corner.x_m * car.sin + corner.y_m * car.cos
        tile, row, column, u, v = locate(index, rules, wheel.x, wheel.y)
        one = np.uint32(1)
        sw, se = tiles[tile, row, column], tiles[tile, row, column + one]
        nw, ne = tiles[tile, row + one, column], tiles[tile, row + one, column + one]

        south, north = se.height_m - sw.height_m, ne.height_m - nw.height_m
        wheel.slope_x = south + (north - south) * v
        wheel.slope_y = nw.height_m - sw.height_m + (north - south) * u
        wheel.ground_m = sw.height_m + south * u + wheel.slope_y * v

        south, north = sw.edge_m + (se.edge_m - sw.edge_m) * u, nw.edge_m + (ne.edge_m - nw.edge_m) * u
        edge = south + (north - south) * v
        if edge <= 0:
            surface, off_road = sw.surface, False
        elif sw.kerbed and edge < KERB_WIDTH_M:
            surface, off_road = _KERB, False
        else:
            surface = sw.margin
        if surface != wheel.surface:
            _change_surface(wheel, surface)
        clearance = least(clearance, least(sw.clearance_m, ne.clearance_m))
    car.off_road, car.clearance_m = off_road, clearance


@inline
def _change_surface(wheel: Record, surface: int) -> None:
    """The wheel carries a copy of its surface's qualities, since a table lookup would not vectorise."""
    ground, source = wheel.ground, SURFACES[surface]
    wheel.surface = surface
    ground.grip, ground.rolling, ground.softness = source.grip, source.rolling, source.softness
    ground.looseness, ground.abrasion, ground.sharpness = source.looseness, source.abrasion, source.sharpness
