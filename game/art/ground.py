"""The picture of a circuit's ground and scenery, as cached tiles."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from assets.progress import report
from game.art.baker import Key, TileBaker, pixels_of
from game.art.furniture import GANTRY_DEPTH_M
from game.art.light import Colour, tint_of
from game.art.painter import paint_mark
from game.art.scaling import Scaler
from game.art.scenery import Scenery
from game.art.view import View
from game.jobs import TILE_PAINTER
from tracks.ground import TILE_M
from tracks.surfaces import Surface
from tracks.track import Track

CACHE_BYTES = 60_000_000
_MOST_TILES = 2000
_READY_MARGIN_M = 10.0
"""Tiles are prepared this far outside a view."""
_AHEAD_S, _MOST_AHEAD_M = 0.5, 26.0
"""Tiles are also prepared round where a moving view will be after this time, but no further ahead than this."""
_MOST_ORDERED = 4
"""Tiles that are asked of the painter at a time. More would be out of date by their turn."""
_KEPT_SKETCHES = 400
_SURVEY_REACH_M = 60.0
_SURVEY_EVERY_SAMPLES = 10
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
    Surface.SNOW: _Mark(0x76889F, 0.5, 0.17),
    Surface.DEEP_SNOW: _Mark(0x8496B2, 0.55, 0.2),
    Surface.ICE: _Mark(0xF0F8FF, 0.5, 0.1),
}


class GroundArt:
    """Painted at one zoom, and drawn at any. One thread at a time may use it.

    A frame uses `paint_ahead` and `draw_within`. Making it, `prepare`, `survey` and `draw` report their progress.
    """

    def __init__(self, track: Track, px_per_m: float, scenery: Scenery | None = None) -> None:
        """Unless it is given other `scenery`, the track is dressed as a circuit."""
        self.track = track
        self.px_per_m = px_per_m
        self._baker = TileBaker(track, px_per_m, scenery)
        self.dressing = self._baker.scenery.dressing
        tile_bytes = 4 * self._baker.size_px**2
        self._capacity = max(min(CACHE_BYTES // tile_bytes, _MOST_TILES), 1)
        self._tiles: OrderedDict[Key, pygame.Surface] = OrderedDict()  # the least recently used first
        self._ordered: dict[Key, Future[pygame.Surface]] = {}
        self._marked: set[Key] = set()  # the other tiles may be shared, and never change
        # Sketches and tiles of another zoom, shown until the real tiles are ready.
        self._stand_ins: dict[Key, pygame.Surface] = {}
        self._sketch = lru_cache(_KEPT_SKETCHES)(self._baker.sketch)
        self._scaler = Scaler()
        self._scaled: dict[Key, tuple[pygame.Surface, pygame.Surface]] = {}  # a tile, and its copy for a steady zoom
        self._last_side_px = 0.0
        self._last_views: Sequence[View] = ()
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
        self._scaled = {}

    def prepare(self, view: View) -> None:
        """Paint the tiles in and round a view now."""
        wanted = self._wanted([view])
        for done, key in enumerate(wanted):
            self._finish(key, done / len(wanted))

    def survey(self, view: View, road: np.ndarray) -> None:
        """Sketch the tiles along some of the road, while the painter does those of a view.

        What stands on a tile is then known, which is the part of painting it that would hold up frames.
        """
        for key in self._wanted([view]):
            if key not in self._tiles:
                self._order(key)
        places = road[["x", "y"]][::_SURVEY_EVERY_SAMPLES].tolist()
        reach = _SURVEY_REACH_M
        near = (key for x, y in places for key in _keys_between(x - reach, y - reach, x + reach, y + reach))
        keys = [key for key in dict.fromkeys(near) if key not in self._tiles and key not in self._ordered]
        for done, key in enumerate(keys):
            report("Surveying the track", done / len(keys))
            self._sketch(key)
        _ = self._beam  # cut the beam out of the tiles now, so that no frame has to wait for that

    def paint_ahead(self, views: Sequence[View], dt: float = 0.0) -> bool:
        """Have another thread paint the tiles in and round some views, nearest first. True when none is missing.

        `dt` is the time since the views of the last call, which tells how fast they move.
        """
        for key in [key for key, order in self._ordered.items() if order.done()]:
            self._keep(key, self._ordered.pop(key).result())
        moves = zip(views, self._last_views, strict=False) if dt else ()
        wanted = self._wanted(views, [_further_on(view, last, dt) for view, last in moves])
        self._last_views = views
        for key in reversed(wanted):
            if key in self._tiles:
                self._tiles.move_to_end(key)
        missing = [key for key in wanted if key not in self._tiles]
        self._stand_ins = {key: tile for key, tile in self._stand_ins.items() if key in missing}
        next_up = missing[:_MOST_ORDERED]
        self._ordered = {key: order for key, order in self._ordered.items() if key in next_up or not order.cancel()}
        for key in next_up:
            self._order(key)
        return not missing

    def draw(self, surface: pygame.Surface, view: View) -> None:
        """Cover the surface, however long that takes."""
        keys = self._keys(view, 0.0)
        self._lay(surface, view, ((key, self._finish(key, done / len(keys))) for done, key in enumerate(keys)))

    def draw_within(self, surface: pygame.Surface, view: View, budget_s: float) -> None:
        """Tiles that are not ready are sketched. Those that there is no time for are left out, until a later frame."""
        deadline = time.perf_counter() + budget_s
        tiles = []
        for key in self._keys(view, 0.0):
            if key not in self._tiles and key not in self._stand_ins and time.perf_counter() < deadline:
                self._stand_ins[key] = self._sketch(key)
            if tile := self._tiles.get(key) or self._stand_ins.get(key):
                tiles.append((key, tile))
        self._lay(surface, view, tiles)

    def draw_overhead(self, surface: pygame.Surface, view: View, light: Colour = (1.0, 1.0, 1.0)) -> None:
        """Draw the start gantry again, after the cars, so that they pass under it. Its own lamps add to `light`."""
        if not (gantry := self.dressing.gantry):
            return
        middle, span_m = gantry
        if view.sees(middle.x, middle.y, span_m / 2):
            beam, (beam_x, beam_y) = self._beam
            scale = view.px_per_m / self.px_per_m
            if scale != 1:
                beam = pygame.transform.smoothscale(beam, (round(beam.width * scale), round(beam.height * scale)))
            if min(light) < 1:
                beam = beam.copy()
                beam.fill(tint_of(light), special_flags=pygame.BLEND_RGB_MULT)
            surface.blit(beam, (view.origin[0] - round(beam_x * scale), view.origin[1] - round(beam_y * scale)))

    def mark(self, x0: float, y0: float, x1: float, y1: float, surface: int, strength: float) -> None:
        """Leave a piece of tyre mark on the cached tiles: rubber on hard ground, a rut in loose."""
        if not (strength > 0 and 1e-6 < math.hypot(x1 - x0, y1 - y0) < TILE_M):
            return
        mark = _RUTS.get(Surface(surface), _RUBBER)
        alpha = mark.opacity * min(float(strength), 1.0)
        for key in _keys_between(min(x0, x1) - 0.5, min(y0, y1) - 0.5, max(x0, x1) + 0.5, max(y0, y1) + 0.5):
            if key not in self._tiles:
                continue
            if key not in self._marked:
                self._marked.add(key)
                self._tiles[key] = self._tiles[key].copy()
            tile = self._tiles[key]
            original, copy = self._scaled.get(key, (None, tile))
            west, north = key[0] * TILE_M, (key[1] + 1) * TILE_M
            for each in {tile, copy} if original is tile else {tile}:
                zoom = each.width / TILE_M
                start = zoom * (x0 - west), zoom * (north - y0)
                end = zoom * (x1 - west), zoom * (north - y1)
                paint_mark(pixels_of(each), *start, *end, mark.half_width_m * zoom, mark.colour, alpha)

    def wipe_marks(self) -> None:
        """The marked tiles are painted again, and stand in for themselves until then."""
        self._stand_ins.update((key, self._tiles.pop(key)) for key in self._marked)
        self._marked = set()

    def _lay(self, surface: pygame.Surface, view: View, tiles: Iterable[tuple[Key, pygame.Surface]]) -> None:
        left, top = view.origin
        side = TILE_M * view.px_per_m
        by_key = dict(tiles)
        if side == self._last_side_px and side == round(side):
            by_key = self._at_steady_zoom(by_key, round(side))
        else:
            self._scaled = {}
        self._last_side_px = side
        placed = [(tile, left + column * side, top - (row + 1) * side) for (column, row), tile in by_key.items()]
        if other_sizes := [each for each in placed if each[0].width != side]:
            self._scaler.draw(surface, other_sizes, side)  # first, as it may overwrite the rest of the surface
        surface.fblits((tile, (x, y)) for tile, x, y in placed if tile.width == side)

    def _at_steady_zoom(self, tiles: dict[Key, pygame.Surface], side_px: int) -> dict[Key, pygame.Surface]:
        """Swap tiles for copies that are already scaled to `side_px`, which are much quicker to draw.

        Each frame scales at most one more tile.
        """
        self._scaled = {key: pair for key, pair in self._scaled.items() if tiles.get(key) is pair[0]}
        key = next((key for key, tile in tiles.items() if tile.width != side_px and key not in self._scaled), None)
        if key is not None:
            self._scaled[key] = tiles[key], self._scaler.resized(tiles[key], side_px)
        return tiles | {key: copy for key, (_, copy) in self._scaled.items()}

    def _wanted(self, views: Sequence[View], views_to_come: Sequence[View] = ()) -> list[Key]:
        """The tiles in and round some views, nearest first, as far as there is room to keep them."""
        outside_m: dict[Key, float] = {}
        for view, covered in [*zip(views, views, strict=True), *zip(views, views_to_come, strict=False)]:
            half_width_m, half_height_m = (pixels / 2 / view.px_per_m for pixels in view.size)
            for key in self._keys(covered, _READY_MARGIN_M):
                dx, dy = abs((key[0] + 0.5) * TILE_M - view.x), abs((key[1] + 0.5) * TILE_M - view.y)
                outside_m[key] = min(max(dx - half_width_m, dy - half_height_m), outside_m.get(key, math.inf))
        return sorted(outside_m, key=outside_m.__getitem__)[: self._capacity]

    def _keys(self, view: View, margin_m: float) -> list[Key]:
        """The tiles under the middles of a view's pixels, or within a margin of them."""
        left, top = view.origin
        west, east = (0.5 - left) / view.px_per_m, (view.size[0] - 0.5 - left) / view.px_per_m
        south, north = (top - view.size[1] + 0.5) / view.px_per_m, (top - 0.5) / view.px_per_m
        return _keys_between(west - margin_m, south - margin_m, east + margin_m, north + margin_m)

    def _order(self, key: Key) -> None:
        if key not in self._ordered:
            self._ordered[key] = TILE_PAINTER.submit(self._baker.paint, key)

    def _finish(self, key: Key, share_done: float) -> pygame.Surface:
        """A tile, which this thread paints unless it is ready or the painter has begun it."""
        if key not in self._tiles:
            report(_PAINTING, share_done)
            order = self._ordered.pop(key, None)
            self._keep(key, order.result() if order and not order.cancel() else self._baker.paint(key))
        self._tiles.move_to_end(key)
        return self._tiles[key]

    def _keep(self, key: Key, tile: pygame.Surface) -> None:
        self._stand_ins.pop(key, None)
        self._tiles[key] = tile
        if len(self._tiles) > self._capacity:
            dropped, _ = self._tiles.popitem(last=False)
            self._marked.discard(dropped)

    @cached_property
    def _beam(self) -> tuple[pygame.Surface, tuple[int, int]]:
        """The gantry's beam cut out of the tiles, and where the world's origin falls on it."""
        gantry = self.dressing.gantry
        assert gantry
        (x, y, angle), span_m = gantry
        half_span_m = span_m / 2
        cos, sin = math.cos(angle), math.sin(angle)
        width, height = (math.ceil(2 * (half_span_m * abs(part) + 2) * self.px_per_m) for part in (cos, sin))
        view = View(x, y, self.px_per_m, (width, height))
        beam = pygame.Surface(view.size, pygame.SRCALPHA)
        self.draw(beam, view)
        middle_x, middle_y = view.to_screen(x, y)
        dx = np.arange(width)[:, None] + 0.5 - middle_x
        dy = middle_y - np.arange(height) - 0.5
        inside_ends_px = half_span_m * self.px_per_m - np.abs(dx * cos + dy * sin)
        inside_sides_px = GANTRY_DEPTH_M / 2 * self.px_per_m - np.abs(dy * cos - dx * sin)
        pygame.surfarray.pixels_alpha(beam)[:] = 255 * np.clip(np.minimum(inside_ends_px, inside_sides_px) + 0.5, 0, 1)
        return beam, view.origin


def _further_on(view: View, last: View, dt: float) -> View:
    ahead = _AHEAD_S / dt * complex(view.x - last.x, view.y - last.y)
    ahead /= max(abs(ahead) / _MOST_AHEAD_M, 1)
    return view._replace(x=view.x + ahead.real, y=view.y + ahead.imag)


def _keys_between(west: float, south: float, east: float, north: float) -> list[Key]:
    columns = range(math.floor(west / TILE_M), math.floor(east / TILE_M) + 1)
    rows = range(math.floor(south / TILE_M), math.floor(north / TILE_M) + 1)
    return [(column, row) for row in rows for column in columns]
