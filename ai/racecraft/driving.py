"""One step of every pilot: its line, the lane that it has chosen, what traffic forbids, and recovery."""

import math

import numpy as np

from ai.driver import aim, next_target
from ai.racecraft.arcs import Surroundings, bearing_of
from ai.racecraft.guide import offset_in_lane, speed_share
from ai.racecraft.lanes import GETAWAY_S, choose_lane, look_around
from ai.racecraft.recovery import SLOW_MS, take_over
from ai.racecraft.state import THINK_EVERY, Doing
from ai.racecraft.traffic import bounds
from physics.jit import Record, clamp, inline, kernel
from physics.tyre import GRIP_LOST_DAMAGED, GRIP_LOST_WORN
from physics.units import AIR_DENSITY, DT, GRAVITY

JOIN_M, LEAVE_M = 0.7, 1.8
"""How near to its line a pilot takes up its waypoints, and how far from it it gives them up."""
PROVEN_GRIP = 0.86
"""A genome's own speeds were bred for tyres that keep about this much of their grip."""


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
        around = Surroundings(cars, i, specs, tiles, index, rule_sets)
        if not take_over(around, pilot, seen, line, guide, limit, thinking):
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
    lowest = min(goal.low_m - pilot.verge_m, max(goal.low_m - pilot.escape_m, goal.lowest_m), wanted)
    highest = max(goal.high_m + pilot.verge_m, min(goal.high_m + pilot.escape_m, goal.highest_m), wanted)
    offset = clamp(offset, lowest, highest)

    tyres, air = _grip_left(car, spec)
    pace = pilot.pace * (1 - soon.effort * (1 - math.sqrt(tyres * air)))
    # Waypoints only make the line that they were bred for when the car arrives on it, at about its speed.
    # A slower car does not slide, and would turn into the apex.
    undisturbed = abs(offset - wanted) < 0.1 and abs(pilot.shift_m) < 0.1
    leeway_m = clamp(car.clearance_m / 2, JOIN_M / 2, LEAVE_M)
    on_line = undisturbed and abs(astray_m) < (leeway_m if pilot.on_waypoints else min(JOIN_M, 0.6 * leeway_m))
    up_to_speed = car.forward_ms > (0.9 if pilot.on_waypoints else 0.96) * here.speed_ms
    pilot.on_waypoints = here.target >= 0 and on_line and up_to_speed
    if abs(offset - wanted) > 0.2:
        pilot.doing = Doing.AVOID
    elif abs(pilot.lane_m) > 0.5:
        pilot.doing = Doing.AVOID if pilot.verge_m > 0 else Doing.PASS
    else:
        lost = abs(astray_m) > LEAVE_M and (car.off_road or car.speed_ms < 0.6 * pace * here.speed_ms)
        pilot.doing = Doing.RECOVER if lost and car.time_s > GETAWAY_S else Doing.LINE
    if pilot.on_waypoints:
        sound = tyres > PROVEN_GRIP and car.damage < 0.02 and soon.effort * (1 - air) < 0.01
        too_fast = soon.effort > 0.3 and car.forward_ms > 1.025 * here.speed_ms + 0.3
        as_bred = pilot.pace >= 1 and sound and not too_fast
        cap = max(here.speed_ms, soon.speed_ms) + 2.2 if as_bred else pace * soon.speed_ms
        return waypoint.x, waypoint.y, min(waypoint.speed_ms, cap)
    share = min(speed_share(soon, astray_m, genes), speed_share(soon, pilot.shift_m + offset - wanted, genes))
    towed_ms = 2.2 * (1 - soon.effort) if pilot.pace >= 1 and share > 0.99 else 0.3
    speed = soon.speed_ms * pace * min(share / pilot.pace, 1.0) + towed_ms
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
