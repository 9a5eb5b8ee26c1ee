"""What the cars around a pilot forbid, whatever lane it has chosen.

A car *alongside* limits where it may steer. A car that it is *following*, or one that is *crossing* its path, limits
its speed. Offsets are in metres to the left of the centre line.
"""

import math
from typing import NamedTuple

from ai.racecraft.expectations import expected_squeeze
from ai.racecraft.genes import GeneValues
from ai.racecraft.guide import Guide, GuideSample, guide_ahead, offset_in_lane, room_beside
from ai.racecraft.state import BESIDE_SHARE, DOOR_MARGIN_M, RIGHT_OF_WAY_M, Pilot, Sighting, Surroundings
from ai.racecraft.watching import GETAWAY_S, is_going_round
from ai.waypoints.steering import FULL_THROTTLE_SHORT_MS
from physics.axes import seen_from
from physics.car.compounds import tyre_share
from physics.car.tyre import GRIP_LOST_WORN
from physics.compiling.jit import choose, clamp, inline, least, most
from physics.compiling.lanes import lane
from physics.records import FRONT_LEFT, Car
from physics.road.laps import wrapped
from tracks.centreline import Sample

CREEP_MS = 1.8
"""Giving way to a car alongside, or going round a stranded one, never slows a pilot below this."""

# Braking.
SURE_BRAKING = 0.55
"""The share of its grip that a pilot counts on when it closes fast. `braking_g` was bred for cars of like speed."""
_DOUBT_SPAN_MS = 8.0  # the gene gives way to `SURE_BRAKING` over this range of closing speed,
_DOUBT_START_SPANS = 0.4  # which begins this many such ranges above zero
_SHORTEST_GAP_SHARE = 0.3  # the inside of a corner shortens a gap to no less than this

# Alongside.
SWERVE_LAG_S = 0.45  # how long a car goes on moving sideways after it stops steering that way
GIVE_WAY_S = 0.6  # the car behind gives way if the sides would touch this soon,
_HARMLESS_SQUEEZE_MS = 1.5  # not counting this much of the speed at which they converge
_OVERLAP_MARGIN_M = 0.8  # cars are alongside with this much between nose and tail,
_OVERLAP_PER_M_ASIDE = 0.4  # and this much more for each metre between their offsets
_CLEAR_OF_PASSED_M = 2.0  # a pilot gets this much further ahead before it moves across a car that it has passed
_BERTH_HORIZON_S = 0.8  # the berth allows for the squeeze that is expected within this time,
_BERTH_PER_M_EXPECTED = 1.2  # multiplied by this
_CLEARLY_BEHIND_M = 1.0
_SQUEEZED_SLOWER_MS = 3.0  # how much slower than the other car a pilot goes when squeezed,
_SHUT_OUT_SLOWER_MS = 1.5  # when there is no room on its side,
_BACKING_OUT_SLOWER_MS = 2.0  # and when it expects there to be none
_BACKING_OUT_GAP_M = 1.0  # from the pilot's nose to the other car's tail, once it has backed out
_PASSING_EAGERNESS = 1.3  # a pilot counts on passing at this many times its line's advantage in speed
_LONGEST_DOOR_S = 2.0  # how far ahead a pilot foresees the room on its side being taken

# Following.
CROWDED_START_S = 15.0  # the extra headway of the start fades over this time
_CORNER_HORIZON_S = 1.8  # a pilot looks this far ahead for a corner,
_FULL_HEADWAY_SLOWING = 0.25  # and leaves all its braking headway if its line loses this share of its speed by then
_SLOWEST_CLOSING_MS = 1.0  # keeps a time to close a gap finite
_PATH_PAST_VERGE_M = 1.0  # a pilot's predicted path may lie this much further off the road than it means to go
_IN_PATH_M = 0.2  # a car that the pilot would miss by less than this is followed,
_CLOSE_PASS_M = 2.0  # and by less than this, passed at a limited speed
_BEHIND_LENGTHS = 0.8  # a car is not behind one beside it until their centres are this many lengths apart
_STRANDED_GAP_M = 4.0  # more gap behind a stranded car, as room to steer round it
_ROUNDING_PER_S, _MOST_CREEP_MS = 1.6, 6.0  # it goes round at this speed for each metre ahead to each metre aside
_BOXED_IN_M = 1.5  # while cars alongside keep a pilot this far from its way round,
_WAITING_GAP_M = 6.0  # it waits this far back
_CATCH_UP_MS = 0.5  # more speed while the gap is longer than it wants
_MOST_DROP_BACK_MS = 4.0  # a pilot that is too near drops back at 1 m/s for each metre, up to this

# Crossing.
CROSSING_S = 2.5  # a closest approach matters if it is this soon,
CROSSING_MISS_M = 4.5  # and this near
_SAME_WAY_COS = 0.6  # a car is crossing if less than this share of its speed is along the pilot's heading,
_CROSSING_MARGIN_MS = 1.0  # by at least this much
_ONCOMING_COS = -0.8
_ONCOMING_MISS_M = 2.6  # an oncoming car that passes this far to one side is no danger
_PASSES_BEHIND_M = 1.0  # nor is a crossing car that passes this far behind the pilot's centre
_STOP_SHORT_M = 2.0

# Racing for a place.
_ATTACKING_GAP_SHARE = 0.4  # of its usual gap, behind a car that has a clear road
_LAST_ROOM_M = 0.9  # a car with the right of way still keeps this much room beside it
_NOSE_INSIDE_M = 7.0  # a car on the inside wins the corner from this far behind, centre to centre
_CONCEDED_BEND = 0.3  # a guide's `bend` above this is a corner
_CONCEDING_SLOWER_MS = 2.5  # a pilot that concedes a corner goes this much slower than the other car,
_LEAST_CONCEDING_SHARE = 0.85  # but with at least this share of its own line's speed


class _Neighbour(NamedTuple):
    """A car near a pilot, measured along and across the road."""

    sample: int
    offset_m: float
    gap_m: float  # between the centres; positive if it is ahead
    aside_m: float  # how far the pilot is to its left
    touching_m: float  # the size of `aside_m` at which they would touch
    level_m: float  # the size of `gap_m` at which they would touch
    speed_ms: float
    closing_ms: float  # how much faster the pilot is
    leftward_ms: float
    braking_ms2: float  # that the pilot counts on, to slow for it
    outbraked_m: float  # how much sooner it could stop than the pilot's car could, from its speed
    stranded: bool


@inline
def closest_approach(car: Car, other: Car, horizon_s: float) -> tuple[float, float]:
    """When, and how near, two cars' centres pass if both keep their velocity."""
    dx, dy = other.x - car.x, other.y - car.y
    vx, vy = other.vx - car.vx, other.vy - car.vy
    time_s = clamp(-(dx * vx + dy * vy) / most(vx * vx + vy * vy, 1e-6), 0.0, horizon_s)
    return time_s, math.sqrt((dx + vx * time_s) ** 2 + (dy + vy * time_s) ** 2)


@inline
def traffic_limits(around: Surroundings, pilot: Pilot) -> tuple[float, float, float]:
    """The lowest and highest offset that cars alongside leave, and the speed not to exceed."""
    seen, guide, line = around.seen, around.guide, around.line
    car = around.cars[around.me]
    genes = pilot.genes
    front = car.wheels[FRONT_LEFT]
    grip_ms2 = car.stopping_ms2 * front.ground.grip * tyre_share(car, front)  # its hardest braking on this ground
    if pilot.minds_grip:
        grip_ms2 *= 1 - GRIP_LOST_WORN * front.wear
    headway_s = _headway_s(car, genes, guide)
    leftward_ms = _leftward_ms(car, line[car.lap.sample])
    low_m, high_m = -math.inf, math.inf
    limit_ms = math.inf
    flat_out_ms = most(car.forward_ms, 0.0) + FULL_THROTTLE_SHORT_MS  # no higher limit changes the pedals
    for j in range(len(seen)):
        other = lane(around.cars, j)
        if j == around.me or not other.active or not pilot.avoids:
            continue
        if _is_crossing(car, other):
            limit_ms = least(limit_ms, _crossing_limit(car, other, SURE_BRAKING * grip_ms2))
        if not seen[j].near:
            continue
        neighbour = _measure(car, other, seen[j], line[other.lap.sample], genes, grip_ms2, around.lap_m)
        if _is_alongside(neighbour, genes):
            on_left = neighbour.aside_m > 0
            squeeze_ms = most(math.copysign(1.0, neighbour.aside_m) * (neighbour.leftward_ms - leftward_ms), 0.0)
            berth_m = _berth_m(neighbour, squeeze_ms, genes, guide)
            if _has_lost_corner(car, neighbour, guide[car.lap.sample]):
                slowest_ms = _LEAST_CONCEDING_SHARE * guide[car.lap.sample].speed_ms
                limit_ms = least(limit_ms, most(neighbour.speed_ms - _CONCEDING_SLOWER_MS, slowest_ms))
            elif _has_right_of_way(neighbour, squeeze_ms, genes):
                continue
            if on_left:
                low_m = most(low_m, neighbour.offset_m + berth_m)
            else:
                high_m = least(high_m, neighbour.offset_m - berth_m)
            door_m = room_beside(guide[neighbour.sample], neighbour.offset_m, on_left) + pilot.verge_m
            limit_ms = least(limit_ms, _alongside_limit(neighbour, squeeze_ms, door_m))
            limit_ms = least(limit_ms, _backing_out_limit(neighbour, door_m, pilot, guide))
        if neighbour.gap_m > 0:
            wanted_m = genes.gap_m + headway_s * car.forward_ms
            if car.time_s > GETAWAY_S and not (neighbour.stranded or seen[j].queuing):
                wanted_m *= _ATTACKING_GAP_SHARE
            if _is_too_far_to_matter(neighbour, wanted_m, least(limit_ms, flat_out_ms)):
                continue
            if is_going_round(car, pilot):  # and so not along its line
                miss_m = abs(neighbour.aside_m) - neighbour.touching_m
            else:
                miss_m = _predicted_miss_m(car, leftward_ms, neighbour, pilot, guide)
            limit_ms = least(limit_ms, _following_limit(neighbour, miss_m, wanted_m, genes))
    is_boxed_in = not low_m - _BOXED_IN_M < pilot.round_m < high_m + _BOXED_IN_M
    if is_boxed_in and 0 < pilot.blocked_m < _WAITING_GAP_M:
        limit_ms = 0.0
    return low_m, high_m, limit_ms


@inline
def _measure(
    car: Car, other: Car, sighting: Sighting, road: Sample, genes: GeneValues, grip_ms2: float, lap_m: float
) -> _Neighbour:
    """`road` is the sample where the other car is."""
    speed_ms = most(other.vx * road.along_x + other.vy * road.along_y, 0.0)
    closing_ms = car.forward_ms - speed_ms
    # The road is shorter on the inside of a corner than along its centre line.
    gap_share = most(1 - road.curvature * (other.lap.offset_m + car.lap.offset_m) / 2, _SHORTEST_GAP_SHARE)
    doubt = clamp(closing_ms * (1 / _DOUBT_SPAN_MS) - _DOUBT_START_SPANS, 0.0, 1.0)
    return _Neighbour(
        sample=other.lap.sample,
        offset_m=other.lap.offset_m,
        gap_m=wrapped(other.lap.station_m - car.lap.station_m, lap_m) * gap_share,
        aside_m=car.lap.offset_m - other.lap.offset_m,
        touching_m=sighting.touching_m,
        level_m=sighting.level_m,
        speed_ms=speed_ms,
        closing_ms=closing_ms,
        leftward_ms=_leftward_ms(other, road),
        braking_ms2=grip_ms2 * (genes.braking_g + (SURE_BRAKING - genes.braking_g) * doubt),
        outbraked_m=most(speed_ms * speed_ms / 2 * (1 / car.stopping_ms2 - 1 / other.stopping_ms2), 0.0),
        stranded=sighting.stranded,
    )


@inline
def _is_alongside(other: _Neighbour, genes: GeneValues) -> bool:
    """Whether the other car is to one side, and level or about to be."""
    converging_ms = most(math.copysign(1.0, other.gap_m) * other.closing_ms, 0.0)
    apart_m = abs(other.aside_m)
    reach_m = other.level_m + _OVERLAP_MARGIN_M + converging_ms * genes.alongside_s + _OVERLAP_PER_M_ASIDE * apart_m
    reach_m += choose(other.gap_m < 0, _CLEAR_OF_PASSED_M, 0.0)
    return abs(other.gap_m) < reach_m and apart_m > BESIDE_SHARE * other.touching_m


@inline
def _has_right_of_way(other: _Neighbour, squeeze_ms: float, genes: GeneValues) -> bool:
    """A pilot has the right of way over a car that is well behind its nose, until the two are about to touch."""
    between_sides_m = abs(other.aside_m) - other.touching_m
    return other.gap_m < -RIGHT_OF_WAY_M and between_sides_m > _LAST_ROOM_M + genes.mirrors * squeeze_ms


@inline
def _has_lost_corner(car: Car, other: _Neighbour, here: GuideSample) -> bool:
    """Whether the pilot has to yield the corner to a car that is alongside on the inside."""
    is_inside = other.aside_m * here.bend < 0 and -_NOSE_INSIDE_M < other.gap_m < other.level_m
    is_cornering = abs(here.bend) > _CONCEDED_BEND
    return is_inside and is_cornering and car.time_s > GETAWAY_S and not other.stranded


@inline
def _berth_m(other: _Neighbour, squeeze_ms: float, genes: GeneValues, guide: Guide) -> float:
    """How far to keep from the centre of a car alongside, when the two converge sideways at `squeeze_ms`."""
    expected_m = expected_squeeze(guide, other.sample, other.aside_m > 0, _BERTH_HORIZON_S * other.speed_ms, genes)
    allowed_s = choose(other.gap_m < -RIGHT_OF_WAY_M, genes.mirrors, SWERVE_LAG_S)
    return other.touching_m + genes.side_room_m + allowed_s * squeeze_ms + _BERTH_PER_M_EXPECTED * expected_m


@inline
def _alongside_limit(other: _Neighbour, squeeze_ms: float, door_m: float) -> float:
    """The car behind gives way if it is squeezed, or if the room on its side, `door_m`, is too little."""
    between_sides_m = abs(other.aside_m) - other.touching_m
    if other.gap_m > 0 and between_sides_m < GIVE_WAY_S * (squeeze_ms - _HARMLESS_SQUEEZE_MS):
        return most(other.speed_ms - _SQUEEZED_SLOWER_MS, CREEP_MS)
    if other.gap_m > _CLEARLY_BEHIND_M and door_m < other.touching_m:
        return most(other.speed_ms - _SHUT_OUT_SLOWER_MS, CREEP_MS)
    return math.inf


@inline
def _backing_out_limit(other: _Neighbour, door_m: float, pilot: Pilot, guide: Guide) -> float:
    """A pilot gives up a pass, while it still can, if it expects the room to be gone before it is through."""
    advantage_ms = pilot.pace * guide[other.sample].speed_ms - other.speed_ms
    passing_ms = max(other.closing_ms, _PASSING_EAGERNESS * advantage_ms, _SLOWEST_CLOSING_MS)
    passing_s = clamp((other.gap_m + other.level_m) / passing_ms, 0.0, _LONGEST_DOOR_S)
    taken_m = expected_squeeze(guide, other.sample, other.aside_m > 0, passing_s * other.speed_ms, pilot.genes)
    will_shut = taken_m > most(door_m - other.touching_m + DOOR_MARGIN_M, 0.0)
    can_back_out = 2 * other.braking_ms2 * other.gap_m > other.closing_ms * other.closing_ms
    if not (will_shut and can_back_out):
        return math.inf
    final_ms = most(other.speed_ms - _BACKING_OUT_SLOWER_MS, CREEP_MS)
    return speed_to_brake_from(final_ms, other.braking_ms2, other.gap_m - other.level_m - _BACKING_OUT_GAP_M)


@inline
def _headway_s(car: Car, genes: GeneValues, guide: Guide) -> float:
    """The time to leave to a car ahead. It is more after the start and before a corner."""
    crowding = most(1 - car.time_s / CROWDED_START_S, 0.0)
    soon = guide_ahead(guide, car.lap.sample, _CORNER_HORIZON_S * car.speed_ms)
    slowing = 1 - soon.speed_ms / guide[car.lap.sample].speed_ms
    cornering = clamp(slowing / _FULL_HEADWAY_SLOWING, 0.0, 1.0)
    return genes.headway_s + genes.start_headway_s * crowding + genes.braking_headway_s * cornering


@inline
def _predicted_miss_m(car: Car, leftward_ms: float, other: _Neighbour, pilot: Pilot, guide: Guide) -> float:
    """The least room between the sides of a car and one ahead, until it catches up. It is negative for a hit.

    The car is expected to keep its distance from its own line, which bends where a straight path would not.
    """
    astray_m = car.lap.offset_m - guide[car.lap.sample].offset_m
    astray_ms = leftward_ms - _line_slope(guide, car.lap.sample) * car.forward_ms
    catching_s = (other.gap_m - other.level_m) / most(other.closing_ms, _SLOWEST_CLOSING_MS)
    aside_now_m = offset_in_lane(guide[other.sample], astray_m, pilot.verge_m + _PATH_PAST_VERGE_M) - other.offset_m
    aside_ms = astray_ms - other.leftward_ms + _line_slope(guide, other.sample) * other.speed_ms
    aside_later_m = aside_now_m + aside_ms * clamp(catching_s, 0.0, pilot.genes.foresight_s)
    if aside_now_m * aside_later_m > 0:  # it stays on one side
        return least(abs(aside_now_m), abs(aside_later_m)) - other.touching_m
    return -other.touching_m


@inline
def _spare_gap_m(other: _Neighbour, wanted_m: float) -> float:
    """How much more gap there is to a car ahead than the pilot wants."""
    return other.gap_m - other.level_m - wanted_m - other.outbraked_m - choose(other.stranded, _STRANDED_GAP_M, 0.0)


@inline
def _is_too_far_to_matter(other: _Neighbour, wanted_m: float, speed_ms: float) -> bool:
    """Whether `_following_limit` would allow this speed, even if the car ahead were in the pilot's path."""
    spare_m = _spare_gap_m(other, wanted_m)
    return (spare_m > 0) & (other.speed_ms * other.speed_ms + 2 * other.braking_ms2 * spare_m > speed_ms * speed_ms)


@inline
def _following_limit(other: _Neighbour, miss_m: float, wanted_m: float, genes: GeneValues) -> float:
    """The speed from which a car can still fall in `wanted_m` behind one in its path, or pass one near it."""
    between_m = other.gap_m - other.level_m
    behind = other.gap_m > _BEHIND_LENGTHS * other.level_m or abs(other.aside_m) < BESIDE_SHARE * other.touching_m
    if miss_m < _IN_PATH_M and behind:
        spare_m = _spare_gap_m(other, wanted_m)
        if spare_m > 0:
            limit_ms = speed_to_brake_from(other.speed_ms, other.braking_ms2, spare_m) + _CATCH_UP_MS
        else:
            limit_ms = other.speed_ms + most(spare_m, -_MOST_DROP_BACK_MS)
        return most(limit_ms, _creep_round_ms(miss_m, between_m, other) if other.stranded else 0.0)
    if miss_m < _CLOSE_PASS_M:
        return speed_to_brake_from(other.speed_ms + genes.passing_ms, other.braking_ms2, between_m)
    return math.inf


@inline
def _creep_round_ms(miss_m: float, between_m: float, other: _Neighbour) -> float:
    """A pilot that is nearly clear of a stranded car, or still has room to get clear, need not crawl."""
    to_move_m = most(-miss_m, _IN_PATH_M)
    return clamp(_ROUNDING_PER_S * most(between_m, 0.0) / to_move_m, CREEP_MS, _MOST_CREEP_MS + other.speed_ms)


@inline
def _is_crossing(car: Car, other: Car) -> bool:
    """Whether another car is moving across a car's heading or against it, wherever it is on the lap."""
    return car.cos * other.vx + car.sin * other.vy < _SAME_WAY_COS * other.speed_ms - _CROSSING_MARGIN_MS


@inline
def _crossing_limit(car: Car, other: Car, braking_ms2: float) -> float:
    """The speed from which a car can stop short of one that crosses its path. The later to arrive slows."""
    time_s, miss_m = closest_approach(car, other, CROSSING_S)
    if miss_m > CROSSING_MISS_M or time_s == 0 or time_s == CROSSING_S:
        return math.inf
    # Where the other car will be then, from this one.
    ahead_m, left_m = seen_from(car, other.x + (other.vx - car.vx) * time_s, other.y + (other.vy - car.vy) * time_s)
    if car.cos * other.vx + car.sin * other.vy < _ONCOMING_COS * other.speed_ms:
        harmless = abs(left_m) > _ONCOMING_MISS_M
    else:
        harmless = ahead_m < -_PASSES_BEHIND_M
    if harmless:
        return math.inf
    mean_length_m = (car.length_m + other.length_m) / 2
    return speed_to_brake_from(0.0, braking_ms2, car.speed_ms * time_s - mean_length_m - _STOP_SHORT_M)


@inline
def speed_to_brake_from(final_ms: float, braking_ms2: float, distance_m: float) -> float:
    """The highest speed that braking brings down to `final_ms` within a distance."""
    return math.sqrt(final_ms * final_ms + 2 * braking_ms2 * most(distance_m, 0.0))


@inline
def _line_slope(guide: Guide, sample: int) -> float:
    """How far the pilot's line moves to the left in a metre."""
    return (guide[sample].offset_m - guide[sample - 2].offset_m) / 2


@inline
def _leftward_ms(car: Car, road: Sample) -> float:
    """How fast a car is moving to the left across the road."""
    return car.vy * road.along_x - car.vx * road.along_y
