"""Choosing an Endurance race, and meeting the rivals."""

from pygame import FRect

from ai.rivals.natures import NATURES
from game.drawing.cards import draw_track_card
from game.drawing.readouts import counted
from game.drawing.traits import STRENGTHS
from game.liveries import scheme_of
from game.race.field.grid import MAX_RIVALS
from game.race.field.roster import ROSTER
from game.race.modes.endurance import EnduranceSetup
from game.race.modes.saved_lessons import forget, load_habits
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import CAR_CARD, COMPACT_ITEM, TRACK_CARD, PickerScreen
from game.screens.kit.screen import Host
from game.screens.modes.race_setup import difficulty_choice
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, MUTED

ABOUT = "Every rival is bred for a quicker line while you race, and tries your corners. Stay ahead if you can."
ABOUT_RESET = "They forget all that they have learned, on every track."
ROLES = {1: "Drive", 0: "Watch"}
"""What the player does, by the number of players."""
RIVALS_PER_COLUMN = 6


class EnduranceSetupScreen(PickerScreen):
    title = "Endurance"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.players = 1
        self._habits = load_habits().rivals
        self._reset = Action("Reset the rivals", self._ask_to_forget, ABOUT_RESET, enabled=bool(self._habits))
        items: list[Action | Choice] = [
            Action("Start", self._start, ABOUT),
            *self.picker.choices(),
            Choice("Laps", app.preferences, "endurance_laps", (10, 15, 20, 30, 50), "One set of tyres always lasts."),
            difficulty_choice(app.preferences),
            Choice("You", self, "players", list(ROLES), "Or let them learn from each other.", ROLES.__getitem__),
            self._reset,
            Action("Back", self.back),
        ]
        self.menu = Menu(items, COMPACT_ITEM)

    def _start(self) -> None:
        preferences = self.app.preferences
        setup = EnduranceSetup.preferred(
            preferences,
            self.picker.course,
            laps=preferences.endurance_laps,
            rivals=MAX_RIVALS,
            players=self.players,
        )
        self.app.start_race(setup)

    def _ask_to_forget(self) -> None:
        self.app.show(ConfirmScreen(self.app, self, "Reset the rivals?", ABOUT_RESET, "Reset", self._forget))

    def _forget(self) -> None:
        self.app.save(forget)
        self._habits = {}
        self._reset.enabled = False

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        draw_track_card(canvas, TRACK_CARD, self.picker.track)
        self._draw_rivals(canvas)

    def _draw_rivals(self, canvas: Canvas) -> None:
        canvas.panel(CAR_CARD)
        canvas.text("THE RIVALS", (CAR_CARD.left + 24, CAR_CARD.top + 28), 19, face=TITLE)
        for i, (name, livery, _) in enumerate(ROSTER[:MAX_RIVALS]):
            column, row = divmod(i, RIVALS_PER_COLUMN)
            x, y = CAR_CARD.left + 24 + 356 * column, CAR_CARD.top + 62 + 27 * row
            lessons = self._habits[name].lessons if name in self._habits else 0
            canvas.panel(FRect(x, y - 8, 5, 16), scheme_of(livery).colour, 255, 2)
            canvas.text(name, (x + 14, y), 16, face=BOLD)
            strength = NATURES[name].strength
            canvas.text("" if strength is None else STRENGTHS[strength], (x + 86, y), 14, MUTED, fit=138)
            learned = counted(lessons, "lesson") if lessons else ""
            canvas.text(learned, (x + 324, y), 15, ACCENT, anchor="midright")
