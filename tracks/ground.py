"""Ground maps: square tiles of cells, one metre apart, that the physics and the art both read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import cKDTree

from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.centreline import as_ring
from tracks.layout import Bump, Obstacle
from tracks.rings import meetings

TILE_M = 32
KERB_WIDTH_M = 1.0
MAX_CLEARANCE_M = 12.0
HEIGHT_REACH_M = 70.0
"""How far from the road its height still shapes the land."""

CELL = np.dtype(
    (
        np.record,
        [
            ("height_m", "f4"),
            ("edge_m", "f4"),  # distance outside the road's edge; negative on the road
            ("clearance_m", "f4"),  # distance to the nearest solid face; negative behind it
            ("station_m", "f4"),  # of the nearest point of the centre line
            ("offset_m", "f4"),  # from that point, positive to the left
            ("surface", "u1"),  # of the road there
            ("margin", "u1"),
            ("kerbed", "u2"),
        ],
    )
)


class GroundMap(NamedTuple):
    """Tiles along the road only, so that memory grows with a circuit's length and not with its area."""

    tiles: np.ndarray  # CELL[tile, row, column]; a tile repeats its neighbours' first row and column
    numbers: np.ndarray  # tile number by [row, column]; tile 0 stands for everywhere else
    origin_x: float
    origin_y: float


def tile_points(column: int, row: int) -> tuple[np.ndarray, np.ndarray]:
    """World x and y of every cell of a tile."""
    steps = np.arange(TILE_M + 1.0)
    x, y = np.meshgrid(column * TILE_M + steps, row * TILE_M + steps)
    return x, y


def assemble(tiles: dict[tuple[int, int], np.ndarray], elsewhere: np.ndarray) -> GroundMap:
    """A map from tiles keyed by (column, row). Its border is all `elsewhere`, so lookups can clamp to it."""
    keys = np.array(list(tiles))
    low = keys.min(axis=0) - 1
    columns, rows = keys.max(axis=0) - low + 2
    index = np.zeros((rows, columns), np.int32)
    index[keys[:, 1] - low[1], keys[:, 0] - low[0]] = np.arange(1, len(keys) + 1)
    cells = np.array([elsewhere, *tiles.values()], CELL)
    return GroundMap(cells, index, float(low[0] * TILE_M), float(low[1] * TILE_M))


class Terrain:
    """Works out the cells of any tile, near the road or not."""

    def __init__(
        self, line: np.ndarray, enclosure: shapely.Polygon, bumps: Sequence[Bump], obstacles: Sequence[Obstacle]
    ) -> None:
        self._line = line
        self._bumps = bumps
        self._nearest = cKDTree(np.column_stack([line["x"], line["y"]]))
        crossings = [met.points for met in meetings(as_ring(line), line["half_width_m"], 12.0) if met.crosses]
        self._crossings = [(points, cKDTree(self._nearest.data[points])) for points in crossings]
        self._mean_height = float(line["height_m"].mean())
        self._enclosure = enclosure
        self._open = enclosure.buffer(-BARRIER_RADIUS_M).difference(shapely.union_all([*map(footprint, obstacles)]))
        shapely.prepare(self._open)
        self._faces = cKDTree(shapely.get_coordinates(shapely.segmentize(self._open.boundary, 0.4)))

    def bake(self) -> GroundMap:
        """Every tile that a car can reach."""
        reachable = self._enclosure.buffer(3.0)
        west, south = (int(edge // TILE_M) for edge in reachable.bounds[:2])
        line = self._line
        reach = int((line["half_width_m"] + np.maximum(line["left_m"], line["right_m"])).max() + 8) // TILE_M + 1
        crossed = np.unique(self._nearest.data[:, ::-1] // TILE_M, axis=0).astype(int)
        around = np.argwhere(np.ones((2 * reach + 1, 2 * reach + 1))) - reach
        rows, columns = np.unique((crossed[:, None] + around).reshape(-1, 2), axis=0).T
        shapely.prepare(reachable)
        boxes = shapely.box(columns * TILE_M, rows * TILE_M, (columns + 1) * TILE_M, (rows + 1) * TILE_M)
        used = shapely.intersects(reachable, boxes)
        keys = zip(columns[used].tolist(), rows[used].tolist(), strict=True)
        return assemble({key: self.tile(*key) for key in keys}, self.tile(west - 3, south - 3))

    def tile(self, column: int, row: int) -> np.ndarray:
        """The (TILE_M + 1)² cells whose south-west corner is at (column, row) × TILE_M, as [y, x]."""
        x, y = tile_points(column, row)
        points = np.stack([x, y], axis=-1)
        near = self._line[self._owners(points)]
        dx, dy = x - near["x"], y - near["y"]
        cells = np.zeros(x.shape, CELL)
        cells["offset_m"] = offset = dy * near["along_x"] - dx * near["along_y"]
        cells["station_m"] = near["station_m"] + dx * near["along_x"] + dy * near["along_y"]
        cells["edge_m"] = np.abs(offset) - near["half_width_m"]
        for field in ("surface", "margin", "kerbed"):
            cells[field] = near[field]
        clearance = np.minimum(self._faces.query(points, distance_upper_bound=MAX_CLEARANCE_M)[0], MAX_CLEARANCE_M)
        cells["clearance_m"] = np.where(shapely.contains_xy(self._open, x, y), clearance, -clearance)
        cells["height_m"] = self._land(x, y) + self._mounds(x, y)
        return cells

    def _owners(self, points: np.ndarray) -> np.ndarray:
        """The nearest sample to each point. At a crossing the nearest edge decides, or a wide road would have holes."""
        distance, owners = self._nearest.query(points)
        half_width = self._line["half_width_m"]
        for samples, tree in self._crossings:
            if tree.query(points[0, 0])[0] < 3 * TILE_M:
                across, nearest = tree.query(points)
                rival = samples[nearest]
                abreast = (nearest > 0) & (nearest < len(samples) - 1) & ~np.isin(owners, samples)
                wins = abreast & (across - half_width[rival] < distance - half_width[owners])
                distance, owners = np.where(wins, across, distance), np.where(wins, rival, owners)
        return owners

    def _land(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Inverse-distance blend of the road's local planes: true to the road on it, and without steps between."""
        middle_x, middle_y = x.mean(), y.mean()
        found = np.array(self._nearest.query_ball_point((middle_x, middle_y), HEIGHT_REACH_M + TILE_M * 0.71), int)
        near = self._line[found[found % 4 == 0]]

        def field(name: str) -> np.ndarray:
            return near[name].astype(np.float32)

        dx = (x - middle_x).astype(np.float32)[..., None] - (near["x"] - middle_x).astype(np.float32)
        dy = (y - middle_y).astype(np.float32)[..., None] - (near["y"] - middle_y).astype(np.float32)
        squared = dx * dx + dy * dy
        weight = np.maximum(1 - squared / HEIGHT_REACH_M**2, 0) / (squared + 36)
        weight *= weight * weight
        reach = field("half_width_m") + 4
        ahead = np.clip(dx * field("along_x") + dy * field("along_y"), -12, 12)
        left = np.clip(dy * field("along_x") - dx * field("along_y"), -reach, reach)
        planes = field("height_m") - self._mean_height + ahead * field("grade") + left * field("camber")
        far_away = 1e-10  # a faint pull towards the mean height, which takes over where the road's weight ends
        return self._mean_height + (weight * planes).sum(axis=-1) / (weight.sum(axis=-1) + far_away)

    def _mounds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        height = np.zeros(x.shape)
        for bump in self._bumps:
            if np.hypot(bump.x - x[0, 0], bump.y - y[0, 0]) > bump.length_m + bump.width_m + 1.5 * TILE_M:
                continue
            cos, sin = np.cos(np.radians(bump.angle_deg)), np.sin(np.radians(bump.angle_deg))
            along = ((x - bump.x) * cos + (y - bump.y) * sin) / bump.length_m
            across = ((y - bump.y) * cos - (x - bump.x) * sin) / bump.width_m
            # A raised cosine along its length; level over the middle third of its width.
            shoulder = np.clip(np.abs(across) * 1.5 - 0.25, 0, 0.5)
            height += bump.height_m * (np.cos(np.pi * np.clip(along, -0.5, 0.5)) * np.cos(np.pi * shoulder)) ** 2
        return height
