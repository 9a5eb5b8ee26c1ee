"""Still pictures: one driver's lap or corner, and two drivers compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pygame
from pygame import FRect

from ai.bots.bot import AnyDriver, genome_of
from ai.trials.line import Line
from game.drawing.comparison import CornerComparison
from game.drawing.dusty_laps import drive_trials
from game.drawing.framing import draw_scale, draw_stark, fade_scenery, paint_ground, road_between, view_of
from game.drawing.images import as_png
from game.drawing.laps import unrolled, within
from game.drawing.overlay import BESIDE_ROAD_M, LEGEND_SIZE, Overlay, Subject, waypoints_along
from game.drawing.readouts import clock, title_of
from game.widgets.canvas import TITLE, Canvas
from game.widgets.palette import MUTED
from physics.course import Course, unusual_terms
from tracks.track import Track

SIZE = (2240, 1260)
_LAP_MARGIN_M, _CORNER_MARGIN_M = 20.0, 12.0
_DRAWN_BEYOND_M = 70  # the path runs this far before and after a corner
_LAP_M_PER_OUTLINE_S = 500
"""On a whole lap, the time between the car's outlines grows by a second for each such length of track."""
_HOW_TO_READ = (
    "Each rectangle is a waypoint, with its number and target speed. The driver aims at its centre until it crosses "
    "its edge. Grey ones are never aimed at."
)


def figure_png(course: Course, driver: AnyDriver, line: Line, corner: int | None, units: str) -> bytes:
    """A driver's waypoints and line through one corner, or round the whole lap."""
    track = course.track
    genome = genome_of(driver)
    caption = caption_of(course, [driver], [line])
    subject = Subject(place_name(track, corner), caption, genome, line, line.points, course.model.spec.chassis)
    if not corner:
        overlay = Overlay(units, outline_every_s=max(2, round(track.length_m / _LAP_M_PER_OUTLINE_S)))
        lap = road_between(track, (0, track.length_m))
        return as_png(_figure(course, subject, lap, _LAP_MARGIN_M, overlay, text_zoom=0.72))
    entry_m, exit_m = track.corners[corner - 1]
    path = within(unrolled(line, track.length_m), (entry_m - _DRAWN_BEYOND_M, exit_m + _DRAWN_BEYOND_M))
    subject = replace(subject, path=path, only=waypoints_along(path, len(genome)) or None)
    overlay = Overlay(units, label_distance_m=BESIDE_ROAD_M)
    bend = road_between(track, (entry_m, exit_m))
    return as_png(_figure(course, subject, bend, _CORNER_MARGIN_M, overlay, text_zoom=0.9))


def place_name(track: Track, corner: int | None) -> str:
    return f"{track.name}, corner {corner}" if corner else track.name


def caption_of(course: Course, drivers: Sequence[AnyDriver], lines: Sequence[Line]) -> str:
    """The car, any unusual conditions, and each driver with its flying lap."""
    facts = [course.model.name, *unusual_terms(course.conditions.weather, course.conditions.tyres)]
    for driver, line in zip(drivers, lines, strict=True):
        lap = f"lap {clock(line.lap_s(course.track.length_m))[:-1]}" if line.complete else "did not finish"
        facts.append(f"{title_of(driver)}, {lap}")
    return " · ".join(facts)


def _figure(
    course: Course, subject: Subject, framed: np.ndarray, margin_m: float, overlay: Overlay, text_zoom: float
) -> pygame.Surface:
    """The legend at the left, and all of the points `framed` to the right of it."""
    canvas = Canvas(pygame.Surface(SIZE), zoom=text_zoom)
    legend = FRect((16, canvas.height - LEGEND_SIZE[1] - 16), LEGEND_SIZE)
    legend_right_px = legend.right * canvas.scale
    room = FRect(legend_right_px, 0, SIZE[0] - legend_right_px, SIZE[1])
    view = view_of(framed, SIZE, room, margin_m)
    canvas.surface.blit(paint_ground(course.track, view, course.conditions.weather))
    fade_scenery(canvas.surface, course.track, view)
    draw_stark(canvas, view, course.track, subject.path)
    overlay.draw_shapes(canvas, view, subject)
    scale = draw_scale(canvas, (legend.left, legend.top - 8), view.px_per_m)
    overlay.draw_labels(canvas, view, subject, [legend, scale])
    overlay.draw_legend(canvas, legend, subject)
    return canvas.surface


def comparison_png(
    course: Course, drivers: Sequence[AnyDriver], lines: Sequence[Line], corner: int, units: str
) -> bytes:
    trials = [drive_trials(course, driver) for driver in drivers]
    comparison = CornerComparison(course, drivers, lines, trials, corner, SIZE, units)
    canvas = Canvas(comparison.picture, centred=True)
    title = canvas.text(place_name(course.track, corner).upper(), (18, 33), 28, face=TITLE, fit=700)
    about = f"{course.model.name} · the thick lines are flying laps, in the same conditions"
    canvas.text(about, (title.right + 18, 37), 15, MUTED)
    canvas.text(_HOW_TO_READ, (640, 692), 14, MUTED, anchor="center")
    return as_png(comparison.picture)
