"""Where a car that is reset goes back onto the road."""

import numpy as np

from tracks.track import Track

SETBACK_M = 1.0
CLEARANCE_M = 6.0
"""A car is not reset nearer than this to another."""
_SEARCH_STEP_M = 2.0
_SEARCH_STEPS = 100


def reset_distance_m(track: Track, cars: np.ndarray, index: int) -> float:
    """Going back from where car `index` left the road, the first place on the centre line that no other car is near."""
    lap = cars["lap"][index]
    distance_m = float(min(lap["distance_m"], lap["left_road_m"])) - SETBACK_M
    others = (np.arange(len(cars)) != index) & cars["active"]
    x, y = cars["x"][others], cars["y"][others]
    for _ in range(_SEARCH_STEPS):
        spot = track.pose_at(distance_m)
        if not (np.hypot(x - spot.x, y - spot.y) < CLEARANCE_M).any():
            break
        distance_m -= _SEARCH_STEP_M
    return distance_m
