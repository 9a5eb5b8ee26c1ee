"""Pale, see-through cars: the rest of a population."""

import math

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.view import View

_STEPS = 72
_LIVERY = 11
_OPACITY = 0.55


class GhostArt:
    """Made once for every angle, as a pack is too many to turn and light each frame."""

    def __init__(self, art: CarArt, length_m: float) -> None:
        side = 2 * math.ceil(0.65 * length_m * art.px_per_m)
        view = View(0, 0, art.px_per_m, (side, side))
        self._sprites = []
        for step in range(_STEPS):
            sprite = pygame.Surface(view.size, pygame.SRCALPHA)
            art.draw(sprite, view, _LIVERY, 0, 0, step * math.tau / _STEPS)
            colours, alpha = pygame.surfarray.pixels3d(sprite), pygame.surfarray.pixels_alpha(sprite)
            light = colours.max(axis=2) / np.maximum(alpha, 1)
            colours[:] = (np.minimum(0.25 + 0.9 * light, 1)[..., None] * (226, 240, 255)).astype(np.uint8)
            alpha[:] = alpha * _OPACITY
            del colours, alpha  # they lock the surface
            self._sprites.append(sprite)

    def draw(self, surface: pygame.Surface, view: View, poses: np.ndarray) -> None:
        """`poses` has a row of x, y and angle for each car."""
        poses = poses[view.sees(poses[:, 0], poses[:, 1], 6)]
        corners = np.column_stack(view.to_screen(poses[:, 0], poses[:, 1])) - self._sprites[0].width / 2
        steps = np.rint(poses[:, 2] / math.tau * _STEPS).astype(int) % _STEPS
        surface.fblits(list(zip([self._sprites[step] for step in steps], np.rint(corners).tolist(), strict=True)))
