"""Changes to a whole layout that keep the rest of it as it was."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracks.layout import Layout, Point


def carried(points: Sequence[Point], field: str) -> list[str | None]:
    """The surface or margin that is in force from each point to the next."""
    names = [getattr(point, field) for point in points]
    current = next((name for name in reversed(names) if name), None)
    return [(current := name or current) for name in names]


def with_carried(points: Sequence[Point], field: str, names: Sequence[str | None]) -> list[Point]:
    """The inverse of `carried`: a surface is named only where it changes."""
    return [
        replace(point, **{field: name if name != names[i - 1] or not i else None})
        for i, (point, name) in enumerate(zip(points, names, strict=True))
    ]


def reverse(layout: Layout) -> Layout:
    """The same road driven the other way, from the same start line."""
    old = layout.points
    points = [
        replace(p, left_m=p.right_m, right_m=p.left_m, camber_deg=p.camber_deg and -p.camber_deg)
        for p in (old[0], *old[:0:-1])
    ]
    for field in ("surface", "margin"):
        points = with_carried(points, field, carried(old, field)[::-1])
    return replace(layout, points=tuple(points))


def start_at(layout: Layout, index: int) -> Layout:
    return replace(layout, points=layout.points[index:] + layout.points[:index])


def with_width(layout: Layout, width_m: float) -> Layout:
    points = (replace(point, width_m=None if i else width_m) for i, point in enumerate(layout.points))
    return replace(layout, points=tuple(points))


def scaled(layout: Layout, factor: float) -> Layout:
    """Positions and heights multiplied. The road, and the things on it, keep their sizes."""

    def times(value: float) -> float:
        return round(value * factor, 2)

    points = (replace(p, x=times(p.x), y=times(p.y), height_m=p.height_m and times(p.height_m)) for p in layout.points)
    return replace(
        layout,
        points=tuple(points),
        bumps=tuple(replace(bump, x=times(bump.x), y=times(bump.y)) for bump in layout.bumps),
        obstacles=tuple(replace(solid, x=times(solid.x), y=times(solid.y)) for solid in layout.obstacles),
    )
