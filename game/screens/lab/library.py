"""The drivers of a track and car, and what can be done with them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import structs
from pygame import FRect

from ai.library import Driver, is_outdated, is_timed
from ai.parallel.workers import Workers
from ai.trials.line import Line, record_lines
from ai.waypoints.stored import Waypoints
from assets.files import to_json
from game.drawing.readouts import title_of
from game.screens.field.driver_actions import ask_name, import_driver_file, tick
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.training import start_training
from game.screens.kit.waiting import in_words
from game.screens.lab.actions import export_file, race_drivers
from game.screens.lab.compare import CompareScreen
from game.screens.lab.driver_card import draw_driver_card
from game.screens.lab.driving import DrivingLookup
from game.screens.lab.mine import MyDriversScreen
from game.storage.database import SavedRun, database
from game.storage.drivers import known_drivers, origin_of, retime
from game.storage.exchange import history_csv, saved_history
from game.storage.names import name_of
from game.storage.profiles import Profiles, load_profiles, repaint
from game.training.run import Assignment
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.listbox import Column, TickList
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED
from physics.course import Course
from tracks.track import GRID_SLOTS

_COLUMNS = (
    Column("Driver", 46, 205),
    Column("Style", 262, 76),
    Column("From", 344, 150),
    Column("Mean lap", 556, 80, numbers=True),
    Column("Best", 636, 70, numbers=True),
)
_TRAINED = ("trained",)
_OWN = (*_TRAINED, "imported")
_ANY = (*_OWN, "shipped")


class _Use(NamedTuple):
    """Something to do with the selected driver, if that has one of these origins."""

    label: str
    run: Callable[[Driver], object]
    origins: tuple[str, ...]
    help: str


class LibraryScreen(MenuScreen):
    title = "Drivers"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        super().__init__(app, parent)
        self.picker = picker
        self._course: Course = picker.course
        self._lines: dict[Waypoints, Line] = {}
        leader = app.lab.training.state.leader if app.lab.training else None
        self._id_to_select = leader.id if leader else ""
        self._listing = self.lookup(known_drivers)
        self._profiling = self.lookup(_read_profiles)
        self._profiles = Profiles()
        self._timing = self.watch(DrivingLookup(app.jobs, _time_and_list_drivers))
        self._driving = self.watch(DrivingLookup(app.jobs, _drive_line))

        self.list = TickList[Driver](
            FRect(64, 206, 664, 430), _COLUMNS, self._cells, self._is_ticked, self._toggle, self._to_actions, "Actions"
        )
        self._actions = [(self._action_for(use), use.origins) for use in self._uses()]
        buttons = [
            *(action for action, _ in self._actions),
            Action("Import", self._browse, "Bring in a driver file, or drop one on the window. It is timed here."),
            Action("All mine", self._list_all, "Your own drivers of every track and car."),
            Action("Back", self.back),
        ]
        self._buttons = grid(buttons, FRect(740, 418, 154, 38), columns=3)
        self.menu = Menu([*grid(picker.choices(), FRect(64, 112, 664, 40)), self.list, *self._buttons])
        self.menu.focused = self.list

    def reveal(self, driver: Driver) -> None:
        """Go to a driver that has just been added."""
        self.app.preferences.track = driver.track
        self.app.preferences.car = driver.car
        self._id_to_select = driver.id
        self._listing.forget()
        self._timing.forget()

    def update(self, dt: float) -> None:
        self._follow_picker()
        drivers = self._listing.ask(self._course)
        self.list.empty = "" if drivers is None else "No drivers yet. Train one, or import one."
        if drivers is not None and not self.list.rows:
            self._fill(drivers)
        self._ask_for_line()  # before the timing, which is far slower and shares its queue
        if drivers and any(map(self._needs_timing, drivers)):
            drivers = self._timing.ask(self._course) or drivers
        if drivers is not None and drivers is not self.list.rows:
            self._fill(drivers)
        self._profiles = self._profiling.ask(self._course) or self._profiles
        self._label_buttons()
        selected = self.list.selected
        for action, origins in self._actions:
            action.enabled = selected is not None and origin_of(selected) in origins
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        driver = self.list.selected
        line = self._lines.get(driver.waypoints) if driver else None
        draw_driver_card(canvas, FRect(740, 112, 476, 298), self._course, driver, line, self._profiles)
        canvas.text(self.menu.focused.help, (1214, 654), 16, anchor="midright")
        canvas.text(self._work_in_hand(), (68, 654), 15, MUTED)

    def _uses(self) -> list[_Use]:
        history_help = "Save its run's best and mean for each generation, in the exports folder."
        return [
            _Use(
                "Watch",
                partial(self._race, players=0),
                _ANY,
                "See the ticked drivers race in this car, or else this one.",
            ),
            _Use("Race", self._race, _ANY, "Race the ticked drivers yourself in this car, or else this one."),
            _Use("Tick", self._toggle, _ANY, "Ticked drivers are in the field of your races and new championships."),
            _Use("Compare", self._compare, _ANY, "Set it beside another driver, corner by corner."),
            _Use("Train further", self._train, _ANY, "Start a new run from it. It stays as it is."),
            _Use("Resume run", self._resume, _TRAINED, "Go on with the run that bred it, from its last generation."),
            _Use("Rename", partial(ask_name, self.app, self), _OWN, "Give it a name of your own."),
            _Use("Livery", self._next_livery, _ANY, "Paint it in the next colours."),
            _Use("Delete", self._ask_to_delete, _OWN, "Delete it, and the run that bred it."),
            _Use("Export", self._export, _ANY, "Save it in the exports folder, as a file that a friend can import."),
            _Use("History CSV", self._export_history, _TRAINED, history_help),
        ]

    def _action_for(self, use: _Use) -> Action:
        def run() -> None:
            if self.list.selected:
                use.run(self.list.selected)

        return Action(use.label, run, use.help)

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
        return origin_of(driver) in _OWN and not is_timed(driver, self._course)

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
        origin = origin_of(driver).capitalize()
        if is_outdated(driver, self._course):
            origin += ", outdated"
        times = ["…", "…"]
        if is_timed(driver, self._course):
            times = [f"{time_s:.2f}" if time_s else "–" for time_s in (driver.mean_s, driver.best_s)]
        style = "Wet" if driver.weather == "wet" else "Own" if driver.fitness else driver.style.capitalize()
        return title_of(driver), style, origin, *times

    def _to_actions(self, _driver: Driver) -> None:
        self.menu.focused = self._buttons[0]

    def _is_ticked(self, driver: Driver) -> bool:
        return self.app.preferences.field.get(driver.id, False)

    def _toggle(self, driver: Driver) -> None:
        tick(self.app, driver, not self._is_ticked(driver))

    def _ticked(self) -> list[Driver]:
        return list(filter(self._is_ticked, self.list.rows))

    def _label_buttons(self) -> None:
        count = len(self._ticked())
        for verb, (action, _) in zip(("Watch", "Race"), self._actions, strict=False):
            action.label = f"{verb} {count} ticked" if count else verb
        selected = self.list.selected
        tick_action, _ = self._actions[2]
        tick_action.label = "Untick" if selected and self._is_ticked(selected) else "Tick"

    def _race(self, driver: Driver, players: int = 1) -> None:
        drivers = self._ticked() or [driver]
        room = GRID_SLOTS - players
        if len(drivers) > room:
            self.app.notify(f"The grid has room for {room} drivers, and {len(drivers)} are ticked.")
        else:
            race_drivers(self.app, self._course, drivers, players)

    def _next_livery(self, driver: Driver) -> None:
        self.app.save(partial(repaint, driver.id))
        self._profiling.forget()

    def _compare(self, driver: Driver) -> None:
        self.app.load(lambda: CompareScreen(self.app, self, self._course, [driver], self.list.rows))

    def _train(self, driver: Driver) -> None:
        settings = structs.replace(
            self.app.lab.options.settings(driver.style), weather=driver.weather, tyres=driver.tyres
        )
        start_training(self.app, [Assignment(self._course, settings, origin=driver)])

    def _resume(self, driver: Driver) -> None:
        def resume(run: SavedRun | None) -> None:
            lab = self.app.lab
            if not run:
                self.app.notify("That driver was bred as a rival, and has no run. Train further starts one from it.")
            elif lab.training and lab.is_training and lab.training.state.run_id == run.id:
                self.app.open_lab()
            else:
                start_training(self.app, [Assignment(self._course, run.settings, run.id)])

        self.app.wait(self.app.jobs.run(partial(database().run_of, driver.id), resume))

    def _ask_to_delete(self, driver: Driver) -> None:
        lab = self.app.lab
        leader = lab.training.state.leader if lab.training else None
        is_in_the_lab = leader is not None and leader.id == driver.id
        if is_in_the_lab and lab.is_training:
            self.app.notify("That driver is still training. Stop its run first.")
            return

        def delete() -> None:
            if is_in_the_lab:
                lab.dismiss()
            self.app.preferences.field.pop(driver.id, None)
            self.app.save(lambda: database().delete(driver.id))

        warning = "This cannot be undone."
        if origin_of(driver) in _TRAINED:
            warning = f"Its run and history go with it. {warning}"
        self.app.show(ConfirmScreen(self.app, self, f"Delete {title_of(driver)}?", warning, "Delete", delete))

    def _export(self, driver: Driver) -> None:
        named = driver if origin_of(driver) == "shipped" else structs.replace(driver, name=name_of(driver))
        export_file(self.app, named, ".json", lambda: to_json(named))

    def _export_history(self, driver: Driver) -> None:
        export_file(self.app, driver, ".csv", lambda: history_csv(saved_history(driver.id)))

    def _list_all(self) -> None:
        self.app.load(lambda: MyDriversScreen(self.app, self, self.picker, self.reveal))

    def _browse(self) -> None:
        def take(path: Path) -> None:
            import_driver_file(self.app, path, self.reveal)

        self.app.show(BrowserScreen(self.app, self, "Import a driver", take))


def _read_profiles(_course: Course) -> Profiles:
    return load_profiles()


def _time_and_list_drivers(course: Course, workers: Workers) -> list[Driver]:
    retime(course, workers)
    return known_drivers(course)


def _drive_line(question: tuple[Course, Driver], workers: Workers) -> Line:
    course, driver = question
    ((line,),) = workers.map(record_lines, [(driver.own_course(course), [driver.genome])])
    return line
