"""The numbers that a brain is given. They are worked out from a bot's senses of the `clear_road`, and nothing else.

Distances are measured in time and turns in grip, so that a corner looks alike at any speed and on any surface.
A *level* input is the same in a mirror image of the road. A *sided* input changes its sign there, and is positive
to the left. Stored brains depend on every number here, so a change needs a new format of brain file.
"""

import math

import numpy as np

from ai.bots.senses import FIRST_RANGE, RANGE_ANGLES_DEG
from ai.brains.room import DISTANCES_M, ROAD_POINTS, least_curvature, longest_arc, road_point
from ai.brains.straightening import straight_offset_m
from physics.compiling.jit import clamp, inline
from physics.packed_spec import PackedSpec
from physics.units import AIR_DENSITY, GRAVITY

_SIDE_RANGES = len(RANGE_ANGLES_DEG) // 2
_LOOKS_S = np.array([0.2, 0.45, 0.8, 1.3, 2.1, 3.2])
"""A brain looks at the road that it will reach in these times."""

LEVEL_GROUPS = {
    "Speed, grip and width": 5,
    "How near the walls are": _SIDE_RANGES + 1,
    "Too fast? Bend by bend": ROAD_POINTS - 1,
    "Too fast? Worst bend": 7,
    "How far it can steer on": 3,
}
SIDED_GROUPS = {
    "Which wall is nearer": _SIDE_RANGES,
    "Its slide, turn and place": 5,
    "Where the road leads": len(_LOOKS_S) + 1,
    "How the road bends": len(_LOOKS_S),
}
"""How many inputs each group has, in order."""
_STATE, _NEARNESS, _EACH_BEND, _ANY_BEND, _ARC, _NEARER_SIDE, _MOTION, _AIM, _BEND, INPUTS = np.cumsum(
    [0, *LEVEL_GROUPS.values(), *SIDED_GROUPS.values()]
).tolist()
LEVEL_INPUTS = _NEARER_SIDE

# Places in a reading, as `Senses` orders them.
_SPEED, _SLIDE, _YAW_RATE, _STEER, _OFFSET, _ROAD_ANGLE, _GRIP, _WEAR = range(8)

_SLOWEST_MS = 10.0  # turns are measured as if the car were going at least this fast
_SLIP_RAD = 0.07  # about what the front tyres need at the limit, beyond the angle of a car that does not slip
_GRIP_LOST_WORN = 0.2
_BRAKING_SHARE = 0.7  # of its grip, that a car is taken to brake with
_LINE_WIDTHS = 1.5  # a racing line's radius is taken to be the road's, plus this many half widths
_UNSEEN_HAIRPIN_M = 190.0  # a hairpin may lie just beyond the last road point
_TURNING_IN_S = 0.4  # braking for a bend has to end this long before its middle
_NEAR_POINTS = 3
_NEARLY_TOO_FAST = 0.65


@inline
def squashed(value: float) -> float:
    """About the same near 0, and always between -2 and 2."""
    return value / math.sqrt(1 + 0.25 * value * value)


@inline
def fill_inputs(
    reading: np.ndarray, spec: PackedSpec, tarmac_ms2: float, inputs: np.ndarray, turns: np.ndarray
) -> float:
    """`tarmac_ms2` is the car's grip. Returns the angle of the front wheels that would take all of its grip now."""
    speed_ms = max(reading[_SPEED], 1.0)
    surface_grip = road_point(reading, 0).grip
    tyres_ms2 = tarmac_ms2 * clamp(reading[_GRIP] / surface_grip, 0.6, 1.05) * (1 - _GRIP_LOST_WORN * reading[_WEAR])
    grip_ms2 = tyres_ms2 * surface_grip
    turning_ms = max(speed_ms, _SLOWEST_MS)
    downforce = 0.5 * AIR_DENSITY * spec.aero.downforce_area_m2 / (spec.chassis.mass_kg * GRAVITY)  # weights, at 1 m/s
    turning_ms2 = grip_ms2 * (1 + downforce * turning_ms * turning_ms)
    tightest_radius_m = turning_ms * turning_ms / turning_ms2
    full_turn_rad = min(spec.chassis.wheelbase_m / tightest_radius_m + _SLIP_RAD, spec.lock_rad)
    half_width_m = road_point(reading, 0).half_width_m

    inputs[_STATE] = 1.0  # the neurons' bias
    inputs[_STATE + 1] = speed_ms / 20 - 1.2
    inputs[_STATE + 2] = 4 * (grip_ms2 / tarmac_ms2 - 0.8)
    inputs[_STATE + 3] = 2 * reading[_WEAR]
    inputs[_STATE + 4] = squashed((half_width_m - 6) / 3)

    slide_rad = reading[_SLIDE] / turning_ms
    inputs[_MOTION] = squashed(8 * slide_rad)
    inputs[_MOTION + 1] = squashed(reading[_YAW_RATE] * turning_ms / turning_ms2)
    inputs[_MOTION + 2] = squashed(1.5 * reading[_OFFSET] / half_width_m)
    inputs[_MOTION + 3] = squashed((reading[_ROAD_ANGLE] - slide_rad) * turning_ms / 4)
    inputs[_MOTION + 4] = squashed(reading[_STEER] / full_turn_rad) / 2

    _feel_walls(reading, speed_ms, grip_ms2, inputs)
    _judge_bends(reading, speed_ms, tyres_ms2, grip_ms2, downforce, inputs, turns)
    _judge_line(reading, speed_ms, tyres_ms2, grip_ms2, downforce, inputs)
    _judge_arc(reading, speed_ms, slide_rad, grip_ms2, tightest_radius_m, inputs)
    _look_ahead(reading, turning_ms, tightest_radius_m, turns, inputs)
    return full_turn_rad


@inline
def _feel_walls(reading: np.ndarray, speed_ms: float, grip_ms2: float, inputs: np.ndarray) -> None:
    """A wall counts as near from further off at a higher speed, and the nearer it is to straight ahead."""
    for pair in range(_SIDE_RANGES):
        near_m = (3 + speed_ms / 2) * (pair + 1) / _SIDE_RANGES
        left = near_m / (near_m + reading[FIRST_RANGE + pair])
        right = near_m / (near_m + reading[FIRST_RANGE + 2 * _SIDE_RANGES - pair])
        inputs[_NEARNESS + pair] = 2 * (left + right) - 1.2
        inputs[_NEARER_SIDE + pair] = 3 * (left - right)
    stopping_m = speed_ms * speed_ms / (2 * grip_ms2)
    inputs[_NEARNESS + _SIDE_RANGES] = squashed(stopping_m / (reading[FIRST_RANGE + _SIDE_RANGES] + 1)) - 0.5


@inline
def _look_ahead(
    reading: np.ndarray, speed_ms: float, tightest_radius_m: float, turns: np.ndarray, inputs: np.ndarray
) -> None:
    """For each of `_LOOKS_S`: the share of grip needed to steer for the straightened road, and to follow its bend."""
    point = 0
    for look in range(len(_LOOKS_S)):
        distance_m = min(4 + _LOOKS_S[look] * speed_ms, DISTANCES_M[-1])
        while DISTANCES_M[point + 1] < distance_m:
            point += 1
        near, far = road_point(reading, point), road_point(reading, point + 1)
        between_m = DISTANCES_M[point + 1] - DISTANCES_M[point]
        share = (distance_m - DISTANCES_M[point]) / between_m
        curvature = near.curvature + share * (far.curvature - near.curvature)
        onward_m, leftward_m = far.ahead_m - near.ahead_m, far.left_m - near.left_m
        bulge = curvature * share * (1 - share) * between_m / 2  # of the road, outside the chord between the points
        bulge -= straight_offset_m(turns, point, share, near.half_width_m) / between_m
        ahead_m = near.ahead_m + share * onward_m + bulge * leftward_m
        left_m = near.left_m + share * leftward_m - bulge * onward_m
        inputs[_AIM + look] = squashed(2 * left_m / (ahead_m * ahead_m + left_m * left_m + 1) * tightest_radius_m)
        inputs[_BEND + look] = squashed(curvature * tightest_radius_m)


@inline
def _judge_bends(
    reading: np.ndarray,
    speed_ms: float,
    tyres_ms2: float,
    grip_ms2: float,
    downforce: float,
    inputs: np.ndarray,
    turns: np.ndarray,
) -> None:
    """Whether the car is too fast for the middle of the road. Turns between chords reveal short corners."""
    worst_near = worst_far = worst_turn = 0.0
    turns[0] = road_point(reading, 0).curvature
    last_ahead_m, last_left_m = 0.0, -reading[_OFFSET]
    for point in range(ROAD_POINTS):
        at = road_point(reading, point)
        there_ms2 = tyres_ms2 * at.grip
        shed = 2 * _BRAKING_SHARE * min(there_ms2, grip_ms2) * (DISTANCES_M[point] - DISTANCES_M[0])
        excess = _speed_excess(speed_ms, abs(at.curvature), at.half_width_m, there_ms2, downforce, shed)
        if point < _NEAR_POINTS:
            worst_near = max(worst_near, excess)
        else:
            worst_far = max(worst_far, excess)
        if point + 1 < ROAD_POINTS:
            after = road_point(reading, point + 1)
            into = complex(at.ahead_m - last_ahead_m, at.left_m - last_left_m)
            out_of = complex(after.ahead_m - at.ahead_m, after.left_m - at.left_m)
            turns[point + 1], curvature = _turn_between(into, out_of)
            excess = _speed_excess(speed_ms, curvature, at.half_width_m, there_ms2, downforce, shed)
            worst_turn = max(worst_turn, excess)
        last_ahead_m, last_left_m = at.ahead_m, at.left_m
    inputs[_ANY_BEND] = squashed(4 * (worst_near - _NEARLY_TOO_FAST))
    inputs[_ANY_BEND + 1] = squashed(4 * (worst_far - _NEARLY_TOO_FAST))
    inputs[_ANY_BEND + 2] = squashed(4 * (worst_turn - _NEARLY_TOO_FAST))
    inputs[_ANY_BEND + 3] = max(inputs[_ANY_BEND], inputs[_ANY_BEND + 1])


@inline
def _judge_line(
    reading: np.ndarray, speed_ms: float, tyres_ms2: float, grip_ms2: float, downforce: float, inputs: np.ndarray
) -> None:
    """Whether the car is too fast for a path that uses the road's whole width, and so ignores shallow bends."""
    unseen_shed = 2 * _BRAKING_SHARE * grip_ms2 * (1 + downforce * speed_ms * speed_ms / 3) * _UNSEEN_HAIRPIN_M
    worst_near, worst_far = 0.0, speed_ms * speed_ms / unseen_shed
    for point in range(ROAD_POINTS - 1):
        there_ms2 = tyres_ms2 * road_point(reading, point).grip
        braking_m = max(DISTANCES_M[point] - DISTANCES_M[0] - _TURNING_IN_S * speed_ms, 0.0)
        shed = 2 * _BRAKING_SHARE * min(there_ms2, grip_ms2) * braking_m
        excess = _speed_excess(speed_ms, least_curvature(reading, point), 0.0, there_ms2, downforce, shed)
        inputs[_EACH_BEND + point] = squashed(2 * excess - 1) / 2
        if point <= _NEAR_POINTS:
            worst_near = max(worst_near, excess)
        else:
            worst_far = max(worst_far, excess)
    inputs[_ANY_BEND + 4] = squashed(4 * (worst_near - _NEARLY_TOO_FAST))
    inputs[_ANY_BEND + 5] = squashed(4 * (worst_far - _NEARLY_TOO_FAST))
    inputs[_ANY_BEND + 6] = max(inputs[_ANY_BEND + 4], inputs[_ANY_BEND + 5])


@inline
def _judge_arc(
    reading: np.ndarray,
    speed_ms: float,
    slide_rad: float,
    grip_ms2: float,
    tightest_radius_m: float,
    inputs: np.ndarray,
) -> None:
    """The share of grip that the `longest_arc` takes, and whether the car could stop within that arc."""
    curvature, free_m = longest_arc(reading, slide_rad)
    stopping_m = speed_ms * speed_ms / (2 * grip_ms2)
    inputs[_ARC] = squashed(3 * (abs(curvature) * tightest_radius_m - _NEARLY_TOO_FAST))
    inputs[_ARC + 1] = squashed(2 * (stopping_m / free_m - _NEARLY_TOO_FAST))
    inputs[_ARC + 2] = squashed(free_m / speed_ms - 3) / 2
    inputs[_AIM + len(_LOOKS_S)] = squashed(curvature * tightest_radius_m)


@inline
def _turn_between(into: complex, out_of: complex) -> tuple[float, float]:
    """For a road that follows one chord and then another: about how far it turns left, and how sharply."""
    into_m, out_of_m = (math.sqrt(into.real**2 + into.imag**2), math.sqrt(out_of.real**2 + out_of.imag**2))
    cos = (into.real * out_of.real + into.imag * out_of.imag) / (into_m * out_of_m + 1e-6)
    turn_rad = math.sqrt(max(2 - 2 * cos, 0.0))
    leftward = into.real * out_of.imag - into.imag * out_of.real
    return math.copysign(turn_rad, leftward), 2 * turn_rad / (into_m + out_of_m + 0.2)


@inline
def _speed_excess(
    speed_ms: float, curvature: float, half_width_m: float, grip_ms2: float, downforce: float, shed: float
) -> float:
    """The square of a speed, as a share of the most that a bend allows once braking has taken `shed` off it."""
    eased = curvature / (1 + _LINE_WIDTHS * curvature * half_width_m)
    unaided = max(eased - grip_ms2 * downforce, 0.0)  # the part of the bend that downforce does not pay for
    return speed_ms * speed_ms / (grip_ms2 / (unaided + 1e-4) + shed)
