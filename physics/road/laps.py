"""Progress round the circuit: lap times, cuts and wrong way. There are no checkpoints to miss."""

import numpy as np

from assets.records import Array
from physics.compiling.jit import choose, inline, most
from physics.records import Car, LapProgress
from physics.road.terrain import cell_at
from physics.units import DT
from tracks.centreline import Sample
from tracks.ground import GroundMap

CUT_ALLOWANCE_M = 2.5
"""Progress that a car may gain, with all four wheels off the road, before it is a cut."""
CUT_PENALTY_S = 1.0
CUT_PENALTY_S_PER_M = 0.2
"""Slower than any car takes any corner, so a cut always costs more than it saves."""
CROSSING_LEEWAY_M = 20.0
"""How far a car may slide down the other road of a level crossing before it is taken to have turned off."""
DISTANT_STRETCH_M = 150.0
"""Two stretches of road further apart than this along the lap can only meet at a crossing, or side by side."""

_ABREAST_M = 0.5  # half the spacing of the centre line's samples
_OTHER_ROAD_M = 4  # a car on a road, yet this far beyond the edge of its own stretch, is on another
_LEAST_STRETCH = 0.5  # of a metre of the centre line, as driven on the inside of a bend
_ONCOMING_COS = -0.9
# A car is going the wrong way once it both faces and moves backwards along the road.
_WRONG_WAY_COS, _WRONG_WAY_MS = -0.2, -2


@inline
def wrapped(gap_m: float, length_m: float) -> float:
    """The shorter way round, for the difference of two stations."""
    if gap_m > length_m / 2:
        return gap_m - length_m
    if gap_m < -length_m / 2:
        return gap_m + length_m
    return gap_m


@inline
def project(line: Array[Sample], sample: int, x: float, y: float) -> tuple[int, float, float]:
    """Walk from `sample` to the one abreast of a point; return it, and how far ahead and left of it the point is.

    Walking, not searching, keeps a car on its own stretch where two run side by side or cross.
    """
    at = line[np.uint64(sample)]  # an unsigned index spares the compiled code its check for a negative one
    ahead_m = (x - at.x) * at.along_x + (y - at.y) * at.along_y
    step = choose(ahead_m > 0, 1, -1)
    far_side = choose(ahead_m > 0, 1.0, -1.0)
    for _ in range(len(line)):  # one turn is usual, whether or not it moves, so the processor can foresee it
        sample += choose(ahead_m * far_side > _ABREAST_M, step, 0)
        if not 0 <= sample < len(line):
            sample %= len(line)
        at = line[np.uint64(sample)]
        ahead_m = (x - at.x) * at.along_x + (y - at.y) * at.along_y
        if ahead_m * far_side <= _ABREAST_M:
            break
    left_m = (y - at.y) * at.along_x - (x - at.x) * at.along_y
    return sample, ahead_m, left_m


@inline
def follow_progress(car: Car, line: Array[Sample], length_m: float, ground: GroundMap) -> None:
    """Update `car.lap` after a step."""
    lap = car.lap
    sample, ahead_m, offset_m = project(line, lap.sample, car.x, car.y)
    at = line[np.uint64(sample)]
    # A car that is on a road, but far from the stretch that it was following, has cut across to another stretch.
    crossed_over = abs(offset_m) > at.half_width_m + _OTHER_ROAD_M and not (car.off_road or lap.pitting)
    if crossed_over:
        nearest = int(max(cell_at(ground, car.x, car.y).station_m, 0.0) / length_m * len(line)) % len(line)
        crossed_over = not _strayed_at_crossing(at, line[nearest], offset_m, length_m)
        if crossed_over:
            sample, ahead_m, offset_m = project(line, nearest, car.x, car.y)
            at = line[sample]

    station_m = at.station_m + ahead_m / most(1 - at.curvature * offset_m, _LEAST_STRETCH)
    moved_m = wrapped(station_m - lap.station_m, length_m)
    lap.sample = sample
    lap.station_m, lap.offset_m = station_m, offset_m
    lap.distance_m += moved_m
    if lap.distance_m < lap.furthest_m - length_m:  # a lap driven backwards is not a lap owed
        lap.distance_m += length_m
    lap.furthest_m = most(lap.furthest_m, lap.distance_m)

    facing = car.cos * at.along_x + car.sin * at.along_y
    onward_ms = car.vx * at.along_x + car.vy * at.along_y
    lap.wrong_way = facing < _WRONG_WAY_COS and (lap.wrong_way or onward_ms < _WRONG_WAY_MS)

    if (car.off_road and not lap.pitting) or crossed_over:
        _judge_cut(lap, moved_m - car.speed_ms * DT)
    else:
        lap.left_road_m = lap.distance_m
        lap.gained_m = lap.charged_m = 0.0
    _count_lap(lap, car.time_s, moved_m, length_m)


@inline
def _strayed_at_crossing(own: Sample, other: Sample, offset_m: float, length_m: float) -> bool:
    distant = abs(wrapped(other.station_m - own.station_m, length_m)) > DISTANT_STRETCH_M
    oncoming = own.along_x * other.along_x + own.along_y * other.along_y < _ONCOMING_COS
    return distant and not oncoming and abs(offset_m) < own.half_width_m + CROSSING_LEEWAY_M


@inline
def _judge_cut(lap: LapProgress, gain_m: float) -> None:
    """Charge for a step off the road, in which progress outran the distance driven by `gain_m`."""
    # Never below zero: wandering about beforehand earns no credit for a later short cut.
    lap.gained_m = max(0.0, lap.gained_m + gain_m)
    if lap.gained_m > max(CUT_ALLOWANCE_M, lap.charged_m):
        if lap.charged_m == 0:
            lap.cuts += 1
            lap.penalty_s += CUT_PENALTY_S
        lap.penalty_s += (lap.gained_m - lap.charged_m) * CUT_PENALTY_S_PER_M
        lap.charged_m = lap.gained_m
        lap.valid = False


@inline
def _count_lap(lap: LapProgress, now_s: float, moved_m: float, length_m: float) -> None:
    """If the last step crossed the line, time the lap to the moment within the step, and begin the next."""
    beyond_m = lap.distance_m - (lap.completed + 1) * length_m
    if beyond_m >= 0:
        crossed_s = now_s - DT * min(beyond_m / max(moved_m, 1e-9), 1.0)
        lap.last_s = crossed_s - lap.started_s
        lap.last_valid = lap.valid
        lap.started_s = crossed_s
        lap.valid = lap.charged_m == 0  # a cut across the line spoils both laps
        lap.completed += 1
