"""What the ground shader reads: smooth values a metre apart, and a table along the road."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from game.art.light import SUN_X, SUN_Y
from game.art.textures import SIZE, broad_noise
from game.art.themes import Style
from physics.state import record
from tracks.ground import TILE_M
from tracks.track import Track

FIELD_COUNT = 9
EDGE, CLEARANCE, SAMPLE, LANE, LIGHT, TINT, PATCH, LEDGE, LEDGE_LIGHT = range(FIELD_COUNT)

ROAD = record([("surface", "i8"), ("margin", "i8"), ("kerbed", "i8"), ("wear", "f8"), ("lane_m", "f8")])


def road_table(track: Track) -> np.ndarray:
    """A `ROAD` for each sample of the centre line, with the line that traffic has worn into it."""
    line = track.line
    table = np.zeros(len(line), ROAD)
    for name in ("surface", "margin", "kerbed"):
        table[name] = line[name]
    near, wide = (gaussian_filter1d(line["curvature"], reach, mode="wrap") for reach in (12, 38))
    # Inside at the apex, where the bend is sharper than its surroundings, and outside before and after.
    table["lane_m"] = np.tanh(90 * (near - 0.8 * wide)) * np.maximum(line["half_width_m"] - 2.2, 0) * 0.85
    table["wear"] = 0.55 + 0.45 * np.tanh(90 * gaussian_filter1d(np.abs(near), 14, mode="wrap"))
    return table


def _sunlit(height: np.ndarray) -> np.ndarray:
    """How steeply each square of four heights faces the sun."""
    east, north = np.diff(height, axis=1), np.diff(height, axis=0)
    return -(SUN_X * (east[1:] + east[:-1]) + SUN_Y * (north[:, 1:] + north[:, :-1])) / 2


def _widened(name: str, block: list[np.ndarray]) -> np.ndarray:
    own, east, north, north_east = (cells[name] for cells in block)
    wide = np.empty((TILE_M + 2, TILE_M + 2))
    wide[:-1, :-1], wide[:-1, -1], wide[-1, :-1], wide[-1, -1] = own, east[:, 1], north[1], north_east[1, 1]
    return wide


def tile_fields(
    track: Track, style: Style, road: np.ndarray, key: tuple[int, int], block: list[np.ndarray]
) -> np.ndarray:
    """[north, east, field] for one tile.

    `block` holds the cells of the tile and of its east, north and north-east neighbours, so that slopes agree
    along the seams.
    """
    cells = block[0]
    columns, rows = ((index * TILE_M + np.arange(TILE_M + 2)) % SIZE for index in key)
    tint, patch, rolling = broad_noise()[:, rows[:, None], columns]
    edge = _widened("edge_m", block)
    sample = cells["station_m"].astype(float) * (len(road) / track.length_m) % len(road)
    before, past = sample.astype(int) % len(road), sample % 1

    def along(values: np.ndarray) -> np.ndarray:
        return values[before] * (1 - past) + values[(before + 1) % len(road)] * past

    # Far from the road the height map levels off abruptly, so invented hills take over from it.
    wild = np.clip((cells["edge_m"] - 8) / 30, 0, 1)
    slope = _sunlit(_widened("height_m", block)) * (1 - wild)
    if not style.waterfront:
        slope += 0.55 * _sunlit(rolling) * np.clip((cells["edge_m"] - 5) / 12, 0, 1)
    # A mound is paler and a pit darker than the road's own plane, which shows them whichever way they face.
    plane = along(track.line["height_m"]) + along(track.line["camber"]) * cells["offset_m"]
    mound = (cells["height_m"] - plane) * np.clip(1 - cells["edge_m"] / 9, 0, 1)
    ledge = style.terraces * np.maximum(
        np.minimum(edge, 70) - 7 + np.clip(edge / 14, 0, 1.6) * (4 * rolling + patch), 0
    )

    fields = np.empty((TILE_M + 1, TILE_M + 1, FIELD_COUNT))
    fields[..., EDGE], fields[..., CLEARANCE], fields[..., SAMPLE] = cells["edge_m"], cells["clearance_m"], sample
    fields[..., LANE] = cells["offset_m"] - along(road["lane_m"])
    fields[..., LIGHT] = 1 + 0.3 * np.tanh(6.5 * slope) + 0.16 * np.tanh(1.2 * mound)
    fields[..., TINT], fields[..., PATCH], fields[..., LEDGE] = tint[:-1, :-1], patch[:-1, :-1], ledge[:-1, :-1]
    fields[..., LEDGE_LIGHT] = np.tanh(_sunlit(ledge) / (style.terraces or 1) * 1.3)
    return fields
