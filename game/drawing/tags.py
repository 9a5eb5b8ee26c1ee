"""Names beside cars."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.art.view import View
from game.drawing.labels import LabelPlacer
from game.race.state import RaceState
from game.widgets.canvas import TITLE, Canvas, Point
from game.widgets.palette import NIGHT, TEXT, Colour

LONGEST_TAG = 14
"""In characters."""
_HEIGHT = 19
_MARK_WIDTH = 10
_CLEAR_OF_CAR = 5


class Tag(NamedTuple):
    text: str
    colour: Colour
    ink: Colour = NIGHT
    mark: Colour | None = None  # of a dot before the text

    @property
    def shown(self) -> str:
        return self.text if len(self.text) <= LONGEST_TAG else f"{self.text[: LONGEST_TAG - 1]}…"

    def size(self, canvas: Canvas) -> Point:
        return canvas.measure(self.shown, 13, TITLE) + 16 + (_MARK_WIDTH if self.mark else 0), _HEIGHT

    def draw(self, canvas: Canvas, box: FRect) -> None:
        canvas.panel(box, self.colour, 255, 6)
        if self.mark:
            canvas.dot((box.left + _MARK_WIDTH, box.centery), 3.5, self.mark)
        canvas.text(self.shown, (box.right - 9, box.centery), 13, self.ink, TITLE, "midright")


def draw_tag(canvas: Canvas, pixel: Point, text: str, colour: Colour, ink: Colour = NIGHT) -> None:
    """A name under a car that is alone."""
    tag = Tag(text, colour, ink)
    x, y = canvas.units(pixel)
    tag.draw(canvas, FRect((0, 0), tag.size(canvas)).move_to(midtop=(x, y + 22)))


class Tags:
    """Of the cars in one pane. They keep clear of the cars and of each other, towards the nearer side of the road."""

    def __init__(self) -> None:
        self._placer = LabelPlacer()
        self._placed: list[tuple[Tag, FRect]] = []

    def place(
        self, canvas: Canvas, view: View, race: RaceState, poses: np.ndarray, tags: dict[int, Tag], hud: Sequence[FRect]
    ) -> list[FRect]:
        """Before the cars are drawn: find each tag a box, and draw a line to it. Returns the boxes.

        `tags` go by a car's index. In a crowd with no room for all, the first have it.
        """
        self._placed = []
        if not tags:
            return []
        cars = dict(car_boxes(canvas, view, race, poses))
        self._placer.begin(canvas, [*hud, *cars.values()])
        for index, tag in tags.items():
            if car := cars.get(index):
                distance = min(car.size) / 2 + _CLEAR_OF_CAR
                if box := self._placer.place(index, car.center, tag.size(canvas), _nearer_side(race, index), distance):
                    self._placed.append((tag, box))
                    nearest = FRect(car.center, (0, 0)).clamp(box.inflate(-8, -8))
                    canvas.line([car.center, nearest.center], TEXT)
        return [box for _, box in self._placed]

    def draw(self, canvas: Canvas) -> None:
        """After the cars, and what they pass under."""
        for tag, box in self._placed:
            tag.draw(canvas, box)


def car_boxes(canvas: Canvas, view: View, race: RaceState, poses: np.ndarray) -> Iterable[tuple[int, FRect]]:
    """Of each car in view, by its index."""
    per_m = view.px_per_m / canvas.scale
    for index, ((x, y, angle), model) in enumerate(zip(poses.tolist(), race.models, strict=True)):
        if view.sees(x, y) and not race.scores[index].retired:
            length, width = model.spec.chassis.length_m * per_m, model.spec.chassis.width_m * per_m
            cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
            box = FRect(0, 0, length * cos + width * sin, length * sin + width * cos)
            yield index, box.move_to(center=canvas.units(view.to_screen(x, y)))


def _nearer_side(race: RaceState, index: int) -> Point:
    """The direction on the screen from a car to the nearer edge of the road."""
    lap = race.cars["lap"][index]
    road = race.track.line[race.track.sample_at(float(lap["station_m"]))]
    way = -1 if lap["offset_m"] > 0 else 1
    return way * float(road["along_y"]), way * float(road["along_x"])
