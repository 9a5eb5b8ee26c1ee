"""Comparing a player's lap with the champion's: where it brakes, and what each corner cost."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import find_objects, label, maximum_filter1d, minimum_filter1d, uniform_filter1d

from game.race.laps.lap import Lap
from tracks.track import Track

BRAKING_MS2 = 1.8
"""Slowing harder than this is braking, and not just a lift."""
LEAST_DROP_MS = 3.0
"""Braking that sheds less speed than this is ignored."""
SMOOTHING_POINTS = 7
JOINED_POINTS = 15
"""The champion brakes for one waypoint at a time. Braking within this many points counts as one zone."""
APPROACH_M = 60.0
"""Time lost this far before a corner counts against that corner."""
BRAKING_SEARCH_M = 2 * APPROACH_M
"""How far before a corner its braking point may lie."""
LEAST_LOSS_S = 0.05
STANDING_START_S = 0.2
"""A lap that reaches the line later than this began on the grid."""
_CORNER_SAMPLES = 40
_APPROACH_SAMPLES = 80


class Loss(NamedTuple):
    """One corner against the champion. Positive figures are the player's shortfall."""

    corner: int  # from 1
    lost_s: float
    early_m: float  # how much sooner the player began to slow
    apex_ms: float  # how much slower the player was at the slowest point
    exit_ms: float  # how much slower the player was at the exit
    longer_m: float  # how much further the player drove


def braking_zones(lap: Lap) -> list[np.ndarray]:
    """For each stretch of braking, the indices of the lap's points. A stretch may cross the start line."""
    speed = lap.points["speed_ms"]
    acceleration = uniform_filter1d(np.gradient(speed, lap.points["time_s"]), SMOOTHING_POINTS, mode="wrap")
    widened = maximum_filter1d(acceleration < -BRAKING_MS2, JOINED_POINTS, mode="wrap")
    braking = minimum_filter1d(widened, JOINED_POINTS, mode="wrap")
    # Start from a point without braking, so that a zone across the line stays in one piece.
    order = np.roll(np.arange(len(speed)), -braking.argmin())
    labels, _ = label(braking[order])
    zones = [order[run] for (run,) in find_objects(labels)]
    return [zone for zone in zones if speed[zone[0]] - speed[zone[-1]] > LEAST_DROP_MS]


def corner_losses(track: Track, lap: Lap, champion: Lap) -> list[Loss]:
    """The worst first. A corner's time includes its approach, and the straight after it, where a poor exit shows."""
    entries, exits = np.minimum(np.array(track.corners).reshape(-1, 2), track.length_m).T
    previous_exits = [0.0, *exits[:-1]]
    edges = np.append(np.maximum(entries - APPROACH_M, previous_exits), track.length_m)
    times_lost_s = np.diff(lap.time_at(edges) - champion.time_at(edges)).tolist()
    detours_m = np.diff(lap.driven_at(edges) - champion.driven_at(edges)).tolist()
    from_the_grid = lap.points["time_s"][0] > STANDING_START_S
    losses = []
    for i, lost_s in enumerate(times_lost_s):
        if lost_s < LEAST_LOSS_S or (i == 0 and from_the_grid):  # a standing start is slow for the first corner
            continue
        corner = np.linspace(entries[i], exits[i], _CORNER_SAMPLES)
        loss = Loss(
            corner=i + 1,
            lost_s=lost_s,
            early_m=_braked_early_m(lap, champion, corner, previous_exits[i]),
            apex_ms=float(champion.speed_at(corner).min() - lap.speed_at(corner).min()),
            exit_ms=float(champion.speed_at(exits[i]) - lap.speed_at(exits[i])),
            longer_m=detours_m[i],
        )
        losses.append(loss)
    return sorted(losses, key=lambda loss: -loss.lost_s)


def _braked_early_m(lap: Lap, champion: Lap, corner: np.ndarray, previous_exit_m: float) -> float:
    """How much sooner the player's speed peaked before a corner's stations. Zero if the champion does not brake."""
    first_m = max(corner[0] - BRAKING_SEARCH_M, previous_exit_m)
    approach = np.linspace(first_m, corner[len(corner) // 2], _APPROACH_SAMPLES)
    player_peak_m = float(approach[lap.speed_at(approach).argmax()])
    champion_peak_m = float(approach[champion.speed_at(approach).argmax()])
    drop_ms = champion.speed_at(champion_peak_m) - champion.speed_at(corner).min()
    return champion_peak_m - player_peak_m if drop_ms > LEAST_DROP_MS else 0.0
