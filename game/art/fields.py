"""What the ground shader reads: a grid of smooth values a metre apart, and a table along the road."""

from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter1d, map_coordinates

from assets.records import Array, TypedRecord, zeros, zeros_2d
from game.art.light import SUN_X, SUN_Y
from game.art.textures import SIZE, broad_noise
from game.art.themes import Style
from tracks.ground import TILE_M
from tracks.track import Track

BLEND_M = 7.0
"""How far one surface spills into the next."""
_CONTOUR_M = 0.55
"""The land is drawn with a lip at each step of this much height, since a gentle slope shows no other way."""
_WORN_LINE_INSET_M = 2.2
"""The worn line keeps at least this far from the road's edge."""


class RoadSample(TypedRecord):
    """The look of the road at one sample of the centre line."""

    surface: int
    other_surface: int  # across the nearest change, if that is within BLEND_M
    surface_change: float  # where the nearest change is, in samples
    surface_side: float  # -1 before it, 1 after
    margin: int
    other_margin: int
    margin_change: float
    margin_side: float
    kerbed: int
    camber: float
    wear: float  # how dark the line is that traffic has worn, to 1
    worn_line_m: float  # how far the worn line is to the left of the centre


class GridPoint(TypedRecord):
    edge_m: float  # distance outside the road's edge; negative on the road
    clearance_m: float  # distance to the nearest solid face; negative behind it
    sample: float  # the nearest place on the centre line, in samples
    off_line_m: float  # distance left of the worn line
    light: float  # 1 on level ground
    level: float  # the height, in steps between contours
    steepness: float  # how many such steps it rises in a metre
    facing: float  # 1 where the slope faces the sun, and -1 where it faces away
    tint: float  # noise that mixes a material's two colours
    patch: float  # noise that is high where the land has its patches


def road_table(track: Track) -> Array[RoadSample]:
    line = track.line
    table = zeros(RoadSample, len(line))
    table["kerbed"], table["camber"] = line["kerbed"], line["camber"]
    for part in ("surface", "margin"):
        _note_changes(table, part, line[part])
    bend = gaussian_filter1d(line["curvature"], 12, mode="wrap")
    surrounding_bend = gaussian_filter1d(line["curvature"], 38, mode="wrap")
    # Inside at the apex, where the bend is sharper than its surroundings, and outside before and after.
    leftness = np.tanh(90 * (bend - 0.8 * surrounding_bend))
    table["worn_line_m"] = leftness * np.maximum(line["half_width_m"] - _WORN_LINE_INSET_M, 0) * 0.85
    table["wear"] = 0.55 + 0.45 * np.tanh(90 * gaussian_filter1d(np.abs(bend), 14, mode="wrap"))
    return table


def _note_changes(table: Array[RoadSample], part: str, surfaces: np.ndarray) -> None:
    """Fill in the four fields of the "surface" or of the "margin"."""
    table[part] = surfaces
    table[f"other_{part}"] = surfaces
    changes = np.flatnonzero(surfaces != np.roll(surfaces, 1))  # the first sample of each new surface
    for distance in reversed(range(int(BLEND_M))):  # the nearest change is written last
        for side, samples, across in ((-1, changes - 1 - distance, changes), (1, changes + distance, changes - 1)):
            samples %= len(table)
            table[f"other_{part}"][samples] = surfaces[across]
            table[f"{part}_change"][samples] = changes - 0.5
            table[f"{part}_side"][samples] = side


def tile_grid(
    track: Track, style: Style, road: Array[RoadSample], key: tuple[int, int], block: list[np.ndarray]
) -> Array[Array[GridPoint]]:
    """[north, east] for one tile.

    `block` holds the cells of the tile and of its east, north and north-east neighbours, so that slopes agree
    along the seams.
    """
    cells = block[0]
    columns, rows = ((index * TILE_M + np.arange(TILE_M + 2)) % SIZE for index in key)
    tint, patch, hills = broad_noise()[:, rows[:, None], columns]
    sample = cells["station_m"].astype(float) * (len(road) / track.length_m) % len(road)
    grid = zeros_2d(GridPoint, TILE_M + 1, TILE_M + 1)
    grid["edge_m"] = cells["edge_m"]
    grid["clearance_m"] = cells["clearance_m"]
    grid["sample"] = sample
    grid["tint"] = tint[:-1, :-1]
    grid["patch"] = patch[:-1, :-1]
    interpolated = partial(map_coordinates, coordinates=[sample], order=1, mode="grid-wrap")

    # A mound is paler and a pit darker than the road's own plane, which shows them whichever way they face.
    relief = _height_above_road(track, block)
    on_circuit = np.clip(1.5 - cells["edge_m"] / 5, 0, 1)
    mound_m = relief[:-1, :-1] * on_circuit
    mound_slope = _sunlit(relief) * on_circuit
    slope = _land_slope(style, block, hills)
    grid["light"] = 1 + 0.27 * np.tanh(6 * slope) + 0.14 * np.tanh(mound_m) + 0.13 * np.tanh(14 * mound_slope)
    grid["light"] += _banking_light(interpolated(track.line["camber"]), interpolated(track.line["half_width_m"]), cells)

    level = _land_height_m(style, block, hills) / _CONTOUR_M + 0.5  # so that flat land at zero is not on a lip
    grid["level"] = level[:-1, :-1]
    grid["steepness"] = np.hypot(*_slopes(level))
    grid["facing"] = _sunlit(level) / np.maximum(grid["steepness"], 1e-6)

    # Ruts bow northwards over a mound, as if seen from a little to the south.
    bow_m = 1.6 * mound_m * interpolated(track.line["along_x"])
    grid["off_line_m"] = cells["offset_m"] - interpolated(road["worn_line_m"]) - bow_m
    return grid


def _widened(name: str, block: list[np.ndarray]) -> np.ndarray:
    """A field of a tile's cells with one more row and column, so that there is a slope at every cell."""
    own, east, north, north_east = (cells[name] for cells in block)
    wide = np.empty((TILE_M + 2, TILE_M + 2))
    wide[:-1, :-1] = own
    wide[:-1, -1] = east[:, 1]
    wide[-1, :-1] = north[1]
    wide[-1, -1] = north_east[1, 1]
    return wide


def _slopes(height: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How steeply each square of four heights rises to the east and to the north."""
    east, north = np.diff(height, axis=1), np.diff(height, axis=0)
    return (east[1:] + east[:-1]) / 2, (north[:, 1:] + north[:, :-1]) / 2


def _sunlit(height: np.ndarray) -> np.ndarray:
    """How steeply each square of four heights faces the sun."""
    east, north = _slopes(height)
    return -(SUN_X * east + SUN_Y * north)


def _banking_light(camber: np.ndarray, half_width_m: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """A banked road is pale along its top and dark along its foot, which shows it whichever way it faces."""
    across = np.clip(cells["offset_m"] / half_width_m, -1, 1)
    raised = np.tanh(5 * camber) * across * np.clip(1 - cells["edge_m"] / 3, 0, 1)
    return np.where(raised > 0, 0.3, 0.5) * raised


def _land_height_m(style: Style, block: list[np.ndarray], hills: np.ndarray) -> np.ndarray:
    """The true height, with invented `hills` and any valley's sides away from the road, widened."""
    edge_m = _widened("edge_m", block)
    remoteness = np.clip((edge_m - 5) / 25, 0, 1)
    valley_m = style.valley_slope * np.maximum(np.minimum(edge_m, 60) - 7 + 3 * hills * remoteness, 0)
    return _widened("height_m", block) + valley_m + style.hills_m * hills * remoteness


def _land_slope(style: Style, block: list[np.ndarray], hills: np.ndarray) -> np.ndarray:
    """Towards the sun. Far from the road the height map levels off abruptly, so invented `hills` take over from it."""
    edge_m = block[0]["edge_m"]
    remoteness = np.clip((edge_m - 8) / 30, 0, 1)
    slope = _sunlit(_widened("height_m", block)) * (1 - remoteness)
    return slope + style.hills_m * _sunlit(hills) * np.clip((edge_m - 5) / 12, 0, 1)


def _height_above_road(track: Track, block: list[np.ndarray]) -> np.ndarray:
    """The ground's height in metres above the plane of the nearest piece of road, for the cells of `_widened`."""
    line = track.line
    station_m = _widened("station_m", block)
    nearest = np.floor(station_m * (len(line) / track.length_m) + 0.5).astype(int) % len(line)
    ahead_m = (station_m - line["station_m"][nearest] + 50) % track.length_m - 50  # small even across the start line
    plane = line["height_m"][nearest] + line["grade"][nearest] * ahead_m
    plane += line["camber"][nearest] * _widened("offset_m", block)
    return _widened("height_m", block) - plane
