"""One step of every pilot: its line, the lane that it has chosen, what traffic forbids, and recovery.

A pilot steers at its waypoints unless traffic interrupts that, or the way to the next one leaves the road. Then it
steers along the line that was recorded from those waypoints, or along a lane beside that line.
"""

import math

from ai.racecraft.brain_pilot import hold_back_brain, lets_brain_steer
from ai.racecraft.defence import cover_lane
from ai.racecraft.grip import grip_ratio, speed_for_grip
from ai.racecraft.guide import (
    Guide,
    GuideSample,
    guide_ahead,
    guide_at,
    offset_in_lane,
    point_beside,
    round_the_lap,
    speed_share,
)
from ai.racecraft.lanes import choose_lane
from ai.racecraft.recovery import HELD_MS, SLOW_MS, recover_if_needed
from ai.racecraft.state import THINK_EVERY, Doing, Pilot, PilotArrays, Surroundings
from ai.racecraft.traffic import traffic_limits
from ai.racecraft.watching import GETAWAY_S, is_going_round, look_around
from ai.waypoints.genome import PackedWaypoint
from ai.waypoints.steering import aim_at, next_target
from ai.waypoints.technique import Technique
from assets.records import Array
from physics.arrays import WorldArrays
from physics.axes import seen_from
from physics.car.tyre import GRIP_LOST_DAMAGED, GRIP_LOST_WORN
from physics.compiling.jit import clamp, inline, kernel
from physics.compiling.lanes import lane
from physics.compiling.linking import call_kernel
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, REAR_LEFT, Car
from physics.units import AIR_DENSITY, DT, GRAVITY

# Looking ahead: each distance is some metres, plus what the car covers in some seconds.
_STEER_AHEAD_M = 5.0
_STEER_AHEAD_S = 0.33
_LEAST_STEER_AHEAD_M = 7.5
_TIGHTEST_STEER_AHEAD_M = 3.0
_SPEED_AHEAD_M = 2.0
_SPEED_AHEAD_S = 0.2
# A pilot's target waypoint must be one that its line has between these distances behind and ahead of the car.
_TARGET_BEHIND_M = 4
_TARGET_AHEAD_M = 6

# Steering.
_MOST_SHIFT_M = 2.5  # the lane that a pilot steers along is never further than this from the car
_REJOIN_M = 4.0  # a pilot that is off the road may aim off it by its distance from its line, less this much
_SHARP_TURN_TAN = math.tan(0.9)  # with its goal this far to a side, a pilot
_SHARP_TURN_MS = SLOW_MS - 1  # slows to this

# When a pilot follows its waypoints. Staying on them is easier than rejoining, so that the choice does not flicker.
JOIN_M = 0.7  # a pilot rejoins this near to its line,
LEAVE_M = 1.8  # and leaves this far from it; both are less near a barrier
_SETTLED_S = 2.0  # after this long in the state that it was bred for, a pilot ignores nearby barriers
_JOIN_LEEWAY_SHARE = 0.6  # the distance for rejoining is at most this share of the distance for leaving
_JOIN_SPEED_SHARE = 0.96  # of its line's speed
_LEAVE_SPEED_SHARE = 0.9
_UNDISTURBED_M = 0.1  # a car alongside that moves a pilot's aim this much makes it check the way to its target
_BACK_FROM_LANE_M = 2.0  # a pilot that returns from a lane rejoins this near to its line

# A pilot that is off its line or below its speed checks that the way to its target is clear.
_CLEAR_AHEAD_M, _CLEAR_AHEAD_S = 4.0, 0.45
_CLEAR_LOOKS = 3
_CLEAR_JOIN_M = 0.3  # the extra room that rejoining needs

# When a pilot trusts the speeds of its waypoints.
PROVEN_GRIP = 0.86  # waypoints are bred for tyres that keep about this share of their grip
_PROVEN_DAMAGE = 0.02
_PROVEN_DOWNFORCE_LOSS = 0.01  # the share of its grip that a slipstream may take in a corner
_CORNER_EFFORT = 0.3  # with this much effort ahead, a car is too fast
_TOO_FAST_SHARE = 1.025  # at this share of its line's speed,
_TOO_FAST_MS = 0.3  # plus this

# How much faster than its recorded line a pilot may aim to go.
_TOW_MS = 2.2  # at full pace, which lets a slipstream help
_SPEED_SLACK_MS = 0.3  # otherwise
_FREE_LANE_SHARE = 0.99  # a lane that keeps this share of the line's speed counts as full pace

# On the lap after a mistake, a pilot takes that place with more care.
_CARE_BEFORE_M, _CARE_AFTER_M = 85.0, 10.0
_CARE_SHARE = 0.85  # of its line's speed
_CARE_ROOM_M = 1.5  # from the edges of the road

# What the overlay says that a pilot is doing.
_FOLLOWING_MS = 1.0  # following: traffic allows less than this above its present speed
_AVOIDING_M = 0.2  # avoiding: a car alongside moves its aim by this much
_LOST_SPEED_SHARE = 0.6  # recovering: away from its line, it has less than this share of its usual speed


@inline
def drive_pilots(world: WorldArrays, field: PilotArrays) -> None:
    """`drive`, for other kernels."""
    call_kernel(field.drive, (world, field))


@kernel
def drive(world: WorldArrays, field: PilotArrays) -> None:
    """Set the controls of each pilot that is driving."""
    cars, lap_m = world.cars, world.rules[0].length_m
    for i in range(len(field.pilots)):
        car = lane(cars, i)
        pilot = field.pilots[i]
        if not ((pilot.driving or pilot.pit_side) and car.active) or car.lap.pitting:
            continue
        spec = world.specs[car.model]
        guide = guide_at(field.guides[i, pilot.style], len(world.line))
        around = Surroundings(cars, i, spec, field.sightings[i], guide, world.line, world.ground, world.water, lap_m)
        route = field.waypoints[i, pilot.style]
        thinking = (pilot.steps + i) % THINK_EVERY == 0  # pilots take turns, to spread the work
        pilot.steps += 1
        if thinking:
            anyone_near = look_around(around, pilot)
            pilot.lane_m = choose_lane(car, pilot, around.seen, guide, field.lanes) if anyone_near else 0.0
            cover_m = cover_lane(around, pilot) if anyone_near and pilot.lane_m == 0 else 0.0
            pilot.defending = cover_m != 0
            pilot.lane_m += cover_m
            if pilot.minds_grip:
                pilot.grip_ratio = grip_ratio(around, car, pilot, _unworn_share(car))
        low_m, high_m, limit_ms = traffic_limits(around, pilot)
        if pilot.pit_side:
            limit_ms = min(limit_ms, pilot.pit_speed_ms)
        _choose_waypoint(car, pilot, route, field.counts[i, pilot.style], guide)
        waypoint = route[pilot.target]
        x, y, speed_ms = _goal(around, car, pilot, waypoint, low_m, high_m, limit_ms)
        if pilot.minds_grip:
            speed_ms = speed_for_grip(speed_ms, _speed_sample(car, guide), pilot.grip_ratio)
        if _is_taking_care(around, car, pilot):
            speed_ms = min(speed_ms, _CARE_SHARE * _speed_sample(car, guide).speed_ms)
            pilot.doing = Doing.CARE if pilot.doing == Doing.LINE else pilot.doing
        if pilot.doing == Doing.LINE and limit_ms < min(speed_ms, car.forward_ms + _FOLLOWING_MS):
            pilot.doing = Doing.FOLLOW
        car.controls.handbrake = 0.0
        if recover_if_needed(around, pilot, limit_ms, thinking):
            continue
        pilot.waypoint_steps += pilot.on_waypoints
        if pilot.has_brain and pilot.on_waypoints:
            hold_back_brain(car, spec, pilot, _speed_sample(car, guide), limit_ms)
            continue
        if _is_sharp_turn(car, x, y):
            speed_ms = min(speed_ms, _SHARP_TURN_MS)
        look_ahead = waypoint.look_ahead if pilot.on_waypoints else 0.0  # the gene does not suit a lane's nearer goal
        technique = Technique(look_ahead, waypoint.effort, waypoint.braking, waypoint.slide, waypoint.wheelspin)
        aim_at(car, spec, x, y, min(speed_ms, limit_ms), technique)
        pilot.aim_x, pilot.aim_y = x, y
        if limit_ms < HELD_MS and car.speed_ms < HELD_MS:
            car.controls.throttle = car.controls.brake = 0.0  # the brake would select reverse


@inline
def _speed_sample(car: Car, guide: Guide) -> GuideSample:
    """The place whose speed a pilot drives for."""
    return guide_ahead(guide, car.lap.sample, _SPEED_AHEAD_M + _SPEED_AHEAD_S * car.speed_ms)


@inline
def _is_taking_care(around: Surroundings, car: Car, pilot: Pilot) -> bool:
    has_erred = pilot.erred_m > 0 and not pilot.has_brain
    return has_erred and -_CARE_BEFORE_M < car.lap.distance_m - pilot.erred_m - around.lap_m < _CARE_AFTER_M


@inline
def _is_sharp_turn(car: Car, x: float, y: float) -> bool:
    ahead_m, left_m = seen_from(car, x, y)
    return abs(left_m) > _SHARP_TURN_TAN * ahead_m


@inline
def _choose_waypoint(car: Car, pilot: Pilot, waypoints: Array[PackedWaypoint], count: int, guide: Guide) -> None:
    """Choose the target as in a trial, except that the car never goes back for a waypoint that it missed."""
    sample = car.lap.sample
    target = next_target(waypoints, count, round_the_lap(pilot.target, count), car.x, car.y)
    earliest = guide[sample - _TARGET_BEHIND_M].target
    latest = guide_ahead(guide, sample, _TARGET_AHEAD_M).target
    in_step = round_the_lap(target - earliest, count) <= round_the_lap(latest - earliest, count)
    pilot.target = target if in_step else max(guide[sample].target, 0)


@inline
def _goal(
    around: Surroundings, car: Car, pilot: Pilot, waypoint: PackedWaypoint, low_m: float, high_m: float, limit_ms: float
) -> tuple[float, float, float]:
    """The point to steer at, between the offsets that traffic leaves, and the speed to hold if nobody is ahead."""
    line, guide = around.line, around.guide
    sample = car.lap.sample
    here = guide[sample]
    soon = _speed_sample(car, guide)
    ahead = round_the_lap(sample + int(_steer_ahead_m(car, pilot)), len(line))
    astray_m = car.lap.offset_m - here.offset_m

    if pilot.pit_side:
        pilot.lane_m = pilot.shift_m = pilot.pit_offset_m - guide[ahead].offset_m
    else:
        _move_towards_lane(car, pilot, astray_m)
    off_road_m = max(here.low_m - car.lap.offset_m, car.lap.offset_m - here.high_m)
    verge_m = max(pilot.verge_m, min(abs(astray_m) - _REJOIN_M, off_road_m))
    wanted_m = offset_in_lane(guide[ahead], pilot.shift_m, verge_m)
    is_careful = _is_taking_care(around, car, pilot)
    if is_careful:
        wanted_m = clamp(wanted_m, guide[ahead].low_m + _CARE_ROOM_M, guide[ahead].high_m - _CARE_ROOM_M)
    if is_going_round(car, pilot):
        wanted_m = pilot.round_m
    offset_m = _allowed_offset(wanted_m, low_m, high_m, pilot, guide[ahead])
    diverted_m = abs(offset_m - wanted_m)

    tyre_grip = 1.0 if pilot.minds_grip else _unworn_share(car)  # `speed_for_grip` allows for wear
    air_grip = _air_share(car, around.spec)
    pace = pilot.pace * (1 - soon.effort * (1 - math.sqrt(tyre_grip * air_grip)))
    in_step = _is_in_step(car, pilot, here, astray_m)
    is_out_of_lane = pilot.lane_m == 0 and abs(pilot.shift_m) < _BACK_FROM_LANE_M
    is_undisturbed = in_step and diverted_m < _UNDISTURBED_M
    pilot.on_waypoints = (
        here.target >= 0
        and not (pilot.blocked_m or is_careful)
        and is_out_of_lane
        and (is_undisturbed or _way_is_clear(around, car, pilot, waypoint, low_m, high_m))
    )
    if pilot.has_brain:
        is_clear_to_steer = abs(astray_m) < LEAVE_M and diverted_m < _UNDISTURBED_M
        pilot.on_waypoints = lets_brain_steer(pilot, low_m, high_m, is_clear_to_steer, limit_ms)
    pilot.doing = _doing(car, pilot, here, astray_m, diverted_m * (not pilot.on_waypoints), pace)
    as_bred = pilot.on_waypoints and in_step and _is_as_bred(car, pilot, here, soon, tyre_grip, air_grip)
    pilot.as_bred_s = pilot.as_bred_s + DT if as_bred else 0.0
    if pilot.on_waypoints:
        most_ms = max(here.speed_ms, soon.speed_ms) + _TOW_MS if as_bred else pace * soon.speed_ms
        if abs(astray_m) > LEAVE_M:
            most_ms = _speed_in_lane(pilot, soon, pace, astray_m, 0.0)
        return waypoint.x, waypoint.y, min(waypoint.speed_ms, most_ms)
    x, y = point_beside(line[ahead], offset_m)
    lane_ms = _speed_in_lane(pilot, soon, pace, astray_m, pilot.shift_m + offset_m - wanted_m)
    return x, y, min(lane_ms, waypoint.speed_ms) if here.target >= 0 else lane_ms


@inline
def _steer_ahead_m(car: Car, pilot: Pilot) -> float:
    """A slow car that is going round another must be in its lane before it gets there."""
    usual_m = max(_STEER_AHEAD_M + _STEER_AHEAD_S * car.speed_ms, _LEAST_STEER_AHEAD_M)
    return clamp(pilot.blocked_m, _TIGHTEST_STEER_AHEAD_M, usual_m) if is_going_round(car, pilot) else usual_m


@inline
def _move_towards_lane(car: Car, pilot: Pilot, astray_m: float) -> None:
    """A car that finds itself off its line comes back as it would from a lane, and never darts across the road."""
    if car.speed_ms > SLOW_MS:
        pilot.shift_m = clamp(pilot.shift_m, astray_m - _MOST_SHIFT_M, astray_m + _MOST_SHIFT_M)
    else:
        pilot.shift_m = pilot.lane_m
    step_m = pilot.genes.swerve_ms * DT
    pilot.shift_m += clamp(pilot.lane_m - pilot.shift_m, -step_m, step_m)


@inline
def _allowed_offset(wanted_m: float, low_m: float, high_m: float, pilot: Pilot, at: GuideSample) -> float:
    """The offset nearest to `wanted_m` that traffic leaves, but no further off the road than the pilot will go."""
    squeezed_from_both_sides = low_m > high_m
    offset_m = (low_m + high_m) / 2 if squeezed_from_both_sides else clamp(wanted_m, low_m, high_m)
    lowest_m = min(at.low_m - pilot.verge_m, max(at.low_m - pilot.escape_m, at.lowest_m), wanted_m)
    highest_m = max(at.high_m + pilot.verge_m, min(at.high_m + pilot.escape_m, at.highest_m), wanted_m)
    return clamp(offset_m, lowest_m, highest_m)


@inline
def _is_in_step(car: Car, pilot: Pilot, here: GuideSample, astray_m: float) -> bool:
    """Whether the car is on its line and up to speed, so that its waypoints will take it where they did alone."""
    leeway_m = LEAVE_M if pilot.as_bred_s > _SETTLED_S else clamp(car.clearance_m / 2, JOIN_M / 2, LEAVE_M)
    least_share = _LEAVE_SPEED_SHARE
    if not pilot.on_waypoints:
        leeway_m = min(JOIN_M, _JOIN_LEEWAY_SHARE * leeway_m)
        least_share = _JOIN_SPEED_SHARE
    return abs(astray_m) < leeway_m and car.forward_ms > least_share * here.speed_ms


@inline
def _way_is_clear(
    around: Surroundings, car: Car, pilot: Pilot, waypoint: PackedWaypoint, low_m: float, high_m: float
) -> bool:
    """Whether driving straight at a waypoint keeps to the road, and between the offsets that traffic leaves.

    A car that is slower than it was bred to be turns more tightly, and that can take it into the inside of a corner.
    """
    dx, dy = waypoint.x - car.x, waypoint.y - car.y
    distance_m = max(math.sqrt(dx * dx + dy * dy), 1.0)
    margin_m = 0.0 if pilot.on_waypoints else _CLEAR_JOIN_M
    reach_m = min(_CLEAR_AHEAD_M + _CLEAR_AHEAD_S * car.speed_ms, distance_m)
    for look in range(1, _CLEAR_LOOKS + 1):
        ahead_m = reach_m * look / _CLEAR_LOOKS
        sample = round_the_lap(car.lap.sample + int(ahead_m), len(around.line))
        road = around.line[sample]
        east_m = car.x + dx * ahead_m / distance_m - road.x
        north_m = car.y + dy * ahead_m / distance_m - road.y
        offset_m = north_m * road.along_x - east_m * road.along_y
        at = around.guide[sample]
        if not max(at.lowest_m, low_m) + margin_m < offset_m < min(at.highest_m, high_m) - margin_m:
            return False
    return dx * car.cos + dy * car.sin > 0


@inline
def _doing(car: Car, pilot: Pilot, here: GuideSample, astray_m: float, diverted_m: float, pace: float) -> Doing:
    if pilot.pit_side:
        return Doing.PIT
    if diverted_m > _AVOIDING_M or pilot.blocked_m:
        return Doing.AVOID
    if pilot.defending:
        return Doing.DEFEND
    if pilot.lane_m != 0:
        return Doing.AVOID if pilot.verge_m > 0 else Doing.PASS
    struggling = car.off_road or car.speed_ms < _LOST_SPEED_SHARE * pace * here.speed_ms
    if abs(astray_m) > LEAVE_M and struggling and car.time_s > GETAWAY_S:
        return Doing.RECOVER
    return Doing.LINE


@inline
def _is_as_bred(
    car: Car, pilot: Pilot, here: GuideSample, soon: GuideSample, tyre_grip: float, air_grip: float
) -> bool:
    """Whether the car is as it was in the trials that bred its waypoints, so that their speeds are safe."""
    sound = tyre_grip > PROVEN_GRIP and car.damage < _PROVEN_DAMAGE
    has_downforce = soon.effort * (1 - air_grip) < _PROVEN_DOWNFORCE_LOSS
    too_fast = soon.effort > _CORNER_EFFORT and car.forward_ms > _TOO_FAST_SHARE * here.speed_ms + _TOO_FAST_MS
    return pilot.pace >= 1 and sound and has_downforce and not too_fast


@inline
def _speed_in_lane(pilot: Pilot, soon: GuideSample, pace: float, present_m: float, next_m: float) -> float:
    """The speed for the slower of two lanes: the one that the car is in, and the one that it is steering for."""
    share = min(speed_share(soon, present_m, pilot.genes), speed_share(soon, next_m, pilot.genes))
    full_pace = pilot.pace >= 1 and share > _FREE_LANE_SHARE
    extra_ms = _TOW_MS * (1 - soon.effort) if full_pace else _SPEED_SLACK_MS
    return soon.speed_ms * pace * min(share / pilot.pace, 1.0) + extra_ms


@inline
def _unworn_share(car: Car) -> float:
    """The share of its grip that a car has after wear and damage."""
    tyre_grip = 1.0
    for axle in (FRONT_LEFT, REAR_LEFT):
        left, right = car.wheels[axle], car.wheels[axle + 1]
        lost = GRIP_LOST_WORN * (left.wear + right.wear) + GRIP_LOST_DAMAGED * (left.damage + right.damage)
        tyre_grip = min(tyre_grip, 1 - lost / 2)
    return tyre_grip


@inline
def _air_share(car: Car, spec: PackedSpec) -> float:
    """The share of its grip that a car has after losing downforce in a slipstream."""
    area_m2 = max(spec.aero.downforce_area_m2 + car.tuning.downforce_m2, 0.0)
    downforce_ms2 = 0.5 * AIR_DENSITY * area_m2 * car.speed_ms**2 / spec.chassis.mass_kg
    return 1 - car.tow * downforce_ms2 / (GRAVITY + downforce_ms2)
