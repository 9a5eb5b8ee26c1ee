"""Choosing a time trial."""

from typing import NamedTuple

from pygame import FRect

from game.drawing.medals import draw_record_card
from game.race.laps.champion import Medal, medals
from game.race.laps.records import load_best
from game.race.modes.trial import TrialSetup
from game.screens.kit.screen import Host
from game.screens.kit.setup import SetupScreen
from game.screens.kit.waiting import in_words
from game.screens.modes.ghosts import GhostsScreen
from game.screens.modes.records import RecordsScreen
from game.screens.modes.trial import TrialScreen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu
from game.widgets.palette import MUTED
from physics.course import Course

FIRST_ROW = FRect(64, 112, 400, 36)
ABOUT_FRIENDS = "Race a lap that a friend has sent you, or breed a rival from it."
GHOSTS = {"both": "Both", "yours": "Your best", "champion": "The champion", "none": "None"}
COACH_HELP = "Draws the champion's line and braking points, and says after each lap where you lost most."


class Marks(NamedTuple):
    """The times to beat."""

    best_s: float | None
    medals: list[Medal]


def _find_marks(course: Course) -> Marks:
    best = load_best(course)
    return Marks(best.time_s if best else None, medals(course, quickly=True))


class TrialSetupScreen(SetupScreen):
    title = "Time trial"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        preferences = app.preferences
        self._marks_lookup = self.lookup(_find_marks)
        self._marks: Marks | None = None
        items: list[Action | Choice] = [
            Action("Start", self._start, "Flying laps, alone, for as long as you like."),
            self.track_row,
            self.car_row,
            Choice(
                "Ghosts", preferences, "ghosts", list(GHOSTS), "Your best lap, and the champion's.", GHOSTS.__getitem__
            ),
            Choice("Coach", preferences, "coach", (False, True), COACH_HELP),
            Action("Records", lambda: app.load(lambda: RecordsScreen(app, self)), "Your best laps beside the AI's."),
            Action("Friends' ghosts", lambda: app.load(lambda: GhostsScreen(app, self)), ABOUT_FRIENDS),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FIRST_ROW)

    def _start(self) -> None:
        self.app.load(lambda: TrialScreen(self.app, TrialSetup(self.picker.course)))

    def update(self, dt: float) -> None:
        super().update(dt)
        self._marks = self._marks_lookup.ask(self.picker.course)

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        box = FRect(64, 522, 400, 128)
        left = box.left + 18
        best_s, offered = self._marks or (None, [])
        draw_record_card(canvas, box, "Your record", best_s, offered)
        if self._marks and not offered:
            canvas.text("Medal times are worked out when you start.", (left, box.top + 58), 14, MUTED)
        elif not self._marks and self._marks_lookup.progress.text:
            canvas.text(in_words(self._marks_lookup.progress), (left, box.top + 58), 14, MUTED, fit=box.width - 36)
