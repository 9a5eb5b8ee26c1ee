"""The arena's own art: fuel cans, guns, the base, glows and fireballs."""

import math
from functools import lru_cache
from random import Random

import numpy as np
import pygame

from game.arena.lot import BASE_M
from game.art.lettering import glyphs
from game.art.light import SUN_X, SUN_Y, shadow_offset
from game.widgets.palette import Colour

GUN_M = 3.0
"""The distance from the middle of a car to the end of its gun."""
GUN_ANGLES = 96
FIREBALL_FRAMES = 14
FIREBALL_M = 5.5
_HEAT_COLOURS = np.array([(46, 42, 42), (84, 62, 54), (214, 62, 22), (255, 160, 36), (255, 236, 150), (255, 255, 240)])
"""From soot to white heat."""
_SUPERSAMPLE = 4
"""Shapes are drawn this many times larger, and scaled down."""


def _grid(radius_px: float) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of each pixel of a square picture, from -1 to 1."""
    steps = np.linspace(-1, 1, max(round(2 * radius_px), 3))
    return steps[:, None], steps[None, :]


def _image(colour: Colour | np.ndarray, opacity: np.ndarray) -> pygame.Surface:
    image = pygame.Surface(opacity.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[:] = colour
    pygame.surfarray.pixels_alpha(image)[:] = 255 * opacity.clip(0, 1)
    return image


@lru_cache(maxsize=16)
def glow(radius_px: float, colour: Colour, opacity: float) -> pygame.Surface:
    return _image(colour, opacity * np.maximum(1 - np.hypot(*_grid(radius_px)), 0) ** 1.3)


@lru_cache(maxsize=2)
def fireball(px_per_m: float) -> list[pygame.Surface]:
    """Lobes that swell, and cool from white through orange to soot."""
    rng = Random(3)
    x, y = _grid(FIREBALL_M * px_per_m)
    lobes = [(rng.uniform(0.1, 0.55), math.tau * i / 4.5 + rng.random(), rng.uniform(0.28, 0.44)) for i in range(11)]
    heats = np.linspace(0, 1, len(_HEAT_COLOURS))
    frames = []
    for life in (np.arange(FIREBALL_FRAMES) + 1) / (FIREBALL_FRAMES + 1):
        grown = life**0.4
        density = np.zeros((x.size, y.size))
        for offset, angle, radius in lobes:
            squared = (x - grown * offset * math.cos(angle)) ** 2 + (y - grown * offset * math.sin(angle)) ** 2
            density += np.maximum(1 - squared / (grown * radius) ** 2, 0) ** 1.5
        heat = np.tanh(0.9 * density) * (1.3 - 1.5 * life)
        colour = np.stack([np.interp(heat, heats, channel) for channel in _HEAT_COLOURS.T], axis=-1)
        frames.append(_image(colour, np.tanh(2.5 * density) * (1 - life**2.5)))
    return frames


@lru_cache(maxsize=2)
def base(px_per_m: float) -> pygame.Surface:
    """A circle painted on the floor, which says whose it is."""
    radius_px = BASE_M * px_per_m
    x, y = _grid(radius_px)
    radius = np.hypot(x, y)

    def inside(edge: float) -> np.ndarray:
        return np.clip((edge - radius) * radius_px + 0.5, 0, 1)

    stripes = np.clip(np.sin(18 * np.arctan2(y, x) + 22 * radius) * radius_px / 20 + 0.5, 0, 1)[..., None]
    rim = stripes * (232, 186, 40) + (1 - stripes) * (44, 44, 48)
    middle = inside(0.88)[..., None]
    pad = _image(middle * (30, 32, 40) + (1 - middle) * rim, 0.92 * inside(0.99) - 0.5 * inside(0.88))
    for word, width, below in (("SCAVENGER", 1.45, -0.2), ("BASE", 1.0, 0.2)):  # in radii
        letters = pygame.transform.smoothscale_by(glyphs(word), width * radius_px / glyphs(word).width)
        letters.set_alpha(210)
        pad.blit(letters, letters.get_rect(center=(radius_px, radius_px * (1 + below))))
    return pad


@lru_cache(maxsize=GUN_ANGLES)
def gun(px_per_m: float, step: int) -> pygame.Surface:
    """A turret and its barrel, turned `step` of `GUN_ANGLES` from east."""
    x, y = (GUN_M + 0.2) * np.array(np.broadcast_arrays(*_grid((GUN_M + 0.2) * px_per_m)))
    angle = math.tau * step / GUN_ANGLES
    ahead_m = x * math.cos(angle) - y * math.sin(angle)
    aside_m = np.abs(x * math.sin(angle) + y * math.cos(angle))
    # How far outside each part a pixel is, in metres.
    turret = np.hypot(x, y) - 0.72
    barrel = np.maximum(np.abs(ahead_m - GUN_M / 2) - GUN_M / 2, aside_m - 0.27)
    muzzle = np.maximum(np.abs(ahead_m - GUN_M + 0.28) - 0.28, aside_m - 0.37)

    def cover(outside_m: np.ndarray) -> np.ndarray:
        return np.clip(0.5 - outside_m * px_per_m, 0, 1)

    dome = cover(turret + 0.16) * np.clip(0.45 + 0.7 * (SUN_X * x - SUN_Y * y), 0, 1)
    steel = np.maximum(dome, 0.9 * cover(barrel + 0.17) * cover(-turret))[..., None]
    return _image((20, 22, 28) + steel * (180, 184, 186), cover(np.minimum.reduce([turret, barrel, muzzle])))


@lru_cache(maxsize=4)
def can(px_per_m: float) -> pygame.Surface:
    """A red jerry can on its side, much larger than life, with its shadow."""
    unit = px_per_m * _SUPERSAMPLE
    side = max(round(3.2 * px_per_m), 2)
    large = pygame.Surface((side * _SUPERSAMPLE, side * _SUPERSAMPLE), pygame.SRCALPHA)

    def box(colour: tuple[int, ...], x: float, y: float, width: float, height: float, corner: float = 0.25) -> None:
        rect = pygame.FRect((1.6 + x) * unit, (1.6 + y) * unit, width * unit, height * unit)
        pygame.draw.rect(large, colour, rect, border_radius=round(corner * unit))

    dx, dy = shadow_offset(0.5)
    box((0, 0, 0, 80), dx - 0.85, -dy - 1.05, 1.7, 2.15)  # shadow
    box((250, 250, 244), -0.95, -1.15, 1.9, 2.3, 0.35)  # outline
    box((222, 36, 32), -0.8, -1.0, 1.6, 2.0)  # body
    box((250, 250, 244), -0.15, -0.8, 0.72, 0.22, 0.1)  # handle
    box((36, 36, 40), -0.85, -1.35, 0.55, 0.5, 0.1)  # cap
    for sign in (-1, 1):  # the cross that is pressed into its side
        ends = [((1.6 + 0.48 * sign * end) * unit, (1.85 + 0.5 * end) * unit) for end in (-1, 1)]
        pygame.draw.line(large, (140, 16, 20), ends[0], ends[1], max(round(0.22 * unit), 1))
    return pygame.transform.smoothscale(large, (side, side))
