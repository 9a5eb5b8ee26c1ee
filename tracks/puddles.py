"""Where water lies on a road in steady rain.

A map of water is [row, column]. Its rows cross the road at even steps from the start line, and its columns run from the
road's right edge to its left. Depths are shares of a puddle's.
"""

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d, map_coordinates

from tracks.centreline import beside
from tracks.ground import GroundMap, cells_at

ROW_M = 2.0
COLUMNS = 17
FILM = 0.44
"""The depth of the water between the puddles."""

_PUDDLE_M = (5.0, 1.3)  # how far the unevenness of the road is blurred, along it and across
_PUDDLE_FROM, _PUDDLE_FULL = 1.25, 1.75  # of the low ground's score, which is in standard deviations of that unevenness
_DIP_SPAN_M, _FULL_DIP_M, _DIP_SCORE = 20.0, 0.35, 0.9  # a dip is road that is lower than the stretch around it
_APEX_RADIUS_M, _APEX_SCORE = 130.0, 3.6  # water is trapped against the inside edge of a corner


def map_puddles(line: np.ndarray, ground: GroundMap, seed: int) -> np.ndarray:
    rows = round(len(line) / ROW_M)
    road = line[np.arange(rows) * len(line) // rows]
    across = np.linspace(-1, 1, COLUMNS)
    points = beside(road[:, None], road["half_width_m"][:, None] * across)
    heights_m = cells_at(ground, points[..., 0], points[..., 1])["height_m"]
    around_m = gaussian_filter1d(heights_m.mean(axis=1), _DIP_SPAN_M / ROW_M, mode="wrap")

    column_m = 2 * road["half_width_m"].mean() / (COLUMNS - 1)
    blur = _PUDDLE_M[0] / ROW_M, _PUDDLE_M[1] / column_m
    unevenness = gaussian_filter(np.random.default_rng(seed).normal(size=heights_m.shape), blur, mode="wrap")
    bend = np.tanh(_APEX_RADIUS_M * gaussian_filter1d(road["curvature"], 2, mode="wrap"))
    score = unevenness / unevenness.std()
    score += _DIP_SCORE * np.tanh((around_m[:, None] - heights_m) / _FULL_DIP_M)
    score += _APEX_SCORE * np.maximum(bend[:, None] * across, 0) ** 4
    return np.interp(score, (_PUDDLE_FROM, _PUDDLE_FULL), (FILM, 1)).astype(np.float32)


def depths_along(depths: np.ndarray, line: np.ndarray, offsets_m: np.ndarray) -> np.ndarray:
    """The depth at an offset from each sample of the centre line."""
    rows = np.arange(len(line)) * len(depths) / len(line)
    columns = ((offsets_m / line["half_width_m"]).clip(-1, 1) + 1) * (COLUMNS - 1) / 2
    return map_coordinates(depths, [rows, columns], order=1, mode="grid-wrap")


def no_water() -> np.ndarray:
    """The map of a road that stays dry."""
    return np.zeros((0, COLUMNS), np.float32)
