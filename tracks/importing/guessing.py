"""The roles of a table's columns, told from their values where it has no header that is understood."""

import re

import numpy as np

from assets.files import InputError
from tracks.importing.axes import span
from tracks.importing.cells import numbers
from tracks.importing.headings import TableColumn
from tracks.layout import MAX_WIDTH_M

_NOT_A_POSITION = re.compile("rpm|speed|velocity|throttle|brake|gear|steer|accel|temp|pressure", re.IGNORECASE)
_MOST_COLUMNS = 50
_SAMPLED_ROWS = 500
_WIDEST_SHARE = 0.2  # of the distance across a circuit, that its road may be wide
_EDGES = ["left x", "left y", "right x", "right y"]


def guess_roles(rows: list[list[str]], title: list[str], notes: list[str]) -> dict[str, TableColumn]:
    """Two edges, cones, or x and y followed by the right and left widths or by z."""
    sample = rows[:: len(rows) // _SAMPLED_ROWS + 1]
    width = min(len(rows[len(rows) // 2]), _MOST_COLUMNS)
    cells = [[row[column] if column < len(row) else "" for row in sample] for column in range(width)]
    measured = _measured(cells)
    usable = list(measured)
    if len(usable) < 2:
        raise InputError("it needs two columns of numbers, x and y")
    if any(_NOT_A_POSITION.search(title[column]) for column in usable[:2] if usable[1] < len(title)):
        raise InputError(
            f"no column holds positions (its headings are {', '.join(title)[:80]!r}): "
            "export it with x and y, or with latitude and longitude"
        )
    labelled = [column for column in range(width) if {cell.lower() for cell in cells[column]} >= {"blue", "yellow"}]
    if labelled:
        roles = {"side": labelled[0], "x": usable[0], "y": usable[1]}
    else:
        roles = dict(zip(_roles_in_order(list(measured.values())), usable, strict=False))
    read = ", ".join(f"{column + 1} as {role}" for role, column in roles.items())
    rest = ", and no other" if usable[-1] not in roles.values() else ""
    notes.append(f"Found no header that names x and y, so read column {read}{rest}.")
    if len(usable) == 3:
        roles["third"] = usable[2]
    return {role: TableColumn(role, "", column) for role, column in roles.items()}


def _measured(cells: list[list[str]]) -> dict[int, np.ndarray]:
    """The columns of numbers, after any at the start that only count or never change."""
    every = (np.array(numbers(column), float) for column in cells)
    found = {column: values for column, values in enumerate(every) if np.isnan(values).mean() < 0.5}
    while len(found) > 2 and _is_counter_or_constant(found[min(found)]):
        del found[min(found)]
    return found


def _is_counter_or_constant(values: np.ndarray) -> bool:
    values = values[~np.isnan(values)]
    return bool(np.ptp(values) == 0 or (len(values) > 4 and (np.diff(values) > 0).all()))


def _roles_in_order(columns: list[np.ndarray]) -> list[str]:
    if len(columns) < 4:
        return ["x", "y"]
    line, *others = (x + 1j * y for x, y in zip(columns[0:6:2], columns[1:6:2], strict=False))
    widest = _WIDEST_SHARE * max(span(line.real), span(line.imag))
    is_beside = [np.percentile(np.nan_to_num(np.abs(other - line), nan=widest), 90) < widest for other in others]
    if is_beside == [True, True]:
        return ["x", "y", *_EDGES]
    if is_beside[0]:
        return _EDGES
    right, left = np.nanmedian(columns[2:4], axis=1)
    are_widths = min(right, left) >= 0 and right + left <= max(widest, MAX_WIDTH_M)
    return ["x", "y", "right width", "left width"] if are_widths else ["x", "y"]
