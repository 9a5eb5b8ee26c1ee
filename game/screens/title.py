"""The first screen, and its page of extras."""

from functools import partial

from pygame import FRect

from game.screens.arena.setup import ArenaSetupScreen
from game.screens.career.route import career_hint, open_career
from game.screens.editor.tracks import TracksScreen
from game.screens.front import FIRST_ENTRY, FrontScreen
from game.screens.kit.screen import Host, Screen
from game.screens.modes.daily import DailyScreen
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.modes.trial_setup import TrialSetupScreen
from game.screens.modes.watch import WatchScreen
from game.screens.options.general import OptionsScreen
from game.screens.together import TogetherScreen
from game.version import VERSION
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED

FIRST_LESSER_ENTRY = FRect(96, 470, 330, 41)
"""The ways to race come first, in large boxes, and the rest follow in smaller ones."""
ABOUT_CAREER = "Six cups, a team-mate that you breed, and rivals that learn from you."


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
        self._together = Action("Play together", partial(app.show, TogetherScreen(app, self)))
        ways_to_race = [
            Action("Race", self.opener(RaceSetupScreen), "A sprint, a Grand Prix, a championship or Endurance."),
            self._career,
            Action("Time trial", self.opener(TrialSetupScreen), "Alone against the clock, with ghosts and medals."),
            self._together,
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

    def back(self) -> None:
        """Esc only moves to Quit, so one press too many does no harm."""
        self.menu.focus = len(self.menu.items) - 1

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        canvas.text(f"Version {VERSION}", (FIRST_ENTRY.left + 2, 688), 14, MUTED)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._together.label = "Online game" if self.app.party else "Play together"
        self._together.help = "You are still in an online game." if self.app.party else "A split screen, or online."
        if self.menu.focused is self._career:
            self._career.help = self._career_hint.ask(self.app.preferences.career) or ABOUT_CAREER
