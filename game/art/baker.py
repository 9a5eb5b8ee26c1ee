"""Paints one ground tile."""

import threading
from functools import lru_cache, partial

import numpy as np
import pygame

from assets.records import Array, zeros
from game.art.fields import GridPoint, road_table, tile_grid
from game.art.lettering import word_masks
from game.art.painter import cast_shadows, pack_pixels, paint_shapes
from game.art.raster import Strip
from game.art.scenery import Scenery, scenery_of
from game.art.shader import Ground, shade_ground
from game.art.shapes import PlacedShape
from game.art.textures import Grain, grains, streaks
from game.art.themes import LAND, PATCHES, palette
from physics.compiling.jit import background_kernel
from tracks.ground import TILE_M
from tracks.track import Track

Key = tuple[int, int]
"""A tile's column and row. Its south-west corner is at these times `TILE_M`."""

LEAST_TILE_PX = 2
SKETCH_PX = 64
_MOST_STRIP_PX = 9000
"""A tile is painted in strips that stay in the processor's cache."""
_KEPT_CELL_TILES = 256
_gathering = threading.Lock()
"""Bakers share a track's scenery, whose prepared shapes are not safe for two threads at once."""


def rgb_surface(size: tuple[int, int]) -> pygame.Surface:
    """A surface whose pixels are 0xRRGGBB, whatever the display's format is."""
    return pygame.Surface(size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))


def pixels_of(tile: pygame.Surface) -> np.ndarray:
    """A tile's own packed pixels as [row, column]. It cannot be blitted while this array lives."""
    return pygame.surfarray.pixels2d(tile).T


class TileBaker:
    """Paints a track's tiles at one zoom. Any thread may use it."""

    def __init__(self, track: Track, px_per_m: float, scenery: Scenery | None = None) -> None:
        self.size_px = round(TILE_M * px_per_m)
        if self.size_px < LEAST_TILE_PX or abs(self.size_px - TILE_M * px_per_m) > 1e-6:
            least = f"{LEAST_TILE_PX}/{TILE_M}"
            raise ValueError(f"px_per_m must be a multiple of 1/{TILE_M} and at least {least}, not {px_per_m}")
        self._track = track
        self.scenery = scenery or scenery_of(track)
        self._style = self.scenery.dressing.style
        self._palette = palette(self._style)
        self._road = road_table(track)
        surfaces = np.union1d(self._road["surface"], self._road["margin"])
        has_slabs = Grain.SLABS in self._palette["grain"][[*surfaces, LAND, PATCHES]]
        self._grains = grains(float(px_per_m), has_slabs)
        self._cells_of = lru_cache(_KEPT_CELL_TILES)(partial(_cells_of, track))

    def paint(self, key: Key) -> pygame.Surface:
        return self._paint(key, self.size_px)

    def sketch(self, key: Key) -> pygame.Surface:
        """A small, rough tile, which takes a fraction of the time."""
        return self._paint(key, min(SKETCH_PX, self.size_px))

    def _paint(self, key: Key, size_px: int) -> pygame.Surface:
        column, row = key
        with _gathering:
            block = [self._cells_of(column + east, row + north) for east, north in ((0, 0), (1, 0), (0, 1), (1, 1))]
            ground = Ground(
                grid=tile_grid(self._track, self._style, self._road, key, block),
                grid_row=zeros(GridPoint, TILE_M + 1),
                road=self._road,
                palette=self._palette,
                grains=self._grains,
                streaks=streaks(),
                shore_y=float(self.scenery.dressing.shore_y),
            )
            shapes = self.scenery.shapes(column, row)
        flat_count = np.count_nonzero(shapes["height"] == 0)
        strip_rows = max(_MOST_STRIP_PX // size_px, 1)
        image = np.empty((strip_rows, size_px, 3), np.float32)
        first_strip = Strip(image, column * size_px, -(row + 1) * size_px, size_px / TILE_M)
        shade = np.empty((strip_rows, size_px), np.float32)
        tile = rgb_surface((size_px, size_px))
        flat, standing = shapes[:flat_count], shapes[flat_count:]
        rough = self._grains[Grain.ROUGH]
        _paint_strips(pixels_of(tile), first_strip, shade, ground, flat, standing, rough, word_masks())
        return tile


def _cells_of(track: Track, column: int, row: int) -> np.ndarray:
    """A tile's cells of the ground map: the physics' own, if those have been baked already and reach this far."""
    if ground := vars(track).get("ground"):  # reading the property would bake the whole map
        i = column - round(ground.origin_x / TILE_M)
        j = row - round(ground.origin_y / TILE_M)
        rows, columns = ground.numbers.shape
        if 0 <= i < columns and 0 <= j < rows and ground.numbers[j, i]:
            return ground.tiles[ground.numbers[j, i]]
    return track.terrain.tile(column, row)


@background_kernel
def _paint_strips(
    pixels: np.ndarray,
    first: Strip,
    shade: np.ndarray,
    ground: Ground,
    flat: Array[PlacedShape],
    standing: Array[PlacedShape],
    rough: np.ndarray,
    words: np.ndarray,
) -> None:
    """The bare ground, then the paint on it, then shadows, then all that stands on it."""
    for first_row in range(0, len(pixels), len(shade)):
        rows = min(len(shade), len(pixels) - first_row)
        strip = Strip(first.image[:rows], first.left_px, first.top_px + first_row, first.px_per_m)
        shade_ground(strip, first_row, ground)
        paint_shapes(strip, flat, rough, words)
        for row in range(rows):
            for column in range(shade.shape[1]):
                shade[row, column] = 0
        cast_shadows(strip, shade[:rows], standing, rough)
        paint_shapes(strip, standing, rough, words)
        pack_pixels(strip.image, pixels[first_row : first_row + rows])
