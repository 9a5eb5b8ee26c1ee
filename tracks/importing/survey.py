"""A circuit as someone measured it, before any repair."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from assets.files import InputError
from tracks.layout import MAX_POINTS
from tracks.rings import distances_along

X, Y, RIGHT, LEFT, HEIGHT, BANKING = range(6)
"""The columns of a survey's rows, in metres. Banking is in degrees, and positive is higher on the driver's left."""

DEGREES_ACROSS = 0.5
"""No circuit in metres is this small, and none in degrees is larger."""
FOOT_M = 0.3048
_EQUATOR_M = 6_378_137.0  # WGS 84
_ECCENTRICITY_SQUARED = 0.00669438


class WidthError(InputError):
    """A refusal that advises `--width`. The advice is tried before it is given."""


class SizeError(InputError):
    """A refusal that another scale might mend. It names only the cause; a scale is advised once it has been tried."""

    def __init__(self, cause: str, factor: float = 1.0) -> None:
        super().__init__(cause)
        self.factor = factor  # the least change of size that could help


class MapLoop(NamedTuple):
    """A circuit that a map may be meant as."""

    pick: str  # for `Options.pick`
    name: str  # may be empty
    length_m: float
    outline: np.ndarray  # [point, (x, y)] in metres east and north, from an origin that all loops of a file share


@dataclass
class Survey:
    rows: np.ndarray  # one for each point; NaN where a value was not given
    name: str = ""
    geographic: bool = False  # X and Y came from longitude and latitude, so the scale is known
    notes: list[str] = field(default_factory=list)
    loops: tuple[MapLoop, ...] = ()  # of a map that has several, starting with the one that was taken
    starts: list[complex] = field(default_factory=list)  # where a map marks a start line, the likeliest first
    surfaces: list[tuple[str, np.ndarray]] = field(default_factory=list)  # the surface and the path of each way

    def has(self, column: int) -> bool:
        return not np.isnan(self.rows[:, column]).any()


def blank_rows(count: int) -> np.ndarray:
    return np.full((count, BANKING + 1), np.nan)


def path_of(rows: np.ndarray) -> np.ndarray:
    """The positions as complex numbers."""
    return rows[:, X] + 1j * rows[:, Y]


def rows_at(stations: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Rows interpolated at these distances along their path."""
    along = distances_along(path_of(rows))
    return np.column_stack([np.interp(stations, along, column) for column in rows.T])


def check_count(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"it has more than the limit of {MAX_POINTS:,} points: thin it, or keep one lap")


def at_null_island(rows: np.ndarray) -> np.ndarray:
    """Which rows in degrees are the 0, 0 that a receiver writes while it has no fix."""
    distance = np.hypot(rows[:, X], rows[:, Y])
    is_elsewhere = (distance > DEGREES_ACROSS).any()
    return (distance == 0) & is_elsewhere


def check_degrees(rows: np.ndarray) -> None:
    for column, name, limit in ((X, "longitude", 360), (Y, "latitude", 90)):
        wrong = np.flatnonzero(~(np.abs(rows[:, column]) <= limit))
        if len(wrong):
            raise InputError(
                f"point {wrong[0] + 1}: {rows[wrong[0], column]:g} is not a {name}; save the file in WGS 84 degrees"
            )


def from_degrees(rows: np.ndarray, around: np.ndarray | None = None) -> np.ndarray:
    """Rows with longitude and latitude turned into metres east and north of their middle, or that of other rows."""
    check_degrees(rows)
    around = rows if around is None else around
    meridian = around[len(around) // 2, X]  # a circuit may straddle the date line
    east, east_around = ((each[:, X] - meridian + 180) % 360 - 180 for each in (rows, around))
    middle = np.median(around[:, Y])
    squash = 1 - _ECCENTRICITY_SQUARED * np.sin(np.radians(middle)) ** 2
    metres = rows.copy()
    metres[:, X] = np.radians(east - np.median(east_around)) * _EQUATOR_M / squash**0.5 * np.cos(np.radians(middle))
    metres[:, Y] = np.radians(rows[:, Y] - middle) * _EQUATOR_M * (1 - _ECCENTRICITY_SQUARED) / squash**1.5
    return metres


def moved_in_degrees(row: np.ndarray, offsets_m: np.ndarray) -> np.ndarray:
    """A copy of a row in degrees for each short step from it, given as metres east + 1j * metres north."""
    rows = np.tile(row, (len(offsets_m), 1))
    rows[:, X] += np.degrees(offsets_m.real / _EQUATOR_M / np.cos(np.radians(row[Y])))
    rows[:, Y] += np.degrees(offsets_m.imag / _EQUATOR_M)
    return rows
