"""Labels on a picture that keep clear of each other."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from pygame import FRect

from game.widgets.canvas import Canvas, Point


class _LabelSpot(NamedTuple):
    """Where a label may go: a direction from the point that it names, and an extra gap in layout units."""

    dx: float
    dy: float
    gap: float


_DIRECTIONS = ((0, -1), (0, 1), (1, 0), (-1, 0), (0.7, -0.7), (-0.7, 0.7), (-0.7, -0.7), (0.7, 0.7))
_SPOTS = [_LabelSpot(dx, dy, gap) for gap in (0, 14, 30) for dx, dy in _DIRECTIONS]
_PREFERRED_SIDE_WORTH = 40
"""Being on the preferred side makes up for this much extra gap."""


class LabelPlacer:
    """Remembers each label's spot from one frame to the next, so that labels do not hop about."""

    def __init__(self) -> None:
        self._spots: dict[Hashable, _LabelSpot] = {}
        self._spots_before: dict[Hashable, _LabelSpot] = {}
        self._taken: list[FRect] = []
        self._bounds = FRect()

    def begin(self, page: Canvas | FRect, keep_clear: Iterable[FRect]) -> None:
        """Start a frame. Labels stay within the page's width and height."""
        self._spots_before = self._spots
        self._spots = {}
        self._taken = list(keep_clear)
        self._bounds = FRect(0, 0, page.width, page.height)

    def place(self, key: Hashable, at: Point, size: Point, side: Point, distance: float) -> FRect | None:
        """A free box at least `distance` from a point, if there is one. `side` is the preferred direction."""
        for spot in self._spots_to_try(key, side):
            gap = spot.gap + distance
            box = FRect((0, 0), size)
            box.center = at[0] + spot.dx * (gap + size[0] / 2), at[1] + spot.dy * (gap + size[1] / 2)
            if self._bounds.contains(box) and box.inflate(3, 3).collidelist(self._taken) < 0:
                self._spots[key] = spot
                self._taken.append(box)
                return box
        return None

    def _spots_to_try(self, key: Hashable, side: Point) -> Iterator[_LabelSpot]:
        def cost(spot: _LabelSpot) -> float:
            return spot.gap - _PREFERRED_SIDE_WORTH * (spot.dx * side[0] + spot.dy * side[1])

        if key in self._spots_before:
            yield self._spots_before[key]
        yield from sorted(_SPOTS, key=cost)
