"""Turns, lights and places a sprite to a fraction of a pixel, which a rotated blit cannot."""

import math
from typing import Any

import numpy as np

from game.art.light import SUN_X, SUN_Y
from game.art.raster import crossing, span
from physics.compiling.jit import inline, kernel, least, most

CHANNELS = 7
ALPHA, NORMAL_X, NORMAL_Y, GLOSS = range(3, CHANNELS)
"""A sprite is [row, column, channel]: red, green and blue to 255 times alpha, then these, to 1."""

# A packed texel is two words of several fields each. They have room to spare, so one product scales all of a word's.
_BYTES = np.uint64(0x00FF_00FF_00FF_00FF)  # blue, green, red and alpha
_SLOPES = np.uint64(0x0000_FFFF_0000_FFFF)  # the normal's x and y, each with `_LEVEL` added
_LEVEL = 0x7FFF
_WHOLE = 256  # a share of a texel is a whole number up to this
_PLACE_BITS = 16  # a place in a sprite is a whole number, with this many bits for the fraction of a texel

_SHADING = 0.5  # the light that a panel gains for each unit of its slope towards the sun
_GLINT_SLOPE = 0.42  # the slope towards the sun at which a panel mirrors it
_GLINT_TIGHTNESS = 7
_GLINT_BRIGHTNESS = 78  # in colour levels, from 0 to 255


def packed(sprite: np.ndarray) -> np.ndarray:
    """A sprite in the form that `stamp` reads: [row, column, colour and normal].

    A texel with no gloss gets a level normal, so that the sun does not shade it.
    """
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
def _sample(sprite: np.ndarray, u: int, v: int, word: int, fields: np.uint64) -> np.uint64:
    """A word between four texels."""
    row, column = np.uint32(v >> _PLACE_BITS), np.uint32(u >> _PLACE_BITS)
    next_row, next_column = np.uint32(row + 1), np.uint32(column + 1)
    right, down = np.uint64((u * _WHOLE >> _PLACE_BITS) % _WHOLE), np.uint64((v * _WHOLE >> _PLACE_BITS) % _WHOLE)
    upper = _mix(sprite[row, column, word], sprite[row, next_column, word], right, fields)
    lower = _mix(sprite[next_row, column, word], sprite[next_row, next_column, word], right, fields)
    return _mix(upper, lower, down, fields)


@inline
def _field(word: np.uint64, shift: int) -> Any:
    """One field of a word as a 32-bit float. A vector instruction takes twice as many of those as of 64-bit floats."""
    return np.float32(np.int32(word >> np.uint64(shift) & np.uint64(0xFFFF)))


@inline
def _lit_over(behind: np.uint32, colour: np.uint64, normal: np.uint64, sun_x: Any, sun_y: Any) -> np.uint32:
    """A texel, lit and laid over a pixel. It has no branch and only 32-bit floats, so that a row of them vectorises."""
    one: Any = np.float32(1)
    alpha = _field(colour, 48)
    normal_x = _field(normal, 0) * np.float32(1 / _LEVEL) - one
    normal_y = _field(normal, 32) * np.float32(1 / _LEVEL) - one
    light = one + np.float32(_SHADING) * (normal_x * sun_x + normal_y * sun_y)
    off_x, off_y = normal_x - np.float32(_GLINT_SLOPE) * sun_x, normal_y - np.float32(_GLINT_SLOPE) * sun_y
    glint = most(one - np.float32(_GLINT_TIGHTNESS) * (off_x * off_x + off_y * off_y), one - one)
    glint *= glint * alpha * np.float32(_GLINT_BRIGHTNESS / 255)

    showing = one - alpha * np.float32(1 / 255)  # the share of what is behind that shows through
    pixel = np.uint32(0)
    for channel in range(4):
        lit = alpha if channel == ALPHA else least(_field(colour, 16 * channel) * light + glint, alpha)
        value = lit + np.float32(np.int32(behind >> 8 * channel & 255)) * showing + np.float32(0.5)
        pixel = np.uint32(pixel | np.uint32(np.int32(value)) << 8 * channel)
    return pixel


def stamp(canvas: np.ndarray, sprite: np.ndarray, x: float, y: float, angle: float, texels_per_px: float) -> None:
    """Lay a `packed` sprite with its middle at pixel (x, y) over premultiplied BGRA bytes."""
    rows, columns, _ = canvas.shape
    pixels = canvas.view(np.uint32).reshape(rows, columns)
    _stamp(pixels, sprite, x, y, angle, texels_per_px, np.empty((2, columns), np.uint64))


@kernel
def _stamp(
    pixels: np.ndarray, sprite: np.ndarray, x: float, y: float, angle: float, texels_per_px: float, scratch: np.ndarray
) -> None:
    """Each row is first sampled into `scratch` and then lit, since the look-ups would keep the lighting slow."""
    colours, normals = scratch[0], scratch[1]
    cos, sin = math.cos(angle), math.sin(angle)
    rows, columns = sprite.shape[0], sprite.shape[1]
    half_length, half_width = columns / (2 * texels_per_px), rows / (2 * texels_per_px)
    half_height = abs(sin) * half_length + abs(cos) * half_width
    sun_x, sun_y = np.float32(SUN_X * cos + SUN_Y * sin), np.float32(SUN_Y * cos - SUN_X * sin)  # in the sprite's axes
    texel = 1 << _PLACE_BITS
    u_step, v_step = int(texels_per_px * cos * texel), int(texels_per_px * sin * texel)
    for row in span(y - half_height, y + half_height, pixels.shape[0]):
        west, east = crossing(y - row - 0.5, cos, sin, half_length, half_width)
        covered = span(x + west, x + east, pixels.shape[1])
        dx, dy = (covered.start + 0.5 - x) * texels_per_px, (row + 0.5 - y) * texels_per_px
        u = int((dx * cos - dy * sin + (columns - 1) / 2) * texel)  # the pixel's place in the sprite
        v = int((dx * sin + dy * cos + (rows - 1) / 2) * texel)
        for i in range(len(covered)):
            if 0 <= u < (columns - 1) * texel and 0 <= v < (rows - 1) * texel:
                colours[i] = _sample(sprite, u, v, 0, _BYTES)
                normals[i] = _sample(sprite, u, v, 1, _SLOPES)
            else:
                colours[i] = normals[i] = 0
            u += u_step
            v += v_step
        painted = pixels[row, covered.start :]
        for i in range(len(covered)):
            painted[i] = _lit_over(painted[i], colours[i], normals[i], sun_x, sun_y)
