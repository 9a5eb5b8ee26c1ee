"""The sign that calls a corner: its shape as it will lie on the screen, and a speed for it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from game.drawing.camera import share_of_the_way
from game.race.laps.calls import CornerCall
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import ACCENT, NIGHT, TEXT, WARNING, Colour
from tracks.centreline import as_ring
from tracks.track import Track

SIZE = (124, 60)
_ARROW_SIDE = 52
_SHOWN_SAMPLES = (-40, 35)
"""The arrow shows the road between these two samples, counted from the corner's slowest point."""
_DISTANCES = (100, 130, 160, 200)
"""How far to the side of the road ahead the sign may stand, in layout units. It takes the least that is clear."""
_AHEAD_SHARE = 0.3
"""The sign stands beside a point ahead of the car, this share of the screen's height away."""
_FURTHEST_AHEAD = 5  # the road's direction is taken from the car to one of the boxes along the road, at most this one
_SMOOTHING_S = 0.1  # the sign's movement is smoothed, since the boxes along the road move in steps
_SUPERSAMPLE = 3


class CornerSign:
    """The sign of one pane."""

    def __init__(self) -> None:
        self._middle = pygame.Vector2()
        self._quarter_turn = 90  # degrees from the way ahead to the side that the sign stands on
        self._call = -1  # the sample of the last one shown

    def draw(
        self,
        canvas: Canvas,
        track: Track,
        call: CornerCall,
        speed: int,
        units: str,
        way: Sequence[FRect],
        hud: Sequence[FRect],
        dt: float,
    ) -> None:
        """Draw the sign beside the road ahead, where the driver is looking.

        `way` is a box over the car, and then boxes along the road.
        """
        box = self._place(canvas, call, way, hud, dt)
        colour, ink = (WARNING, TEXT) if call.must_brake else (ACCENT, NIGHT)
        canvas.panel(box.inflate(4, 4), NIGHT, 255, 12)
        canvas.panel(box, colour, 255, 10)
        canvas.image(_arrow(track, call.sample, ink, canvas.scale), (box.left + 32, box.centery))
        canvas.text(str(speed), (box.right - 34, box.top + 24), 32, ink, TITLE, "center", fit=54)
        canvas.text("BRAKE" if call.must_brake else units, (box.right - 33, box.bottom - 12), 13, ink, BOLD, "center")

    def _place(self, canvas: Canvas, call: CornerCall, way: Sequence[FRect], hud: Sequence[FRect], dt: float) -> FRect:
        """The sign starts on the side nearer to the screen's middle, and keeps to that side for the whole call."""
        screen = FRect(0, 0, canvas.width, canvas.height)
        car = pygame.Vector2(way[0].center)
        ahead = way[min(len(way) // 2, _FURTHEST_AHEAD)].center - car
        ahead /= max(ahead.length(), 1)
        beside = car + ahead * _AHEAD_SHARE * canvas.height
        is_new = self._call != call.sample
        if is_new:
            self._quarter_turn = 90 if ahead.cross(screen.center - beside) > 0 else -90
        side = ahead.rotate(self._quarter_turn)
        box = FRect((0, 0), SIZE)
        places = [box.move_to(center=beside + side * distance).clamp(screen) for distance in _DISTANCES]
        wanted = next((place for place in places if place.collidelist([*way, *hud]) < 0), places[-1]).center
        self._middle = self._middle.lerp(wanted, 1 if is_new else share_of_the_way(dt, _SMOOTHING_S))
        self._call = call.sample
        return box.move_to(center=self._middle)


@lru_cache(maxsize=8)
def _arrow(track: Track, sample: int, ink: Colour, scale: float) -> pygame.Surface:
    """Points are complex numbers, with y down."""
    side_px = round(_ARROW_SIDE * scale)
    large = pygame.Surface((side_px * _SUPERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*ink, 0))
    road = as_ring(track.line.take(sample + np.arange(*_SHOWN_SAMPLES), mode="wrap")).conj()
    middle = complex(road.real.min() + road.real.max(), road.imag.min() + road.imag.max()) / 2
    across_m = max(np.ptp(road.real), np.ptp(road.imag))
    path = (road - middle) * 0.62 * large.width / across_m + complex(*large.get_rect().center)
    for point in path:
        pygame.draw.circle(large, ink, (point.real, point.imag), 0.06 * large.width)
    heading = (path[-1] - path[-3]) / abs(path[-1] - path[-3])
    head = path[-1] + heading * large.width * np.array([0.18, -0.05 + 0.16j, -0.05 - 0.16j])
    pygame.draw.polygon(large, ink, [(corner.real, corner.imag) for corner in head])
    return pygame.transform.smoothscale(large, (side_px, side_px))
