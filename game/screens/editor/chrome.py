"""Laying out the editor's panel, and drawing the marks that are on the map in every tab."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.screens.editor.board import Board
from game.screens.editor.controls import Chip, Dial, Row
from game.screens.editor.plan import grid_step_m
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Control
from game.widgets.palette import ACCENT, NIGHT, TEXT, WARNING
from tracks.points import positions
from tracks.problems import Problem
from tracks.track import Track

GAP = 5
_PADDING_LETTERS = 6
"""A chip's width goes by the length of its label and this many letters more."""
_MOST_MARKS = 60
_MARK_REACH = 42
"""A problem's text shows while the pointer is within this many layout units of it."""


class Panel(NamedTuple):
    controls: list[Control]
    headings: list[tuple[str, Point]]
    spare: FRect  # what is left under the last row


def side_by_side(actions: Sequence[Action], box: FRect, on: str = "") -> list[Control]:
    """Chips that fill a box, each with room for its label."""
    shares = np.array([len(action.label) + _PADDING_LETTERS for action in actions])
    widths = (box.width + GAP) * shares / shares.sum()
    return [
        Chip(action, FRect(box.left + right - width, box.top, width - GAP, box.height), action.label == on)
        for action, width, right in zip(actions, widths.tolist(), np.cumsum(widths).tolist(), strict=True)
    ]


def stack(rows: Sequence[Row], box: FRect) -> Panel:
    """Rows from the top of a box down."""
    controls: list[Control] = []
    headings = []
    y = box.top
    for row in rows:
        line = FRect(box.left, y, box.width, _height_of(row))
        if isinstance(row, str):
            headings.append((row.upper(), (line.left + 4, line.centery + 3)))
        elif isinstance(row, Dial | Choice):
            controls.append(row.at(line))
        else:
            controls += side_by_side(row if isinstance(row, tuple) else [row], line)
        y = line.bottom + GAP
    return Panel(controls, headings, FRect(box.left, y, box.width, box.bottom - y))


def _height_of(row: Row) -> float:
    if isinstance(row, str):
        return 26
    return 42 if isinstance(row, Dial) else 36


def draw_start(canvas: Canvas, board: Board, track: Track) -> None:
    """The start line, and an arrow the way the race goes."""
    x, y, angle = track.pose_at(0)
    ahead = np.exp(1j * angle)
    unit_m = 1 / board.units_per_m
    line = np.array([1j, -1j]) * max(track.line[0].half_width_m, 7 * unit_m)
    arrow = np.array([14 + 7j, 22, 14 - 7j]) * unit_m
    for shape in (line, arrow):
        spots = board.spots(complex(x, y) + shape * ahead)
        canvas.line(spots, NIGHT, 6)
        canvas.line(spots, ACCENT, 3)


def draw_problems(canvas: Canvas, board: Board, problems: Sequence[Problem]) -> None:
    """A mark beside each problem, so that it hides no point, and the text of the problem under the pointer."""
    places = positions(problems)
    seen = board.sees(places)[:_MOST_MARKS]
    for i in seen:
        x, y = board.spot(places[i])
        canvas.line([(x, y), (x, y - 18)], TEXT, 2)
        canvas.dot((x, y - 26), 12, TEXT)
        canvas.dot((x, y - 26), 10, WARNING)
        canvas.text("!", (x, y - 26), 15, TEXT, BOLD, "center")
    if seen and board.pointer is not None:
        i = min(seen, key=lambda i: abs(places[i] - board.pointer))
        if abs(places[i] - board.pointer) * board.units_per_m < _MARK_REACH:
            x, y = board.spot(places[i])
            draw_label(canvas, problems[i].text, (x, y - 58), board.box)


def draw_label(canvas: Canvas, text: str, at: Point, within: FRect) -> None:
    box = FRect(0, 0, min(canvas.measure(text, 15, MEDIUM) + 28, within.width - 16), 32)
    box.center = at
    box.clamp_ip(within.inflate(-12, -12))
    canvas.panel(box, NIGHT, 235, 8)
    canvas.text(text, box.center, 15, face=MEDIUM, anchor="center", fit=box.width - 20)


def draw_scale(canvas: Canvas, board: Board) -> None:
    metres = grid_step_m(board.units_per_m)
    width = metres * board.units_per_m
    x, y = board.box.left + 22, board.box.bottom - 22
    canvas.panel(FRect(x - 10, y - 24, width + 20, 34), NIGHT, 200, 7)
    canvas.line([(x, y - 4), (x, y), (x + width, y), (x + width, y - 4)], TEXT, 1.5)
    canvas.text(f"{metres:,} m", (x + width / 2, y - 12), 12, TEXT, MEDIUM, "center")
