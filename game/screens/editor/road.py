"""The Road tab: drawing the line, and the values along it."""

from functools import cached_property, partial
from typing import Any, get_args

import numpy as np
import pygame
from msgspec.structs import replace
from pygame import FRect

from game.editor.sketch import FEWEST_POINTS
from game.screens.editor.controls import Dial, Limits, Row, Selector
from game.screens.editor.tool import Tool
from game.screens.editor.workbench import Workbench
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.control import Hints
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, TEXT
from tracks import points
from tracks.centreline import as_ring
from tracks.layout import DEFAULTS, MIN_WIDTH_M, Point
from tracks.surfaces import SurfaceName

NEW_WIDTH_M = 12.0
STROKE_M = 26.0
"""The distance between the points that a dragged stroke lays down. Closer points would follow the hand's tremor."""
CLOSING_SHARE = 0.9
"""A stroke finishes the lap when it comes within this share of a step of the first point."""
WIDTHS_M = Limits(MIN_WIDTH_M, 30, 0.5)
MARGINS_M = Limits(0.5, 25, 0.5)
CAMBERS_DEG = Limits(-20, 20, 1)
HEIGHTS_M = Limits(-1000, 9000, 0.5)
HEIGHT_LEVEL_M = 50  # the height's slider is centred on the multiple of this that is nearest the road's height
HEIGHT_REACH_M = 30  # from the middle of the height's slider to either end
_SURFACES = [name for name in get_args(SurfaceName) if name != "kerb"]
_MARGIN_HELP = "From the road's edge to the barrier, as the driver sees it."
_MOST_HANDLES = 700
"""With more points than this in view, only the selected ones are drawn."""
_PROFILE_SEGMENTS = 80
_LEAST_PROFILE_RISE_M = 4


class _PointFacts:
    """The places and values of one tuple of points, which are too slow to work out on every frame."""

    def __init__(self, ring: points.Points) -> None:
        self.points = ring
        self.places = points.positions(ring)

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        """For each field, such as `width_m`, its value at every point."""
        return {field: points.values(self.points, field) for field in DEFAULTS}

    @cached_property
    def medians(self) -> dict[str, Any]:
        return {field: sorted(column)[len(column) // 2] for field, column in self.values.items()}


class RoadTool(Tool):
    name = "Road"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._drawing = False  # clicks add points to the end of the lap
        self._stroking = False  # the current drag adds points too
        self._last_facts = _PointFacts(())

    @property
    def items(self) -> points.Points:
        return self.document.layout.points

    @property
    def places(self) -> np.ndarray:
        return self._facts.places

    @property
    def drawing(self) -> bool:
        return self._drawing or not self._can_close

    @property
    def hints(self) -> Hints:
        if self.drawing:
            return ("Click or drag", "Lay the road"), ("Enter", "Finish")
        return ("Drag", "Move or add a point"), ("Shift click", "Select a stretch"), ("Right click", "Delete")

    @property
    def advice(self) -> str:
        if not self._can_close:
            return "Click to place the start line, then on round the lap. Or hold the button and draw it."
        return "Click the first point to finish the lap." if self._drawing else ""

    @property
    def _can_close(self) -> bool:
        return len(self.items) >= FEWEST_POINTS

    @property
    def _facts(self) -> _PointFacts:
        if self._last_facts.points is not self.items:
            self._last_facts = _PointFacts(self.items)
        return self._last_facts

    def rows(self) -> list[Row]:
        if not self.items:
            surprise = Action("Surprise me", self.bench.surprise, "Generate a circuit to start from.")
            return ["Nothing drawn yet", surprise]
        where = "From each selected point to the next." if self.selected else "All the way round."
        rows: list[Row] = [
            self._heading(),
            self._dial("Width", "width_m", WIDTHS_M, "Twelve metres leaves room to pass."),
            self._dial("Left margin", "left_m", MARGINS_M, _MARGIN_HELP),
            self._dial("Right margin", "right_m", MARGINS_M, _MARGIN_HELP),
            Selector("Surface", self._value("surface"), _SURFACES, partial(self._set, "surface"), where),
            Selector("Margin", self._value("margin"), _SURFACES, partial(self._set, "margin"), where),
        ]
        if not self.selected:
            return rows
        return [
            *rows,
            self._dial("Height", "height_m", self._height_limits(), "The land follows the road."),
            self._dial("Camber", "camber_deg", CAMBERS_DEG, "Positive is higher on the driver's left.", "°"),
            (
                Action("Start here", self._start_here, "Put the start line at this point."),
                Action("Blend", self._blend, "Take width, margins, height and camber from the neighbouring points."),
                Action("Delete", self.delete),
            ),
        ]

    def _select_item(self, index: int) -> None:
        selected = self.selected
        if selected and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            self._selected = _stretch(selected[0], index, len(self.items))
        elif index not in selected:
            self._selected = [index]

    def deselect(self) -> bool:
        was_drawing = self._drawing
        self._drawing = False
        return super().deselect() or was_drawing

    def confirm(self) -> None:
        self._drawing = False

    def grab(self, at: complex) -> bool:
        self._stroking = False
        if self._drawing and self._can_close and abs(at - self.places[0]) <= self.board.reach_m:
            return self.deselect()
        if self.select(at):
            return True
        if not self.drawing:
            return self._insert(at)
        self._selected = []
        self._stroking = True
        self._append(at)
        return True

    def drag(self, at: complex, by: complex) -> None:
        if not self._stroking:
            self.shift(by)
        elif self.items:
            self._stroke_to(at)

    def shift(self, by: complex) -> bool:
        moved = list(self.items)
        for i in self.selected:
            moved[i] = replace(moved[i], **points.place(complex(moved[i].x, moved[i].y) + by))
        self.document.edit("move", points=tuple(moved))
        return bool(self.selected)

    def delete(self) -> None:
        if self.selected:
            self.document.edit(points=points.without(self.items, set(self.selected)))
            self._selected = []

    def draw(self, canvas: Canvas) -> None:
        board = self.board
        places = self.places
        spots = board.spots(places)
        if not self.bench.is_circuit and len(spots) < _MOST_HANDLES:
            canvas.line(spots, TEXT, 3)
        if self.drawing and spots and board.pointer is not None:
            canvas.line([spots[-1], board.spot(board.pointer)], ACCENT, 2)
        lit = {*self.selected, 0} if self.drawing else set(self.selected)
        pointed_at = None if board.pointer is None else self.index_at(board.pointer)
        plain_radius = float(np.clip(2 + 1.5 * board.units_per_m, 2.5, 5.5))
        seen = board.sees(places)
        for i in seen if len(seen) < _MOST_HANDLES else self.selected:
            radius = plain_radius + 2 if i in lit else plain_radius
            if i == pointed_at:
                radius += 1.5
            canvas.dot(spots[i], radius + 1.5, NIGHT)
            canvas.dot(spots[i], radius, ACCENT if i in lit else TEXT)

    def draw_below(self, canvas: Canvas, box: FRect) -> None:
        """The lap's heights, with the ends of the selection marked."""
        track = self.bench.sketch.track
        if not track or box.height < 56:
            return
        box = FRect(box.topleft, (box.width, min(box.height, 96)))
        plot = FRect(box.left + 14, box.top + 28, box.width - 28, box.height - 38)
        above_lowest_m = track.line["height_m"] - track.line["height_m"].min()
        rise_m = above_lowest_m.max()
        count = len(track.line)
        canvas.panel(box, PANEL, 255, 8)
        canvas.text(f"Height round the lap: {rise_m:.0f} m of rise", (plot.left, box.top + 15), 13, MUTED)

        def spot(sample: int) -> tuple[float, float]:
            share = above_lowest_m[sample] / max(rise_m, _LEAST_PROFILE_RISE_M)
            return plot.left + plot.width * sample / count, plot.bottom - plot.height * share

        canvas.line(map(spot, range(0, count, count // _PROFILE_SEGMENTS)), TEXT, 2)
        for i in {*self.selected[:1], *self.selected[-1:]}:
            sample = int(np.abs(as_ring(track.line) - self.places[i]).argmin())
            canvas.dot(spot(sample), 4, ACCENT)

    def _heading(self) -> str:
        selected = self.selected
        if len(selected) > 1:
            return f"{len(selected)} points"
        return f"Point {selected[0] + 1}" if selected else "The whole road"

    def _value(self, field: str) -> Any:
        """A field's value at the first selected point, or else the road's median."""
        selected = self.selected
        return self._facts.values[field][selected[0]] if selected else self._facts.medians[field]

    def _dial(self, label: str, field: str, limits: Limits, help: str, unit: str = " m") -> Dial:
        value = self._value(field)
        return Dial(label, value, limits.including(value), unit, partial(self._set, field), help)

    def _height_limits(self) -> Limits:
        level_m = HEIGHT_LEVEL_M * round(self._facts.medians["height_m"] / HEIGHT_LEVEL_M)
        lowest_m = max(level_m - HEIGHT_REACH_M, HEIGHTS_M.least)
        highest_m = min(level_m + HEIGHT_REACH_M, HEIGHTS_M.most)
        return Limits(lowest_m, highest_m, HEIGHTS_M.step)

    def _append(self, at: complex) -> None:
        self._drawing = True
        added = Point(**points.place(at), width_m=None if self.items else NEW_WIDTH_M)
        self.document.edit("stroke", points=(*self.items, added))

    def _stroke_to(self, at: complex) -> None:
        step_m = max(STROKE_M, 2 * self.board.reach_m)
        if self._can_close and abs(at - self.places[0]) < CLOSING_SHARE * step_m:
            self._stroking = self._drawing = False
        elif abs(at - self.places[-1]) >= step_m:
            self._append(at)

    def _insert(self, at: complex) -> bool:
        """Add a point to the centre line and select it. False if the place is not on the road."""
        track = self.bench.sketch.track
        if not track:
            return False
        ring = as_ring(track.line)
        sample = int(np.abs(ring - at).argmin())
        if abs(ring[sample] - at) > max(track.line["half_width_m"][sample], self.board.reach_m):
            return False
        index = points.index_after(self.items, ring, sample)
        added = Point(**points.place(ring[sample]))
        self.document.edit("move", points=(*self.items[:index], added, *self.items[index:]))
        self._selected = [index]
        return True

    def _set(self, field: str, value: Any) -> None:
        if self.selected:
            changed = points.with_value(self.items, set(self.selected), field, value)
        else:
            changed = points.with_value_everywhere(self.items, field, value)
        self.document.edit(field, points=changed)

    def _start_here(self) -> None:
        first = self.selected[0]
        self.document.edit(points=self.items[first:] + self.items[:first])
        self._selected = [0]

    def _blend(self) -> None:
        self.document.edit(points=points.blended(self.items, set(self.selected)))


def _stretch(first: int, last: int, count: int) -> list[int]:
    """The indices from one to another, by the shorter way round a ring of `count`."""
    ahead = (last - first) % count
    if ahead <= count / 2:
        return [(first + step) % count for step in range(ahead + 1)]
    return [(first - step) % count for step in range(count - ahead + 1)]
