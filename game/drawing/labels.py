"""Labels on a picture that keep clear of each other."""

from collections.abc import Hashable, Iterable, Iterator

from pygame import FRect

from game.widgets.canvas import Canvas, Point

_DIRECTIONS = ((0, -1), (0, 1), (1, 0), (-1, 0), (0.7, -0.7), (-0.7, 0.7), (-0.7, -0.7), (0.7, 0.7))
_PLACES = [(dx, dy, gap) for gap in (0, 14, 30) for dx, dy in _DIRECTIONS]


class LabelPlacer:
    """Remembers each label's side from one frame to the next, so that labels do not hop about."""

    def __init__(self) -> None:
        self._sides: dict[Hashable, int] = {}
        self._before: dict[Hashable, int] = {}
        self._taken: list[FRect] = []
        self._bounds = FRect()

    def begin(self, canvas: Canvas, keep_clear: Iterable[FRect]) -> None:
        self._before, self._sides = self._sides, {}
        self._taken, self._bounds = list(keep_clear), FRect(0, 0, canvas.width, canvas.height)

    def place(self, key: Hashable, at: Point, size: Point, away: Point, reach: float) -> FRect | None:
        """A free box beside a point, if there is one, `reach` from it and on the side `away` by preference."""
        for side in self._sides_for(key, away):
            dx, dy, extra = _PLACES[side]
            gap = extra + reach
            box = FRect((0, 0), size)
            box.center = at[0] + dx * (gap + size[0] / 2), at[1] + dy * (gap + size[1] / 2)
            if self._bounds.contains(box) and box.inflate(3, 3).collidelist(self._taken) < 0:
                self._sides[key] = side
                self._taken.append(box)
                return box
        return None

    def _sides_for(self, key: Hashable, away: Point) -> Iterator[int]:
        if key in self._before:
            yield self._before[key]
        yield from sorted(
            range(len(_PLACES)), key=lambda i: _PLACES[i][2] - 40 * (_PLACES[i][0] * away[0] + _PLACES[i][1] * away[1])
        )
