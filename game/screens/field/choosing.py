"""Choosing the field: which of the player's drivers race, and which cars the others have."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from ai.bots.bot import Bot, DriverOrBot
from ai.library import Driver
from assets.progress import report
from game.drawing.readouts import car_label, counted, record_of
from game.liveries import scheme_of
from game.race.field.grid import guest_liveries
from game.race.field.guests import Namesakes, candidates, car_of, chosen_guests, field_cars, regulars, suits
from game.screens.field.driver_actions import ask_name, import_driver_file, tick
from game.screens.field.summary import ORDERS, FieldQuestion, field_question
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.picker import Picker
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import in_words
from game.storage.drivers import origin_of
from game.storage.names import name_of
from game.storage.profiles import Profile, load_profiles, repaint
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.listbox import Column, TickList, shortened
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

CARD = FRect(816, 330, 400, 166)
_COLUMNS = (
    Column("Driver", 60, 160),
    Column("Bred for", 232, 190),
    Column("It drives", 432, 170),
    Column("Starts", 664, 60, numbers=True),
    Column("Wins", 716, 44, numbers=True),
)
_READING = "Reading your drivers"
_NO_DRIVERS = "You have no drivers yet. Breed one in the Lab, or add one from a friend's file."
_ABOUT_BOTS = "A bot is a Python file in the data folder's bots/. Ticking it lets its code run on your computer."
_ABOUT_DRIVERS = "Each driver that you enter has a name, a livery, and a record of its starts and wins."


class _Row(NamedTuple):
    driver: DriverOrBot
    profile: Profile
    livery: int  # that it would race in, which is not its own if another in the field has that
    model: CarModel  # that it would drive
    is_regular: bool  # it races here unless it is taken out
    tracks_known: int  # of those to be raced, for how many it has waypoints
    is_eased: bool


class FieldScreen(MenuScreen):
    """`own_cars` are the players'. Each tick is remembered as it is made."""

    title = "The field"

    def __init__(
        self, app: Host, parent: Screen, picker: Picker, tracks: Sequence[Track], own_cars: Sequence[CarModel]
    ) -> None:
        super().__init__(app, parent)
        self.picker = picker
        self._tracks = tracks
        self._own_cars = own_cars
        self._shipped_ticks = dict(app.preferences.field)  # so that a shipped driver's row outlasts its tick
        self._listing = self.lookup(self._read_rows)
        self._portraits = Portraits(self)
        self.drivers = TickList[_Row](FRect(64, 112, 740, 524), _COLUMNS, self._cells, self._is_in, self._toggle)
        self.drivers.colour_of = lambda row: scheme_of(row.livery).colour
        self.drivers.help = "Ticked drivers race at their full pace. Stock rivals fill the grid."
        self.cars = TickList[str](
            FRect(816, 112, 400, 206),
            [Column("The field's cars", 46, 330)],
            self._car_cells,
            self._has_car,
            self._toggle_car,
        )
        self.cars.help = "Tick one car for a one-make race, or several for a mixed grid with results by class."
        self.cars.always_shows_selection = False
        self.cars.fill(["", *picker.cars])
        self._rename = Action("Rename", self._on_selected(partial(ask_name, app, self)), "Give it a name of your own.")
        self._repaint = Action("Livery", self._on_selected(self._next_livery), "Paint it in the next colours.")
        buttons = [
            self._rename,
            self._repaint,
            Action("Add from a file", self._browse, "Bring in someone's driver file, or drop one on the window."),
            Action("Untick all", self._untick_all, "Race only stock rivals."),
        ]
        done = Action("Done", self.back).at(FRect(816, 596, 400, 40), centred=True)
        about = (
            "By qualifying laps, or drawn by lot. Your own slot is the one that you choose. Championships draw lots."
        )
        order = Choice("Grid order", app.preferences, "order", list(ORDERS), about, ORDERS.__getitem__)
        order.box = FRect(816, 66, 400, 38)
        self.menu = Menu([self.drivers, self.cars, *grid(buttons, FRect(816, 506, 196.5, 38), columns=2), done, order])

    def take_in(self, driver: Driver) -> None:
        """Tick a driver that has just been added."""
        tick(self.app, driver, True)
        self._listing.forget()

    def update(self, dt: float) -> None:
        rows = self._listing.ask(field_question(self.app.preferences, self._tracks, self._own_cars))
        if rows is not None and rows is not self.drivers.rows:
            self.drivers.fill(rows, self.drivers.index)
        self.drivers.empty = in_words(self._listing.progress, _READING) if self._listing.waiting else ""
        if list(self.cars.rows[1:]) != list(self.picker.cars):  # one was dropped on the window
            self.cars.fill(["", *self.picker.cars], self.cars.index)
        selected = self.drivers.selected
        self._repaint.enabled = selected is not None
        self._rename.enabled = selected is not None and origin_of(selected.driver) != "shipped"
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        entered = sum(map(self._is_in, self.drivers.rows))
        row = self.drivers.selected
        is_on_a_bot = self.menu.focused is self.drivers and row and isinstance(row.driver, Bot)
        if row:
            canvas.text(f"{counted(entered, 'driver')} ticked", (68, 654), 15, MUTED)
        canvas.text(_ABOUT_BOTS if is_on_a_bot else self.menu.focused.help, (1214, 654), 16, anchor="midright")
        if row and all(isinstance(each.driver, Bot) for each in self.drivers.rows):
            canvas.text(_NO_DRIVERS, (300, 92), 15, anchor="midleft", fit=500)
        canvas.panel(CARD)
        if not row:
            canvas.text(_ABOUT_DRIVERS, CARD.center, 15, MUTED, anchor="center", wrap=CARD.width - 60)
        else:
            name = shortened(canvas, name_of(row.driver), 22, BOLD, 210)
            canvas.text(name, (CARD.left + 18, CARD.top + 28), 22, face=BOLD)
            canvas.text(record_of(row.profile), (CARD.right - 18, CARD.top + 30), 15, MUTED, anchor="midright", fit=150)
            self._portraits.draw(canvas, row.model, row.livery, (CARD.centerx, CARD.top + 104), 44)

    def _read_rows(self, question: FieldQuestion) -> list[_Row]:
        """Drivers with waypoints for the most tracks come first, and bots last."""
        cars = field_cars(question.car_ticks, self._own_cars)
        guests = chosen_guests(question.ticks, self._tracks, cars)
        liveries = {guest.id: livery for guest, livery in zip(guests, guest_liveries(guests), strict=True)}
        profiles = load_profiles()
        regular_ids = {driver.id for driver in regulars(self._tracks, cars)}
        namesakes = Namesakes()
        drivers = candidates(self._shipped_ticks)
        rows = []
        for done, driver in enumerate(drivers):
            report(_READING, done / len(drivers))
            model = car_of(driver, cars)
            selves = [] if isinstance(driver, Bot) else self._selves_of(driver, model, namesakes)
            is_eased = not all(suits(own, model) for own in selves)
            profile = profiles[driver.id]
            livery = liveries.get(driver.id, profile.livery)
            rows.append(_Row(driver, profile, livery, model, driver.id in regular_ids, len(selves), is_eased))
        return sorted(
            rows,
            key=lambda row: (
                isinstance(row.driver, Bot),
                -row.tracks_known,
                name_of(row.driver).casefold(),
                row.driver.id,
            ),
        )

    def _selves_of(self, driver: Driver, model: CarModel, namesakes: Namesakes) -> list[Driver]:
        """For each of the tracks where a driver has waypoints, the driver that holds them."""
        return list(filter(None, (namesakes.driver_for_track(Course(track, model), driver) for track in self._tracks)))

    def _cells(self, row: _Row) -> tuple[str, ...]:
        driver = row.driver
        record = str(row.profile.starts), str(row.profile.wins)
        if isinstance(driver, Bot):
            return name_of(driver), "Not bred: a bot", "By its code", *record
        track = self.picker.tracks.get(driver.track)
        model = self.picker.cars.get(driver.car)
        bred_for = f"{track.name if track else driver.track} · {model.name if model else driver.car}"
        return name_of(driver), bred_for, self._drives(row), *record

    def _drives(self, row: _Row) -> str:
        if not row.tracks_known:
            return "A borrowed line"
        if row.tracks_known < len(self._tracks):
            return f"Its own line on {row.tracks_known} of {len(self._tracks)}"
        return "Its line, in a new car" if row.is_eased else "Its own line"

    def _is_in(self, row: _Row) -> bool:
        return self.app.preferences.field.get(row.driver.id, row.is_regular)

    def _toggle(self, row: _Row) -> None:
        if not self._is_in(row) and sum(map(self._is_in, self.drivers.rows)) >= GRID_SLOTS:
            self.app.notify(f"The grid is full: it has room for {GRID_SLOTS} cars.")
        else:
            tick(self.app, row.driver, not self._is_in(row))

    def _untick_all(self) -> None:
        for row in filter(self._is_in, self.drivers.rows):
            tick(self.app, row.driver, False)

    def _car_cells(self, car_id: str) -> list[str]:
        """The first row, with no id, stands for no car being ticked."""
        cars = self.picker.cars
        return [car_label(cars[car_id], cars.values()) if car_id else "As picked for the race"]

    def _has_car(self, car_id: str) -> bool:
        ticked = self.picker.cars.keys() & set(self.app.preferences.field_cars)
        return car_id in ticked if car_id else not ticked

    def _toggle_car(self, car_id: str) -> None:
        ticked = set(self.app.preferences.field_cars) ^ {car_id} if car_id else set()
        self.app.preferences.field_cars = tuple(each for each in self.picker.cars if each in ticked)

    def _on_selected(self, use: Callable[[DriverOrBot], object]) -> Callable[[], None]:
        def run() -> None:
            if self.drivers.selected:
                use(self.drivers.selected.driver)

        return run

    def _next_livery(self, driver: DriverOrBot) -> None:
        self.app.save(partial(repaint, driver.id))
        self._listing.forget()

    def _browse(self) -> None:
        def take(path: Path) -> None:
            import_driver_file(self.app, path, self.take_in)

        self.app.show(BrowserScreen(self.app, self, "Add a driver", take))
