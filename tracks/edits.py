"""Changes to a whole layout that keep the rest of it as it was."""

from msgspec.structs import replace

from tracks.layout import Layout, Point
from tracks.points import SURFACE_FIELDS, carried, with_carried


def reverse(layout: Layout) -> Layout:
    """The same road driven the other way, from the same start line."""
    first, *others = layout.points
    points = [_turned_round(point) for point in (first, *reversed(others))]
    for field in SURFACE_FIELDS:
        points = with_carried(points, field, carried(layout.points, field)[::-1])
    return replace(layout, points=tuple(points))


def _turned_round(point: Point) -> Point:
    camber_deg = -point.camber_deg if point.camber_deg else point.camber_deg
    return replace(point, left_m=point.right_m, right_m=point.left_m, camber_deg=camber_deg)


def scaled(layout: Layout, factor: float) -> Layout:
    """The layout with its positions and heights multiplied. The road, and the things on it, keep their sizes."""

    def times(value: float) -> float:
        return round(value * factor, 2)

    def moved(things: tuple) -> tuple:
        return tuple(replace(thing, x=times(thing.x), y=times(thing.y)) for thing in things)

    raised = tuple(replace(point, height_m=point.height_m and times(point.height_m)) for point in layout.points)
    pits = layout.pits and moved((layout.pits,))[0]
    return replace(
        layout, points=moved(raised), bumps=moved(layout.bumps), obstacles=moved(layout.obstacles), pits=pits
    )
