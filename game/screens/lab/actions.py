"""What several of the lab's screens can do with a run or a driver."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ai.library import Driver
from ai.workers import Workers
from game.drawing.readouts import title_of
from game.race.setup import preferred_race
from game.screens.screen import Host
from game.storage.exchange import export, import_driver
from game.training.run import Assignment
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track


def start_training(app: Host, assignments: Sequence[Assignment]) -> None:
    app.lab.start(assignments)
    app.open_lab()


def race_driver(app: Host, track: Track, model: CarModel, driver: Driver, players: int = 1) -> None:
    """With no players, it is watched."""
    setup = preferred_race(app.preferences, track, model)
    app.start_race(replace(setup, players=players, guests=(driver,)))


def export_file(app: Host, driver: Driver, suffix: str, content: Callable[[], bytes]) -> None:
    """`content` is called in the background."""

    def exported(path: Path) -> None:
        app.notify(f"Saved as {path}", warning=False)

    app.jobs.save(lambda: export(driver, suffix, content()), exported)


def import_driver_file(app: Host, path: Path, then: Callable[[Driver], object]) -> None:
    """A file that names no track or car is driven with those that the player chose last."""
    track_id = app.preferences.track
    car_id = app.preferences.car

    def drive(workers: Workers) -> tuple[Driver, bool]:
        return import_driver(path, load_track(track_id), load_car(car_id), workers)

    def imported(result: tuple[Driver, bool]) -> None:
        driver, is_new = result
        news = _describe_import(driver) if is_new else f"You already have {title_of(driver)}."
        app.notify(news, warning=False)
        then(driver)

    app.notify(f"Driving {path.name}…", warning=False)
    app.jobs.drive(drive, imported)


def _describe_import(driver: Driver) -> str:
    lap = f"its mean lap here is {driver.mean_s:.2f} s" if driver.mean_s else "it cannot finish a lap here"
    return f"Imported {title_of(driver)} for {driver.track} with the {driver.car} car: {lap}."
