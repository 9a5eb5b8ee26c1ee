"""A whole track fitted into a box: the minimap, the track card and the training map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from game.art.view import Numbers
from game.widgets.canvas import Canvas
from game.widgets.palette import ACCENT, Colour
from tracks.surfaces import Surface
from tracks.track import Track

_SUPERSAMPLE = 3
_BORDER = 10  # layout units round the centre line, which is also the most that half the road's width may take
_LEAST_HALF_WIDTH = 2.2
_ARROW_ASIDE = 18  # layout units
_PAVED: Colour = (214, 220, 232)
_COLOURS: dict[int, Colour] = {
    Surface.DIRT: (190, 140, 96),
    Surface.GRAVEL: (176, 166, 146),
    Surface.ROCK: (204, 124, 96),
    Surface.SAND: (232, 202, 130),
    Surface.SNOW: (250, 252, 255),
    Surface.DEEP_SNOW: (250, 252, 255),
    Surface.ICE: (132, 200, 238),
}


class _Fit(NamedTuple):
    scale: float  # layout units per metre
    middle_x: float  # the world point in the middle of the box
    middle_y: float


@lru_cache(maxsize=12)
def _fit(track: Track, width: float, height: float) -> _Fit:
    x, y = track.line["x"], track.line["y"]
    scale = min((width - 2 * _BORDER) / max(np.ptp(x), 1), (height - 2 * _BORDER) / max(np.ptp(y), 1))
    return _Fit(float(scale), float(x.min() + x.max()) / 2, float(y.min() + y.max()) / 2)


@lru_cache(maxsize=12)
def _picture(track: Track, width: float, height: float, px_per_unit: float, dark: bool) -> pygame.Surface:
    """The road as a row of discs, drawn large and scaled down, with a line across it at the start."""
    fit = _fit(track, width, height)
    line = track.line
    size = round(width * px_per_unit), round(height * px_per_unit)
    zoom = px_per_unit * _SUPERSAMPLE
    large = pygame.Surface((size[0] * _SUPERSAMPLE, size[1] * _SUPERSAMPLE), pygame.SRCALPHA)
    large.fill((70, 76, 90, 0))
    from_middle_m = np.column_stack([line["x"] - fit.middle_x, fit.middle_y - line["y"]])
    centres = from_middle_m * fit.scale * zoom + large.get_rect().center
    radii = np.clip(line["half_width_m"] * fit.scale, _LEAST_HALF_WIDTH, _BORDER) * zoom
    discs = np.column_stack([centres, radii, line["surface"]]).astype(int)
    for x, y, radius, surface in _without_repeats(discs).tolist():
        colour = _COLOURS.get(surface, _PAVED)
        pygame.draw.circle(large, [part // 3 for part in colour] if dark else colour, (x, y), radius)
    across = np.array([line[0].along_y, line[0].along_x]) * (radii[0] + 4 * zoom)
    pygame.draw.line(large, ACCENT, centres[0] - across, centres[0] + across, round(3 * zoom))
    return pygame.transform.smoothscale(large, size)


def _without_repeats(rows: np.ndarray) -> np.ndarray:
    """Drop each row that equals the row before. On a long circuit, many samples fall on each pixel."""
    differs = np.diff(rows, axis=0).any(axis=1)
    return rows[np.append(True, differs)]


class TrackMap:
    def __init__(self, canvas: Canvas, track: Track, box: FRect) -> None:
        self._canvas = canvas
        self._track = track
        self._box = box
        self.scale, self._middle_x, self._middle_y = _fit(track, box.width, box.height)

    def draw(self, dark: bool = False) -> None:
        box = self._box
        self._canvas.image(_picture(self._track, box.width, box.height, self._canvas.scale, dark), box.center)

    def draw_direction(self) -> None:
        """An arrow beside the start line, in the direction of the race."""
        at = self._track.line[0]
        start, ahead = pygame.Vector2(self.place(at.x, at.y)), pygame.Vector2(at.along_x, -at.along_y)
        beside = (start + ahead.rotate(degrees) * _ARROW_ASIDE for degrees in (90, -90))
        middle = max(beside, key=lambda point: point.distance_to(self._box.center))
        tail, tip = middle - ahead * 12, middle + ahead * 12
        barbs = [tip + ahead.rotate(degrees) * 7 for degrees in (145, -145)]
        for points in ([tail, tip], [barbs[0], tip, barbs[1]]):
            self._canvas.line([(x, y) for x, y in points], ACCENT, 2)

    def place(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Layout units from metres."""
        across = self._box.centerx + (x - self._middle_x) * self.scale
        down = self._box.centery - (y - self._middle_y) * self.scale
        return across, down
