"""Turns, lights and places a sprite to a fraction of a pixel, which a rotated blit cannot."""

import math

import numpy as np

from game.art.light import SUN_X, SUN_Y
from game.art.raster import crossing, span
from physics.jit import clamp, inline, kernel, least, most

CHANNELS = 7
ALPHA, NORMAL_X, NORMAL_Y, GLOSS = range(3, CHANNELS)
"""A sprite is [row, column, channel]: red, green and blue to 255 times alpha, then these, to 1."""

_INVISIBLE_ALPHA = 0.004  # one part in 255
_SHADING = 0.5  # the light that a panel gains for each unit of its slope towards the sun
_GLINT_SLOPE = 0.42  # the slope towards the sun at which a panel mirrors it
_GLINT_TIGHTNESS = 7
_GLINT_BRIGHTNESS = 78  # of 255


@inline
def _sample(sprite: np.ndarray, row: np.uint32, column: np.uint32, down: float, right: float, channel: int) -> float:
    """A channel between four texels, `down` and `right` of the first by shares of a texel."""
    next_row, next_column = np.uint32(row + 1), np.uint32(column + 1)
    upper = sprite[row, column, channel] * (1 - right) + sprite[row, next_column, channel] * right
    lower = sprite[next_row, column, channel] * (1 - right) + sprite[next_row, next_column, channel] * right
    return upper * (1 - down) + lower * down


@kernel
def stamp(canvas: np.ndarray, sprite: np.ndarray, x: float, y: float, angle: float, texels_per_px: float) -> None:
    """Lay a sprite with its middle at pixel (x, y) over premultiplied BGRA bytes."""
    cos, sin = math.cos(angle), math.sin(angle)
    rows, columns = sprite.shape[0], sprite.shape[1]
    half_length, half_width = columns / (2 * texels_per_px), rows / (2 * texels_per_px)
    half_height = abs(sin) * half_length + abs(cos) * half_width
    sun_x, sun_y = SUN_X * cos + SUN_Y * sin, SUN_Y * cos - SUN_X * sin  # in the sprite's axes
    for row in span(y - half_height, y + half_height, canvas.shape[0]):
        dy = (row + 0.5 - y) * texels_per_px
        west, east = crossing(y - row - 0.5, cos, sin, half_length, half_width)
        for column in span(x + west, x + east, canvas.shape[1]):
            dx = (column + 0.5 - x) * texels_per_px
            u = dx * cos - dy * sin + (columns - 1) / 2  # the pixel's place in the sprite
            v = dx * sin + dy * cos + (rows - 1) / 2
            if not (0 <= u < columns - 1 and 0 <= v < rows - 1):
                continue
            i, j = np.uint32(u), np.uint32(v)
            right, down = u - i, v - j
            alpha = _sample(sprite, j, i, down, right, ALPHA)
            if alpha < _INVISIBLE_ALPHA:
                continue

            light = 1.0
            glint = 0.0
            if sprite[j, i, GLOSS]:
                normal_x = _sample(sprite, j, i, down, right, NORMAL_X)
                normal_y = _sample(sprite, j, i, down, right, NORMAL_Y)
                light = 1.0 + _SHADING * (normal_x * sun_x + normal_y * sun_y)
                off_x, off_y = normal_x - _GLINT_SLOPE * sun_x, normal_y - _GLINT_SLOPE * sun_y
                glint = most(1 - _GLINT_TIGHTNESS * (off_x * off_x + off_y * off_y), 0.0)
                glint *= glint * _GLINT_BRIGHTNESS * alpha

            for channel in range(3):
                colour = least(_sample(sprite, j, i, down, right, 2 - channel) * light + glint, 255 * alpha)
                canvas[row, column, channel] = int(least(colour + canvas[row, column, channel] * (1 - alpha), 255.0))
            canvas[row, column, 3] = int(clamp(255 * alpha + canvas[row, column, 3] * (1 - alpha) + 0.5, 0.0, 255.0))
