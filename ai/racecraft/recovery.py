"""Getting out of trouble by driving: reversing, turning round, and waiting for traffic before doing either."""

import math

from ai.racecraft.arcs import BACK, FORWARD, bearing_of, follow_arc, plan
from ai.racecraft.guide import offset_in_lane, point_beside
from ai.racecraft.state import Doing, Pilot, Surroundings
from physics.car.assists import traction_control
from physics.compiling.jit import clamp, inline
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, Car
from physics.units import DT

SLOW_MS = 8.0
_RECOVERED_MS = SLOW_MS + 1  # a faster car needs no recovery
HELD_MS = 1.0
"""Traffic that allows less speed than this is holding a car still."""
_NO_MANOEUVRE = 0  # as a pilot's gear

# The point that a recovering car heads for.
_GOAL_AHEAD_M = 14
_GOAL_OFFSET_SHARE = 0.7  # of its lane's offset, since a racing line runs close to the walls

# Being stuck.
_STILL_MS = 0.25
STUCK_S = 1.0  # standing still for this long is being stuck,
BLOCKED_S = 3.0  # or this long, if traffic is holding it
_BACK_OFF_S = 1.1  # a stuck car then goes the other way for this long,
_BACK_OFF_M = 2.0  # at the speed for this much room

# Starting and ending a manoeuvre.
_START_BEARING_RAD = 1.2  # a manoeuvre starts with the goal this far to a side,
_END_BEARING_RAD = 0.8  # and may end with it this far
_NEAR_SOLID_M = 3.0  # this near to a barrier, a pilot checks that the way ahead is clear:
_CLEAR_M = 1.5  # for this distance,
_CLEAR_S = 0.3  # and as far again as it goes in this time,
_STEER_KEPT = 0.3  # on an arc that keeps this share of its present steering

# Waiting for traffic.
MOST_WAIT_S = 5.0
_COMING_S = 2.0  # a recovering car waits for a car that will arrive this soon,
_GONE_BY_M = 3.0  # until that car is this far past,
_PASSES_WIDE_M = 9.0  # unless it passes this far to a side

# Working the controls.
FORWARD_MS = 7.0
REVERSE_MS = 4.5
_BRAKING_MS2 = 3.5  # a car keeps to a speed from which this would stop it at the arc's end,
_CRAWL_MS = 0.5  # plus this
_OVERSPEED_MS = 0.5  # a car brakes when this much too fast
_ROLLING_BACK_MS = 1.0  # rolling the wrong way faster than this, a car steers straight
_REVERSE_PEDAL = 0.8
_SWING_BEARING_RAD = 1.0  # with the goal this far to a side a car spins its rear wheels,
_SWING_YAW_RATE = 1.2  # until it turns at this many radians a second


@inline
def recover_if_needed(around: Surroundings, pilot: Pilot, limit_ms: float, thinking: bool) -> bool:
    """Take the controls, and return True, if the car is stuck, faces the wrong way or has something solid before it.

    `limit_ms` is the speed that traffic allows, in m/s. Plans only change on a step when the pilot is `thinking`.
    """
    car = around.cars[around.me]
    if car.speed_ms > _RECOVERED_MS:
        pilot.gear = _NO_MANOEUVRE
        pilot.stuck_s = pilot.waited_s = pilot.barred_s = 0.0
        return False
    goal_x, goal_y = _goal(around, car, pilot)
    bearing = bearing_of(car.x, car.y, car.angle, goal_x, goal_y)
    waiting = pilot.gear != _NO_MANOEUVRE and pilot.waited_s < MOST_WAIT_S and _traffic_coming(around, car)
    if waiting:
        pilot.waited_s += DT
    _back_off_if_stuck(car, pilot, waiting, limit_ms)
    if thinking and pilot.barred_s <= 0:
        if not waiting and _can_drive_on(around, pilot, bearing):
            pilot.gear = _NO_MANOEUVRE
        elif pilot.gear == _NO_MANOEUVRE:
            pilot.gear = FORWARD
    if pilot.gear == _NO_MANOEUVRE:
        return False
    if thinking:
        plan(around, pilot, goal_x, goal_y)
    pilot.doing = Doing.RECOVER
    pilot.on_waypoints = False
    pilot.aim_x, pilot.aim_y = goal_x, goal_y
    _manoeuvre(car, around.spec, pilot, bearing, waiting)
    return True


@inline
def _goal(around: Surroundings, car: Car, pilot: Pilot) -> tuple[float, float]:
    line = around.line
    if pilot.blocked_m:
        beside = car.lap.sample + int(pilot.blocked_m + car.length_m)
        return point_beside(line[beside % len(line)], pilot.round_m)
    ahead = (car.lap.sample + _GOAL_AHEAD_M) % len(line)
    offset_m = offset_in_lane(around.guide[ahead], pilot.lane_m, pilot.verge_m)
    if pilot.verge_m <= 0:  # going round a stranded car takes the whole offset
        offset_m *= _GOAL_OFFSET_SHARE
    return point_beside(line[ahead], offset_m)


@inline
def _traffic_coming(around: Surroundings, car: Car) -> bool:
    """A car that holds still is easy to avoid, so a recovery waits while another is about to come by."""
    for j in range(len(around.seen)):
        sighting = around.seen[j]
        arriving = -_COMING_S * sighting.speed_ms < sighting.gap_m < _GONE_BY_M
        if sighting.near and sighting.speed_ms > SLOW_MS and arriving:
            return abs(car.lap.offset_m - around.cars[j].lap.offset_m) < _PASSES_WIDE_M
    return False


@inline
def _back_off_if_stuck(car: Car, pilot: Pilot, waiting: bool, limit_ms: float) -> None:
    """Whatever holds a stuck car is not on the map, so it goes the other way for a while."""
    pilot.barred_s -= DT
    if car.speed_ms < _STILL_MS and not waiting:
        pilot.stuck_s += DT
    else:
        pilot.stuck_s = 0.0
    held_by_traffic = limit_ms < HELD_MS and pilot.gear == _NO_MANOEUVRE
    if pilot.stuck_s > (BLOCKED_S if held_by_traffic else STUCK_S):
        pilot.gear = FORWARD if pilot.gear == BACK else BACK
        pilot.lock = 0.0
        pilot.free_m = _BACK_OFF_M
        pilot.barred_s = _BACK_OFF_S
        pilot.stuck_s = 0.0


@inline
def _can_drive_on(around: Surroundings, pilot: Pilot, bearing: float) -> bool:
    """Whether the car faces its goal well enough, with nothing solid just ahead."""
    car = around.cars[around.me]
    manoeuvring = pilot.gear != _NO_MANOEUVRE
    if abs(bearing) >= (_END_BEARING_RAD if manoeuvring else _START_BEARING_RAD):
        return False
    if not (manoeuvring or car.clearance_m < _NEAR_SOLID_M or car.off_road):
        return True
    lock = clamp(bearing + _STEER_KEPT * car.controls.steer, -1.0, 1.0)
    needed_m = _CLEAR_M + _CLEAR_S * car.speed_ms
    return follow_arc(around, car.x, car.y, car.angle, FORWARD, lock, needed_m, manoeuvring)[0] >= needed_m


@inline
def _manoeuvre(car: Car, spec: PackedSpec, pilot: Pilot, bearing: float, waiting: bool) -> None:
    """Work the controls for the planned arc. In reverse the pedals swap jobs."""
    onward_ms = pilot.gear * car.forward_ms
    top_ms = FORWARD_MS if pilot.gear == FORWARD else REVERSE_MS
    wanted_ms = 0.0 if waiting else min(math.sqrt(2 * _BRAKING_MS2 * pilot.free_m) + _CRAWL_MS, top_ms)
    go = clamp(wanted_ms - onward_ms, 0.0, 1.0)
    stop = clamp(onward_ms - wanted_ms - _OVERSPEED_MS, 0.0, 1.0)
    controls = car.controls
    controls.steer = pilot.lock if onward_ms > -_ROLLING_BACK_MS else 0.0
    if pilot.gear == BACK:
        controls.throttle = stop
        controls.brake = go * _REVERSE_PEDAL if car.reversing else go
        return
    # Spinning the rear wheels on full lock swings the tail round.
    can_swing = spec.corners[FRONT_LEFT].drive_share == 0 and abs(pilot.lock) == 1
    swinging = can_swing and abs(bearing) > _SWING_BEARING_RAD and abs(car.yaw_rate) < _SWING_YAW_RATE
    controls.throttle = go if swinging else traction_control(car, spec, go)
    controls.brake = stop
