"""What can be done with one driver of the library, beyond racing and watching it."""

from collections.abc import Sequence
from functools import partial

from msgspec import structs

from ai.library import Driver
from assets.files import to_json
from game.drawing.readouts import title_of
from game.screens.field.driver_actions import ask_name
from game.screens.kit.dialogs import ConfirmScreen, Dialog
from game.screens.kit.screen import Host, Screen
from game.screens.kit.training import start_training
from game.screens.lab.actions import EnterAction, export_file
from game.screens.lab.compare import CompareScreen
from game.screens.lab.list_dialog import ListDialog
from game.storage.database import SavedRun, database
from game.storage.drivers import origin_of
from game.storage.exchange import history_csv, saved_history
from game.storage.names import name_of
from game.storage.profiles import repaint
from game.training.run import Assignment
from game.widgets.buttons import Action
from physics.course import Course

_ABOUT_TRAINING = "Go on with the run that bred it, or start a new run from it, which leaves this driver as it is."
_ABOUT_EXPORTS = "A friend can import the driver file. The history has each generation's best and mean lap."


class DriverMenu(ListDialog):
    """The actions that apply to one driver. `others` are the drivers that it can be compared with."""

    def __init__(self, app: Host, parent: Screen, course: Course, driver: Driver, others: Sequence[Driver]) -> None:
        self._course = course
        self._driver = driver
        self._others = others
        origin = origin_of(driver)
        train = self.closing("Train further", self._train, "Start a new run from it. It stays as it is.")
        export = self.closing("Export", self._export, "Save it in the exports folder, for a friend to import.")
        if origin == "trained":
            ways_to_train = [self.closing("Resume run", self._resume), self.closing("New run", self._train)]
            files = [self.closing("Driver file", self._export), self.closing("History CSV", self._export_history)]
            train = self._question("Train further", _ABOUT_TRAINING, ways_to_train)
            export = self._question("Export", _ABOUT_EXPORTS, files)
        rows = [
            EnterAction(app, driver),
            self.closing("Compare", self._compare, "Set it beside another driver, corner by corner."),
            train,
            self.closing("Repaint", partial(app.save, partial(repaint, driver.id)), "Paint it in the next colours."),
            export,
        ]
        if origin != "shipped":
            rows += [
                self.closing("Rename", partial(ask_name, app, parent, driver), "Give it a name of your own."),
                self.closing("Delete", self._ask_to_delete, "Delete it for good."),
            ]
        super().__init__(app, parent, title_of(driver), rows)

    def _question(self, label: str, about: str, answers: list[Action]) -> Action:
        return self.closing(label, lambda: self.app.show(Dialog(self.app, self.parent, label, about, answers)), about)

    def _compare(self) -> None:
        self.app.load(lambda: CompareScreen(self.app, self.parent, self._course, [self._driver], self._others))

    def _train(self) -> None:
        driver = self._driver
        settings = self.app.lab.options.settings(driver.style)
        settings = structs.replace(settings, weather=driver.weather, tyres=driver.tyres)
        start_training(self.app, [Assignment(self._course, settings, origin=driver)])

    def _resume(self) -> None:
        def resume(run: SavedRun | None) -> None:
            lab = self.app.lab
            if not run:
                self.app.notify("That driver was bred as a rival, and has no run. Choose New run to start one from it.")
            elif lab.training and lab.is_training and lab.training.state.run_id == run.id:
                self.app.open_lab()
            else:
                start_training(self.app, [Assignment(self._course, run.settings, run.id)])

        self.app.wait(self.app.jobs.run(partial(database().run_of, self._driver.id), resume))

    def _ask_to_delete(self) -> None:
        driver = self._driver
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
        if origin_of(driver) == "trained":
            warning = f"Its run and history go with it. {warning}"
        self.app.show(ConfirmScreen(self.app, self.parent, f"Delete {title_of(driver)}?", warning, "Delete", delete))

    def _export(self) -> None:
        driver = self._driver
        named = driver if origin_of(driver) == "shipped" else structs.replace(driver, name=name_of(driver))
        export_file(self.app, named, ".json", lambda: to_json(named))

    def _export_history(self) -> None:
        export_file(self.app, self._driver, ".csv", lambda: history_csv(saved_history(self._driver.id)))
