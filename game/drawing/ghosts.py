"""Pale, see-through cars: the rest of a population."""

import math

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.liveries import LIVERIES
from game.art.view import View

_ANGLES = 72  # sprites in a full turn
_LIVERIES = (6, 11, 5, 2, 3, 7)  # none like the champion's or the baseline's
_OPACITY = 0.68
_PALENESS = 0.3  # the share of white in a ghost's colours
GHOST_COLOURS = [pygame.Color(LIVERIES[livery].colour).lerp("white", 0.5) for livery in _LIVERIES]


class GhostArt:
    """Made once for every angle, as a pack is too many to turn and light each frame."""

    def __init__(self, art: CarArt, length_m: float) -> None:
        self._half_side_px = math.ceil(0.65 * length_m * art.px_per_m)
        view = View(0, 0, art.px_per_m, (2 * self._half_side_px, 2 * self._half_side_px))
        angles = [step * math.tau / _ANGLES for step in range(_ANGLES)]
        self._sprites = [[_faded(art, view, livery, angle) for angle in angles] for livery in _LIVERIES]

    def draw(self, surface: pygame.Surface, view: View, poses: np.ndarray) -> None:
        """`poses` has a row for each car, which starts with its x, y and angle."""
        x, y, angle = poses[:, :3].T
        corners = np.rint(np.column_stack(view.to_screen(x, y)) - self._half_side_px)
        steps = np.rint(angle / math.tau * _ANGLES).astype(int) % _ANGLES
        for i in np.flatnonzero(view.sees(x, y, 6)).tolist():
            surface.blit(self._sprites[i % len(_LIVERIES)][steps[i]], corners[i].tolist())


def _faded(art: CarArt, view: View, livery: int, angle: float) -> pygame.Surface:
    sprite = pygame.Surface(view.size, pygame.SRCALPHA)
    art.draw(sprite, view, livery, 0, 0, angle)
    kept = round(255 * (1 - _PALENESS))
    white = round(255 * _PALENESS)
    sprite.fill((kept, kept, kept, round(255 * _OPACITY)), special_flags=pygame.BLEND_RGBA_MULT)
    sprite.fill((white, white, white), special_flags=pygame.BLEND_RGB_ADD)
    return sprite
