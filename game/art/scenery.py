"""Everything that stands on a tile: the circuit's own props, and the theme's, scattered beyond the barriers."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import cycle
from random import Random

import numpy as np
import shapely

from game.art import buildings, nature, town, waterfront
from game.art.landmarks import LANDMARKS, RADIUS_M
from game.art.light import SHADOW_M_PER_M
from game.art.shapes import PLACEMENT, Catalogue, Shape
from game.art.textures import SIZE, broad_noise
from game.art.themes import Growth, Style
from game.art.trackside import Trackside
from tracks.ground import TILE_M
from tracks.track import Track

_VARIANTS = 6
_SQUARE_ON = ("tower", "house", "square", "car_park", "garden", "terrace")
_SITE = np.dtype(
    [(name, "f8") for name in ("east", "north", "jitter", "radius_m", "share", "clumping")]
    + [("first_prop", "i8"), ("square_on", "?"), ("alone", "?"), ("grows", "?")]
)
"""A place in every tile where one kind of scenery may stand. The first three fields are shares of a tile."""


def _makers(style: Style) -> dict[str, tuple[Callable[[Random], list[Shape]], float]]:
    """How to make each kind of scenery, and the radius it needs."""
    sights, blocks = cycle(style.landmarks), cycle(town.BLOCKS)
    return {
        "landmark": (lambda rng: LANDMARKS[next(sights)](rng, style.stone), RADIUS_M),
        "maple": (nature.maple, 3.4),
        "leaves": (nature.fallen_leaves, 1.4),
        "cactus": (nature.cactus, 1.4),
        "oak": (nature.oak, 3.8),
        "blossom": (nature.blossom, 3.0),
        "pine": (nature.pine, 2.7),
        "palm": (nature.palm, 3.0),
        "bush": (nature.bush, 1.3),
        "scrub": (nature.scrub, 1.1),
        "flowers": (nature.flowers, 1.4),
        "boulder": (partial(nature.boulder, colour=style.stone), 2.7),
        "stone": (partial(nature.stone, colour=style.stone), 1.0),
        "heap": (partial(nature.heap, colour=style.stone), 4.6),
        "tipper": (buildings.tipper, 4.5),
        "tower": (lambda rng: town.block(rng, next(blocks)), 17.0),
        "house": (town.house, 8.0),
        "car_park": (town.car_park, 8.0),
        "garden": (town.garden, 3.0),
        "square": (town.square, 8.0),
        "terrace": (town.terrace, 3.0),
    }


def _sites(growth: Growth, radius_m: float, first_prop: int) -> list[tuple[float, ...]]:
    side, square_on, landmark = growth.per_side, growth.prop in _SQUARE_ON, growth.prop == "landmark"
    # A landmark stays well inside its tile, since the next tile's trees do not know of it.
    jitter = (0.0 if square_on else 0.22 if landmark else 0.8) / side
    grows = not (square_on or landmark or growth.prop == "tipper")
    kind = jitter, radius_m, growth.share, growth.clumping, first_prop, square_on, side == 1, grows
    return [((i + 0.5) / side, (j + 0.5) / side, *kind) for j in range(side) for i in range(side)]


def _near_tile(things: np.ndarray, reach_m: np.ndarray, column: int, row: int) -> np.ndarray:
    dx, dy = things["x"] - (column + 0.5) * TILE_M, things["y"] - (row + 0.5) * TILE_M
    return np.maximum(np.abs(dx), np.abs(dy)) < reach_m + TILE_M / 2


class Scenery:
    def __init__(self, track: Track, style: Style) -> None:
        self._track, self._style = track, style
        self._catalogue = Catalogue()
        self.trackside = Trackside(track, style, self._catalogue)
        rng, makers = Random(track.name), _makers(style)
        self._seed = rng.getrandbits(32)
        sites = []
        for growth in style.growth:
            make, radius = makers[growth.prop]
            props = [self._catalogue.add(make(rng)) for _ in range(_VARIANTS)]
            sites += _sites(growth, radius, props[0])
        self._sites = np.array(sites, _SITE)
        self._quays = [self._catalogue.add(waterfront.quay(rng)) for _ in range(_VARIANTS if style.waterfront else 0)]
        self._reach_m = np.array(self._catalogue.reach_m)
        self.scattered = lru_cache(maxsize=512)(self._scatter)

    def shapes(self, column: int, row: int) -> np.ndarray:
        """Every shape that may show on a tile or shade it, lowest first."""
        groups = [self.trackside.placements]
        groups += [self.scattered(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        placements = np.concatenate([self._touching(group, column, row) for group in groups], dtype=PLACEMENT)
        shapes = self._catalogue.set_down(placements)
        # Most of a prop that only just reaches the tile is off it.
        reach = 1.25 * np.hypot(shapes["half_length"], shapes["half_width"]) + shapes["soft"] + 2 * shapes["rough"]
        reach += shapes["height"] * (SHADOW_M_PER_M + 0.03) * (shapes["base"] >= 0) + 1
        return shapes[_near_tile(shapes, reach, column, row)]

    def _touching(self, placements: np.ndarray, column: int, row: int) -> np.ndarray:
        return placements[_near_tile(placements, self._reach_m[placements["prop"]] * placements["scale"], column, row)]

    def _scatter(self, column: int, row: int) -> np.ndarray:
        """The `PLACEMENT`s of the theme's scenery that are rooted in a tile."""
        rng = np.random.default_rng([self._seed, column % 2**32, row % 2**32])
        sites, shore_y = self._sites, self.trackside.shore_y
        across, up, chance, turn, size, variant = rng.random((6, len(sites)))
        x = (column + sites["east"] + sites["jitter"] * (across - 0.5)) * TILE_M
        y = (row + sites["north"] + sites["jitter"] * (up - 0.5)) * TILE_M
        scale = np.where(sites["grows"], 0.7 + 0.55 * size, 1.0)
        room = sites["radius_m"] * scale
        patch = broad_noise()[1, np.floor(y).astype(int) % SIZE, np.floor(x).astype(int) % SIZE]
        free = np.flatnonzero((chance < sites["share"] + sites["clumping"] * patch) & (y - room > shore_y))
        gaps = self.trackside.taken.query(np.column_stack([x[free], y[free]]), distance_upper_bound=25)[0]
        free = free[(gaps > room[free] + 1.2) & ~shapely.contains_xy(self._track.enclosure, x[free], y[free])]

        # Each kind gives way to the larger kinds before it.
        dx, dy = np.abs(x[free, None] - x[free]), np.abs(y[free, None] - y[free])
        apart = np.where(sites["square_on"][free, None], np.maximum(dx, dy), np.hypot(dx, dy))
        first = sites["first_prop"][free]
        blocked_by = (apart <= 0.8 * (room[free, None] + room[free])) & (first < first[:, None])
        keep = np.ones(len(free), bool)
        for i in np.flatnonzero(blocked_by.any(axis=1)).tolist():
            keep[i] = not blocked_by[i] @ keep
        kept = free[keep]

        # What stands alone in its tile takes turns by tile, so that neighbours differ.
        variant = np.where(sites["alone"], (column + 3 * row + row // 2) % _VARIANTS, variant * _VARIANTS)
        angle = np.where(sites["square_on"], np.floor(turn * 4) / 4, turn) * math.tau
        rows = np.column_stack([x, y, angle, scale, sites["first_prop"] + variant])[kept].tolist()
        if self._quays and row == shore_y // TILE_M:
            rows.append([(column + 0.5) * TILE_M, shore_y, 0.0, 1.0, rng.choice(self._quays)])
        return np.array([tuple(placement) for placement in rows], PLACEMENT)
