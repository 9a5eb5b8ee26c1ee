"""The editor's map: where it looks, its picture, and the mouse on it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import FRect

from game.art.view import View
from game.drawing.camera import snap_zoom
from game.screens.editor.plan import draw_plan, grid_step_m
from game.widgets.canvas import Canvas, Point
from game.widgets.control import Control, Direction
from tracks.layout import MAX_COORDINATE_M, Layout
from tracks.track import Track

if TYPE_CHECKING:
    from game.screens.editor.tool import Tool

ZOOM_RANGE = (0.04, 14.0)
"""Layout units for a metre."""
NEW_TRACK_ZOOM = 2.2
REACH = 11.0
"""How near the pointer must be to take hold of something."""
_CLICK = 4.0


class Board(Control):
    def __init__(self, tool: Callable[[], Tool]) -> None:
        self.box, self.centre, self.zoom = FRect(0, 0, 1, 1), 0j, NEW_TRACK_ZOOM
        self.pointer: complex | None = None
        """Where on the ground it is, while it is over the map."""
        self._tool, self._scale = tool, 1.0
        self._pressed: tuple[int, Point] | None = None  # the button, and where it was last seen
        self._holding = self._moved = False
        self._plan: tuple[object, pygame.Surface] | None = None

    @property
    def busy(self) -> bool:
        return self._pressed is not None

    @property
    def view(self) -> View:
        """In pixels, for a surface the size of the box."""
        size = max(round(self.box.width * self._scale), 1), max(round(self.box.height * self._scale), 1)
        pixels = self.zoom * self._scale
        return View(self.centre.real, self.centre.imag, snap_zoom(pixels) if pixels > 0.5 else pixels, size)

    @property
    def units_per_m(self) -> float:
        return self.view.px_per_m / self._scale

    @property
    def reach_m(self) -> float:
        return REACH / self.units_per_m

    def arrange(self, box: FRect, canvas: Canvas) -> None:
        self.box, self._scale = box, canvas.scale

    def ground(self, at: Point) -> complex:
        return self.centre + complex(at[0] - self.box.centerx, self.box.centery - at[1]) / self.units_per_m

    def spots(self, places: np.ndarray) -> list[Point]:
        """Layout units from places on the ground."""
        seen = (places - self.centre) * self.units_per_m
        return list(zip((self.box.centerx + seen.real).tolist(), (self.box.centery - seen.imag).tolist(), strict=True))

    def spot(self, place: complex) -> Point:
        return self.spots(np.array([place]))[0]

    def sees(self, places: np.ndarray, margin_m: np.ndarray | float = 0.0) -> list[int]:
        return np.flatnonzero(self.view.sees(places.real, places.imag, margin_m + self.reach_m)).tolist()

    def fit(self, places: np.ndarray) -> None:
        if len(places) > 1:
            x, y = places.real, places.imag
            self.centre = complex(x.min() + x.max(), y.min() + y.max()) / 2
            wanted = min((self.box.width - 60) / (np.ptp(x) + 50), (self.box.height - 110) / (np.ptp(y) + 50))
            self.zoom = float(np.clip(wanted, ZOOM_RANGE[0], 5))

    def magnify(self, steps: float) -> None:
        """About the pointer, or else the middle."""
        fixed, before = self.centre if self.pointer is None else self.pointer, self.units_per_m
        self.zoom = float(np.clip(self.zoom * 1.25 ** np.clip(steps, -5, 5), *ZOOM_RANGE))
        self._pan((fixed - self.centre) * (1 - before / self.units_per_m))

    def mouse(self, event: pygame.Event, at: Point) -> None:
        """The left button works the tool, or pans from open ground. The others pan, and a right click deletes."""
        tool, place = self._tool(), self.ground(at)
        if event.type == pygame.MOUSEBUTTONDOWN and not self._pressed and event.button <= pygame.BUTTON_RIGHT:
            self._pressed, self._moved = (event.button, at), False
            self._holding = event.button == pygame.BUTTON_LEFT and tool.grab(place)
        elif event.type == pygame.MOUSEMOTION and self._pressed:
            button, last = self._pressed
            if self._moved or pygame.Vector2(at).distance_to(last) > _CLICK:
                self._pressed, self._moved = (button, at), True
                shift = place - self.ground(last)
                tool.drag(place, shift) if self._holding else self._pan(-shift)
        elif event.type == pygame.MOUSEBUTTONUP and self._pressed and self._pressed[0] == event.button:
            if self._holding:
                tool.drop(place, self._moved)
            elif not self._moved and event.button == pygame.BUTTON_LEFT:
                tool.click(place)
            elif not self._moved and event.button == pygame.BUTTON_RIGHT and tool.select(place):
                tool.delete()
            self.release()
        self.pointer = self.ground(at) if self.box.collidepoint(at) else None

    def release(self) -> None:
        self._pressed = None

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        return self._tool().shift(complex(way[0], -way[1]) * max(0.25, round(2 / self.units_per_m, 1)))

    def roll(self, steps: int) -> bool:
        self.magnify(-steps)
        return False

    def confirm(self) -> None:
        self._tool().confirm()

    def draw(self, canvas: Canvas, focused: bool) -> None:
        """The screen draws it, under everything else."""

    def plan(self, layout: Layout, track: Track | None) -> pygame.Surface:
        """Smooth when still, and coarse while the mouse is down."""
        view, fine = self.view, 1 if self.busy or self.view.size[0] > 2000 else 2
        key = (view, fine, track, layout.theme)
        if not self._plan or self._plan[0] != key:
            large = view._replace(px_per_m=view.px_per_m * fine, size=(view.size[0] * fine, view.size[1] * fine))
            picture = pygame.Surface(large.size, 0, 32)
            draw_plan(picture, large, layout, track, grid_step_m(self.units_per_m))
            self._plan = key, pygame.transform.smoothscale(picture, view.size) if fine > 1 else picture
        return self._plan[1]

    def _pan(self, by: complex) -> None:
        x, y = np.clip([(self.centre + by).real, (self.centre + by).imag], -MAX_COORDINATE_M, MAX_COORDINATE_M)
        self.centre = complex(x, y)
