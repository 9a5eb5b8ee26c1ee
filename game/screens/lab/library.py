"""The drivers of a track and car."""

from functools import partial

from pygame import FRect

from ai.brains.brain import Brain
from ai.library import Driver, is_outdated, is_timed
from ai.parallel.workers import Workers
from ai.trials.line import Line, record_lines
from ai.waypoints.stored import Waypoints
from game.drawing.readouts import ORIGIN_NAMES, title_of
from game.screens.field.driver_actions import tick
from game.screens.kit.screen import Host, Screen
from game.screens.kit.setup import SetupScreen
from game.screens.kit.waiting import in_words
from game.screens.lab.actions import is_entered, race_drivers
from game.screens.lab.driver_card import draw_driver_card
from game.screens.lab.driver_menu import DriverMenu
from game.screens.lab.driving import DrivingLookup
from game.screens.lab.mine import MyDriversScreen
from game.storage.drivers import known_drivers, origin_of, retime
from game.storage.profiles import Profiles, load_profiles
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.listbox import Column, TickList
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED, NIGHT
from physics.course import Course
from tracks.track import GRID_SLOTS

_COLUMNS = (
    Column("Driver", 46, 205),
    Column("Style", 262, 76),
    Column("From", 344, 150),
    Column("Average", 556, 80, numbers=True),
    Column("Best", 636, 70, numbers=True),
)
HELP = FRect(64, 612, 1152, 40)


class LibraryScreen(SetupScreen):
    title = "Drivers"

    def __init__(self, app: Host, parent: Screen) -> None:
        super().__init__(app, parent)
        self._course: Course = self.picker.course
        self._lines: dict[Waypoints, Line] = {}
        leader = app.lab.training.state.leader if app.lab.training else None
        self._id_to_select = leader.id if leader else ""
        self._listing = self.lookup(known_drivers)
        self._profiling = self.lookup(_read_profiles)
        self._profiles = Profiles()
        self._timing = self.watch(DrivingLookup(app.jobs, _time_and_list_drivers))
        self._driving = self.watch(DrivingLookup(app.jobs, _drive_line))

        self.list = TickList[Driver](
            FRect(64, 206, 664, 399), _COLUMNS, self._cells, self._is_ticked, self._toggle, self._to_actions, "Actions"
        )
        self.list.help = "Ticked drivers are in the field of your races and new championships."
        self._watch = Action("Watch", partial(self._race, players=0), "See the ticked drivers race, or else this one.")
        self._drive = Action("Race", partial(self._race, players=1), "Race the ticked drivers, or else this one.")
        self._more = Action("More", self._open_menu, "Compare, train, repaint, export, rename or delete this driver.")
        mine = Action("My drivers", self._list_mine, "List your drivers of every track and car, or import one.")
        self.menu = Menu(
            [
                *grid([self.track_row, self.car_row], FRect(64, 112, 664, 40)),
                self.list,
                *grid([self._watch, self._drive, self._more], FRect(740, 510, 154, 44), columns=3),
                *grid([mine, Action("Back", self.back)], FRect(740, 561, 234.5, 44), columns=2),
            ]
        )
        self.menu.focused = self.list

    def cards(self) -> list[tuple[FRect, Control]]:
        """The list and the driver's card are where a set-up screen has its own."""
        return []

    def reveal(self, driver: Driver | Brain) -> None:
        """Go to a driver that has just been added, unless it is a brain."""
        if isinstance(driver, Brain):
            return
        self.app.preferences.track = driver.track
        self.app.preferences.car = driver.car
        self._id_to_select = driver.id
        self._listing.forget()
        self._timing.forget()

    def update(self, dt: float) -> None:
        self._follow_picker()
        drivers = self._listing.ask(self._course)
        self.list.empty = "" if drivers is None else "This track and car have no drivers yet. Breed one, or import one."
        if drivers is not None and not self.list.rows:
            self._fill(drivers)
        self._ask_for_line()  # before the timing, which is far slower and shares its queue
        if drivers and any(map(self._needs_timing, drivers)):
            drivers = self._timing.ask(self._course) or drivers
        if drivers is not None and drivers is not self.list.rows:
            self._fill(drivers)
        self._profiles = self._profiling.ask(self._course) or self._profiles
        self._label_buttons()
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        driver = self.list.selected
        line = self._lines.get(driver.waypoints) if driver else None
        draw_driver_card(canvas, FRect(740, 112, 476, 391), self._course, driver, line, self._profiles)
        canvas.panel(HELP, NIGHT, 200, 8)
        canvas.text(self.menu.focused.help, (HELP.left + 18, HELP.centery), 15)
        canvas.text(self._work_in_hand(), (HELP.right - 18, HELP.centery), 15, MUTED, anchor="midright")

    def _follow_picker(self) -> None:
        course = self.picker.course
        if course != self._course:
            self._course = course
            self._lines.clear()
            self._timing.forget()
            self.list.fill(())

    def _fill(self, drivers: list[Driver]) -> None:
        """The selection stays with its driver, or else in its row."""
        selected = self.list.selected
        wanted = self._id_to_select or (selected.id if selected else "")
        self._id_to_select = ""
        ids = [driver.id for driver in drivers]
        self.list.fill(drivers, ids.index(wanted) if wanted in ids else self.list.index)

    def _needs_timing(self, driver: Driver) -> bool:
        return origin_of(driver) != "shipped" and not is_timed(driver, self._course)

    def _ask_for_line(self) -> None:
        driver = self.list.selected
        if driver and driver.waypoints not in self._lines:
            line = self._driving.ask((self._course, driver))
            if line:
                self._lines[driver.waypoints] = line

    def _work_in_hand(self) -> str:
        if self._driving.waiting and self._driving.progress.text:
            return in_words(self._driving.progress)
        return "Timing your drivers…" if self._timing.waiting else ""

    def _cells(self, driver: Driver) -> tuple[str, ...]:
        origin = ORIGIN_NAMES[origin_of(driver)]
        if is_outdated(driver, self._course):
            origin += ", outdated"
        times = ["…", "…"]
        if is_timed(driver, self._course):
            times = [f"{time_s:.2f}" if time_s else "–" for time_s in (driver.mean_s, driver.best_s)]
        style = "Wet" if driver.weather == "wet" else "Own" if driver.fitness else driver.style.capitalize()
        return title_of(driver), style, origin, *times

    def _to_actions(self, _driver: Driver) -> None:
        self.menu.focused = self._watch

    def _is_ticked(self, driver: Driver) -> bool:
        return is_entered(self.app, driver)

    def _toggle(self, driver: Driver) -> None:
        tick(self.app, driver, not self._is_ticked(driver))

    def _ticked(self) -> list[Driver]:
        return list(filter(self._is_ticked, self.list.rows))

    def _label_buttons(self) -> None:
        count = len(self._ticked())
        for verb, action in (("Watch", self._watch), ("Race", self._drive)):
            action.label = f"{verb} {count} ticked" if count else verb
        for action in (self._watch, self._drive, self._more):
            action.enabled = self.list.selected is not None

    def _race(self, players: int) -> None:
        if not self.list.selected:
            return
        drivers = self._ticked() or [self.list.selected]
        room = GRID_SLOTS - players
        if len(drivers) > room:
            self.app.notify(f"The grid has room for {room} drivers, and {len(drivers)} are ticked.")
        else:
            race_drivers(self, "Back to the drivers", self._course, drivers, players)

    def _open_menu(self) -> None:
        if driver := self.list.selected:
            self.app.show(DriverMenu(self.app, self, self._course, driver, self.list.rows))

    def _list_mine(self) -> None:
        self.app.load(lambda: MyDriversScreen(self.app, self, self.picker, self.reveal))


def _read_profiles(_course: Course) -> Profiles:
    return load_profiles()


def _time_and_list_drivers(course: Course, workers: Workers) -> list[Driver]:
    retime(course, workers)
    return known_drivers(course)


def _drive_line(question: tuple[Course, Driver], workers: Workers) -> Line:
    course, driver = question
    ((line,),) = workers.map(record_lines, [(driver.own_course(course), [driver.genome])])
    return line
