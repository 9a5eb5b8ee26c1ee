"""Where the dust of a race is drawn: over the road round one car, as that car will meet it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.art.view import View
from game.race.state import RaceState
from physics.road.dust import Dust
from tracks.track import Track

BEHIND_M, AHEAD_M = 80, 200
EVERY_M = 3.5
FAINTEST = 0.2
"""Thinner dust than this takes under 2% of the grip, and is not drawn."""
_ACROSS = np.array([-0.6, 0.0, 0.6])  # shares of half the road's width
_SWAY, _SWAY_PER_S = 0.2, 0.9
_MARGIN_M = 6


class _Wisps(NamedTuple):
    """An array of each. Places are complex numbers."""

    middles: np.ndarray  # of their swaying
    swings: np.ndarray  # from the middle to the furthest that each sways
    phases: np.ndarray
    looks: np.ndarray  # [wisp, thickness and surface]


def dust_in_view(race: RaceState, index: int, view: View) -> list[list[float]]:
    """The x, y, thickness and `Surface` of each wisp."""
    if not race.dust:
        return []
    track = race.track
    here_m = float(race.cars["lap"]["distance_m"][index])
    behind_m, ahead_m = min(BEHIND_M, track.length_m / 3), min(AHEAD_M, track.length_m / 2)
    wisps = _wisps(track, race.dust, (here_m - behind_m) // EVERY_M, (here_m + ahead_m) // EVERY_M)
    places = wisps.middles + wisps.swings * np.sin(wisps.phases + _SWAY_PER_S * race.time_s)
    seen = view.sees(places.real, places.imag, _MARGIN_M)
    return np.column_stack([places.real, places.imag, wisps.looks])[seen].tolist()


@lru_cache(maxsize=8)  # two for each pane
def _wisps(track: Track, dust: Dust, first_row: float, end_row: float) -> _Wisps:
    """A row of wisps lies across the road every `EVERY_M`. Each wisp's phase follows from its place."""
    distances_m = EVERY_M * np.arange(first_row, end_row)
    thickness = dust.thickness(distances_m)
    distances_m, thickness = distances_m[thickness > FAINTEST], thickness[thickness > FAINTEST]
    road = track.line.take((distances_m / track.length_m * len(track.line)).astype(int), mode="wrap")
    phases = distances_m**2 + 37 * _ACROSS[:, None] * distances_m
    along = road["along_x"] + 1j * road["along_y"]
    to_left_edge = 1j * along * road["half_width_m"]
    middles = road["x"] + 1j * road["y"] + to_left_edge * _ACROSS[:, None] + along * EVERY_M / 2 * np.cos(3 * phases)
    swings = np.tile(_SWAY * to_left_edge, len(_ACROSS))
    looks = np.tile(np.column_stack([thickness, road["surface"]]), (len(_ACROSS), 1))
    return _Wisps(middles.ravel(), swings, phases.ravel(), looks)
