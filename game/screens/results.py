"""The result of a race. Cars still on the track fill in as they finish."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.art.liveries import LIVERIES
from game.drawing.readouts import clock, ordinal
from game.race.race import Score
from game.screens.screen import MenuScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Action, Menu
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT

if TYPE_CHECKING:
    from game.app import App
    from game.screens.race import RaceScreen

TABLE = FRect(200, 124, 880, 470)
COLUMNS = {"GRID": 450, "BEST LAP": 570, "PENALTY": 670, "TIME": 770, "GAP": 856}


class ResultsScreen(MenuScreen):
    hints = (("Left / Right", "Move"), ("Enter", "Select"), ("Esc", "Main menu"))

    def __init__(self, app: App, racing: RaceScreen) -> None:
        super().__init__(app)
        self._racing = racing
        items = [
            *racing.ways_on(),
            Action("Main menu", app.show_menu),
        ]
        self.menu = Menu(items, FRect(200, 606, 288.7, 48), row=True)

    def update(self, dt: float) -> None:
        self._racing.advance(dt)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self._racing.draw_dimmed(surface)

    def draw_content(self, canvas: Canvas) -> None:
        race, player = self._racing.race, self._racing.player
        standings = race.standings()
        place = standings.index(player) + 1
        won = place == 1 and len(standings) > 1
        canvas.text(
            f"{standings[0].entrant.name.upper()} WINS"
            if len(race.players) != 1
            else "YOU WIN"
            if won
            else f"YOU FINISHED {ordinal(place).upper()}",
            (TABLE.left, 84),
            44,
            ACCENT if won else TEXT,
            TITLE,
        )
        about = f"{race.track.name} · {race.model.name} · {race.laps} lap{'s' * (race.laps > 1)}"
        canvas.text(about, (TABLE.right, 92), 17, face=MEDIUM, anchor="midright", fit=400)
        canvas.panel(TABLE)
        for name, x in (("DRIVER", 76), ("BRED FOR", 236)):
            canvas.text(name, (TABLE.left + x, TABLE.top + 24), 12, MUTED, BOLD)
        for name, x in COLUMNS.items():
            canvas.text(name, (TABLE.left + x, TABLE.top + 24), 12, MUTED, BOLD, "midright")
        fastest = min((score.best_s for score in standings if score.best_s), default=None)
        for row, score in enumerate(standings):
            self._draw_row(canvas, row, score, standings[0].time_s, fastest)

    def _draw_row(
        self, canvas: Canvas, row: int, score: Score, winner_s: float | None, fastest_s: float | None
    ) -> None:
        entrant, y = score.entrant, TABLE.top + 58 + 35 * row
        ink = ACCENT if entrant.is_player else TEXT
        if entrant.is_player:
            canvas.panel(FRect(TABLE.left + 8, y - 16, TABLE.width - 16, 32), RAISED, 255, 6)
        canvas.text(str(row + 1), (TABLE.left + 46, y), 20, ink, TITLE, "midright")
        canvas.panel(FRect(TABLE.left + 60, y - 10, 6, 20), LIVERIES[entrant.livery].colour, 255, 3)
        canvas.text(entrant.name, (TABLE.left + 76, y), 18, ink, BOLD, fit=150)
        if not entrant.is_player:
            bred = (
                f"{entrant.generation} generation{'s' * (entrant.generation > 1)}" if entrant.generation else "Baseline"
            )
            canvas.text(bred, (TABLE.left + 236, y), 15, MUTED)
        cells = (
            str(score.index + 1),
            clock(score.best_s),
            f"+{score.penalty_s:.1f}" if score.penalty_s else "",
            "racing" if score.time_s is None else clock(score.time_s),
            f"+{score.time_s - winner_s:.2f}" if row and score.time_s and winner_s else "",
        )
        for (name, x), cell in zip(COLUMNS.items(), cells, strict=True):
            record = name == "BEST LAP" and score.best_s and score.best_s == fastest_s
            canvas.text(
                cell, (TABLE.left + x, y), 16, ACCENT if record else ink, TITLE if record else MEDIUM, "midright"
            )
