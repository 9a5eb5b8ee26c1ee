"""What the champion does that the player did not."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import find_objects, label, maximum_filter1d, minimum_filter1d, uniform_filter1d

from game.race.lap import Lap
from tracks.track import Track

BRAKING_MS2, LEAST_DROP_MS = 1.8, 3.0
"""Slowing this hard, and by this much, is braking and not just a lift."""
JOINED_POINTS = 15
"""The driver brakes for one waypoint at a time. Stabs this close together are one braking zone."""
APPROACH_M = 60.0
LEAST_LOSS_S = 0.05


class Loss(NamedTuple):
    """One corner against the champion. Positive figures are the player's shortfall."""

    corner: int  # from 1
    lost_s: float
    early_m: float  # how much sooner the player began to slow
    apex_ms: float
    exit_ms: float
    longer_m: float


def braking_zones(lap: Lap) -> list[np.ndarray]:
    """Runs of the lap's points, as indices. One may cross the start line."""
    speed = lap.points["speed_ms"]
    slowing = uniform_filter1d(np.gradient(speed, lap.points["time_s"]), 7, mode="wrap") < -BRAKING_MS2
    slowing = minimum_filter1d(maximum_filter1d(slowing, JOINED_POINTS, mode="wrap"), JOINED_POINTS, mode="wrap")
    order = np.roll(np.arange(len(speed)), -slowing.argmin())
    runs = [order[run] for (run,) in find_objects(label(slowing[order])[0])]
    return [run for run in runs if speed[run[0]] - speed[run[-1]] > LEAST_DROP_MS]


def corner_losses(track: Track, lap: Lap, champion: Lap) -> list[Loss]:
    """The worst first. A corner answers for its approach and for the straight after it, where a poor exit is paid."""
    entries, exits = np.minimum(np.array(track.corners).reshape(-1, 2), track.length_m).T
    starts = np.maximum(entries - APPROACH_M, [0.0, *exits[:-1]])
    edges = np.append(starts, track.length_m)
    from_the_grid = lap.points["time_s"][0] > 0.2  # it reached the line late, and slow for the first corner
    longer_m, losses = np.diff(lap.driven_at(edges) - champion.driven_at(edges)).tolist(), []
    for i, lost_s in enumerate(np.diff(lap.time_at(edges) - champion.time_at(edges)).tolist()):
        if lost_s >= LEAST_LOSS_S and not (i == 0 and from_the_grid):
            within = np.linspace(entries[i], exits[i], 40)
            before = np.linspace(max(entries[i] - 2 * APPROACH_M, exits[i - 1] if i else 0.0), within[20], 80)
            mine, theirs = (float(before[each.speed_at(before).argmax()]) for each in (lap, champion))
            brakes = champion.speed_at(theirs) - champion.speed_at(within).min() > LEAST_DROP_MS
            apex_ms = float(champion.speed_at(within).min() - lap.speed_at(within).min())
            exit_ms = float(champion.speed_at(exits[i]) - lap.speed_at(exits[i]))
            losses.append(Loss(i + 1, lost_s, theirs - mine if brakes else 0.0, apex_ms, exit_ms, longer_m[i]))
    return sorted(losses, key=lambda loss: -loss.lost_s)
