"""The overlay's figure for each kind of news. They are slow to paint."""

import numpy as np
import pygame
from pygame import FRect

from ai.rivals.copying import through_corner
from ai.trials.line import known_lines
from ai.waypoints.genome import CENTRE
from game.art.view import View
from game.career.state import Birth, Lesson
from game.drawing.framing import draw_scale, fade_scenery, paint_ground, road_between, view_of
from game.drawing.legend import AIM_PINK, GIFT_GREEN, UNEVOLVED_VIOLET, WAYPOINT_BLUE, draw_waypoint
from game.drawing.overlay import BESIDE_ROAD_M, NO_OUTLINES_S, Overlay, Subject
from game.drawing.readouts import clock
from game.drawing.speed_colours import speed_colours
from game.race.laps.unevolved import Unevolved
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.palette import NIGHT, TEXT, Colour
from physics.course import Course
from tracks.track import Track

SIZE = (712, 367)
"""The size of a picture, in layout units."""
KEY_HEIGHT = 40
SECOND_PARENT: Colour = (255, 170, 60)


def lesson_picture(course: Course, lesson: Lesson, scale: float, units: str) -> pygame.Surface:
    """The rival's new waypoints and path through the corner, with its old path and the player's."""
    before, after = known_lines(course, [lesson.before.genome, lesson.after.genome])
    path = through_corner(course.track, after.points, lesson.corner)
    centres = np.array(lesson.after.waypoints)[list(lesson.waypoints), CENTRE]
    canvas, view = _ground(course.track, np.concatenate([np.column_stack([path["x"], path["y"]]), centres]), scale)
    subject = Subject(
        "",
        "",
        lesson.after.genome,
        after,
        path,
        course.model.spec.chassis,
        only=frozenset(lesson.waypoints),
        unevolved=Unevolved("", before, 0),
        colours=dict.fromkeys(lesson.waypoints, GIFT_GREEN),
    )
    overlay = Overlay(units, NO_OUTLINES_S, label_distance_m=BESIDE_ROAD_M)
    overlay.draw_shapes(canvas, view, subject)
    for x, y in lesson.own_path[::6]:
        at = canvas.units(view.to_screen(x, y))
        canvas.dot(at, 3, NIGHT)
        canvas.dot(at, 2, TEXT)
    key = _key_strip(canvas)
    overlay.draw_labels(canvas, view, subject, [key, draw_scale(canvas, (8, key.top - 8), view.px_per_m, 90)])
    x = _draw_box_key(canvas, 16, key.centery, GIFT_GREEN, "Waypoints from your lap")
    for dx in (0, 7, 14):
        canvas.dot((x + dx, key.centery), 2, TEXT)
    x = canvas.text("Your path", (x + 24, key.centery), 14, face=MEDIUM).right + 22
    for dx in (0, 11):
        canvas.line([(x + dx, key.centery), (x + dx + 6, key.centery)], UNEVOLVED_VIOLET, 2.4)
    x = canvas.text(f"Before, {clock(lesson.before.best_s)}", (x + 25, key.centery), 14, face=MEDIUM).right + 22
    for dx, colour in enumerate(speed_colours(np.arange(18), 0, 17)):
        canvas.panel(FRect(x + dx, key.centery - 2, 1.5, 4), colour, 255, 0)
    canvas.text(f"Now, {clock(lesson.after.best_s)}", (x + 26, key.centery), 14, face=MEDIUM)
    return canvas.surface


def birth_picture(course: Course, birth: Birth, scale: float, units: str) -> pygame.Surface:
    """The child's waypoints round the lap, coloured by where each came from."""
    (line,) = known_lines(course, [birth.line.genome])
    canvas, view = _ground(course.track, road_between(course.track, (0, course.track.length_m)), scale)
    first, second = birth.parents
    keys: dict[tuple[str, ...], tuple[Colour, str]] = {
        (first,): (WAYPOINT_BLUE, f"from {first}"),
        (second,): (SECOND_PARENT, f"from {second}"),
        (first, second): (TEXT, "the same in both"),
        (): (AIM_PINK, "mutated"),
    }
    origins = {index: keys.get(origin, keys[()])[0] for index, origin in enumerate(birth.origins)}
    subject = Subject("", "", birth.line.genome, line, line.points[:0], course.model.spec.chassis, colours=origins)
    Overlay(units, NO_OUTLINES_S).draw_shapes(canvas, view, subject)
    key = _key_strip(canvas)
    x = canvas.text(f"{birth.name}'s waypoints:", (16, key.centery), 14, face=BOLD).right + 16
    for origin, (colour, meaning) in keys.items():
        if count := birth.origins.count(origin):
            x = _draw_box_key(canvas, x, key.centery, colour, f"{count} {meaning}")
    return canvas.surface


def _ground(track: Track, framed: np.ndarray, scale: float) -> tuple[Canvas, View]:
    width, height = (round(side * scale) for side in SIZE)
    view = view_of(framed, (width, height), FRect(0, 0, width, height - KEY_HEIGHT * scale), margin_m=16)
    surface = paint_ground(track, view)
    fade_scenery(surface, track, view)
    return Canvas.at_scale(surface, scale), view


def _key_strip(canvas: Canvas) -> FRect:
    strip = FRect(0, canvas.height - KEY_HEIGHT, canvas.width + 1, KEY_HEIGHT + 1)
    canvas.panel(strip, NIGHT, 255, 0)
    return strip


def _draw_box_key(canvas: Canvas, x: float, y: float, colour: Colour, text: str) -> float:
    """Returns where the next key starts."""
    draw_waypoint(canvas, FRect(x, y - 7, 15, 15), colour)
    return canvas.text(text, (x + 23, y), 14, face=MEDIUM).right + 22
