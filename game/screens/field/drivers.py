"""Ticking the player's drivers and bots, to enter them in the field."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import FRect

from ai.bots.bot import AnyDriver, Bot
from ai.brains.brain import Brain
from ai.library import Driver
from assets.progress import report
from assets.wording import counted
from game.drawing.readouts import record_of
from game.liveries import scheme_of
from game.race.field.grid import guest_liveries
from game.race.field.guests import Namesakes, candidates, car_of, chosen_guests, field_cars, regulars
from game.screens.field.driver_actions import ask_name, browse_for_driver, tick
from game.screens.field.lineup import Lineup
from game.screens.field.summary import FieldQuestion
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import in_words
from game.storage.drivers import origin_of, suits_car
from game.storage.names import name_of
from game.storage.profiles import Profile, load_profiles, repaint
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.listbox import Column, TickList, shortened
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS

LIST = FRect(64, 112, 740, 491)
CARD = FRect(816, 112, 400, 276.6)
FIRST_BUTTON = FRect(816, 395.6, 400, 46.6)
NOTE = FRect(64, 610, 1152, 44)
_COLUMNS = (
    Column("Driver", 60, 160),
    Column("Bred for", 232, 190),
    Column("It drives", 432, 170),
    Column("Starts", 664, 60, numbers=True),
    Column("Wins", 716, 44, numbers=True),
)
_READING = "Reading your drivers"
_ABOUT_DRIVERS = "Each driver that you enter has a name, a livery, and a record of its starts and wins."


class _Row(NamedTuple):
    driver: AnyDriver
    profile: Profile
    livery: int  # the livery that it would race in, which is not its own if another driver in the field has that
    model: CarModel  # the car that it would drive
    is_regular: bool  # whether it races here unless the player unticks it
    tracks_known: int  # how many of the tracks to be raced it has waypoints for
    is_eased: bool


class DriversScreen(MenuScreen):
    """A list of drivers to tick. Each tick is saved as it is made."""

    title = "Your drivers"
    lists_bots = False
    about = "Ticked drivers race at their full pace. Stock rivals fill the grid."
    when_empty = "You have no drivers yet. Breed one in the Lab, or add one from a friend's file."

    def __init__(self, app: Host, parent: Screen, lineup: Lineup) -> None:
        super().__init__(app, parent)
        self.picker = lineup.picker
        self._lineup = lineup
        self._tracks = lineup.tracks
        # A copy, so that unticking a shipped driver does not remove its row.
        self._shipped_ticks = dict(app.preferences.field)
        self._listing = self.lookup(self._read_rows)
        self._rows: list[_Row] | None = None
        """Both the drivers and the bots, since they share the grid."""
        self._portraits = Portraits(self)
        self.drivers = TickList[_Row](LIST, _COLUMNS, self._cells, self._is_in, self._toggle)
        self.drivers.colour_of = lambda row: scheme_of(row.livery).colour
        self.drivers.help = self.about
        self._rename = Action("Rename", self._on_selected(partial(ask_name, app, self)), "Give it a name of your own.")
        self._repaint = Action("Livery", self._on_selected(self._next_livery), "Paint it in the next colours.")
        self._untick = Action("Untick all", self._untick_all, "Race only stock rivals.")
        self._more = Action("More", self._offer_more, "Rename or repaint a driver, or untick them all.")
        buttons = [self._more, Action("Back", self.back)]
        if not self.lists_bots:
            about = "Bring in someone's driver file, or drop one on the window."
            buttons.insert(0, Action("Add from a file", self._browse, about))
        self.menu = self._first_menu = Menu([self.drivers, *grid(buttons, FIRST_BUTTON)])

    def _offer_more(self) -> None:
        """These buttons take the place of the list and its buttons, until the player goes back."""
        done = Action("Back", self.back, "Go back to the list.")
        self.menu = Menu([self._rename, self._repaint, self._untick, done], FIRST_BUTTON)

    def back(self) -> None:
        if self.menu is self._first_menu:
            super().back()
        self.menu = self._first_menu

    @property
    def _entered(self) -> list[_Row]:
        return list(filter(self._is_in, self._rows or ()))

    def take_in(self, driver: AnyDriver) -> None:
        """Tick a driver that has just been added."""
        tick(self.app, driver, True)
        self._listing.forget()

    def update(self, dt: float) -> None:
        rows = self._listing.ask(self._lineup.question)
        if rows is not None and rows is not self._rows:
            self._rows = rows
            listed = [row for row in rows if isinstance(row.driver, Bot) == self.lists_bots]
            self.drivers.fill(listed, self.drivers.index)
        self.drivers.empty = in_words(self._listing.progress, _READING) if self._listing.waiting else self.when_empty
        selected = self.drivers.selected
        self._more.enabled = self._repaint.enabled = selected is not None
        self._rename.enabled = selected is not None and origin_of(selected.driver) != "shipped"
        self._untick.enabled = bool(self._entered)
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        if self.menu is not self._first_menu:
            self.drivers.draw(canvas, False)
        canvas.panel(NOTE, radius=8)
        canvas.text(self.menu.focused.help, (NOTE.left + 18, NOTE.centery), 16, fit=960)
        ticked = f"{counted(len(self._entered), 'driver')} ticked"
        canvas.text(ticked, (NOTE.right - 18, NOTE.centery), 15, MUTED, anchor="midright")
        canvas.panel(CARD)
        if row := self.drivers.selected:
            name = shortened(canvas, name_of(row.driver), 22, BOLD, 210)
            canvas.text(name, (CARD.left + 18, CARD.top + 28), 22, face=BOLD)
            canvas.text(record_of(row.profile), (CARD.right - 18, CARD.top + 30), 15, MUTED, anchor="midright", fit=150)
            self._portraits.draw(canvas, row.model, row.livery, (CARD.centerx, CARD.top + 160), 56)
        else:
            canvas.text(_ABOUT_DRIVERS, CARD.center, 15, MUTED, anchor="center", wrap=CARD.width - 60)

    def _read_rows(self, question: FieldQuestion) -> list[_Row]:
        """Drivers with waypoints for the most tracks come first."""
        cars = field_cars(question.car_ticks, question.own_cars)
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
            per_track = self._per_track(driver, model, namesakes) if isinstance(driver, Driver) else []
            is_eased = not all(suits_car(own, model.id) for own in per_track)
            tracks_known = len(self._tracks) if isinstance(driver, Brain) else len(per_track)
            profile = profiles[driver.id]
            livery = liveries.get(driver.id, profile.livery)
            rows.append(_Row(driver, profile, livery, model, driver.id in regular_ids, tracks_known, is_eased))
        return sorted(rows, key=lambda row: (-row.tracks_known, name_of(row.driver).casefold(), row.driver.id))

    def _per_track(self, driver: Driver, model: CarModel, namesakes: Namesakes) -> list[Driver]:
        """The driver or its namesake for each track to be raced, on the tracks where one has waypoints."""
        return list(filter(None, (namesakes.driver_for_track(Course(track, model), driver) for track in self._tracks)))

    def _cells(self, row: _Row) -> tuple[str, ...]:
        driver = row.driver
        record = str(row.profile.starts), str(row.profile.wins)
        if isinstance(driver, Bot):
            return name_of(driver), "Not bred: a bot", "By its code", *record
        model = self.picker.cars.get(driver.car)
        car = model.name if model else driver.car
        if isinstance(driver, Brain):
            return name_of(driver), f"Any track · {car}", "By its brain", *record
        track = self.picker.tracks.get(driver.track)
        return name_of(driver), f"{track.name if track else driver.track} · {car}", self._drives(row), *record

    def _drives(self, row: _Row) -> str:
        if not row.tracks_known:
            return "A borrowed line"
        if row.tracks_known < len(self._tracks):
            return f"Its own line on {row.tracks_known} of {len(self._tracks)}"
        return "Its line, in a new car" if row.is_eased else "Its own line"

    def _is_in(self, row: _Row) -> bool:
        return self.app.preferences.field.get(row.driver.id, row.is_regular)

    def _toggle(self, row: _Row) -> None:
        if not self._is_in(row) and len(self._entered) >= GRID_SLOTS:
            self.app.notify(f"The grid is full: it has room for {GRID_SLOTS} cars.")
        else:
            tick(self.app, row.driver, not self._is_in(row))

    def _untick_all(self) -> None:
        for row in self._entered:
            tick(self.app, row.driver, False)

    def _on_selected(self, use: Callable[[AnyDriver], object]) -> Callable[[], None]:
        def run() -> None:
            if self.drivers.selected:
                use(self.drivers.selected.driver)

        return run

    def _next_livery(self, driver: AnyDriver) -> None:
        self.app.save(partial(repaint, driver.id))
        self._listing.forget()

    def _browse(self) -> None:
        browse_for_driver(self.app, self, "Add a driver", self.take_in)


class BotsScreen(DriversScreen):
    title = "Bots"
    lists_bots = True
    about = "A bot is a Python file in the data folder's bots/. Ticking it lets its code run on your computer."
    when_empty = "There are no bots."
