"""The drivers of a track and car, shipped and the player's own: ranking them, and finding one by name."""

import math
import os
from pathlib import Path

from ai.bots.bot import SUFFIX
from ai.library import (
    MAX_NAME,
    Driver,
    as_waypoints,
    read_driver,
    setting_fingerprint,
    setting_fingerprints,
    shipped_forebears,
    shipped_stable,
)
from ai.parallel.workers import Workers
from ai.runs.judging import judge
from ai.trials.baseline import find_baseline
from ai.trials.fitness import STYLES, Style
from assets.files import InputError
from game.storage.database import database
from game.storage.names import name_of
from game.storage.store import store
from physics.specs import CarModel
from tracks.track import Track

RELIABLE_SHARE = 0.9
"""A driver with fewer valid laps than this ranks below all that have more, since only valid laps make its times."""


def origin_of(driver: Driver) -> str:
    return {"run": "trained", "bred": "trained", "imported": "imported"}.get(driver.id.rpartition("-")[0], "shipped")


def tidy_name(text: str) -> str:
    """One line of printable characters, within the limit."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:MAX_NAME]


def ranked(drivers: list[Driver], fingerprint: str, style: Style = "balanced") -> list[Driver]:
    """Best first, by a style's own measure. Times from another track, car or physics count for nothing."""

    def rank(driver: Driver) -> tuple[bool, bool, float]:
        measures = {"cautious": driver.worst_s, "reckless": driver.best_s, "stunt": -driver.jump_m2}
        measure = measures.get(style, driver.mean_s) or math.inf
        return driver.timed_with != fingerprint, driver.valid_share < RELIABLE_SHARE, measure

    return sorted(drivers, key=rank)


def known_drivers(track: Track, model: CarModel) -> list[Driver]:
    """Shipped and own drivers, fastest first."""
    stable = shipped_stable(track.id, model.id)
    drivers = [*(stable.drivers if stable else ()), *database().drivers(track.id, model.id)]
    return ranked(drivers, setting_fingerprint(track, model))


def retime(track: Track, model: CarModel, workers: Workers) -> None:
    """Drive the player's drivers that have no times, or only times from before a change, and save what they do."""
    current = setting_fingerprint(track, model)
    stale = [driver for driver in database().drivers(track.id, model.id) if driver.timed_with != current]
    if stale:
        for driver in judge(track, model, stale, workers):
            database().save_times(driver)


def own_drivers(track: Track, model: CarModel) -> list[Driver]:
    """Those that knew only the physics of an earlier release are driven again, so that they go on racing unasked."""
    _, *earlier = setting_fingerprints(track, model)
    own = database().drivers(track.id, model.id)
    if not any((driver.timed_with or driver.fingerprint) in earlier for driver in own):
        return own
    retime(track, model, Workers(0))
    return database().drivers(track.id, model.id)


def baseline_driver(track: Track, model: CarModel) -> Driver:
    waypoints = as_waypoints(find_baseline(track, model).genome)
    return Driver(id="baseline", track=track.id, car=model.id, waypoints=waypoints)


def refuse_code(name: str) -> None:
    """Where only waypoints will do."""
    if name.lower().endswith(SUFFIX) and os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        folder = store().root / "bots"
        raise InputError(f"{name} is code, and was not run. To race a bot, put it in {folder} and tick it in the field")


def find_driver(name: str, track: Track, model: CarModel) -> Driver:
    """`baseline`, the best driver of a style, a driver's id or name, or a driver file."""
    refuse_code(name)
    if name == "baseline":
        return baseline_driver(track, model)
    for style in STYLES:
        if name == style:
            return _best_of_style(style, track, model)
    if os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        return _from_file(name, track)
    return _by_id_or_name(name, track, model)


def _best_of_style(style: Style, track: Track, model: CarModel) -> Driver:
    retime(track, model, Workers(0))
    bred = [driver for driver in known_drivers(track, model) if driver.style == style]
    if not bred:
        command = f"train --track {track.id} --car {model.id} --style {style}"
        raise InputError(f"no {style} driver for {track.id} and {model.id} yet: breed one with `{command}`")
    return ranked(bred, setting_fingerprint(track, model), style)[0]


def _from_file(path: str, track: Track) -> Driver:
    driver = read_driver(Path(path))
    if driver.track.strip().lower() not in ("", track.id.lower()):
        raise InputError(f"{path}: this driver was bred for the track {driver.track!r}, not {track.id!r}")
    return driver


def _by_id_or_name(name: str, track: Track, model: CarModel) -> Driver:
    drivers = known_drivers(track, model)
    with_id = [driver for driver in (*drivers, *shipped_forebears(track.id, model.id)) if driver.id == name]
    with_name = [driver for driver in drivers if name and driver.name == name]
    with_suggested_name = [driver for driver in drivers if name_of(driver).casefold() == name.casefold()]
    found = with_id or with_name or with_suggested_name
    if len(found) > 1:
        raise InputError(f"{len(found)} drivers are called {name!r}: choose from {', '.join(d.id for d in found)}")
    if found:
        return found[0]
    pair = f"--track {track.id} --car {model.id}"
    if other := database().driver(name):
        raise InputError(f"{name} was bred for --track {other.track} --car {other.car}, not {pair}")
    ids = (driver.id if origin_of(driver) == "shipped" else f"{driver.id} ({name_of(driver)})" for driver in drivers)
    choices = ", ".join(["baseline", *STYLES, *ids])
    files = "or give the path of a driver file. A bot's name ends in .py"
    raise InputError(f"unknown driver {name!r} for {pair}: choose from {choices}, {files}")
