"""The first screen, and its page of extras."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import pygame
from pygame import FRect

from game.race.field.grid import Seat
from game.screens.arena.setup import ArenaSetupScreen
from game.screens.career.route import career_hint, open_career
from game.screens.editor.tracks import TracksScreen
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.modes.daily import DailyScreen
from game.screens.modes.joining import JoiningScreen
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.modes.trial_setup import TrialSetupScreen
from game.screens.modes.watch import WatchScreen
from game.screens.options.general import OptionsScreen
from game.widgets.buttons import Action
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.menu import GAP, Menu, grid
from game.widgets.palette import NIGHT

FIRST_ENTRY = FRect(96, 210, 330, 56)
FIRST_LESSER_ENTRY = FRect(96, 470, 330, 41)
"""The ways to race come first, in large boxes, and the rest follow in smaller ones."""
DIMMING = 95
"""Of the race behind, which shows more here than behind other menus."""
SHADE_WIDTH, SHADE_OPACITY = 820, 200
"""A shade lies behind the logo and the entries. It fades out this many layout units from the menu's left edge."""
ABOUT_CAREER = "Six cups, a team-mate that you breed, and rivals that learn from you."


@lru_cache(maxsize=1)
def _shade(width: int, height: int) -> pygame.Surface:
    row = pygame.Surface((width, 1), pygame.SRCALPHA)
    for x in range(width):
        row.set_at((x, 0), (*NIGHT, round(SHADE_OPACITY * math.cos(math.pi / 2 * (x / width) ** 2) ** 2)))
    return pygame.transform.scale(row, (width, height))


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
        right_px, _ = Canvas(surface, centred=True).pixels((SHADE_WIDTH, 0))
        surface.blit(_shade(round(right_px), surface.height))

    def draw_content(self, canvas: Canvas) -> None:
        draw_logo(canvas, (90, 96), 108)
        canvas.text("Rivals that are bred, not scripted", (98, 166), 22, face=MEDIUM)
        if about := self.menu.focused.help:
            beside = self.menu.box(self.menu.focus)
            box = FRect(beside.right + GAP, beside.top, canvas.measure(about, 16) + 36, beside.height)
            canvas.panel(box, radius=8)
            canvas.text(about, box.center, 16, anchor="center")


class ExtrasScreen(FrontScreen):
    def __init__(self, app: Host, title: Screen) -> None:
        super().__init__(app, title)
        items = [
            Action("Track of the day", self.opener(DailyScreen), "A new track each day, the same for everyone."),
            Action("Watch", self.opener(WatchScreen), "Your replays, and races between evolved drivers."),
            Action("Tracks", self.opener(TracksScreen), "Draw, generate or import a circuit, and race on it."),
            Action("Arena", self.opener(ArenaSetupScreen), "Enemies that evolve while you fight them."),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FIRST_ENTRY)


class TitleScreen(FrontScreen):
    leaving = "Go to Quit"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self._career = Action("Career", partial(open_career, app), ABOUT_CAREER)
        self._career_hint = self.lookup(career_hint)
        ways_to_race = [
            Action("Race", self.opener(RaceSetupScreen), "A sprint, a Grand Prix, a championship or Endurance."),
            self._career,
            Action("Time trial", self.opener(TrialSetupScreen), "Alone against the clock, with ghosts and medals."),
            Action("Play together", self.opener(JoiningScreen, self._set_up_for), "A split screen for up to four."),
        ]
        others = [
            Action("Lab", app.open_lab, "Breed a driver of your own. It goes on while you race."),
            Action(
                "Extras",
                partial(app.show, ExtrasScreen(app, self)),
                "The track of the day, replays, the track editor and the Arena.",
            ),
            Action("Options", lambda: app.show(OptionsScreen(app)), "Your name, assists, sound and controls."),
            Action("Quit", app.quit),
        ]
        self.menu = Menu([*grid(ways_to_race, FIRST_ENTRY), *grid(others, FIRST_LESSER_ENTRY)], in_order=True)

    def _set_up_for(self, seats: tuple[Seat, ...], joining: Screen) -> Screen:
        return RaceSetupScreen(self.app, len(seats), seats, joining)

    def back(self) -> None:
        """Esc only moves to Quit, so one press too many does no harm."""
        self.menu.focus = len(self.menu.items) - 1

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.menu.focused is self._career:
            self._career.help = self._career_hint.ask(self.app.preferences.career) or ABOUT_CAREER
