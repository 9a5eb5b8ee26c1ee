"""Getting out of trouble by driving: reversing, turning round, and waiting for traffic before doing either."""

import math

import numpy as np

from ai.racecraft.arcs import Surroundings, bearing_of, follow_arc, plan
from ai.racecraft.guide import offset_in_lane
from ai.racecraft.state import Doing
from physics.assists import traction_control
from physics.jit import Record, clamp, inline
from physics.units import DT

SLOW_MS = 8.0
FORWARD_MS, REVERSE_MS = 7.0, 4.5
STUCK_S, BLOCKED_S, MOST_WAIT_S = 1.0, 3.0, 5.0


@inline
def take_over(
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
    _manoeuvre(car, around.specs[0], pilot, bearing, waiting)
    return True


@inline
def _traffic_coming(cars: np.ndarray, car: Record, seen: np.ndarray) -> bool:
    """A car that holds still is easy to miss, so a recovery waits while another is about to come by."""
    for j in range(len(seen)):
        sighting = seen[j]
        if sighting.near and sighting.speed_ms > SLOW_MS and -3 < -sighting.gap_m < 2 * sighting.speed_ms:
            return abs(car.lap.offset_m - cars[j].lap.offset_m) < 9
    return False


@inline
def _manoeuvre(car: Record, spec: Record, pilot: Record, bearing: float, hold: bool) -> None:
    """Work the controls for the planned arc. In reverse the pedals swap jobs."""
    onward_ms = pilot.gear * car.forward_ms
    wanted_ms = 0.0 if hold else min(math.sqrt(7 * pilot.free_m) + 0.5, FORWARD_MS if pilot.gear > 0 else REVERSE_MS)
    go, stop = clamp(wanted_ms - onward_ms, 0.0, 1.0), clamp(onward_ms - wanted_ms - 0.5, 0.0, 1.0)
    controls = car.controls
    controls.steer = pilot.lock if onward_ms > -1 else 0.0
    # Spinning the rear wheels on full lock swings the tail round.
    swinging = (
        abs(pilot.lock) == 1 and abs(car.yaw_rate) < 1.2 and spec.corners[0].drive_share == 0 and abs(bearing) > 1
    )
    controls.throttle = stop if pilot.gear < 0 else go if swinging else traction_control(car, spec, go)
    controls.brake = stop if pilot.gear > 0 else go * (0.8 if car.reversing else 1.0)
