"""Still views of a stretch of road, on the real ground."""

import numpy as np
import pygame
from pygame import FRect

from game.art.ground import GroundArt
from game.art.view import View
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import NIGHT, TEXT
from tracks.centreline import beside
from tracks.ground import TILE_M
from tracks.track import Track

MAX_ZOOM = 24.0


def road_between(track: Track, stretch: tuple[float, float]) -> np.ndarray:
    """x and y of the centre line."""
    first, last = (round(station / track.length_m * len(track.line)) for station in stretch)
    return beside(track.line, 0.0).take(range(first, last + 1), axis=0, mode="wrap")


def view_of(points: np.ndarray, size: tuple[int, int], room: FRect, margin_m: float) -> View:
    """The closest view that has all the points in `room`, a part of a surface in pixels."""
    low, high = points.min(axis=0) - margin_m, points.max(axis=0) + margin_m
    zoom = max(int(min(*(np.array(room.size) / (high - low)), MAX_ZOOM) * TILE_M), 2) / TILE_M
    x, y = ((low + high) / 2).tolist()
    return View(x - (room.centerx - size[0] / 2) / zoom, y + (room.centery - size[1] / 2) / zoom, zoom, size)


def paint_ground(track: Track, view: View) -> pygame.Surface:
    surface = pygame.Surface(view.size)
    GroundArt(track, view.px_per_m).draw(surface, view)
    dim(surface)
    return surface


def dim(surface: pygame.Surface) -> None:
    """So that lines and ghosts stand out on the ground."""
    Canvas(surface).veil(NIGHT, 70)


def draw_scale(canvas: Canvas, bottom_left: tuple[float, float], px_per_m: float, longest: float = 150) -> FRect:
    per_m = px_per_m / canvas.scale
    metres = max(m for m in (1, 5, 10, 20, 50, 100, 200, 500, 1000, 5000) if m == 1 or m * per_m <= longest)
    box = FRect(
        bottom_left[0], bottom_left[1] - 30, metres * per_m + canvas.measure(f"{metres} m", 12, MEDIUM) + 36, 30
    )
    canvas.panel(box, alpha=238)
    left, right, y = box.left + 14, box.left + 14 + metres * per_m, box.centery
    canvas.line([(left, y - 3), (left, y + 3), (right, y + 3), (right, y - 3)], TEXT)
    canvas.text(f"{metres} m", (right + 8, y), 12, face=MEDIUM)
    return box
