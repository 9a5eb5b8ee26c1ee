"""The solid parts of a circuit: the barriers round its margins, and its obstacles."""

import numpy as np
import shapely
from shapely import affinity

from tracks.centreline import beside
from tracks.layout import Obstacle

BARRIER_RADIUS_M = 0.5
"""Half a barrier's thickness. A car would tunnel through a thin one."""


def enclosure(line: np.ndarray) -> shapely.Polygon:
    """The ground inside the barriers. Its rings run along the barriers' middles, with the ground on their left."""
    line = line[::2]
    left = beside(line, line["half_width_m"] + line["left_m"] + BARRIER_RADIUS_M)
    right = beside(line, -line["half_width_m"] - line["right_m"] - BARRIER_RADIUS_M)
    # Hulls, since on the inside of a tight corner the offset edge folds over itself.
    corners = np.stack([left, right, np.roll(right, -2, 0), np.roll(left, -2, 0)], axis=1)
    ground = shapely.union_all(shapely.convex_hull(shapely.multipoints(corners)))
    # Round off the wedges left by those folds, and drop slivers too thin to stand a barrier on.
    ground = ground.buffer(0.4).buffer(-0.4).simplify(0.04)
    return shapely.geometry.polygon.orient(ground)


def rings(ground: shapely.Polygon) -> list[np.ndarray]:
    """Each closed barrier as an array of points, the first not repeated."""
    return [np.array(ring.coords)[:-1] for ring in (ground.exterior, *ground.interiors)]


def footprint(obstacle: Obstacle) -> shapely.Polygon:
    half_length, half_width = obstacle.length_m / 2, obstacle.width_m / 2
    box = shapely.box(-half_length, -half_width, half_length, half_width)
    return affinity.translate(affinity.rotate(box, obstacle.angle_deg), obstacle.x, obstacle.y)
