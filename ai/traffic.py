"""What the cars around a rival ask of it: where across the road to be, and how fast it may go."""

import math

import numpy as np

from physics.jit import Record, clamp, inline
from physics.laps import wrapped
from physics.units import GRAVITY

SIDE_ROOM_M = 0.75
WATCH_M = 70.0
HEADWAY_S = 0.12


@inline
def read_traffic(
    cars: np.ndarray,
    me: int,
    spec: Record,
    line: np.ndarray,
    guide: np.ndarray,
    length_m: float,
    wanted_offset: float,
    free_speed: float,
) -> tuple[float, float]:
    """The offset to steer for and the speed not to exceed, given those that the rival would choose alone."""
    car, length, width = cars[me], spec.chassis.length_m, spec.chassis.width_m
    lap = car.lap
    braking = 0.6 * GRAVITY * spec.tyres.front_grip * car.wheels[0].ground.grip
    low, high, limit, nearest, offset = -math.inf, math.inf, math.inf, math.inf, wanted_offset
    for j in range(len(cars)):
        other = cars[j]
        gap = wrapped(other.lap.station_m - lap.station_m, length_m)
        if j == me or not other.active or not -2 * length < gap < WATCH_M:
            continue
        road, room = line[other.lap.sample], guide[other.lap.sample]
        apart = math.hypot(other.x - car.x, other.y - car.y)
        speed = max(other.vx * road.along_x + other.vy * road.along_y, 0.0)
        across = abs(other.sin * road.along_x - other.cos * road.along_y)  # 1 when it has spun broadside
        touching = width + (length - width) / 2 * across
        berth = touching + SIDE_ROOM_M
        there = other.lap.offset_m
        aside = lap.offset_m - there
        closing = car.forward_ms - speed

        if apart < length + 2.5 + max(closing, 0.0) * 0.6 and gap > -length - 1 and abs(aside) > 0.8 * touching:
            # Alongside: keep to this side. If the road runs out there, the car behind gives way.
            if aside > 0:
                low = max(low, there + berth)
            else:
                high = min(high, there - berth)
            space = room.high_m - there if aside > 0 else there - room.low_m
            if space < touching and gap > 0:
                limit = min(limit, max(speed - 2, 2.0))
        if gap <= 0:
            continue

        # Where each will be across the road by the time that the gap is gone.
        soon = clamp((apart - length) / max(closing, 1.0), 0.0, 0.6)
        drift = car.vy * line[lap.sample].along_x - car.vx * line[lap.sample].along_y
        drift -= other.vy * road.along_x - other.vx * road.along_y
        later = aside + drift * soon
        if min(abs(aside), abs(later)) < touching + 0.25 or aside * later < 0:
            spare = min(gap, apart) - length - 1.2 - HEADWAY_S * car.forward_ms
            following = math.sqrt(speed * speed + 2 * braking * spare) if spare > 0 else speed + 1.2 * spare
            # A car that has stopped is crept round, not queued behind.
            limit = min(limit, max(following, 2.5 if speed < 1 else 0.0))

        in_the_way = min(abs(there - room.offset_m), abs(aside)) < berth
        slower = speed < min(free_speed, room.speed_ms) - 1.5
        if in_the_way and slower and gap < min(nearest, 3 * length + 2.5 * max(closing, 0.0)):
            fits_left, fits_right = there + berth < room.high_m + 0.3, there - berth > room.low_m - 0.3
            if fits_left and (aside > 0 or not fits_right):
                nearest, offset = gap, max(wanted_offset, there + berth)
            elif fits_right:
                nearest, offset = gap, min(wanted_offset, there - berth)
    return (low + high) / 2 if low > high else clamp(offset, low, high), limit
