"""The picture of a circuit's ground and scenery, as cached tiles."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pygame

from assets.progress import report
from game.art.baker import Key, Next, TileBaker, pixels_of
from game.art.furniture import GANTRY_DEPTH_M
from game.art.painter import paint_mark
from game.art.view import View
from tracks.ground import TILE_M
from tracks.surfaces import Surface
from tracks.track import Track

CACHE_BYTES = 140_000_000
_MOST_TILES = 2000
_READY_MARGIN_M = 32.0
"""Tiles are prepared this far outside a view."""
_LONG_STAGE_S = 0.0025
"""A long stage starts only with this much of a frame's budget left."""
_CATCH_UP_S = 0.015
"""The time that drawing a view gives to tiles that have stand-ins."""
_PAINTING = "Painting the track"


class _Mark(NamedTuple):
    """What a tyre leaves on one surface."""

    colour: int  # 0xRRGGBB
    opacity: float  # at full strength
    half_width_m: float


_RUBBER = _Mark(0x141418, 0.6, 0.13)
_RUTS = {
    Surface.DIRT: _Mark(0x442C1C, 0.55, 0.16),
    Surface.GRAVEL: _Mark(0x544A3E, 0.55, 0.17),
    Surface.SAND: _Mark(0x82643A, 0.52, 0.18),
    Surface.GRASS: _Mark(0x4C4226, 0.5, 0.15),
}


class GroundArt:
    """One thread at a time may use it. Making it and baking its tiles report their progress."""

    def __init__(self, track: Track, px_per_m: float) -> None:
        self.track = track
        self.px_per_m = px_per_m
        self._baker = TileBaker(track, px_per_m)
        tile_bytes = 4 * self._baker.size_px**2
        self._capacity = max(min(CACHE_BYTES // tile_bytes, _MOST_TILES), 1)
        self._tiles: OrderedDict[Key, pygame.Surface] = OrderedDict()  # the least recently used first
        self._unfinished: dict[Key, tuple[pygame.Surface, Iterator[Next]]] = {}
        self._marked: set[Key] = set()  # the other tiles may be shared, and never change
        self._stand_ins: dict[Key, pygame.Surface] = {}  # at another zoom, for tiles that are not ready
        # Loads the kernel now rather than at the first skid.
        paint_mark(np.zeros((2, 2), np.uint32), 0.0, 0.0, 1.0, 1.0, 1.0, 0, 0.0)

    def inherit(self, other: "GroundArt") -> None:
        """Start from the tiles of another, if it shows the same track. Another thread may be using it.

        At the same zoom they are taken over, less any with marks. At another zoom they are stand-ins.
        """
        if other.track is not self.track:
            return
        tiles = other._tiles.copy()
        if other.px_per_m == self.px_per_m:
            self._tiles.update((key, tile) for key, tile in tiles.items() if key not in other._marked)
        else:
            self._stand_ins = {**other._stand_ins, **tiles}

    def keep_only_near(self, views: Iterable[View]) -> None:
        """Free the memory of every tile that these views do not need."""
        near = {key for view in views for key in self._keys(view, _READY_MARGIN_M)}
        self._tiles = OrderedDict((key, tile) for key, tile in self._tiles.items() if key in near)
        self._stand_ins = {key: tile for key, tile in self._stand_ins.items() if key in near}
        self._marked = self._marked & near

    def draw(self, surface: pygame.Surface, view: View) -> None:
        """Cover the surface. A tile that is not ready is baked at once, unless it has a stand-in."""
        self._draw(surface, view, time.perf_counter() + _CATCH_UP_S)

    def draw_overhead(self, surface: pygame.Surface, view: View) -> None:
        """Draw the start gantry again, after the cars, so that they pass under it."""
        trackside = self._baker.scenery.trackside
        if view.sees(trackside.gantry.x, trackside.gantry.y, trackside.gantry_span_m / 2):
            beam, (beam_x, beam_y) = self._beam
            surface.blit(beam, (view.origin[0] - beam_x, view.origin[1] - beam_y))

    def prepare(self, view: View, budget_s: float) -> bool:
        """Work on the tiles in and round a view, nearest first. True when none is missing."""
        deadline = time.perf_counter() + budget_s

        def outside_view_m(key: Key) -> float:
            dx, dy = abs((key[0] + 0.5) * TILE_M - view.x), abs((key[1] + 0.5) * TILE_M - view.y)
            return max(dx - view.size[0] / 2 / self.px_per_m, dy - view.size[1] / 2 / self.px_per_m)

        wanted = sorted(self._keys(view, _READY_MARGIN_M), key=outside_view_m)[: self._capacity]
        self._unfinished = {key: job for key, job in self._unfinished.items() if key in wanted}
        for key in reversed(wanted):
            if key in self._tiles:
                self._tiles.move_to_end(key)
        for done, key in enumerate(wanted):
            if key not in self._tiles:
                report(_PAINTING, done / len(wanted))
                if not self._bake(key, deadline):
                    return False
        return True

    def mark(self, x0: float, y0: float, x1: float, y1: float, surface: int, strength: float) -> None:
        """Leave a piece of tyre mark on the cached tiles: rubber on hard ground, a rut in loose."""
        if not (strength > 0 and 1e-6 < math.hypot(x1 - x0, y1 - y0) < TILE_M):
            return
        mark = _RUTS.get(Surface(surface), _RUBBER)
        alpha = mark.opacity * min(float(strength), 1.0)
        zoom = float(self.px_per_m)
        size = self._baker.size_px
        for key in _keys_between(min(x0, x1) - 0.5, min(y0, y1) - 0.5, max(x0, x1) + 0.5, max(y0, y1) + 0.5):
            if key in self._tiles:
                if key not in self._marked:
                    self._marked.add(key)
                    self._tiles[key] = self._tiles[key].copy()
                left, top = key[0] * size, (key[1] + 1) * size
                start = x0 * zoom - left, top - y0 * zoom
                end = x1 * zoom - left, top - y1 * zoom
                paint_mark(pixels_of(self._tiles[key]), *start, *end, mark.half_width_m * zoom, mark.colour, alpha)

    def draw_within(self, surface: pygame.Surface, view: View, budget_s: float) -> None:
        """For a camera that jumps: tiles that cannot be painted in this time are left out, until a later frame."""
        deadline = time.perf_counter() + budget_s
        self._draw(surface, view, deadline, leave_out_after=deadline)

    def _draw(
        self, surface: pygame.Surface, view: View, stand_ins_after: float, leave_out_after: float = math.inf
    ) -> None:
        left, top = view.origin
        size = self._baker.size_px
        keys = self._keys(view, 0.0)
        for done, key in enumerate(keys):
            if key not in self._tiles:
                report(_PAINTING, done / len(keys))
                self._bake(key, stand_ins_after if key in self._stand_ins else leave_out_after)
            if key in self._tiles:
                self._tiles.move_to_end(key)
                tile = self._tiles[key]
            elif key in self._stand_ins:
                tile = pygame.transform.scale(self._stand_ins[key], (size, size))
            else:
                continue
            column, row = key
            surface.blit(tile, (left + column * size, top - (row + 1) * size))

    def _keys(self, view: View, margin_m: float) -> list[Key]:
        """The tiles under the middles of a view's pixels, or within a margin of them."""
        left, top = view.origin
        west, east = (0.5 - left) / self.px_per_m, (view.size[0] - 0.5 - left) / self.px_per_m
        south, north = (top - view.size[1] + 0.5) / self.px_per_m, (top - 0.5) / self.px_per_m
        return _keys_between(west - margin_m, south - margin_m, east + margin_m, north + margin_m)

    def _bake(self, key: Key, deadline: float) -> bool:
        """Carry on with a tile until the deadline passes. True if it is finished."""
        if time.perf_counter() >= deadline:
            return False
        if key not in self._unfinished:
            blank = self._baker.blank()
            self._unfinished[key] = blank, self._baker.stages(key, blank)
        tile, stages = self._unfinished[key]
        for stage in stages:
            needed_s = _LONG_STAGE_S if stage is Next.LONG_STAGE else 0.0
            if time.perf_counter() + needed_s >= deadline:
                return False
        del self._unfinished[key]
        self._stand_ins.pop(key, None)
        self._tiles[key] = tile
        if len(self._tiles) > self._capacity:
            dropped, _ = self._tiles.popitem(last=False)
            self._marked.discard(dropped)
        return True

    @cached_property
    def _beam(self) -> tuple[pygame.Surface, tuple[int, int]]:
        """The gantry's beam cut out of the tiles, and where the world's origin falls on it."""
        trackside = self._baker.scenery.trackside
        x, y, angle = trackside.gantry
        half_span_m = trackside.gantry_span_m / 2
        cos, sin = math.cos(angle), math.sin(angle)
        width, height = (math.ceil(2 * (half_span_m * abs(part) + 2) * self.px_per_m) for part in (cos, sin))
        view = View(x, y, self.px_per_m, (width, height))
        beam = pygame.Surface(view.size, pygame.SRCALPHA)
        self._draw(beam, view, math.inf)
        middle_x, middle_y = view.to_screen(x, y)
        dx = np.arange(width)[:, None] + 0.5 - middle_x
        dy = middle_y - np.arange(height) - 0.5
        inside_ends_px = half_span_m * self.px_per_m - np.abs(dx * cos + dy * sin)
        inside_sides_px = GANTRY_DEPTH_M / 2 * self.px_per_m - np.abs(dy * cos - dx * sin)
        pygame.surfarray.pixels_alpha(beam)[:] = 255 * np.clip(np.minimum(inside_ends_px, inside_sides_px) + 0.5, 0, 1)
        return beam, view.origin


def _keys_between(west: float, south: float, east: float, north: float) -> list[Key]:
    columns = range(math.floor(west / TILE_M), math.floor(east / TILE_M) + 1)
    rows = range(math.floor(south / TILE_M), math.floor(north / TILE_M) + 1)
    return [(column, row) for row in rows for column in columns]
