"""The finish: a chequered flag that sweeps across the picture, the result in large letters, and confetti."""

import math
from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from game.drawing.confetti import draw_confetti
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import ACCENT, GOOD, NIGHT, TEXT, WARNING

_HEIGHT, _SQUARE = 132, 22
_SWEEP_S = 0.35
_STRIP = 6  # the cloth waves in upright strips of this width
_WAVE_HEIGHT, _WAVE_LENGTH, _WAVES_PER_S = 7.0, 230.0, 1.3
_CONFETTI_PIECES = 150
_CONFETTI_COLOURS = (ACCENT, TEXT, GOOD, WARNING, (84, 200, 255))


def draw_flag(canvas: Canvas, since_s: float, headline: str, detail: str, has_confetti: bool) -> FRect:
    """`since_s` is the time since the car crossed the line."""
    if has_confetti:
        draw_confetti(canvas, since_s, _CONFETTI_COLOURS, _CONFETTI_PIECES)
    band = FRect(0, 0.2 * canvas.height - _HEIGHT / 2 + 20, canvas.width + 1, _HEIGHT)
    swept = 1 - (1 - min(since_s / _SWEEP_S, 1)) ** 3
    cloth = _cloth(round(band.width * canvas.scale), canvas.scale)
    strip_px = max(round(_STRIP * canvas.scale), 1)
    _, top_px = canvas.pixels(band.topleft)
    for left in range(0, round(swept * cloth.width), strip_px):
        from_middle = abs(2 * left / cloth.width - 1)
        phase = math.tau * (left / canvas.scale / _WAVE_LENGTH - since_s * _WAVES_PER_S)
        lift_px = _WAVE_HEIGHT * canvas.scale * from_middle**2 * math.sin(phase)
        canvas.surface.blit(cloth, (left, round(top_px + lift_px)), (left, 0, strip_px, cloth.height))
    if swept > 0.7:
        width = 0.52 * canvas.width
        canvas.text(headline, (band.centerx, band.top + 52), 78, ACCENT, TITLE, "center", fit=width)
        canvas.text(detail, (band.centerx, band.bottom - 24), 20, TEXT, BOLD, "center", fit=width)
    return band


@lru_cache(maxsize=2)
def _cloth(width_px: int, scale: float) -> pygame.Surface:
    """Chequered at both ends, and dark in the middle, behind the words."""
    height_px = round(_HEIGHT * scale)
    x, y = np.meshgrid(np.arange(width_px), np.arange(height_px), indexing="ij")
    square_px = height_px / (_HEIGHT // _SQUARE)
    column = x // square_px
    is_white = (column + y // square_px) % 2
    strength = np.clip((np.abs(2 * (column + 0.5) * square_px / width_px - 1) - 0.5) / 0.3, 0, 1)
    cloth = pygame.Surface((width_px, height_px), pygame.SRCALPHA)
    pygame.surfarray.pixels3d(cloth)[:] = NIGHT + (is_white * strength)[..., None] * np.subtract(TEXT, NIGHT)
    pygame.surfarray.pixels_alpha(cloth)[:] = 232
    return cloth
