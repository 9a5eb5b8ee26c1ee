"""Progress round the circuit: lap times, cuts and wrong way. There are no checkpoints to miss."""

import numpy as np

from physics.jit import Record, inline
from physics.units import DT

CUT_ALLOWANCE_M = 2.5
"""Progress that a car may gain, with all four wheels off the road, before it is a cut."""
CUT_PENALTY_S = 1.0
CUT_PENALTY_S_PER_M = 0.2
"""Slower than any car takes any corner, so a cut always costs more than it saves."""
CROSSING_LEEWAY_M = 20.0
"""How far a car may slide down the other road of a level crossing before it is taken to have turned off."""
DISTANT_STRETCH_M = 150.0


@inline
def wrapped(gap_m: float, length_m: float) -> float:
    """The shorter way round, for the difference of two stations."""
    if gap_m > length_m / 2:
        return gap_m - length_m
    return gap_m + length_m if gap_m < -length_m / 2 else gap_m


@inline
def project(line: np.ndarray, sample: int, x: float, y: float) -> tuple[int, float, float]:
    """Walk from `sample` to the one abreast of a point; return it, and how far ahead and left of it the point is.

    Walking, not searching, keeps a car on its own stretch where two run side by side or cross.
    """
    at = line[sample]
    ahead = (x - at.x) * at.along_x + (y - at.y) * at.along_y
    step = 1 if ahead > 0 else -1
    for _ in range(len(line)):
        if ahead * step <= 0.5:
            break
        sample += step
        sample = 0 if sample == len(line) else len(line) - 1 if sample < 0 else sample
        at = line[sample]
        ahead = (x - at.x) * at.along_x + (y - at.y) * at.along_y
    return sample, ahead, (y - at.y) * at.along_x - (x - at.x) * at.along_y


@inline
def follow_progress(car: Record, line: np.ndarray, length_m: float, ground_station_m: float) -> None:
    """Update `car.lap` after a step. `ground_station_m` belongs to the stretch of road nearest to the car."""
    lap = car.lap
    sample, ahead, offset = project(line, lap.sample, car.x, car.y)
    # On a road, but not the stretch it was following: it has come across from there.
    crossed_over = not car.off_road and abs(offset) > line[sample].half_width_m + 4
    if crossed_over:
        other = int(max(ground_station_m, 0.0) / length_m * len(line)) % len(line)
        crossed_over = not _strayed_at_crossing(line[sample], line[other], offset, length_m)
        if crossed_over:
            sample, ahead, offset = project(line, other, car.x, car.y)
    at = line[sample]
    station = at.station_m + ahead / max(1 - at.curvature * offset, 0.5)
    moved = wrapped(station - lap.station_m, length_m)
    lap.sample, lap.station_m, lap.offset_m = sample, station, offset
    lap.distance_m += moved
    if lap.distance_m < lap.furthest_m - length_m:  # a lap driven backwards is not a lap owed
        lap.distance_m += length_m
    lap.furthest_m = max(lap.furthest_m, lap.distance_m)
    facing = car.cos * at.along_x + car.sin * at.along_y
    lap.wrong_way = facing < -0.2 and (lap.wrong_way or car.vx * at.along_x + car.vy * at.along_y < -2)

    if car.off_road or crossed_over:
        _judge_cut(lap, moved - car.speed_ms * DT)
    else:
        lap.left_road_m, lap.gained_m, lap.charged_m = lap.distance_m, 0.0, 0.0

    beyond = lap.distance_m - (lap.completed + 1) * length_m
    if beyond >= 0:
        crossed_s = car.time_s - DT * min(beyond / max(moved, 1e-9), 1.0)
        lap.last_s, lap.started_s = crossed_s - lap.started_s, crossed_s
        lap.last_valid, lap.valid = lap.valid, lap.charged_m == 0
        lap.completed += 1


@inline
def _strayed_at_crossing(own: Record, other: Record, offset_m: float, length_m: float) -> bool:
    distant = abs(wrapped(other.station_m - own.station_m, length_m)) > DISTANT_STRETCH_M
    oncoming = own.along_x * other.along_x + own.along_y * other.along_y < -0.9
    return distant and not oncoming and abs(offset_m) < own.half_width_m + CROSSING_LEEWAY_M


@inline
def _judge_cut(lap: Record, gain_m: float) -> None:
    # Never below zero: wandering about beforehand earns no credit for a later short cut.
    lap.gained_m = max(0.0, lap.gained_m + gain_m)
    if lap.gained_m > max(CUT_ALLOWANCE_M, lap.charged_m):
        if lap.charged_m == 0:
            lap.cuts += 1
            lap.penalty_s += CUT_PENALTY_S
        lap.penalty_s += (lap.gained_m - lap.charged_m) * CUT_PENALTY_S_PER_M
        lap.charged_m = lap.gained_m
        lap.valid = False
