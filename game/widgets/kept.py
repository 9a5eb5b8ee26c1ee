"""A panel that is slow to draw and seldom changes."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.widgets.canvas import Canvas

_CORNER = 4  # the panel's rounded corners let the moving picture through, so they are not kept


class KeptPanel:
    def __init__(self, box: FRect) -> None:
        self._box = box
        self._picture: pygame.Surface | None = None
        self._shows: object = None

    def draw(self, canvas: Canvas, shows: object, paint: Callable[[], object]) -> None:
        """`paint` draws over the opaque panel. It is only called when `shows` or the window has changed."""
        inside = self._box.inflate(-2 * _CORNER, -2 * _CORNER)
        area = pygame.Rect(canvas.pixel_box(inside))
        canvas.panel(self._box, alpha=255)
        if self._picture and self._shows == (shows, area):
            canvas.surface.blit(self._picture, area)
        else:
            paint()
            self._picture = canvas.surface.subsurface(area).copy()
            self._shows = shows, area
