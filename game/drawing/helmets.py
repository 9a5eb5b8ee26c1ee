"""A driver's helmet, seen from the side, in the colours and the pattern of its car."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from game.liveries import Pattern, original_livery, scheme_of
from game.widgets.canvas import Canvas, Point

_OVERSAMPLING = 2
_RIM_LIGHT = 60  # so that a black helmet shows on a dark panel
_VISOR, _SKY, _RUBBER, _STEEL = (18, 22, 34), (120, 170, 230), (22, 23, 28), (190, 196, 206)


def draw_helmet(canvas: Canvas, centre: Point, size: float, livery: int) -> None:
    """Draw a helmet that faces right, and is `size` layout units wide."""
    canvas.image(_helmet(livery, max(round(size * canvas.scale), 1)), centre)


class _Blank(NamedTuple):
    """What all helmets of one size share, on a square that runs from -1 to 1, with x to the right and y up."""

    x: np.ndarray
    y: np.ndarray
    crown: np.ndarray  # the distance from the shell's middle, over the top and the back; 0 elsewhere
    shade: np.ndarray  # a pixel is its paint times this,
    finish: np.ndarray  # plus this: the gloss, the visor and the rubber
    opacity: np.ndarray


_TRIMS: dict[Pattern, Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]] = {
    "pinstripes": lambda x, y, crown: (abs(crown - 0.7) < 0.025) | (abs(crown - 0.82) < 0.025),
    "twin": lambda x, y, crown: (abs(crown - 0.62) < 0.06) | (abs(crown - 0.84) < 0.06),
    "centre": lambda x, y, crown: crown > 0.78,
    "sides": lambda x, y, crown: abs(y + 0.42 + 0.12 * x) < 0.12,
    "nose": lambda x, y, crown: (y < -0.2) & (x > 0.1 + 0.6 * y),
    "arrow": lambda x, y, crown: abs(x + 0.3 + abs(y - 0.02)) < 0.15,
    "offset": lambda x, y, crown: abs(crown - 0.66) < 0.1,
    "sash": lambda x, y, crown: abs(x + 0.35 - 0.6 * y) < 0.16,
    "chequers": lambda x, y, crown: ((x // 0.18 + (y - 0.4) // 0.18) % 2 > 0) & (abs(y - 0.58) < 0.18),
    "halves": lambda x, y, crown: y > 0.42 + 0.1 * x,
    "tail": lambda x, y, crown: x < -0.4 + 0.35 * y,
    "hoops": lambda x, y, crown: (abs(y - 0.55) < 0.08) | (abs(y + 0.44) < 0.08),
}
"""Where each pattern has its second colour."""


@lru_cache(maxsize=96)
def _helmet(livery: int, pixels: int) -> pygame.Surface:
    scheme, blank = scheme_of(livery), _blank(pixels)
    is_trim = _TRIMS[scheme.pattern](blank.x, blank.y, blank.crown)
    is_trim ^= original_livery(livery) != livery  # an heir swaps its car's two colours, to look unlike the last driver
    paint = np.array([scheme.colour, scheme.trim], np.float32)[is_trim.astype(np.intp)]
    image = pygame.Surface(is_trim.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[:] = np.minimum(paint * blank.shade + blank.finish, 255)
    pygame.surfarray.pixels_alpha(image)[:] = blank.opacity
    return pygame.transform.smoothscale(image, (pixels, pixels))


@lru_cache(maxsize=6)
def _blank(pixels: int) -> _Blank:
    steps = np.linspace(-1, 1, pixels * _OVERSAMPLING, dtype=np.float32)
    x, y = np.meshgrid(steps, -steps, indexing="ij")
    from_middle = np.hypot((x + 0.04) / 0.92, (y - 0.04) / 0.88)
    above_neck = y + 0.72 + 0.14 * x
    is_chin = (abs(x - 0.3) / 0.68) ** 4 + (abs(y + 0.42) / 0.44) ** 4 < 1
    is_shell = ((from_middle < 1) | is_chin) & (above_neck > 0)
    from_visor = abs((x - 0.62) / 0.72) ** 3 + abs((y - 0.02 + 0.08 * x) / (0.2 + 0.1 * x)) ** 4
    from_hinge = np.hypot(x + 0.1, y - 0.02)
    is_vent = (x > 0.6) & (x < 0.86) & (abs(y + 0.55) < 0.11) & (x % 0.1 < 0.04)
    is_rubber = (from_visor < 1.45) | (above_neck < 0.08) | is_vent | (from_hinge < 0.1)

    gloss = 0.6 * np.exp(-(((x + 0.58 - 0.5 * y) / 0.3) ** 2) - ((y - 0.74 - 0.5 * x) / 0.13) ** 2)
    shade = (1.02 + 0.16 * y - 0.3 * np.clip(np.hypot(x + 0.2, y - 0.35) - 0.55, 0, 1)) * (1 - gloss) * ~is_rubber
    finish = np.repeat(255 * gloss[..., None], 3, axis=2)
    finish += _RIM_LIGHT * np.clip((from_middle - 0.88) / 0.12, 0, 1)[..., None] * (y > x - 0.9)[..., None]
    finish[is_rubber] = _RUBBER
    reflection = np.clip(2.6 * (y + 0.08 * x + 0.04), 0, 0.8) + 0.3 * (abs(x - 0.6 - 0.6 * y) < 0.07)
    is_glass = (from_visor < 1) & (from_hinge > 0.1)
    finish[is_glass] = _VISOR + np.subtract(_SKY, _VISOR) * reflection[is_glass, None]
    finish[from_hinge < 0.05] = _STEEL
    return _Blank(x, y, from_middle * (y > x - 0.2), shade[..., None], finish, 255 * is_shell.astype(np.uint8))
