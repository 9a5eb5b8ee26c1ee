"""A sprint or a Grand Prix: one race, to drive alone, to share a screen, or to watch."""

from pygame import FRect

from game.drawing.readouts import car_label
from game.liveries import scheme_of
from game.race.field.grid import seat_liveries
from game.race.setup import RaceSetup, new_seed
from game.screens.field.lineup import Lineup
from game.screens.field.summary import STRIP
from game.screens.kit.picker import CAR_CARD, TRACK_CARD
from game.screens.kit.pictures import Portraits
from game.screens.kit.setup import SetupScreen
from game.screens.modes.formats.format import LAPS, Format, damage_choice, draw_day, weather_rows
from game.screens.modes.tuning import TuningScreen
from game.screens.options.general import assist_choice
from game.storage.preferences import Preferences, setup_key
from game.training.breeding import Breeding
from game.widgets.buttons import Action, Choice, ExplainedChoice
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.control import Control
from game.widgets.palette import NIGHT
from physics.course import Course

TYRES_HELP = {
    None: "They suit the forecast. In changing weather, any others are a gamble.",
    "standard": "They last longest in the dry.",
    "soft": "More grip, for little more than half as long. Only a Grand Prix has them.",
    "wet": "Far more grip in water. A dry road wears them out fast.",
}
ABOUT_WATCHING = "Evolved drivers race each other, and you follow any of them."
ABOUT_TUNING = "The wing, gearing, brakes and springs of this car on this track."


class SingleRace(Format):
    def __init__(self, screen: SetupScreen, lineup: Lineup) -> None:
        super().__init__(screen, lineup)
        self._seed = new_seed()
        """The next race's seed. It is drawn now, so that the player can see the forecast before choosing tyres."""
        self._portraits = [Portraits(screen) for _ in lineup.seats]
        self._start_row = Action(self.start_label, self._start, "" if lineup.players else ABOUT_WATCHING)
        self._laps = Choice("Laps", self.preferences, "laps", LAPS)
        if lineup.players:
            self.more.help = "The field, the weather, tyres, the car's set-up, assists and damage."
        else:
            self.more.help = "The field, the weather and damage."

    def rows(self) -> list[Control]:
        car = [] if self.lineup.seats else [self.screen.car_row]
        laps = [] if self.preferences.grand_prix else [self._laps]
        return [self._start_row, self.screen.track_row, *car, *laps, self.difficulty, self.more]

    def more_options(self) -> list[Control]:
        rows = [self.choose_field, *weather_rows(self.preferences, self._seed)]
        if self.lineup.players:
            tuning = Action("Car set-up", self._open_tuning, ABOUT_TUNING)
            rows += [
                tyres_choice(self.preferences, self.preferences.grand_prix),
                tuning,
                assist_choice(self.preferences),
            ]
        return [*rows, damage_choice(self.preferences)]

    def cards(self) -> list[tuple[FRect, Control]]:
        car = [] if self.lineup.seats else [(CAR_CARD, self.screen.car_row)]
        return [(STRIP, self.choose_field), (TRACK_CARD, self.screen.track_row), *car]

    def _open_tuning(self) -> None:
        self.app.show(TuningScreen(self.app, self.app.screen, Course(self.picker.track, self.lineup.own_cars[0])))

    def _start(self) -> None:
        lineup = self.lineup
        preferences = self.preferences
        course = Course(self.picker.track, lineup.own_cars[0])
        field = {"players": lineup.players, "rivals": lineup.size, "seed": self._seed}
        for unbred in lineup.summary.unbred if lineup.summary and lineup.size else ():
            self.app.lab.breed(Breeding(unbred))
        (self.screen.hand_over or self.app.start_race)(
            lambda: RaceSetup.with_chosen_field(preferences, course, lineup.seats, **field).on_chosen_day(preferences)
        )

    def draw(self, canvas: Canvas) -> None:
        self.screen.draw_track(canvas)
        if self.lineup.seats:
            self._draw_seats(canvas)
        else:
            self.screen.draw_car(canvas, self.picker.model)
        keys = (setup_key(self.picker.track.id, model.id) for model in self.lineup.own_cars)
        has_setup = bool(self.lineup.players) and any(key in self.preferences.setups for key in keys)
        draw_day(canvas, self.preferences, has_setup)
        self.draw_field(canvas)

    def _draw_seats(self, canvas: Canvas) -> None:
        canvas.panel(CAR_CARD)
        width = CAR_CARD.width / len(self.lineup.seats)
        for number, (model, _) in enumerate(self.lineup.seats):
            x = CAR_CARD.left + width * (number + 0.5)
            livery = seat_liveries(self.preferences.identity)[number]
            plate = FRect(x - 52, CAR_CARD.top + 28, 104, 26)
            canvas.panel(plate, scheme_of(livery).colour, 255, 7)
            canvas.text(f"PLAYER {number + 1}", plate.center, 16, NIGHT, TITLE, "center")
            self._portraits[number].draw(canvas, model, livery, (x, CAR_CARD.centery), min(width / 5.6, 44))
            name = car_label(model, self.picker.cars.values())
            canvas.text(name, (x, CAR_CARD.bottom - 40), 18, face=BOLD, anchor="center", fit=width - 16)


def tyres_choice(preferences: Preferences, has_soft: bool) -> Choice:
    offered = [tyres for tyres in TYRES_HELP if tyres != "soft" or has_soft]
    if preferences.tyres not in offered:
        preferences.tyres = None
    return ExplainedChoice("Start on", preferences, "tyres", offered, show=_tyres_name).explaining(TYRES_HELP)


def _tyres_name(tyres: str | None) -> str:
    return f"{tyres.capitalize()} tyres" if tyres else "Advised tyres"
