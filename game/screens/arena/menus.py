"""The menus over a round: its pause, and its result."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.arena.round import Round
from game.drawing.readouts import counted
from game.input.bindings import command
from game.screens.arena.panels import draw_population, draw_records
from game.screens.options import OptionsScreen
from game.screens.screen import ROW_HINTS, Host, MenuScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.control import DOWN, UP, direction_of, is_confirm
from game.widgets.menu import GAP, Action, Menu
from game.widgets.palette import ACCENT, MUTED, TEXT

if TYPE_CHECKING:
    from game.screens.arena.play import ArenaScreen


def verdict(match: Round) -> str:
    if match.game == "hunters":
        return "Hunted down" if match.lost else "You survived"
    return "The depot is empty" if match.lost else "The depot holds"


class _OverRound(MenuScreen):
    def __init__(self, app: Host, playing: ArenaScreen) -> None:
        super().__init__(app)
        self.playing = playing

    def leave(self) -> None:
        self.playing.leave()

    def update(self, dt: float) -> None:
        """Nothing moves."""

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.playing.draw_dimmed(surface)


class ArenaPauseScreen(_OverRound):
    music = "race"
    hints = (("Up / Down", "Move"), ("Enter", "Select"), ("Esc", "Resume"))

    def __init__(self, app: Host, playing: ArenaScreen) -> None:
        super().__init__(app, playing)
        items = [
            Action("Resume", self.back),
            Action("Restart", playing.restart, "The enemies keep what they have learned."),
            Action("Options", lambda: app.show(OptionsScreen(app, self))),
            Action("Leave", playing.close, "Your points and the enemies are kept."),
        ]
        self.menu = Menu(items, FRect(460, 280, 360, 49))

    def back(self) -> None:
        self.app.show(self.playing)

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        if asked and asked.action == "pause" and direction_of(event) not in (UP, DOWN) and not is_confirm(event):
            self.back()
        else:
            super().handle(event)

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        canvas.text("PAUSED", (640, 228), 60, face=TITLE, anchor="center")


class ArenaResultsScreen(_OverRound):
    hints = ROW_HINTS

    def __init__(self, app: Host, playing: ArenaScreen) -> None:
        super().__init__(app, playing)
        self._population = playing.match.population()
        items = [Action("Play again", playing.restart), Action("Arena", self.back), Action("Main menu", app.show_menu)]
        self.menu = Menu(items, FRect(200, 590, (880 + GAP) / len(items) - GAP, 48), row=True)

    def back(self) -> None:
        self.playing.close()

    def draw_content(self, canvas: Canvas) -> None:
        playing, match, population = self.playing, self.playing.match, self._population
        canvas.text(verdict(match).upper(), (200, 100), 44, TEXT if match.lost else ACCENT, TITLE)
        canvas.panel(FRect(200, 140, 880, 130))
        canvas.text(f"{match.total:,}", (228, 190), 64, ACCENT, TITLE, fit=330)
        beaten = match.total > playing.record
        against = "A new record" if beaten else f"{playing.record - match.total:,} short of your record"
        canvas.text(
            against if match.total or playing.record else "No points", (230, 241), 17, ACCENT if beaten else MUTED, BOLD
        )
        left = counted(match.lives, "car") if match.game == "hunters" else counted(match.stock, "can")
        rows = {f"{match.wrecks} wrecked": match.points, f"{left} left": match.bonus}
        for row, (name, points) in enumerate(rows.items()):
            canvas.text(name, (818, 186 + 38 * row), 18, MUTED, MEDIUM)
            canvas.text(f"{points:,}", (1058, 186 + 38 * row), 22, face=TITLE, anchor="midright")
        draw_population(canvas, FRect(200, 277, 593, 306), match.game, population.generation, population.history)
        draw_records(canvas, FRect(800, 277, 280, 306), playing.ledger.best(match.game), playing.result)
