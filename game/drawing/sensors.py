"""The overlay of a bot: what its car senses."""

import numpy as np
from pygame import FRect

from ai.bots.senses import RANGE_ANGLES_DEG, RANGE_M, ROAD_DISTANCES_M, Senses
from game.art.view import View
from game.drawing.legend import AIM_PINK, TARGET_COLOUR, WAYPOINT_BLUE
from game.widgets.canvas import BOLD, Canvas, Point
from game.widgets.palette import NIGHT

_NEAREST_LABEL_M = 14.0
"""A shorter ray goes without its length, which would crowd the car."""


def draw_senses(canvas: Canvas, view: View, senses: Senses, pose: tuple[float, float, float]) -> None:
    """Places are complex numbers here: ahead, and to the left."""
    x, y, angle = pose

    def at(place: complex) -> Point:
        world = complex(x, y) + place * np.exp(1j * angle)
        return canvas.units(view.to_screen(world.real, world.imag))

    ends = (np.array(senses.ranges_m) * np.exp(1j * np.radians(RANGE_ANGLES_DEG))).tolist()
    for end in ends:
        canvas.line([at(0), at(end)], NIGHT, 3)
        canvas.line([at(0), at(end)], WAYPOINT_BLUE, 1.4)
    road = [at(complex(point.ahead_m, point.left_m)) for point in senses.road]
    for place in road:
        _draw_road_point(canvas, place)
    for car in senses.cars:
        place = at(complex(car.ahead_m, car.left_m))
        canvas.line([at(0), place], AIM_PINK, 2.4)
    taken: list[FRect] = []
    for end, range_m in zip(ends, senses.ranges_m, strict=True):
        if range_m < RANGE_M:
            canvas.dot(at(end), 4, WAYPOINT_BLUE)
        text = f"{range_m:.0f} m"
        box = FRect(0, 0, canvas.measure(text, 11, BOLD) + 10, 16).move_to(center=at(end))
        if _NEAREST_LABEL_M < range_m < RANGE_M and box.collidelist(taken) < 0:
            taken.append(box)
            canvas.panel(box, WAYPOINT_BLUE, 255, 8)
            canvas.text(text, box.center, 11, NIGHT, BOLD, "center")


def _draw_road_point(canvas: Canvas, at: Point) -> None:
    canvas.dot(at, 6.5, NIGHT)
    canvas.dot(at, 4.5, TARGET_COLOUR)


def draw_senses_key(canvas: Canvas, box: FRect, first: float, second: float, with_cars: bool) -> None:
    """Two rows, at these heights."""
    canvas.line([(box.left, first), (box.left + 16, first)], WAYPOINT_BLUE, 1.4)
    right = canvas.text(f"Range finders, to anything solid within {RANGE_M:.0f} m", (box.left + 24, first), 13).right
    if with_cars:
        canvas.line([(right + 24, first), (right + 40, first)], AIM_PINK, 2.4)
        canvas.text("The nearest cars", (right + 48, first), 13)
    _draw_road_point(canvas, (box.left + 8, second))
    reach = f"The middle of the road, from {ROAD_DISTANCES_M[0]} to {ROAD_DISTANCES_M[-1]} m ahead"
    canvas.text(reach, (box.left + 24, second), 13)
