"""Turns, lights and places a sprite to a fraction of a pixel, which a rotated blit cannot."""

import math

import numpy as np

from game.art.light import SUN_X, SUN_Y
from game.art.raster import crossing, span
from physics.compiling.jit import inline, kernel, most

CHANNELS = 7
ALPHA, NORMAL_X, NORMAL_Y, GLOSS = range(3, CHANNELS)
"""A sprite is [row, column, channel]: red, green and blue to 255 times alpha, then these, to 1."""

# A packed texel is two words of several fields each. They have room to spare, so one product scales all of a word's.
_BYTES = np.uint64(0x00FF_00FF_00FF_00FF)  # blue, green, red and alpha
_SLOPES = np.uint64(0x0000_FFFF_0000_FFFF)  # of the normal, with `_LEVEL` added
_LEVEL = 0x7FFF
_WHOLE = 256  # a share of a texel is a whole number up to this

_SHADING = 0.5  # the light that a panel gains for each unit of its slope towards the sun
_GLINT_SLOPE = 0.42  # the slope towards the sun at which a panel mirrors it
_GLINT_TIGHTNESS = 7
_GLINT_BRIGHTNESS = 78  # of 255


def packed(sprite: np.ndarray) -> np.ndarray:
    """For `stamp`: [row, column, colour and normal]. What has no gloss is made level, so that it is not lit."""
    fields = np.rint(np.clip(sprite[..., : ALPHA + 1] * (1, 1, 1, 255), 0, 255)).astype(np.uint64)
    normals = np.clip(sprite[..., NORMAL_X:GLOSS], -1, 1) * (sprite[..., GLOSS:] > 0)
    slopes = np.rint(_LEVEL * (1 + normals)).astype(np.uint64)
    colour = (fields << np.array([32, 16, 0, 48], np.uint64)).sum(axis=-1)
    normal = (slopes << np.array([0, 32], np.uint64)).sum(axis=-1)
    return np.stack([colour, normal], axis=-1)


@inline
def _mix(first: np.uint64, second: np.uint64, share: np.uint64, fields: np.uint64) -> np.uint64:
    return (first * (np.uint64(_WHOLE) - share) + second * share) >> np.uint64(8) & fields


@inline
def _sample(sprite: np.ndarray, u: float, v: float, word: int, fields: np.uint64) -> np.uint64:
    """A word between four texels."""
    row, column = np.uint32(v), np.uint32(u)
    next_row, next_column = np.uint32(row + 1), np.uint32(column + 1)
    right, down = np.uint64(int((u - column) * _WHOLE)), np.uint64(int((v - row) * _WHOLE))
    upper = _mix(sprite[row, column, word], sprite[row, next_column, word], right, fields)
    lower = _mix(sprite[next_row, column, word], sprite[next_row, next_column, word], right, fields)
    return _mix(upper, lower, down, fields)


@inline
def _field(word: np.uint64, shift: int) -> int:
    return int(np.uint16(word >> np.uint64(shift)))


@kernel
def stamp(canvas: np.ndarray, sprite: np.ndarray, x: float, y: float, angle: float, texels_per_px: float) -> None:
    """Lay a `packed` sprite with its middle at pixel (x, y) over premultiplied BGRA bytes."""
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
            colour = _sample(sprite, u, v, 0, _BYTES)
            alpha = _field(colour, 48)
            if not alpha:
                continue

            normal = _sample(sprite, u, v, 1, _SLOPES)
            normal_x, normal_y = _field(normal, 0) * (1 / _LEVEL) - 1, _field(normal, 32) * (1 / _LEVEL) - 1
            light = 1.0 + _SHADING * (normal_x * sun_x + normal_y * sun_y)
            off_x, off_y = normal_x - _GLINT_SLOPE * sun_x, normal_y - _GLINT_SLOPE * sun_y
            glint = most(1 - _GLINT_TIGHTNESS * (off_x * off_x + off_y * off_y), 0.0)
            glint *= glint * alpha * (_GLINT_BRIGHTNESS / 255)

            behind = _WHOLE - alpha - alpha // 128  # the share of what is there that shows through
            for channel in range(3):
                lit = min(int(_field(colour, 16 * channel) * light + glint), alpha)
                canvas[row, column, channel] = min(lit + canvas[row, column, channel] * behind // _WHOLE, 255)
            canvas[row, column, 3] = min(alpha + (canvas[row, column, 3] * behind + _WHOLE - 1) // _WHOLE, 255)
