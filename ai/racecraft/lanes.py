"""Choosing where across the road to be: every lane is scored, with weights that evolve, and the best is taken."""

import math

import numpy as np

from ai.racecraft.expectations import expected_slowing, expected_squeeze
from ai.racecraft.guide import offset_in_lane, room_beside, speed_share
from ai.racecraft.state import THINK_EVERY
from physics.jit import Record, clamp, inline
from physics.laps import wrapped
from physics.units import DT

WATCH_S, WATCH_M = 3.0, 25.0
"""A pilot looks this far along the road, and as much further as a gap could close in this time."""
LANE_M, LANES_EACH_SIDE = 0.4, 22
STOPPED_MS = 2.0
VERGE_M = 2.5
"""How far off the road a rival will go to get round a car that has stopped."""
ESCAPE_M, ESCAPE_KEPT = 1.1, 0.97
"""How far off the road it goes when squeezed (more makes cuts), and the share of that kept at each look round."""
LONGEST_PASS_S = 2.2
JUDGING_PACE_S = 0.8
GETAWAY_S = 8.0


@inline
def look_around(
    cars: np.ndarray,
    me: int,
    pilot: Record,
    seen: np.ndarray,
    spec: Record,
    line: np.ndarray,
    guide: np.ndarray,
    length_m: float,
) -> bool:
    """Bring `seen` up to date. True if any car is near."""
    car, chassis, anyone = cars[me], spec.chassis, False
    pilot.verge_m = 0.0
    pilot.escape_m *= ESCAPE_KEPT
    for j in range(len(seen)):
        other, sighting = cars[j], seen[j]
        road = line[other.lap.sample]
        sighting.gap_m = wrapped(other.lap.station_m - car.lap.station_m, length_m)
        sighting.speed_ms = other.vx * road.along_x + other.vy * road.along_y
        pace = max(sighting.speed_ms, 0.0) / (pilot.pace * guide[other.lap.sample].speed_ms)
        if car.time_s < GETAWAY_S:  # off the grid everyone is slow, so compare like with like
            pace = (sighting.speed_ms + 3) / (car.speed_ms + 3)
        sighting.pace = min(sighting.pace + (pace - sighting.pace) * (THINK_EVERY * DT / JUDGING_PACE_S), pace + 0.15)
        broadside = abs(other.sin * road.along_x - other.cos * road.along_y)
        sighting.touching_m = chassis.width_m + (chassis.length_m - chassis.width_m) * 0.6 * broadside
        sighting.stranded = sighting.speed_ms < STOPPED_MS and car.time_s > 3
        reach_m = WATCH_M + WATCH_S * (car.speed_ms if sighting.gap_m > 0 else other.speed_ms - car.speed_ms)
        sighting.near = j != me and other.active and pilot.avoids and abs(sighting.gap_m) < max(reach_m, WATCH_M)
        anyone |= sighting.near
        beside = car.lap.offset_m - other.lap.offset_m
        if sighting.near and abs(sighting.gap_m) < chassis.length_m + 1 and abs(beside) > 0.75 * sighting.touching_m:
            taken_m = expected_squeeze(guide, other.lap.sample, beside > 0, sighting.speed_ms, pilot.genes)
            short_m = sighting.touching_m + 0.4 + taken_m - room_beside(guide, other.lap, beside > 0)
            pilot.escape_m = max(pilot.escape_m, min(short_m, 2 * taken_m, ESCAPE_M))
        if sighting.near and sighting.stranded and -chassis.length_m < sighting.gap_m < 40:
            pilot.verge_m = clamp(min(road.left_m, road.right_m) - 1, 0.0, VERGE_M)
    return anyone


@inline
def choose_lane(cars: np.ndarray, me: int, pilot: Record, seen: np.ndarray, spec: Record, guide: np.ndarray) -> float:
    here = guide[cars[me].lap.sample]
    best, best_worth = 0.0, -math.inf
    for step in range(-LANES_EACH_SIDE, LANES_EACH_SIDE + 1):
        lane_m = step * LANE_M
        if abs(lane_m) <= here.high_m - here.low_m + pilot.verge_m:
            worth = _worth(cars, me, pilot, seen, spec, guide, lane_m)
            if worth > best_worth:
                best, best_worth = lane_m, worth
    return best


@inline
def _worth(
    cars: np.ndarray, me: int, pilot: Record, seen: np.ndarray, spec: Record, guide: np.ndarray, lane_m: float
) -> float:
    """The share of its own speed that the pilot could keep in a lane, in hundredths, and its likes and dislikes."""
    car, genes, length = cars[me], pilot.genes, spec.chassis.length_m
    speed, free, astray_m, off_road_m = max(car.speed_ms, 8.0), 0.0, 0.0, 0.0
    for look in range(3):
        at = guide[(car.lap.sample + int((0.3 + 0.6 * look) * speed)) % len(guide)]
        offset = offset_in_lane(at, lane_m, pilot.verge_m)
        free += min(speed_share(at, lane_m, genes) / pilot.pace, 1.0) * (100 / 3)
        astray_m += abs(offset - at.offset_m) / 3
        off_road_m += abs(offset - clamp(offset, at.low_m, at.high_m)) / 3
    liking = -genes.line_pull * astray_m - 0.1 * abs(lane_m) - 6 * off_road_m
    liking -= genes.commitment * (lane_m * pilot.shift_m < 0) * min(abs(pilot.shift_m), 2.0)
    attained, nearest_m, side_liking = free, math.inf, 0.0
    for j in range(len(seen)):
        sighting, lap = seen[j], cars[j].lap
        if not sighting.near:
            continue
        gap, at = sighting.gap_m, guide[lap.sample]
        berth, beside = sighting.touching_m + genes.side_room_m, car.lap.offset_m - lap.offset_m
        aside = offset_in_lane(at, lane_m, pilot.verge_m) - lap.offset_m
        closing = car.forward_ms - sighting.speed_ms
        if abs(gap) < length + 0.5 or (gap < 0 and -gap - length < -closing * 1.5):
            # Level, or about to be: there is no going through it.
            squeeze = berth - (aside if beside > 0 else -aside)
            if abs(beside) > 0.6 * sighting.touching_m and squeeze > 0:
                liking -= min(squeeze, 3.0) * (20.0 if abs(gap) < length + 0.5 else genes.mirrors / 3)
            continue
        if gap < 0:
            continue
        # Where it will be in a second, if it keeps half of its present distance from this pilot's line.
        later = guide[(lap.sample + int(max(sighting.speed_ms, 0.0))) % len(guide)]
        there = clamp(lap.offset_m + (later.offset_m - at.offset_m) / 2, later.low_m - 3, later.high_m + 3)
        aside_later = offset_in_lane(later, lane_m, pilot.verge_m) - there
        clearance = min(abs(aside), abs(aside_later)) if aside * aside_later > 0 else 0.0
        passing_m = sighting.speed_ms * clamp((gap + length) / max(closing, 2.0), 1.0, LONGEST_PASS_S)
        taken_m = expected_squeeze(guide, lap.sample, aside > 0, passing_m, genes)
        if taken_m > 0:
            clearance = min(clearance, room_beside(guide, lap, aside > 0) + pilot.verge_m - taken_m)
        blocked = clamp((berth - clearance) / (genes.side_room_m + 0.2), 0.0, 1.0)
        behind_it = 100 * (sighting.pace + max(gap - length - genes.pull_out_m, 0.0) / (genes.pull_out_s * speed))
        behind_it -= 100 * expected_slowing(guide, lap.sample, genes)
        behind_it -= genes.optimism * (1 - guide[car.lap.sample].effort)
        attained = min(attained, free + blocked * (behind_it - free))
        if behind_it < 100 and gap < nearest_m:
            nearest_m, side_liking = gap, genes.inside * at.bend * math.copysign(1 - blocked, aside)
    return attained + liking + side_liking
