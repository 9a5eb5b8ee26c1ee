"""Finding the header and the rows of data in CSV and its relatives."""

import re
from typing import NamedTuple

from assets.files import InputError
from tracks.importing.cells import SPREADSHEET_ERROR, find_separator, is_number, split
from tracks.importing.columns import NO_VALUE, Table, survey_of
from tracks.importing.guessing import guess_roles
from tracks.importing.headings import TableColumn, find_roles, unit_of
from tracks.importing.survey import Survey, check_count

_COMMENT = re.compile(rf"""["']?\s*(?!{SPREADSHEET_ERROR})(#|//|%|```)""")
_WHOLE_NUMBER = re.compile(r"[-+]?\d+")
_MOST_TITLE_LINES = 200

Row = tuple[int, list[str]]
"""A line's number and its cells."""


class _Header(NamedTuple):
    line: int
    columns: dict[str, TableColumn]  # by role
    cell_count: int


def read_table(text: str, needs_widths: bool = True) -> Survey:
    """Without `needs_widths`, the columns that give widths may hold anything."""
    numbered = enumerate(re.split(r"\r\n|\r|\n", text), 1)
    lines = [(number, line) for number, line in numbered if line.strip(' \t,;|"\x1a\ufeff')]
    data = [(number, line) for number, line in lines if not _COMMENT.match(line)]
    check_count(len(data) - _MOST_TITLE_LINES)  # before any work; titles and headers are allowed for
    separator = find_separator([line for _, line in data])
    rows = [(number, split(line, separator)) for number, line in data]
    first_data = next((number for number, cells in rows if sum(map(is_number, cells)) >= 2), 0)
    header = _find_header(lines[:_MOST_TITLE_LINES], separator, first_data)
    notes: list[str] = []
    if header:
        rows = [row for row in rows if row[0] > header.line]
        columns = header.columns
        for column in columns.values():  # units may have a row of their own, under the header
            column.unit = column.unit or unit_of("".join(_cells(rows[:1], column)))
        rows = _data_rows(rows, separator, header.cell_count, notes)
    else:
        titles = [row for row in rows if row[0] < first_data]
        with_a_number = [number for number, cells in titles if any(map(is_number, cells))]
        if with_a_number:
            notes.append(f"Took line {with_a_number[-1]} for a title, as it does not have two numbers.")
        rows = _data_rows(rows[len(titles) :], separator, 0, notes)
        columns = guess_roles([cells for _, cells in rows], titles[-1][1] if titles else [], notes)
    for column in columns.values():
        column.cells = _cells(rows, column)
    return survey_of(Table(columns, "line", [line for line, _ in rows], is_headed=bool(header)), needs_widths, notes)


def _cells(rows: list[Row], column: TableColumn) -> list[str]:
    return [cells[column.index] if column.index < len(cells) else "" for _, cells in rows]


def _find_header(lines: list[tuple[int, str]], separator: str, first_data: int) -> _Header | None:
    """The last header before the data. If the titles hold numbers, and so pass for data, the first after them."""
    headers = [header for number, line in lines if (header := _as_header(number, line, separator))]
    before = [header for header in headers if header.line < first_data]
    return before[-1] if before else next(iter(headers), None)


def _as_header(number: int, line: str, separator: str) -> _Header | None:
    if not re.search("[xXlLeE]", line):  # every heading of a position has one of these
        return None
    line = re.sub(r"^(\"?)\s*(#|//|%)+\s*", r"\1", line[:5000])
    line = re.sub(r" +(?=[(\[])", "", line)  # keeps a unit with its heading where spaces separate
    # A header inside a comment may have kept its own separator when the rows were converted.
    for mark in dict.fromkeys([separator, ",", ";", "\t", " "]):
        cells = split(line, mark)
        if columns := find_roles(cells):
            return _Header(number, columns, len(cells))
    return None


def _data_rows(rows: list[Row], separator: str, heading_count: int, notes: list[str]) -> list[Row]:
    """Drop a row of units, repeats of the header, and a footer. Any other text is a damaged row, and is refused."""
    start = next((i for i, (_, cells) in enumerate(rows) if not _is_words(cells)), len(rows))
    end = len(rows)
    while end > start and _is_footer(rows[end - 1][1], rows[start][1]):
        end -= 1
    if end < len(rows):
        notes.append(f"Ignored the text after the last point, from line {rows[end][0]}.")
    kept = [(number, cells) for number, cells in rows[start:end] if not _repeats_header(cells, separator)]
    if len(kept) < 4:
        raise InputError(f"it has {len(kept)} rows of numbers, and a circuit needs at least 4 points")
    check_count(len(kept))
    if separator == ",":
        _check_commas(kept, heading_count)
    return kept


def _repeats_header(cells: list[str], separator: str) -> bool:
    if not cells or cells[0].lstrip("-")[:1].isdigit():  # settles nearly every row at once
        return False
    return _is_words(cells) and _as_header(0, separator.join(cells), separator) is not None


def _is_words(cells: list[str]) -> bool:
    return not any(is_number(cell) or re.match(SPREADSHEET_ERROR, cell) for cell in cells)


def _is_footer(cells: list[str], first_row: list[str]) -> bool:
    label = cells[0] if cells else ""
    if not re.match(r"[^\W\d]|[-=*(]{2}", label) or NO_VALUE.fullmatch(label) or label.lower() == "inf":
        return False
    return is_number(first_row[0]) or sum(map(is_number, cells)) < 2 or label.lower().startswith("total")


def _check_commas(rows: list[Row], heading_count: int) -> None:
    """Decimal commas between separating commas would pass for twice as many whole numbers."""
    for line, cells in rows:
        if len(cells) >= 4 and all(map(_WHOLE_NUMBER.fullmatch, cells[:4])):
            is_doubled = 0 < 2 * heading_count <= len(cells)
            if is_doubled or re.match(r"0\d", cells[1]) or re.match(r"0\d", cells[3]):
                raise InputError(f"line {line}: commas are both separators and decimal marks; save it with semicolons")
        if heading_count and any(cells[heading_count:]) and len(cells) != len(rows[0][1]):
            raise InputError(
                f"line {line}: {len(cells)} values under {heading_count} headings; is there a comma in a number?"
            )
