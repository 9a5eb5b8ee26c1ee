"""Dust that lies on the road, drawn as drifts of sand or of snow that the wind has laid."""

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
import pygame
from scipy.ndimage import map_coordinates

from game.art.particles import WIND_MS
from game.art.textures import noise
from game.art.view import View
from game.liveries import Rgb
from tracks.surfaces import Surface

DEPTHS = 4
OUTLINES = 4
PICTURES = DEPTHS * OUTLINES
"""Pictures are numbered from the thinnest drift, with every outline of one depth before those of the next."""
LONGEST_M = 13.0
_SHORTEST_M = 10.0
_WIDTH_SHARE = 0.55  # a drift's width, as a share of its length
_DRAWN_PX_PER_M = 22
_ZOOM_STEP = 1.03
_RIPPLE_M = 0.42
_SAND = (216, 188, 138)
_POWDER = (250, 252, 255)
_COLOURS = {Surface.SNOW: _POWDER, Surface.ICE: _POWDER, Surface.SAND: (240, 218, 172)}


def draw_drifts(surface: pygame.Surface, view: View, drifts: Iterable[Sequence[float]]) -> None:
    """Each drift is an x, a y, a number below `PICTURES`, and the `Surface` that it lies on."""
    left, top = view.origin
    zoom = view.px_per_m
    zoom_steps = math.log(zoom / _DRAWN_PX_PER_M, _ZOOM_STEP)
    blits = []
    for x, y, picture, lying_on in drifts:
        lead = picture / PICTURES  # pictures step to a new size at different zooms, so that no frame scales them all
        colour = _COLOURS.get(Surface(int(lying_on)), _SAND)
        sprite = _sprite(int(picture), colour, round(zoom_steps + lead) - lead)
        blits.append((sprite, (left + x * zoom - sprite.width / 2, top - y * zoom - sprite.height / 2)))
    surface.fblits(blits)


def paint_drifts() -> None:
    """Paint them all now, which no frame should wait for."""
    for picture in range(PICTURES):
        _drift(*divmod(picture, OUTLINES))


@lru_cache(maxsize=3 * PICTURES)
def _sprite(picture: int, colour: Rgb, zoom_steps: float) -> pygame.Surface:
    drift = _coloured(picture, colour)
    return pygame.transform.smoothscale(drift, [max(round(side * _ZOOM_STEP**zoom_steps), 1) for side in drift.size])


@cache
def _coloured(picture: int, colour: Rgb) -> pygame.Surface:
    drift = _drift(*divmod(picture, OUTLINES)).copy()
    drift.fill(colour, special_flags=pygame.BLEND_RGB_MULT)
    return drift


@cache
def _noises() -> tuple[np.ndarray, np.ndarray]:
    """Grains, and waves a few metres long."""
    return noise(30, (1, 1)), noise(31, (26, 1), (9, 0.5))


@cache
def _drift(step: int, outline: int) -> pygame.Surface:
    """A white drift: a thin veil, and grainy patches that the wind has drawn out. The constants were set by eye."""
    share = step / (DEPTHS - 1)
    length_m = _SHORTEST_M + (LONGEST_M - _SHORTEST_M) * share
    side = round(length_m * _DRAWN_PX_PER_M)
    across_px, down_px = np.ogrid[:side, :side]
    downwind = cmath.rect(1, math.atan2(WIND_MS[1], WIND_MS[0]))
    place_m = ((across_px - side / 2) - 1j * (down_px - side / 2)) / _DRAWN_PX_PER_M / downwind
    grains, waves = (np.roll(each, (131 * outline, 97 * step), axis=(0, 1)) for each in _noises())
    snaking_m = place_m.imag + 0.22 * np.sin(0.9 * place_m.real + 0.8 * place_m.imag + outline)
    streaks = map_coordinates(waves, [13 * place_m.real, 30 * snaking_m], order=1, mode="grid-wrap")
    grains, waves = grains[:side, :side], waves[:side, :side]

    along = 2 * place_m.real / length_m  # -1 at the windward end, and 1 at the other
    aside = 2 * place_m.imag / (length_m * _WIDTH_SHARE)
    body = np.maximum(1 - along**2 - aside**2, 0)
    veil = body * (0.05 + 0.2 * share) * (1 + 0.35 * grains)
    depth = np.clip(0.3 * streaks + 1.3 * body - 1.3 + 0.7 * share + 0.17 * grains, 0, 1) * np.minimum(4 * body, 1)
    ripples = np.sin((place_m.real + 0.2 * waves) * math.tau / _RIPPLE_M) * depth

    image = pygame.Surface((side, side), pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[:] = np.clip(244 + 11 * ripples + 3 * grains, 0, 255)[..., None]
    pygame.surfarray.pixels_alpha(image)[:] = 255 * np.clip(veil + 0.4 * depth, 0, 0.85)
    return image.subsurface(image.get_bounding_rect(4)).copy()
