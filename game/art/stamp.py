"""Turns, lights and places a sprite to a fraction of a pixel, which a rotated blit cannot."""

import math

import numpy as np

from game.art.light import SUN_X, SUN_Y
from game.art.raster import crossing, span
from physics.jit import clamp, inline, kernel, least, most

CHANNELS = 7
ALPHA, NORMAL_X, NORMAL_Y, GLOSS = range(3, CHANNELS)
"""A sprite is [row, column, channel]: red, green and blue to 255 times alpha, then these, to 1."""


@inline
def _sample(sprite: np.ndarray, j: np.uint32, i: np.uint32, t: float, s: float, channel: int) -> float:
    below, beside = np.uint32(j + 1), np.uint32(i + 1)
    upper = sprite[j, i, channel] * (1 - s) + sprite[j, beside, channel] * s
    return upper * (1 - t) + (sprite[below, i, channel] * (1 - s) + sprite[below, beside, channel] * s) * t


@kernel
def stamp(canvas: np.ndarray, sprite: np.ndarray, x: float, y: float, angle: float, texels_per_px: float) -> None:
    """Lay a sprite with its middle at pixel (x, y) over premultiplied BGRA bytes."""
    cos, sin = math.cos(angle), math.sin(angle)
    rows, columns = sprite.shape[0], sprite.shape[1]
    half_length, half_width = columns / (2 * texels_per_px), rows / (2 * texels_per_px)
    reach = abs(sin) * half_length + abs(cos) * half_width
    sun_x, sun_y = SUN_X * cos + SUN_Y * sin, SUN_Y * cos - SUN_X * sin
    for row in span(y - reach, y + reach, canvas.shape[0]):
        dy = (row + 0.5 - y) * texels_per_px
        west, east = crossing(y - row - 0.5, cos, sin, half_length, half_width)
        for column in span(x + west, x + east, canvas.shape[1]):
            dx = (column + 0.5 - x) * texels_per_px
            u, v = dx * cos - dy * sin + (columns - 1) / 2, dx * sin + dy * cos + (rows - 1) / 2
            if not (0 <= u < columns - 1 and 0 <= v < rows - 1):
                continue
            i, j = np.uint32(u), np.uint32(v)
            s, t = u - i, v - j
            alpha = _sample(sprite, j, i, t, s, ALPHA)
            if alpha < 0.004:
                continue
            light, glint = 1.0, 0.0
            if sprite[j, i, GLOSS]:
                normal_x, normal_y = _sample(sprite, j, i, t, s, NORMAL_X), _sample(sprite, j, i, t, s, NORMAL_Y)
                light = 1.0 + 0.5 * (normal_x * sun_x + normal_y * sun_y)
                glint = most(1 - 7 * ((normal_x - 0.42 * sun_x) ** 2 + (normal_y - 0.42 * sun_y) ** 2), 0.0)
                glint *= glint * 78 * alpha
            for channel in range(3):
                colour = least(_sample(sprite, j, i, t, s, 2 - channel) * light + glint, 255 * alpha)
                canvas[row, column, channel] = int(least(colour + canvas[row, column, channel] * (1 - alpha), 255.0))
            canvas[row, column, 3] = int(clamp(255 * alpha + canvas[row, column, 3] * (1 - alpha) + 0.5, 0.0, 255.0))
