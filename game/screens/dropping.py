"""What is dropped on the window: a circuit, a car, a ghost, an arena population, a driver or a folder of saves."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ai.brains.brain import Brain
from ai.library import Driver
from game.race.laps.ghost_file import holds_ghost
from game.screens.arena.setup import import_population_file
from game.screens.editor.editor import EditorScreen
from game.screens.editor.importing import ImportScreen
from game.screens.editor.tracks import TracksScreen
from game.screens.field.choosing import FieldScreen
from game.screens.field.driver_actions import import_driver_file
from game.screens.field.drivers import DriversScreen
from game.screens.front import FrontScreen
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import CourseScreen, Picker, PickerScreen
from game.screens.kit.screen import Host
from game.screens.lab.brain.listing import BrainsScreen
from game.screens.lab.library import LibraryScreen
from game.screens.modes.ghosts import GhostsScreen, import_ghost_file
from game.screens.modes.records import RecordsScreen
from game.storage.cars import add_car, holds_car
from game.storage.exchange import holds_population
from game.storage.take_over import REPLACED, saves_of, take_over
from physics.specs import CarModel
from tracks.importing.reading import holds_circuit, read_circuit
from tracks.library import add_track

ABOUT_TAKING_OVER = (
    "They are copied in beside yours, with their settings. Any file that they replace is kept in the folder "
    f"“{REPLACED}”. Training stops, and the game starts again."
)


def take_drop(app: Host, path: Path) -> None:
    def deliver(take: Callable[[Host, Path], None]) -> None:
        if take in (import_population_file, _take_ghost) and isinstance(app.screen, BrowserScreen):
            app.screen.back()  # or the browser would read the file as a driver or a circuit
        if not app.screen.take_drop(path):
            take(app, path)

    app.jobs.run(lambda: _taker_of(path), deliver)


def _taker_of(path: Path) -> Callable[[Host, Path], None]:
    if path.is_dir():
        return _take_saves
    if holds_ghost(path):
        return _take_ghost
    if holds_car(path):
        return _take_car
    if holds_circuit(path):
        return _take_circuit
    return import_population_file if holds_population(path) else _take_driver


def _take_saves(app: Host, folder: Path) -> None:
    def ask(saves: Path) -> None:
        if not isinstance(app.screen, FrontScreen):
            app.notify("To take over those saves, go to the main menu and drop the folder again.")
            return
        agreed = partial(app.start_over, partial(take_over, saves))
        app.show(ConfirmScreen(app, app.screen, "Take over these saves?", ABOUT_TAKING_OVER, "Take over", agreed))

    app.jobs.run(lambda: saves_of(folder), ask)


def _take_driver(app: Host, path: Path) -> None:
    def reveal(driver: Driver | Brain) -> None:
        if isinstance(app.screen, LibraryScreen | BrainsScreen):
            app.screen.reveal(driver)
        elif isinstance(app.screen, FieldScreen | DriversScreen):
            app.screen.take_in(driver)

    import_driver_file(app, path, reveal)


def _take_ghost(app: Host, path: Path) -> None:
    """Show it, ready to race, unless that would interrupt something."""

    def reveal(kept: Path) -> None:
        screen = app.screen
        if isinstance(screen, GhostsScreen):
            screen.reveal(kept)
        elif isinstance(screen, FrontScreen | CourseScreen | RecordsScreen):
            app.load(lambda: GhostsScreen(app, screen, kept))

    import_ghost_file(app, path, reveal)


def _take_car(app: Host, path: Path) -> None:
    """A screen that picks cars offers the new car at once, and a set-up screen picks it."""

    def added(model: CarModel) -> None:
        app.notify(f"{model.name} is among your cars, as {model.id}.", warning=False)
        picker = getattr(app.screen, "picker", None)
        if isinstance(picker, Picker):
            picker.add_car(model)
        if isinstance(app.screen, FrontScreen | PickerScreen):
            app.preferences.car = model.id

    app.notify(f"Driving {path.name}…", warning=False)
    app.jobs.save(lambda: add_car(path), added)


def _take_circuit(app: Host, path: Path) -> None:
    """Show the circuit for review. If that would interrupt something, add it to the tracks as it is."""
    screen = app.screen
    if isinstance(screen, ImportScreen):
        app.show(ImportScreen(app, screen.parent, path))
    elif isinstance(screen, EditorScreen | TracksScreen):
        app.show(ImportScreen(app, screen, path))
    elif isinstance(screen, FrontScreen | PickerScreen):
        app.load(lambda: ImportScreen(app, TracksScreen(app), path))
    else:
        app.jobs.save(lambda: _add(path), lambda news: app.notify(news, warning=False))


def _add(path: Path) -> str:
    layout, notes, _ = read_circuit(path)
    add_track(layout, path.stem)
    return " ".join([f"Added {layout.name} to your tracks.", *notes])
