"""The picture of a circuit's ground and scenery, as cached tiles."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pygame

from game.art.baker import Key, TileBaker, pixels_of
from game.art.furniture import GANTRY_DEPTH_M
from game.art.painter import paint_mark
from game.art.view import View
from tracks.ground import TILE_M
from tracks.surfaces import Surface
from tracks.track import Track

CACHE_BYTES = 140_000_000
_MAX_TILES = 2000
_RING_M = 32.0
_LONG_STAGE_S = 0.0025

_RUBBER = (0x141418, 0.6, 0.13)
_MARKS = {  # colour, opacity at full strength, half width in metres
    Surface.DIRT: (0x442C1C, 0.55, 0.16),
    Surface.GRAVEL: (0x544A3E, 0.55, 0.17),
    Surface.SAND: (0x82643A, 0.52, 0.18),
    Surface.GRASS: (0x4C4226, 0.5, 0.15),
}


class GroundArt:
    def __init__(self, track: Track, px_per_m: float) -> None:
        self.px_per_m = px_per_m
        self._baker = TileBaker(track, px_per_m)
        self._capacity = max(min(CACHE_BYTES // (4 * self._baker.size_px**2), _MAX_TILES), 1)
        self._tiles: OrderedDict[Key, pygame.Surface] = OrderedDict()
        self._unfinished: dict[Key, tuple[pygame.Surface, Iterator[bool]]] = {}
        self._marked: set[Key] = set()
        # Loads the kernel now rather than at the first skid.
        paint_mark(np.zeros((2, 2), np.uint32), 0.0, 0.0, 1.0, 1.0, 1.0, 0, 0.0)

    def draw(self, surface: pygame.Surface, view: View) -> None:
        """Cover the surface, baking at once any tile that is not ready."""
        left, top = view.origin
        size = self._baker.size_px
        for key in self._keys(view, 0.0):
            if key not in self._tiles:
                self._bake(key, math.inf)
            self._tiles.move_to_end(key)
            surface.blit(self._tiles[key], (left + key[0] * size, top - (key[1] + 1) * size))

    def draw_overhead(self, surface: pygame.Surface, view: View) -> None:
        """Draw the start gantry again, after the cars, so that they pass under it."""
        trackside = self._baker.scenery.trackside
        x, y, _ = trackside.gantry
        if view.sees(x, y, trackside.gantry_span_m / 2):
            beam, (beam_x, beam_y) = self._beam
            surface.blit(beam, (view.origin[0] - beam_x, view.origin[1] - beam_y))

    def prepare(self, view: View, budget_s: float) -> bool:
        """Work on the tiles in and round a view, nearest first. True when none is missing."""
        deadline = time.perf_counter() + budget_s

        def gap_m(key: Key) -> float:
            dx, dy = abs((key[0] + 0.5) * TILE_M - view.x), abs((key[1] + 0.5) * TILE_M - view.y)
            return max(dx - view.size[0] / 2 / self.px_per_m, dy - view.size[1] / 2 / self.px_per_m)

        wanted = sorted(self._keys(view, _RING_M), key=gap_m)[: self._capacity]
        self._unfinished = {key: job for key, job in self._unfinished.items() if key in wanted}
        for key in reversed(wanted):
            if key in self._tiles:
                self._tiles.move_to_end(key)
        return all(key in self._tiles or self._bake(key, deadline) for key in wanted)

    def mark(self, x0: float, y0: float, x1: float, y1: float, surface: int, strength: float) -> None:
        """Leave a piece of tyre mark on the cached tiles: rubber on hard ground, a rut in loose."""
        if not (strength > 0 and 1e-6 < math.hypot(x1 - x0, y1 - y0) < TILE_M):
            return
        colour, opacity, half_width_m = _MARKS.get(Surface(surface), _RUBBER)
        zoom, size = float(self.px_per_m), self._baker.size_px
        for key in _keys_between(min(x0, x1) - 0.5, min(y0, y1) - 0.5, max(x0, x1) + 0.5, max(y0, y1) + 0.5):
            if key in self._tiles:
                left, top = key[0] * size, (key[1] + 1) * size
                ends = x0 * zoom - left, top - y0 * zoom, x1 * zoom - left, top - y1 * zoom
                alpha = opacity * min(float(strength), 1.0)
                paint_mark(pixels_of(self._tiles[key]), *ends, half_width_m * zoom, colour, alpha)
                self._marked.add(key)

    def clear_marks(self) -> None:
        for key in self._marked:
            del self._tiles[key]
        self._marked.clear()

    def _keys(self, view: View, margin_m: float) -> list[Key]:
        left, top = view.origin
        west, east = (0.5 - left) / self.px_per_m, (view.size[0] - 0.5 - left) / self.px_per_m
        south, north = (top - view.size[1] + 0.5) / self.px_per_m, (top - 0.5) / self.px_per_m
        return _keys_between(west - margin_m, south - margin_m, east + margin_m, north + margin_m)

    def _bake(self, key: Key, deadline: float) -> bool:
        """Carry on with a tile until it is cached or the deadline passes."""
        if time.perf_counter() >= deadline:
            return False
        if key not in self._unfinished:
            blank = self._baker.blank()
            self._unfinished[key] = blank, self._baker.stages(key, blank)
        tile, stages = self._unfinished[key]
        for long_stage in stages:
            # A long stage waits for the start of the next frame's budget.
            if time.perf_counter() + long_stage * _LONG_STAGE_S >= deadline:
                return False
        del self._unfinished[key]
        self._tiles[key] = tile
        if len(self._tiles) > self._capacity:
            self._marked.discard(self._tiles.popitem(last=False)[0])
        return True

    @cached_property
    def _beam(self) -> tuple[pygame.Surface, tuple[int, int]]:
        """The gantry's beam cut out of the tiles, and where the world's origin falls on it."""
        trackside = self._baker.scenery.trackside
        (x, y, angle), half_span = trackside.gantry, trackside.gantry_span_m / 2
        cos, sin = math.cos(angle), math.sin(angle)
        width, height = (math.ceil(2 * (half_span * abs(part) + 2) * self.px_per_m) for part in (cos, sin))
        view = View(x, y, self.px_per_m, (width, height))
        beam = pygame.Surface(view.size, pygame.SRCALPHA)
        self.draw(beam, view)
        middle_x, middle_y = view.to_screen(x, y)
        dx, dy = np.arange(width)[:, None] + 0.5 - middle_x, middle_y - np.arange(height) - 0.5
        inside = np.minimum(
            half_span * self.px_per_m - np.abs(dx * cos + dy * sin),
            GANTRY_DEPTH_M / 2 * self.px_per_m - np.abs(dy * cos - dx * sin),
        )
        pygame.surfarray.pixels_alpha(beam)[:] = 255 * np.clip(inside + 0.5, 0, 1)
        return beam, view.origin


def _keys_between(west: float, south: float, east: float, north: float) -> list[Key]:
    columns = range(math.floor(west / TILE_M), math.floor(east / TILE_M) + 1)
    return [(i, j) for j in range(math.floor(south / TILE_M), math.floor(north / TILE_M) + 1) for i in columns]
