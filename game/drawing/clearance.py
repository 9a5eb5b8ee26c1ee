"""Keeps the HUD from hiding a car or the road ahead of it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from game.art.view import View
from game.drawing.banners import call_out_boxes, message_boxes
from game.race.state import RaceState
from game.widgets.canvas import Canvas, Point

AHEAD_S = 2.0
LEAST_AHEAD_M = 20
"""The road is kept clear for as far as the car goes in `AHEAD_S`, and this much more."""
BEHIND_M = 20
"""A call-out also keeps off this much of the road behind the car."""
_EVERY_SAMPLES = 5
# Boxes cover this share of the road's width, since a square over a slanting road reaches past its edges.
_ROAD_SHARE = 0.8
_MOST_CLEARNESS = 0.7
_CLEARNESS_PER_S = 4.2


class Clearance:
    """Fades and moves one pane's HUD.

    On each frame call `look`, draw the HUD with its messages in `message_box`, and then call `show_through`.
    """

    def __init__(self) -> None:
        self.way: list[FRect] = []
        """Boxes over the car and the road ahead."""
        self._way_behind: Callable[[], list[FRect]] = list
        self._places = {"message": 0, "call-out": 0}
        self._clearness: dict[Point, float] = {}  # how transparent each panel is, by its top left corner
        self._behind: list[tuple[pygame.Surface, pygame.Rect]] = []

    def look(self, canvas: Canvas, view: View, race: RaceState, index: int, panels: Sequence[FRect], dt: float) -> None:
        """Keep a copy of what lies under any of the last frame's `panels` that is in the way of car `index`."""
        ahead_m = LEAST_AHEAD_M + AHEAD_S * race.cars["speed_ms"].item(index)
        self.way = _boxes_along(canvas, view, race, index, range(_EVERY_SAMPLES, int(ahead_m), _EVERY_SAMPLES))
        self._way_behind = partial(_boxes_along, canvas, view, race, index, range(-BEHIND_M, 0, _EVERY_SAMPLES))
        before = self._clearness
        self._clearness = {}
        self._behind = []
        for panel in panels:
            change = dt * (_CLEARNESS_PER_S if panel.collidelist(self.way) >= 0 else -_CLEARNESS_PER_S)
            clearness = min(before.get(panel.topleft, 0.0) + change, _MOST_CLEARNESS)
            if clearness > 0:
                self._clearness[panel.topleft] = clearness
                area = pygame.Rect(canvas.pixel_box(panel))
                area = area.inflate(4, 4).clip(canvas.surface.get_rect())
                behind = canvas.surface.subsurface(area).copy()
                behind.set_alpha(round(255 * clearness))
                self._behind.append((behind, area))

    def message_box(self, canvas: Canvas, size: Point) -> FRect:
        return self._first_free("message", message_boxes(canvas, size), self.way)

    def call_out_box(self, canvas: Canvas, size: Point, hud: Sequence[FRect]) -> FRect | None:
        """A free place for a call-out. None while every place is on the road near the car, or under the `hud`."""
        taken = [*self.way, *self._way_behind(), *hud]
        box = self._first_free("call-out", call_out_boxes(canvas, size), taken)
        return box if box.collidelist(taken) < 0 else None

    def _first_free(self, use: str, boxes: list[FRect], taken: Sequence[FRect]) -> FRect:
        """The box that this use had last, unless that is taken and another is not."""
        free = [place for place, box in enumerate(boxes) if box.collidelist(taken) < 0]
        if free and self._places[use] not in free:
            self._places[use] = free[0]
        return boxes[self._places[use]]

    def show_through(self, canvas: Canvas) -> None:
        canvas.surface.blits(self._behind)


def _boxes_along(canvas: Canvas, view: View, race: RaceState, index: int, samples: range) -> list[FRect]:
    """A box over a car, and then a box over the road at each of `samples` from the car.

    Samples are about a metre apart.
    """
    car = race.cars[index]
    first = race.track.sample_at(float(car["lap"]["station_m"]))
    road = race.track.line.take(first + np.array(samples), mode="wrap")
    places = [(float(car["x"]), float(car["y"]), race.models[index].spec.chassis.length_m / 2)]
    places += [(x, y, _ROAD_SHARE * half_m) for x, y, half_m in road[["x", "y", "half_width_m"]].tolist()]
    left, top = canvas.units(view.origin)
    per_m = view.px_per_m / canvas.scale
    return [
        FRect(left + (x - reach_m) * per_m, top - (y + reach_m) * per_m, 2 * reach_m * per_m, 2 * reach_m * per_m)
        for x, y, reach_m in places
    ]
