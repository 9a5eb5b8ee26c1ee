"""Pale, see-through cars: the rest of a population."""

import math

import numpy as np
import pygame

from game.art.cars import LIVERIES, CarArt
from game.art.view import View

_STEPS = 72
_LIVERIES = (6, 11, 5, 2, 3, 7)  # none like the champion's or the baseline's
_OPACITY, _PALENESS = 0.68, 0.3
GHOST_COLOURS = [pygame.Color(LIVERIES[livery].colour).lerp("white", 0.5) for livery in _LIVERIES]


class GhostArt:
    """Made once for every angle, as a pack is too many to turn and light each frame."""

    def __init__(self, art: CarArt, length_m: float) -> None:
        side = 2 * math.ceil(0.65 * length_m * art.px_per_m)
        view = View(0, 0, art.px_per_m, (side, side))
        self._sprites = [
            [_faded(art, view, livery, step * math.tau / _STEPS) for step in range(_STEPS)] for livery in _LIVERIES
        ]

    def draw(self, surface: pygame.Surface, view: View, poses: np.ndarray) -> None:
        """`poses` has a row of x, y and angle for each car."""
        corners = np.rint(np.column_stack(view.to_screen(poses[:, 0], poses[:, 1])) - self._sprites[0][0].width / 2)
        steps = np.rint(poses[:, 2] / math.tau * _STEPS).astype(int) % _STEPS
        for i in np.flatnonzero(view.sees(poses[:, 0], poses[:, 1], 6)).tolist():
            surface.blit(self._sprites[i % len(_LIVERIES)][steps[i]], corners[i].tolist())


def _faded(art: CarArt, view: View, livery: int, angle: float) -> pygame.Surface:
    sprite = pygame.Surface(view.size, pygame.SRCALPHA)
    art.draw(sprite, view, livery, 0, 0, angle)
    sprite.fill([round(255 * (1 - _PALENESS))] * 3 + [round(255 * _OPACITY)], special_flags=pygame.BLEND_RGBA_MULT)
    sprite.fill([round(255 * _PALENESS)] * 3, special_flags=pygame.BLEND_RGB_ADD)
    return sprite
