"""Where a track's pit lane lies. It runs beside the road, behind a wall, and has one file of boxes.

Places along it are counted in samples of the centre line, from the start of the painted strip that leads to it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.spatial import cKDTree

from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.centreline import LEFT, RIGHT, beside
from tracks.layout import Layout

BOXES = 12
BOX_M = 6.5
"""The distance from one pit box to the next."""
LANE_WIDTH_M = 5.0
STRIP_WIDTH_M = 3.4
"""The strip is painted along the edge of the road. A car that has asked for a stop is taken in from there."""

_BOX_CLEARANCE = 5  # between each end of the wall and the boxes
_WALL_SAMPLES = round(BOXES * BOX_M) + 2 * _BOX_CLEARANCE
_RAMP_IN, _RAMP_OUT = 50, 42
_RAMP_LAP_SHARE = 0.14  # on a very short lap, a ramp is no longer than this
_STRIP_RANGE, _STRIP_LAP_SHARE = (25, 130), 0.12
_STRIP_RADIUS_M = 120  # the strip reaches back to a corner that is tighter than this
_MOST_VERGE_M = 2.0  # between the road and the wall
_WALL_CORE_M = 0.3  # between the middles of the wall's two barriers
_PATH_TO_BARRIER_M = LANE_WIDTH_M / 2 + BARRIER_RADIUS_M
_VERGE_TO_PATH_M = BARRIER_RADIUS_M + _WALL_CORE_M + _PATH_TO_BARRIER_M

# Choosing the site. Each cost is in metres of distance from where the lane is wanted.
_NO_ROOM_COST = 1e6  # for each sample
_COST_PER_CURVATURE = 60_000  # of the road's mean, in 1/m
_NO_GARAGES_COST = 120
_OUTFIELD_COST = 15
_FURTHEST_THAT_COUNTS_M = 350  # from the start line
_CHOSEN_PLACE_WEIGHT = 30
_LEAST_STRETCH = 0.8  # of a metre of the centre line, as driven in a lane on the inside of a bend
_GARAGES_M = 11.0
_ROOM_M = 1.5
_LEAST_MOUND_M = 0.2
_STRIDE = 4


@dataclass(frozen=True, eq=False)
class PitLane:
    """Its arrays have a value for each place. Offsets are towards the lane's own side."""

    side: int  # LEFT or RIGHT
    first_sample: int
    mouth: int  # where it leaves the road
    entry: int  # where the wall and the speed limit begin
    exit: int  # and where they end
    road: np.ndarray  # the samples of the centre line
    path_m: np.ndarray  # what cars follow
    wall_m: np.ndarray  # the middle of the wall's barrier that faces the road
    outer_m: np.ndarray  # the middle of the barrier beyond the lane

    @property
    def end(self) -> int:
        """Where it has rejoined the road."""
        return len(self.road) - 1

    @property
    def boxes(self) -> np.ndarray:
        """The place of each box's middle, in the order in which cars pass them."""
        return self.entry + _BOX_CLEARANCE + BOX_M * (np.arange(BOXES) + 0.5)

    def points(self, offsets_m: np.ndarray) -> np.ndarray:
        """The point at an offset from each place, as [place, (x, y)]."""
        return beside(self.road, self.side * offsets_m)

    @property
    def paving(self) -> shapely.Polygon:
        """The lane and its ramps, with a little to spare."""
        return shapely.LineString(self.points(self.path_m)[self.mouth :]).buffer(_PATH_TO_BARRIER_M + 0.5)

    @property
    def wall(self) -> shapely.Polygon:
        """The sliver between the middles of the wall's two barriers."""
        walled = slice(self.entry, self.exit + 1)
        road_side, lane_side = self.points(self.wall_m), self.points(self.path_m - _PATH_TO_BARRIER_M)
        return shapely.Polygon([*road_side[walled], *lane_side[walled][::-1]]).buffer(0)

    def widened(self, line: np.ndarray) -> np.ndarray:
        """The centre line, with a margin that reaches the lane's outer barrier."""
        line = line.copy()
        samples = (self.first_sample + np.arange(len(self.road))) % len(line)
        line[_margin(self.side)][samples] = self.outer_m - self.road["half_width_m"] - BARRIER_RADIUS_M
        return line


class _LaneSite(NamedTuple):
    cost: float
    side: int
    mouth_sample: int


def lay_pit_lane(line: np.ndarray, layout: Layout) -> PitLane:
    """Place the lane beside straight road where there is room, near the layout's `pits` or else the start line."""
    ramp_in, ramp_out = (min(ramp, round(_RAMP_LAP_SHARE * len(line))) for ramp in (_RAMP_IN, _RAMP_OUT))
    _, side, mouth_sample = min(_best_site(line, layout, side, ramp_in, ramp_out) for side in (LEFT, RIGHT))
    mouth = _strip_length(line, mouth_sample)
    entry = mouth + ramp_in
    exit_ = entry + _WALL_SAMPLES
    places = np.arange(exit_ + ramp_out + 1)
    first_sample = (mouth_sample - mouth) % len(line)
    road = line.take(first_sample + places, mode="wrap")

    verge_m = _verge_m(road, side)
    on_road_m = np.maximum(road["half_width_m"] - STRIP_WIDTH_M / 2, 0)
    in_lane_m = verge_m[entry : exit_ + 1].max() + _VERGE_TO_PATH_M
    turned_in = _s_bend(np.interp(places, (mouth, entry, exit_, places[-1]), (0, 1, 1, 0)))
    path_m = on_road_m + (in_lane_m - on_road_m) * turned_in
    barrier_m = road["half_width_m"] + road[_margin(side)] + BARRIER_RADIUS_M
    outer_m = barrier_m + (in_lane_m + _PATH_TO_BARRIER_M - barrier_m) * turned_in
    outer_m = np.maximum(outer_m, np.where(places > mouth, path_m + _PATH_TO_BARRIER_M, 0))
    return PitLane(side, first_sample, mouth, entry, exit_, road, path_m, verge_m + BARRIER_RADIUS_M, outer_m)


def _margin(side: int) -> str:
    return "left_m" if side == LEFT else "right_m"


def _verge_m(road: np.ndarray, side: int) -> np.ndarray:
    """The distance from the centre line to the face of the pit wall."""
    return road["half_width_m"] + np.minimum(road[_margin(side)], _MOST_VERGE_M)


def _s_bend(share: np.ndarray) -> np.ndarray:
    """From 0 to 1 by two parabolas, which is the gentlest way for a car to move across."""
    return np.where(share < 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2)


def _strip_length(line: np.ndarray, mouth_sample: int) -> int:
    """As much of the straight before the mouth as a fast car needs for braking."""
    shortest, longest = (min(length, round(_STRIP_LAP_SHARE * len(line))) for length in _STRIP_RANGE)
    curvatures = line["curvature"].take(mouth_sample - np.arange(longest), mode="wrap")
    return max(int(np.cumprod(np.abs(curvatures) < 1 / _STRIP_RADIUS_M).sum()), shortest)


def _best_site(line: np.ndarray, layout: Layout, side: int, ramp_in: int, ramp_out: int) -> _LaneSite:
    length = ramp_in + _WALL_SAMPLES + ramp_out

    def along_lane(values: np.ndarray) -> np.ndarray:
        """For a mouth at each sample, the mean over the lane."""
        return np.roll(uniform_filter1d(values.astype(float), length, mode="wrap"), -(length // 2))

    path_m = _verge_m(line, side) + _VERGE_TO_PATH_M
    outer_m = path_m + _PATH_TO_BARRIER_M
    curvature = gaussian_filter1d(line["curvature"], _STRIDE, mode="wrap")
    too_tight = 1 - side * curvature * path_m < _LEAST_STRETCH
    no_room = too_tight | _meets_other_road(line, side, outer_m) | _meets_things(line, layout, side, path_m)
    costs = _NO_ROOM_COST * np.round(length * along_lane(no_room))
    costs += _COST_PER_CURVATURE * along_lane(np.abs(curvature))
    costs += _NO_GARAGES_COST * along_lane(_meets_other_road(line, side, outer_m + _GARAGES_M))

    middles = (np.arange(len(line)) + ramp_in + _WALL_SAMPLES // 2) % len(line)
    if layout.pits:
        from_chosen = beside(line, side * path_m)[middles] - (layout.pits.x, layout.pits.y)
        costs += _CHOSEN_PLACE_WEIGHT * np.hypot(*from_chosen.T)
    else:
        costs += np.minimum(np.minimum(middles, len(line) - middles), _FURTHEST_THAT_COUNTS_M)
        costs += _OUTFIELD_COST * (side * line["curvature"].sum() < 0)
    return _LaneSite(float(costs.min()), side, int(costs.argmin()))


def _meets_other_road(line: np.ndarray, side: int, offsets_m: np.ndarray) -> np.ndarray:
    """For each sample, whether the point at that offset is within the barriers of another stretch of the lap."""
    road, offsets_m = line[::_STRIDE], offsets_m[::_STRIDE]
    points = beside(road, side * offsets_m)
    widest_m = (road["half_width_m"] + np.maximum(road["left_m"], road["right_m"])).max() + 2 * _ROOM_M
    pairs = cKDTree(points).sparse_distance_matrix(cKDTree(beside(road, 0.0)), widest_m, output_type="ndarray")
    own, other = pairs["i"], road[pairs["j"]]
    east_m, north_m = points[own, 0] - other["x"], points[own, 1] - other["y"]
    is_on_left = north_m * other["along_x"] > east_m * other["along_y"]
    reach_m = other["half_width_m"] + np.where(is_on_left, other["left_m"], other["right_m"]) + 2 * _ROOM_M
    apart = np.abs(own - pairs["j"])
    is_other_stretch = _STRIDE * np.minimum(apart, len(road) - apart) > reach_m + offsets_m[own]
    meets = np.bincount(own[is_other_stretch & (pairs["v"] < reach_m)], minlength=len(road)) > 0
    return meets.repeat(_STRIDE)[: len(line)]


def _meets_things(line: np.ndarray, layout: Layout, side: int, path_m: np.ndarray) -> np.ndarray:
    """For each sample, whether an obstacle or a mound is anywhere from the strip to the far side of the lane."""
    things = [footprint(obstacle) for obstacle in layout.obstacles]
    things += [footprint(bump) for bump in layout.bumps if abs(bump.height_m) >= _LEAST_MOUND_M]
    meets = np.zeros(len(line), bool)
    if things:
        ends = [beside(line, side * at_m) for at_m in (line["half_width_m"] - STRIP_WIDTH_M, path_m + LANE_WIDTH_M / 2)]
        samples, _ = shapely.STRtree(things).query(shapely.linestrings(np.stack(ends, axis=1)), "dwithin", _ROOM_M)
        meets[samples] = True
    return meets
