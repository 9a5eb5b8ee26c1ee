"""What several screens can do with a driver: name it, tick it, and bring it in from a file."""

from collections.abc import Callable
from pathlib import Path

from ai.bots.bot import AnyDriver
from ai.brains.brain import Brain, holds_brain
from ai.library import MAX_NAME, Driver
from ai.parallel.workers import Workers
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.dialogs import TextScreen
from game.screens.kit.screen import Host, Screen
from game.storage.any_driver import rename_driver
from game.storage.brains import import_brain
from game.storage.exchange import Import, import_drivers, read_import
from game.storage.names import name_of
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track


def ask_name(app: Host, parent: Screen, driver: AnyDriver) -> None:
    """The parent screen shows the new name by itself: its lookups run again when the dialog closes, after the save."""

    def rename(name: str) -> None:
        app.save(lambda: rename_driver(driver, name))

    app.show(TextScreen(app, parent, "Name this driver", name_of(driver), MAX_NAME, rename))


def tick(app: Host, driver: AnyDriver, is_in: bool) -> None:
    """Put it in the field, or take it out."""
    app.preferences.field[driver.id] = is_in


def browse_for_driver(app: Host, parent: Screen, title: str, then: Callable[[Driver | Brain], object]) -> None:
    """Let the player pick a driver's file, and import it."""
    app.show(BrowserScreen(app, parent, title, lambda path: import_driver_file(app, path, then)))


def import_driver_file(app: Host, path: Path, then: Callable[[Driver | Brain], object]) -> None:
    """Whether it holds waypoints or a brain."""

    def take(is_brain: bool) -> None:
        (_import_brain if is_brain else _import_waypoints)(app, path, then)

    app.jobs.run(lambda: holds_brain(path), take)


def _import_waypoints(app: Host, path: Path, then: Callable[[Driver], object]) -> None:
    """A file that names no track or car is driven with those that the player chose last."""
    track_id = app.preferences.track
    car_id = app.preferences.car

    def drive(workers: Workers) -> Import:
        course, driver = read_import(path, Course(load_track(track_id), load_car(car_id)))
        return import_drivers(course, [driver], workers)[0]

    def imported(result: Import) -> None:
        driver, is_new = result
        news = _describe_import(driver) if is_new else f"You already have {name_of(driver)}."
        app.notify(news, warning=False)
        then(driver)

    app.notify(f"Driving {path.name}…", warning=False)
    app.jobs.drive(drive, imported)


def _import_brain(app: Host, path: Path, then: Callable[[Brain], object]) -> None:
    def imported(result: tuple[Brain, bool]) -> None:
        brain, is_new = result
        news = "Imported the brain {}. It is in the Lab, under Grow a brain." if is_new else "You already have {}."
        app.notify(news.format(name_of(brain)), warning=False)
        then(brain)

    app.jobs.save(lambda: import_brain(path), imported)


def _describe_import(driver: Driver) -> str:
    lap = f"its mean lap here is {driver.mean_s:.2f} s" if driver.mean_s else "it cannot finish a lap here"
    return f"Imported {name_of(driver)} for {driver.track} with the {driver.car} car: {lap}."
