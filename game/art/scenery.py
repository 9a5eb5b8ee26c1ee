"""Everything that stands on a tile: the circuit's own props, and the theme's, scattered beyond the barriers."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import cycle, product
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from assets.records import Array, TypedRecord, typed, zeros
from game.art import buildings, nature, town, waterfront
from game.art.dressing import Dressing
from game.art.landmarks import LANDMARKS, RADIUS_M
from game.art.light import SHADOW_M_PER_M
from game.art.shapes import ROCK_OVERHANG, SHADOW_BLUR_M_PER_M, PlacedShape, Placement, Shape
from game.art.textures import SIZE, broad_noise
from game.art.themes import Scatter, Style, style_of
from game.art.trackside import Trackside
from tracks.ground import TILE_M
from tracks.track import Track

_VARIANTS = 6  # different props made for each kind of scenery
_SQUARE_ON = ("tower", "house", "square", "car_park", "garden", "terrace")  # these line up with the streets
_TRUE_SIZE = (*_SQUARE_ON, "landmark", "tipper", "floodlight", "tent")  # the other kinds come in many sizes
_LEAST_SCALE = 0.7
_SCALE_SPREAD = 0.55
_JITTER = 0.8  # how much of its cell of the grid a prop may stand anywhere in
_LANDMARK_JITTER = 0.22  # a landmark stays well inside its tile, since the next tile's trees do not know of it
_TRACKSIDE_GAP_M = 1.2
_TRACKSIDE_SEARCH_M = 25  # more than the largest radius plus `_TRACKSIDE_GAP_M`
_CLOSEST_SHARE = 0.8  # two props stand at least this share of the sum of their radii apart


class _SceneryKind(NamedTuple):
    make: Callable[[Random], list[Shape]]
    radius_m: float  # the radius of the room that it needs


class _ScatterSite(TypedRecord):
    """A place in every tile where one kind of scenery may stand."""

    east: float  # the site's place, as a share of the tile's side
    north: float
    jitter: float  # the side of the square round that place in which it stands, as a share of the tile
    radius_m: float
    share: float  # `Scatter` explains these two
    clumping: float
    first_prop: int  # the catalogue's number for the first of its variants
    square_on: bool
    alone: bool  # its kind has no other site in the tile
    varies_in_size: bool


def _kinds(style: Style) -> dict[str, _SceneryKind]:
    """Every kind of scenery, by the name that `Scatter` uses."""
    landmarks = cycle(style.landmarks)
    blocks = cycle(town.BLOCKS)
    return {
        "landmark": _SceneryKind(lambda rng: LANDMARKS[next(landmarks)](rng, style.stone), RADIUS_M),
        "maple": _SceneryKind(nature.maple, 3.4),
        "leaves": _SceneryKind(nature.fallen_leaves, 1.4),
        "cactus": _SceneryKind(nature.cactus, 1.4),
        "oak": _SceneryKind(nature.oak, 3.8),
        "blossom": _SceneryKind(nature.blossom, 3.0),
        "pine": _SceneryKind(nature.pine, 2.7),
        "snowy_pine": _SceneryKind(nature.snowy_pine, 2.7),
        "drift": _SceneryKind(nature.drift, 2.2),
        "floodlight": _SceneryKind(buildings.floodlight, 2.5),
        "tent": _SceneryKind(buildings.tent, 3.0),
        "palm": _SceneryKind(nature.palm, 3.0),
        "bush": _SceneryKind(nature.bush, 1.3),
        "scrub": _SceneryKind(nature.scrub, 1.1),
        "bale": _SceneryKind(nature.bale, 1.2),
        "flowers": _SceneryKind(nature.flowers, 1.4),
        "boulder": _SceneryKind(partial(nature.boulder, colour=style.stone), 2.7),
        "stone": _SceneryKind(partial(nature.stone, colour=style.stone), 1.0),
        "heap": _SceneryKind(partial(nature.heap, colour=style.stone), 4.6),
        "tipper": _SceneryKind(buildings.tipper, 4.5),
        "tower": _SceneryKind(lambda rng: town.block(rng, next(blocks)), 17.0),
        "house": _SceneryKind(town.house, 8.0),
        "car_park": _SceneryKind(town.car_park, 8.0),
        "garden": _SceneryKind(town.garden, 3.0),
        "square": _SceneryKind(town.square, 8.0),
        "terrace": _SceneryKind(town.terrace, 3.0),
    }


def _sites(scatter: Scatter, radius_m: float, first_prop: int) -> Array[_ScatterSite]:
    """The sites of one kind of scenery, in a square grid."""
    side = scatter.per_side
    sites = zeros(_ScatterSite, side * side)
    row, column = np.divmod(np.arange(len(sites)), side)
    sites["east"] = (column + 0.5) / side
    sites["north"] = (row + 0.5) / side
    if scatter.prop not in _SQUARE_ON:
        sites["jitter"] = (_LANDMARK_JITTER if scatter.prop == "landmark" else _JITTER) / side
    sites["radius_m"] = radius_m
    sites["share"] = scatter.share
    sites["clumping"] = scatter.clumping
    sites["first_prop"] = first_prop
    sites["square_on"] = scatter.prop in _SQUARE_ON
    sites["alone"] = side == 1
    sites["varies_in_size"] = scatter.prop not in _TRUE_SIZE
    return sites


def _near_tile(things: np.ndarray, reach_m: np.ndarray, column: int, row: int) -> np.ndarray:
    """Which of some things, each with an x and a y, reach into a tile."""
    dx, dy = things["x"] - (column + 0.5) * TILE_M, things["y"] - (row + 0.5) * TILE_M
    return np.maximum(np.abs(dx), np.abs(dy)) < reach_m + TILE_M / 2


def _uncrowded(sites: Array[_ScatterSite], x: np.ndarray, y: np.ndarray, radius_m: np.ndarray) -> np.ndarray:
    """Which props stay, when each kind gives way to the larger kinds before it."""
    dx, dy = np.abs(x[:, None] - x), np.abs(y[:, None] - y)
    apart_m = np.where(sites["square_on"][:, None], np.maximum(dx, dy), np.hypot(dx, dy))
    too_close = apart_m <= _CLOSEST_SHARE * (radius_m[:, None] + radius_m)
    gives_way_to = too_close & (sites["first_prop"] < sites["first_prop"][:, None])
    stays = np.ones(len(sites), bool)
    for i in np.flatnonzero(gives_way_to.any(axis=1)).tolist():
        stays[i] = not (gives_way_to[i] & stays).any()
    return stays


class Scenery:
    """The scenery is the same at every zoom. Only one thread at a time may ask for its shapes."""

    def __init__(self, track: Track, dressing: Dressing) -> None:
        self.dressing = dressing
        style = dressing.style
        self._catalogue = dressing.catalogue
        self._placements = dressing.placements()
        self._taken = dressing.taken()
        rng = Random(track.name)
        self._seed = rng.getrandbits(32)
        kinds = _kinds(style)
        sites = []
        for scatter in style.scatters:
            kind = kinds[scatter.prop]
            props = self._catalogue.add_variants(kind.make, rng, _VARIANTS)
            sites.append(_sites(scatter, kind.radius_m, props[0]))
        self._sites = typed(_ScatterSite, np.concatenate(sites, dtype=_ScatterSite.dtype))
        self._quays = self._catalogue.add_variants(waterfront.quay, rng, _VARIANTS) if style.waterfront else []
        self._reach_m = np.array(self._catalogue.reach_m)
        self._scattered = lru_cache(maxsize=512)(self._scatter)

    def shapes(self, column: int, row: int) -> Array[PlacedShape]:
        """Every shape that may show on a tile or shade it, lowest first."""
        groups = [self._placements]
        groups += [self._scattered(column + east, row + north) for east, north in product((-1, 0, 1), repeat=2)]
        placements = np.concatenate([self._touching(group, column, row) for group in groups], dtype=Placement.dtype)
        shapes = self._catalogue.set_down(typed(Placement, placements))
        # Most of a prop that only just reaches the tile is off it.
        radius_m = ROCK_OVERHANG * np.hypot(shapes["half_length"], shapes["half_width"])
        outline_m = radius_m + shapes["soft"] + 2 * shapes["rough"]
        shadow_m = np.where(shapes["shadow_from"] >= 0, shapes["height"] * (SHADOW_M_PER_M + SHADOW_BLUR_M_PER_M), 0)
        return shapes[_near_tile(shapes, outline_m + (shadow_m + 1), column, row)]

    def _touching(self, placements: Array[Placement], column: int, row: int) -> Array[Placement]:
        reach_m = self._reach_m[placements["prop"]] * placements["scale"]
        return placements[_near_tile(placements, reach_m, column, row)]

    def _scatter(self, column: int, row: int) -> Array[Placement]:
        """The theme's scenery that is rooted in a tile."""
        rng = np.random.default_rng([self._seed, column % 2**32, row % 2**32])
        sites = self._sites
        shore_y = self.dressing.shore_y
        east, north, chance, turn, size, variant = rng.random((6, len(sites)))
        x = (column + sites["east"] + sites["jitter"] * (east - 0.5)) * TILE_M
        y = (row + sites["north"] + sites["jitter"] * (north - 0.5)) * TILE_M
        scale = np.where(sites["varies_in_size"], _LEAST_SCALE + _SCALE_SPREAD * size, 1.0)
        radius_m = sites["radius_m"] * scale

        _, patch, _ = broad_noise()[:, np.floor(y).astype(int) % SIZE, np.floor(x).astype(int) % SIZE]
        filled = chance < sites["share"] + sites["clumping"] * patch
        kept = np.flatnonzero(filled & (y - radius_m > shore_y))
        kept = kept[self._clear_of_circuit(x[kept], y[kept], radius_m[kept])]
        kept = kept[_uncrowded(sites[kept], x[kept], y[kept], radius_m[kept])]

        # What stands alone in its tile takes turns by tile, so that neighbours differ.
        variant = np.where(sites["alone"], (column + 3 * row + row // 2) % _VARIANTS, variant * _VARIANTS)
        angle = np.where(sites["square_on"], np.floor(turn * 4) / 4, turn) * math.tau
        placements = np.column_stack([x, y, angle, scale, sites["first_prop"] + variant])[kept].tolist()
        if self._quays and row == shore_y // TILE_M:
            placements.append([(column + 0.5) * TILE_M, shore_y, 0.0, 1.0, rng.choice(self._quays)])
        return typed(Placement, np.array([tuple(placement) for placement in placements], Placement.dtype))

    def _clear_of_circuit(self, x: np.ndarray, y: np.ndarray, radius_m: np.ndarray) -> np.ndarray:
        """Which props would be outside the barriers, and touch neither them nor what stands beside them."""
        gaps_m, _ = self._taken.query(np.column_stack([x, y]), distance_upper_bound=_TRACKSIDE_SEARCH_M)
        enclosed = shapely.contains_xy(self.dressing.enclosure, x, y)
        return (gaps_m > radius_m + _TRACKSIDE_GAP_M) & ~enclosed


@lru_cache(maxsize=2)
def scenery_of(track: Track) -> Scenery:
    """Placing a long circuit's props is slow, so it is kept for the race in hand and the one behind the menus."""
    return Scenery(track, Trackside(track, style_of(track.layout)))
