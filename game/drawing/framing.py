"""Still views of a stretch of road, on the real ground."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import FRect

from game.art.baker import LEAST_TILE_PX
from game.art.ground import GroundArt
from game.art.lighting import Lighting
from game.art.view import View
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import NIGHT, TEXT
from physics.course import Weather
from tracks.centreline import beside
from tracks.ground import TILE_M
from tracks.track import Track

MAX_ZOOM = 24.0
"""Pixels per metre."""
Shade = tuple[int, int, int, int]
"""A colour and its opacity."""
_FADE_PX, _FADE = 4, (*NIGHT, 150)
_UNFADED_M, _FADE_REACH_M = 2.0, 80.0
_OUTLINE, _OUTLINE_STEP_M = (206, 214, 228), 3
_BAND_WIDTH = 8.5  # the width of the white band under a path
SCALE_LENGTHS_M = (1, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)


def road_between(track: Track, stretch: tuple[float, float]) -> np.ndarray:
    """x and y of the centre line, between two stations."""
    first, last = (round(station / track.length_m * len(track.line)) for station in stretch)
    return beside(track.line, 0.0).take(np.arange(first, last + 1), axis=0, mode="wrap")


def view_of(points: np.ndarray, size: tuple[int, int], room: FRect, margin_m: float) -> View:
    """The closest view that has all the points in `room`, a part of a surface in pixels."""
    low = points.min(axis=0) - margin_m
    high = points.max(axis=0) + margin_m
    width_m, height_m = high - low
    closest = min(room.width / width_m, room.height / height_m, MAX_ZOOM)
    zoom = max(int(closest * TILE_M), LEAST_TILE_PX) / TILE_M  # a tile must be a whole number of pixels
    x, y = ((low + high) / 2).tolist()
    return View(x - (room.centerx - size[0] / 2) / zoom, y + (room.centery - size[1] / 2) / zoom, zoom, size)


def paint_ground(track: Track, view: View, weather: Weather = "dry") -> pygame.Surface:
    """All of a view's ground, dimmed or wet. It is slow, and reports its progress."""
    surface = pygame.Surface(view.size)
    GroundArt(track, view.px_per_m).draw(surface, view)
    if weather == "wet":
        Lighting(track).apply(surface, view, track.puddles, 1.0)
    else:
        dim(surface)
    return surface


def fade_scenery(surface: pygame.Surface, track: Track, view: View, shade: Shade = _FADE) -> None:
    """Darken all that lies beyond the barriers, with a soft edge."""
    veil = pygame.Surface([side // _FADE_PX + 1 for side in surface.size], pygame.SRCALPHA)
    veil.fill(shade)
    line = track.line[view.sees(track.line["x"], track.line["y"], _FADE_REACH_M)]
    centres = np.column_stack(view.to_screen(*beside(line, (line["left_m"] - line["right_m"]) / 2).T)) / _FADE_PX
    reach_m = line["half_width_m"] + (line["left_m"] + line["right_m"]) / 2 + _UNFADED_M
    for centre, radius in zip(centres.tolist(), (reach_m * view.px_per_m / _FADE_PX).tolist(), strict=True):
        pygame.draw.circle(veil, (*shade[:3], 0), centre, radius + 1)
    surface.blit(pygame.transform.smoothscale_by(pygame.transform.box_blur(veil, 1), _FADE_PX))


def outline_road(surface: pygame.Surface, track: Track, view: View, width_px: int) -> None:
    """Light lines along both edges of the road, for a view too wide for its painted lines to show."""
    line = track.line[::_OUTLINE_STEP_M]
    for side in (-1, 1):
        edge = np.column_stack(view.to_screen(*beside(line, side * line["half_width_m"]).T)).tolist()
        for start, end in pairwise([*edge, edge[0]]):
            pygame.draw.aaline(surface, _OUTLINE, start, end, width_px)


def dim(surface: pygame.Surface) -> None:
    """Darken the ground, so that lines and ghosts stand out on it."""
    Canvas(surface).veil(NIGHT, 70)


def draw_stark(canvas: Canvas, view: View, track: Track, path: np.ndarray) -> None:
    """White obstacles, and a white band for a path to be drawn on. Both then show on any ground, and in grey."""
    for start, end in pairwise(view.to_screen(x, y) for x, y in path[["x", "y"]].tolist()):
        pygame.draw.aaline(canvas.surface, TEXT, start, end, round(_BAND_WIDTH * canvas.scale))
    for corners in track.obstacles:
        outline = [view.to_screen(x, y) for x, y in corners.tolist()]
        pygame.draw.polygon(canvas.surface, TEXT, outline)
        pygame.draw.lines(canvas.surface, NIGHT, True, outline, round(2 * canvas.scale))


def draw_scale(canvas: Canvas, bottom_left: tuple[float, float], px_per_m: float, longest: float = 150) -> FRect:
    """A bar of a round number of metres, at most `longest` layout units long. Returns the box that it covers."""
    units_per_m = px_per_m / canvas.scale
    metres = max((length for length in SCALE_LENGTHS_M if length * units_per_m <= longest), default=1)
    label = f"{metres} m"
    bar_length = metres * units_per_m
    box = FRect(bottom_left[0], bottom_left[1] - 30, bar_length + canvas.measure(label, 12, MEDIUM) + 36, 30)
    canvas.panel(box, alpha=238)
    left = box.left + 14
    right = left + bar_length
    y = box.centery
    canvas.line([(left, y - 3), (left, y + 3), (right, y + 3), (right, y - 3)], TEXT)
    canvas.text(label, (right + 8, y), 12, face=MEDIUM)
    return box
