"""Ground so steep that the physics cannot drive on it. A track file that has any is refused."""

import numpy as np
from scipy.spatial import cKDTree

from assets.files import InputError
from tracks.centreline import as_ring, sample_centreline
from tracks.layout import Bump, Layout
from tracks.points import covers, positions
from tracks.rings import plane

CLIFF_SLOPE = 10.0
"""Rise per metre. Shipped tracks stay under 0.4, and the physics gives NaN from about 100."""
REMEDY = "lessen the change in height, or spread out any bumps there"
_STRIDE = 4  # samples between the heights that are compared
_REACH_M = 70.0  # heights this close are compared, along one stretch of road or between two
_SHORTEST_RUN_M = 4.0  # where two stretches meet, the land takes about this far to climb from one to the other
# Far from the centre line the land falls to the track's mean height, so a wide margin on a mountain ends in a cliff.
_WIDE_M, _FALL_RUN_M = 30.0, 20.0


def check_slopes(layout: Layout) -> None:
    """Refuse a layout that has a cliff, or that is not a circuit at all."""
    slope, place = steepest_ground(layout)
    if slope > CLIFF_SLOPE:
        raise InputError(
            f"the ground near x = {round(place.real)}, y = {round(place.imag)} rises about {slope:,.1f} m in a metre, "
            f"and the most is {CLIFF_SLOPE:g} m: {REMEDY}"
        )


def steepest_ground(layout: Layout) -> tuple[float, complex]:
    """An estimate of the greatest rise per metre, and its place: on the road, beside the road, or on bumps."""
    line = sample_centreline(layout.points)[0][::_STRIDE]
    ring = as_ring(line)
    here, there = cKDTree(plane(ring)).query_pairs(_REACH_M, output_type="ndarray").T
    rises_m = np.abs(line["height_m"][here] - line["height_m"][there])
    runs_m = np.maximum(np.abs(ring[here] - ring[there]), _SHORTEST_RUN_M)
    is_wide = line["half_width_m"] + np.maximum(line["left_m"], line["right_m"]) > _WIDE_M
    falls_m = is_wide * np.abs(line["height_m"] - line["height_m"].mean())
    slopes = np.concatenate([rises_m / runs_m, falls_m / _FALL_RUN_M, _bump_slopes(layout.bumps)])
    places = np.concatenate([ring[here], ring, positions(layout.bumps)])
    return float(slopes.max()), complex(places[slopes.argmax()])


def _bump_slopes(bumps: tuple[Bump, ...]) -> np.ndarray:
    """No single bump is a cliff, but the slopes of bumps that lie on one another add up."""
    centres = positions(bumps)
    slopes = np.zeros(len(bumps))
    for bump in bumps:
        slopes[covers(bump, centres)] += np.pi * abs(bump.height_m) / min(bump.length_m, bump.width_m)
    return slopes
