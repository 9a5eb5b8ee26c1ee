"""Changes to single points of a layout, as an editor makes them."""

import cmath
import math
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from msgspec.structs import replace

from tracks.centreline import blend
from tracks.layout import DEFAULTS, MAX_COORDINATE_M, Bump, Obstacle, Point
from tracks.rings import steps

SURFACE_FIELDS = ("surface", "margin")
_REACH_M = {"height_m": 90.0}
_USUAL_REACH_M = 35.0
"""How far along the road a value that is set at a point spreads. `_REACH_M` has the exceptions."""
_LEAST_HOP_M = 1e-6
"""Keeps two points in the same place apart, as interpolation needs."""
_AT_POINT_M = 0.75
"""A sample of the centre line this near to a point is at that point."""
_LONGEST_DETOUR = 3
_SPARE_SAMPLES = 20
"""The road between two points is searched for this many times their distance, and this many samples more."""

Points = tuple[Point, ...]


def positions(things: Sequence[Any]) -> np.ndarray:
    """The places of anything with an `x` and a `y`, as complex numbers."""
    return np.array([complex(thing.x, thing.y) for thing in things], complex)


def place(at: complex) -> dict[str, Any]:
    """`x` and `y` as a file would hold them."""
    x, y = np.clip([at.real, at.imag], -MAX_COORDINATE_M, MAX_COORDINATE_M).round(2).tolist()
    return {"x": x, "y": y}


def covers(thing: Bump | Obstacle, places: np.ndarray | complex) -> np.ndarray | bool:
    """Whether each place is inside the rectangle of a bump or an obstacle."""
    offsets = (places - complex(thing.x, thing.y)) * cmath.rect(1, -math.radians(thing.angle_deg))
    return (abs(offsets.real) < thing.length_m / 2) & (abs(offsets.imag) < thing.width_m / 2)


def carried(points: Sequence[Point], field: str) -> list[str | None]:
    """The surface or margin that is in force from each point to the next."""
    names = [getattr(point, field) for point in points]
    current = next((name for name in reversed(names) if name), None)
    in_force = []
    for name in names:
        current = name or current
        in_force.append(current)
    return in_force


def with_carried(points: Sequence[Point], field: str, names: Sequence[str | None]) -> list[Point]:
    """The inverse of `carried`: a surface is named only where it changes."""
    changes = [None if name == before else name for before, name in pairwise([None, *names])]
    return [replace(point, **{field: name}) for point, name in zip(points, changes, strict=True)]


def _knots(points: Points) -> np.ndarray:
    """The distance to each point by straight hops from the first, and lastly back to the first."""
    return np.append(0.0, np.cumsum(np.abs(steps(positions(points))) + _LEAST_HOP_M))


def values(points: Points, field: str) -> list[Any]:
    """A field's value at each point, whether the point gives the value or takes it from its neighbours."""
    if field in SURFACE_FIELDS:
        return [name or DEFAULTS[field] for name in carried(points, field)]
    knots = _knots(points)
    return blend(points, field, knots, knots[:-1]).round(2).tolist()


def with_value(points: Points, chosen: Collection[int], field: str, value: Any) -> Points:
    """Set a value at some points. The road a little way off keeps what it had."""
    old = values(points, field)
    if field in SURFACE_FIELDS:
        return tuple(with_carried(points, field, [value if i in chosen else name for i, name in enumerate(old)]))
    changes = dict.fromkeys(chosen, value)
    for anchor in _anchors(points, chosen, field):
        changes[anchor] = old[anchor]
    return _with_changes(points, field, changes)


def _anchors(points: Points, chosen: Collection[int], field: str) -> Iterator[int]:
    """The points on either side of the chosen ones that must give their old value, or the new one would spread on."""
    hops_m = np.diff(_knots(points))
    reach_m = _REACH_M.get(field, _USUAL_REACH_M)
    for start, direction in product(chosen, (1, -1)):
        travelled_m = 0.0
        i = (start + direction) % len(points)
        while i not in chosen and getattr(points[i], field) is None:
            travelled_m += hops_m[i - 1] if direction > 0 else hops_m[i]
            if travelled_m >= reach_m:
                yield i
                break
            i = (i + direction) % len(points)


def _with_changes(points: Points, field: str, changes: dict[int, Any]) -> Points:
    """`changes` holds a field's new values, by the index of the point."""
    return tuple(replace(point, **{field: changes[i]}) if i in changes else point for i, point in enumerate(points))


def with_value_everywhere(points: Points, field: str, value: Any) -> Points:
    """Set one value all the way round. Only the first point needs to give it."""
    return tuple(replace(point, **{field: value if i == 0 else None}) for i, point in enumerate(points))


def blended(points: Points, chosen: Collection[int]) -> Points:
    """Let some points take their numbers from their neighbours again, where any of those give one."""
    for field in DEFAULTS.keys() - SURFACE_FIELDS:
        if any(getattr(point, field) is not None for i, point in enumerate(points) if i not in chosen):
            points = _with_changes(points, field, dict.fromkeys(chosen, None))
    return points


def without(points: Points, chosen: Collection[int]) -> Points:
    """Remove points. A surface that began at one, or a value that only they gave, passes to those that are left."""
    kept = [i for i in range(len(points)) if i not in chosen]
    if not kept:
        return ()
    remaining = [points[i] for i in kept]
    for field, default in DEFAULTS.items():
        old = values(points, field)
        if field in SURFACE_FIELDS:
            remaining = with_carried(remaining, field, [old[i] for i in kept])
        elif old[kept[0]] != default and all(getattr(point, field) is None for point in remaining):
            remaining[0] = replace(remaining[0], **{field: old[kept[0]]})
    return tuple(remaining)


def index_after(points: Points, ring: np.ndarray, sample: int) -> int:
    """Where in the list a new point belongs, if it lies at a sample of the centre line `ring`."""
    places = positions(points)
    hops_m = np.diff(_knots(points))
    reached = 0
    # Walk the points and the samples together, since at a crossing or a hairpin the nearest may be on another stretch.
    for index in range(1, len(points)):
        searched = int(_LONGEST_DETOUR * hops_m[index - 1]) + _SPARE_SAMPLES
        distances_m = np.abs(ring[reached : reached + searched] - places[index])
        at_point = distances_m <= max(distances_m.min(), _AT_POINT_M)
        reached += int(at_point.argmax())
        if reached > sample:
            return index
    return len(points)
