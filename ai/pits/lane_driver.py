"""Driving the pit lane and the stop. The same code works the same four controls for players, rivals and bots.

Cars keep to one file. Each takes the furthest box that is free, so none has to pass another.
"""

import math
from enum import IntEnum
from typing import NamedTuple

from ai.pits.route import BRAKING_G, REPAIR_S, SERVICE_S, SPEED_LIMIT_MS, PitRoute, RoutePoint
from ai.racecraft.guide import point_beside
from ai.racecraft.state import Doing, Pilot
from ai.racecraft.traffic import speed_to_brake_from
from ai.waypoints.steering import aim_at
from ai.waypoints.technique import PLAIN
from assets.records import Array, TypedRecord, zeros
from physics.arrays import WorldArrays
from physics.car.compounds import compiled_grip_share, fit_tyres
from physics.car.engine import STANDSTILL_MS
from physics.car.tyre import GRIP_LOST_WORN
from physics.compiling.jit import clamp, inline, kernel, least, most
from physics.compiling.lanes import lane
from physics.compiling.linking import NOWHERE, Address
from physics.records import FRONT_LEFT, REAR_LEFT, Car
from physics.road.laps import wrapped
from physics.units import DT, GRAVITY
from tracks.pit_lane import BOX_M, BOXES

# When this code takes over a car's controls.
_ONWARD_COS = 0.7
_NEAR_PATH_M = 2.5  # on the ramp
_OVERSPEED_SHARE = 1.25  # a car that is this much too fast for the way in could not make it, and is left to its driver
_CATCHING_PLACES = 20  # a car that is behind this first part of the wall is taken in, whether it asked or not
_LOST_M = 5.0  # a car that is knocked this far from the path before the wall has missed the lane
_WALL_NOSE_PLACES = 6

# A pilot's approach.
_APPROACH_M, _APPROACH_S = 30.0, 1.5  # it begins to move over this far out, plus the time to cross the road
_CROSSING_MS = 3.0
_MOST_AIM_ASIDE_M = 3.0
_LAST_CHANCE_M = 12.0  # past the mouth
_SLOWEST_APPROACH_MS = 7.0
_DROPPING_BACK_MS = 4.0
_ABREAST_M = 2.5  # between nose and tail

# Driving.
_STEER_AHEAD_M, _STEER_AHEAD_S = 5.0, 0.33
_BRAKE_AHEAD_S = 0.25  # the pedals take about this long to answer
_IN_PATH_M = 2.4
_RUNNING_WIDE_M, _EASING_MS = 1.5, 1.0  # a car that is this far short of the way in asks for this much less speed
_GAP_M, _HEADWAY_S = 0.6, 0.3
_MERGING_M = 4.0  # more gap behind a car that has yet to join the file
_WATCHED_M = 150.0
_AT_BOX_M, _NEAR_BOX_M = 0.6, 3.0
_BOX_IS_SETTLED_M = 35.0  # this near to its box, a car no longer changes to a further one
_MOVING_MS = 2.0


class PitStage(IntEnum):
    RACING = 0
    COMING_IN = 1
    STOPPED = 2
    LEAVING = 3


class Visit(TypedRecord):
    """One car's dealings with the pits."""

    is_called: bool  # it means to stop
    is_steered_in: bool  # a pilot takes it to the strip; a player steers there
    tyres: int  # the compound that it will be given
    stage: int
    box: int
    service_s: float  # how much longer it has to stand
    stuck_s: float
    stops: int


class PitArrays(NamedTuple):
    """A race's pits as kernels see them."""

    visits: Array[Visit]  # one for each car, or none in a race without stops
    route: Array[PitRoute]  # an array of one
    points: Array[RoutePoint]
    drive: Address = NOWHERE  # of `drive_pit_lane`


def closed_pits() -> PitArrays:
    return PitArrays(zeros(Visit, 0), zeros(PitRoute, 1), zeros(RoutePoint, 0))


@kernel
def drive_pit_lane(world: WorldArrays, pilots: Array[Pilot], pits: PitArrays) -> None:
    """Take in the cars that are at the lane's entrance, and set the controls of those in it."""
    route = pits.route[0]
    for i in range(len(pits.visits)):
        car, visit, pilot = lane(world.cars, i), pits.visits[i], pilots[i]
        place = _place_of(car, world, route)
        if visit.stage == PitStage.RACING and car.active and _is_entering(car, visit, world, pits, place):
            visit.stage = PitStage.COMING_IN
            visit.box = BOXES - 1
            visit.service_s = SERVICE_S
        elif visit.stage != PitStage.RACING and _has_left(car, visit, pits, place):
            visit.stage = PitStage.RACING
        car.lap.pitting = visit.stage != PitStage.RACING
        car.lap.behind_pit_wall = car.lap.pitting and route.entry <= place <= route.exit
        if car.lap.pitting:
            pilot.pit_side = 0.0
            _drive(world, pilots, pits, i, place)
        elif visit.is_called and visit.is_steered_in:
            _approach(world, pilots, pits, i, place)
        else:
            pilot.pit_side = 0.0


@inline
def _place_of(car: Car, world: WorldArrays, route: PitRoute) -> float:
    samples = len(world.line)
    return (car.lap.station_m * (samples / world.rules[0].length_m) - route.first_sample) % samples


@inline
def _places_until(wanted: int, place: float, pits: PitArrays) -> float:
    """How many places it is to the `wanted` one. It is negative from there until the lane's end."""
    return wanted - place + (len(pits.points) if place > pits.route[0].end else 0)


@inline
def _point_at(pits: PitArrays, place: float) -> RoutePoint:
    return pits.points[int(place + 0.5) % len(pits.points)]


@inline
def _is_entering(car: Car, visit: Visit, world: WorldArrays, pits: PitArrays, place: float) -> bool:
    route, point, road = pits.route[0], _point_at(pits, place), world.line[car.lap.sample]
    out_m = route.side * car.lap.offset_m
    if place >= route.entry:
        is_onward = car.vx * road.along_x + car.vy * road.along_y > 0
        return place < route.entry + _CATCHING_PLACES and out_m > point.wall_m and is_onward
    is_on_the_way = out_m > point.strip_m and abs(out_m - point.path_m) < _NEAR_PATH_M
    is_straight = car.cos * road.along_x + car.sin * road.along_y > _ONWARD_COS
    can_make_it = car.speed_ms < _OVERSPEED_SHARE * _route_speed_ms(car, pits, place)
    return visit.is_called and is_on_the_way and is_straight and can_make_it


@inline
def _has_left(car: Car, visit: Visit, pits: PitArrays, place: float) -> bool:
    """Whether a car is back on the road: after its stop, or because it missed the lane or changed its mind."""
    route, point = pits.route[0], _point_at(pits, place)
    if place >= route.end or not car.active:
        return True
    if visit.stage != PitStage.COMING_IN:
        return False
    out_m = route.side * car.lap.offset_m
    if place < route.entry - _WALL_NOSE_PLACES:
        return abs(out_m - point.path_m) > _LOST_M or (place < route.mouth and not visit.is_called)
    return out_m < point.wall_m


@inline
def _grip_g(car: Car, point: RoutePoint) -> float:
    """The grip in g that a car's tyres would have on tarmac, with their present wear and water."""
    wear = most(car.wheels[FRONT_LEFT].wear, car.wheels[REAR_LEFT].wear)
    share = compiled_grip_share(car.compound, car.water, most(point.wet_loss, 0.3)) * (1 - GRIP_LOST_WORN * wear)
    return car.stopping_ms2 / GRAVITY * share


@inline
def _braking_ms2(car: Car, point: RoutePoint) -> float:
    return BRAKING_G * GRAVITY * point.grip * _grip_g(car, point)


@inline
def _speed_to_reach(final_ms: float, car: Car, point: RoutePoint, distance_m: float) -> float:
    """The speed to ask for now, so as to have slowed to `final_ms` within a distance."""
    return speed_to_brake_from(final_ms, _braking_ms2(car, point), distance_m - _BRAKE_AHEAD_S * car.speed_ms)


@inline
def _route_speed_ms(car: Car, pits: PitArrays, place: float) -> float:
    """The speed that the bends and the speed limit allow."""
    route, point = pits.route[0], _point_at(pits, place)
    bends_ms = _point_at(pits, place + _BRAKE_AHEAD_S * car.speed_ms).speed_ms * math.sqrt(_grip_g(car, point))
    if route.exit < place <= route.end:
        return bends_ms
    return least(bends_ms, _speed_to_reach(SPEED_LIMIT_MS, car, point, _places_until(route.entry, place, pits)))


@inline
def _approach(world: WorldArrays, pilots: Array[Pilot], pits: PitArrays, i: int, place: float) -> None:
    """Have a pilot move over to the strip, and slow down in time. It drops behind any car that is in its way."""
    car, pilot, route = lane(world.cars, i), pilots[i], pits.route[0]
    left_m = _places_until(route.mouth, place, pits) + _LAST_CHANCE_M
    if left_m < 0:
        pilot.pit_side = 0.0
        return
    point, out_m = _point_at(pits, place), route.side * car.lap.offset_m
    across_s = most(point.strip_m - out_m, 0.0) / _CROSSING_MS
    speed_ms = _route_speed_ms(car, pits, place)
    if not pilot.pit_side:
        if car.speed_ms < speed_ms and left_m > _APPROACH_M + car.speed_ms * (_APPROACH_S + across_s):
            return
        pilot.pit_side, pilot.pit_offset_m = route.side, car.lap.offset_m
    aim_m = least(route.side * pilot.pit_offset_m + _CROSSING_MS * DT, point.path_m)
    pilot.pit_offset_m = route.side * clamp(aim_m, out_m - _MOST_AIM_ASIDE_M, out_m + _MOST_AIM_ASIDE_M)
    edge_ms = _point_at(pits, place + _BRAKE_AHEAD_S * car.speed_ms).edge_ms
    speed_ms = min(speed_ms, edge_ms * math.sqrt(_grip_g(car, point)), _following_ms(world, pilots, pits, i, place))
    if across_s > 0:
        speed_ms = least(speed_ms, most(left_m / (across_s + _APPROACH_S), _SLOWEST_APPROACH_MS))
        for j in range(len(pits.visits)):
            other = lane(world.cars, j)
            gap_m = wrapped(other.lap.station_m - car.lap.station_m, world.rules[0].length_m)
            is_between = route.side * (other.lap.offset_m - car.lap.offset_m) > 1
            is_racing = other.active and not (other.lap.pitting or pilots[j].pit_side)
            if is_racing and is_between and abs(gap_m) < car.length_m + _ABREAST_M:
                speed_ms = least(speed_ms, most(other.speed_ms - _DROPPING_BACK_MS, _MOVING_MS))
    pilot.pit_speed_ms = speed_ms


@inline
def _drive(world: WorldArrays, pilots: Array[Pilot], pits: PitArrays, i: int, place: float) -> None:
    car, pilot, visit, route = lane(world.cars, i), pilots[i], pits.visits[i], pits.route[0]
    speed_ms = least(_route_speed_ms(car, pits, place), _following_ms(world, pilots, pits, i, place))
    if visit.stage == PitStage.COMING_IN:
        if _point_at(pits, place).path_m - route.side * car.lap.offset_m > _RUNNING_WIDE_M:
            speed_ms = least(speed_ms, most(car.speed_ms - _EASING_MS, _SLOWEST_APPROACH_MS))
        _choose_box(world, pits, i, place)
        speed_ms = least(speed_ms, _pull_up(car, visit, pits, place))
    if visit.stage == PitStage.STOPPED:
        speed_ms = 0.0
        _serve(car, visit)
    visit.stuck_s = visit.stuck_s + DT if speed_ms > _MOVING_MS > car.forward_ms else 0.0

    ahead = int(place + _STEER_AHEAD_M + _STEER_AHEAD_S * car.speed_ms)
    road = world.line[(route.first_sample + ahead) % len(world.line)]
    pilot.aim_x, pilot.aim_y = point_beside(road, route.side * _point_at(pits, ahead).path_m)
    pilot.doing = Doing.PIT
    pilot.on_waypoints = False
    aim_at(car, world.specs[car.model], pilot.aim_x, pilot.aim_y, speed_ms, PLAIN)
    car.controls.handbrake = 0.0
    if speed_ms < 1 and not car.reversing:
        car.controls.throttle = 0.0
        car.controls.brake = 1.0 if car.forward_ms > 0.9 * STANDSTILL_MS else 0.0  # at rest, it would select reverse


@inline
def _following_ms(world: WorldArrays, pilots: Array[Pilot], pits: PitArrays, i: int, place: float) -> float:
    """The speed from which a car can still fall in behind every car that is in its path, or making for it."""
    car, route, point = lane(world.cars, i), pits.route[0], _point_at(pits, place)
    speed_ms = math.inf
    for j in range(len(pits.visits)):
        other = lane(world.cars, j)
        gap_m = wrapped(other.lap.station_m - car.lap.station_m, world.rules[0].length_m)
        is_in_path = abs(route.side * other.lap.offset_m - _point_at(pits, place + gap_m).path_m) < _IN_PATH_M
        if other.active and 0 < gap_m < _WATCHED_M and (is_in_path or pilots[j].pit_side != 0):
            if gap_m < 2 * BOX_M and car.lap.behind_pit_wall:  # on a bend, the lane is longer or shorter than the road
                gap_m = math.hypot(other.x - car.x, other.y - car.y)
            other_ms = most(other.forward_ms, 0.0)
            spare_m = gap_m - (car.length_m + other.length_m) / 2 - _GAP_M - _HEADWAY_S * other_ms
            if not other.lap.pitting:
                spare_m -= _MERGING_M
            speed_ms = least(speed_ms, most(_speed_to_reach(other_ms, car, point, spare_m) + least(spare_m, 0.0), 0.0))
    return speed_ms


@inline
def _to_box_m(visit: Visit, route: PitRoute, place: float) -> float:
    return route.first_box + BOX_M * visit.box - place


@inline
def _choose_box(world: WorldArrays, pits: PitArrays, i: int, place: float) -> None:
    """Choose the furthest box that lies behind the boxes of all the cars ahead that are still to be served."""
    visit, route = pits.visits[i], pits.route[0]
    box = BOXES - 1
    for j in range(len(pits.visits)):
        other = pits.visits[j]
        is_to_be_served = other.stage == PitStage.COMING_IN or other.stage == PitStage.STOPPED
        if is_to_be_served and _place_of(lane(world.cars, j), world, route) > place:
            box = min(box, max(other.box - 1, 0))
    if box < visit.box or _to_box_m(visit, route, place) > _BOX_IS_SETTLED_M:
        visit.box = box


@inline
def _pull_up(car: Car, visit: Visit, pits: PitArrays, place: float) -> float:
    """The speed for stopping in its box. Whatever a car gains by entering too fast is added to its stop."""
    route = pits.route[0]
    if place > route.entry:
        visit.service_s += most(car.speed_ms / SPEED_LIMIT_MS - 1, 0.0) * DT
    left_m = _to_box_m(visit, route, place)
    if left_m < _NEAR_BOX_M and car.speed_ms < STANDSTILL_MS:
        visit.stage = PitStage.STOPPED
        visit.service_s += REPAIR_S * car.damage
    return _speed_to_reach(0.0, car, _point_at(pits, place), left_m) if left_m > _AT_BOX_M else 0.0


@inline
def _serve(car: Car, visit: Visit) -> None:
    visit.service_s -= DT
    if visit.service_s <= 0:
        fit_tyres(car, visit.tyres)
        car.damage = 0.0
        visit.stops += 1
        visit.is_called = False
        visit.stage = PitStage.LEAVING
