"""Endurance: a long race against rivals that evolve as it goes."""

from pygame import FRect

from assets.wording import counted
from game.liveries import scheme_of
from game.race.field.grid import MAX_RIVALS
from game.race.field.roster import ROSTER
from game.race.modes.endurance import EnduranceSetup
from game.race.modes.saved_lessons import forget, load_habits
from game.screens.field.choosing import strength_of
from game.screens.field.lineup import Lineup, SlotChoice
from game.screens.field.summary import draw_strip
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import CAR_CARD, TRACK_CARD
from game.screens.kit.setup import SetupScreen
from game.screens.modes.formats.format import Format
from game.screens.options.general import assist_choice
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.control import Control
from game.widgets.palette import ACCENT, MUTED

ABOUT = "Every rival is bred for a quicker line while you race, and tries your corners. Stay ahead if you can."
ABOUT_WATCHING = "Every rival is bred for a quicker line during the race, and they learn from each other."
ABOUT_RESET = "They forget all that they have learned, on every track."
LAPS = (10, 15, 20, 30, 50)
RIVALS_PER_COLUMN = 6


class EnduranceRace(Format):
    def __init__(self, screen: SetupScreen, lineup: Lineup) -> None:
        super().__init__(screen, lineup)
        self._habits = load_habits().rivals
        self._reset = Action("Reset the rivals", self._ask_to_forget, ABOUT_RESET, enabled=bool(self._habits))
        self._start_row = Action("Start", self._start, ABOUT if lineup.players else ABOUT_WATCHING)
        self._laps = Choice("Laps", self.preferences, "endurance_laps", LAPS, "One set of tyres always lasts.")
        self.more.help = "Make the rivals forget what they have learned."
        if lineup.players:
            self.more.help = "Your grid slot, assists, and making the rivals forget what they have learned."

    def rows(self) -> list[Control]:
        return [self._start_row, self.screen.track_row, self.screen.car_row, self._laps, self.difficulty, self.more]

    def more_options(self) -> list[Control]:
        preferences = self.preferences
        driving = [SlotChoice(preferences, MAX_RIVALS), assist_choice(preferences)] if self.lineup.players else []
        return [*driving, self._reset]

    def cards(self) -> list[tuple[FRect, Control]]:
        return [(TRACK_CARD, self.screen.track_row)]

    def update(self) -> None:
        """The chosen field does not race, so it is not looked up."""

    def _start(self) -> None:
        race = {"laps": self.preferences.endurance_laps, "rivals": MAX_RIVALS, "players": self.lineup.players}
        self.app.start_race(EnduranceSetup.preferred(self.preferences, self.picker.course, **race))

    def _ask_to_forget(self) -> None:
        self.app.show(ConfirmScreen(self.app, self.app.screen, "Reset the rivals?", ABOUT_RESET, "Reset", self._forget))

    def _forget(self) -> None:
        self.app.save(forget)
        self._habits = {}
        self._reset.enabled = False

    def draw(self, canvas: Canvas) -> None:
        who = f"{counted(MAX_RIVALS, 'rival')} that evolve during the race"
        draw_strip(canvas, "FIELD", who, "They remember what they learn, from one Endurance race to the next.")
        self.screen.draw_track(canvas)
        if self.screen.menu.focused is self.screen.car_row:
            self.screen.draw_car(canvas, self.picker.model)
        else:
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
            canvas.text(strength_of(name), (x + 86, y), 14, MUTED, fit=138)
            learned = counted(lessons, "lesson") if lessons else ""
            canvas.text(learned, (x + 324, y), 15, ACCENT, anchor="midright")
