"""How the tuned search works: which waypoints of its one parent moved, and why."""

import math

import numpy as np

from ai.search.census import Census
from ai.search.method import Move
from ai.search.tuned import TOLERATED_RISK
from assets.wording import amount, counted, quicker_by
from game.drawing.legend import WAYPOINT_BLUE
from game.drawing.readouts import speed_in
from game.screens.lab.inside.sheet import STRIP, Map, Sheet, draw_caption, draw_notes
from game.widgets.canvas import Canvas
from game.widgets.palette import GOOD, LOSS, RULE, TEXT
from tracks.track import Track

_LONGEST_ARROW = 26


def _learnt_ms(move: Move) -> float:
    return move.faster_ms - move.pulled_ms


class MovesSheet(Sheet):
    hints = (("Left / Right", "Pick a waypoint"), ("Up / Down", "Move"))

    def __init__(self, track: Track, units: str, census: Census) -> None:
        super().__init__(track, units)
        self._census = census
        self._parent = census.stored_genomes[0].waypoints
        self.count = len(census.moves)
        self.picked = int(np.argmax([move.gain_s for move in census.moves]))

    def draw(self, canvas: Canvas) -> None:
        moves = self._census.moves
        self._draw_map(canvas)
        draw_notes(canvas, f"Waypoint {self.picked + 1}", self._notes(moves[self.picked]))
        draw_caption(canvas, "The speed that each waypoint learnt to add or drop", (32, STRIP.top + 16))
        draw_caption(canvas, "Waypoint", (32, STRIP.bottom - 14))
        self.draw_bars(canvas, list(map(_learnt_ms, moves)), range(1, self.count + 1))

    def _notes(self, move: Move) -> list[str]:
        variations = counted(len(self._census.members) - 1, "variation")
        notes = [
            f"This search has no crossover. It tries {variations} on one parent, and "
            "ranks them on each stretch of road separately.",
            f"This waypoint is judged by the {move.to_m - move.from_m:.0f} m marked in blue. "
            f"There the best quarter were {quicker_by(move.gain_s)} than the mean.",
            f"The waypoint moved {amount(math.hypot(move.east_m, move.north_m), 2, ' m')} towards theirs, "
            f"and on balance its speed {self._speed_change(_learnt_ms(move))}.",
        ]
        if move.pulled_ms:
            pull = self._speed(move.pulled_ms)
            notes.append(f"Its target was also too far from any speed reached to matter, and was pulled {pull} nearer.")
        if move.risk:
            weight = "so many that it weighs towards slowing" if move.risk > TOLERATED_RISK else "which ranks them low"
            notes.append(f"Of the cars, {amount(100 * move.risk, 0, '%')} had a mishap there, {weight}.")
        return notes

    def _speed(self, speed_ms: float) -> str:
        return amount(speed_in(speed_ms, self.units), 1, f" {self.units}")

    def _speed_change(self, change_ms: float) -> str:
        if not change_ms:
            return "did not change"
        return f"went {'up' if change_ms > 0 else 'down'} by {self._speed(change_ms)}"

    def _draw_map(self, canvas: Canvas) -> None:
        moves = self._census.moves
        chart = Map(canvas, self.track)
        canvas.line(chart.along(moves[self.picked].from_m, moves[self.picked].to_m), WAYPOINT_BLUE, 7)
        longest_m = max(max(math.hypot(move.east_m, move.north_m) for move in moves), 0.1)
        stretch = _LONGEST_ARROW / longest_m
        for waypoint, move in zip(self._parent, moves, strict=True):
            x, y = chart.at(waypoint)
            canvas.line([(x, y), (x + stretch * move.east_m, y - stretch * move.north_m)], TEXT, 1.6)
            canvas.dot((x, y), 4, GOOD if _learnt_ms(move) > 0 else LOSS if _learnt_ms(move) else RULE)
        chart.label(f"Waypoint {self.picked + 1}", chart.at(self._parent[self.picked]), WAYPOINT_BLUE)
        chart.key(
            [(GOOD, "Faster"), (LOSS, "Slower"), (TEXT, f"Its move, drawn {stretch / chart.scale:.0f}× too long")]
        )
