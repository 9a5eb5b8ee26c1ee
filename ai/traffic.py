"""What the cars around a rival ask of it: where across the road to be, and how fast it may go."""

import math

import numpy as np

from physics.jit import Record, clamp, inline
from physics.laps import wrapped
from physics.units import GRAVITY

SIDE_ROOM_M = 0.75
WATCH_M = 70.0
HEADWAY_S = 0.12
STOPPED_MS = 2.0
CREEP_MS = 1.8
VERGE_M = 2.5
"""How far off the road a rival will go to get round a car that has stopped."""


@inline
def read_traffic(
    cars: np.ndarray,
    me: int,
    spec: Record,
    line: np.ndarray,
    guide: np.ndarray,
    length_m: float,
    goal: Record,
    free_speed: float,
) -> tuple[float, float]:
    """The offset to steer for and the speed not to exceed. `goal` is the entry of `guide` that it steers at."""
    car, length, width = cars[me], spec.chassis.length_m, spec.chassis.width_m
    braking = 0.6 * GRAVITY * spec.tyres.front_grip * car.wheels[0].ground.grip
    offset, low, high = goal.offset_m, -math.inf, math.inf
    limit, nearest, left_verge, right_verge = math.inf, math.inf, 0.0, 0.0
    for j in range(len(cars)):
        other = cars[j]
        gap = wrapped(other.lap.station_m - car.lap.station_m, length_m)
        if j == me or not other.active or not -2 * length < gap < WATCH_M:
            continue
        road, room, there = line[other.lap.sample], guide[other.lap.sample], other.lap.offset_m
        speed = max(other.vx * road.along_x + other.vy * road.along_y, 0.0)
        closing, aside = car.forward_ms - speed, car.lap.offset_m - there
        apart = math.hypot(other.x - car.x, other.y - car.y)
        broadside = abs(other.sin * road.along_x - other.cos * road.along_y)
        touching = width + (length - width) / 2 * broadside
        berth = touching + SIDE_ROOM_M
        # On the grid everyone is stopped, and nobody needs the verge.
        stranded = speed < STOPPED_MS and car.time_s > 2
        if stranded:
            left_verge, right_verge = clamp(road.left_m - 1, 0.0, VERGE_M), clamp(road.right_m - 1, 0.0, VERGE_M)
        left_space = room.high_m + left_verge * stranded - there
        right_space = there - room.low_m + right_verge * stranded

        if apart < length + 2.5 + max(closing, 0.0) * 0.6 and gap > -length - 1 and abs(aside) > 0.8 * touching:
            # Alongside: keep to this side. If the road runs out there, the car behind gives way.
            if aside > 0:
                low = max(low, there + berth)
            else:
                high = min(high, there - berth)
            if (left_space if aside > 0 else right_space) < touching and gap > 0:
                limit = min(limit, max(speed - 2, CREEP_MS))
        if gap <= 0:
            continue

        drift = _sideways(car, line[car.lap.sample]) - _sideways(other, road)
        later = aside + drift * clamp((apart - length) / max(closing, 1.0), 0.0, 0.6)
        if min(abs(aside), abs(later)) < touching + 0.25 or aside * later < 0:
            # Behind a stranded car it leaves room to steer, and then creeps round.
            spare = min(gap, apart) - length - 1.2 - HEADWAY_S * car.forward_ms - 4 * stranded
            following = math.sqrt(speed * speed + 2 * braking * spare) if spare > 0 else speed + 1.2 * spare
            limit = min(limit, max(following, CREEP_MS * stranded))

        in_the_way = min(abs(there - room.offset_m), abs(aside)) < berth
        slower = speed < min(free_speed, room.speed_ms) - 1.5
        if in_the_way and slower and gap < min(nearest, 3 * length + 2.5 * max(closing, 0.0)):
            fits_left, fits_right = left_space > berth - 0.3, right_space > berth - 0.3
            if fits_left and (aside > 0 or not fits_right):
                nearest, offset = gap, max(goal.offset_m, there + berth)
            elif fits_right:
                nearest, offset = gap, min(goal.offset_m, there - berth)
    offset = (low + high) / 2 if low > high else clamp(offset, low, high)
    return clamp(offset, goal.low_m - right_verge, goal.high_m + left_verge), limit


@inline
def _sideways(car: Record, road: Record) -> float:
    """How fast a car is moving to the left across the road."""
    return car.vy * road.along_x - car.vx * road.along_y
