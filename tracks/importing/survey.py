"""A circuit as someone measured it, before any repair."""

from dataclasses import dataclass, field

import numpy as np

from assets.files import InputError
from tracks.layout import MAX_POINTS

X, Y, RIGHT, LEFT, HEIGHT = range(5)

_EQUATOR_M, _ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669438  # WGS 84


@dataclass
class Survey:
    rows: np.ndarray  # [point, (X, Y, RIGHT, LEFT, HEIGHT)] in metres; NaN in a column that was not given
    name: str = ""
    geographic: bool = False  # X and Y came from longitude and latitude, so the scale is known
    notes: list[str] = field(default_factory=list)

    def has(self, column: int) -> bool:
        return not np.isnan(self.rows[:, column]).any()


def path_of(rows: np.ndarray) -> np.ndarray:
    """The positions as complex numbers."""
    return rows[:, X] + 1j * rows[:, Y]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_count(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"it has more than the limit of {MAX_POINTS:,} points: thin it, or keep one lap")


def from_degrees(rows: np.ndarray) -> np.ndarray:
    """The same rows with longitude and latitude turned into metres east and north of their middle."""
    for column, name, limit in ((X, "longitude", 360), (Y, "latitude", 90)):
        if len(wrong := np.flatnonzero(~(np.abs(rows[:, column]) <= limit))):
            raise InputError(
                f"point {wrong[0] + 1}: {rows[wrong[0], column]:g} is not a {name}; save the file in WGS 84 degrees"
            )
    east = (rows[:, X] - rows[len(rows) // 2, X] + 180) % 360 - 180  # a circuit may straddle the date line
    middle = np.median(rows[:, Y])
    squash = 1 - _ECCENTRICITY_SQUARED * np.sin(np.radians(middle)) ** 2
    metres = rows.copy()
    metres[:, X] = np.radians(east - np.median(east)) * _EQUATOR_M / squash**0.5 * np.cos(np.radians(middle))
    metres[:, Y] = np.radians(rows[:, Y] - middle) * _EQUATOR_M * (1 - _ECCENTRICITY_SQUARED) / squash**1.5
    return metres
