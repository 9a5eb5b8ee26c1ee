"""Planning a manoeuvre at low speed: trying arcs forward and back against the map, and taking the best."""

import math
from typing import NamedTuple

import numpy as np

from physics.jit import Record, clamp, inline, routine
from physics.terrain import clearance_at

ARC_M, ARC_STEP_M = 7.0, 0.7
SHORTEST_MOVE_M = 0.6
MARGIN_M = 0.2
LOCKS = (-1.0, -0.45, 0.0, 0.45, 1.0)
# What a manoeuvre costs, in metres still to go.
PER_RADIAN, PER_GEAR_CHANGE, PER_METRE_BLOCKED = 9.0, 3.0, 1.5


class Surroundings(NamedTuple):
    cars: np.ndarray
    me: int
    specs: np.ndarray
    tiles: np.ndarray
    numbers: np.ndarray
    rule_sets: np.ndarray


@inline
def bearing_of(x: float, y: float, angle: float, goal_x: float, goal_y: float) -> float:
    return (math.atan2(goal_y - y, goal_x - x) - angle + math.pi) % math.tau - math.pi


@routine
def _room(around: Surroundings, x: float, y: float, angle: float, gear: int, mind_cars: bool) -> float:
    """The least distance from the leading end of a car at this pose to anything solid."""
    chassis, cos, sin = around.specs[0].chassis, math.cos(angle), math.sin(angle)
    ahead, least_m = (0.5 - chassis.front_weight) * chassis.wheelbase_m + gear * chassis.length_m / 2, math.inf
    for side in (-0.5, 0.0, 0.5):
        left = side * chassis.width_m
        px, py = x + ahead * cos - left * sin, y + ahead * sin + left * cos
        least_m = min(least_m, clearance_at(around.tiles, around.numbers, around.rule_sets[0], px, py))
        for j in range(len(around.cars) if mind_cars else 0):
            other = around.cars[j]
            dx, dy = px - other.x, py - other.y
            if j != around.me and other.active and other.speed_ms < 4 and abs(dx) + abs(dy) < 8:
                along, across = abs(dx * other.cos + dy * other.sin), abs(dy * other.cos - dx * other.sin)
                least_m = min(least_m, max(along - chassis.length_m / 2, across - chassis.width_m / 2) - MARGIN_M)
    return least_m


@routine
def follow_arc(
    around: Surroundings, x: float, y: float, angle: float, gear: int, lock: float, most_m: float, mind_cars: bool
) -> tuple[float, float, float, float]:
    """How far a car gets along an arc before it would touch something, and its pose there."""
    spec = around.specs[0]
    curvature = 0.85 * math.tan(lock * spec.lock_rad) / spec.chassis.wheelbase_m
    room, gone_m, step = _room(around, x, y, angle, gear, mind_cars), 0.0, gear * ARC_STEP_M
    while gone_m < most_m:
        # The rear axle follows the arc, so the centre of mass also swings outwards.
        course = angle + curvature * (step / 2 - spec.corners[2].x_m)
        next_x, next_y, next_angle = x + step * math.cos(course), y + step * math.sin(course), angle + curvature * step
        before, room = room, _room(around, next_x, next_y, next_angle, gear, mind_cars)
        if room < MARGIN_M and room < before + 0.02:
            break
        x, y, angle, gone_m = next_x, next_y, next_angle, gone_m + ARC_STEP_M
    return gone_m, x, y, angle


@routine
def _cost(around: Surroundings, x: float, y: float, angle: float, goal_x: float, goal_y: float) -> float:
    bearing = bearing_of(x, y, angle, goal_x, goal_y)
    free_m = follow_arc(around, x, y, angle, 1, clamp(0.7 * bearing, -1.0, 1.0), ARC_M, True)[0]
    return math.hypot(goal_x - x, goal_y - y) + PER_RADIAN * abs(bearing) + PER_METRE_BLOCKED * (ARC_M - free_m)


@routine
def plan(around: Surroundings, pilot: Record, goal_x: float, goal_y: float) -> None:
    """Set the pilot's gear and lock to the first of the two arcs that leave it best placed for a goal."""
    car, best_cost, had = around.cars[around.me], math.inf, pilot.gear
    pilot.free_m = 0.0
    for gear in (1, -1):
        for lock in LOCKS:
            first_m, x, y, angle = follow_arc(
                around, car.x, car.y, car.angle, gear, lock, ARC_M * (0.7 if gear > 0 else 0.5), True
            )
            if first_m < SHORTEST_MOVE_M or (gear != had and pilot.barred_s > 0):
                continue
            cost = math.inf
            for next_gear in (1, -1):
                for next_lock in (-1.0, 0.0, 1.0):
                    _, end_x, end_y, end_angle = follow_arc(
                        around, x, y, angle, next_gear, next_lock, 0.7 * ARC_M, True
                    )
                    changes = (gear != had) + (next_gear != gear) + (next_gear < 0)
                    cost = min(cost, _cost(around, end_x, end_y, end_angle, goal_x, goal_y) + PER_GEAR_CHANGE * changes)
            cost += PER_RADIAN / 2 * abs(bearing_of(x, y, angle, goal_x, goal_y))  # or it would put off every turn
            if cost < best_cost:
                best_cost, pilot.gear, pilot.lock, pilot.free_m = cost, gear, lock, first_m
