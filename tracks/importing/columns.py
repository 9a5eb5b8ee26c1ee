"""From columns with known roles to a survey: a centre line, two edges, or two rows of cones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assets.files import InputError
from tracks.importing import edges
from tracks.importing.cells import numbers
from tracks.importing.headings import has_edges, has_positions
from tracks.importing.survey import (
    DEGREES_ACROSS,
    HEIGHT,
    LEFT,
    RIGHT,
    Survey,
    WidthError,
    X,
    Y,
    at_null_island,
    bends_of,
    blank_rows,
    counted,
    from_degrees,
    path_of,
)

NO_VALUE = re.compile("|-+|nan|n/?a|null|none", re.IGNORECASE)
"""What a logger writes in a cell for which it has no reading."""

_LEFT_LABEL = re.compile("blue|left|inner", re.IGNORECASE)
_RIGHT_LABEL = re.compile("yellow|right|outer", re.IGNORECASE)
_LEAST_LABELLED = 0.85  # share of the rows; the rest are such as the orange cones of the start
_MOST_ACCELERATION = 50
"""Beside latitude and longitude, an x and a y that span less than this are an accelerometer's."""
_STEEPEST_SLOPE = 0.35
_MOST_BANKING_RAD = 0.6


@dataclass
class Column:
    cells: list[str]
    unit: float | None = None  # metres or degrees in one of its values, if its heading says

    @cached_property
    def values(self) -> np.ndarray:
        """In metres or degrees, with NaN for a cell that is not a number."""
        return np.array(numbers(self.cells), float) * (self.unit or 1.0)


@dataclass
class Table:
    columns: dict[str, Column]  # by role, all of one length
    row_noun: str  # what a message calls a row
    row_numbers: Sequence[int]
    is_headed: bool = True  # the roles are the file's own, and not a guess

    def complaint(self, role: str, row: int, wanted: str) -> str:
        cell = self.columns[role].cells[row]
        found = f"{cell[:30]!r}, not {wanted}" if cell else "missing"
        article = "the " if "width" in role else ""
        return f"{self.row_noun} {self.row_numbers[row]}: {article}{role} is {found}"


def survey_of(table: Table, needs_widths: bool, notes: list[str]) -> Survey:
    has_widths = any("width" in role and any(column.cells) for role, column in table.columns.items())
    if has_edges(table.columns) and not (has_widths and has_positions(table.columns)):
        return _from_edges(table, notes)
    rows, in_degrees = _positions(table, "")
    survey, kept = _placed(rows, in_degrees, table, notes)
    if not kept.all():
        notes.append(f"Skipped {counted(int((~kept).sum()), 'row')} without a position.")
    if sides := _labelled_sides(table, kept):
        return edges.between_cones(survey.rows[sides[0]], survey.rows[sides[1]], survey.geographic, notes)
    if has_widths and needs_widths:
        survey.rows[:, RIGHT], survey.rows[:, LEFT] = _widths(table, kept)
    if "banking" in table.columns:
        survey.banking_deg = _banking_deg(table.columns["banking"], kept, survey)
    return survey


def _from_edges(table: Table, notes: list[str]) -> Survey:
    left, in_degrees = _positions(table, "left ")
    right, _ = _positions(table, "right ")
    both, kept = _placed(np.vstack([left, right]), in_degrees, table, notes)
    left, right = np.split(both.rows, [kept[: len(left)].sum()])
    if "banking" in table.columns:
        notes.append("Dropped its column of banking: the heights of the edges give that.")
    return edges.between_edges(left, right, both.geographic, notes)


def _positions(table: Table, side: str) -> tuple[np.ndarray, bool]:
    """Rows with their positions and heights, NaN in a row that has none, and whether the headings say degrees."""
    columns = table.columns
    in_degrees = side + "longitude" in columns and side + "latitude" in columns
    if in_degrees and side + "x" in columns and side + "y" in columns:
        in_degrees = max(_span(columns[side + axis].values) for axis in "xy") < _MOST_ACCELERATION
    roles = [side + axis for axis in (("longitude", "latitude") if in_degrees else "xy")]
    rows = blank_rows(len(table.row_numbers))
    rows[:, X], rows[:, Y] = (columns[role].values for role in roles)
    for row in np.flatnonzero(np.isnan(path_of(rows))).tolist():
        if not all(NO_VALUE.fullmatch(columns[role].cells[row]) for role in roles):
            role = roles[0] if np.isnan(rows[row, X]) else roles[1]
            raise InputError(f"{table.complaint(role, row, 'a number')}: correct or delete that {table.row_noun}")
    is_z_an_acceleration = in_degrees and side + "x" in columns
    if side + "z" in columns and not is_z_an_acceleration:
        rows[:, HEIGHT] = columns[side + "z"].values
    elif side + "height" in columns:
        rows[:, HEIGHT] = columns[side + "height"].values
    return rows, in_degrees


def _span(values: np.ndarray) -> float:
    """The range of the values, without the few furthest out."""
    given = values[~np.isnan(values)]
    return float(np.subtract(*np.percentile(given, [95, 5]))) if len(given) else 0.0


def _placed(rows: np.ndarray, in_degrees: bool, table: Table, notes: list[str]) -> tuple[Survey, np.ndarray]:
    """A survey in metres of the rows that have a position, and which rows those are."""
    kept = ~np.isnan(path_of(rows))
    with_a_fix = kept & ~at_null_island(rows)
    if not in_degrees and _looks_like_degrees(rows[with_a_fix]):
        in_degrees = True
        rows = _longitude_first(rows, table.is_headed, notes)
    if in_degrees:
        kept = with_a_fix
    if kept.sum() < 4:
        raise InputError(f"it has {counted(int(kept.sum()), 'row')} with a position, and a circuit needs at least 4")
    if in_degrees:
        return Survey(from_degrees(rows[kept]), geographic=True, notes=notes), kept
    rows = rows[kept]
    is_unnamed = "third" in table.columns
    z = table.columns["third"].values[kept] if is_unnamed else rows[:, HEIGHT].copy()
    # An unnamed column may be anything, such as a speed, so it must also make the line's steps more even.
    if _is_y_up(rows[:, X], rows[:, Y], z) and (
        not is_unnamed or _unevenness(rows[:, X] + 1j * z) < _unevenness(path_of(rows))
    ):
        rows[:, HEIGHT] = rows[:, Y]
        rows[:, Y] = z
        notes.append(
            "Its y is the height, so the map is x and z. If that is a mirror image, swap the columns of x and z."
        )
    return Survey(rows, notes=notes), kept


def _looks_like_degrees(rows: np.ndarray) -> bool:
    across = max(_span(rows[:, X]), _span(rows[:, Y]))
    return 0 < across < DEGREES_ACROSS and np.abs(rows[:, [X, Y]]).max() <= 180


def _longitude_first(rows: np.ndarray, is_headed: bool, notes: list[str]) -> np.ndarray:
    if np.nanmax(np.abs(rows[:, Y])) > 90:
        notes.append("The coordinates are degrees: read them as latitude and longitude.")
        return rows[:, [Y, X, RIGHT, LEFT, HEIGHT]]
    is_sure = is_headed or np.nanmax(np.abs(rows[:, X])) > 90
    doubt = "" if is_sure else " If they are the other way round, add the header lat,lon."
    notes.append(f"The coordinates are degrees: read them as longitude and latitude.{doubt}")
    return rows


def _is_y_up(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> bool:
    """Whether z goes out and back further than y does, and y climbs no more steeply than a road."""
    if np.isnan(z).any() or _span(z) <= _span(y) or np.abs(np.diff(z)).sum() < 1.5 * np.ptp(z):
        return False
    every = len(x) // 500 + 1  # far enough apart that noise does not count as climbing
    climbs = np.abs(np.diff(y[::every]))
    runs = np.abs(np.diff((x + 1j * z)[::every]))
    return runs[climbs > _STEEPEST_SLOPE * runs].sum() < 0.02 * runs.sum()


def _unevenness(path: np.ndarray) -> float:
    hops = np.abs(np.diff(path))
    return float(hops.std() / (hops.mean() + 1e-9))


def _labelled_sides(table: Table, kept: np.ndarray) -> list[np.ndarray]:
    """Which of the kept rows are on the left and which on the right, if the table says so."""
    flags = [table.columns[role].values[kept] for role in ("left width", "right width") if role in table.columns]
    if len(flags) == 2 and all(set(flag) == {0, 1} for flag in flags):  # `left` and `right` as yes or no, not widths
        return [flag == 1 for flag in flags]
    if "side" not in table.columns:
        return []
    labels = np.array(table.columns["side"].cells, object)[kept]
    sides = [np.array([bool(side.search(label)) for label in labels]) for side in (_LEFT_LABEL, _RIGHT_LABEL)]
    is_labelled = all(side.any() for side in sides) and np.mean(sides[0] ^ sides[1]) >= _LEAST_LABELLED
    return sides if is_labelled else []


def _widths(table: Table, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the line to the right edge, and to the left."""

    def checked(role: str) -> np.ndarray:
        values = table.columns[role].values
        wrong = np.flatnonzero(kept & ~(values > 0))
        if len(wrong):
            raise WidthError(f"{table.complaint(role, wrong[0], 'a number above zero')}: correct it, or give --width")
        return values[kept]

    if "right width" in table.columns and "left width" in table.columns:
        return checked("right width"), checked("left width")
    if "width" not in table.columns:
        raise WidthError("it has a width for one side only: add the other side's column, or give --width")
    half = checked("width") / 2
    return half, half


def _banking_deg(column: Column, kept: np.ndarray, survey: Survey) -> np.ndarray:
    banking = column.values[kept]
    if column.unit is None and 0 < np.abs(np.nan_to_num(banking)).max() < _MOST_BANKING_RAD:
        banking = np.degrees(banking)
        survey.notes.append("Took the banking to be in radians; if it is in degrees, head it banking_deg.")
    # Files differ in which side a positive angle raises, but roads are banked into their corners.
    if np.nansum(banking[1:-1] * bends_of(path_of(survey.rows))) > 0:
        survey.notes.append("Took a positive banking to raise the right side, so that it leans into the corners.")
        return -banking
    return banking
