"""When a rival is reset, and where any car that is reset goes back onto the road."""

import numpy as np

from game.race.state import Score
from physics.records import Car
from tracks.track import Track

RIVAL_PROGRESS_M = 10.0
RIVAL_GIVES_UP_S = 15.0
"""A rival that has not gained `RIVAL_PROGRESS_M` in this long takes the same reset as the player."""
GETTING_CLEAR_MS = 1.5
"""That reset waits while the rival is moving along the road faster than this."""
SETBACK_M = 1.0
CLEARANCE_M = 6.0
"""A car is not reset nearer than this to another."""
_SEARCH_STEP_M = 2.0
_SEARCH_STEPS = 100


def mark_progress(score: Score, distance_m: float, time_s: float) -> None:
    score.mark_m = distance_m + RIVAL_PROGRESS_M
    score.marked_s = max(time_s, score.entrant.waits_s)


def is_stuck(score: Score, car: Car, track: Track, time_s: float) -> bool:
    """Whether a car that has not reached its `mark_m` should be reset."""
    if time_s - score.marked_s <= RIVAL_GIVES_UP_S:
        return False
    road = track.line[car.lap.sample]
    return bool(car.vx * road.along_x + car.vy * road.along_y < GETTING_CLEAR_MS)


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
