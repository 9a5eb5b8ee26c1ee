"""The article's figure: a driver's waypoints and the path that they make, over the track."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from ai.bots.senses import Senses
from ai.racecraft.pilots import Aim
from ai.rivals.traits import Traits
from ai.trials.line import Line
from ai.waypoints.genome import SIZE, Genome
from game.art.view import View
from game.drawing import legend
from game.drawing.labels import LabelPlacer
from game.drawing.legend import AIM_PINK, JUNK_GREY, TARGET_COLOUR, UNEVOLVED_VIOLET, WAYPOINT_BLUE
from game.drawing.readouts import speed_in
from game.drawing.segments import Segments
from game.drawing.sensors import draw_senses
from game.drawing.speed_colours import speed_colour_table
from game.drawing.traits import marked_stretches
from game.race.laps.unevolved import Unevolved
from game.widgets.canvas import BOLD, TITLE, Canvas, Point
from game.widgets.palette import MUTED, NIGHT, RULE, TEXT, Colour
from physics.car_file import Chassis

LEGEND_SIZE = (236, 178)
LABEL_DISTANCE_M = 4.0
"""Labels stand off this far, which mostly keeps them off the line."""
BESIDE_ROAD_M = 8.0
"""A distance for labels that puts them beside the road."""
NO_OUTLINES_S = 1e9
"""An interval between the car's outlines that is longer than any lap, so that none is drawn."""
_DASH_M = 1.5
_LEAST_LABELLED_MS = 12.0
_KEPT_LINES = 4
_STILL_M = 0.01
"""A step between two points of a path is not drawn if it is shorter than this."""
_RESET_M = 6
"""A step that is longer than this is not drawn either, since the car was put back on the road."""


@dataclass(frozen=True)
class Subject:
    """The driver that the overlay shows, and all that it draws of that driver."""

    title: str
    caption: str
    genome: Genome
    line: Line  # what the genome drives alone
    path: np.ndarray  # POINTs to draw, oldest first
    chassis: Chassis
    target: int | None = None  # the waypoint that the car aims at
    car: Point | None = None  # where the car is, in a race
    only: frozenset[int] | None = None  # the waypoints to show, if not all
    speeds_ms: tuple[float, float] | None = None  # the ends of the colour scale, if not the line's own
    aim: Aim | None = None
    line_name: str = ""
    lap_s: float | None = None  # the lap time of `line`
    unevolved: Unevolved | None = None
    traits: Traits | None = None  # how `line` compares with the rest of the field
    sensed: tuple[Senses, tuple[float, float, float]] | None = None  # a bot's, and the pose of its car
    senses_cars: bool = False
    colours: Mapping[int, Colour] = field(default_factory=dict)  # special colours, which mark where waypoints came from

    @cached_property
    def speed_range_ms(self) -> tuple[float, float]:
        return self.speeds_ms or _speed_range_ms(self.line)

    @cached_property
    def _strokes(self) -> dict[int, tuple[Segments, np.ndarray]]:
        return {}

    def strokes(self, stride: int) -> tuple[Segments, np.ndarray]:
        """The steps between every so many points of `path`, and their colours. The panes of a frame share them."""
        if stride not in self._strokes:
            path = self.path[::stride]
            places = _places(path)
            steps_m = np.abs(np.diff(places))
            drawn = np.flatnonzero((steps_m > _STILL_M) & (steps_m < _RESET_M * stride))
            colours = speed_colour_table(path["speed_ms"][drawn], *self.speed_range_ms)
            self._strokes[stride] = Segments(places[drawn], places[drawn + 1]), colours
        return self._strokes[stride]

    def colour_of(self, waypoint: int) -> Colour:
        if waypoint == self.target:
            return TARGET_COLOUR
        if waypoint in self.colours:
            return self.colours[waypoint]
        if self.line.complete and waypoint not in self.line.aimed_at:
            return JUNK_GREY
        return WAYPOINT_BLUE


class _Waypoint(NamedTuple):
    """A waypoint as it is drawn, in layout units."""

    number: int  # counted from 1
    colour: Colour
    centre: Point
    box: FRect
    speed_ms: float


class _Sight(NamedTuple):
    """What a view shows of a subject."""

    canvas: Canvas
    view: View
    subject: Subject
    waypoints: list[_Waypoint]
    outlined: np.ndarray  # the POINTs at which the car is outlined


def waypoints_along(path: np.ndarray, count: int) -> frozenset[int]:
    """The waypoints that shape `path`: those that it aims at, the junk between them, and the one before.

    `count` is the number of waypoints in the genome.
    """
    if not len(path) or not count:
        return frozenset()
    first = int(path["target"][0])
    passed = int((np.diff(path["target"]) % count).sum())
    return frozenset((first + i) % count for i in range(-1, passed + 1))


class Overlay:
    def __init__(self, units: str, outline_every_s: float = 1.0, label_distance_m: float = LABEL_DISTANCE_M) -> None:
        self._label_distance_m = label_distance_m
        self._units = units
        self._outline_every_s = outline_every_s
        self._placer = LabelPlacer()
        self._sight: _Sight | None = None

    def draw_shapes(self, canvas: Canvas, view: View, subject: Subject) -> None:
        *_, waypoints, outlined = self._look(canvas, view, subject)
        for waypoint in waypoints:
            legend.draw_waypoint(canvas, waypoint.box, waypoint.colour)
        if subject.unevolved:
            _dashes(subject.unevolved.line).draw(canvas.surface, view, UNEVOLVED_VIOLET, round(2.4 * canvas.scale))
        if subject.sensed:
            draw_senses(canvas, view, *subject.sensed)
        elif subject.car:
            whole_line(subject.line).draw(canvas.surface, view, TEXT, round(2 * canvas.scale))
        for colour, stretches in marked_stretches(subject.line, subject.traits).items() if subject.traits else ():
            stretches.draw(canvas.surface, view, colour, round(5 * canvas.scale))
        _draw_path(canvas, view, subject)
        if len(outlined):
            _outlines(outlined, subject.chassis).draw(canvas.surface, view, TEXT, round(1.2 * canvas.scale))
        for waypoint in waypoints:
            legend.draw_centre(canvas, waypoint.centre, waypoint.colour)
        if subject.car and subject.target is not None:
            car = _to_units(canvas, view, *subject.car)
            target = _to_units(canvas, view, *subject.genome.waypoints[subject.target, :2])
            canvas.line([car, target], TARGET_COLOUR, 2)
        if subject.car and subject.aim:
            aim = _to_units(canvas, view, subject.aim.x, subject.aim.y)
            canvas.line([_to_units(canvas, view, *subject.car), aim], AIM_PINK, 2)
            legend.draw_aim(canvas, aim)

    def draw_labels(self, canvas: Canvas, view: View, subject: Subject, keep_clear: Sequence[FRect]) -> None:
        """Waypoints are labelled on the right of the path where there is room, and the car's speeds on the left."""
        *_, waypoints, points = self._look(canvas, view, subject)
        distance = max(self._label_distance_m * view.px_per_m / canvas.scale, 9)
        crosses = [FRect(waypoint.centre[0] - 4, waypoint.centre[1] - 4, 8, 8) for waypoint in waypoints]
        self._placer.begin(canvas, [*keep_clear, *crosses])
        if subject.car and subject.aim:
            self._label_aim(canvas, _to_units(canvas, view, *subject.car), subject.aim.reason)
        for waypoint in waypoints:
            self._label_waypoint(canvas, waypoint, heading_at(subject.genome, waypoint.number - 1), distance)
        for x, y, angle, speed_ms, time_s in points[["x", "y", "angle", "speed_ms", "time_s"]].tolist():
            if not subject.car or speed_ms > _LEAST_LABELLED_MS:  # a slow car's outlines are too close for a label each
                self._label_speed(canvas, _to_units(canvas, view, x, y), angle, speed_ms, time_s, distance)

    def draw_legend(self, canvas: Canvas, box: FRect, subject: Subject) -> None:
        left = box.left + 14
        width = box.width - 28
        canvas.panel(box, alpha=238)
        canvas.text(subject.title.upper(), (left, box.top + 21), 17, face=TITLE, fit=width)
        canvas.text(subject.caption, (left, box.top + 40), 12, MUTED, fit=width)
        if len(subject.genome):
            legend.draw_waypoint_key(canvas, (left, box.top + 55), self._units)
        else:
            canvas.text("A bot drives by its senses, and has no waypoints.", (left, box.top + 76), 12, wrap=width)
        legend.draw_path_key(canvas, (left, box.top + 110), self._outline_every_s)
        canvas.line([(left, box.top + 126), (left + width, box.top + 126)], RULE)
        bar = FRect(left, box.top + 138, width, 7)
        legend.draw_speed_key(canvas, bar, *subject.speed_range_ms, self._units, "Speed")

    def _label_aim(self, canvas: Canvas, at: Point, reason: str) -> None:
        text = reason.capitalize()
        if box := self._placer.place("aim", at, (canvas.measure(text, 12, BOLD) + 12, 18), (0, -1), 26):
            canvas.line([at, box.center], AIM_PINK)
            canvas.panel(box, AIM_PINK, 255, 5)
            canvas.text(text, box.center, 12, NIGHT, BOLD, "center")

    def _label_waypoint(self, canvas: Canvas, waypoint: _Waypoint, heading: float, distance: float) -> None:
        speed = f"{speed_in(waypoint.speed_ms, self._units):.0f} {self._units}"
        label = legend.waypoint_label(waypoint.number, speed, waypoint.colour, canvas.scale)
        size = label.width / canvas.scale, label.height / canvas.scale
        to_the_right = math.sin(heading), math.cos(heading)
        box = self._placer.place(waypoint.number, waypoint.centre, size, to_the_right, distance)
        if box:
            canvas.line([waypoint.centre, box.center], waypoint.colour)
            canvas.image(label, box.topleft, "topleft")

    def _label_speed(
        self, canvas: Canvas, at: Point, heading: float, speed_ms: float, time_s: float, distance: float
    ) -> None:
        text = f"{speed_in(speed_ms, self._units):.0f} {self._units}"
        size = canvas.measure(text, 11, BOLD) + 10, 16
        to_the_left = -math.sin(heading), -math.cos(heading)
        box = self._placer.place(("speed", int(time_s / self._outline_every_s)), at, size, to_the_left, distance)
        if box:
            canvas.line([at, box.center], TEXT)
            canvas.panel(box, TEXT, 255, 8)
            canvas.text(text, box.center, 11, NIGHT, BOLD, "center")

    def _look(self, canvas: Canvas, view: View, subject: Subject) -> _Sight:
        """The shapes and the labels of one picture share this."""
        sight = self._sight
        if not (sight and sight.subject is subject and sight.canvas is canvas and sight.view == view):
            waypoints = _waypoints_in_view(canvas, view, subject)
            sight = self._sight = _Sight(canvas, view, subject, waypoints, self._outlined_points(view, subject.path))
        return sight

    def _outlined_points(self, view: View, path: np.ndarray) -> np.ndarray:
        """The points in view at which the car is outlined: the first of each interval."""
        starts_interval = np.diff(path["time_s"] // self._outline_every_s) > 0
        later = path[1:]
        return later[starts_interval & view.sees(later["x"], later["y"], 3)]


def _to_units(canvas: Canvas, view: View, x: float, y: float) -> Point:
    return canvas.units(view.to_screen(float(x), float(y)))


def heading_at(genome: Genome, index: int) -> float:
    """The direction from the waypoint before to the waypoint after."""
    x0, y0, *_ = genome.waypoints[index - 1].tolist()
    x1, y1, *_ = genome.waypoints[(index + 1) % len(genome)].tolist()
    return math.atan2(y1 - y0, x1 - x0)


def _waypoints_in_view(canvas: Canvas, view: View, subject: Subject) -> list[_Waypoint]:
    """The target comes first, so that its label has the first choice of place."""
    genome = subject.genome
    units_per_m = view.px_per_m / canvas.scale
    reach_m = np.maximum(*genome.waypoints[:, SIZE].T) / 2
    seen = np.flatnonzero(view.sees(genome.waypoints[:, 0], genome.waypoints[:, 1], reach_m)).tolist()
    waypoints = []
    for index in sorted(seen, key=lambda index: index != subject.target):
        if subject.only is None or index in subject.only:
            x, y, width_m, height_m, speed_ms = genome.waypoints[index].tolist()
            across, down = _to_units(canvas, view, x, y)
            width, height = width_m * units_per_m, height_m * units_per_m
            box = FRect(across - width / 2, down - height / 2, width, height)
            waypoints.append(_Waypoint(index + 1, subject.colour_of(index), (across, down), box, speed_ms))
    return waypoints


def _draw_path(canvas: Canvas, view: View, subject: Subject) -> None:
    """A line coloured by speed, with a dark rim."""
    stride = math.ceil(5 * canvas.scale / view.px_per_m)  # from far off, the points are too close to tell apart
    strokes, colours = subject.strokes(stride)
    seen, pixels = strokes.in_view(view)
    rim_px = round(5.5 * canvas.scale)
    core_px = round(3.5 * canvas.scale)
    for start, end in pixels:
        pygame.draw.aaline(canvas.surface, NIGHT, start, end, rim_px)
    for (start, end), colour in zip(pixels, colours[seen].tolist(), strict=True):
        pygame.draw.aaline(canvas.surface, colour, start, end, core_px)


def _places(points: np.ndarray) -> np.ndarray:
    """The places of `LinePoint`s as complex numbers, so that multiplying rotates them."""
    return points["x"] + 1j * points["y"]


def car_outlines(points: np.ndarray, chassis: Chassis) -> np.ndarray:
    """The car's closed outline at each point, as complex numbers: [point, corner]."""
    nose = chassis.length_m / 2
    side = chassis.width_m / 2
    left_half = [nose + 0.5j * side, 0.7 * nose + 1j * side, -nose + 1j * side]
    shape = np.array([*left_half, *(corner.conjugate() for corner in reversed(left_half)), left_half[0]])
    return shape * np.exp(1j * points["angle"][:, None]) + _places(points)[:, None]


def _outlines(points: np.ndarray, chassis: Chassis) -> Segments:
    corners = car_outlines(points, chassis)
    return Segments(corners[:, :-1].ravel(), corners[:, 1:].ravel())


@lru_cache(_KEPT_LINES)
def _speed_range_ms(line: Line) -> tuple[float, float]:
    speeds = line.points["speed_ms"]
    return float(speeds.min()), float(speeds.max())


@lru_cache(_KEPT_LINES)
def _dashes(line: Line) -> Segments:
    distances_m = line.points["distance_m"]
    begins_m = np.arange(0, distances_m[-1], 2 * _DASH_M)
    starts, ends = np.interp([begins_m, begins_m + _DASH_M], np.maximum.accumulate(distances_m), _places(line.points))
    return Segments(starts, ends)


@lru_cache(_KEPT_LINES)
def whole_line(line: Line) -> Segments:
    places = _places(line.points)
    places = np.concatenate([places[::2], places[: line.complete]])  # a whole lap ends where it began
    return Segments(places[:-1], places[1:])
