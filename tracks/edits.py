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

    def moved(point: Point) -> Point:
        height_m = times(point.height_m) if point.height_m else point.height_m
        return replace(point, x=times(point.x), y=times(point.y), height_m=height_m)

    return replace(
        layout,
        points=tuple(moved(point) for point in layout.points),
        bumps=tuple(replace(bump, x=times(bump.x), y=times(bump.y)) for bump in layout.bumps),
        obstacles=tuple(replace(solid, x=times(solid.x), y=times(solid.y)) for solid in layout.obstacles),
    )
