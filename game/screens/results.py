"""The result of a race. Cars still on the track fill in as they finish."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.drawing.cards import draw_driver
from game.drawing.coach import VERDICT_WIDTH, draw_verdict
from game.drawing.readouts import clock, counted, ordinal
from game.race.race import Score
from game.screens.screen import Host, MenuScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import GAP, Action, Menu
from game.widgets.palette import ACCENT, MUTED, TEXT

if TYPE_CHECKING:
    from game.screens.race import RaceScreen

TABLE = FRect(200, 124, 880, 470)
COLUMNS = {"GRID": 450, "BEST LAP": 570, "PENALTY": 670, "TIME": 770, "GAP": 856}


class ResultsScreen(MenuScreen):
    hints = (("Left / Right", "Move"), ("Enter", "Select"), ("Esc", "Main menu"))

    def __init__(self, app: Host, racing: RaceScreen) -> None:
        super().__init__(app)
        self._racing = racing
        self._losses = racing.losses.get(0) if app.preferences.coach and not racing.split else None
        self._table = TABLE if self._losses is None else TABLE.move(-(VERDICT_WIDTH + GAP) / 2, 0)
        replay = Action("Replay", lambda: racing.watch_replay(self))
        items = [*racing.ways_on(), replay, Action("Main menu", self.back)]
        self.menu = Menu(
            items, FRect(self._table.left, 606, (self._table.width + GAP) / len(items) - GAP, 48), row=True
        )

    def back(self) -> None:
        self._racing.main_menu()

    def leave(self) -> None:
        self._racing.leave()

    def update(self, dt: float) -> None:
        self._racing.advance(dt)
        if self._racing.race.over:
            self._racing.scene.live.recorder = None  # the replay ends with the race

    def draw_behind(self, surface: pygame.Surface) -> None:
        self._racing.draw_dimmed(surface)

    def draw_content(self, canvas: Canvas) -> None:
        racing, race = self._racing, self._racing.race
        standings = race.standings()
        won = standings[0].entrant.is_player and len(standings) > 1
        canvas.text(
            self._headline(standings).upper(), (self._table.left, 84), 44, ACCENT if won else TEXT, TITLE, fit=470
        )
        about = f"{race.track.name} · {race.model.name} · {counted(race.laps, 'lap')}"
        canvas.text(about, (self._table.right, 96), 17, face=MEDIUM, anchor="midright", fit=400)
        if racing.record_broken and racing.best:
            canvas.text(
                f"Your new lap record: {clock(racing.best.time_s)}",
                (self._table.right, 72),
                17,
                ACCENT,
                BOLD,
                "midright",
            )
        if self._losses is not None:
            draw_verdict(canvas, self._table.move(GAP, 0).topright, "topleft", self._losses, self.app.preferences.units)
        canvas.panel(self._table)
        for name, x in (("DRIVER", 76), ("BRED FOR", 236)):
            canvas.text(name, (self._table.left + x, self._table.top + 24), 12, MUTED, BOLD)
        for name, x in COLUMNS.items():
            canvas.text(name, (self._table.left + x, self._table.top + 24), 12, MUTED, BOLD, "midright")
        fastest = min((score.best_s for score in standings if score.best_s), default=None)
        for row, score in enumerate(standings):
            self._draw_row(canvas, row, score, standings[0].time_s, fastest)

    def _headline(self, standings: list[Score]) -> str:
        if len(players := self._racing.race.players) != 1:
            return f"{standings[0].entrant.name} wins"
        place = standings.index(players[0]) + 1
        return "Finished" if len(standings) == 1 else "You win" if place == 1 else f"You finished {ordinal(place)}"

    def _draw_row(
        self, canvas: Canvas, row: int, score: Score, winner_s: float | None, fastest_s: float | None
    ) -> None:
        entrant, y = score.entrant, self._table.top + 58 + 35 * row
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
            record = name == "BEST LAP" and score.best_s and score.best_s == fastest_s
            canvas.text(
                cell, (self._table.left + x, y), 16, ACCENT if record else ink, TITLE if record else MEDIUM, "midright"
            )
