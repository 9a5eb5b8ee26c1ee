"""One step of every pilot: its line, the lane that it has chosen, what traffic forbids, and recovery."""

import math

import numpy as np

from ai.driver import aim, next_target
from ai.racecraft.guide import offset_in_lane, speed_at
from ai.racecraft.lanes import choose_lane, look_around
from ai.racecraft.recovery import Surroundings, bearing_of, follow_arc, manoeuvre, plan
from ai.racecraft.state import THINK_EVERY, Doing
from ai.racecraft.traffic import bounds
from physics.jit import Record, clamp, inline, kernel
from physics.tyre import GRIP_LOST_DAMAGED, GRIP_LOST_WORN
from physics.units import AIR_DENSITY, DT, GRAVITY

JOIN_M, LEAVE_M = 0.7, 1.8
"""How near to its line a pilot takes up its waypoints, and how far from it it gives them up."""
PROVEN_GRIP = 0.86
"""A genome's own speeds were bred for tyres that keep about this much of their grip."""
SLOW_MS = 8.0
STUCK_S, BLOCKED_S, MOST_WAIT_S = 1.0, 3.0, 5.0


@kernel
def drive(
    cars: np.ndarray,
    specs: np.ndarray,
    pilots: np.ndarray,
    sightings: np.ndarray,
    waypoints: np.ndarray,
    counts: np.ndarray,
    guides: np.ndarray,
    line: np.ndarray,
    tiles: np.ndarray,
    index: np.ndarray,
    rule_sets: np.ndarray,
) -> None:
    spec, length_m = specs[0], rule_sets[0].length_m
    for i in range(len(pilots)):
        car, pilot, seen = cars[i], pilots[i], sightings[i]
        if not (pilot.driving and car.active):
            continue
        guide, thinking = guides[i, pilot.style], (pilot.steps + i) % THINK_EVERY == 0
        pilot.steps += 1
        if thinking:
            crowded = look_around(cars, i, pilot, seen, spec, line, guide, length_m)
            pilot.lane_m = choose_lane(cars, i, pilot, seen, spec, guide) if crowded else 0.0
        low, high, limit = bounds(cars, i, pilot, seen, spec, line, guide, length_m)
        _choose_waypoint(car, pilot, waypoints[i, pilot.style], counts[i, pilot.style], guide)
        x, y, speed = _goal(car, spec, pilot, waypoints[i, pilot.style, pilot.target], line, guide, low, high)
        if pilot.doing == Doing.LINE and limit < min(speed, car.forward_ms + 1):
            pilot.doing = Doing.FOLLOW
        car.controls.handbrake = 0.0
        if not _recover(
            Surroundings(cars, i, specs, tiles, index, rule_sets), pilot, seen, line, guide, limit, thinking
        ):
            bearing = abs(bearing_of(car.x, car.y, car.angle, x, y))
            aim(car, spec, x, y, min(speed, limit, SLOW_MS - 1 if bearing > 0.9 else math.inf))
            if limit < 1 and car.speed_ms < 1:
                car.controls.throttle = car.controls.brake = 0.0  # the brake would select reverse


@inline
def _choose_waypoint(car: Record, pilot: Record, waypoints: np.ndarray, count: int, guide: np.ndarray) -> None:
    """As in a trial, except that a waypoint which the car was made to miss is not gone back for."""
    target = next_target(waypoints, count, pilot.target % count, car.x, car.y)
    earliest, latest = guide[car.lap.sample - 4].target, guide[(car.lap.sample + 6) % len(guide)].target
    expected = (target - earliest) % count <= (latest - earliest) % count
    pilot.target = target if expected else max(guide[car.lap.sample].target, 0)


@inline
def _goal(
    car: Record,
    spec: Record,
    pilot: Record,
    waypoint: Record,
    line: np.ndarray,
    guide: np.ndarray,
    low: float,
    high: float,
) -> tuple[float, float, float]:
    """The point to steer at and the speed to hold, traffic ahead apart."""
    genes, sample = pilot.genes, car.lap.sample
    ahead = (sample + int(max(5 + 0.33 * car.speed_ms, 7.5))) % len(line)
    here, soon, goal = guide[sample], guide[(sample + int(2 + 0.2 * car.speed_ms)) % len(line)], guide[ahead]
    astray_m = car.lap.offset_m - here.offset_m
    # A car that finds itself off its line comes back as it would from a lane, and never darts across the road.
    pilot.shift_m = clamp(pilot.shift_m, astray_m - 2.5, astray_m + 2.5) if car.speed_ms > SLOW_MS else pilot.lane_m
    pilot.shift_m += clamp(pilot.lane_m - pilot.shift_m, -genes.swerve_ms * DT, genes.swerve_ms * DT)
    wanted = offset_in_lane(goal, pilot.shift_m, max(pilot.verge_m, abs(astray_m) - 4))
    offset = (low + high) / 2 if low > high else clamp(wanted, low, high)
    offset = clamp(offset, min(goal.low_m - pilot.verge_m, wanted), max(goal.high_m + pilot.verge_m, wanted))

    tyres, air = _grip_left(car, spec)
    pace = pilot.pace * (1 - soon.effort * (1 - math.sqrt(tyres * air)))
    # Waypoints only make the line that they were bred for when the car arrives on it, at about its speed.
    on_line = abs(astray_m) < (LEAVE_M if pilot.on_waypoints else JOIN_M) and abs(offset - goal.offset_m) < 0.1
    up_to_speed = car.forward_ms > (0.82 if pilot.on_waypoints else 0.92) * pace * here.speed_ms
    pilot.on_waypoints = here.target >= 0 and on_line and up_to_speed
    lost = abs(astray_m) > LEAVE_M and abs(offset - goal.offset_m) < 0.1 and (car.off_road or not up_to_speed)
    pushed_over, moved_over = abs(offset - wanted) > 0.2, abs(pilot.lane_m) > 0.5
    pilot.doing = (
        Doing.AVOID
        if pushed_over or (moved_over and pilot.verge_m > 0)
        else Doing.PASS
        if moved_over
        else Doing.RECOVER
        if lost and car.time_s > 8
        else Doing.LINE
    )
    if pilot.on_waypoints:
        as_bred = pilot.pace >= 1 and tyres > PROVEN_GRIP and soon.effort * (1 - air) < 0.02
        cap = max(here.speed_ms, soon.speed_ms) + 2.2 if as_bred else pace * soon.speed_ms + 0.3
        return waypoint.x, waypoint.y, min(waypoint.speed_ms, cap)
    held = min(
        speed_at(soon, soon.offset_m + astray_m, genes), speed_at(soon, soon.offset_m + offset - goal.offset_m, genes)
    )
    speed = min(pace * soon.speed_ms, held * pace / pilot.pace) + 2.2 * (1 - soon.effort) * pilot.pace**8
    at = line[ahead]
    return at.x - at.along_y * offset, at.y + at.along_x * offset, speed


@inline
def _grip_left(car: Record, spec: Record) -> tuple[float, float]:
    """Shares of its grip that a car has after wear and damage, and after losing downforce in a slipstream."""
    tyres = 1.0
    for first in (0, 2):
        left, right = car.wheels[first], car.wheels[first + 1]
        lost = GRIP_LOST_WORN * (left.wear + right.wear) + GRIP_LOST_DAMAGED * (left.damage + right.damage)
        tyres = min(tyres, 1 - lost / 2)
    pressed = 0.5 * AIR_DENSITY * spec.aero.downforce_area_m2 * car.speed_ms**2 / spec.chassis.mass_kg
    return tyres, 1 - car.tow * pressed / (GRAVITY + pressed)


@inline
def _recover(
    around: Surroundings,
    pilot: Record,
    seen: np.ndarray,
    line: np.ndarray,
    guide: np.ndarray,
    limit: float,
    thinking: bool,
) -> bool:
    """Take the controls if the car is stuck, faces the wrong way or has something solid before it."""
    car = around.cars[around.me]
    if car.speed_ms > SLOW_MS + 1:
        pilot.gear, pilot.stuck_s, pilot.waited_s, pilot.barred_s = 0, 0.0, 0.0, 0.0
        return False
    ahead = (car.lap.sample + 14) % len(line)
    at, offset = line[ahead], offset_in_lane(guide[ahead], pilot.lane_m, pilot.verge_m)
    offset *= 0.7 + 0.3 * (pilot.verge_m > 0)  # a racing line shaves the walls
    x, y = at.x - at.along_y * offset, at.y + at.along_x * offset
    bearing = bearing_of(car.x, car.y, car.angle, x, y)
    waiting = pilot.gear != 0 and pilot.waited_s < MOST_WAIT_S and _traffic_coming(around.cars, car, seen)
    pilot.waited_s += DT * waiting
    pilot.barred_s -= DT
    pilot.stuck_s = pilot.stuck_s + DT if car.speed_ms < 0.25 and not waiting else 0.0
    if pilot.stuck_s > (BLOCKED_S if limit < 1 and pilot.gear == 0 else STUCK_S):
        # Whatever holds it is not on the map, so go the other way for a while.
        pilot.gear, pilot.stuck_s, pilot.barred_s = 1 if pilot.gear < 0 else -1, 0.0, 1.1
        pilot.lock, pilot.free_m = 0.0, 2.0
    if thinking and pilot.barred_s <= 0:
        lost = pilot.gear != 0 or abs(bearing) > 1.2 or car.clearance_m < 3 or car.off_road
        lock, needed_m = clamp(bearing + 0.3 * car.controls.steer, -1.0, 1.0), 1.5 + 0.3 * car.speed_ms
        clear = (
            not lost or follow_arc(around, car.x, car.y, car.angle, 1, lock, needed_m, pilot.gear != 0)[0] >= needed_m
        )
        if clear and abs(bearing) < (0.8 if pilot.gear else 1.2) and not waiting:
            pilot.gear = 0
        else:
            pilot.gear = pilot.gear or 1
    if pilot.gear == 0:
        return False
    if thinking:
        plan(around, pilot, x, y)
    pilot.doing = Doing.RECOVER
    manoeuvre(car, around.specs[0], pilot, bearing, waiting)
    return True


@inline
def _traffic_coming(cars: np.ndarray, car: Record, seen: np.ndarray) -> bool:
    """A car that holds still is easy to miss, so a recovery waits while another is about to come by."""
    for j in range(len(seen)):
        sighting = seen[j]
        if sighting.near and sighting.speed_ms > SLOW_MS and -3 < -sighting.gap_m < 2 * sighting.speed_ms:
            return abs(car.lap.offset_m - cars[j].lap.offset_m) < 9
    return False
