"""The Things tab: obstacles, bumps and jumps."""

from functools import partial
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace

from game.screens.editor.controls import Dial, Limits, Row, Selector
from game.screens.editor.tool import Tool
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import Hints
from game.widgets.palette import ACCENT, NIGHT, TEXT
from tracks.centreline import as_ring
from tracks.layout import MAX_THINGS, Bump, Obstacle, ObstacleKind
from tracks.points import covers, place, positions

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
"""The things that a click can place.

All numbers are floats, as they are when read back from a file, since an int would give the saved track another
fingerprint.
"""
BUMP_HEIGHTS_M = Limits(-3, 3, 0.1)
BUMP_SIDES_M = Limits(4, 60, 1)
OBSTACLE_SIDES_M = Limits(0.5, 30, 0.5)
ANGLES_DEG = Limits(-180, 180, 5)
_LONGEST_REACH_M = 100
"""How far a thing can reach from its middle. A thing whose middle is this near the view is drawn too."""
_LEAST_LABELLED_ZOOM = 1.5
_MOST_OUTLINES = 300
"""With more things than this in view, each is drawn as a dot."""


class ThingsTool(Tool):
    name = "Things"
    stock_name = "Jump"  # the kind of thing that a click places

    @property
    def items(self) -> list[Thing]:
        return [*self.document.layout.bumps, *self.document.layout.obstacles]

    @property
    def selected_thing(self) -> Thing | None:
        return self.items[self.selected[0]] if self.selected else None

    @property
    def hints(self) -> Hints:
        return ("Click", f"Place: {self.stock_name.lower()}"), ("Drag", "Move"), ("Right click", "Delete")

    def rows(self) -> list[Row]:
        about = "Click on the map to place one, facing along the road."
        rows: list[Row] = ["New things", Choice("Place", self, "stock_name", list(STOCK), about)]
        thing = self.selected_thing
        if not thing:
            return rows

        def dial(label: str, field: str, limits: Limits, unit: str = " m") -> Dial:
            value = getattr(thing, field)
            return Dial(label, value, limits.including(value), unit, partial(self._set, field))

        if isinstance(thing, Bump):
            sides_m = BUMP_SIDES_M
            rows += ["The selected bump", dial("Height", "height_m", BUMP_HEIGHTS_M)]
        else:
            sides_m = OBSTACLE_SIDES_M
            kind = Selector("Kind", thing.kind, get_args(ObstacleKind), partial(self._set, "kind"))
            rows += ["The selected obstacle", kind]
        return [
            *rows,
            dial("Length", "length_m", sides_m),
            dial("Width", "width_m", sides_m),
            dial("Angle", "angle_deg", ANGLES_DEG, "°"),
            Action("Delete", self.delete),
        ]

    def index_at(self, at: complex) -> int | None:
        """The thing whose middle is within reach, or else the last thing that covers the place."""
        index = super().index_at(at)
        if index is None:
            return max((i for i, thing in enumerate(self.items) if covers(thing, at)), default=None)
        return index

    def click(self, at: complex) -> None:
        if len(self.items) >= MAX_THINGS:
            self.bench.app.notify(f"A track holds at most {MAX_THINGS:,} things.")
            return
        thing = replace(STOCK[self.stock_name], **place(at), angle_deg=self._road_angle_deg(at))
        self._selected = [len(self.document.layout.bumps if isinstance(thing, Bump) else self.items)]
        self._store([*self.items, thing])

    def shift(self, by: complex) -> bool:
        thing = self.selected_thing
        if thing:
            self._change_selected("move", **place(_middle(thing) + by))
        return thing is not None

    def delete(self) -> None:
        self._store([thing for i, thing in enumerate(self.items) if i not in self._selected])
        self.deselect()

    def draw(self, canvas: Canvas) -> None:
        self.draw_outlines(canvas)
        selected = self.selected_thing
        if selected:
            outline = self.board.spots(_outline(selected))
            canvas.line(outline, NIGHT, 4)
            canvas.line(outline, ACCENT, 2)
        if self.board.units_per_m <= _LEAST_LABELLED_ZOOM:
            return
        for thing in self._in_view():
            if isinstance(thing, Bump):
                height = f"{thing.height_m:+.1f}".replace("-", "−")
                ink = ACCENT if thing is selected else TEXT
                canvas.text(height, self.board.spot(_middle(thing)), 12, ink, BOLD, "center")

    def draw_outlines(self, canvas: Canvas) -> None:
        """The outlines of the things, which show on every tab."""
        things = self._in_view()
        if len(things) > _MOST_OUTLINES:
            for spot in self.board.spots(positions(things)):
                canvas.dot(spot, 2, TEXT)
            return
        for thing in things:
            outline = self.board.spots(_outline(thing))
            canvas.line(outline, NIGHT, 3)
            canvas.line(outline, TEXT, 1)

    def _in_view(self) -> list[Thing]:
        things = self.items
        return [things[i] for i in self.board.sees(positions(things), _LONGEST_REACH_M)]

    def _road_angle_deg(self, at: complex) -> float:
        """The direction of the nearest road, to a whole degree."""
        track = self.bench.sketch.track
        if not track:
            return 0.0
        station_m = track.line["station_m"][np.abs(as_ring(track.line) - at).argmin()]
        return float(round(np.degrees(track.pose_at(station_m).angle)))

    def _set(self, field: str, value: Any) -> None:
        self._change_selected(field, **{field: value})

    def _change_selected(self, gesture: str, **fields: Any) -> None:
        things = [replace(thing, **fields) if i in self._selected else thing for i, thing in enumerate(self.items)]
        self._store(things, gesture)

    def _store(self, things: list[Thing], gesture: str | None = None) -> None:
        bumps = tuple(thing for thing in things if isinstance(thing, Bump))
        obstacles = tuple(thing for thing in things if isinstance(thing, Obstacle))
        self.document.edit(gesture, bumps=bumps, obstacles=obstacles)


def _middle(thing: Thing) -> complex:
    return complex(thing.x, thing.y)


def _outline(thing: Thing) -> np.ndarray:
    """A thing's corners, with the first again at the end."""
    corner = complex(thing.length_m, thing.width_m) / 2
    corners = np.array([corner, corner.conjugate(), -corner, -corner.conjugate(), corner])
    return _middle(thing) + corners * np.exp(1j * np.radians(thing.angle_deg))
