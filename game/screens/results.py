"""The result of a race. Cars still on the track fill in as they finish."""

from typing import Protocol

import pygame
from pygame import FRect

from game.drawing.cards import draw_driver
from game.drawing.coach import VERDICT_WIDTH, draw_verdict
from game.drawing.readouts import clock, counted, ordinal
from game.race.coach import Loss
from game.race.lap import Lap
from game.race.race import Race, Score
from game.screens.screen import Host, MenuScreen, Screen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import GAP, Action, Menu
from game.widgets.palette import ACCENT, MUTED, TEXT

TABLE = FRect(200, 124, 880, 470)
COLUMNS = {"GRID": 450, "BEST LAP": 570, "PENALTY": 670, "TIME": 770, "GAP": 856}
"""The right edge of each, from the table's left."""


class Racing(Protocol):
    """What the results need of the race's own screen."""

    race: Race
    best: Lap | None
    record_broken: bool
    losses: dict[int, list[Loss]]

    def ways_on(self) -> list[Action]: ...

    def watch_replay(self, parent: Screen) -> None: ...

    def main_menu(self) -> None: ...

    def leave(self) -> None: ...

    def advance_behind_results(self, dt: float) -> None: ...

    def draw_dimmed(self, surface: pygame.Surface) -> None: ...


class ResultsScreen(MenuScreen):
    hints = (("Left / Right", "Move"), ("Enter", "Select"), ("Esc", "Main menu"))

    def __init__(self, app: Host, racing: Racing) -> None:
        super().__init__(app)
        self._racing = racing
        coached = app.preferences.coach and len(racing.race.players) == 1
        self._losses = racing.losses.get(0) if coached else None
        self._table = TABLE if self._losses is None else TABLE.move(-(VERDICT_WIDTH + GAP) / 2, 0)
        replay = Action("Replay", lambda: racing.watch_replay(self))
        items = [*racing.ways_on(), replay, Action("Main menu", self.back)]
        width = (self._table.width + GAP) / len(items) - GAP
        self.menu = Menu(items, FRect(self._table.left, 606, width, 48), row=True)

    def back(self) -> None:
        self._racing.main_menu()

    def leave(self) -> None:
        self._racing.leave()

    def update(self, dt: float) -> None:
        self._racing.advance_behind_results(dt)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self._racing.draw_dimmed(surface)

    def draw_content(self, canvas: Canvas) -> None:
        standings = self._racing.race.standings()
        self._draw_heading(canvas, standings)
        if self._losses is not None:
            beside_table = self._table.move(GAP, 0).topright
            draw_verdict(canvas, beside_table, "topleft", self._losses, self.app.preferences.units)
        self._draw_table(canvas, standings)

    def _draw_heading(self, canvas: Canvas, standings: list[Score]) -> None:
        racing = self._racing
        race = racing.race
        won = standings[0].entrant.is_player and len(standings) > 1
        headline = self._headline(standings).upper()
        canvas.text(headline, (self._table.left, 84), 44, ACCENT if won else TEXT, TITLE, fit=470)
        about = f"{race.track.name} · {race.model.name} · {counted(race.laps, 'lap')}"
        canvas.text(about, (self._table.right, 96), 17, face=MEDIUM, anchor="midright", fit=400)
        if racing.record_broken and racing.best:
            record = f"Your new lap record: {clock(racing.best.time_s)}"
            canvas.text(record, (self._table.right, 72), 17, ACCENT, BOLD, "midright")

    def _headline(self, standings: list[Score]) -> str:
        players = self._racing.race.players
        if len(players) != 1:
            return f"{standings[0].entrant.name} wins"
        if len(standings) == 1:
            return "Finished"
        place = standings.index(players[0]) + 1
        return "You win" if place == 1 else f"You finished {ordinal(place)}"

    def _draw_table(self, canvas: Canvas, standings: list[Score]) -> None:
        table = self._table
        canvas.panel(table)
        for name, x in (("DRIVER", 76), ("BRED FOR", 236)):
            canvas.text(name, (table.left + x, table.top + 24), 12, MUTED, BOLD)
        for name, x in COLUMNS.items():
            canvas.text(name, (table.left + x, table.top + 24), 12, MUTED, BOLD, "midright")
        fastest_s = min((score.best_s for score in standings if score.best_s), default=None)
        for row, score in enumerate(standings):
            self._draw_row(canvas, row, score, standings[0].time_s, fastest_s)

    def _draw_row(
        self, canvas: Canvas, row: int, score: Score, winner_s: float | None, fastest_s: float | None
    ) -> None:
        entrant = score.entrant
        y = self._table.top + 58 + 35 * row
        ink = ACCENT if entrant.is_player else TEXT
        draw_driver(canvas, self._table, y, row + 1, entrant.name, entrant.livery, entrant.is_player)
        if not entrant.is_player:
            bred = counted(entrant.generation, "generation") if entrant.generation else "Baseline"
            canvas.text(bred, (self._table.left + 236, y), 15, MUTED)
        cells = (
            str(score.index + 1),
            clock(score.best_s),
            f"+{score.penalty_s:.1f}" if score.penalty_s else "",
            "racing" if score.time_s is None else clock(score.time_s),
            f"+{score.time_s - winner_s:.2f}" if row and score.time_s and winner_s else "",
        )
        for (name, x), cell in zip(COLUMNS.items(), cells, strict=True):
            at = self._table.left + x, y
            if name == "BEST LAP" and score.best_s and score.best_s == fastest_s:
                canvas.text(cell, at, 16, ACCENT, TITLE, "midright")
            else:
                canvas.text(cell, at, 16, ink, MEDIUM, "midright")
