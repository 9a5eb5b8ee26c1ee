"""Many short lines on the ground, of which a view shows a few."""

import numpy as np
import pygame

from game.art.view import View
from game.widgets.palette import Colour

_MARGIN_PX = 8  # room for a line's own width


class Segments:
    """Lines whose starts and ends are complex numbers, in metres east and north."""

    def __init__(self, starts: np.ndarray, ends: np.ndarray) -> None:
        middles = (starts + ends) / 2
        self._x, self._y = middles.real.copy(), middles.imag.copy()
        self._reach_m = float(np.abs(ends - middles).max(initial=0))
        self._downwards = np.stack([starts, ends], axis=1).conj().astype(complex)  # with y down, as on a screen

    def in_view(self, view: View) -> tuple[np.ndarray, list[list[list[float]]]]:
        """The indices of those that may show, and the pixels of the start and the end of each."""
        (seen,) = view.sees(self._x, self._y, self._reach_m + _MARGIN_PX / view.px_per_m).nonzero()
        pixels = self._downwards[seen] * view.px_per_m + complex(*view.origin)
        return seen, pixels.view(float).reshape(-1, 2, 2).tolist()

    def draw(self, surface: pygame.Surface, view: View, colour: Colour, width_px: int) -> None:
        _, pixels = self.in_view(view)
        ink = pygame.Color(colour)
        width_px = max(width_px, 1)
        for start, end in pixels:
            pygame.draw.aaline(surface, ink, start, end, width_px)
