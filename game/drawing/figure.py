"""Still pictures: one driver's lap or corner, and two drivers compared."""

import io
import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.library import Driver
from ai.line import Line, record_lines
from game.drawing.duel import Duel
from game.drawing.framing import draw_scale, paint_ground, road_between, view_of
from game.drawing.overlay import LEGEND_SIZE, Overlay, Subject, waypoints_along
from game.drawing.readouts import clock
from game.race.live import TRAIL_S
from game.storage.drivers import title_of
from game.training.replay import lap_time, telling_corner, unrolled
from game.widgets.canvas import TITLE, Canvas
from game.widgets.palette import MUTED
from physics.specs import CarModel
from tracks.track import Track

SIZE = (2240, 1260)
_MARGIN_M = 20.0
_HOW_TO_READ = (
    "Each rectangle is a waypoint, with its number and target speed. The driver aims at its centre until it crosses "
    "its edge. Grey ones are never aimed at."
)


def _through_corner(track: Track, line: Line, corner: int) -> np.ndarray:
    """The `TRAIL_S` seconds around the middle of a corner. Empty if the car never got there."""
    points, apex_m = unrolled(line, track.length_m), sum(track.corners[corner - 1]) / 2 % track.length_m
    apex_s = np.interp(apex_m, points["distance_m"], points["time_s"], right=np.inf)
    return points[np.abs(points["time_s"] - apex_s) <= TRAIL_S / 2]


def figure_png(track: Track, model: CarModel, driver: Driver, corner: int | None, units: str) -> bytes:
    (line,) = record_lines(track, model, [driver.genome])
    path, framed, only = line.points, road_between(track, (0, track.length_m)), None
    if corner:
        path = _through_corner(track, line, corner)
        only = waypoints_along(path, len(driver.waypoints)) or None
        framed = np.concatenate(
            [road_between(track, track.corners[corner - 1]), np.column_stack([path["x"], path["y"]])]
        )

    canvas = Canvas(pygame.Surface(SIZE), zoom=0.9 if corner else 0.72)
    legend = FRect((16, canvas.height - LEGEND_SIZE[1] - 16), LEGEND_SIZE)
    spare_px = legend.right * canvas.scale
    view = view_of(framed, SIZE, FRect(spare_px, 0, SIZE[0] - spare_px, SIZE[1]), _MARGIN_M)
    canvas.surface.blit(paint_ground(track, view))

    lap = f"lap {clock(lap_time(line, track.length_m))[:-1]}" if line.complete else "did not finish"
    title = f"{track.name}, corner {corner}" if corner else track.name
    caption = f"{model.name} · {title_of(driver)} · {lap}"
    subject = Subject(title, caption, driver.genome, line, path, model.spec.chassis, only=only)
    overlay = Overlay(units, outline_every_s=1.0 if corner else max(2, round(track.length_m / 500)))
    overlay.draw_shapes(canvas, view, subject)
    scale = draw_scale(canvas, (legend.left, legend.top - 8), view.px_per_m)
    overlay.draw_labels(canvas, view, subject, [legend, scale])
    overlay.draw_legend(canvas, legend, subject)
    return _png(canvas.surface)


def comparison_png(
    track: Track, model: CarModel, drivers: Sequence[Driver], corner: int | None, units: str
) -> tuple[bytes, int, float | None, float | None]:
    """With the corner shown, and what the first driver gains there and in the lap."""
    lines = record_lines(track, model, [driver.genome for driver in drivers])
    corner = corner or telling_corner(track, lines)
    duel = Duel(track, model, drivers, lines, corner, SIZE, units)
    canvas = Canvas(duel.picture, centred=True)
    title = canvas.text(f"{track.name}, corner {corner}".upper(), (18, 33), 28, face=TITLE, fit=700)
    canvas.text(f"{model.name} · one flying lap each, in the same conditions", (title.right + 18, 37), 15, MUTED)
    canvas.text(_HOW_TO_READ, (640, 692), 14, MUTED, anchor="center")
    here, in_all = (None if math.isnan(each.total_s) else round(each.total_s, 3) for each in (duel.corner, duel.lap))
    return _png(duel.picture), corner, here, in_all


def _png(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, "figure.png")
    return file.getvalue()
