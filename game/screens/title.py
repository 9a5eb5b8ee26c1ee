"""The first screen, and its page of further modes."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from game.race.field.grid import Seat
from game.screens.arena.setup import ArenaSetupScreen
from game.screens.career.route import career_hint, open_career
from game.screens.editor.tracks import TracksScreen
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.modes.championship_setup import ChampionshipSetupScreen
from game.screens.modes.endurance_setup import EnduranceSetupScreen
from game.screens.modes.joining import JoiningScreen
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.modes.trial_setup import TrialSetupScreen
from game.screens.options.general import OptionsScreen
from game.widgets.buttons import Action
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.menu import GAP, Menu

FIRST_ENTRY = FRect(96, 222, 330, 54)
DIMMING = 125
"""Of the race behind, which shows more here than behind other menus."""


ABOUT_CAREER = "Six cups, a team-mate that you breed, and rivals that learn from you."


class FrontScreen(MenuScreen):
    """A column of entries under the logo. What it opens comes back to it."""

    def opener(self, kind: Callable[..., MenuScreen], *arguments: object) -> Callable[[], None]:
        def build() -> Screen:
            screen = kind(self.app, *arguments)
            screen.parent = self
            return screen

        return lambda: self.app.load(build)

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


class ModesScreen(FrontScreen):
    def __init__(self, app: Host, title: Screen) -> None:
        super().__init__(app, title)
        opener = self.opener

        def set_up_for(seats: tuple[Seat, ...], joining: Screen) -> Screen:
            return RaceSetupScreen(app, len(seats), seats, joining)

        items = [
            Action("Championship", opener(ChampionshipSetupScreen), "Several tracks, one field, points."),
            Action("Time trial", opener(TrialSetupScreen), "Ghosts, medals, records and the coach."),
            Action("Split screen", opener(JoiningScreen, set_up_for), "Up to four players, with keys or gamepads."),
            Action("Endurance", opener(EnduranceSetupScreen), "A long race. The rivals evolve as it goes."),
            Action("Arena", opener(ArenaSetupScreen), "Enemies that evolve while you fight them."),
            Action("Watch", opener(RaceSetupScreen, 0), "Replays, and races between evolved drivers."),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FIRST_ENTRY)


class TitleScreen(FrontScreen):
    leaving = "Go to Quit"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        modes = ModesScreen(app, self)
        self._career = Action("Career", partial(open_career, app), ABOUT_CAREER)
        self._career_hint = self.lookup(career_hint)
        about_modes = "Championship, time trial, split screen, Endurance, the Arena and replays."
        items = [
            Action("Race", self.opener(RaceSetupScreen), "Take on rivals that were bred for each track and car."),
            self._career,
            Action("Lab", app.open_lab, "Breed a driver of your own. It goes on while you race."),
            Action("More modes", partial(app.show, modes), about_modes),
            Action("Tracks", self.opener(TracksScreen), "Draw, generate or import a circuit, and race on it."),
            Action("Options", self.opener(OptionsScreen), "Your name and colours, assists, sound and controls."),
            Action("Quit", app.quit),
        ]
        self.menu = Menu(items, FIRST_ENTRY)

    def back(self) -> None:
        """Esc only moves to Quit, so one press too many does no harm."""
        self.menu.focus = len(self.menu.items) - 1

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.menu.focused is self._career:
            self._career.help = self._career_hint.ask(self.app.preferences.career) or ABOUT_CAREER
