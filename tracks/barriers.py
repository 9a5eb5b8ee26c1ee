"""The solid parts of a circuit: the barriers round its margins, and its obstacles."""

import numpy as np
import shapely
from shapely import affinity

from assets.progress import report
from tracks.centreline import beside
from tracks.layout import Bump, Obstacle

BARRIER_RADIUS_M = 0.5
"""Half a barrier's thickness. A car would tunnel through a thin one."""
_SAMPLE_STRIDE = 2
_ROUNDING_M = 0.4
_TOLERANCE_M = 0.04
"""How far a barrier may stray from its true line, to be made of fewer pieces."""


def enclosure(line: np.ndarray) -> shapely.Polygon:
    """The ground inside the barriers. Its rings run along the barriers' middles, with the ground on their left."""
    report("Placing the barriers")
    line = line[::_SAMPLE_STRIDE]
    left = beside(line, line["half_width_m"] + line["left_m"] + BARRIER_RADIUS_M)
    right = beside(line, -line["half_width_m"] - line["right_m"] - BARRIER_RADIUS_M)
    # Overlapping slabs of ground. They are hulls, since on the inside of a tight corner the edge folds over itself.
    corners = np.stack([left, right, np.roll(right, -2, 0), np.roll(left, -2, 0)], axis=1)
    ground = shapely.union_all(shapely.convex_hull(shapely.multipoints(corners)))
    # Round off the wedges left by those folds, and drop slivers too thin to stand a barrier on.
    ground = ground.buffer(_ROUNDING_M).buffer(-_ROUNDING_M)
    # In a list, because for a single geometry shapely holds the interpreter lock, which would stall the window.
    (ground,) = shapely.simplify([ground], _TOLERANCE_M)
    return shapely.geometry.polygon.orient(ground)


def rings(ground: shapely.Polygon) -> list[np.ndarray]:
    """Each closed barrier as an array of points, the first not repeated."""
    return [np.array(ring.coords)[:-1] for ring in (ground.exterior, *ground.interiors)]


def footprint(thing: Obstacle | Bump) -> shapely.Polygon:
    half_length = thing.length_m / 2
    half_width = thing.width_m / 2
    box = shapely.box(-half_length, -half_width, half_length, half_width)
    return affinity.translate(affinity.rotate(box, thing.angle_deg), thing.x, thing.y)
