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
from game.art.themes import Style
from game.art.trackside import Trackside
from tracks.ground import TILE_M
from tracks.track import Track

_VARIANTS = 6
_SQUARE_ON = ("tower", "house", "square", "car_park", "garden", "terrace")


def _makers(style: Style) -> dict[str, tuple[Callable[[Random], list[Shape]], float]]:
    """How to make each kind of scenery, and the radius it needs."""
    sights = cycle(style.landmarks)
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
        "tower": (town.tower, 17.0),
        "house": (town.house, 8.0),
        "car_park": (town.car_park, 8.0),
        "garden": (town.garden, 3.0),
        "square": (town.square, 8.0),
        "terrace": (town.terrace, 3.0),
    }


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
        self._kinds = []
        for growth in style.growth:
            make, radius = makers[growth.prop]
            self._kinds.append((growth, radius, np.array([self._catalogue.add(make(rng)) for _ in range(_VARIANTS)])))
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
        shore_y = self.trackside.shore_y
        rows: list[tuple[float, float, float, float, int]] = []
        taken = np.zeros((3, 0))
        for growth, radius, props in self._kinds:
            square_on, side = growth.prop in _SQUARE_ON, growth.per_side
            across, up, chance, turn, size = rng.random((5, side * side))
            j, i = np.divmod(np.arange(side * side), side)
            # A landmark stays well inside its tile, since the next tile's trees do not know of it.
            jitter = 0.0 if square_on else 0.22 if growth.prop == "landmark" else 0.8
            x = (column + (i + 0.5 + jitter * (across - 0.5)) / side) * TILE_M
            y = (row + (j + 0.5 + jitter * (up - 0.5)) / side) * TILE_M
            angle = np.floor(turn * 4) * math.pi / 2 if square_on else turn * math.tau
            scale = np.ones_like(size) if square_on or growth.prop in ("tipper", "landmark") else 0.7 + 0.55 * size
            room = radius * scale
            patch = broad_noise()[1, np.floor(y).astype(int) % SIZE, np.floor(x).astype(int) % SIZE]
            keep = (chance < growth.share + growth.clumping * patch) & (y - room > shore_y)
            if not keep.any():
                continue
            x, y, angle, scale, room = x[keep], y[keep], angle[keep], scale[keep], room[keep]
            dx, dy = np.abs(x[:, None] - taken[0]), np.abs(y[:, None] - taken[1])
            apart = np.maximum(dx, dy) if square_on else np.hypot(dx, dy)
            keep = (apart > 0.8 * (room[:, None] + taken[2])).all(axis=1)
            keep &= self.trackside.taken.query(np.column_stack([x, y]), distance_upper_bound=25)[0] > room + 1.2
            keep &= ~shapely.contains_xy(self._track.enclosure, x, y)
            taken = np.hstack([taken, np.array([x, y, room])[:, keep]])
            rows += zip(
                x[keep],
                y[keep],
                angle[keep],
                scale[keep],
                props[rng.integers(len(props), size=keep.sum())],
                strict=True,
            )
        if self._quays and row == shore_y // TILE_M:
            rows.append(((column + 0.5) * TILE_M, shore_y, 0.0, 1.0, int(rng.choice(self._quays))))
        return np.array(rows, PLACEMENT)
