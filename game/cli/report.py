"""What a command has to say, for scripts and for people."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

INTERRUPTED = 130
"""The exit status after Ctrl-C."""
PIPE_CLOSED = 141
"""The exit status once the reader of the output has gone, as a shell reports it for any program."""


class Report(NamedTuple):
    data: Any
    text: str
    status: int = 0


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text to the left and numbers to the right; None shows as a dash."""
    body = list(rows)
    is_text = [any(isinstance(row[column], str) for row in body) for column in range(len(header))]
    cells = [list(header), *([_cell(value) for value in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        columns = zip(row, widths, is_text, strict=True)
        lines.append("  ".join(cell.ljust(width) if left else cell.rjust(width) for cell, width, left in columns))
    return "\n".join(line.rstrip() for line in lines)


def table_of(rows: Sequence[Mapping[str, object]]) -> str:
    """A table of rows that all have the same keys. The keys are its headings."""
    return table(list(rows[0]), (list(row.values()) for row in rows)) if rows else ""


def warn(problem: str) -> None:
    print(f"evolap: {one_line(problem)}", file=sys.stderr)


def one_line(text: str) -> str:
    """The text without line breaks or a terminal's escape codes, whoever wrote it."""
    return "".join(character if character.isprintable() else " " for character in text)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else one_line(str(value))
