"""Planning a manoeuvre at low speed: trying arcs forward and back against the map, and taking the best."""

import math

from ai.racecraft.state import Pilot, Surroundings
from physics.axes import ahead_and_left
from physics.compiling.jit import clamp, inline, routine
from physics.records import REAR_LEFT
from physics.road.terrain import clearance_at

FORWARD, BACK = 1, -1
"""The gears of a manoeuvre."""

ARC_M = 7.0  # the free road that a car should have ahead when a manoeuvre ends
_FORWARD_ARC_M = 0.7 * ARC_M
_FIRST_BACK_ARC_M = 0.5 * ARC_M
_SECOND_ARC_M = 0.7 * ARC_M
ARC_STEP_M = 0.7
SHORTEST_MOVE_M = 0.6
LOCKS = (-1.0, -0.45, 0.0, 0.45, 1.0)  # tried for the first arc
_SECOND_LOCKS = (-1.0, 0.0, 1.0)
_LOCK_PER_RADIAN = 0.7  # of the goal's bearing, when the car drives off after the manoeuvre
_TURN_ACHIEVED = 0.85  # the share of the steering's curvature that is left after the tyres slip

MARGIN_M = 0.2  # an arc ends this near to anything solid,
_LEAVING_M = 0.02  # unless each step gains this much room
_PARKED_MS = 4.0  # a slower car counts as solid
_CAR_RANGE_M = 8.0  # cars further than this, east plus north, are not looked at

# What a manoeuvre costs, in metres still to go.
PER_RADIAN = 9.0  # by which the car ends up facing away from its goal
PER_GEAR_CHANGE = 3.0
PER_METRE_BLOCKED = 1.5


@inline
def bearing_of(x: float, y: float, angle: float, goal_x: float, goal_y: float) -> float:
    """How far a goal is to the left of a pose's heading, from -π to π."""
    return (math.atan2(goal_y - y, goal_x - x) - angle + math.pi) % math.tau - math.pi


@routine
def _room_m(around: Surroundings, x: float, y: float, angle: float, gear: int, mind_cars: bool) -> float:
    """The least distance from the leading end of a car at this pose to anything solid."""
    chassis = around.spec.chassis
    cos, sin = math.cos(angle), math.sin(angle)
    ahead_m = around.spec.middle_ahead_m + gear * chassis.length_m / 2
    room_m = math.inf
    for side in (-0.5, 0.0, 0.5):
        left_m = side * chassis.width_m
        end_x = x + ahead_m * cos - left_m * sin
        end_y = y + ahead_m * sin + left_m * cos
        room_m = min(room_m, clearance_at(around.ground, end_x, end_y))
        if not mind_cars:
            continue
        for j in range(len(around.cars)):
            other = around.cars[j]
            dx, dy = end_x - other.x, end_y - other.y
            if j != around.me and other.active and other.speed_ms < _PARKED_MS and abs(dx) + abs(dy) < _CAR_RANGE_M:
                along_m, across_m = ahead_and_left(dx, dy, other.cos, other.sin)
                past_end_m = abs(along_m) - other.length_m / 2
                past_side_m = abs(across_m) - other.width_m / 2
                room_m = min(room_m, max(past_end_m, past_side_m) - MARGIN_M)
    return room_m


@routine
def follow_arc(
    around: Surroundings, x: float, y: float, angle: float, gear: int, lock: float, most_m: float, mind_cars: bool
) -> tuple[float, float, float, float]:
    """How far a car gets along an arc before it would touch something, and its pose there."""
    spec = around.spec
    curvature = _TURN_ACHIEVED * math.tan(lock * spec.lock_rad) / spec.chassis.wheelbase_m
    step_m = gear * ARC_STEP_M
    room_m = _room_m(around, x, y, angle, gear, mind_cars)
    gone_m = 0.0
    while gone_m < most_m:
        # The rear axle follows the arc, so the centre of mass also swings outwards.
        course = angle + curvature * (step_m / 2 - spec.corners[REAR_LEFT].x_m)
        next_x, next_y = x + step_m * math.cos(course), y + step_m * math.sin(course)
        next_angle = angle + curvature * step_m
        next_room_m = _room_m(around, next_x, next_y, next_angle, gear, mind_cars)
        if next_room_m < MARGIN_M and next_room_m < room_m + _LEAVING_M:
            break
        x, y, angle = next_x, next_y, next_angle
        room_m = next_room_m
        gone_m += ARC_STEP_M
    return gone_m, x, y, angle


@routine
def _cost_after(
    around: Surroundings, x: float, y: float, angle: float, gear: int, changes: int, goal_x: float, goal_y: float
) -> float:
    """The cost of the best second arc from a pose, which the car reached in `gear` after `changes` gear changes."""
    least_cost = math.inf
    for next_gear in (FORWARD, BACK):
        all_changes = changes + int(next_gear != gear) + int(next_gear != FORWARD)  # it must drive off forwards
        for lock in _SECOND_LOCKS:
            _, end_x, end_y, end_angle = follow_arc(around, x, y, angle, next_gear, lock, _SECOND_ARC_M, True)
            bearing = bearing_of(end_x, end_y, end_angle, goal_x, goal_y)
            last_lock = clamp(_LOCK_PER_RADIAN * bearing, -1.0, 1.0)
            free_m = follow_arc(around, end_x, end_y, end_angle, FORWARD, last_lock, ARC_M, True)[0]
            cost = math.hypot(goal_x - end_x, goal_y - end_y) + PER_RADIAN * abs(bearing)
            cost += PER_METRE_BLOCKED * (ARC_M - free_m)
            least_cost = min(least_cost, cost + PER_GEAR_CHANGE * all_changes)
    return least_cost


@routine
def plan(around: Surroundings, pilot: Pilot, goal_x: float, goal_y: float) -> None:
    """Set the pilot's gear and lock to the first of the two arcs that leave it best placed for a goal."""
    car = around.cars[around.me]
    present_gear = pilot.gear
    least_cost = math.inf
    pilot.free_m = 0.0
    for gear in (FORWARD, BACK):
        if gear != present_gear and pilot.barred_s > 0:
            continue
        most_m = _FORWARD_ARC_M if gear == FORWARD else _FIRST_BACK_ARC_M
        for lock in LOCKS:
            free_m, x, y, angle = follow_arc(around, car.x, car.y, car.angle, gear, lock, most_m, True)
            if free_m < SHORTEST_MOVE_M:
                continue
            cost = _cost_after(around, x, y, angle, gear, int(gear != present_gear), goal_x, goal_y)
            # The bearing between the arcs counts too, or all the turning would be left to the second arc.
            cost += PER_RADIAN / 2 * abs(bearing_of(x, y, angle, goal_x, goal_y))
            if cost < least_cost:
                least_cost = cost
                pilot.gear = gear
                pilot.lock = lock
                pilot.free_m = free_m
