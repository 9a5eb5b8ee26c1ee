"""The many cars of a population, each in its family's paint, running or wrecked."""

import math

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.view import View
from game.liveries import scheme_of
from game.widgets.palette import TEXT, Colour

_ANGLES, _WRECK_ANGLES = 72, 24  # sprites in a full turn
CHAMPION_LIVERY, BASELINE_LIVERY = 0, 1  # yellow and red
_FAMILY_LIVERIES = (4, 3, 5, 12, 2, 11, 8, 21, 24, 9, 14, 27)
"""No family is yellow, red, light blue or pink. In the lab those mean champion, baseline, waypoint and mutation."""
_CHARRED = (135, 135, 135)  # multiplies a wreck's colours


def family_livery(family: int) -> int:
    """Families are numbered by their founders' ranks, so the likeliest to last all differ."""
    return _FAMILY_LIVERIES[family % len(_FAMILY_LIVERIES)]


def family_colour(family: int) -> Colour:
    return scheme_of(family_livery(family)).colour


class GhostArt:
    """Made once for every angle, as a pack is too many to turn and light each frame."""

    def __init__(self, art: CarArt, length_m: float, families: int) -> None:
        self._half_side_px = math.ceil(0.65 * length_m * art.px_per_m)
        view = View(0, 0, art.px_per_m, (2 * self._half_side_px, 2 * self._half_side_px))
        liveries = _FAMILY_LIVERIES[:families]
        self._running = [_turns(art, view, livery, _ANGLES, damage=0) for livery in liveries]
        self._wrecked = [list(map(_wrecked, _turns(art, view, each, _WRECK_ANGLES, damage=1))) for each in liveries]

    def draw(
        self, surface: pygame.Surface, view: View, poses: np.ndarray, families: np.ndarray, wrecked: np.ndarray
    ) -> None:
        """`poses` has a row for each car, which starts with its x, y and angle. The first is drawn on top."""
        x, y, angle = poses[:, :3].T
        corners = np.rint(np.column_stack(view.to_screen(x, y)) - self._half_side_px).tolist()
        seen = view.sees(x, y, 6)
        for sprites, chosen in ((self._wrecked, wrecked), (self._running, ~wrecked)):
            steps = (np.rint(angle / math.tau * len(sprites[0])).astype(int) % len(sprites[0])).tolist()
            paints = (families % len(sprites)).tolist()
            cars = np.flatnonzero(seen & chosen).tolist()[::-1]
            surface.fblits([(sprites[paints[i]][steps[i]], corners[i]) for i in cars], pygame.BLEND_PREMULTIPLIED)


def _turns(art: CarArt, view: View, livery: int, count: int, damage: float) -> list[pygame.Surface]:
    sprites = [pygame.Surface(view.size, pygame.SRCALPHA) for _ in range(count)]
    for step, sprite in enumerate(sprites):
        art.draw(sprite, view, livery, 0, 0, step * math.tau / count, damage=damage)
    return sprites


def _wrecked(sprite: pygame.Surface) -> pygame.Surface:
    """Charred, and crossed out."""
    sprite.fill(_CHARRED, special_flags=pygame.BLEND_RGB_MULT)
    middle = sprite.width // 2
    arm = max(sprite.width // 12, 3)
    for rise in (-arm, arm):
        pygame.draw.line(sprite, TEXT, (middle - arm, middle - rise), (middle + arm, middle + rise), 1 + arm // 4)
    return sprite
