"""A circuit as someone measured it, before any repair."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from assets.files import InputError
from tracks.layout import MAX_NAME, MAX_POINTS

X, Y, RIGHT, LEFT, HEIGHT = range(5)

DEGREES_ACROSS = 0.5
"""No circuit in metres is this small, and none in degrees is larger."""
_EQUATOR_M = 6_378_137.0  # WGS 84
_ECCENTRICITY_SQUARED = 0.00669438


class WidthError(InputError):
    """A refusal that advises `--width`. The advice is tried before it is given."""


class SizeError(InputError):
    """A refusal that another scale might mend. It names only the cause; a scale is advised once it has been tried."""

    def __init__(self, cause: str, factor: float = 1.0) -> None:
        super().__init__(cause)
        self.factor = factor  # the least change of size that could help


class TooWideError(SizeError, WidthError):
    """Either the widths alone are wrong, or the unit of the whole file is."""


class Loop(NamedTuple):
    """A circuit that a map may be meant as."""

    pick: str  # for `Options.pick`
    name: str  # may be empty
    length_m: float
    outline: np.ndarray  # [point, (x, y)] in metres east and north, from an origin that all loops of a file share


@dataclass
class Survey:
    rows: np.ndarray  # [point, (X, Y, RIGHT, LEFT, HEIGHT)] in metres; NaN where a value was not given
    name: str = ""
    geographic: bool = False  # X and Y came from longitude and latitude, so the scale is known
    notes: list[str] = field(default_factory=list)
    banking_deg: np.ndarray | None = None  # at each point; positive is higher on the driver's left
    loops: tuple[Loop, ...] = ()  # of a map that has several, starting with the one that was taken

    def has(self, column: int) -> bool:
        return not np.isnan(self.rows[:, column]).any()


def blank_rows(count: int) -> np.ndarray:
    return np.full((count, 5), np.nan)


def path_of(rows: np.ndarray) -> np.ndarray:
    """The positions as complex numbers."""
    return rows[:, X] + 1j * rows[:, Y]


def distances_along(path: np.ndarray) -> np.ndarray:
    """How far each point is from the first, along the path."""
    return np.append(0.0, np.cumsum(np.abs(np.diff(path))))


def bends_of(path: np.ndarray) -> np.ndarray:
    """The angle turned at each point but the first and last, positive to the left."""
    hops = np.diff(path)
    return np.angle(hops[1:] * hops[:-1].conj())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Text from a file, fit to be a name."""
    return "".join(filter(str.isprintable, text))[:MAX_NAME].strip()


def check_count(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"it has more than the limit of {MAX_POINTS:,} points: thin it, or keep one lap")


def at_null_island(rows: np.ndarray) -> np.ndarray:
    """Which rows in degrees are the 0, 0 that a receiver writes while it has no fix."""
    distance = np.hypot(rows[:, X], rows[:, Y])
    is_elsewhere = (distance > DEGREES_ACROSS).any()
    return (distance == 0) & is_elsewhere


def from_degrees(rows: np.ndarray) -> np.ndarray:
    """The same rows with longitude and latitude turned into metres east and north of their middle."""
    for column, name, limit in ((X, "longitude", 360), (Y, "latitude", 90)):
        wrong = np.flatnonzero(~(np.abs(rows[:, column]) <= limit))
        if len(wrong):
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


def moved_in_degrees(row: np.ndarray, offsets_m: np.ndarray) -> np.ndarray:
    """A copy of a row in degrees for each short step from it, given as metres east + 1j * metres north."""
    rows = np.tile(row, (len(offsets_m), 1))
    rows[:, X] += np.degrees(offsets_m.real / _EQUATOR_M / np.cos(np.radians(row[Y])))
    rows[:, Y] += np.degrees(offsets_m.imag / _EQUATOR_M)
    return rows


def from_degrees_together(parts: list[np.ndarray]) -> list[np.ndarray]:
    """Several sets of rows in metres from one origin."""
    return np.split(from_degrees(np.vstack(parts)), np.cumsum([len(part) for part in parts[:-1]], dtype=int))
