"""Defending a place: one move to the inside before a corner, and only while the attacker is wholly behind.

The inside is the slower way round, so a defence that goes on gives a quicker car its chance.
"""

import math

from ai.racecraft.guide import room_beside
from ai.racecraft.state import Pilot, Surroundings
from ai.racecraft.watching import GETAWAY_S
from physics.compiling.jit import inline

COVER_M = 3.5
"""How far a defending car moves towards the inside."""
COVER_S, BETWEEN_MOVES_S = 5.0, 10.0
"""How long a defending car stays on the inside, and how long until it may defend again."""
_THREAT_M = 9.0  # from the defender's tail to the attacker's nose, at most
_FAIR_S = 1.2  # the attacker must be further than this from drawing level,
_FAIR_M = 1.5  # with this much to spare
_KEEPING_UP = 0.98  # a car behind is a threat only if its `form` is above this
_SAME_LAP_M = 100.0
_LEAST_BEND, _MOST_EFFORT = 0.5, 0.5  # a corner is coming, but has not begun


@inline
def cover_lane(around: Surroundings, pilot: Pilot) -> float:
    """The lane that a pilot should defend in, or 0. Ask only if the pilot has no other reason to leave its line."""
    car = around.cars[around.me]
    here = around.guide[car.lap.sample]
    since_s = car.time_s - pilot.covered_s
    if pilot.covered_s > 0 and since_s < BETWEEN_MOVES_S:
        return pilot.cover_m if since_s < COVER_S else 0.0
    has_room = room_beside(here, car.lap.offset_m, here.bend > 0) > COVER_M
    if car.time_s < GETAWAY_S or abs(here.bend) < _LEAST_BEND or here.effort > _MOST_EFFORT or not has_room:
        return 0.0
    is_attacked = False
    for j in range(len(around.seen)):
        sighting = around.seen[j]
        if not sighting.near or sighting.gap_m > sighting.level_m:
            continue
        behind_m = -sighting.gap_m - sighting.level_m
        if behind_m < _FAIR_M + _FAIR_S * max(sighting.speed_ms - car.forward_ms, 0.0):
            return 0.0
        is_for_position = abs(around.cars[j].lap.distance_m - car.lap.distance_m) < _SAME_LAP_M
        is_attacked |= is_for_position and behind_m < _THREAT_M and sighting.form > _KEEPING_UP
    if not is_attacked or around.seen[around.me].queuing:
        return 0.0
    pilot.covered_s = car.time_s
    pilot.cover_m = math.copysign(COVER_M, here.bend)
    return pilot.cover_m
