"""What several of the lab's screens can do with a run or a driver."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ai.library import Driver
from game.race.setup import preferred_race
from game.screens.screen import Host
from game.storage.drivers import title_of
from game.storage.exchange import export, import_driver
from game.training.run import Assignment
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track


def start_training(app: Host, assignments: Sequence[Assignment]) -> None:
    app.lab.start(assignments)
    app.open_lab()


def race_driver(app: Host, track: Track, model: CarModel, driver: Driver, players: int = 1) -> None:
    """With no players, it is watched."""
    app.start_race(replace(preferred_race(app.preferences, track, model), players=players, guests=(driver,)))


def export_file(app: Host, driver: Driver, suffix: str, content: Callable[[], bytes]) -> None:
    app.jobs.save(lambda: export(driver, suffix, content()), lambda path: app.notify(f"Saved as {path}", warning=False))


def import_driver_file(app: Host, path: Path, then: Callable[[Driver], object]) -> None:
    track_id, car_id = app.preferences.track, app.preferences.car

    def imported(result: tuple[Driver, bool]) -> None:
        driver, is_new = result
        app.notify(_describe_import(driver) if is_new else f"You already have {title_of(driver)}.", warning=False)
        then(driver)

    app.notify(f"Driving {path.name}…", warning=False)
    app.jobs.drive(lambda workers: import_driver(path, load_track(track_id), load_car(car_id), workers), imported)


def _describe_import(driver: Driver) -> str:
    lap = f"its mean lap here is {driver.mean_s:.2f} s" if driver.mean_s else "it cannot finish a lap here"
    return f"Imported {title_of(driver)} for {driver.track} with the {driver.car} car: {lap}."
