"""The first screen."""

from __future__ import annotations

from collections.abc import Callable

import pygame
from pygame import FRect

from game.race.setup import Seat
from game.screens.arena.setup import ArenaSetupScreen
from game.screens.championship_setup import ChampionshipSetupScreen
from game.screens.editor.tracks import TracksScreen
from game.screens.endurance_setup import EnduranceSetupScreen
from game.screens.joining import JoiningScreen
from game.screens.options import OptionsScreen
from game.screens.race_setup import RaceSetupScreen
from game.screens.screen import Host, MenuScreen, Screen
from game.screens.trial_setup import TrialSetupScreen
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.menu import GAP, Action, Menu

COLUMN = FRect(96, 206, 330, 462)
"""The entries share it, however many there are."""
DIMMING = 125
"""Of the race behind, which shows more here than behind other menus."""


class TitleScreen(MenuScreen):
    hints = (("Up / Down", "Move"), ("Enter", "Select"))

    def __init__(self, app: Host) -> None:
        super().__init__(app)

        def opener(kind: Callable[..., Screen], *arguments: object) -> Callable[[], None]:
            return lambda: app.load(lambda: kind(app, *arguments))

        def set_up_for(seats: tuple[Seat, ...], joining: Screen) -> Screen:
            return RaceSetupScreen(app, len(seats), seats, joining)

        items = [
            Action("Race", opener(RaceSetupScreen), "Take on rivals that were bred for each track and car."),
            Action("Lab", app.open_lab, "Breed a driver of your own. It goes on while you race."),
            Action("Championship", opener(ChampionshipSetupScreen), "Several tracks, one field, points."),
            Action("Endurance", opener(EnduranceSetupScreen), "A long race. The rivals evolve as it goes."),
            Action("Time trial", opener(TrialSetupScreen), "Ghosts, medals, records and the coach."),
            Action("Split screen", opener(JoiningScreen, set_up_for), "Up to four players, with keys or gamepads."),
            Action("Watch", opener(RaceSetupScreen, 0), "Replays, and races between evolved drivers."),
            Action("Tracks", opener(TracksScreen), "Draw, generate or import a circuit, and race on it."),
            Action("Arena", opener(ArenaSetupScreen), "Enemies that evolve while you fight them."),
            Action("Options", opener(OptionsScreen), "Assists, sound, display and controls."),
            Action("Quit", app.quit),
        ]
        self.menu = Menu(items, FRect(COLUMN.topleft, (COLUMN.width, COLUMN.height // len(items) - GAP)))

    def back(self) -> None:
        """Esc only moves to Quit, so one press too many does no harm."""
        self.menu.focus = len(self.menu.items) - 1

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.app.backdrop.draw(surface, DIMMING)

    def draw_content(self, canvas: Canvas) -> None:
        draw_logo(canvas, (90, 96), 108)
        canvas.text("Rivals that are bred, not scripted", (98, 166), 22, face=MEDIUM)
        if about := self.menu.focused.help:
            beside = self.menu.box(self.menu.focus)
            box = FRect(beside.right + GAP, beside.top, canvas.measure(about, 16) + 36, beside.height)
            canvas.panel(box, radius=8)
            canvas.text(about, box.center, 16, anchor="center")
