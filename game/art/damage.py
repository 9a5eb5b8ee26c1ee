"""Crumples a car's sprite. At racing size only a changed outline and large patches can be seen, so it makes those."""

import numpy as np

from game.art.stamp import ALPHA, NORMAL_X, NORMAL_Y

LEVELS = (0.08, 0.35, 0.7)
"""The damage at which each level begins."""

# The level that it appears at, its place on a sprite that runs from -1 to 1 both ways, and its reach in each.
_DENTS = (
    (1, 0.86, -0.58, 0.24, 0.5),
    (1, -0.2, 0.76, 0.3, 0.26),
    (2, -0.88, 0.5, 0.26, 0.6),
    (2, 0.2, -0.78, 0.34, 0.3),
    (3, 0.9, 0.35, 0.36, 0.8),
    (3, -0.66, -0.72, 0.26, 0.42),
)
_BARE_METAL, _BURNT = (176, 178, 184), (26, 24, 26)


class Crumple:
    """One level of damage, for any sprite of this height and width."""

    def __init__(self, shape: tuple[int, ...], level: int) -> None:
        rows, columns = np.indices(shape)
        x, y = columns * 2 / (shape[1] - 1) - 1, rows * 2 / (shape[0] - 1) - 1
        folds = np.abs((4.3 * x + 1.6 * y + 0.3 * np.sin(7 * y + 5 * x)) % 1 - 0.5) * 4 - 1
        depth = np.zeros(shape)
        for first, across, down, length, width in _DENTS:
            if level >= first:
                depth = np.maximum(depth, 1 - np.hypot((x - across) / length, (y - down) / width))
        crushed = 1 + (0.1 + 0.035 * level) * depth * (1 + 0.5 * folds)
        self._source = tuple(
            np.clip(np.rint((along * crushed + 1) / 2 * (size - 1)), 0, size - 1).astype(int)
            for along, size in zip((y, x), shape, strict=True)
        )
        self._bend = np.sign(folds) * np.minimum(1.6 * depth, 0.55)
        bare = np.clip((depth + 0.14 * folds - 0.26) * 9, 0, 0.9)
        torn = np.clip((depth - 0.2 * folds - 0.5) * 9, 0, 0.9) + np.clip(depth * 8, 0, 1) * (folds < -0.6) * 0.55
        if level == len(LEVELS):
            torn += np.clip(1.5 - np.hypot((x - 0.55) / 0.17, (y - 0.08) / 0.34) + 0.2 * folds, 0, 0.88)
        self._layers = (bare[..., None], _BARE_METAL), (np.minimum(torn, 0.92)[..., None], _BURNT)

    def applied(self, sprite: np.ndarray) -> np.ndarray:
        bent = sprite[self._source]
        for cover, colour in self._layers:
            bent[..., :ALPHA] += (bent[..., ALPHA, None] * colour - bent[..., :ALPHA]) * cover
        bent[..., NORMAL_X] += self._bend
        bent[..., NORMAL_Y] -= 0.5 * self._bend
        return bent
