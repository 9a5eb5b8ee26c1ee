"""What the Race screen asks of a format, and the rows that formats share."""

from abc import ABC, abstractmethod

from pygame import FRect

from game.drawing.strategy import RAIN_BLUE
from game.race.day import Day, outlook
from game.race.field.levels import AUTO, DIFFICULTIES, level_name
from game.race.plan import LIGHTS
from game.screens.field.choosing import FieldScreen
from game.screens.field.lineup import Lineup
from game.screens.field.summary import draw_summary
from game.screens.kit.page import PageScreen
from game.screens.kit.picker import TRACK_CARD
from game.screens.kit.setup import SetupScreen
from game.storage.preferences import Preferences
from game.widgets.buttons import Action, Choice, ExplainedChoice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import Control
from game.widgets.palette import NIGHT
from physics.course import WEATHERS

LAPS = (1, 2, 3, 5, 10, 20)
ABOUT_DIFFICULTY = "Auto picks rivals for your recent laps. No level changes once the race has begun."
ABOUT_FIELD = "Meet the rivals, set how many race and where you start, and enter your own drivers."
WEATHER_HELP = {
    "dry": "A dry road, with patches of dust.",
    "wet": "Rain from start to finish. Puddles take the most grip.",
    "changing": "Rain arrives or stops during the race. In a Grand Prix you can change tyres for it.",
}


class Format(ABC):
    """One way to race. Make it in the background, as it may read the player's files."""

    def __init__(self, screen: SetupScreen, lineup: Lineup) -> None:
        self.screen = screen
        self.app = screen.app
        self.picker = screen.picker
        self.lineup = lineup
        self.start_label = "Choose this" if screen.hand_over else "Start"
        self.preferences = preferences = screen.app.preferences
        self.difficulty = difficulty_choice(preferences)
        self.choose_field = Action("Choose the field", self._open_field, ABOUT_FIELD)
        self.more = Action("More options", self._open_more, "The field, the weather, assists and damage.")

    @abstractmethod
    def rows(self) -> list[Control]:
        """The menu without Format and Back. The first row starts the race."""

    @abstractmethod
    def more_options(self) -> list[Control]: ...

    @abstractmethod
    def cards(self) -> list[tuple[FRect, Control]]:
        """Each card on show, with the row that a click on the card works."""

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    def update(self) -> None:
        self.lineup.cup = ()
        self.lineup.update()

    def draw_field(self, canvas: Canvas) -> None:
        lineup = self.lineup
        draw_summary(canvas, lineup.summary, lineup.size, lineup.players, lineup.order)

    def _open_field(self) -> None:
        self.app.show(FieldScreen(self.app, self.app.screen, self.lineup))

    def _open_more(self) -> None:
        self.app.show(PageScreen(self.app, self.screen, "More options", self.more_options()))


def weather_rows(preferences: Preferences, seed: int | None = None) -> list[Control]:
    """With the race's `seed`, the help for changing weather gives the forecast."""
    helps = dict(WEATHER_HELP)
    if seed is not None:
        helps["changing"] += f"\n{outlook(seed)}"
    return [
        ExplainedChoice("Weather", preferences, "weather", WEATHERS, show=str.capitalize).explaining(helps),
        Choice("Time of day", preferences, "light", LIGHTS, "It changes only the picture.", str.capitalize),
    ]


def difficulty_choice(preferences: Preferences) -> Choice:
    return Choice("Difficulty", preferences, "difficulty", (AUTO, *DIFFICULTIES), ABOUT_DIFFICULTY, level_name)


def damage_choice(preferences: Preferences) -> Choice:
    return Choice("Damage", preferences, "damage", (True, False), "Crashes cost every car power and grip.")


def draw_day(canvas: Canvas, preferences: Preferences, has_setup: bool = False) -> None:
    """Note on the track's card whatever differs from a dry day in the stock car."""
    day = str(Day(preferences.weather, preferences.light))
    if text := " · ".join(filter(None, [day, "Your own set-up" * has_setup])):
        plate = FRect(TRACK_CARD.left + 18, TRACK_CARD.top + 18, canvas.measure(text, 14, BOLD) + 20, 26)
        canvas.panel(plate, NIGHT, 235, 6)
        canvas.text(text, plate.center, 14, RAIN_BLUE, BOLD, "center")
