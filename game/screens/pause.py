"""A race, held still."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.input.bindings import Command, command
from game.screens.options import OptionsScreen
from game.screens.screen import Host, MenuScreen
from game.widgets.canvas import TITLE, Canvas
from game.widgets.control import direction_of, is_confirm
from game.widgets.menu import Action, Choice, Menu

if TYPE_CHECKING:
    from game.screens.race import RaceScreen


class PauseScreen(MenuScreen):
    music = "race"
    hints = (("Up / Down", "Move"), ("Enter", "Select"), ("Esc", "Resume"))

    def __init__(self, app: Host, racing: RaceScreen) -> None:
        super().__init__(app)
        self._racing = racing
        driving = [(seat, score) for seat, score in enumerate(racing.race.players) if score.time_s is None]
        items: list[Action | Choice] = [
            Action("Resume", self.back),
            *(
                Action(f"Reset {score.entrant.name if racing.split else 'to the track'}", partial(self._reset, seat))
                for seat, score in driving
            ),
            Action("Restart", racing.restart),
            Action("Replay so far", lambda: racing.watch_replay(self)),
            *([Choice("Coach", app.preferences, "coach", (False, True))] if driving else []),
            Action("Options", lambda: app.show(OptionsScreen(app, self))),
            Action("Main menu", racing.main_menu),
        ]
        self.menu = Menu(items, FRect(460, 392 - 28 * len(items), 360, 49))

    def back(self) -> None:
        self.app.show(self._racing)

    def leave(self) -> None:
        self._racing.leave()

    def _reset(self, seat: int) -> None:
        self._racing.obey(Command("reset", seat))
        self.back()

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        if asked and asked.action == "pause" and not direction_of(event) and not is_confirm(event):
            self.back()
        else:
            super().handle(event)

    def update(self, dt: float) -> None:
        """Nothing moves."""

    def draw_behind(self, surface: pygame.Surface) -> None:
        self._racing.draw_dimmed(surface)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text("PAUSED", (640, self.menu.box(0).top - 52), 60, face=TITLE, anchor="center")
