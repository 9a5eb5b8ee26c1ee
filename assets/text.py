"""Turning the bytes of a user's file into text, and a table into the bytes of a CSV file."""

import json
import math
from collections.abc import Iterable, Sequence

import charset_normalizer
import msgspec

WESTERN = ("cp1252", "latin_1")
"""What Windows editors call ANSI. Latin-1 takes the five bytes that Windows-1252 leaves undefined."""


def decode_text(raw: bytes, code_pages: Sequence[str] = WESTERN) -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else one of `code_pages`.

    Raises `ValueError` if the bytes are not text. Zero bytes at the end are padding, and are left in place.
    """
    match = charset_normalizer.from_bytes(
        raw,
        cp_isolation=[json.detect_encoding(raw).removesuffix("-sig"), *code_pages],
        # Take no samples. The library would judge them by how much they look like prose, and so misread odd names.
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match).rstrip("\0"):
        raise ValueError("it is not a text file")
    return str(match)


def as_csv(columns: Sequence[str], rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """A table as a CSV file in UTF-8. The cells of None and NaN are left empty.

    Excel needs a byte-order mark to read anything but ASCII. An ASCII table has none, so the plainest script reads it.
    """
    text = "".join(",".join(map(_cell, row)) + "\n" for row in rows)
    return csv_heading(columns, [text]) + text.encode(errors="replace")


def csv_heading(columns: Sequence[str], texts: Iterable[str]) -> bytes:
    """The start of a CSV file whose rows hold no text but `texts`."""
    heading = ",".join(columns) + "\n"
    is_ascii = heading.isascii() and all(text.isascii() for text in texts)
    return heading.encode("ascii" if is_ascii else "utf-8-sig", errors="replace")


def csv_numbers(label: str, rows: list[list[float]], last_label: str) -> bytes:
    """The lines that `as_csv` writes for rows of a label, numbers with at most three decimals, and another label.

    A JSON encoder writes numbers far faster than Python does, so the lines are made from its output.
    """
    if not rows:
        return b""
    lines = msgspec.json.encode(rows)[2:-2].replace(b"],[", b",\n") + b","  # every cell ends with a comma
    lines = lines.replace(b"null", b"").replace(b"-0.0,", b"0,").replace(b".0,", b",")
    start, end = (text.encode(errors="replace") for text in (_cell(label) + ",", _cell(last_label) + "\n"))
    return start + lines.replace(b"\n", end + start) + end


def _cell(value: str | float | None) -> str:
    """Text is quoted, which keeps it whole whatever a spreadsheet splits on, and is never taken for a formula."""
    if isinstance(value, str):
        guard = "'" if value.lstrip().startswith(("=", "+", "-", "@")) else ""
        return '"' + guard + value.replace('"', '""') + '"'
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.15g}"
    return "" if value is None else str(value)
