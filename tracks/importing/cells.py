"""Splitting delimited text into cells, and reading numbers however they are written."""

import csv
import re
import unicodedata

from assets.files import InputError

SPREADSHEET_ERROR = r"#(?:N/[AD]|NV|[A-Z/0]{3,8}[!?]|#{2,}(?=[,;\t|]-?\d))"
"""What a spreadsheet writes for a cell that it could not work out or fit, such as #N/A or #DIV/0!."""

_SURE_SEPARATORS = "\t;|"
_DOUBTFUL_SEPARATORS = ", "  # these may also be part of a number or a date
_TRAILING_COMMENT = re.compile(rf"\s(?!{SPREADSHEET_ERROR})#")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "\xa0": None, "\u202f": None, "\u2009": None, "’": "'", "°": None})
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")  # nearly every cell, and three times as quick to read
_WITH_HEMISPHERE = re.compile(r"[NSEW] ?\d+[.,]\d+|\d+[.,]\d+ ?[NSEW]")
_GROUPED = r"[1-9]\d{{0,2}}(?:[{} ']\d{{3}})+"
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|{_GROUPED.format(group)})(?:[{mark}]\d+|\.)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )
    for mark, group in (".,", ",.")
}
_FOR_FLOAT = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_LARGEST = 1e15
_VOTING_CELLS = 300


def split(line: str, separator: str) -> list[str]:
    if "#" in line and '"' not in line:
        line = _TRAILING_COMMENT.split(line, maxsplit=1)[0]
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
    if mark == "." and _PLAIN.fullmatch(cell):
        return float(cell)
    if not _NUMBERS[mark].fullmatch(cell):
        cell = unicodedata.normalize("NFKC", cell.translate(_SPELLINGS)).strip("'").removesuffix("m").strip()
        if _WITH_HEMISPHERE.fullmatch(cell):
            cell = ("-" if "S" in cell or "W" in cell else "") + cell.strip("NSEW ")
        if not _NUMBERS[mark].fullmatch(cell):
            return None
    value = float(cell.translate(_FOR_FLOAT[mark]))
    return value if abs(value) < _LARGEST else None


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def find_separator(lines: list[str]) -> str:
    """The separator that leaves the largest share of the text in cells that are numbers."""
    # About 60 lines are tried. They come in runs, since a logger may write positions only on every few lines.
    stride = len(lines) // 12 + 1
    sample = [line[:2000] for i, line in enumerate(lines) if i % stride < 5]

    def digits_in_numbers(separator: str) -> int:
        rows = [[cell for cell in split(line, separator) if is_number(cell)] for line in sample]
        return sum(sum(map(str.isdigit, "".join(row))) for row in rows if len(row) >= 2)

    scores = {separator: digits_in_numbers(separator) for separator in _SURE_SEPARATORS + _DOUBTFUL_SEPARATORS}
    if not any(scores.values()):
        raise InputError("no rows of numbers were found: give a CSV of x and y, or a GeoJSON, GPX or KML file")
    sure = max(_SURE_SEPARATORS, key=scores.__getitem__)
    if scores[sure] >= max(scores.values()) / 2:
        return sure
    return max(_DOUBTFUL_SEPARATORS, key=scores.__getitem__)


def numbers(column: list[str]) -> list[float | None]:
    """One decimal mark serves for a whole column: the mark with which more of the cells are numbers."""
    given = [cell for cell in column if cell]
    sample = given[:: len(given) // _VOTING_CELLS + 1]

    def votes(mark: str) -> tuple[int, int]:
        """`1,234` is a number with either mark, so a tie goes to the mark that more cells hold."""
        readable = [cell for cell in sample if number(cell, mark) is not None]
        return len(readable), sum(mark in cell for cell in readable)

    mark = max(".,", key=votes)
    return [number(cell, mark) for cell in column]
