"""Crumples a car's sprite. At racing size only a changed outline and large patches can be seen, so it makes those."""

from typing import NamedTuple

import numpy as np

from game.art.stamp import ALPHA, NORMAL_X, NORMAL_Y

LEVELS = (0.08, 0.35, 0.7)
"""The damage at which each level begins."""

_BARE_METAL = (176, 178, 184)
_BURNT = (26, 24, 26)


class _Dent(NamedTuple):
    """An ellipse on a sprite that runs from -1 to 1 both ways."""

    from_level: int
    x: float
    y: float
    reach_x: float
    reach_y: float


_DENTS = (
    _Dent(1, 0.86, -0.58, 0.24, 0.5),
    _Dent(1, -0.2, 0.76, 0.3, 0.26),
    _Dent(2, -0.88, 0.5, 0.26, 0.6),
    _Dent(2, 0.2, -0.78, 0.34, 0.3),
    _Dent(3, 0.9, 0.35, 0.36, 0.8),
    _Dent(3, -0.66, -0.72, 0.26, 0.42),
)


def _dent_depth(x: np.ndarray, y: np.ndarray, level: int) -> np.ndarray:
    """1 in the middle of a dent, and 0 outside them all."""
    depth = np.zeros(x.shape)
    for dent in _DENTS:
        if level >= dent.from_level:
            depth = np.maximum(depth, 1 - np.hypot((x - dent.x) / dent.reach_x, (y - dent.y) / dent.reach_y))
    return depth


def _nearest_texel(place: np.ndarray, size: int) -> np.ndarray:
    """An index from a place between -1 and 1."""
    return np.clip(np.rint((place + 1) / 2 * (size - 1)), 0, size - 1).astype(int)


class Crumple:
    """One level of damage, for any sprite of this height and width."""

    def __init__(self, shape: tuple[int, ...], level: int) -> None:
        height, width = shape
        rows, columns = np.indices(shape)
        x, y = columns * 2 / (width - 1) - 1, rows * 2 / (height - 1) - 1
        folds = np.abs((4.3 * x + 1.6 * y + 0.3 * np.sin(7 * y + 5 * x)) % 1 - 0.5) * 4 - 1  # a zigzag from -1 to 1
        depth = _dent_depth(x, y, level)

        # In a dent each texel is read from further out, which pulls the outline in.
        stretch = 1 + (0.1 + 0.035 * level) * depth * (1 + 0.5 * folds)
        self._source = _nearest_texel(y * stretch, height), _nearest_texel(x * stretch, width)
        self._bend = np.sign(folds) * np.minimum(1.6 * depth, 0.55)  # added to the panels' normals

        bare = np.clip((depth + 0.14 * folds - 0.26) * 9, 0, 0.9)
        holes = np.clip((depth - 0.2 * folds - 0.5) * 9, 0, 0.9)
        creases = np.where(folds < -0.6, np.clip(depth * 8, 0, 1) * 0.55, 0)
        burnt = holes + creases
        if level == len(LEVELS):  # the engine has burnt through the bonnet
            burnt += np.clip(1.5 - np.hypot((x - 0.55) / 0.17, (y - 0.08) / 0.34) + 0.2 * folds, 0, 0.88)
        self._layers = (bare[..., None], _BARE_METAL), (np.minimum(burnt, 0.92)[..., None], _BURNT)

    def applied(self, sprite: np.ndarray) -> np.ndarray:
        bent = sprite[self._source]
        for cover, colour in self._layers:
            bent[..., :ALPHA] += (bent[..., ALPHA, None] * colour - bent[..., :ALPHA]) * cover
        bent[..., NORMAL_X] += self._bend
        bent[..., NORMAL_Y] -= 0.5 * self._bend
        return bent
