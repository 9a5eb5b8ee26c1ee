"""Changes to single points of a layout, as an editor makes them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from tracks.centreline import blend
from tracks.edits import carried, with_carried
from tracks.layout import DEFAULTS, MAX_COORDINATE_M, Point
from tracks.rings import steps

SURFACE_FIELDS = ("surface", "margin")
_REACH_M = {"height_m": 90.0}
_USUAL_REACH_M = 35.0

Points = tuple[Point, ...]


def positions(things: Sequence[Any]) -> np.ndarray:
    return np.array([complex(thing.x, thing.y) for thing in things], complex)


def place(at: complex) -> dict[str, Any]:
    """`x` and `y` as a file would hold them."""
    x, y = np.clip([at.real, at.imag], -MAX_COORDINATE_M, MAX_COORDINATE_M).round(2).tolist()
    return {"x": x, "y": y}


def _knots(points: Points) -> np.ndarray:
    return np.append(0.0, np.cumsum(np.abs(steps(positions(points))) + 1e-6))


def values(points: Points, field: str) -> list[Any]:
    """What holds at each point, whether the point gives it or not."""
    if field in SURFACE_FIELDS:
        return [name or DEFAULTS[field] for name in carried(points, field)]
    knots = _knots(points)
    return blend(points, field, knots, knots[:-1]).round(2).tolist()


def with_value(points: Points, chosen: Collection[int], field: str, value: Any) -> Points:
    """Set a value at some points. The road a little way off keeps what it had."""
    old = values(points, field)
    if field in SURFACE_FIELDS:
        return tuple(with_carried(points, field, [value if i in chosen else name for i, name in enumerate(old)]))
    count, hops, changes = len(points), np.diff(_knots(points)), dict.fromkeys(chosen, value)
    for first in chosen:
        for way in (1, -1):
            i, gone = first, 0.0
            while (i := (i + way) % count) not in chosen and getattr(points[i], field) is None:
                gone += hops[i - 1 if way > 0 else i]
                if gone >= _REACH_M.get(field, _USUAL_REACH_M):
                    changes[i] = old[i]
                    break
    return tuple(replace(p, **{field: changes[i]}) if i in changes else p for i, p in enumerate(points))


def with_value_everywhere(points: Points, field: str, value: Any) -> Points:
    return tuple(replace(point, **{field: None if i else value}) for i, point in enumerate(points))


def blended(points: Points, chosen: Collection[int]) -> Points:
    """Let some points take their numbers from their neighbours again, where any of those give one."""
    for field in DEFAULTS.keys() - SURFACE_FIELDS:
        if any(getattr(point, field) is not None for i, point in enumerate(points) if i not in chosen):
            points = tuple(replace(p, **{field: None}) if i in chosen else p for i, p in enumerate(points))
    return points


def without(points: Points, chosen: Collection[int]) -> Points:
    """Remove points. A surface that began at one, or a value that only they gave, passes to those that are left."""
    kept = [i for i in range(len(points)) if i not in chosen]
    left = [points[i] for i in kept]
    for field in DEFAULTS if left else ():
        old = values(points, field)
        if field in SURFACE_FIELDS:
            left = with_carried(left, field, [old[i] for i in kept])
        elif old[kept[0]] != DEFAULTS[field] and all(getattr(point, field) is None for point in left):
            left[0] = replace(left[0], **{field: old[kept[0]]})
    return tuple(left)


def index_after(points: Points, ring: np.ndarray, sample: int) -> int:
    """Where in the list a new point belongs, if it lies at a sample of the centre line `ring`."""
    at = 0
    # Walk both together, since at a crossing or a hairpin the nearest point may be on another stretch.
    for index, (point, hop) in enumerate(zip(positions(points)[1:], np.diff(_knots(points)), strict=False), 1):
        ahead = np.abs(ring[at : at + int(3 * hop) + 20] - point)
        at += int((ahead <= max(ahead.min(), 0.75)).argmax())
        if at > sample:
            return index
    return len(points)
