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
from ai.racecraft.state import RIGHT_OF_WAY_M, LaneScore, Pilot, Sighting
from assets.records import Array, typed
from physics.compiling.jit import choose, clamp, inline, least, most
from physics.compiling.lanes import allocate, lane, over_lanes
from physics.records import Car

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


def new_lanes() -> Array[LaneScore]:
    """The lanes, from right to left. The last few only fill a vector instruction, and are never chosen."""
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
    """The room on one side of a car ahead. It is infinite, unless that car is expected to move over that way."""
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
