"""Choosing where across the road to be: every lane is scored, with weights that evolve, and the best is taken.

A lane is a distance to the left of the pilot's own line. Its score is in points: the percentage of the line's speed
that the pilot could keep there, plus its preferences.
"""

import math
from typing import NamedTuple

import numpy as np

from ai.racecraft.expectations import expected_slowing, expected_squeeze
from ai.racecraft.genes import GeneValues
from ai.racecraft.guide import Guide, GuideSample, guide_ahead, offset_in_lane, room_beside, speed_share
from ai.racecraft.state import (
    BESIDE_SHARE,
    DOOR_MARGIN_M,
    RIGHT_OF_WAY_M,
    THINK_EVERY,
    LaneScore,
    Pilot,
    Sighting,
    Surroundings,
)
from assets.records import Array, typed
from physics.compiling.jit import choose, clamp, inline, least, most
from physics.compiling.lanes import allocate, lane, over_lanes
from physics.records import Car
from physics.road.laps import wrapped
from physics.units import DT
from tracks.centreline import Sample

# Watching other cars.
WATCH_M = 25.0  # a pilot looks this far along the road,
WATCH_S = 3.0  # and as much further as a gap could close in this time
JUDGING_PACE_S = 0.8  # another car's pace is smoothed over this time,
_MOST_PACE_LAG = 0.15  # but never put more than this above its present pace, so that a sudden stop is seen at once
_JUDGING_FORM_S = 8.0  # its form is smoothed over this time,
_MOST_FORM = 0.2  # and a pace counts as no further than this from 1
_QUEUE_FROM_M, _QUEUE_TO_M = 3.0, 16.0  # a car is queuing if another is between these distances ahead of it
_STANDING_MS = 0.5
GETAWAY_S = 8.0  # for this long after the start every car is slow, so pace is judged against the pilot's own speed,
_GETAWAY_BIAS_MS = 3.0  # with this added to both speeds, since both begin at zero
STOPPED_MS = 2.0  # a slower car is stranded,
_CRAWLING_MS = 3.0  # and one that is slower than this is in the way
_REACTION_S, _PULLING_AWAY_MS2 = 0.7, 1.0  # but not while it is leaving the grid at least this briskly
_GOING_ROUND_MS = 10.0  # a faster pilot passes a crawling car in a lane, and does not steer round it
_LEAST_BLOCKED_M = 0.1
_ROUND_ROOM_M = 0.7  # between the sides, when steering round a crawling car
_BROADSIDE_SHARE = 0.6  # a car across the road is wider by this share of its length less its width

# Leaving the road.
VERGE_M = 2.5  # how far off the road a pilot will go to get round a stranded car,
_STRANDED_AHEAD_M = 40.0  # once it is this near,
_BARRIER_ROOM_M = 1.0  # keeping this far from the barrier
ESCAPE_M = 1.1  # how far off the road it goes when squeezed; more would count as cutting
ESCAPE_KEPT = 0.97  # the share of `escape_m` that is kept at each `look_around`
_ESCAPE_OVERLAP_M = 1.0  # a car can squeeze the pilot with up to this much between nose and tail
_ESCAPE_PER_M_EXPECTED = 2.0  # the pilot leaves the road by no more than this many times the expected squeeze

# Scoring a lane.
LANE_M = 0.4  # between the lanes that are scored
LANES_EACH_SIDE = 22
_LANES = 2 * LANES_EACH_SIDE + 1
_FULL_SPEED_POINTS = 100
_LOOKS = 3  # a lane is judged at this many places ahead:
_FIRST_LOOK_S = 0.3
_BETWEEN_LOOKS_S = 0.6
_SLOWEST_LOOK_MS = 8.0  # a slower car looks as far ahead as it would at this speed
_POINTS_PER_M_OF_LANE = 0.1  # breaks the tie between lanes that the road's edge makes the same
_POINTS_PER_M_OFF_ROAD = 6.0
_POINTS_TO_PULL_OUT = 6.0  # what a lane must gain to be worth leaving its waypoints for,
_POINTS_TO_STAY_OUT = 4.0  # and to be worth staying in
_FULL_COMMITMENT_M = 2.0  # changing sides costs no more once it has moved over this far

# Scoring a lane against a car that is level.
_LEVEL_OVERLAP_M = 0.5  # cars are level with up to this much between nose and tail
_CHOSEN_SIDE_SHARE = 0.6  # of `touching_m`: with less between their offsets, the pilot is on neither side
_MOST_INTRUSION_M = 3.0
_POINTS_PER_M_INTRUDED = 20.0

# Scoring a lane against a car ahead.
_OFF_ROAD_M = 3.0  # the furthest off the road that the car is predicted to be
_RACING_PACE = 0.85  # a car with more pace than this is being raced, and not just got round
_FORM_SHARE = 0.4  # such a car is judged this much by its form, and the rest by its pace,
_POINTS_FOR_QUEUING = 6.0  # and is not worth passing while it is only held up itself
_SLOWEST_PASSING_MS = 2.0
_SHORTEST_PASS_S = 1.0
LONGEST_PASS_S = 2.2
_BLOCKED_OVERLAP_M = 0.2  # a lane is wholly blocked if the sides would overlap by this much


class _CarAhead(NamedTuple):
    """What a pilot foresees of a car ahead, which is the same for every lane."""

    later_m: float  # its offset in a second
    left_m: float  # the room that it will leave for a pass on each side
    right_m: float
    behind_points: float  # for the speed of staying behind it


@inline
def look_around(around: Surroundings, pilot: Pilot) -> bool:
    """Bring the sightings up to date, and how far off the road the pilot will go. True if any car is near."""
    me, seen, guide = around.me, around.seen, around.guide
    car = around.cars[me]
    anyone_near = False
    pilot.verge_m = pilot.blocked_m = 0.0
    pilot.escape_m *= ESCAPE_KEPT
    for j in range(len(seen)):
        other = lane(around.cars, j)
        sighting = seen[j]
        road = around.line[other.lap.sample]
        _sight(sighting, car, other, road, around.lap_m)
        _judge_pace(sighting, car, pilot.pace * guide[other.lap.sample].speed_ms)
        is_on_track = other.active and not other.lap.behind_pit_wall
        sighting.near = j != me and is_on_track and pilot.avoids and _is_in_range(car, other, sighting.gap_m)
        if not sighting.near:
            continue
        anyone_near = True
        if abs(sighting.gap_m) < sighting.level_m + _ESCAPE_OVERLAP_M:
            _make_room_to_escape(pilot, sighting, guide)
        between_m = most(sighting.gap_m - sighting.level_m, _LEAST_BLOCKED_M)
        if _is_in_the_way(car, sighting) and not 0 < pilot.blocked_m < between_m:
            pilot.blocked_m = between_m
            pilot.round_m = _way_round_m(sighting, guide)
        if sighting.stranded and -sighting.level_m < sighting.gap_m < _STRANDED_AHEAD_M:
            pilot.verge_m = clamp(least(road.left_m, road.right_m) - _BARRIER_ROOM_M, 0.0, VERGE_M)
    for j in range(len(seen)):
        seen[j].queuing = (seen[j].near or j == me) and _is_queuing(seen, j)
    return anyone_near


@inline
def _sight(sighting: Sighting, car: Car, other: Car, road: Sample, lap_m: float) -> None:
    """`road` is the sample where the other car is."""
    broadside = abs(other.sin * road.along_x - other.cos * road.along_y)
    sighting.sample, sighting.offset_m = other.lap.sample, other.lap.offset_m
    sighting.aside_m = car.lap.offset_m - other.lap.offset_m
    sighting.gap_m = wrapped(other.lap.station_m - car.lap.station_m, lap_m)
    sighting.speed_ms = other.vx * road.along_x + other.vy * road.along_y
    sighting.level_m = (car.length_m + other.length_m) / 2
    mean_width_m = (car.width_m + other.width_m) / 2
    sighting.touching_m = mean_width_m + (other.length_m - other.width_m) * _BROADSIDE_SHARE * broadside
    sighting.stranded = sighting.speed_ms < least(STOPPED_MS, _off_the_grid_ms(car))


@inline
def _off_the_grid_ms(car: Car) -> float:
    """The least speed that any car should have by now."""
    return _PULLING_AWAY_MS2 * (car.time_s - _REACTION_S)


@inline
def _judge_pace(sighting: Sighting, car: Car, own_ms: float) -> None:
    """`own_ms` is the speed that the pilot would have where the other car is."""
    if car.time_s < GETAWAY_S:
        pace = (sighting.speed_ms + _GETAWAY_BIAS_MS) / (car.speed_ms + _GETAWAY_BIAS_MS)
    else:
        pace = most(sighting.speed_ms, 0.0) / own_ms
    smoothed = sighting.pace + (pace - sighting.pace) * (THINK_EVERY * DT / JUDGING_PACE_S)
    sighting.pace = least(smoothed, pace + _MOST_PACE_LAG)
    form = clamp(pace, 1 - _MOST_FORM, 1 + _MOST_FORM)
    sighting.form += (form - sighting.form) * (THINK_EVERY * DT / _JUDGING_FORM_S)


@inline
def _is_in_range(car: Car, other: Car, gap_m: float) -> bool:
    """A car ahead could stop dead, but one behind closes only by the difference in speed."""
    closing_ms = car.speed_ms if gap_m > 0 else other.speed_ms - car.speed_ms
    return abs(gap_m) < WATCH_M + WATCH_S * most(closing_ms, 0.0)


@inline
def _is_in_the_way(car: Car, sighting: Sighting) -> bool:
    is_crawling = sighting.speed_ms < least(_CRAWLING_MS, _off_the_grid_ms(car))
    is_in_path = abs(sighting.aside_m) < sighting.touching_m + 2 * _ROUND_ROOM_M
    return is_crawling and is_in_path and not sighting.queuing and 0 < sighting.gap_m < WATCH_M


@inline
def is_going_round(car: Car, pilot: Pilot) -> bool:
    return pilot.blocked_m > 0 and car.speed_ms < _GOING_ROUND_MS


@inline
def _way_round_m(sighting: Sighting, guide: Guide) -> float:
    """The offset for going round a crawling car: on the present side if there is room. A lane would swing about."""
    at = guide[sighting.sample]
    berth_m = sighting.touching_m + _ROUND_ROOM_M
    left_m, right_m = sighting.offset_m + berth_m, sighting.offset_m - berth_m
    left_spare_m, right_spare_m = at.highest_m - left_m, right_m - at.lowest_m
    goes_left = sighting.aside_m > 0 if least(left_spare_m, right_spare_m) > 0 else left_spare_m > right_spare_m
    return clamp(left_m if goes_left else right_m, at.lowest_m, at.highest_m)


@inline
def _make_room_to_escape(pilot: Pilot, sighting: Sighting, guide: Guide) -> None:
    """Allow as much of the verge as the pilot will need if a car alongside moves over as expected."""
    on_left = sighting.aside_m > 0
    if abs(sighting.aside_m) > BESIDE_SHARE * sighting.touching_m:
        taken_m = expected_squeeze(guide, sighting.sample, on_left, sighting.speed_ms, pilot.genes)  # in a second
        room_m = room_beside(guide[sighting.sample], sighting.offset_m, on_left)
        short_m = sighting.touching_m + DOOR_MARGIN_M + taken_m - room_m
        pilot.escape_m = most(pilot.escape_m, min(short_m, _ESCAPE_PER_M_EXPECTED * taken_m, ESCAPE_M))


def new_lanes() -> Array[LaneScore]:
    """From right to left. The last few only fill a vector instruction, and are never chosen."""
    lanes = typed(LaneScore, allocate(LaneScore.dtype, _LANES, padded=True)[0])
    lanes["lane_m"] = (np.arange(len(lanes)) - LANES_EACH_SIDE) * LANE_M
    return lanes


@inline
def choose_lane(car: Car, pilot: Pilot, seen: Array[Sighting], guide: Guide, lanes: Array[LaneScore]) -> float:
    """The lane with the best score."""
    _score_for_habit(lanes, pilot)
    speed_ms = most(car.speed_ms, _SLOWEST_LOOK_MS)
    for look in range(_LOOKS):
        at = guide_ahead(guide, car.lap.sample, (_FIRST_LOOK_S + _BETWEEN_LOOKS_S * look) * speed_ms)
        _score_if_empty(lanes, pilot, at)

    nearest_m = math.inf
    for j in range(len(seen)):
        sighting = seen[j]
        if not sighting.near:
            continue
        there = guide[sighting.sample]
        if _is_level(sighting):
            if _must_leave_room(sighting):
                _score_for_intruding(lanes, pilot, sighting, there)
        elif sighting.gap_m >= 0:
            behind_points = _points_behind(car, sighting, pilot.genes, guide)
            if behind_points < _FULL_SPEED_POINTS:  # it would hold the pilot up
                later = guide_ahead(guide, sighting.sample, most(sighting.speed_ms, 0.0))
                ahead = _foresee(car, pilot, sighting, guide, later, behind_points)
                _score_for_blocking(lanes, pilot, sighting, there, later, ahead, sighting.gap_m < nearest_m)
                nearest_m = least(nearest_m, sighting.gap_m)

    here = guide[car.lap.sample]
    best_m = 0.0
    best_score = -math.inf
    for number in range(_LANES):
        each = lane(lanes, number)
        score = each.speed_points + each.preference + each.side_preference
        is_better = (score > best_score) & (abs(each.lane_m) <= here.high_m - here.low_m + pilot.verge_m)
        best_m = choose(is_better, each.lane_m, best_m)
        best_score = choose(is_better, score, best_score)
    return best_m


@over_lanes
def _score_for_habit(score: LaneScore, pilot: Pilot) -> None:
    """Begin with the pilot's liking for its line, and for the side that it is on."""
    lane_m = score.lane_m
    leaving_points = choose(pilot.lane_m == 0, _POINTS_TO_PULL_OUT, _POINTS_TO_STAY_OUT)
    changes_sides = lane_m * pilot.shift_m < 0
    commitment = pilot.genes.commitment * least(abs(pilot.shift_m), _FULL_COMMITMENT_M)
    cost = choose(lane_m != 0, leaving_points, 0.0) + choose(changes_sides, commitment, 0.0)
    score.preference = -_POINTS_PER_M_OF_LANE * abs(lane_m) - cost
    score.free_points = score.side_preference = 0.0


@over_lanes
def _score_if_empty(score: LaneScore, pilot: Pilot, at: GuideSample) -> None:
    """Add one of the places ahead to a lane's points for speed and the pilot's preference, with no other car there."""
    offset_m = offset_in_lane(at, score.lane_m, pilot.verge_m)
    share = least(speed_share(at, score.lane_m, pilot.genes) * (1 / pilot.pace), 1.0)
    score.free_points += share * (_FULL_SPEED_POINTS / _LOOKS)
    score.speed_points = score.free_points
    astray_m = abs(offset_m - at.offset_m)
    off_road_m = abs(offset_m - clamp(offset_m, at.low_m, at.high_m))
    score.preference -= (pilot.genes.line_pull * astray_m + _POINTS_PER_M_OFF_ROAD * off_road_m) * (1 / _LOOKS)


@inline
def _is_queuing(seen: Array[Sighting], j: int) -> bool:
    """A standing car is not held up by a moving one, which has only just got round it."""
    is_standing = seen[j].stranded and seen[j].speed_ms < _STANDING_MS
    is_queuing = False
    for other in seen:
        ahead_m = other.gap_m - seen[j].gap_m
        has_got_round = is_standing & (other.speed_ms > _STANDING_MS)
        is_queuing |= (ahead_m > _QUEUE_FROM_M) & (ahead_m < _QUEUE_TO_M) & (not has_got_round)
    return is_queuing


@inline
def _is_level(sighting: Sighting) -> bool:
    return abs(sighting.gap_m) < sighting.level_m + _LEVEL_OVERLAP_M


@inline
def _must_leave_room(sighting: Sighting) -> bool:
    """For a level car: whether the pilot is on one side of it, and does not have the right of way."""
    return sighting.gap_m >= -RIGHT_OF_WAY_M and abs(sighting.aside_m) > _CHOSEN_SIDE_SHARE * sighting.touching_m


@over_lanes
def _score_for_intruding(score: LaneScore, pilot: Pilot, sighting: Sighting, there: GuideSample) -> None:
    """A lane loses points for being too near to a level car, or on its far side."""
    aside_m = offset_in_lane(there, score.lane_m, pilot.verge_m) - sighting.offset_m
    room_m = choose(sighting.aside_m > 0, aside_m, -aside_m)
    intrusion_m = sighting.touching_m + pilot.genes.side_room_m - room_m
    score.preference -= clamp(intrusion_m, 0.0, _MOST_INTRUSION_M) * _POINTS_PER_M_INTRUDED


@inline
def _foresee(
    car: Car, pilot: Pilot, sighting: Sighting, guide: Guide, later: GuideSample, behind_points: float
) -> _CarAhead:
    """`later` is where the car will be in a second. It is taken to make half of the pilot's own sideways move."""
    later_m = sighting.offset_m + (later.offset_m - guide[sighting.sample].offset_m) / 2
    later_m = clamp(later_m, later.low_m - _OFF_ROAD_M, later.high_m + _OFF_ROAD_M)
    closing_ms = most(car.forward_ms - sighting.speed_ms, _SLOWEST_PASSING_MS)
    passing_s = clamp((sighting.gap_m + sighting.level_m) / closing_ms, _SHORTEST_PASS_S, LONGEST_PASS_S)
    left_m = _room_to_pass_m(pilot, sighting, guide, True, sighting.speed_ms * passing_s)
    right_m = _room_to_pass_m(pilot, sighting, guide, False, sighting.speed_ms * passing_s)
    return _CarAhead(later_m, left_m, right_m, behind_points)


@inline
def _room_to_pass_m(pilot: Pilot, sighting: Sighting, guide: Guide, on_left: bool, passing_m: float) -> float:
    """Infinite, unless the car ahead is expected to take that side of the road before the pass is over."""
    taken_m = expected_squeeze(guide, sighting.sample, on_left, passing_m, pilot.genes)
    room_m = room_beside(guide[sighting.sample], sighting.offset_m, on_left)
    return room_m + pilot.verge_m - taken_m if taken_m > 0 else math.inf


@over_lanes
def _score_for_blocking(
    score: LaneScore,
    pilot: Pilot,
    sighting: Sighting,
    there: GuideSample,
    later: GuideSample,
    ahead: _CarAhead,
    decides_side: bool,
) -> None:
    """A car ahead blocks a lane by 0 if it leaves all the room that the pilot wants, and by 1 if it is in the lane."""
    genes = pilot.genes
    aside_m = offset_in_lane(there, score.lane_m, pilot.verge_m) - sighting.offset_m
    aside_later_m = offset_in_lane(later, score.lane_m, pilot.verge_m) - ahead.later_m
    stays_on_one_side = aside_m * aside_later_m > 0
    apart_m = choose(stays_on_one_side, least(abs(aside_m), abs(aside_later_m)), 0.0)
    apart_m = least(apart_m, choose(aside_m > 0, ahead.left_m, ahead.right_m))
    berth_m = sighting.touching_m + genes.side_room_m
    blocked = clamp((berth_m - apart_m) * (1 / (genes.side_room_m + _BLOCKED_OVERLAP_M)), 0.0, 1.0)

    points = score.free_points + blocked * (ahead.behind_points - score.free_points)
    score.speed_points = min(score.speed_points, points)
    side_preference = genes.inside * there.bend * math.copysign(1 - blocked, aside_m)
    score.side_preference = choose(decides_side, side_preference, score.side_preference)


@inline
def _points_behind(car: Car, sighting: Sighting, genes: GeneValues, guide: Guide) -> float:
    """The points for speed of staying behind a car: its pace, and more while it is too far ahead to be in the way."""
    spare_m = most(sighting.gap_m - sighting.level_m - genes.pull_out_m, 0.0)
    pull_out_m = genes.pull_out_s * most(car.speed_ms, _SLOWEST_LOOK_MS)
    points = _FULL_SPEED_POINTS * (sighting.pace + spare_m / pull_out_m)
    if sighting.pace > _RACING_PACE:
        points += _FULL_SPEED_POINTS * _FORM_SHARE * (sighting.form - sighting.pace)
        points += _POINTS_FOR_QUEUING * sighting.queuing
    points -= _FULL_SPEED_POINTS * expected_slowing(guide, sighting.sample, genes)
    return points - genes.optimism * (1 - guide[car.lap.sample].effort)
