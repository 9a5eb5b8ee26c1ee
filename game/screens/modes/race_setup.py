"""Choosing a race: to drive alone, to share a screen, or to watch."""

from collections.abc import Sequence

from pygame import FRect

from game.drawing.cards import draw_track_card
from game.drawing.readouts import car_label, ordinal
from game.drawing.strategy import RAIN_BLUE
from game.liveries import scheme_of
from game.race.day import Day
from game.race.field.grid import MAX_RIVALS, Seat, seat_liveries
from game.race.field.levels import AUTO, DIFFICULTIES, level_name
from game.race.setup import RaceSetup, new_seed
from game.screens.field.picker import FieldPickerScreen
from game.screens.field.summary import draw_summary
from game.screens.kit.picker import CAR_CARD, TRACK_CARD
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, Screen
from game.screens.modes.conditions import ConditionsScreen
from game.screens.options.general import AssistChoice
from game.screens.racing.replays import ReplaysScreen
from game.storage.preferences import Preferences, setup_key
from game.training.breeding import Breeding
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import NIGHT
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

GRAND_PRIX = "Grand Prix"
_LENGTHS = (1, 2, 3, GRAND_PRIX, 5, 10, 20)
SETUP_ROW = FRect(64, 112, 400, 33)


class _Length:
    """A number of laps or a Grand Prix, as one setting."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    @property
    def value(self) -> int | str:
        return GRAND_PRIX if self._preferences.grand_prix else self._preferences.laps

    @value.setter
    def value(self, length: int | str) -> None:
        self._preferences.grand_prix = length == GRAND_PRIX
        if isinstance(length, int):
            self._preferences.laps = length


def laps_choice(preferences: Preferences) -> Choice:
    about = "After 3 comes the Grand Prix: about six minutes, with tyre wear and pit stops."
    return Choice("Laps or Grand Prix", _Length(preferences), "value", _LENGTHS, about)


def difficulty_choice(preferences: Preferences) -> Choice:
    about = "Auto picks rivals for your recent laps. No level changes once the race has begun."
    return Choice("Difficulty", preferences, "difficulty", (AUTO, *DIFFICULTIES), about, level_name)


def damage_choice(preferences: Preferences) -> Choice:
    return Choice("Damage", preferences, "damage", (True, False), "Crashes cost every car power and grip.")


def draw_day(canvas: Canvas, preferences: Preferences, has_setup: bool = False) -> None:
    """On the track's card, whatever differs from a dry day in the stock car."""
    day = str(Day(preferences.weather, preferences.light))
    unusual = filter(None, [day, "Your set-up; the car's figures are stock" * has_setup])
    canvas.text(" · ".join(unusual), (TRACK_CARD.left + 18, TRACK_CARD.top + 16), 14, RAIN_BLUE, BOLD)


class RaceSetupScreen(FieldPickerScreen):
    """With `seats`, it is for a split screen. With no players, the race is watched."""

    def __init__(self, app: Host, players: int = 1, seats: tuple[Seat, ...] = (), parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        preferences = app.preferences
        self.title = {0: "Watch", 1: "Race"}.get(players, "Split screen")
        self._players = players
        self._seats = seats
        self._seed = new_seed()
        """Of the next race. It is drawn now, so that the player can see the forecast before choosing tyres."""
        self._portraits = [Portraits(self) for _ in seats]
        self._rivals = self._rivals_choice()
        self._grid = Choice("Grid slot", preferences, "grid", self._slots(), "Where you start.", self._slot_name)
        about = "" if players else "Evolved drivers race each other, and you follow any of them."
        items: list[Action | Choice] = [Action("Start", self._start, about)]
        if not players:
            items.append(Action("Replays", self._open_replays, "Watch a race that is over."))
        track, car = self.picker.choices()
        items += [track] if seats else [track, car]
        about = "Rain, night, reverse, tyres and set-up."
        conditions = Action(
            "Weather and set-up" if players else "Weather", self._open_conditions, about * bool(players)
        )
        items += [laps_choice(preferences), conditions, self._rivals, self.choose_field, difficulty_choice(preferences)]
        if players:
            items += [self._grid, AssistChoice(preferences)]
        self.menu = Menu([*items, damage_choice(preferences), Action("Back", self.back)], SETUP_ROW)

    def race_tracks(self) -> Sequence[Track]:
        return [self.picker.track]

    def own_cars(self) -> Sequence[CarModel]:
        return [seat.model for seat in self._seats] or [self.picker.model]

    def _rivals_choice(self) -> Choice:
        """The count includes the ticked drivers, which all race even if there are more of them than the count."""
        label = "Rivals" if self._players else "Cars"
        setting = "split_rivals" if self._players > 1 else "rivals"
        counts = range(min(GRID_SLOTS - self._players, MAX_RIVALS) + 1)
        about = "Ticked drivers count, and always race."
        return Choice(label, self.app.preferences, setting, counts, about, lambda _: str(self._field_size))

    @property
    def _field_size(self) -> int:
        """How many cars race, not counting the players' own."""
        asked = self._rivals.value if self._players else self._rivals.value + 1
        guests = len(self.summary.guests) if self.summary else 0
        return min(max(asked, guests), GRID_SLOTS - self._players)

    @property
    def _has_setup(self) -> bool:
        keys = (setup_key(self.picker.track.id, model.id) for model in self.own_cars())
        return bool(self._players) and any(key in self.app.preferences.setups for key in keys)

    def _slots(self) -> range:
        """1 is pole, and 0 is the back."""
        return range(self._field_size + 1)

    def _slot_name(self, slot: int) -> str:
        if slot == 0 or slot not in self._slots():
            return "Last"
        return "Pole" if slot == 1 else ordinal(slot)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._grid.values = self._slots()

    def draw_content(self, canvas: Canvas) -> None:
        if self._seats:
            self.draw_help(canvas)
            draw_track_card(canvas, TRACK_CARD, self.picker.track)
            self._draw_seats(canvas)
        else:
            super().draw_content(canvas)
        draw_day(canvas, self.app.preferences, self._has_setup)
        draw_summary(canvas, self.summary, self._field_size, self._players, self.app.preferences.order)

    def _draw_seats(self, canvas: Canvas) -> None:
        canvas.panel(CAR_CARD)
        width = CAR_CARD.width / len(self._seats)
        for number, (model, _) in enumerate(self._seats):
            x = CAR_CARD.left + width * (number + 0.5)
            livery = seat_liveries(self.app.preferences.identity)[number]
            plate = FRect(x - 52, CAR_CARD.top + 28, 104, 26)
            canvas.panel(plate, scheme_of(livery).colour, 255, 7)
            canvas.text(f"PLAYER {number + 1}", plate.center, 16, NIGHT, TITLE, "center")
            self._portraits[number].draw(canvas, model, livery, (x, CAR_CARD.centery), min(width / 5.6, 44))
            name = car_label(model, self.picker.cars.values())
            canvas.text(name, (x, CAR_CARD.bottom - 40), 18, face=BOLD, anchor="center", fit=width - 16)

    def _open_conditions(self) -> None:
        self.app.show(ConditionsScreen(self.app, self, self._seed, self.picker if self._players else None))

    def _open_replays(self) -> None:
        self.app.load(lambda: ReplaysScreen(self.app, self))

    def _start(self) -> None:
        course = Course(self.picker.track, self.own_cars()[0])
        preferences = self.app.preferences
        field = {"players": self._players, "rivals": self._field_size, "seed": self._seed}
        for unbred in self.summary.unbred if self.summary and self._field_size else ():
            self.app.lab.breed(Breeding(unbred))
        self.app.start_race(
            lambda: RaceSetup.with_chosen_field(preferences, course, self._seats, **field).on_chosen_day(preferences)
        )
