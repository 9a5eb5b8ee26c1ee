"""Finding a driver by the name that a user gives."""

import math
import os
from pathlib import Path

from ai.baseline import find_baseline
from ai.fitness import STYLES
from ai.library import Driver, as_waypoints, read_driver, setting_fingerprint, shipped_stable
from assets.files import InputError
from game.storage.database import Database
from physics.specs import CarModel
from tracks.track import Track


def known_drivers(track: Track, model: CarModel) -> list[Driver]:
    """Shipped and trained drivers, fastest first. Those bred on an earlier track, car or physics come last."""
    stable, current = shipped_stable(track.id, model.id), setting_fingerprint(track, model)
    drivers = [*(stable.drivers if stable else ()), *Database().drivers(track.id, model.id)]
    return sorted(drivers, key=lambda driver: (driver.fingerprint != current, driver.mean_s or math.inf))


def find_driver(name: str, track: Track, model: CarModel) -> Driver:
    """`baseline`, the fastest driver of a style, a driver's id, or a driver file."""
    if name == "baseline":
        return Driver(id=name, track=track.id, car=model.id, waypoints=as_waypoints(find_baseline(track, model).genome))
    if name not in STYLES and os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        driver = read_driver(Path(name))
        if driver.track and driver.track != track.id:
            raise InputError(f"{name}: this driver was bred for the track {driver.track!r}, not {track.id!r}")
        return driver
    drivers = known_drivers(track, model)
    for driver in drivers:
        if name in (driver.style, driver.id):
            return driver
    pair = f"--track {track.id} --car {model.id}"
    if name in STYLES:
        raise InputError(
            f"no {name} driver for {track.id} and {model.id} yet: breed one with `train {pair} --style {name}`"
        )
    choices = ", ".join(["baseline", *STYLES, *(driver.id for driver in drivers)])
    raise InputError(f"unknown driver {name!r} for {pair}: choose from {choices}, or give the path of a driver file")
