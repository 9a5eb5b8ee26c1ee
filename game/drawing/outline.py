"""A whole track fitted into a box: the minimap, the track card and the training map."""

from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from pygame import FRect

from game.widgets.canvas import Canvas
from game.widgets.palette import ACCENT, Colour
from tracks.surfaces import Surface
from tracks.track import Track

_SUPERSAMPLE = 3
_BORDER = 10
_COLOURS: dict[int, Colour] = {
    Surface.DIRT: (190, 140, 96),
    Surface.GRAVEL: (176, 166, 146),
    Surface.ROCK: (204, 124, 96),
    Surface.SAND: (232, 202, 130),
}


@lru_cache(maxsize=12)
def _fit(track: Track, width: float, height: float) -> tuple[float, float, float]:
    """The scale, and the world point in the middle."""
    x, y = track.line["x"], track.line["y"]
    scale = min((width - 2 * _BORDER) / max(np.ptp(x), 1), (height - 2 * _BORDER) / max(np.ptp(y), 1))
    return float(scale), float(x.min() + x.max()) / 2, float(y.min() + y.max()) / 2


@lru_cache(maxsize=12)
def _picture(track: Track, width: float, height: float, pixels: float, dark: bool) -> pygame.Surface:
    scale, middle_x, middle_y = _fit(track, width, height)
    size, zoom = (round(width * pixels), round(height * pixels)), pixels * _SUPERSAMPLE
    large = pygame.Surface((size[0] * _SUPERSAMPLE, size[1] * _SUPERSAMPLE), pygame.SRCALPHA)
    large.fill((70, 76, 90, 0))
    line = track.line
    points = np.column_stack([line["x"] - middle_x, middle_y - line["y"]]) * scale * zoom + large.get_rect().center
    radii = np.clip(line["half_width_m"] * scale, 2.2, _BORDER) * zoom
    for point, radius, surface in zip(points.tolist(), radii.tolist(), line["surface"].tolist(), strict=True):
        colour = _COLOURS.get(surface, (214, 220, 232))
        pygame.draw.circle(large, [part // 3 for part in colour] if dark else colour, point, radius)
    across = np.array([line[0].along_y, line[0].along_x]) * (radii[0] + 4 * zoom)
    pygame.draw.line(large, ACCENT, points[0] - across, points[0] + across, round(3 * zoom))
    return pygame.transform.smoothscale(large, size)


class TrackMap:
    def __init__(self, canvas: Canvas, track: Track, box: FRect) -> None:
        self._canvas, self._track, self._box = canvas, track, box
        self.scale, self._x, self._y = _fit(track, box.width, box.height)

    def draw(self, dark: bool = False) -> None:
        box = self._box
        self._canvas.image(_picture(self._track, box.width, box.height, self._canvas.scale, dark), box.center)

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Layout units from metres, for numbers or arrays."""
        return self._box.centerx + (x - self._x) * self.scale, self._box.centery - (y - self._y) * self.scale
