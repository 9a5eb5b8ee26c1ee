"""Still pictures: one driver's lap or corner, and two drivers compared."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.bots.bot import DriverOrBot, genome_of
from ai.bots.trial import line_of
from ai.trials.line import Line
from game.drawing.duel import Duel
from game.drawing.framing import draw_scale, paint_ground, road_between, view_of
from game.drawing.images import as_png
from game.drawing.laps import Comparison, telling_corner, unrolled
from game.drawing.overlay import LEGEND_SIZE, Overlay, Subject, waypoints_along
from game.drawing.readouts import clock, title_of
from game.race.replays.recording import TRAIL_S
from game.widgets.canvas import TITLE, Canvas
from game.widgets.palette import MUTED
from physics.course import Course, unusual_terms
from tracks.track import Track

SIZE = (2240, 1260)
_MARGIN_M = 20.0
_LAP_M_PER_OUTLINE_S = 500
"""On a whole lap, the time between the car's outlines grows by a second for each such length of track."""
_HOW_TO_READ = (
    "Each rectangle is a waypoint, with its number and target speed. The driver aims at its centre until it crosses "
    "its edge. Grey ones are never aimed at."
)


def figure_png(course: Course, driver: DriverOrBot, corner: int | None, units: str) -> bytes:
    """A driver's waypoints and path through one corner, or round the whole lap."""
    line = line_of(course, driver)
    lap = f"lap {clock(line.lap_s(course.track.length_m))[:-1]}" if line.complete else "did not finish"
    terms = unusual_terms(course.conditions.weather, course.conditions.tyres)
    caption = " · ".join([course.model.name, title_of(driver), *terms, lap])
    chassis = course.model.spec.chassis
    if corner:
        path = _through_corner(course.track, line, corner)
        waypoints = waypoints_along(path, len(genome_of(driver))) or None
        subject = Subject(
            f"{course.track.name}, corner {corner}", caption, genome_of(driver), line, path, chassis, only=waypoints
        )
        road = road_between(course.track, course.track.corners[corner - 1])
        framed = np.concatenate([road, np.column_stack([path["x"], path["y"]])])
        return as_png(_figure(course, subject, framed, Overlay(units), text_zoom=0.9))
    subject = Subject(course.track.name, caption, genome_of(driver), line, line.points, chassis)
    overlay = Overlay(units, outline_every_s=max(2, round(course.track.length_m / _LAP_M_PER_OUTLINE_S)))
    return as_png(
        _figure(course, subject, road_between(course.track, (0, course.track.length_m)), overlay, text_zoom=0.72)
    )


def _through_corner(track: Track, line: Line, corner: int) -> np.ndarray:
    """The `TRAIL_S` seconds around the middle of a corner. Empty if the car never got there."""
    points = unrolled(line, track.length_m)
    entry_m, exit_m = track.corners[corner - 1]
    apex_m = (entry_m + exit_m) / 2 % track.length_m
    apex_s = np.interp(apex_m, points["distance_m"], points["time_s"], right=np.inf)
    return points[np.abs(points["time_s"] - apex_s) <= TRAIL_S / 2]


def _figure(course: Course, subject: Subject, framed: np.ndarray, overlay: Overlay, text_zoom: float) -> pygame.Surface:
    """The legend at the left, and all of the points `framed` to the right of it."""
    canvas = Canvas(pygame.Surface(SIZE), zoom=text_zoom)
    legend = FRect((16, canvas.height - LEGEND_SIZE[1] - 16), LEGEND_SIZE)
    legend_right_px = legend.right * canvas.scale
    room = FRect(legend_right_px, 0, SIZE[0] - legend_right_px, SIZE[1])
    view = view_of(framed, SIZE, room, _MARGIN_M)
    canvas.surface.blit(paint_ground(course.track, view, course.conditions.weather))
    overlay.draw_shapes(canvas, view, subject)
    scale = draw_scale(canvas, (legend.left, legend.top - 8), view.px_per_m)
    overlay.draw_labels(canvas, view, subject, [legend, scale])
    overlay.draw_legend(canvas, legend, subject)
    return canvas.surface


def comparison_png(
    course: Course, drivers: Sequence[DriverOrBot], corner: int | None, units: str
) -> tuple[bytes, int, float | None, float | None]:
    """The picture, the corner that it shows, and the seconds that the first driver gains there and in the lap."""
    lines = [line_of(course, driver) for driver in drivers]
    corner = corner or telling_corner(course.track, lines)
    duel = Duel(course, drivers, lines, corner, SIZE, units)
    canvas = Canvas(duel.picture, centred=True)
    title = canvas.text(f"{course.track.name}, corner {corner}".upper(), (18, 33), 28, face=TITLE, fit=700)
    canvas.text(f"{course.model.name} · one flying lap each, in the same conditions", (title.right + 18, 37), 15, MUTED)
    canvas.text(_HOW_TO_READ, (640, 692), 14, MUTED, anchor="center")
    return as_png(duel.picture), corner, _gain_s(duel.corner), _gain_s(duel.lap)


def _gain_s(comparison: Comparison) -> float | None:
    """None if either car never got to the end."""
    return None if math.isnan(comparison.total_s) else round(comparison.total_s, 3)
