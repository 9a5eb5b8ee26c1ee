"""Centre-line tables: CSV and its relatives, with or without a header."""

import re

import numpy as np

from assets.files import InputError
from tracks.importing.cells import find_separator, is_number, numbers, split
from tracks.importing.survey import HEIGHT, LEFT, RIGHT, Survey, X, Y, check_count, from_degrees

_NAMES = {
    "x": "x|east|easting|(pos|position|center|centre|ref|coord)x|x(pos|position|center|centre|ref|coord|coordinate)",
    "y": "y|north|northing|(pos|position|center|centre|ref|coord)y|y(pos|position|center|centre|ref|coord|coordinate)",
    "longitude": "(gps|position)?(lon|lng|long|longitude)",
    "latitude": "(gps|position)?(lat|latitude)",
    "right width": "(w|wtr|(track|half)?width)?right(w|(half)?width)?|wr",
    "left width": "(w|wtr|(track|half)?width)?left(w|(half)?width)?|wl",
    "width": "w|(track|road|total|full)?width",
    "height": "z|(gps)?(ele|elev|elevation|alt|altitude|height)",
}
_UNITS_M = {"m": 1, "meters": 1, "metres": 1, "km": 1000, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "feet": 0.3048}
_UNITS_M |= {"deg": 1, "degrees": 1}
_COMMENT = re.compile(r"""["']?\s*(#|//|%|```)+\s*""")
_DEGREES_ACROSS = 0.5
"""No circuit in metres is this small, and none in degrees is larger."""

Columns = dict[str, tuple[int, float]]
"""For each role in `_NAMES`, the column's index and the metres in its unit."""
Row = tuple[int, list[str]]


def read_table(text: str, widths: bool = True) -> Survey:
    """Without `widths`, the columns that give them are not looked at."""
    lines = [(i, line) for i, line in enumerate(re.split(r"\r\n|\r|\n", text), 1) if line.strip(' \t,;|"\x1a\ufeff')]
    data = [(i, line) for i, line in lines if not _COMMENT.match(line)]
    check_count(len(data) - 100)  # before any work; titles and headers are allowed for
    separator = find_separator([line[:2000] for _, line in data[:: len(data) // 60 + 1]])
    rows = [(i, split(line, separator)) for i, line in data]
    first = next((i for i, cells in rows if sum(map(is_number, cells)) >= 2), 0)
    heads = [(i, line) for i, line in lines[:200] if i < first or _columns(line, separator)[0]]
    headed = [(i, *found) for i, line in heads if (found := _columns(line, separator))[0]]
    header_line, columns, count = next((head for head in reversed(headed) if head[0] < first), (0, {}, 0))
    if headed and not columns:  # numbers in the title rows
        header_line, columns, count = headed[0]
    notes: list[str] = []
    skipped = [i for i, cells in rows if i < first and not columns and any(map(is_number, cells))]
    if skipped:
        notes.append(f"Took line {skipped[-1]} for a title, as it does not have two numbers.")
    rows = [(i, cells) for i, cells in rows if (i > header_line if columns else i >= first)]
    rows = _without_text(rows, separator, notes)
    check_count(len(rows))
    _check_commas(rows, separator, count)
    named = bool(columns)
    columns = columns or _guess_columns(rows, notes)
    sides = [index for role, (index, _) in columns.items() if "width" in role]
    if not (widths and any(cells[index] for _, cells in rows for index in sides if index < len(cells))):
        columns = {role: column for role, column in columns.items() if "width" not in role}
    values = {role: _column(rows, role, index) * unit for role, (index, unit) in columns.items()}
    return _survey(values, named, notes)


def _columns(line: str, separator: str) -> tuple[Columns, int]:
    """What a line names if it is a header, and how many cells it has."""
    found: Columns = {}
    line = re.sub(r"^(\"?)\s*(#|//|%)+\s*", r"\1", line[:5000])
    if not re.search("[xXlLeE]", line):
        return {}, 0
    # A header inside a comment may have kept its own separator when the rows were converted.
    for mark in dict.fromkeys([separator, ",", ";", "\t", " "]):
        found, cells = {}, split(re.sub(r" +(?=[(\[])", "", line), mark)
        for index, cell in enumerate(cells):
            words = re.findall(r"[a-z0-9]+", cell.lower())
            if len(words) == 1 and (joined := re.fullmatch(r"(x|y|z|\w+(?:right|left|width))(m)", words[0])):
                words = [*joined.groups()]
            unit = _UNITS_M[words.pop()] if len(words) > 1 and words[-1] in _UNITS_M else 1
            for role, pattern in _NAMES.items():
                if re.fullmatch(pattern, "".join(words)):
                    if role in found:
                        raise InputError(f"two columns are headed as the {role} ({cell!r}): rename or remove one")
                    found[role] = (index, unit)
        for pair, other in ((("x", "y"), ("longitude", "latitude")), (("longitude", "latitude"), ("x", "y"))):
            if found.keys() >= set(pair):
                return {role: column for role, column in found.items() if role not in other}, len(cells)
    return {}, 0


def _without_text(rows: list[Row], separator: str, notes: list[str]) -> list[Row]:
    """Drop a row of units, repeats of the header, and a footer. Any other text is a damaged row, and is refused."""

    def wordy(cells: list[str]) -> bool:
        return not any(map(is_number, cells))

    start = next((k for k, (_, cells) in enumerate(rows) if not wordy(cells)), len(rows))
    end = len(rows)
    while end > start and _is_footer(rows[end - 1][1], rows[start][1]):
        end -= 1
    if end < len(rows):
        notes.append(f"Ignored the text after the last point, from line {rows[end][0]}.")
    kept = [row for row in rows[start:end] if not (wordy(row[1]) and _columns(separator.join(row[1]), separator)[0])]
    if len(kept) < 4:
        raise InputError(f"it has {len(kept)} rows of numbers, and a circuit needs at least 4 points")
    return kept


def _is_footer(cells: list[str], first: list[str]) -> bool:
    label = cells[0] if cells else ""
    is_text = bool(re.match(r"[^\W\d]|[-=*(]{2}", label)) and not re.fullmatch("nan|inf|n/?a|null|none", label, re.I)
    return is_text and (is_number(first[0]) or sum(map(is_number, cells)) < 2 or label.lower().startswith("total"))


def _check_commas(rows: list[Row], separator: str, headed: int) -> None:
    """Decimal commas between separating commas would pass for twice as many whole numbers."""
    if separator != ",":
        return
    for line, cells in rows:
        whole = all(re.fullmatch(r"[-+]?\d+", cell) for cell in cells[:4]) and len(cells) >= 4
        if whole and (
            (headed and len(cells) >= 2 * headed) or re.match(r"0\d", cells[1]) or re.match(r"0\d", cells[3])
        ):
            raise InputError(f"line {line}: commas are both separators and decimal marks; save it with semicolons")
        if headed and any(cells[headed:]) and len(cells) != len(rows[0][1]):
            raise InputError(f"line {line}: {len(cells)} values under {headed} headings; is there a comma in a number?")


def _guess_columns(rows: list[Row], notes: list[str]) -> Columns:
    """Without a header: x, y, right width, left width, after any column of text or of counting."""
    usable = []
    sample = rows[:: len(rows) // 500 + 1]
    for index in range(min(len(rows[len(rows) // 2][1]), 50)):
        given = numbers([cells[index] for _, cells in sample if index < len(cells)])
        values = np.array([value for value in given if value is not None])
        counts = len(values) > 4 and (np.diff(values) > 0).all()
        if len(values) > len(sample) / 2:
            usable.append((index, counts, np.ptp(values) > 0))
    while len(usable) > 2 and (usable[0][1] or not usable[0][2]):
        del usable[0]
    if len(usable) < 2:
        raise InputError("it needs two columns of numbers, x and y")
    roles = ["x", "y", "right width", "left width"][: 4 if len(usable) >= 4 else 2]
    read = ", ".join(f"{index + 1} as {role}" for (index, *_), role in zip(usable, roles, strict=False))
    notes.append(f"Found no header that names x and y, so read column {read}.")
    return {role: (index, 1.0) for (index, *_), role in zip(usable, roles, strict=False)}


def _column(rows: list[Row], role: str, index: int) -> np.ndarray:
    cells = [row[index] if index < len(row) else "" for _, row in rows]
    values = np.array(numbers(cells), float)
    if role == "height":
        return values
    for k in np.flatnonzero(np.isnan(values) | ((values <= 0) & ("width" in role)))[:1]:
        wanted = "a number above zero" if "width" in role else "a number"
        found = f"{cells[k][:30]!r}, not {wanted}" if cells[k] else "missing"
        if "width" not in role:
            raise InputError(f"line {rows[k][0]}: {role} is {found}: correct or delete that row")
        raise InputError(f"line {rows[k][0]}: the {role} is {found}: correct it, or give --width")
    return values


def _survey(values: dict[str, np.ndarray], named: bool, notes: list[str]) -> Survey:
    geographic = "longitude" in values
    x, y = (values[role] for role in (("longitude", "latitude") if geographic else ("x", "y")))
    across = max(np.subtract(*np.percentile(axis, [95, 5])) for axis in (x, y))
    if not geographic and 0 < across < _DEGREES_ACROSS and max(np.abs(x).max(), np.abs(y).max()) <= 180:
        geographic, swapped = True, np.abs(y).max() > 90
        x, y = (y, x) if swapped else (x, y)
        order = "latitude and longitude" if swapped else "longitude and latitude"
        doubt = "" if named or max(np.abs(x)) > 90 else " If they are the other way round, add the header lat,lon."
        notes.append(f"The coordinates are degrees: read them as {order}.{doubt}")
    rows = np.full((len(x), 5), np.nan)
    rows[:, X], rows[:, Y], rows[:, HEIGHT] = x, y, values.get("height", np.nan)
    if ("right width" in values) != ("left width" in values) and "width" not in values:
        raise InputError("it has a width for one side only: add the other side's column, or give --width")
    if "right width" in values and "left width" in values:
        rows[:, RIGHT], rows[:, LEFT] = values["right width"], values["left width"]
    elif "width" in values:
        rows[:, RIGHT] = rows[:, LEFT] = values["width"] / 2
    return Survey(from_degrees(rows) if geographic else rows, geographic=geographic, notes=notes)
