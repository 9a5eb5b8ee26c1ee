"""Draws ground tiles at any zoom. It is several times quicker than pygame's smooth scaling, and allocates nothing."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pygame

from game.art.baker import pixels_of, rgb_surface
from game.art.raster import span
from game.jobs import TILE_SCALER
from physics.compiling.jit import background_kernel, clamp, inline

_RED_AND_BLUE = 0xFF00FF
_GREEN = 0x00FF00
_WHOLE = 256
"""A share is a whole number up to this."""
_SHARED_ABOVE_PX = 1_500_000
"""A second thread takes some of the tiles of a larger surface."""


class _Scratch(NamedTuple):
    """A row of a tile on its way to a row of pixels."""

    line: np.ndarray  # two of the tile's rows, mixed
    line_pairs: np.ndarray  # the same memory: each texel together with the next, so that one load fetches both
    texels: np.ndarray  # for each pixel, the first texel of its pair
    shares: np.ndarray  # for each pixel, the share of the pair's second texel
    pairs: np.ndarray  # the pair itself
    halves: np.ndarray  # the same memory, as single texels


def _scratch(length: int) -> _Scratch:
    line, texels, shares = np.zeros((3, length + 1), np.uint32)
    line_pairs = np.ndarray(length, np.uint64, line, strides=line.strides)
    pairs = np.zeros(length, np.uint64)
    return _Scratch(line, line_pairs, texels, shares, pairs, pairs.view(np.uint32))


class Scaler:
    """Draws tiles at another size. Only one thread at a time may use it."""

    def __init__(self) -> None:
        self._scratches = _scratch(2), _scratch(2)  # one for each thread
        self._go_between = rgb_surface((0, 0))
        self.draw(rgb_surface((2, 2)), [(rgb_surface((2, 2)), 0.0, 0.0)], 2.0)  # loads the kernel

    def draw(self, surface: pygame.Surface, tiles: list[tuple[pygame.Surface, float, float]], side_px: float) -> None:
        """Each tile comes with the left and top of the square that it is to fill."""
        target = self._paintable(surface)
        longest = max([surface.width, *(tile.width for tile, _, _ in tiles)])
        if len(self._scratches[0].pairs) < longest:
            self._scratches = _scratch(longest), _scratch(longest)
        waiting = deque(
            (pixels_of(target), pixels_of(tile), float(left), float(top), float(side_px)) for tile, left, top in tiles
        )
        is_shared = min(surface.width * surface.height, len(tiles) * side_px**2) > _SHARED_ABOVE_PX
        helping = TILE_SCALER.submit(_scale_each, waiting, self._scratches[1]) if is_shared else None
        _scale_each(waiting, self._scratches[0])
        if helping and not helping.cancel():
            helping.result()
        if target is not surface:
            surface.blit(target)

    def resized(self, tile: pygame.Surface, side_px: int) -> pygame.Surface:
        copy = rgb_surface((side_px, side_px))
        self.draw(copy, [(tile, 0.0, 0.0)], side_px)
        return copy

    def _paintable(self, surface: pygame.Surface) -> pygame.Surface:
        """The surface itself, if its pixels lie as a tile's do."""
        if surface.get_masks() == self._go_between.get_masks() and surface.get_pitch() == 4 * surface.width:
            return surface
        if self._go_between.size != surface.size:
            self._go_between = rgb_surface(surface.size)
        return self._go_between


def _scale_each(waiting: deque[tuple[np.ndarray, np.ndarray, float, float, float]], scratch: _Scratch) -> None:
    """Scale tiles until `waiting` is empty.

    It must end empty, as a surface stays locked while an array of its pixels lives.
    """
    with suppress(IndexError):
        while True:
            _scale(*waiting.pop(), scratch)


@inline
def _mix(first: np.uint32, second: np.uint32, share: np.uint32) -> np.uint32:
    """Mix two packed pixels, with a `share` of the second.

    Each step is cut to 32 bits, so that loops vectorise well.
    """
    rest = np.uint32(_WHOLE - share)
    red_and_blue = np.uint32(np.uint32(first & _RED_AND_BLUE) * rest + np.uint32(second & _RED_AND_BLUE) * share)
    green = np.uint32(np.uint32(first & _GREEN) * rest + np.uint32(second & _GREEN) * share)
    return np.uint32(np.uint32(red_and_blue & _RED_AND_BLUE * _WHOLE | green & _GREEN * _WHOLE) >> 8)


@inline
def _texel_and_share(pixel: int, start_px: float, side_px: float, texels: int) -> tuple[int, np.uint32]:
    """The first of the two texels that a pixel lies between, and the share of the second."""
    place = clamp((pixel + 0.5 - start_px) * texels / side_px - 0.5, 0.0, texels - 1.0)
    texel = min(int(place), texels - 2)
    return texel, np.uint32((place - texel) * _WHOLE + 0.5)


@background_kernel
def _scale(pixels: np.ndarray, tile: np.ndarray, left: float, top: float, side_px: float, scratch: _Scratch) -> None:
    """Mix two of the tile's rows into a line, and then neighbours along that."""
    line, line_pairs, texels, shares, pairs, halves = scratch
    first_column = int(clamp(left + 0.5, 0.0, float(pixels.shape[1])))
    count = int(clamp(left + side_px + 0.5, 0.0, float(pixels.shape[1]))) - first_column
    if count <= 0:
        return
    first_texel, _ = _texel_and_share(first_column, left, side_px, len(tile))
    for i in range(count):
        texel, shares[i] = _texel_and_share(first_column + i, left, side_px, len(tile))
        texels[i] = texel - first_texel
    texel_count = int(texels[count - 1]) + 2

    for row in span(top, top + side_px, len(pixels)):
        tile_row, share = _texel_and_share(row, top, side_px, len(tile))
        upper, lower = tile[tile_row, first_texel:], tile[tile_row + 1, first_texel:]
        for i in range(texel_count):
            line[i] = _mix(upper[i], lower[i], share)
        for i in range(count):  # apart from the mixing, which these look-ups would keep from vectorising
            pairs[i] = line_pairs[texels[i]]
        painted = pixels[row, first_column:]
        for i in range(count):
            painted[i] = _mix(halves[2 * i], halves[2 * i + 1], shares[i])
