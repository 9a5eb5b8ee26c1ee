"""Seamless noise, and the fine grain of each kind of ground."""

from enum import IntEnum
from functools import cache, lru_cache

import numpy as np
from scipy import fft

from game.art.light import SUN_X, SUN_Y

SIZE = 512
"""The side of every texture, in samples."""
WRAP = SIZE - 1
"""The mask that wraps an index round a texture."""
_SLAB_M = 2.8
_PAVING_STONE_M = 2
_RIPPLE_M = 1.3


class Grain(IntEnum):
    ASPHALT = 0
    TURF = 1
    SOIL = 2
    PEBBLES = 3
    SLABS = 4
    RIPPLES = 5
    PAVING = 6
    WAVES = 7
    ROUGH = 8  # frays edges
    MOTTLE = 9  # mixes a material's two colours


@cache
def _white_spectrum() -> np.ndarray:
    return fft.rfft2(np.random.default_rng(7).standard_normal((SIZE, SIZE), np.float32))


def _blur(frequencies: np.ndarray, size_px: float) -> np.ndarray:
    """The share of each frequency that a Gaussian blur lets through."""
    return np.exp(-np.minimum((size_px * 2.2 * frequencies) ** 2, 20))


def noise(seed: int, *octaves: tuple[float, float]) -> np.ndarray:
    """A square that tiles, with deviation 1. Each octave is a feature size in pixels and a weight."""
    down = fft.fftfreq(SIZE).astype(np.float32)[:, None]
    across = fft.rfftfreq(SIZE).astype(np.float32)
    gain = np.zeros((SIZE, len(across)), np.float32)
    for size_px, weight in octaves:
        size_px = max(size_px, 0.5)
        gain += weight * size_px * _blur(down, size_px) * _blur(across, size_px)
    gain[0, 0] = 0  # so that its mean is zero
    # One spectrum serves every seed, shifted, which is much quicker than drawing another.
    field = fft.irfft2(np.roll(_white_spectrum(), (seed * 37, seed * 53), (0, 1)) * gain)
    return field / field.std()


@cache
def broad_noise() -> np.ndarray:
    """Three fields with one sample a metre, as [field, north, east]: tint, patches and hills."""
    return np.array(
        [
            noise(20, (30, 1), (9, 0.7), (3, 0.3)),
            noise(21, (26, 1), (7, 0.5), (2.5, 0.2)),
            noise(22, (34, 1), (12, 0.2)),
        ]
    )


@cache
def streaks() -> np.ndarray:
    """Noise that changes slowly from row to row and quickly along a row, for the marks that tyres drag out."""
    tint, _, _ = broad_noise()
    return np.ascontiguousarray(tint - np.roll(tint, 3, 1)) * np.float32(1.6)


def _embossed(height: np.ndarray) -> np.ndarray:
    """The light on a relief, with deviation 1."""
    east = np.roll(height, -1, 1) - np.roll(height, 1, 1)
    north = np.roll(height, 1, 0) - np.roll(height, -1, 0)
    lit = -(east * SUN_X + north * SUN_Y)
    return lit / lit.std()


def _slabs(px_per_m: float, warp: np.ndarray, swell: np.ndarray) -> np.ndarray:
    """Cracked plates of rock: the cells round jittered points, each with its own tone."""
    count = max(round(SIZE / (_SLAB_M * px_per_m)), 2)
    rng = np.random.default_rng(3)
    spot_x, spot_y, tones = rng.random((3, count * count), np.float32)
    steps = np.arange(SIZE, dtype=np.float32) * (count / SIZE)
    x = steps + 0.06 * warp + 0.12 * swell
    y = steps[:, None] + 0.06 * warp.T + 0.12 * swell.T
    column, row = np.floor(x - 0.5), np.floor(y - 0.5)
    nearest = np.full_like(x, 9)
    second_nearest = np.full_like(x, 9)
    tone = np.zeros_like(x)
    for i in (column, column + 1):
        for j in (row, row + 1):
            cell = j.astype(np.int32) % count * count + i.astype(np.int32) % count
            distance = np.sqrt((i + 0.15 + 0.7 * spot_x[cell] - x) ** 2 + (j + 0.15 + 0.7 * spot_y[cell] - y) ** 2)
            tone = np.where(distance < nearest, tones[cell], tone)
            second_nearest = np.minimum(second_nearest, np.maximum(nearest, distance))
            nearest = np.minimum(nearest, distance)
    # A crack runs where two points are equally near, except where it has closed.
    closed = np.maximum(0.5 * swell + 0.1, 0)
    plate = np.minimum((second_nearest - nearest) / 0.12 + closed, 1)
    return 1.8 * (tone - 0.5) + 1.6 * (plate - 0.85) + 0.5 * _embossed(plate + tone)


def _ripples(px_per_m: float, mottle: np.ndarray, swell: np.ndarray) -> np.ndarray:
    """Slanting waves that `swell` bends and `mottle` fades."""
    steps = np.arange(SIZE, dtype=np.float32) * (2 * np.pi / SIZE)
    waves = round(SIZE / max(_RIPPLE_M * px_per_m, 6))
    phase = steps * round(waves * 0.5) + steps[:, None] * round(waves * 0.85) + 2.4 * swell
    return np.sin(phase + 0.5 * np.sin(phase)) * np.clip(0.7 + 0.45 * mottle.T, 0, 1.4)


def _paving(px_per_m: float, fine: np.ndarray) -> np.ndarray:
    """Square stones, each with its own tone, between dark joints."""
    stone_px = 2 ** max(round(np.log2(_PAVING_STONE_M * px_per_m)), 2)  # a power of two, so that the texture tiles
    stone, within_stone = np.divmod(np.arange(SIZE), stone_px)
    tones = fine[np.ix_(stone * 4 % SIZE, stone * 4 % SIZE)]
    joint = within_stone == 0
    return 0.5 * tones + 0.35 * fine - np.where(joint | joint[:, None], 1.8, 0.0)


@lru_cache(maxsize=2)
def grains(px_per_m: float, has_slabs: bool) -> np.ndarray:
    """Every `Grain` at one zoom, as [grain, row, column]. Slabs are costly, and left flat unless `has_slabs`."""
    fine = noise(1, (0.07 * px_per_m, 1))
    small = noise(2, (0.2 * px_per_m, 1))
    rough = noise(3, (0.55 * px_per_m, 1), (0.2 * px_per_m, 0.6))
    mottle = noise(4, (2.2 * px_per_m, 1), (0.7 * px_per_m, 0.55))
    swell = noise(5, (2.6 * px_per_m, 1))
    ripples = _ripples(px_per_m, mottle, swell)
    stones = _embossed(np.maximum(rough.T - 1.7, 0))
    pebbles = np.tanh(2.5 * noise(6, (0.13 * px_per_m, 1)) - 1)

    result = np.zeros((len(Grain), SIZE, SIZE), np.float32)
    result[Grain.ASPHALT] = 0.85 * fine + 0.25 * small
    result[Grain.TURF] = 0.5 * fine + 0.45 * small + 0.45 * _embossed(rough)
    result[Grain.SOIL] = 0.5 * fine + 0.3 * rough + 0.6 * stones
    result[Grain.PEBBLES] = 0.7 * _embossed(pebbles) + 0.75 * pebbles + 0.2 + 0.3 * fine + 0.3 * stones
    result[Grain.RIPPLES] = ripples + 0.65 * fine
    result[Grain.WAVES] = 0.6 * ripples + 1.6 * np.maximum(rough * ripples - 1.1, 0)
    result[Grain.PAVING] = _paving(px_per_m, fine)
    if has_slabs:
        result[Grain.SLABS] = _slabs(px_per_m, mottle, swell) + 0.25 * fine + 0.3 * stones + 0.15 * _embossed(rough)
    result[Grain.ROUGH] = rough
    result[Grain.MOTTLE] = mottle
    return result
