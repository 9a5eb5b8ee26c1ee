"""A driver's helmet, seen from the side, in the colours and the pattern of its car."""

from functools import lru_cache

import numpy as np
import pygame

from game.liveries import Pattern, scheme_of
from game.widgets.canvas import Canvas, Point

_OVERSAMPLING = 3
_VISOR, _SKY, _RUBBER = (18, 22, 34), (120, 170, 230), (22, 23, 28)


def draw_helmet(canvas: Canvas, centre: Point, size: float, livery: int) -> None:
    """It faces right, and is `size` units wide."""
    canvas.image(_helmet(livery, max(round(size * canvas.scale), 1)), centre)


@lru_cache(maxsize=96)
def _helmet(livery: int, pixels: int) -> pygame.Surface:
    """Painted on a square that runs from -1 to 1, with x to the right and y up."""
    scheme = scheme_of(livery)
    steps = np.linspace(-1, 1, pixels * _OVERSAMPLING, dtype=np.float32)
    x, y = np.meshgrid(steps, -steps, indexing="ij")
    from_middle = np.hypot((x + 0.04) / 0.92, (y - 0.04) / 0.88)
    above_neck = y + 0.72 + 0.14 * x
    chin = ((x - 0.3) / 0.68) ** 4 + ((y + 0.42) / 0.44) ** 4 < 1
    shell = ((from_middle < 1) | chin) & (above_neck > 0)
    visor = np.abs((x - 0.62) / 0.72) ** 3 + np.abs((y - 0.02 + 0.08 * x) / (0.2 + 0.1 * x)) ** 4

    paint = np.where(_is_trim(scheme.pattern, x, y, from_middle)[..., None], scheme.trim, scheme.colour).astype(float)
    paint *= (1.02 + 0.16 * y - 0.3 * np.clip(np.hypot(x + 0.2, y - 0.35) - 0.55, 0, 1))[..., None]
    gloss = np.exp(-(((x + 0.28 - 0.5 * (y - 0.6)) / 0.3) ** 2) - ((y - 0.6 - 0.5 * (x + 0.28)) / 0.13) ** 2)
    paint += (255 - paint) * 0.6 * gloss[..., None]
    vents = (x > 0.6) & (x < 0.86) & (np.abs(y + 0.55) < 0.11) & (x % 0.1 < 0.04)
    paint[(visor < 1.45) | (above_neck < 0.08) | vents] = _RUBBER
    reflection = np.clip(2.6 * (y + 0.08 * x + 0.04), 0, 0.8) + 0.3 * (np.abs(x - 0.6 - 0.6 * y) < 0.07)
    glass = np.add(_VISOR, np.subtract(_SKY, _VISOR) * reflection[..., None])
    paint[visor < 1] = glass[visor < 1]
    paint[np.hypot(x + 0.1, y - 0.02) < 0.1] = _RUBBER
    paint[np.hypot(x + 0.1, y - 0.02) < 0.05] = (190, 196, 206)

    image = pygame.Surface(x.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[:] = paint.clip(0, 255)
    pygame.surfarray.pixels_alpha(image)[:] = 255 * shell
    return pygame.transform.smoothscale(image, (pixels, pixels))


def _is_trim(pattern: Pattern, x: np.ndarray, y: np.ndarray, from_middle: np.ndarray) -> np.ndarray:
    crown = from_middle * (y > -0.2 + x)
    shapes = {
        "pinstripes": (np.abs(crown - 0.7) < 0.025) | (np.abs(crown - 0.82) < 0.025),
        "twin": (np.abs(crown - 0.62) < 0.06) | (np.abs(crown - 0.84) < 0.06),
        "centre": crown > 0.78,
        "sides": np.abs(y + 0.42 + 0.12 * x) < 0.12,
        "nose": (y < -0.2) & (x > 0.1 + 0.6 * y),
        "arrow": np.abs(x + 0.3 + np.abs(y - 0.02)) < 0.15,
        "offset": np.abs(crown - 0.66) < 0.1,
        "sash": np.abs(x + 0.35 - 0.6 * y) < 0.16,
        "chequers": (np.floor(x / 0.18) + np.floor((y - 0.4) / 0.18)) % 2 * (np.abs(y - 0.58) < 0.18) > 0,
        "halves": y > 0.42 + 0.1 * x,
        "tail": x < -0.4 + 0.35 * y,
        "hoops": (np.abs(y - 0.55) < 0.08) | (np.abs(y + 0.44) < 0.08),
    }
    return shapes[pattern]
