"""Judging from a table's values whether its coordinates are degrees, and which axis points up."""

import numpy as np

from assets.files import InputError
from assets.wording import counted
from tracks.importing.survey import DEGREES_ACROSS, Survey, X, Y, at_null_island, from_degrees, path_of

_STEEPEST_SLOPE = 0.35
_SMALLEST_KM = 0.1
"""Coordinates round the origin that span more than this are a small circuit in kilometres, and not degrees."""


def span(values: np.ndarray) -> float:
    """The range of the values, without the few furthest out."""
    given = values[~np.isnan(values)]
    return float(np.subtract(*np.percentile(given, [95, 5]))) if len(given) else 0.0


def survey_in_metres(
    rows: np.ndarray, in_degrees: bool, is_headed: bool, notes: list[str]
) -> tuple[Survey, np.ndarray]:
    """A survey in metres of the rows that have a position, and which rows those are."""
    kept = ~np.isnan(path_of(rows))
    with_a_fix = kept & ~at_null_island(rows)
    if not in_degrees and _are_degrees(rows[with_a_fix]):
        in_degrees = True
        rows = _longitude_first(rows, is_headed, notes)
    if in_degrees:
        kept = with_a_fix
    if kept.sum() < 4:
        raise InputError(f"it has {counted(int(kept.sum()), 'row')} with a position, and a circuit needs at least 4")
    return Survey(from_degrees(rows[kept]) if in_degrees else rows[kept], geographic=in_degrees, notes=notes), kept


def _are_degrees(rows: np.ndarray) -> bool:
    across = max(span(rows[:, X]), span(rows[:, Y]))
    if not 0 < across < DEGREES_ACROSS:
        return False
    furthest = np.abs(rows[:, [X, Y]]).max()
    return furthest <= 180 and not (furthest < 1 and across > _SMALLEST_KM)


def _longitude_first(rows: np.ndarray, is_headed: bool, notes: list[str]) -> np.ndarray:
    if np.nanmax(np.abs(rows[:, Y])) > 90:
        notes.append("The coordinates are degrees: read them as latitude and longitude.")
        return np.column_stack([rows[:, Y], rows[:, X], rows[:, Y + 1 :]])
    is_sure = is_headed or np.nanmax(np.abs(rows[:, X])) > 90
    doubt = "" if is_sure else " If they are the other way round, add the header lat,lon."
    notes.append(f"The coordinates are degrees: read them as longitude and latitude.{doubt}")
    return rows


def is_y_up(x: np.ndarray, y: np.ndarray, z: np.ndarray, is_z_named: bool) -> bool:
    """Whether z goes out and back further than y does, and y climbs no more steeply than a road."""
    is_point = ~np.isnan(x + y + z) & ((x != 0) | (y != 0))  # a simulator writes zeros while it is paused
    x, y, z = x[is_point], y[is_point], z[is_point]
    if max(span(x), span(y)) < DEGREES_ACROSS or span(z) <= span(y) or np.abs(np.diff(z)).sum() < 1.5 * np.ptp(z):
        return False
    # A column without a name may be anything, such as a speed, so it must also make the line's steps more even.
    if not is_z_named and _unevenness(x + 1j * z) >= _unevenness(x + 1j * y):
        return False
    every = len(x) // 500 + 1  # far enough apart that noise does not count as climbing
    climbs = np.abs(np.diff(y[::every]))
    runs = np.abs(np.diff((x + 1j * z)[::every]))
    return runs[climbs > _STEEPEST_SLOPE * runs].sum() < 0.02 * runs.sum()


def _unevenness(path: np.ndarray) -> float:
    hops = np.abs(np.diff(path))
    return float(hops.std() / (hops.mean() + 1e-9))
