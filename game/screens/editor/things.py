"""The Things tab: obstacles, bumps and jumps."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from msgspec.structs import replace

from game.screens.editor.controls import Number, Row, choice
from game.screens.editor.tool import Tool
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import Hints
from game.widgets.menu import Action
from game.widgets.palette import ACCENT, NIGHT, TEXT
from tracks.centreline import as_ring
from tracks.layout import MAX_THINGS, Bump, Obstacle, ObstacleKind
from tracks.points import place, positions

if TYPE_CHECKING:
    from game.screens.editor.editor import EditorScreen

Thing = Bump | Obstacle

STOCK: dict[str, Thing] = {
    "Jump": Bump(0.0, 0.0, 0.9, 16.0, 24.0),
    "Bump": Bump(0.0, 0.0, 0.25, 8.0, 12.0),
    "Pit": Bump(0.0, 0.0, -0.5, 12.0, 10.0),
    "Block": Obstacle("block", 0.0, 0.0, 3.2, 1.3),
    "Tyres": Obstacle("tyres", 0.0, 0.0, 2.0, 2.0),
    "Rock": Obstacle("rock", 0.0, 0.0, 3.0, 2.5),
    "Post": Obstacle("post", 0.0, 0.0, 0.8, 0.8),
}
"""All floats, as they are read back from a file. A whole number would give the saved track another fingerprint."""


class ThingsTool(Tool):
    name = "Things"

    def __init__(self, editor: EditorScreen) -> None:
        super().__init__(editor)
        self._index: int | None = None
        self._kind = "Jump"

    @property
    def things(self) -> list[Thing]:
        return [*self.document.layout.bumps, *self.document.layout.obstacles]

    @property
    def selected(self) -> Thing | None:
        return None if self._index is None or self._index >= len(self.things) else self.things[self._index]

    @property
    def hints(self) -> Hints:
        return ("Click", f"Place: {self._kind.lower()}"), ("Drag", "Move"), ("Right click", "Delete")

    def rows(self) -> list[Row]:
        about = "Click on the map to place one, facing along the road."
        rows: list[Row] = [
            "New things",
            choice("Place", self._kind, list(STOCK), partial(setattr, self, "_kind"), about),
        ]
        if not (thing := self.selected):
            return rows

        def number(label: str, field: str, least: float, most: float, step: float, unit: str = " m") -> Number:
            value = getattr(thing, field)
            return Number(label, value, (min(least, value), max(most, value), step), unit, partial(self._set, field))

        if isinstance(thing, Bump):
            sizes = (4.0, 60.0, 1.0)
            rows += ["The selected bump", number("Height", "height_m", -3, 3, 0.1)]
        else:
            sizes = (0.5, 30.0, 0.5)
            rows += [
                "The selected obstacle",
                choice("Kind", thing.kind, get_args(ObstacleKind), partial(self._set, "kind")),
            ]
        sides = [number("Length", "length_m", *sizes), number("Width", "width_m", *sizes)]
        return [*rows, *sides, number("Angle", "angle_deg", -180, 180, 5, "°"), Action("Delete", self.delete)]

    def select(self, at: complex) -> bool:
        things = self.things
        index = self.nearest(positions(things), at)
        for i, thing in enumerate(things if index is None else ()):
            inside = (at - complex(thing.x, thing.y)) * np.exp(-1j * np.radians(thing.angle_deg))
            if 2 * abs(inside.real) <= thing.length_m and 2 * abs(inside.imag) <= thing.width_m:
                index = i
        if index is not None:
            self._index = index
        return index is not None

    def deselect(self) -> bool:
        had, self._index = self.selected is not None, None
        return had

    def click(self, at: complex) -> None:
        track, angle = self.document.track, 0.0
        if len(self.things) >= MAX_THINGS:
            self.editor.app.notify(f"A track holds at most {MAX_THINGS:,} things.")
            return
        if track:
            angle = track.pose_at(track.line["station_m"][np.abs(as_ring(track.line) - at).argmin()]).angle
        thing = replace(STOCK[self._kind], **place(at), angle_deg=float(round(np.degrees(angle))))
        self._store([*self.things, thing])
        self._index = len(self.document.layout.bumps if isinstance(thing, Bump) else self.things) - 1

    def shift(self, by: complex) -> bool:
        if thing := self.selected:
            self._replace("move", **place(complex(thing.x, thing.y) + by))
        return thing is not None

    def delete(self) -> None:
        self._store([thing for i, thing in enumerate(self.things) if i != self._index])
        self._index = None

    def draw(self, canvas: Canvas) -> None:
        things, board = self.things, self.board
        for i in board.sees(positions(things), 100):
            thing, lit = things[i], i == self._index and self.editor.tool is self
            half = complex(thing.length_m, thing.width_m) / 2
            shape = np.array([half, half.conjugate(), -half, -half.conjugate(), half])
            outline = board.spots(complex(thing.x, thing.y) + shape * np.exp(1j * np.radians(thing.angle_deg)))
            canvas.line(outline, NIGHT, 4 if lit else 3)
            canvas.line(outline, ACCENT if lit else TEXT, 2 if lit else 1)
            if isinstance(thing, Bump) and self.editor.tool is self and board.units_per_m > 1.5:
                text = f"{thing.height_m:+.1f}".replace("-", "−")
                canvas.text(text, board.spot(complex(thing.x, thing.y)), 12, ACCENT if lit else TEXT, BOLD, "center")

    def _set(self, field: str, value: Any) -> None:
        self._replace(field, **{field: value})

    def _replace(self, gesture: str, **fields: Any) -> None:
        self._store([replace(t, **fields) if i == self._index else t for i, t in enumerate(self.things)], gesture)

    def _store(self, things: list[Thing], gesture: str | None = None) -> None:
        bumps, obstacles = (tuple(thing for thing in things if isinstance(thing, kind)) for kind in (Bump, Obstacle))
        self.document.edit(gesture, bumps=bumps, obstacles=obstacles)
