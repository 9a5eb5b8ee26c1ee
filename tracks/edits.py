"""Changes to a whole layout that keep the rest of it as it was."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracks.layout import Layout, Point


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
    named = []
    for i, (point, name) in enumerate(zip(points, names, strict=True)):
        changes_here = i == 0 or name != names[i - 1]
        named.append(replace(point, **{field: name if changes_here else None}))
    return named


def reverse(layout: Layout) -> Layout:
    """The same road driven the other way, from the same start line."""
    first, *others = layout.points
    points = [_turned_round(point) for point in (first, *reversed(others))]
    for field in ("surface", "margin"):
        points = with_carried(points, field, carried(layout.points, field)[::-1])
    return replace(layout, points=tuple(points))


def _turned_round(point: Point) -> Point:
    camber_deg = -point.camber_deg if point.camber_deg else point.camber_deg
    return replace(point, left_m=point.right_m, right_m=point.left_m, camber_deg=camber_deg)


def start_at(layout: Layout, index: int) -> Layout:
    """The same road with its start line at another point."""
    return replace(layout, points=layout.points[index:] + layout.points[:index])


def with_width(layout: Layout, width_m: float) -> Layout:
    """The same width all the way round, which only the first point needs to give."""
    points = (replace(point, width_m=width_m if i == 0 else None) for i, point in enumerate(layout.points))
    return replace(layout, points=tuple(points))


def scaled(layout: Layout, factor: float) -> Layout:
    """Positions and heights multiplied. The road, and the things on it, keep their sizes."""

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
