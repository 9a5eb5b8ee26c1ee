"""The interrupt: what the cars around a pilot forbid, whatever lane it has chosen."""

import math

import numpy as np

from ai.racecraft.expectations import expected_squeeze
from ai.racecraft.guide import offset_in_lane, room_beside
from physics.jit import Record, clamp, inline
from physics.laps import wrapped
from physics.units import GRAVITY

CREEP_MS = 1.8
SURE_BRAKING = 0.55
"""The share of its grip that a pilot counts on when it closes fast. Its gene was bred on cars of much its own speed."""
SWERVE_LAG_S, GIVE_WAY_S = 0.45, 0.6
CROWDED_START_S = 15.0
CROSSING_S, CROSSING_MISS_M = 2.5, 4.5


@inline
def closest_approach(car: Record, other: Record, horizon_s: float) -> tuple[float, float]:
    """When, and how near, two cars' centres pass if both keep their velocity."""
    dx, dy, vx, vy = other.x - car.x, other.y - car.y, other.vx - car.vx, other.vy - car.vy
    time_s = clamp(-(dx * vx + dy * vy) / max(vx * vx + vy * vy, 1e-6), 0.0, horizon_s)
    return time_s, math.sqrt((dx + vx * time_s) ** 2 + (dy + vy * time_s) ** 2)


@inline
def bounds(
    cars: np.ndarray,
    me: int,
    pilot: Record,
    seen: np.ndarray,
    spec: Record,
    line: np.ndarray,
    guide: np.ndarray,
    length_m: float,
) -> tuple[float, float, float]:
    """The lowest and highest offset that cars alongside leave, and the speed not to exceed."""
    car, genes, length = cars[me], pilot.genes, spec.chassis.length_m
    grip_ms2 = GRAVITY * spec.tyres.front_grip * car.wheels[0].ground.grip
    headway_s = genes.headway_s + genes.start_headway_s * max(1 - car.time_s / CROWDED_START_S, 0.0)
    soon = guide[(car.lap.sample + int(1.8 * car.speed_ms)) % len(guide)].speed_ms
    headway_s += genes.braking_headway_s * clamp(4 * (1 - soon / guide[car.lap.sample].speed_ms), 0.0, 1.0)
    astray_m = car.lap.offset_m - guide[car.lap.sample].offset_m
    astray_ms = _sideways(car, line[car.lap.sample]) - _slope(guide, car.lap.sample) * car.forward_ms
    low, high, limit = -math.inf, math.inf, math.inf
    for j in range(len(seen)):
        other, sighting = cars[j], seen[j]
        if j == me or not other.active or not pilot.avoids:
            continue
        if car.cos * other.vx + car.sin * other.vy < 0.6 * other.speed_ms - 1:
            limit = min(limit, _give_way(car, other, length, SURE_BRAKING * grip_ms2))
        if not sighting.near:
            continue
        road, room, there = line[other.lap.sample], guide[other.lap.sample], other.lap.offset_m
        speed, touching = max(other.vx * road.along_x + other.vy * road.along_y, 0.0), sighting.touching_m
        gap = wrapped(other.lap.station_m - car.lap.station_m, length_m)
        gap *= max(1 - road.curvature * (there + car.lap.offset_m) / 2, 0.3)  # shorter on the inside of a corner
        closing, aside = car.forward_ms - speed, car.lap.offset_m - there
        braking = grip_ms2 * (genes.braking_g + (SURE_BRAKING - genes.braking_g) * clamp(closing / 8 - 0.4, 0.0, 1.0))
        converging = max(math.copysign(1.0, gap) * closing, 0.0)
        drift = _sideways(other, road)

        if abs(gap) < length + 0.8 + converging * genes.alongside_s + 0.4 * abs(aside) and abs(aside) > 0.75 * touching:
            # Alongside: keep to this side. If the road runs out there, the car behind gives way.
            # The berth grows with the speed at which the two converge, since a car cannot stop turning at once.
            squeeze_ms = max(math.copysign(1.0, aside) * (drift - _sideways(car, line[car.lap.sample])), 0.0)
            berth = touching + genes.side_room_m + SWERVE_LAG_S * squeeze_ms
            berth += 1.2 * expected_squeeze(guide, other.lap.sample, aside > 0, 0.8 * speed, genes)
            if aside > 0:
                low = max(low, there + berth)
            else:
                high = min(high, there - berth)
            if gap > 0 and abs(aside) - touching < GIVE_WAY_S * (squeeze_ms - 1.5):
                limit = min(limit, max(speed - 3, CREEP_MS))  # the door is closing
            door_m = room_beside(guide, other.lap, aside > 0) + pilot.verge_m
            if gap > 1 and door_m < touching:
                limit = min(limit, max(speed - 1.5, CREEP_MS))
            # It also backs out, while it still can, if it expects the door to shut before it is through.
            passing_s = clamp((gap + length) / max(closing, 1.3 * (pilot.pace * room.speed_ms - speed), 1.0), 0.0, 2.0)
            taken_m = expected_squeeze(guide, other.lap.sample, aside > 0, passing_s * speed, genes)
            if taken_m > max(door_m - touching + 0.4, 0.0) and 2 * braking * gap > closing * closing:
                limit = min(limit, math.sqrt(max(speed - 2, CREEP_MS) ** 2 + 2 * braking * max(gap - length - 1, 0.0)))
        if gap <= 0:
            continue

        # The closest approach is predicted along this pilot's own path, which bends where a straight line would not.
        meeting_s = clamp((gap - length) / max(closing, 1.0), 0.0, genes.foresight_s)
        in_path = offset_in_lane(room, astray_m, pilot.verge_m + 1) - there
        later = in_path + (astray_ms - drift + _slope(guide, other.lap.sample) * speed) * meeting_s
        clearance = min(abs(in_path), abs(later)) - touching if in_path * later > 0 else -touching
        if clearance < 0.2 and (gap > 0.8 * length or abs(aside) < 0.75 * touching):
            # Behind a stranded car it leaves room to steer, and then creeps round.
            spare = gap - length - genes.gap_m - headway_s * car.forward_ms - 4 * sighting.stranded
            following = math.sqrt(speed * speed + 2 * braking * spare) if spare > 0 else speed + max(spare, -4.0)
            limit = min(limit, max(following + 0.5 * (spare > 0), CREEP_MS * sighting.stranded))
        elif clearance < 2:
            limit = min(limit, math.sqrt((speed + genes.passing_ms) ** 2 + 2 * braking * max(gap - length, 0.0)))
    return low, high, limit


@inline
def _give_way(car: Record, other: Record, length: float, braking: float) -> float:
    """For a car that is crossing or oncoming, wherever it is on the lap. Whoever would arrive later slows."""
    time_s, miss_m = closest_approach(car, other, CROSSING_S)
    if miss_m > CROSSING_MISS_M or time_s in (0.0, CROSSING_S):
        return math.inf
    dx, dy = other.x + (other.vx - car.vx) * time_s - car.x, other.y + (other.vy - car.vy) * time_s - car.y
    facing = car.cos * other.vx + car.sin * other.vy < -0.8 * other.speed_ms
    if abs(dy * car.cos - dx * car.sin) > 2.6 if facing else dx * car.cos + dy * car.sin < -1:
        return math.inf
    return math.sqrt(2 * braking * max(car.speed_ms * time_s - length - 2, 0.0))


@inline
def _slope(guide: np.ndarray, sample: int) -> float:
    """How far the line moves to the left in a metre."""
    return (guide[sample].offset_m - guide[sample - 2].offset_m) / 2


@inline
def _sideways(car: Record, road: Record) -> float:
    """How fast a car is moving to the left across the road."""
    return car.vy * road.along_x - car.vx * road.along_y
