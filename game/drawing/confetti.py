"""Falling confetti, for the flag and the podium."""

import math
from collections.abc import Sequence

import numpy as np

from game.widgets.canvas import Canvas
from game.widgets.palette import Colour

MOST_PIECES = 220
_PIECES = np.random.default_rng(0).random((4, MOST_PIECES))


def draw_confetti(
    canvas: Canvas, since_s: float, colours: Sequence[Colour], pieces: int, floor: float = math.inf
) -> None:
    """Confetti falls in from above.

    A piece that reaches `floor` starts again at the top; with no floor, each piece falls once.
    """
    across, delay, weight, phase = _PIECES[:, :pieces]
    turn = math.tau * phase + since_s * (4 + 5 * weight)
    fallen = (since_s - 1.6 * delay) * (150 + 170 * weight)
    middles = np.column_stack([across * canvas.width + 17 * np.sin(turn / 2), fallen % floor])
    halves = np.column_stack([np.full_like(turn, 4), 4 * np.sin(turn)])
    for piece in np.flatnonzero((fallen > 0) & (middles[:, 1] < canvas.height)).tolist():
        ends = (middles[piece] - halves[piece]).tolist(), (middles[piece] + halves[piece]).tolist()
        canvas.line(ends, colours[piece % len(colours)], 5)
