"""Where the dust of a race is drawn: over the road round one car, as that car will meet it."""

import math
from functools import lru_cache

import numpy as np

from game.art.drifts import DEPTHS, LONGEST_M, OUTLINES
from game.art.view import View
from game.race.state import RaceState
from physics.road.dust import Dust
from tracks.track import Track

BEHIND_M, AHEAD_M = 80, 200
EVERY_M = 5.0
FAINTEST = 0.2
"""Thinner dust than this takes under 2% of the grip, and is not drawn."""
_ABREAST_M = 4.0  # the distance between the drifts of one row
_ROWS_AT_ONCE = 4  # the stretch that is drawn moves on by this many rows at a time
_SCATTER_M = 0.9


def dust_in_view(race: RaceState, index: int, view: View) -> list[list[float]]:
    """The x, y, picture and `Surface` of each drift."""
    if not race.dust:
        return []
    track = race.track
    here_row = race.cars["lap"]["distance_m"].item(index) // (EVERY_M * _ROWS_AT_ONCE) * _ROWS_AT_ONCE
    behind_m, ahead_m = min(BEHIND_M, track.length_m / 3), min(AHEAD_M, track.length_m / 2)
    drifts = _drifts(track, race.dust, here_row - behind_m // EVERY_M, here_row + ahead_m // EVERY_M)
    return drifts[view.sees(drifts[:, 0], drifts[:, 1], LONGEST_M / 2)].tolist()


@lru_cache(maxsize=8)  # two for each pane
def _drifts(track: Track, dust: Dust, first_row: float, end_row: float) -> np.ndarray:
    """A row of drifts lies across the road every `EVERY_M`. They are deeper in thicker dust, and by the road's edge."""
    distances_m = EVERY_M * np.arange(first_row, end_row)
    thickness = dust.thickness(distances_m)
    distances_m, thickness = distances_m[thickness > FAINTEST], thickness[thickness > FAINTEST]
    road = track.line.take((distances_m / track.length_m * len(track.line)).astype(int), mode="wrap")
    most_abreast = math.ceil(road["half_width_m"].max(initial=0) / _ABREAST_M)
    offsets_m = _ABREAST_M * (np.arange(-most_abreast, most_abreast + 1)[:, None] + distances_m / EVERY_M % 2 / 2)
    across = np.abs(offsets_m) / road["half_width_m"]

    # Each drift's draws follow from its place, so it stays as it is while the stretch moves on.
    ahead, aside, growth, outline = (np.sin(distances_m * 12.9 + offsets_m * 78.2 + i) * 43758.5 % 1 for i in range(4))
    scatter_m = _SCATTER_M * (2 * (ahead + 1j * aside) - 1 - 1j)
    places = road["x"] + 1j * road["y"] + (road["along_x"] + 1j * road["along_y"]) * (1j * offsets_m + scatter_m)
    depth = np.clip(DEPTHS * thickness * (0.8 + 0.5 * across**2) + growth - 0.7, 0, DEPTHS - 1)
    picture = np.floor(depth) * OUTLINES + np.floor(outline * OUTLINES)
    surface = np.broadcast_to(road["surface"], places.shape)
    return np.stack([places.real, places.imag, picture, surface], axis=-1)[across < 0.85]
