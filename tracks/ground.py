"""Ground maps: square tiles of cells, one metre apart, that the physics and the art both read."""

import threading
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, cast

import numpy as np
import shapely
from scipy.spatial import cKDTree

from assets.progress import report
from assets.records import Array, Float32, TypedRecord, UInt8, UInt16
from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.centreline import as_ring
from tracks.layout import Bump, Obstacle
from tracks.rings import meetings
from tracks.surfaces import Surface

TILE_M = 32
KERB_WIDTH_M = 1.0
MAX_CLEARANCE_M = 12.0
HEIGHT_REACH_M = 70.0
"""How far from the road its height still shapes the land."""

_BEYOND_BARRIERS_M = 3.0
"""The ground is baked this far behind the barriers, since a wheel may poke through."""
_TILE_SEARCH_M = 8
"""Tiles are considered this far beyond the widest margin."""
_ELSEWHERE_TILES = 3
"""The tile that stands for everywhere else is taken this far south-west of the circuit."""
_FACE_SPACING_M = 0.4
"""Clearance is measured to points that lie this far apart along each solid face."""
_CROSSING_GAP_M = 12.0
_CROSSING_REACH_M = 3 * TILE_M
_TILE_RADIUS_M = TILE_M * 0.71
"""From a tile's middle to its corners."""
_PAST_TILE_M = TILE_M * 1.5
"""From one corner of a tile to past the opposite one."""

# The land is a blend of planes, each of which touches the road at one sample.
_PLANE_STRIDE = 4
_PLANE_HALF_LENGTH_M = 12  # beyond this, and beyond its shoulders, a plane stays level
_PLANE_SHOULDER_M = 4
_PLANE_SOFTENING_M2 = 36  # added to the squared distance, so that the nearest plane never has all the weight
_MEAN_HEIGHT_WEIGHT = 1e-10  # a faint pull towards the mean height, which takes over where the road's weight ends


class Cell(TypedRecord):
    """The ground at one point."""

    height_m: Float32
    edge_m: Float32  # distance outside the road's edge; negative on the road
    clearance_m: Float32  # distance to the nearest solid face; negative behind it
    station_m: Float32  # of the nearest point of the centre line
    offset_m: Float32  # from that point, positive to the left
    surface: UInt8  # of the road there
    margin: UInt8
    kerbed: UInt16


class GroundMap(NamedTuple):
    """What kernels read the ground from. Its tiles lie along the road only, so memory grows with a circuit's length."""

    tiles: Array[Array[Array[Cell]]]  # [tile, row, column]; a tile repeats its neighbours' first row and column
    numbers: np.ndarray  # tile number by [row, column]; tile 0 stands for everywhere else
    origin_x: float
    origin_y: float


def cells_at(ground: GroundMap, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The cells nearest to some points within the barriers."""
    tile_columns, columns = np.divmod(np.rint(x - ground.origin_x).astype(int), TILE_M)
    tile_rows, rows = np.divmod(np.rint(y - ground.origin_y).astype(int), TILE_M)
    return ground.tiles[ground.numbers[tile_rows, tile_columns], rows, columns]


def tile_points(column: int, row: int) -> tuple[np.ndarray, np.ndarray]:
    """World x and y of every cell of a tile."""
    steps = np.arange(TILE_M + 1.0)
    x, y = np.meshgrid(column * TILE_M + steps, row * TILE_M + steps)
    return x, y


def assemble(tiles: dict[tuple[int, int], np.ndarray], elsewhere: np.ndarray) -> GroundMap:
    """A map from tiles keyed by (column, row). Its border is all `elsewhere`, so lookups can clamp to it."""
    keys = np.array(list(tiles))
    south_west = keys.min(axis=0) - 1
    columns, rows = (keys - south_west).T
    numbers = np.zeros((rows.max() + 2, columns.max() + 2), np.int32)
    numbers[rows, columns] = np.arange(1, len(keys) + 1)
    cells = np.empty((len(tiles) + 1, *elsewhere.shape), Cell.dtype)
    for number, tile in enumerate([elsewhere, *tiles.values()]):  # one at a time, to let go of the interpreter lock
        cells[number] = tile
    origin_x, origin_y = (float(edge) for edge in south_west * TILE_M)
    return GroundMap(cast(Array[Array[Array[Cell]]], cells), numbers, origin_x, origin_y)


class _Crossing(NamedTuple):
    """One of the two roads at a level crossing."""

    samples: np.ndarray  # indices into the centre line
    tree: cKDTree  # of their positions


class Terrain:
    """Works out the cells of any tile, near the road or not."""

    def __init__(
        self,
        line: np.ndarray,
        enclosure: shapely.Polygon,
        bumps: Sequence[Bump],
        obstacles: Sequence[Obstacle],
        paving: shapely.Polygon | None = None,
    ) -> None:
        """Within `paving`, the margin is tarmac."""
        self._line = line
        self._paving = paving
        self._bumps = bumps
        self._enclosure = enclosure
        self._mean_height_m = float(line["height_m"].mean())
        self._positions = np.column_stack([line["x"], line["y"]])
        self._sample_tree = cKDTree(self._positions)
        self._crossings = [
            _Crossing(meeting.points, cKDTree(self._positions[meeting.points]))
            for meeting in meetings(as_ring(line), line["half_width_m"], _CROSSING_GAP_M)
            if meeting.crosses
        ]
        solids = shapely.union_all([footprint(obstacle) for obstacle in obstacles])
        self._open_ground = enclosure.buffer(-BARRIER_RADIUS_M).difference(solids)
        shapely.prepare(self._open_ground)
        self._asking = threading.Lock()  # a prepared shape cannot serve two threads at once
        faces = shapely.segmentize(self._open_ground.boundary, _FACE_SPACING_M)
        self._face_tree = cKDTree(shapely.get_coordinates(faces))

    def bake(self) -> GroundMap:
        """Every tile that a car can reach."""
        reachable = self._enclosure.buffer(_BEYOND_BARRIERS_M)
        keys = self._tiles_touching(reachable)
        tiles = {}
        for done, (column, row) in enumerate(keys):
            report("Laying the ground", done / len(keys))
            tiles[column, row] = self.tile(column, row)
        west, south = (int(edge // TILE_M) for edge in reachable.bounds[:2])
        return assemble(tiles, elsewhere=self.tile(west - _ELSEWHERE_TILES, south - _ELSEWHERE_TILES))

    def tile(self, column: int, row: int) -> np.ndarray:
        """The (TILE_M + 1)² cells whose south-west corner is at (column, row) × TILE_M, as [y, x]."""
        x, y = tile_points(column, row)
        points = np.stack([x, y], axis=-1)
        near = self._line[self._nearest_samples(points)]
        dx, dy = x - near["x"], y - near["y"]
        offset_m = dy * near["along_x"] - dx * near["along_y"]
        cells = np.zeros(x.shape, Cell.dtype)
        cells["offset_m"] = offset_m
        cells["station_m"] = near["station_m"] + dx * near["along_x"] + dy * near["along_y"]
        cells["edge_m"] = np.abs(offset_m) - near["half_width_m"]
        for field in ("surface", "margin", "kerbed"):
            cells[field] = near[field]
        if self._paving:
            with self._asking:
                cells["margin"][shapely.contains_xy(self._paving, x, y)] = Surface.TARMAC
        cells["clearance_m"] = self._clearance_m(points)
        cells["height_m"] = self._land_m(x, y) + self._mounds_m(x, y)
        return cells

    def _tiles_touching(self, area: shapely.Polygon) -> list[tuple[int, int]]:
        """The column and row of each tile that touches an area. Only tiles near the centre line are tried."""
        line = self._line
        widest_m = (line["half_width_m"] + np.maximum(line["left_m"], line["right_m"])).max()
        reach = int(widest_m + _TILE_SEARCH_M) // TILE_M + 1
        on_the_line = {(column, row) for column, row in (self._positions // TILE_M).astype(int).tolist()}
        around = list(product(range(-reach, reach + 1), repeat=2))
        nearby = {(row + north, column + east) for column, row in on_the_line for north, east in around}
        rows, columns = np.array(sorted(nearby)).T
        boxes = shapely.box(columns * TILE_M, rows * TILE_M, (columns + 1) * TILE_M, (rows + 1) * TILE_M)
        shapely.prepare(area)
        touching = shapely.intersects(area, boxes)
        return list(zip(columns[touching].tolist(), rows[touching].tolist(), strict=True))

    def _nearest_samples(self, points: np.ndarray) -> np.ndarray:
        """Each point's nearest sample. At a crossing the nearest edge decides, or a wide road would have holes."""
        distance_m, nearest = self._sample_tree.query(points)
        half_width_m = self._line["half_width_m"]
        for samples, tree in self._crossings:
            from_tile_m, _ = tree.query(points[0, 0])
            if from_tile_m >= _CROSSING_REACH_M:
                continue
            other_distance_m, found = tree.query(points)
            other = samples[found]
            abreast = (found > 0) & (found < len(samples) - 1)  # and not past either end of the crossing
            nearer_edge = other_distance_m - half_width_m[other] < distance_m - half_width_m[nearest]
            use_other = abreast & nearer_edge & ~np.isin(nearest, samples)
            distance_m = np.where(use_other, other_distance_m, distance_m)
            nearest = np.where(use_other, other, nearest)
        return nearest

    def _clearance_m(self, points: np.ndarray) -> np.ndarray:
        distance_m, _ = self._face_tree.query(points, distance_upper_bound=MAX_CLEARANCE_M)
        distance_m = np.minimum(distance_m, MAX_CLEARANCE_M)
        with self._asking:
            in_the_open = shapely.contains_xy(self._open_ground, points[..., 0], points[..., 1])
        return np.where(in_the_open, distance_m, -distance_m)

    def _land_m(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Inverse-distance blend of the road's local planes: true to the road on it, and without steps between."""
        middle_x, middle_y = x.mean(), y.mean()
        found = np.array(self._sample_tree.query_ball_point((middle_x, middle_y), HEIGHT_REACH_M + _TILE_RADIUS_M), int)
        near = self._line[found[found % _PLANE_STRIDE == 0]]
        # As [y, x, sample]. Single precision is faster, and exact enough when measured from the tile's middle.
        dx = (x[:1] - middle_x).astype(np.float32)[..., None] - (near["x"] - middle_x).astype(np.float32)
        dy = (y[:, :1] - middle_y).astype(np.float32)[..., None] - (near["y"] - middle_y).astype(np.float32)
        squared_m2 = dx * dx + dy * dy
        weight = np.maximum(1 - squared_m2 / HEIGHT_REACH_M**2, 0) / (squared_m2 + _PLANE_SOFTENING_M2)
        weight *= weight * weight
        weighted_m = (weight * self._planes_m(near, dx, dy)).sum(axis=-1)
        return self._mean_height_m + weighted_m / (weight.sum(axis=-1) + _MEAN_HEIGHT_WEIGHT)

    def _planes_m(self, samples: np.ndarray, dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
        """The height of each sample's plane above the mean height, at these offsets from the sample."""

        def field(name: str) -> np.ndarray:
            return samples[name].astype(np.float32)

        half_width_m = field("half_width_m") + _PLANE_SHOULDER_M
        ahead_m = np.clip(dx * field("along_x") + dy * field("along_y"), -_PLANE_HALF_LENGTH_M, _PLANE_HALF_LENGTH_M)
        left_m = np.clip(dy * field("along_x") - dx * field("along_y"), -half_width_m, half_width_m)
        return field("height_m") - self._mean_height_m + ahead_m * field("grade") + left_m * field("camber")

    def _mounds_m(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        height_m = np.zeros(x.shape)
        for bump in self._bumps:
            from_corner_m = np.hypot(bump.x - x[0, 0], bump.y - y[0, 0])
            if from_corner_m <= bump.length_m + bump.width_m + _PAST_TILE_M:
                height_m += _mound_m(bump, x, y)
        return height_m


def _mound_m(bump: Bump, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A raised cosine along the bump's length, which is level over the middle third of its width."""
    angle = np.radians(bump.angle_deg)
    cos, sin = np.cos(angle), np.sin(angle)
    along = ((x - bump.x) * cos + (y - bump.y) * sin) / bump.length_m
    across = ((y - bump.y) * cos - (x - bump.x) * sin) / bump.width_m
    shoulder = np.clip(np.abs(across) * 1.5 - 0.25, 0, 0.5)
    return bump.height_m * (np.cos(np.pi * np.clip(along, -0.5, 0.5)) * np.cos(np.pi * shoulder)) ** 2
