"""Splitting delimited text into cells, and reading numbers however they are written."""

import csv
import re
import unicodedata
from collections.abc import Iterable

from assets.files import InputError

_SEPARATORS = "\t;|, "
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "\xa0": None, "\u202f": None, "\u2009": None, "’": "'", "°": None})
_GROUPED = r"[1-9]\d{{0,2}}(?:[{} ']\d{{3}})+"
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|{_GROUPED.format(group)})(?:[{mark}]\d+|\.)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A
    )
    for mark, group in (".,", ",.")
}


def split(line: str, separator: str) -> list[str]:
    line = re.split(r"\s#", line, maxsplit=1)[0] if "#" in line and '"' not in line else line
    if separator == " ":
        line = line.replace("\t", " ").strip()
    if '"' in line or separator == " ":
        try:
            return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
        except csv.Error:
            return [line]
    return [cell.strip() for cell in line.split(separator)]


def number(cell: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`, or None if it is not a number."""
    if not _NUMBERS[mark].fullmatch(cell):
        cell = unicodedata.normalize("NFKC", cell.translate(_SPELLINGS)).strip("'").removesuffix("m").strip()
        if not _NUMBERS[mark].fullmatch(cell):
            return None
    value = float(re.sub(r"[, ']", "", cell) if mark == "." else re.sub(r"[. ']", "", cell).replace(",", "."))
    return value if abs(value) < 1e15 else None


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def find_separator(sample: list[str]) -> str:
    """The one that leaves the largest share of the text in cells that are numbers."""

    def score(separator: str) -> int:
        rows = [[cell for cell in split(line, separator) if is_number(cell)] for line in sample]
        return sum(sum(map(str.isdigit, "".join(row))) for row in rows if len(row) >= 2)

    scores = {separator: score(separator) for separator in _SEPARATORS}
    if not any(scores.values()):
        raise InputError("no rows of numbers were found: give a CSV of x and y, or a GeoJSON, GPX or KML file")
    # A comma or a space may be part of a number or a date, so the other separators win if they work at all well.
    sure = max(_SEPARATORS[:3], key=scores.__getitem__)
    return sure if scores[sure] >= max(scores.values()) / 2 else max(_SEPARATORS[3:], key=scores.__getitem__)


def numbers(column: list[str]) -> list[float | None]:
    """One decimal mark serves for a whole column."""
    mark = _decimal_mark(column[:: len(column) // 300 + 1])
    return [number(cell, mark) for cell in column]


def _decimal_mark(cells: Iterable[str]) -> str:
    """A comma, if more cells need it to be than need it to be a point. `1,234` could be either, and leans to comma."""
    votes = 0.0
    for cell in cells:
        point, comma = number(cell, "."), number(cell, ",")
        if point != comma:
            weight = 1.0 if point is None or comma is None else 0.001
            votes += weight if point is None or (comma is not None and "," in cell) else -weight
    return "," if votes > 0 else "."
