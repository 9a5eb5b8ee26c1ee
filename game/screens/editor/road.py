"""The Road tab: drawing the line, and the values along it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pygame
from msgspec.structs import replace
from pygame import FRect

from game.screens.editor.controls import Number, Row, choice
from game.screens.editor.tool import Tool
from game.widgets.canvas import Canvas
from game.widgets.control import Hints
from game.widgets.menu import Action
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, TEXT
from tracks import edits, points
from tracks.centreline import as_ring
from tracks.layout import DEFAULTS, Point
from tracks.surfaces import SurfaceName

if TYPE_CHECKING:
    from game.screens.editor.editor import EditorScreen

NEW_WIDTH_M = 12.0
STROKE_M = 26.0
"""Between the points that a dragged stroke lays down. Closer ones would follow the hand's tremor."""
_SURFACES = [name for name in get_args(SurfaceName) if name != "kerb"]
_MARGIN_HELP = "From the road's edge to the barrier, as the driver sees it."
_MOST_HANDLES = 700


class RoadTool(Tool):
    name = "Road"

    def __init__(self, editor: EditorScreen) -> None:
        super().__init__(editor)
        self._chosen: list[int] = []
        self._drawing = self._stroking = False
        self._values: tuple[points.Points, dict[str, list[Any]], np.ndarray] = ((), {}, np.zeros(0, complex))

    @property
    def points(self) -> points.Points:
        return self.document.layout.points

    @property
    def chosen(self) -> list[int]:
        return [i for i in self._chosen if i < len(self.points)]

    @property
    def drawing(self) -> bool:
        return self._drawing or len(self.points) < 4

    @property
    def hints(self) -> Hints:
        if self.drawing:
            return ("Click or drag", "Lay the road"), ("Enter", "Finish")
        return ("Drag", "Move or add a point"), ("Shift click", "Select a stretch"), ("Right click", "Delete")

    @property
    def advice(self) -> str:
        if not self.drawing:
            return ""
        if len(self.points) < 4:
            return "Click to place the start line, then on round the lap. Or hold the button and draw it."
        return "Click the first point to finish the lap."

    def rows(self) -> list[Row]:
        if not self.points:
            return [
                "Nothing drawn yet",
                Action("Surprise me", self.editor.surprise, "Generate a circuit to start from."),
            ]
        chosen, known = self.chosen, self._known()[0]
        here = {field: column[chosen[0]] if chosen else _typical(column) for field, column in known.items()}

        def number(label: str, field: str, limits: tuple[float, float, float], help: str, unit: str = " m") -> Number:
            return Number(label, here[field], limits, unit, partial(self._set, field), help)

        where = "From each selected point to the next." if chosen else "All the way round."
        rows: list[Row] = [
            f"{len(chosen)} points" if chosen[1:] else f"Point {chosen[0] + 1}" if chosen else "The whole road",
            number("Width", "width_m", (4, max(30, here["width_m"]), 0.5), "Twelve metres leaves room to pass."),
            number("Left margin", "left_m", (0.5, max(25, here["left_m"]), 0.5), _MARGIN_HELP),
            number("Right margin", "right_m", (0.5, max(25, here["right_m"]), 0.5), _MARGIN_HELP),
            choice("Surface", here["surface"], _SURFACES, partial(self._set, "surface"), where),
            choice("Margin", here["margin"], _SURFACES, partial(self._set, "margin"), where),
        ]
        if not chosen:
            return rows
        level = 50 * round(_typical(known["height_m"]) / 50)
        heights = (max(min(level - 30, here["height_m"]), -1000), min(max(level + 30, here["height_m"]), 9000), 0.5)
        return [
            *rows,
            number("Height", "height_m", heights, "The land follows the road."),
            number("Camber", "camber_deg", (-20, 20, 1), "Positive is higher on the driver's left.", "°"),
            (
                Action("Start here", self._start_here, "Put the start line at this point."),
                Action("Blend", self._blend, "Take width, margins, height and camber from the neighbouring points."),
                Action("Delete", self.delete),
            ),
        ]

    def select(self, at: complex) -> bool:
        index = self.nearest(self._known()[1], at)
        if index is None:
            return False
        count, chosen = len(self.points), self.chosen
        if chosen and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            ahead = (index - chosen[0]) % count
            steps = range(ahead + 1) if ahead <= count / 2 else range(0, ahead - count - 1, -1)
            self._chosen = [(chosen[0] + step) % count for step in steps]
        elif index not in chosen:
            self._chosen = [index]
        return True

    def deselect(self) -> bool:
        had, self._chosen, self._drawing = bool(self.chosen) or self._drawing, [], False
        return had

    def confirm(self) -> None:
        self._drawing = False

    def grab(self, at: complex) -> bool:
        self._stroking = False
        if self.drawing and len(self.points) >= 4 and self.nearest(self._known()[1][:1], at) is not None:
            return self.deselect()
        if self.select(at):
            return True
        if self.drawing:
            self._chosen, self._stroking = [], True
            self._append(at)
        elif track := self.document.track:
            ring = as_ring(track.line)
            sample = int(np.abs(ring - at).argmin())
            if abs(ring[sample] - at) > max(track.line["half_width_m"][sample], self.board.reach_m):
                return False
            index = points.index_after(self.points, ring, sample)
            added = Point(**points.place(ring[sample]))
            self.document.edit("move", points=(*self.points[:index], added, *self.points[index:]))
            self._chosen = [index]
        return self.drawing or bool(self.document.track)

    def drag(self, at: complex, by: complex) -> None:
        if not self._stroking:
            self.shift(by)
        elif self.points:
            places, step = self._known()[1], max(STROKE_M, 2 * self.board.reach_m)
            if len(places) >= 4 and abs(at - places[0]) < 0.9 * step:
                self._stroking = self._drawing = False
            elif abs(at - places[-1]) >= step:
                self._append(at)

    def shift(self, by: complex) -> bool:
        chosen = set(self.chosen)
        moved = (
            replace(p, **points.place(complex(p.x, p.y) + by)) if i in chosen else p for i, p in enumerate(self.points)
        )
        self.document.edit("move", points=tuple(moved))
        return bool(chosen)

    def delete(self) -> None:
        if self.chosen:
            self.document.edit(points=points.without(self.points, set(self.chosen)))
            self._chosen = []

    def draw(self, canvas: Canvas) -> None:
        board, places, chosen = self.board, self._known()[1], set(self.chosen)
        spots, seen = board.spots(places), board.sees(places)
        if not self.document.track and len(spots) < _MOST_HANDLES:
            canvas.line(spots, TEXT, 3)
        if self.drawing and spots and board.pointer is not None:
            canvas.line([spots[-1], board.spot(board.pointer)], ACCENT, 2)
        under = None if board.pointer is None else self.nearest(places, board.pointer)
        radius = float(np.clip(2 + 1.5 * board.units_per_m, 2.5, 5.5))
        for i in seen if len(seen) < _MOST_HANDLES else chosen:
            lit = i in chosen or (self.drawing and not i)
            size = radius + 2 * lit + 1.5 * (i == under)
            canvas.dot(spots[i], size + 1.5, NIGHT)
            canvas.dot(spots[i], size, ACCENT if lit else TEXT)

    def draw_below(self, canvas: Canvas, box: FRect) -> None:
        """The lap's heights, with the selected points marked."""
        track = self.document.track
        if not track or box.height < 56:
            return
        box = FRect(box.topleft, (box.width, min(box.height, 96)))
        plot, height = FRect(box.left + 14, box.top + 28, box.width - 28, box.height - 38), track.line["height_m"]
        canvas.panel(box, PANEL, 255, 8)
        canvas.text(f"Height round the lap: {np.ptp(height):.0f} m of rise", (plot.left, box.top + 15), 13, MUTED)

        def spot(sample: int) -> tuple[float, float]:
            rise = (height[sample] - height.min()) / max(np.ptp(height), 4)
            return plot.left + plot.width * sample / len(height), plot.bottom - plot.height * rise

        canvas.line(map(spot, range(0, len(height), len(height) // 80)), TEXT, 2)
        for i in self.chosen[:1] + self.chosen[-1:]:
            canvas.dot(spot(int(np.abs(as_ring(track.line) - self._known()[1][i]).argmin())), 4, ACCENT)

    def _known(self) -> tuple[dict[str, list[Any]], np.ndarray]:
        """Each value at each point, and the points' places."""
        if self._values[0] is not self.points:
            known = {field: points.values(self.points, field) for field in DEFAULTS} if self.points else {}
            self._values = self.points, known, points.positions(self.points)
        return self._values[1:]

    def _append(self, at: complex) -> None:
        self._drawing = True
        added = Point(**points.place(at), width_m=None if self.points else NEW_WIDTH_M)
        self.document.edit("stroke", points=(*self.points, added))

    def _set(self, field: str, value: Any) -> None:
        if self.chosen:
            changed = points.with_value(self.points, set(self.chosen), field, value)
        else:
            changed = points.with_value_everywhere(self.points, field, value)
        self.document.edit(field, points=changed)

    def _start_here(self) -> None:
        self.document.edit(points=edits.start_at(self.document.layout, self.chosen[0]).points)
        self._chosen = [0]

    def _blend(self) -> None:
        self.document.edit(points=points.blended(self.points, set(self.chosen)))


def _typical(column: list[Any]) -> Any:
    return sorted(column)[len(column) // 2]
