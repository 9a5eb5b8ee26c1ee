"""Names beside cars."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.art.view import View
from game.drawing.labels import LabelPlacer
from game.race.state import RaceState
from game.widgets.canvas import TITLE, Canvas, Point
from game.widgets.palette import NIGHT, TEXT, Colour

LONGEST_TAG = 14
"""The most characters in a tag."""
_HEIGHT = 19
_MARK_WIDTH = 10
_CLEAR_OF_CAR = 5


class Tag(NamedTuple):
    text: str
    colour: Colour
    ink: Colour = NIGHT
    mark: Colour | None = None  # the colour of a dot before the text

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
    """The name tags in one pane. They keep clear of the cars and of each other, towards the nearer side of the road."""

    def __init__(self) -> None:
        self._placer = LabelPlacer()
        self._placed: list[tuple[Tag, FRect]] = []

    def place(
        self, canvas: Canvas, race: RaceState, cars: dict[int, FRect], tags: dict[int, Tag], hud: Sequence[FRect]
    ) -> list[FRect]:
        """Before the cars are drawn: find each tag a box, and draw a line to it. Returns the boxes.

        `cars` and `tags` go by a car's index. In a crowd with no room for all, the first have it.
        """
        self._placed = []
        if not tags:
            return []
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
        """Call it after drawing the cars and whatever they pass under."""
        for tag, box in self._placed:
            tag.draw(canvas, box)


def car_boxes(canvas: Canvas, view: View, race: RaceState, poses: np.ndarray) -> dict[int, FRect]:
    """The box round each car that is in view, by the car's index."""
    left, top = canvas.units(view.origin)
    per_m = view.px_per_m / canvas.scale
    boxes = {}
    for index, ((x, y, angle), model) in enumerate(zip(poses.tolist(), race.models, strict=True)):
        if view.sees(x, y) and not race.scores[index].retired:
            chassis = model.spec.chassis
            cos, sin = abs(math.cos(angle)) * per_m, abs(math.sin(angle)) * per_m
            width = chassis.length_m * cos + chassis.width_m * sin
            height = chassis.length_m * sin + chassis.width_m * cos
            boxes[index] = FRect(left + x * per_m - width / 2, top - y * per_m - height / 2, width, height)
    return boxes


def _nearer_side(race: RaceState, index: int) -> Point:
    """The direction on the screen from a car to the nearer edge of the road."""
    laps = race.cars["lap"]
    line = race.track.line
    sample = race.track.sample_at(laps["station_m"].item(index))
    way = -1 if laps["offset_m"].item(index) > 0 else 1
    return way * line["along_y"].item(sample), way * line["along_x"].item(sample)
