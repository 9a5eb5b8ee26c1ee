"""Paints one ground tile, a little at a time."""

from collections.abc import Generator, Iterator
from enum import Enum, auto
from itertools import product

import numpy as np
import pygame

from assets.records import Array, zeros
from game.art.fields import GridPoint, road_table, tile_grid
from game.art.lettering import word_masks
from game.art.painter import cast_shadows, pack_pixels, paint_shapes
from game.art.raster import Strip
from game.art.scenery import scenery_of
from game.art.shader import Ground, shade_ground
from game.art.shapes import PlacedShape
from game.art.textures import Grain, grains, streaks
from game.art.themes import palette, style_of
from tracks.ground import TILE_M
from tracks.surfaces import Surface
from tracks.track import Track

Key = tuple[int, int]
"""A tile's column and row. Its south-west corner is at these times `TILE_M`."""

LEAST_TILE_PX = 2
# A strip is painted in one stage, so these keep a stage short.
_MOST_STRIP_PX = 9000
_MOST_STRIP_HEIGHT_M = 5.0
_KEPT_CELL_TILES = 256


class Next(Enum):
    """What follows a pause in painting a tile."""

    SHORT_STAGE = auto()
    LONG_STAGE = auto()


def pixels_of(tile: pygame.Surface) -> np.ndarray:
    """A tile's own packed pixels as [row, column]. It cannot be blitted while this array lives."""
    return pygame.surfarray.pixels2d(tile).T


class TileBaker:
    def __init__(self, track: Track, px_per_m: float) -> None:
        self.size_px = round(TILE_M * px_per_m)
        if self.size_px < LEAST_TILE_PX or abs(self.size_px - TILE_M * px_per_m) > 1e-6:
            least = f"{LEAST_TILE_PX}/{TILE_M}"
            raise ValueError(f"px_per_m must be a multiple of 1/{TILE_M} and at least {least}, not {px_per_m}")
        self._track = track
        self._px_per_m = float(px_per_m)
        self._style = style_of(track.layout)
        self._palette = palette(self._style)
        self._road = road_table(track)
        rocky = Surface.ROCK in self._road["surface"] or Surface.ROCK in self._road["margin"]
        self._grains = grains(self._px_per_m, rocky)
        self._cells: dict[Key, np.ndarray] = {}
        self.scenery = scenery_of(track)

    def blank(self) -> pygame.Surface:
        """A tile whose pixels are 0xRRGGBB, whatever the display's are."""
        return pygame.Surface((self.size_px, self.size_px), 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))

    def stages(self, key: Key, tile: pygame.Surface) -> Iterator[Next]:
        """Paint `tile`, pausing between stages."""
        column, row = key
        block = []
        for east, north in ((0, 0), (1, 0), (0, 1), (1, 1)):
            cells = yield from self._cells_of((column + east, row + north))
            block.append(cells)
        for east, north in product((-1, 0, 1), repeat=2):
            self.scenery.scattered(column + east, row + north)  # it is cached, which keeps `shapes` short
            yield Next.SHORT_STAGE
        ground = Ground(
            grid=tile_grid(self._track, self._style, self._road, key, block),
            grid_row=zeros(GridPoint, TILE_M + 1),
            road=self._road,
            palette=self._palette,
            grains=self._grains,
            streaks=streaks(),
            shore_y=float(self.scenery.trackside.shore_y),
        )
        yield Next.SHORT_STAGE
        shapes = self.scenery.shapes(column, row)
        yield Next.SHORT_STAGE
        yield from self._paint_strips(key, tile, ground, shapes)

    def _cells_of(self, key: Key) -> Generator[Next, None, np.ndarray]:
        """A tile's cells of the ground map. Working them out, if that is needed, is a stage of its own."""
        if key not in self._cells:
            cells = self._cells_from_physics(*key)
            if cells is None:
                yield Next.LONG_STAGE
                cells = self._track.terrain.tile(*key)
                yield Next.SHORT_STAGE
            if len(self._cells) >= _KEPT_CELL_TILES:
                oldest = next(iter(self._cells))
                del self._cells[oldest]
            self._cells[key] = cells
        return self._cells[key]

    def _cells_from_physics(self, column: int, row: int) -> np.ndarray | None:
        """The tile's cells from the physics' map, if that has been baked already and reaches this far."""
        ground = vars(self._track).get("ground")  # reading the property would bake the whole map
        if ground is None:
            return None
        i = column - round(ground.origin_x / TILE_M)
        j = row - round(ground.origin_y / TILE_M)
        rows, columns = ground.numbers.shape
        if 0 <= i < columns and 0 <= j < rows and ground.numbers[j, i]:
            return ground.tiles[ground.numbers[j, i]]
        return None

    def _paint_strips(
        self, key: Key, tile: pygame.Surface, ground: Ground, shapes: Array[PlacedShape]
    ) -> Iterator[Next]:
        """The bare ground, then the paint on it, then shadows, then all that stands on it."""
        column, row = key
        size = self.size_px
        flat_count = np.count_nonzero(shapes["height"] == 0)
        flat, standing = shapes[:flat_count], shapes[flat_count:]
        rough = self._grains[Grain.ROUGH]
        strip_rows = max(min(_MOST_STRIP_PX // size, int(_MOST_STRIP_HEIGHT_M * self._px_per_m)), 1)
        for first_row in range(0, size, strip_rows):
            rows = min(strip_rows, size - first_row)
            image = np.empty((rows, size, 3), np.float32)
            strip = Strip(image, column * size, -(row + 1) * size + first_row, self._px_per_m)
            shade_ground(strip, first_row, ground)
            paint_shapes(strip, flat, rough, word_masks())
            cast_shadows(strip, np.zeros((rows, size), np.float32), standing, rough)
            paint_shapes(strip, standing, rough, word_masks())
            pack_pixels(image, pixels_of(tile)[first_row : first_row + rows])
            yield Next.SHORT_STAGE
