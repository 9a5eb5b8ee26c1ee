"""The overlay as a still picture, of a whole lap or of one corner."""

import io

import numpy as np
import pygame
from pygame import FRect

from ai.library import Driver
from ai.line import Line, record_lines
from game.art.ground import GroundArt
from game.art.view import View
from game.drawing.camera import snap_zoom
from game.drawing.overlay import LEGEND_SIZE, Overlay, Subject
from game.drawing.readouts import clock
from game.race.live import TRAIL_S
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import NIGHT, TEXT
from physics.specs import CarModel
from tracks.centreline import beside
from tracks.track import Track

SIZE = (2240, 1260)
_MARGIN_M = 20.0


def _through_corner(track: Track, line: Line, corner: int) -> np.ndarray:
    """The `TRAIL_S` seconds around the middle of a corner. Empty if the car never got there."""
    points = line.points
    apex_m = sum(track.corners[corner - 1]) / 2 % track.length_m
    if not line.complete and points["distance_m"].max() < apex_m:
        return points[:0]
    apex_s = points["time_s"][np.abs(points["distance_m"] - apex_m).argmin()]
    if line.complete:  # a corner may straddle the line
        lap_s = np.ptp(points["time_s"]) + points["time_s"][1] - points["time_s"][0]
        points = np.tile(points, 3)
        points["time_s"] += np.repeat([-lap_s, 0, lap_s], len(line.points))
    return points[np.abs(points["time_s"] - apex_s) <= TRAIL_S / 2]


def figure_png(track: Track, model: CarModel, driver: Driver, corner: int | None, units: str) -> bytes:
    (line,) = record_lines(track, model, [driver.genome])
    path, framed, only = line.points, beside(track.line, 0.0), None
    if corner:
        path = _through_corner(track, line, corner)
        if len(path):
            count, (first, last) = len(driver.waypoints), path["target"][[0, -1]].tolist()
            only = frozenset((first + i) % count for i in range(-1, (last - first) % count + 1))
        entry, leave = (round(station) for station in track.corners[corner - 1])
        framed = framed.take(range(entry, leave), axis=0, mode="wrap")
        framed = np.concatenate([framed, np.column_stack([path["x"], path["y"]])])

    surface = pygame.Surface(SIZE)
    canvas = Canvas(surface, zoom=0.9 if corner else 0.72)
    legend = FRect((16, canvas.height - LEGEND_SIZE[1] - 16), LEGEND_SIZE)
    low, high, spare_px = framed.min(axis=0) - _MARGIN_M, framed.max(axis=0) + _MARGIN_M, legend.right * canvas.scale
    zoom = snap_zoom(min((SIZE[0] - spare_px) / (high - low)[0], SIZE[1] / (high - low)[1], 24))
    view = View((low + high)[0] / 2 - spare_px / 2 / zoom, (low + high)[1] / 2, zoom, SIZE)
    GroundArt(track, zoom).draw(surface, view)
    canvas.veil(NIGHT, 60)

    lap = f"lap {clock(float(np.ptp(line.points['time_s'])))[:-1]}" if line.complete else "did not finish"
    title = f"{track.name}, corner {corner}" if corner else track.name
    subject = Subject(
        title,
        f"{model.name} · {driver.id or 'driver file'} · {lap}",
        driver.genome,
        line,
        path,
        model.spec.chassis,
        only=only,
    )
    overlay = Overlay(units, outline_every_s=1.0 if corner else max(2, round(track.length_m / 500)))
    overlay.draw_shapes(canvas, view, subject)
    overlay.draw_labels(canvas, view, subject, [legend, _draw_scale(canvas, legend, zoom)])
    overlay.draw_legend(canvas, legend, subject)
    file = io.BytesIO()
    pygame.image.save(surface, file, "figure.png")
    return file.getvalue()


def _draw_scale(canvas: Canvas, legend: FRect, px_per_m: float) -> FRect:
    per_m = px_per_m / canvas.scale
    metres = max(m for m in (5, 10, 20, 50, 100, 200, 500, 1000, 5000) if m * per_m <= 150)
    box = FRect(legend.left, legend.top - 38, metres * per_m + canvas.measure(f"{metres} m", 12, MEDIUM) + 36, 30)
    canvas.panel(box, alpha=238)
    left, right, y = box.left + 14, box.left + 14 + metres * per_m, box.centery
    canvas.line([(left, y - 3), (left, y + 3), (right, y + 3), (right, y - 3)], TEXT)
    canvas.text(f"{metres} m", (right + 8, y), 12, face=MEDIUM)
    return box
