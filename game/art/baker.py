"""Paints one ground tile, a little at a time."""

from collections.abc import Iterator

import numpy as np
import pygame

from game.art.fields import FIELD_COUNT, road_table, tile_fields
from game.art.lettering import word_masks
from game.art.painter import cast_shadows, pack_pixels, paint_shapes
from game.art.scenery import Scenery
from game.art.shader import STREAKS, shade_ground
from game.art.textures import Grain, grains
from game.art.themes import palette, style_of
from tracks.ground import TILE_M
from tracks.surfaces import Surface
from tracks.track import Track

Key = tuple[int, int]

_STRIP_PX = 9000
_STRIP_M = 5.0
_KEPT_CELL_TILES = 256


def pixels_of(tile: pygame.Surface) -> np.ndarray:
    """A tile's own packed pixels as [row, column]. It cannot be blitted while this array lives."""
    return pygame.surfarray.pixels2d(tile).T


class TileBaker:
    def __init__(self, track: Track, px_per_m: float) -> None:
        self.size_px = round(TILE_M * px_per_m)
        if self.size_px < 2 or abs(self.size_px - TILE_M * px_per_m) > 1e-6:
            raise ValueError(f"px_per_m must be a multiple of 1/{TILE_M} and at least 2/{TILE_M}, not {px_per_m}")
        self._track, self._px_per_m = track, float(px_per_m)
        self._style = style_of(track.layout)
        self._palette, self._road = palette(self._style), road_table(track)
        rocky = Surface.ROCK in self._road["surface"] or Surface.ROCK in self._road["margin"]
        self._grains = grains(self._px_per_m, rocky)
        self._cells: dict[Key, np.ndarray] = {}
        self.scenery = Scenery(track, self._style)

    def blank(self) -> pygame.Surface:
        return pygame.Surface((self.size_px, self.size_px), 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))

    def _driven_cells(self, column: int, row: int) -> np.ndarray | None:
        """The tile's cells from the physics' map, if that has been baked already and reaches this far."""
        ground = vars(self._track).get("ground")
        if ground is None:
            return None
        i, j = column - round(ground.origin_x / TILE_M), row - round(ground.origin_y / TILE_M)
        rows, columns = ground.numbers.shape
        return (
            ground.tiles[ground.numbers[j, i]] if 0 <= i < columns and 0 <= j < rows and ground.numbers[j, i] else None
        )

    def stages(self, key: Key, tile: pygame.Surface) -> Iterator[bool]:
        """Paint `tile`, pausing between short stages. Each pause says whether the next stage is a long one."""
        column, row = key
        block = []
        for i, j in ((0, 0), (1, 0), (0, 1), (1, 1)):
            neighbour = column + i, row + j
            if neighbour not in self._cells:
                cells = self._driven_cells(*neighbour)
                if cells is None:
                    yield True
                    cells = self._track.terrain.tile(*neighbour)
                    yield False
                if len(self._cells) >= _KEPT_CELL_TILES:
                    del self._cells[next(iter(self._cells))]
                self._cells[neighbour] = cells
            block.append(self._cells[neighbour])
        for i in (-1, 0, 1):
            for j in (-1, 0, 1):
                self.scenery.scattered(column + i, row + j)
                yield False
        fields = tile_fields(self._track, self._style, self._road, key, block)
        yield False
        shapes = self.scenery.shapes(column, row)
        flat = np.count_nonzero(shapes["height"] == 0)
        yield False
        size, zoom = self.size_px, self._px_per_m
        left, top = column * size, -(row + 1) * size
        rough, words, shore_y = self._grains[Grain.ROUGH], word_masks(), float(self.scenery.trackside.shore_y)
        row_fields = np.empty((TILE_M + 1, FIELD_COUNT))
        rows = max(min(_STRIP_PX // size, int(_STRIP_M * zoom)), 1)
        for first in range(0, size, rows):
            strip = np.empty((min(rows, size - first), size, 3), np.float32)
            shade_ground(
                strip, first, left, top, fields, row_fields, self._road, self._palette, self._grains, STREAKS, shore_y
            )
            paint_shapes(strip, left, top + first, zoom, shapes[:flat], rough, words)
            cast_shadows(strip, np.zeros(strip.shape[:2], np.float32), left, top + first, zoom, shapes[flat:], rough)
            paint_shapes(strip, left, top + first, zoom, shapes[flat:], rough, words)
            pack_pixels(strip, pixels_of(tile)[first : first + rows])
            yield False
