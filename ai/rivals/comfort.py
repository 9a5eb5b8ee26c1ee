"""The speeds and the line at which a rival of some nature and pace is comfortable. Its fitness is measured by them.

They are worked out from the champion's lap. A rival's *timidity* is how far it stays below the champion's limits:
0.1 is about a tenth slower in corners and on straights, with brakes to match.
"""

from typing import NamedTuple

import numpy as np

from ai.rivals.natures import Nature
from ai.rivals.roads import RoadKind, accelerations_ms2, corners_of
from ai.trials.line import Line
from ai.trials.paths import braking_for, curvature_of, room
from physics.course import Course
from tracks.rings import blur
from tracks.surfaces import SURFACES
from tracks.track import Track

CONTRAST = 0.11
"""A rival is up to this much less timid on its strong road, and more on its weak one."""
DREAD = 0.28
"""It is up to this much more timid in the one corner that it dreads, which is where to pass it."""
QUICK_CONTRAST, QUICK_DREAD = 8.0, 34.0
"""A quick rival has less to spare: its contrast and its dread are at most these multiples of its timidity."""
TIMIDITY_SCALES = np.array([3.5, 1.0, 1.0, 1.3])
"""What timidity is multiplied by on each `RoadKind`. Braking needs more, as a weaker brake costs little lap time."""
OWN_LINE_TIMIDITY = 0.22
"""A rival that is this timid has time to spare for all of the line that it likes."""
TIGHT_PULL, WIDE_PULL, LEAN_SHARE, CHAMPIONS_WIDTH = 0.5, 0.3, 0.35, 0.6
"""Shares of the road's half-width that a rival's own line uses for its tightness, its lean and the champion's line."""
CORNER_REACH_M = 12.0
"""An overdone or a dreaded corner begins and ends this far outside the corner itself."""

_OWN_LINE_POWER = 0.45  # below 1, so that even a quick rival has some of its own line
_HARD_PERCENTILE = 85
_HARDEST_BRAKING_PERCENTILE, _LEAST_BRAKING_MS2 = 97, 4.5
_LEAST_CURVATURE = 1e-4
_CURVATURE_SMOOTHING_M, _LINE_SMOOTHING_M, _BEND_SMOOTHING_M = 5, 9, 16
_BEND_RADIUS_M = 130.0  # a bend of this radius is three quarters of a corner, for the line that a rival likes
_SPARE_ROOM_M = 0.9


class Comfort(NamedTuple):
    """Each array has a value for each sample of the centre line."""

    speeds_ms: np.ndarray
    offsets_m: np.ndarray

    @classmethod
    def of(cls, track: Track, line: Line) -> "Comfort":
        """The speeds and the offsets of a lap as it was driven."""
        return cls(np.maximum(line.along(track, "speed_ms"), 1.0), line.along(track, "offset_m"))

    def quicker(self, factor: float) -> "Comfort":
        return self._replace(speeds_ms=factor * self.speeds_ms)


class ChampionsLap:
    def __init__(self, course: Course, line: Line) -> None:
        self._track = track = course.track
        self.speeds_ms, self.offsets_m = Comfort.of(track, line)
        self._corners = corners_of(track, self.speeds_ms)
        self._low_m, self._high_m = room(track, course.model.spec.chassis.width_m, 0.0, _SPARE_ROOM_M)
        self._bend = np.tanh(blur(track.line["curvature"], _BEND_SMOOTHING_M) * _BEND_RADIUS_M)

        grip = SURFACES["grip"][track.line["surface"]]
        turning = self._curvature(self.offsets_m) * self.speeds_ms**2 / grip
        self._turning_ms2 = grip * np.maximum(turning, np.percentile(turning, _HARD_PERCENTILE))
        braking = np.percentile(-accelerations_ms2(self.speeds_ms) / grip, _HARDEST_BRAKING_PERCENTILE)
        self._braking_ms2 = grip * max(braking, _LEAST_BRAKING_MS2)

    def comfort(self, nature: Nature, timidity: float, daring: float) -> Comfort:
        """`daring` is the share of the champion's speed at which it takes the corner that it overdoes, or 0."""
        own = own_share(timidity)
        offsets_m = (1 - own) * self.offsets_m + own * self._liked_line(nature)
        return Comfort(self._speeds_ms(nature, timidity, daring, offsets_m), offsets_m)

    def _curvature(self, offsets_m: np.ndarray) -> np.ndarray:
        return np.abs(blur(curvature_of(self._track, offsets_m), _CURVATURE_SMOOTHING_M)) + _LEAST_CURVATURE

    def _liked_line(self, nature: Nature) -> np.ndarray:
        edge_m = np.where(self._bend * nature.tightness > 0, self._high_m, self._low_m)
        side_m = self._high_m if nature.lean > 0 else self._low_m
        pull = max(TIGHT_PULL * nature.tightness, -WIDE_PULL * nature.tightness) * np.abs(self._bend)
        liked_m = (1 - pull) * CHAMPIONS_WIDTH * self.offsets_m + pull * edge_m
        liked_m += LEAN_SHARE * abs(nature.lean) * (1 - np.abs(self._bend)) * side_m
        return blur(liked_m.clip(self._low_m, self._high_m), _LINE_SMOOTHING_M).clip(self._low_m, self._high_m)

    def _speeds_ms(self, nature: Nature, timidity: float, daring: float, offsets_m: np.ndarray) -> np.ndarray:
        contrast = CONTRAST * np.tanh(QUICK_CONTRAST * timidity / CONTRAST)
        signs = np.array([(road == nature.weakness) - (road == nature.strength) for road in RoadKind])
        shares = np.exp(-TIMIDITY_SCALES * np.maximum(timidity + contrast * signs, 0))
        in_corners = np.where(self._corners.is_slow, shares[RoadKind.SLOW_CORNERS], shares[RoadKind.FAST_CORNERS])
        in_corners = blur(in_corners, _CURVATURE_SMOOTHING_M)
        overdone, dreaded = self._corners_of(nature)
        in_corners = np.where(overdone, np.maximum(daring, in_corners), in_corners)
        cornering_ms = in_corners * np.sqrt(self._turning_ms2 / self._curvature(offsets_m))
        limits_ms = np.minimum(cornering_ms, self.speeds_ms.max() * shares[RoadKind.STRAIGHTS])
        if dreaded.any():
            dread = DREAD * np.tanh(QUICK_DREAD * timidity / DREAD)
            apex_ms = np.minimum(limits_ms, self.speeds_ms)[dreaded].min()
            limits_ms[dreaded] = np.minimum(limits_ms, self.speeds_ms.clip(min=apex_ms))[dreaded] * np.exp(-dread)
        return braking_for(limits_ms, self._braking_ms2 * shares[RoadKind.BRAKING], self._track)

    def _corners_of(self, nature: Nature) -> tuple[np.ndarray, np.ndarray]:
        """Whether each sample is in the corner that a rival overdoes, and whether in the one that it dreads."""
        corners = self._corners
        count = len(corners.slowest_first)
        overdone = -1 if nature.overdoes is None else corners.slowest_first[nature.overdoes % count]
        dreaded = -1 if nature.dreads is None else int(nature.dreads * count)
        if dreaded == overdone >= 0:
            dreaded = (dreaded + 1) % count
        is_near = corners.outside_m < CORNER_REACH_M
        return is_near & (corners.nearest == overdone), is_near & (corners.nearest == dreaded)


def own_share(timidity: float) -> float:
    """How far a rival has gone from the champion's way of driving to its own, from 0 to 1."""
    return min(timidity / OWN_LINE_TIMIDITY, 1.0) ** _OWN_LINE_POWER
