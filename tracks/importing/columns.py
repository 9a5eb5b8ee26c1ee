"""From columns with known roles to a survey: a centre line, two edges, or two rows of cones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from assets.files import InputError
from assets.wording import counted
from tracks.importing import edges
from tracks.importing.axes import is_y_up, span, survey_in_metres
from tracks.importing.headings import SIDES, TableColumn, has_edges, has_positions
from tracks.importing.survey import BANKING, HEIGHT, LEFT, RIGHT, Survey, WidthError, X, Y, blank_rows, path_of
from tracks.rings import turns

NO_VALUE = re.compile("|-+|nan|n/?a|null|none", re.IGNORECASE)
"""What a logger writes in a cell for which it has no reading."""

_LEFT_LABEL = re.compile("blue|left|inner", re.IGNORECASE)
_RIGHT_LABEL = re.compile("yellow|right|outer", re.IGNORECASE)
_LEAST_LABELLED = 0.85  # share of the rows; the rest are such as the orange cones of the start
_MOST_ACCELERATION = 50
"""Beside latitude and longitude, an x and a y that span less than this are an accelerometer's."""
_MOST_BANKING_RAD = 0.6


@dataclass
class Table:
    columns: dict[str, TableColumn]  # by role, all of one length
    row_noun: str  # what a message calls a row
    row_numbers: Sequence[int]
    is_headed: bool = True  # the roles are the file's own, and not a guess

    def complaint(self, role: str, row: int, wanted: str) -> str:
        column = self.columns[role]
        cell = column.cells[row]
        found = f"{cell[:30]!r}, not {wanted}" if cell else "missing"
        article = "the " if "width" in role else ""
        return f"{self.row_noun} {self.row_numbers[row]}: {article}{column.role} is {found}"


def survey_of(table: Table, needs_widths: bool, notes: list[str]) -> Survey:
    has_widths = any("width" in role and any(column.cells) for role, column in table.columns.items())
    is_edges = has_edges(table.columns) and not (has_widths and has_positions(table.columns))
    _turn_upright(table, "left " if is_edges else "", notes)
    if is_edges:
        return _from_edges(table, notes)
    rows, in_degrees = _positions(table, "", notes)
    survey, kept = survey_in_metres(rows, in_degrees, table.is_headed, notes)
    if not kept.all():
        notes.append(f"Skipped {counted(int((~kept).sum()), 'row')} without a position.")
    if sides := _labelled_sides(table, kept):
        cones = survey.rows
        survey.rows = edges.between_cones(cones[sides[0]], cones[sides[1]], notes)
        _add_banking(survey, table, _nearest_rows(survey, cones, kept))
        return survey
    if has_edges(table.columns):
        notes.append("Took the road from its line and widths, and dropped the columns of its edges.")
    if has_widths and needs_widths:
        survey.rows[:, RIGHT], survey.rows[:, LEFT] = _widths(table, kept)
    _add_banking(survey, table, np.flatnonzero(kept))
    return survey


def _from_edges(table: Table, notes: list[str]) -> Survey:
    left, in_degrees = _positions(table, "left ", notes)
    right, _ = _positions(table, "right ", notes)
    survey, kept = survey_in_metres(np.vstack([left, right]), in_degrees, table.is_headed, notes)
    on_left = kept[: len(left)]
    left, right = np.split(survey.rows, [on_left.sum()])
    survey.rows = edges.between_edges(left, right, notes)
    # The road's own heights and banking may stand beside the edges, in the row of the nearest point of the left one.
    row = _nearest_rows(survey, left, on_left)
    if heights := _one_column(table, ("z", "height"), "heights", notes):
        if np.isnan(survey.rows[:, HEIGHT]).all() and _is_as_long_as_edge(heights, on_left):
            survey.rows[:, HEIGHT] = heights.values[row]
        else:
            notes.append(f"Dropped the heights in {heights.heading[:40]!r}, which are not those of its edges.")
    _add_banking(survey, table, row, on_left)
    return survey


def _nearest_rows(survey: Survey, kept_rows: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """For each point of a survey, the index in the table of the nearest of its kept rows."""
    return np.flatnonzero(kept)[cKDTree(kept_rows[:, [X, Y]]).query(survey.rows[:, [X, Y]])[1]]


def _add_banking(survey: Survey, table: Table, row: np.ndarray, is_edge: np.ndarray | None = None) -> None:
    """Give each point of a survey the banking in its `row`, unless the heights of its edges gave it one."""
    if banking := _one_column(table, ("banking",), "banking", survey.notes):
        if np.isnan(survey.rows[:, BANKING]).all() and (is_edge is None or _is_as_long_as_edge(banking, is_edge)):
            survey.rows[:, BANKING] = _banking_deg(banking.values[row], banking.unit, survey)
        else:
            survey.notes.append(f"Dropped the banking in {banking.heading[:40]!r}, which is not that of its edges.")


def _is_as_long_as_edge(column: TableColumn, is_edge: np.ndarray) -> bool:
    """A column of another length has points of its own, so its rows do not match the edge's."""
    return bool(np.flatnonzero(~np.isnan(column.values))[-1] == np.flatnonzero(is_edge)[-1])


def _turn_upright(table: Table, side: str, notes: list[str]) -> None:
    """Swap the columns of y and z if y is the height, as it is in many simulators."""
    columns = table.columns
    z = columns.get(side + "z") or columns.get("third")
    if not z or side + "x" not in columns or _is_in_degrees(table, side):
        return
    if is_y_up(columns[side + "x"].values, columns[side + "y"].values, z.values, is_z_named="third" not in columns):
        columns[side + "z"] = z
        for each in SIDES:
            if each + "y" in columns and each + "z" in columns:
                columns[each + "y"], columns[each + "z"] = columns[each + "z"], columns[each + "y"]
        notes.append(
            "Its y is the height, so the map is x and z. If that is a mirror image, swap the columns of x and z."
        )


def _is_in_degrees(table: Table, side: str) -> bool:
    """Whether the positions are in columns of longitude and latitude."""
    columns = table.columns
    if side + "longitude" not in columns or side + "latitude" not in columns:
        return False
    if side + "x" not in columns or side + "y" not in columns:
        return True
    return max(span(columns[side + axis].values) for axis in "xy") < _MOST_ACCELERATION


def _positions(table: Table, side: str, notes: list[str]) -> tuple[np.ndarray, bool]:
    """Rows with their positions and heights, NaN in a row that has none, and whether the headings say degrees."""
    columns = table.columns
    in_degrees = _is_in_degrees(table, side)
    roles = [side + axis for axis in (("longitude", "latitude") if in_degrees else "xy")]
    rows = blank_rows(len(table.row_numbers))
    rows[:, X], rows[:, Y] = (columns[role].values for role in roles)
    for row in np.flatnonzero(np.isnan(path_of(rows))).tolist():
        cells = [columns[role].cells[row] for role in roles]
        is_cut_short = row == len(rows) - 1 and "" in cells  # as when a logger is switched off
        if not is_cut_short and not all(map(NO_VALUE.fullmatch, cells)):
            role = roles[0] if np.isnan(rows[row, X]) else roles[1]
            raise InputError(f"{table.complaint(role, row, 'a number')}: correct or delete that {table.row_noun}")
    is_z_an_acceleration = in_degrees and side + "x" in columns
    height_roles = (side + "height",) if is_z_an_acceleration else (side + "z", side + "height")
    if heights := _one_column(table, height_roles, "heights", notes):
        rows[:, HEIGHT] = heights.values
    return rows, in_degrees


def _one_column(table: Table, roles: tuple[str, ...], noun: str, notes: list[str]) -> TableColumn | None:
    """Of the columns with these roles, the first whose values vary. A note names the others."""
    given = [
        column
        for role in roles
        for key, column in table.columns.items()
        if key.rstrip("0123456789 ") == role and not np.isnan(column.values).all()
    ]
    if not given:
        return None
    taken = next((column for column in given if span(column.values) > 0), given[0])
    if others := ", ".join(repr(column.heading[:40]) for column in given if column is not taken):
        notes.append(f"Took the {noun} from {taken.heading[:40]!r}, and dropped {others[:200]}.")
    return taken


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


def _banking_deg(banking: np.ndarray, unit: float | None, survey: Survey) -> np.ndarray:
    if unit is None and 0 < np.abs(np.nan_to_num(banking)).max() < _MOST_BANKING_RAD:
        banking = np.degrees(banking)
        survey.notes.append("Took the banking to be in radians; if it is in degrees, head it banking_deg.")
    # Files differ in which side a positive angle raises, but roads are banked into their corners.
    if np.nansum(banking[1:-1] * turns(path_of(survey.rows))[1:-1]) > 0:
        survey.notes.append("Took a positive banking to raise the right side, so that it leans into the corners.")
        return -banking
    return banking
