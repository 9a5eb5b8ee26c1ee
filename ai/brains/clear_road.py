"""The road as a brain sees it: narrower beside each obstacle. Its nine range finders alone would miss a small one."""

from functools import lru_cache

import numpy as np

from assets.records import Array
from tracks.centreline import Sample
from tracks.track import Track

_CLEARANCE_M = 1.0  # between an obstacle and the edge that the brain sees
_BESIDE_M = 6.0  # the road is at its narrowest for this far before and after an obstacle,
_TAPER = 0.07  # and then widens by this much in each metre
_NARROWEST_M = 4.0


@lru_cache(maxsize=64)
def clear_road(track: Track) -> Array[Sample]:
    """The centre line, with its middle and its width changed. An obstacle is passed on the side with more room."""
    line = track.line.copy()
    middles, leftward = line["x"] + 1j * line["y"], 1j * (line["along_x"] + 1j * line["along_y"])
    lost_m = np.zeros((2, len(line)))  # on the left, and on the right
    for corners in track.obstacles:
        places = corners @ [1, 1j]
        nearest = np.abs(middles - places.mean()).argmin()
        offsets_m = ((places - middles[nearest]) / leftward[nearest]).real
        is_on_the_right = offsets_m.mean() < 0
        inner_m = (-offsets_m if is_on_the_right else offsets_m).min()
        apart_m = np.abs(line["station_m"] - line["station_m"][nearest])
        beyond_m = np.maximum(np.minimum(apart_m, track.length_m - apart_m) - _BESIDE_M, 0)
        taken_m = line["half_width_m"][nearest] + _CLEARANCE_M - inner_m - _TAPER * beyond_m
        lost_m[int(is_on_the_right)] = np.maximum(lost_m[int(is_on_the_right)], taken_m)
    left_m, right_m = lost_m
    moved = middles + leftward * (right_m - left_m) / 2
    line["x"], line["y"] = moved.real, moved.imag
    narrowest_m = np.minimum(line["half_width_m"], _NARROWEST_M / 2)
    line["half_width_m"] = np.maximum(line["half_width_m"] - (left_m + right_m) / 2, narrowest_m)
    return line
