"""The editor's map: where it looks, its picture, and the mouse on it.

A *place* is a point on the ground, as a complex number in metres. A *spot* is a point in the window, in layout units.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
import pygame
from pygame import FRect

from game.art.view import View
from game.drawing.camera import snap_zoom
from game.screens.editor.plan import grid_step_m, plan_picture
from game.widgets.canvas import Canvas, Point
from game.widgets.control import Control, Direction
from tracks.layout import MAX_COORDINATE_M, Theme
from tracks.track import Track

LEAST_ZOOM, MOST_ZOOM = 0.04, 14.0
"""Every zoom here is in layout units for a metre."""
NEW_TRACK_ZOOM = 2.2
MOST_FITTED_ZOOM = 5.0
ZOOM_STEP = 1.25
MOST_ZOOM_STEPS = 5
"""The most steps for one event, since a touchpad's flick may count dozens."""
REACH = 11.0
"""How near the pointer must be to take hold of something, in layout units."""
_CLICK_SLACK = 4.0
"""A press that moves no further than this many layout units is a click."""
_NUDGE = 2.0
_LEAST_NUDGE_M = 0.25
"""An arrow key moves what is selected by `_NUDGE` layout units, but no less than this."""
_SNAPPED_ABOVE_PX_PER_M = 0.5
"""Above this zoom the map snaps to a zoom at which the race's ground tiles can be painted."""
_WIDEST_SMOOTHED_PX = 2000


class MapTool(Protocol):
    """The tool that the mouse and the keys work on the map. `Tool` describes each method."""

    def select(self, at: complex) -> bool: ...
    def grab(self, at: complex) -> bool: ...
    def drag(self, at: complex, by: complex) -> None: ...
    def shift(self, by: complex) -> bool: ...
    def click(self, at: complex) -> None: ...
    def confirm(self) -> None: ...
    def delete(self) -> None: ...


@dataclass
class _Press:
    button: int
    spot: Point  # where the pointer was when the press last moved something
    grabbed: bool  # whether the tool took the press; if not, a drag pans
    moved: bool = False


class Board(Control):
    def __init__(self, tool: Callable[[], MapTool]) -> None:
        self.box = FRect(0, 0, 1, 1)
        self.centre = 0j
        self.zoom = NEW_TRACK_ZOOM
        self.pointer: complex | None = None
        """The place under the mouse pointer, while the pointer is over the map."""
        self._tool = tool
        self._px_per_unit = 1.0
        self._press: _Press | None = None
        self._plan_picture = lru_cache(1)(plan_picture)

    @property
    def busy(self) -> bool:
        """Whether a button that went down on the map is still held."""
        return self._press is not None

    @property
    def view(self) -> View:
        """What the map shows, in pixels, for a surface the size of the box."""
        width, height = (max(round(side * self._px_per_unit), 1) for side in self.box.size)
        px_per_m = self.zoom * self._px_per_unit
        if px_per_m > _SNAPPED_ABOVE_PX_PER_M:
            px_per_m = snap_zoom(px_per_m)
        return View(self.centre.real, self.centre.imag, px_per_m, (width, height))

    @property
    def units_per_m(self) -> float:
        return self.view.px_per_m / self._px_per_unit

    @property
    def reach_m(self) -> float:
        return REACH / self.units_per_m

    def arrange(self, box: FRect, canvas: Canvas) -> None:
        self.box = box
        self._px_per_unit = canvas.scale

    def place(self, spot: Point) -> complex:
        x, y = spot
        return self.centre + complex(x - self.box.centerx, self.box.centery - y) / self.units_per_m

    def spots(self, places: np.ndarray) -> list[Point]:
        from_middle = (places - self.centre) * self.units_per_m
        xs = self.box.centerx + from_middle.real
        ys = self.box.centery - from_middle.imag
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def spot(self, place: complex) -> Point:
        return self.spots(np.array([place]))[0]

    def sees(self, places: np.ndarray, margin_m: np.ndarray | float = 0.0) -> list[int]:
        """The indices of the places that are in view."""
        return np.flatnonzero(self.view.sees(places.real, places.imag, margin_m + self.reach_m)).tolist()

    def fit(self, places: np.ndarray) -> None:
        if len(places) > 1:
            x, y = places.real, places.imag
            self.centre = complex(x.min() + x.max(), y.min() + y.max()) / 2
            across = (self.box.width - 60) / (np.ptp(x) + 50)
            down = (self.box.height - 110) / (np.ptp(y) + 50)
            self.zoom = float(np.clip(min(across, down), LEAST_ZOOM, MOST_FITTED_ZOOM))

    def magnify(self, steps: float) -> None:
        """Zoom about the pointer, or else about the middle of the map."""
        fixed = self.centre if self.pointer is None else self.pointer
        before = self.units_per_m
        factor = ZOOM_STEP ** np.clip(steps, -MOST_ZOOM_STEPS, MOST_ZOOM_STEPS)
        self.zoom = float(np.clip(self.zoom * factor, LEAST_ZOOM, MOST_ZOOM))
        self._pan((fixed - self.centre) * (1 - before / self.units_per_m))

    def mouse(self, event: pygame.Event, spot: Point) -> None:
        """The left button works the tool, or pans from open ground. The others pan, and a right click deletes."""
        press = self._press
        if event.type == pygame.MOUSEBUTTONDOWN and not press and event.button <= pygame.BUTTON_RIGHT:
            grabbed = event.button == pygame.BUTTON_LEFT and self._tool().grab(self.place(spot))
            self._press = _Press(event.button, spot, grabbed)
        elif event.type == pygame.MOUSEMOTION and press:
            self._move(press, spot)
        elif event.type == pygame.MOUSEBUTTONUP and press and press.button == event.button:
            self.release()
            if not press.grabbed and not press.moved:
                self._click(press.button, self.place(spot))
        self.pointer = self.place(spot) if self.box.collidepoint(spot) else None

    def release(self) -> None:
        self._press = None

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, down = way
        step_m = max(_LEAST_NUDGE_M, round(_NUDGE / self.units_per_m, 1))
        return self._tool().shift(complex(across, -down) * step_m)

    def roll(self, steps: int) -> bool:
        self.magnify(-steps)
        return False

    def confirm(self) -> None:
        self._tool().confirm()

    def draw(self, canvas: Canvas, focused: bool) -> None:
        """The screen draws the map, under everything else."""

    def plan(self, theme: Theme, track: Track | None) -> pygame.Surface:
        """The map as a flat plan. It is smooth when still, and coarse while the mouse is down."""
        view = self.view
        oversize = 1 if self.busy or view.size[0] > _WIDEST_SMOOTHED_PX else 2
        return self._plan_picture(view, theme, track, grid_step_m(self.units_per_m), oversize)

    def _move(self, press: _Press, spot: Point) -> None:
        if not press.moved and pygame.Vector2(spot).distance_to(press.spot) <= _CLICK_SLACK:
            return
        by = self.place(spot) - self.place(press.spot)
        press.spot = spot
        press.moved = True
        if press.grabbed:
            self._tool().drag(self.place(spot), by)
        else:
            self._pan(-by)

    def _click(self, button: int, place: complex) -> None:
        tool = self._tool()
        if button == pygame.BUTTON_LEFT:
            tool.click(place)
        elif button == pygame.BUTTON_RIGHT and tool.select(place):
            tool.delete()

    def _pan(self, by: complex) -> None:
        centre = self.centre + by
        x, y = np.clip([centre.real, centre.imag], -MAX_COORDINATE_M, MAX_COORDINATE_M)
        self.centre = complex(x, y)
