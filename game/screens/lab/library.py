"""The drivers of a track and car, and what can be done with them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pygame import FRect

from ai.library import Driver, setting_fingerprint
from ai.line import Line, record_lines
from assets.files import to_json
from game.screens.browser import BrowserScreen
from game.screens.dialogs import ConfirmScreen, NameScreen
from game.screens.lab.actions import export_file, import_driver_file, race_driver, start_training
from game.screens.lab.compare import CompareScreen
from game.screens.lab.panels import draw_driver_card
from game.screens.page import Page
from game.screens.picker import PickerScreen
from game.screens.screen import Host, Screen
from game.storage.database import database
from game.storage.drivers import known_drivers, origin_of, retime, tidy_name, title_of
from game.storage.exchange import history_csv, saved_history
from game.training.run import Assignment
from game.widgets.canvas import Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Action, Menu, grid
from physics.specs import CarModel
from tracks.track import Track

Pair = tuple[Track, CarModel]
_COLUMNS = (
    Column("Driver", 20, 225),
    Column("Style", 256, 80),
    Column("From", 340, 150),
    Column("Mean lap", 556, 80, numbers=True),
    Column("Best", 636, 70, numbers=True),
)


class LibraryScreen(Page):
    title = "Drivers"

    def __init__(self, app: Host, parent: Screen, picker: PickerScreen) -> None:
        super().__init__(app, parent)
        self._picker = picker
        self._pair, self._fingerprint = (self._picker.track, self._picker.model), ""
        self._lines: dict[object, Line] = {}
        self._recording, self._wanted = False, ""
        self.list = ListBox[Driver](FRect(64, 206, 664, 430), _COLUMNS, self._cells, self._to_actions, "Actions")
        self.list.empty = "No drivers yet. Train one, or import one."
        uses: dict[str, tuple[Callable[[Driver], object], str]] = {
            "Watch": (lambda driver: race_driver(app, *self._pair, driver, players=0), "See it race the rivals."),
            "Race": (lambda driver: race_driver(app, *self._pair, driver), "Race it yourself. It starts on pole."),
            "Compare": (self._compare, "Set it beside another driver, corner by corner."),
            "Train further": (self._train, "Start a new run from it. It stays as it is."),
            "Rename": (self._rename, "Give it a name of your own."),
            "Delete": (self._ask_to_delete, "Delete it, and the run that bred it."),
            "Export": (self._export, "Save it in the exports folder, as a file that a friend can import."),
            "History CSV": (
                self._export_history,
                "Save its run's best and mean for each generation, in the exports folder.",
            ),
        }
        self._actions = {name: Action(name, partial(self._use, use), about) for name, (use, about) in uses.items()}
        about = "Bring in a driver file, or drop one on the window. It is timed here."
        items = [*self._actions.values(), Action("Import", self._browse, about), Action("Back", self.back)]
        self._buttons = grid(items, FRect(740, 418, 234.5, 38), columns=2)
        self.menu = Menu([*grid(self._picker.pickers()[:2], FRect(64, 112, 664, 40)), self.list, *self._buttons])
        self.menu.focused = self.list
        self._load()

    def reveal(self, driver: Driver) -> None:
        self.app.preferences.track, self.app.preferences.car, self._wanted = driver.track, driver.car, driver.id
        self._load()

    def update(self, dt: float) -> None:
        if self._pair != (self._picker.track, self._picker.model):
            self._load()
        super().update(dt)
        driver = self.list.selected
        origin = origin_of(driver) if driver else None
        allowed = {"Rename": ("trained", "imported"), "Delete": ("trained", "imported"), "History CSV": ("trained",)}
        for name, action in self._actions.items():
            action.enabled = origin is not None and origin in allowed.get(name, (origin,))
        if driver and not self._recording and driver.waypoints not in self._lines:
            self._recording, job = True, (*self._pair, [driver.genome])
            self.app.jobs.drive(lambda w: w.map(record_lines, [job])[0][0], partial(self._recorded, driver))

    def draw_content(self, canvas: Canvas) -> None:
        driver = self.list.selected
        line = self._lines.get(driver.waypoints) if driver else None
        draw_driver_card(canvas, FRect(740, 112, 476, 298), self._pair[0], driver, line, self._fingerprint)
        canvas.text(self.menu.focused.help, (1214, 654), 16, anchor="midright")

    def _cells(self, driver: Driver) -> tuple[str, ...]:
        timed = driver.timed_with == self._fingerprint
        times = ("…" if not timed else f"{time:.2f}" if time else "–" for time in (driver.mean_s, driver.best_s))
        mark = ", outdated" if driver.fingerprint not in ("", self._fingerprint) else ""
        return title_of(driver), driver.style.capitalize(), origin_of(driver).capitalize() + mark, *times

    def _load(self) -> None:
        pair = self._picker.track, self._picker.model
        if pair != self._pair:
            self._lines.clear()
            self.list.fill(())
        self._pair, self._fingerprint = pair, setting_fingerprint(*pair)
        self.app.jobs.run(lambda: known_drivers(*pair), partial(self._loaded, pair, True))

    def _loaded(self, pair: Pair, first: bool, drivers: list[Driver]) -> None:
        if pair != self._pair:
            return
        wanted, self._wanted = self._wanted or (self.list.selected and self.list.selected.id), ""
        self.list.fill(drivers, next((i for i, driver in enumerate(drivers) if driver.id == wanted), self.list.index))

        def reload(_: None) -> None:
            self.app.jobs.run(lambda: known_drivers(*pair), partial(self._loaded, pair, False))

        if first and any(
            driver.timed_with != self._fingerprint and origin_of(driver) != "shipped" for driver in drivers
        ):
            self.app.jobs.drive(partial(retime, *pair), reload)

    def _recorded(self, driver: Driver, line: Line) -> None:
        self._recording = False
        if (driver.track, driver.car) == tuple(each.id for each in self._pair):
            self._lines[driver.waypoints] = line

    def _to_actions(self, _driver: Driver) -> None:
        self.menu.focused = self._buttons[0]

    def _use(self, use: Callable[[Driver], object]) -> None:
        if self.list.selected:
            use(self.list.selected)

    def _compare(self, driver: Driver) -> None:
        self.app.show(CompareScreen(self.app, self, *self._pair, [driver], self.list.rows))

    def _train(self, driver: Driver) -> None:
        start_training(self.app, [Assignment(*self._pair, self.app.lab.options.settings(driver.style), origin=driver)])

    def _rename(self, driver: Driver) -> None:
        def named(name: str) -> None:
            self.app.jobs.save(lambda: database().rename(driver.id, tidy_name(name)), lambda _: self._load())

        self.app.show(NameScreen(self.app, self, driver.name, named))

    def _ask_to_delete(self, driver: Driver) -> None:
        training = self.app.lab.training
        its_run = bool(training and training.state.leader and training.state.leader.id == driver.id)
        if training and its_run and training.alive:
            self.app.notify("That driver is still training. Stop its run first.")
            return

        def delete() -> None:
            if its_run:
                self.app.lab.training = None
            self.app.jobs.save(lambda: database().delete(driver.id), lambda _: self._load())

        about = "Its run and history go with it. " * (origin_of(driver) == "trained") + "This cannot be undone."
        self.app.show(ConfirmScreen(self.app, self, f"Delete {title_of(driver)}?", about, "Delete", delete))

    def _export(self, driver: Driver) -> None:
        export_file(self.app, driver, ".json", lambda: to_json(driver))

    def _export_history(self, driver: Driver) -> None:
        export_file(self.app, driver, ".csv", lambda: history_csv(saved_history(driver.id)))

    def _browse(self) -> None:
        self.app.show(
            BrowserScreen(
                self.app, self, "Import a driver", lambda path: import_driver_file(self.app, path, self.reveal)
            )
        )
