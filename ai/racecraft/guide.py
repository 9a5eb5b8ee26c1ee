"""What a pilot knows of the road, and of its own line, at each sample of the centre line. Samples are a metre apart."""

from functools import lru_cache
from typing import Annotated, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from ai.racecraft.genes import GeneValues
from ai.trials.line import Line
from ai.trials.paths import braking_for, curvature_of, room, speed_limits, tyre_shares
from assets.records import Array, TypedRecord, zeros
from physics.compiling.foreign import arrays_at
from physics.compiling.jit import choose, clamp, inline, least
from physics.course import Course
from physics.units import GRAVITY
from tracks.centreline import Sample
from tracks.puddles import depths_along
from tracks.surfaces import SURFACES
from tracks.track import Track

FALLBACK_SPEED_MS = 11.0
"""A pilot whose genome cannot get round follows the centre line at this speed."""
_KERB_AND_VERGE_M = 1.6
_OPEN_VERGE_M = 1.2  # where less of that strip is clear, something solid stands beside the road
_SPARE_M = 0.6  # kept between a car and anything solid

# The next corner is the mean curvature of a stretch of road ahead.
_BEND_STRETCH_M = 70
_BEND_AHEAD_M = 45  # to the middle of the stretch
_SHARP_RADIUS_M = 110  # a mean radius of this makes a bend of tanh(1)

# Effort rises from 0 to 1 as the line goes from using 24% of the ground's grip to using 64%.
_EFFORT_PER_GRIP_USED = 2.5
_EFFORT_WITH_NONE_USED = -0.6
_CURVATURE_SMOOTHING_M = 5
_BRAKING_SPAN_M = 4
_EFFORT_REACH_M = 25  # a sample takes the greatest effort in a stretch of this length around it
_EFFORT_SMOOTHING_M = 4

_HARD_CORNERS_PERCENTILE = 85
_LEAST_GRIP_USED = 0.1
_BRAKING_SHARE = 0.85  # of the grip that a line uses in those corners

# The loss of speed is worked out for a few lanes, and interpolated between them.
_LANE_STEP_M = 2.5
_LANES_EACH_SIDE = 3
_LANE_SMOOTHING_M = 7
_FULL_MARGIN_M = 1.0  # a lane this far from the line gives up all of the gene `lane_margin`


class GuideSample(TypedRecord):
    offset_m: float  # offset, speed and target are what the genome does here when it drives alone
    speed_ms: float
    target: int  # -1 if the genome cannot get round
    effort: float  # 1 where grip limits that speed, and 0 where the engine does
    limit_ms: float  # the speed that grip would allow here, with an engine of any power
    tyre_share: float  # of a dry standard tyre's grip, which the genome has here
    low_m: float  # the offsets between which a car fits
    high_m: float
    lowest_m: float  # the same, with the kerbs and a strip of verge
    highest_m: float
    bend: float  # the next corner: 1 is sharp left and -1 sharp right
    lane_loss: Annotated[Array[float], 2 * _LANES_EACH_SIDE + 1]  # share of that speed lost in lanes, right to left


Guide: TypeAlias = Array[GuideSample]
guide_at = arrays_at(GuideSample)


@lru_cache(maxsize=8)
def _centre_line_guide(course: Course) -> Guide:
    """The part of a guide that is the same for every line."""
    guide = zeros(GuideSample, len(course.track.line))
    width_m = course.model.spec.chassis.width_m
    guide["low_m"], guide["high_m"] = room(course.track, width_m, 0.0, _SPARE_M)
    guide["lowest_m"], guide["highest_m"] = room(course.track, width_m, _KERB_AND_VERGE_M, _SPARE_M)
    curvature = uniform_filter1d(course.track.line["curvature"], _BEND_STRETCH_M, mode="wrap")
    guide["bend"] = np.tanh(np.roll(curvature, -_BEND_AHEAD_M) * _SHARP_RADIUS_M)
    guide["speed_ms"] = FALLBACK_SPEED_MS
    guide["target"] = -1
    return guide


_guides_in_use: WeakValueDictionary[tuple[Course, Line], Guide] = WeakValueDictionary()


def guide_for(course: Course, line: Line) -> Guide:
    """A line's guide. Races that run at the same time share it, so do not change it."""
    guide = _guides_in_use.get((course, line))
    if guide is None:
        guide = _guides_in_use[course, line] = _new_guide(course, line)
    return guide


def _new_guide(course: Course, line: Line) -> Guide:
    guide = _centre_line_guide(course).copy()
    if line.complete:
        guide["offset_m"] = line.along(course.track, "offset_m")
        guide["speed_ms"] = line.along(course.track, "speed_ms")
        points = np.searchsorted(line.points["time_s"], line.along(course.track, "time_s"))
        guide["target"] = line.points["target"].take(points, mode="clip")
    # The limits widen to take in a line that uses the kerbs, but not a line that grazes a wall.
    safe_m = guide["offset_m"].clip(guide["lowest_m"], guide["highest_m"])
    guide["low_m"] = np.minimum(guide["low_m"], safe_m)
    guide["high_m"] = np.maximum(guide["high_m"], safe_m)
    guide["tyre_share"] = tyre_shares(course, _depths_along(course, guide["offset_m"]))
    grip_ms2 = GRAVITY * SURFACES["grip"][course.track.line["surface"]] * guide["tyre_share"]
    turning_ms2, braking_ms2 = _accelerations_ms2(course.track, guide)
    guide["effort"] = _effort(np.hypot(turning_ms2, braking_ms2) / grip_ms2)
    guide["limit_ms"] = _limits_ms(course.track, guide["speed_ms"], turning_ms2 / grip_ms2, grip_ms2)
    guide["lane_loss"] = _lane_loss(course, guide)
    return guide


def _depths_along(course: Course, offsets_m: np.ndarray) -> np.ndarray | float:
    return (
        depths_along(course.track.puddles, course.track.line, offsets_m) if course.conditions.weather == "wet" else 0.0
    )


def _accelerations_ms2(track: Track, guide: Guide) -> tuple[np.ndarray, np.ndarray]:
    """How hard a line turns, and how hard it brakes."""
    speeds = guide["speed_ms"]
    curvature = gaussian_filter1d(curvature_of(track, guide["offset_m"]), _CURVATURE_SMOOTHING_M, mode="wrap")
    slowing_ms = np.maximum(speeds - np.roll(speeds, -_BRAKING_SPAN_M), 0)
    return np.abs(curvature) * speeds**2, slowing_ms / _BRAKING_SPAN_M * speeds


def _limits_ms(track: Track, speeds_ms: np.ndarray, grip_used: np.ndarray, grip_ms2: np.ndarray) -> np.ndarray:
    """The speeds at which a line would use as much grip everywhere as it does in its harder corners."""
    usual = max(np.percentile(grip_used, _HARD_CORNERS_PERCENTILE), _LEAST_GRIP_USED)
    cornering_ms = speeds_ms / np.sqrt(np.clip(grip_used / usual, _LEAST_GRIP_USED, 1))
    return np.maximum(braking_for(cornering_ms, _BRAKING_SHARE * usual * grip_ms2, track), speeds_ms)


def _effort(grip_used: np.ndarray) -> np.ndarray:
    effort = np.clip(_EFFORT_PER_GRIP_USED * grip_used + _EFFORT_WITH_NONE_USED, 0, 1)
    effort = maximum_filter1d(effort, _EFFORT_REACH_M, mode="wrap")
    return gaussian_filter1d(effort, _EFFORT_SMOOTHING_M, mode="wrap")


def _lane_loss(course: Course, guide: Guide) -> np.ndarray:
    """The share of speed lost in each lane. The road's edges clip a lane, so it turns more tightly than the line."""
    lanes_m = _LANE_STEP_M * np.arange(-_LANES_EACH_SIDE, _LANES_EACH_SIDE + 1)[:, None]
    offsets_m = np.clip(guide["offset_m"] + lanes_m, guide["low_m"], guide["high_m"])
    limits_ms = speed_limits(course, 1.0, gaussian_filter1d(offsets_m, _LANE_SMOOTHING_M, mode="wrap"))
    on_line_ms = np.minimum(limits_ms[_LANES_EACH_SIDE], guide["speed_ms"])
    return np.maximum(1 - limits_ms / on_line_ms, 0).T


@inline
def round_the_lap(index: int, count: int) -> int:
    """`index % count`, without the slow division where the index is in range."""
    return index if 0 <= index < count else index % count


@inline
def guide_ahead(guide: Guide, sample: int, distance_m: float) -> GuideSample:
    return guide[round_the_lap(sample + int(distance_m), len(guide))]


@inline
def point_beside(road: Sample, offset_m: float) -> tuple[float, float]:
    """The point this far to the left of a sample of the centre line."""
    return road.x - road.along_y * offset_m, road.y + road.along_x * offset_m


@inline
def offset_in_lane(at: GuideSample, lane_m: float, verge_m: float) -> float:
    """A lane runs beside the pilot's own line, and along the road's edge where it would leave the road."""
    right_m, left_m = _usable_m(verge_m, at.low_m - at.lowest_m), _usable_m(verge_m, at.highest_m - at.high_m)
    return clamp(at.offset_m + lane_m, at.low_m - right_m, at.high_m + left_m)


@inline
def _usable_m(verge_m: float, strip_m: float) -> float:
    """How much of the verge that a pilot wants it can have, where the guide has found a clear strip this wide."""
    return choose(strip_m < _OPEN_VERGE_M, least(verge_m, strip_m), verge_m)


@inline
def room_beside(at: GuideSample, offset_m: float, left: bool) -> float:
    """The metres from the middle of a car to that of another at the road's edge, on its left or its right."""
    return at.high_m - offset_m if left else offset_m - at.low_m


@inline
def speed_share(at: GuideSample, lane_m: float, genes: GeneValues) -> float:
    """The share of its line's speed that a pilot allows itself in a lane."""
    place = lane_m * (1 / _LANE_STEP_M) + _LANES_EACH_SIDE
    loss = at.lane_loss[0]
    for below in range(2 * _LANES_EACH_SIDE):  # summing every stretch needs no lookup, so a loop over lanes vectorises
        loss += (at.lane_loss[below + 1] - at.lane_loss[below]) * clamp(place - below, 0.0, 1.0)
    return 1 - genes.lane_care * loss - genes.lane_margin * at.effort * least(abs(lane_m), _FULL_MARGIN_M)
