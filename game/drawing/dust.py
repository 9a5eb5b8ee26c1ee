"""Where the dust of a race is drawn: over the road round one car, as that car will meet it."""

import numpy as np

from game.art.view import View
from game.race.state import RaceState

BEHIND_M, AHEAD_M = 80, 200
EVERY_M = 3.5
FAINTEST = 0.2
"""Thinner dust than this takes under 2% of the grip, and is not drawn."""
_ACROSS = np.array([-0.6, 0.0, 0.6])  # shares of half the road's width
_SWAY, _SWAY_PER_S = 0.2, 0.9
_MARGIN_M = 6


def dust_in_view(race: RaceState, index: int, view: View) -> list[list[float]]:
    """The x, y, thickness and `Surface` of each wisp."""
    if not race.dust:
        return []
    track = race.track
    here_m = float(race.cars["lap"]["distance_m"][index])
    behind_m, ahead_m = min(BEHIND_M, track.length_m / 3), min(AHEAD_M, track.length_m / 2)
    distances_m = EVERY_M * np.arange((here_m - behind_m) // EVERY_M, (here_m + ahead_m) // EVERY_M)
    thickness = race.dust.thickness(distances_m)
    distances_m, thickness = distances_m[thickness > FAINTEST], thickness[thickness > FAINTEST]
    road = track.line.take((distances_m / track.length_m * len(track.line)).astype(int), mode="wrap")
    # Each wisp has a phase of its own, which follows from its place, and sways across the road.
    phases = distances_m**2 + 37 * _ACROSS[:, None] * distances_m
    offsets_m = road["half_width_m"] * (_ACROSS[:, None] + _SWAY * np.sin(phases + _SWAY_PER_S * race.time_s))
    onward_m = EVERY_M / 2 * np.cos(3 * phases)
    x = road["x"] - road["along_y"] * offsets_m + road["along_x"] * onward_m
    y = road["y"] + road["along_x"] * offsets_m + road["along_y"] * onward_m
    wisps = np.stack(np.broadcast_arrays(x, y, thickness, road["surface"]), axis=-1)
    return wisps[view.sees(x, y, _MARGIN_M)].tolist()
