"""What a command has to say, for scripts and for people."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Report(NamedTuple):
    data: Any
    text: str
    status: int = 0


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text to the left and numbers to the right; None shows as a dash."""
    body = list(rows)
    textual = [any(isinstance(row[i], str) for row in body) for i in range(len(header))]
    cells = [list(header), *([_cell(value) for value in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(c.ljust(w) if left else c.rjust(w) for c, w, left in zip(row, widths, textual, strict=True)).rstrip()
        for row in cells
    )


def one_line(text: str) -> str:
    """Without line breaks or a terminal's escape codes, whoever wrote the text."""
    return "".join(character if character.isprintable() else " " for character in text)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else one_line(str(value))
