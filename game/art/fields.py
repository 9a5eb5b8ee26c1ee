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

BLEND_M = 7.0
"""How far one surface spills into the next."""

ROAD = record(
    [
        ("surface", "i8"),
        ("other_surface", "i8"),  # across the nearest change, if that is within BLEND_M
        ("surface_change", "f8"),  # where that is, in samples
        ("surface_side", "f8"),  # -1 before it, 1 after
        ("margin", "i8"),
        ("other_margin", "i8"),
        ("margin_change", "f8"),
        ("margin_side", "f8"),
        ("kerbed", "i8"),
        ("wear", "f8"),
        ("lane_m", "f8"),  # of the worn line, left of the centre
    ]
)


def road_table(track: Track) -> np.ndarray:
    """A `ROAD` for each sample of the centre line, with the line that traffic has worn into it."""
    line = track.line
    table = np.zeros(len(line), ROAD)
    table["kerbed"] = line["kerbed"]
    for name in ("surface", "margin"):
        table[name] = table[f"other_{name}"] = kinds = line[name]
        changes = np.flatnonzero(kinds != np.roll(kinds, 1))
        for step in reversed(range(int(BLEND_M))):
            for side, samples, others in ((-1, changes - 1 - step, changes), (1, changes + step, changes - 1)):
                samples %= len(line)
                table[f"other_{name}"][samples] = kinds[others]
                table[f"{name}_change"][samples], table[f"{name}_side"][samples] = changes - 0.5, side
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
    cells, line = block[0], track.line
    columns, rows = ((index * TILE_M + np.arange(TILE_M + 2)) % SIZE for index in key)
    tint, patch, rolling = broad_noise()[:, rows[:, None], columns]
    edge, height = _widened("edge_m", block), _widened("height_m", block)
    sample = cells["station_m"].astype(float) * (len(road) / track.length_m) % len(road)
    before, past = sample.astype(int) % len(road), sample % 1

    def along(values: np.ndarray) -> np.ndarray:
        return values[before] * (1 - past) + values[(before + 1) % len(road)] * past

    # Far from the road the height map levels off abruptly, so invented hills take over from it.
    wild = np.clip((cells["edge_m"] - 8) / 30, 0, 1)
    slope = _sunlit(height) * (1 - wild)
    if not style.waterfront:
        slope += 0.55 * _sunlit(rolling) * np.clip((cells["edge_m"] - 5) / 12, 0, 1)
    # A mound is paler and a pit darker than the road's own plane, which shows them whichever way they face.
    nearest = np.floor(_widened("station_m", block) * (len(road) / track.length_m) + 0.5).astype(int) % len(road)
    ahead = (_widened("station_m", block) - line["station_m"][nearest] + 50) % track.length_m - 50
    plane = line["height_m"][nearest] + line["grade"][nearest] * ahead
    plane += line["camber"][nearest] * _widened("offset_m", block)
    relief, on_circuit = height - plane, np.clip(1.5 - cells["edge_m"] / 5, 0, 1)
    mound, mound_slope = relief[:-1, :-1] * on_circuit, _sunlit(relief) * on_circuit
    ledge = style.terraces * np.maximum(
        np.minimum(edge, 70) - 7 + np.clip(edge / 14, 0, 1.6) * (4 * rolling + patch), 0
    )

    fields = np.empty((TILE_M + 1, TILE_M + 1, FIELD_COUNT))
    fields[..., EDGE], fields[..., CLEARANCE], fields[..., SAMPLE] = cells["edge_m"], cells["clearance_m"], sample
    # Ruts bow northwards over a mound, as if seen from a little to the south.
    fields[..., LANE] = cells["offset_m"] - along(road["lane_m"]) - 1.6 * mound * along(line["along_x"])
    fields[..., LIGHT] = 1 + 0.27 * np.tanh(6 * slope) + 0.14 * np.tanh(mound) + 0.13 * np.tanh(14 * mound_slope)
    fields[..., TINT], fields[..., PATCH], fields[..., LEDGE] = tint[:-1, :-1], patch[:-1, :-1], ledge[:-1, :-1]
    fields[..., LEDGE_LIGHT] = np.tanh(_sunlit(ledge) / (style.terraces or 1) * 1.3)
    return fields
