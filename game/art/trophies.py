"""Trophies and stars, painted large and scaled down."""

import math
from functools import lru_cache

import numpy as np
import pygame
from scipy.interpolate import PchipInterpolator

from game.liveries import Rgb

METALS: tuple[Rgb, ...] = ((255, 200, 40), (208, 216, 228), (214, 140, 84))
"""Gold, silver and bronze."""
_PLINTH: Rgb = (58, 62, 74)
_OVERSAMPLING = 3
_PLINTH_FROM = 0.86
_WIDTH = 0.86
"""Lengths are shares of a trophy's height, from its top."""

# Each design is its radius at some heights, and the centre, width and height of its handles, if it has any.
# fmt: off
_DESIGNS = (
    (((0.2, 0.21), (0.34, 0.2), (0.52, 0.1), (0.6, 0.03), (0.74, 0.035), (0.86, 0.14)), (0.22, 0.36, 0.11, 0.11)),
    (((0.26, 0.36), (0.36, 0.31), (0.5, 0.09), (0.58, 0.05), (0.76, 0.06), (0.86, 0.16)), None),
    (((0.06, 0.17), (0.22, 0.11), (0.5, 0.06), (0.62, 0.025), (0.68, 0.06), (0.75, 0.03), (0.86, 0.14)), None),
    (((0.1, 0.15), (0.19, 0.09), (0.38, 0.21), (0.6, 0.1), (0.7, 0.04), (0.86, 0.15)), (0.19, 0.29, 0.12, 0.13)),
    (((0.02, 0.005), (0.1, 0.13), (0.19, 0.165), (0.28, 0.13), (0.36, 0.03), (0.6, 0.05), (0.86, 0.15)), None),
    (((0.0, 0.005), (0.035, 0.04), (0.075, 0.015), (0.16, 0.2), (0.19, 0.24), (0.4, 0.2), (0.56, 0.06), (0.63, 0.03),
      (0.69, 0.075), (0.76, 0.04), (0.86, 0.17)), (0.25, 0.33, 0.15, 0.15)),
)
# How bright polished metal is, from its left edge to its right.
_ACROSS = (-1.0, -0.8, -0.52, -0.4, -0.25, 0.1, 0.5, 0.8, 1.0)
_SHINE = (0.5, 0.85, 1.15, 1.6, 1.02, 0.85, 0.55, 0.8, 0.42)
# fmt: on
_HANDLE_THICKNESS = 0.2  # as a share of its radius


@lru_cache(maxsize=32)
def trophy(design: int, colour: Rgb, height_px: int, polished: bool) -> pygame.Surface:
    """Designs count round. One that is not `polished` is a flat shape, for a place that is still empty."""
    profile, handles = _DESIGNS[design % len(_DESIGNS)]
    rows = _OVERSAMPLING * max(height_px, 2)
    x, y = np.meshgrid(
        np.linspace(-_WIDTH / 2, _WIDTH / 2, round(_WIDTH * rows)), np.linspace(0, 1, rows), indexing="ij"
    )
    curve = PchipInterpolator(*np.transpose(profile), extrapolate=False)
    in_plinth = y >= _PLINTH_FROM
    radius = np.where(in_plinth, np.where(y > 0.975, 0.23, 0.2), np.nan_to_num(curve(y)))
    solid = np.abs(x) < radius
    faces_up = np.tanh(np.nan_to_num(curve(y, 1)))
    light = np.interp(x / np.maximum(radius, 1e-6), _ACROSS, _SHINE) * (1 + 0.25 * faces_up)
    light *= np.where(y < profile[0][0] + 0.018, 1.25, 1)  # the rim
    if handles:
        middle_x, middle_y, across, down = handles
        ring = (np.hypot((np.abs(x) - middle_x) / across, (y - middle_y) / down) - 1) / _HANDLE_THICKNESS * 2
        is_handle = (np.abs(ring) < 1) & ~solid
        light = np.where(is_handle, 0.5 + 0.5 * (1 - ring**2) - 0.4 * x, light)
        solid |= is_handle
    is_plate = (np.abs(x) < 0.11) & (np.abs(y - 0.918) < 0.026)
    paint = np.where((in_plinth & ~is_plate)[..., None], _PLINTH, colour)
    shaded = paint * np.minimum(light, 1)[..., None] + (255 - paint) * (light - 1).clip(0, 1)[..., None]
    large = pygame.Surface(x.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(large)[:] = shaded.clip(0, 255) if polished else colour
    pygame.surfarray.pixels_alpha(large)[:] = 255 * solid
    return pygame.transform.smoothscale_by(large, 1 / _OVERSAMPLING)


@lru_cache(maxsize=16)
def star(colour: Rgb, size_px: int, solid: bool) -> pygame.Surface:
    """An outline until it is `solid`."""
    side = 4 * max(size_px, 1)
    large = pygame.Surface((side, side), pygame.SRCALPHA)
    large.fill((*colour, 0))
    turns = [(i * math.tau / 10, 0.23 if i % 2 else 0.52) for i in range(10)]
    for scale, alpha in ((1, 255), (0 if solid else 0.62, 0)):
        points = [(side * (0.5 + scale * r * math.sin(a)), side * (0.54 - scale * r * math.cos(a))) for a, r in turns]
        if scale:
            pygame.draw.polygon(large, (*colour, alpha), points)
    return pygame.transform.smoothscale_by(large, 1 / 4)
