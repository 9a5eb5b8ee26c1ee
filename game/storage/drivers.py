"""The drivers of a track and car, shipped and the player's own: ranking them, and finding one by name."""

import math
import os
from pathlib import Path

from ai.bots.bot import SUFFIX, AnyDriver
from ai.brains.brain import Brain, holds_brain
from ai.library import (
    MAX_NAME,
    Driver,
    course_fingerprint,
    course_fingerprints,
    is_timed,
    read_driver,
    shipped_drivers,
    shipped_stable,
)
from ai.parallel.workers import Workers
from ai.rivals.archive import shipped_archive
from ai.rivals.lineage import Lineage, request_in
from ai.runs.judging import judge
from ai.trials.baseline import find_baseline
from ai.trials.fitness import STYLES, Style
from assets.files import InputError
from game.storage.database import database
from game.storage.names import name_of
from game.storage.store import store
from physics.course import Course
from tracks.track import Track

RELIABLE_SHARE = 0.9
"""A driver with fewer valid laps than this ranks below all that have more, since only valid laps make its times."""


def origin_of(driver: AnyDriver) -> str:
    if isinstance(driver, Brain) and driver.id.startswith("brain-"):
        return "imported" if driver.id.startswith("brain-imported-") else "trained"
    return {"run": "trained", "bred": "trained", "imported": "imported"}.get(driver.id.rpartition("-")[0], "shipped")


def tidy_name(text: str) -> str:
    """One line of printable characters, within the limit."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:MAX_NAME]


def suits_track(driver: Driver, track_id: str) -> bool:
    """Whether a driver was bred for a track, or does not say which track it was bred for."""
    return driver.track.strip().lower() in ("", track_id.lower())


def suits_car(driver: Driver, car_id: str) -> bool:
    """Whether a driver was bred for a car, or does not say which car it was bred for."""
    return driver.car.strip().lower() in ("", car_id.lower())


def ranked(drivers: list[Driver], fingerprint: str, style: Style = "balanced") -> list[Driver]:
    """Best first, by a style's own measure. Times from another track, car or physics count for nothing."""

    def rank(driver: Driver) -> tuple[bool, bool, float]:
        measures = {"cautious": driver.worst_s, "reckless": driver.best_s, "stunt": -driver.jump_m2}
        measure = measures.get(style, driver.mean_s) or math.inf
        return driver.timed_with != fingerprint, driver.valid_share < RELIABLE_SHARE, measure

    return sorted(drivers, key=rank)


def known_drivers(course: Course) -> list[Driver]:
    """Shipped and own drivers, fastest first."""
    pair = course.track.id, course.model.id
    return ranked([*shipped_drivers(*pair), *database().drivers(*pair)], course_fingerprint(course))


def retime(course: Course, workers: Workers) -> None:
    """Drive the player's drivers that have no times, or only times from before a change, and save what they do."""
    stale = [driver for driver in database().drivers(course.track.id, course.model.id) if not is_timed(driver, course)]
    if stale:
        database().save_times(*judge(course, stale, workers))


def own_drivers(course: Course) -> list[Driver]:
    """The player's drivers for a course. Any that were timed under earlier physics are timed again first."""
    _, *earlier = course_fingerprints(course)
    own = database().drivers(course.track.id, course.model.id)
    if not any((driver.timed_with or driver.fingerprint) in earlier for driver in own):
        return own
    retime(course, Workers(0))
    return database().drivers(course.track.id, course.model.id)


def baseline_driver(course: Course) -> Driver:
    return Driver.of(find_baseline(course).genome, id="baseline", track=course.track.id, car=course.model.id)


def refuse_code(name: str) -> None:
    """Refuse the path of a Python file, in a place where only waypoints will do."""
    if name.lower().endswith(SUFFIX) and os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        folder = store().root / "bots"
        raise InputError(f"{name} is code, and was not run. To race a bot, put it in {folder} and tick it in the field")


def read_waypoints_file(path: Path) -> Driver:
    if holds_brain(path):
        raise InputError(f"{path}: it holds a brain, and only waypoints will do here")
    return read_driver(path)


def find_driver(name: str, course: Course) -> Driver:
    """`baseline`, the best driver of a style, a driver's id or name, or a driver file."""
    refuse_code(name)
    if name == "baseline":
        return baseline_driver(course)
    for style in STYLES:
        if name == style:
            return _best_of_style(style, course)
    if os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        return _from_file(name, course.track)
    return _by_id_or_name(name, course)


def _best_of_style(style: Style, course: Course) -> Driver:
    retime(course, Workers(0))
    bred = [driver for driver in known_drivers(course) if driver.style == style]
    if not bred:
        command = f"train --track {course.track.id} --car {course.model.id} --style {style}"
        raise InputError(
            f"no {style} driver for {course.track.id} and {course.model.id} yet: breed one with `{command}`"
        )
    suited = [driver for driver in bred if driver.weather == course.conditions.weather]
    return ranked(suited or bred, course_fingerprint(course), style)[0]


def _from_file(path: str, track: Track) -> Driver:
    driver = read_waypoints_file(Path(path))
    if not suits_track(driver, track.id):
        raise InputError(f"{path}: this driver was bred for the track {driver.track!r}, not {track.id!r}")
    return driver


def _shipped_rival(driver_id: str, course: Course) -> list[Driver]:
    """The rival that a race's results call by this id, if it is of a shipped archive."""
    dry = course.under("dry")
    request = request_in(driver_id.removeprefix(f"{course.track.id}-{course.model.id}-"))
    stable = shipped_stable(course.track.id, course.model.id)
    if not (request and stable and (archive := shipped_archive(dry))):
        return []
    return Lineage(dry, stable.ladder("balanced")[0], archive).drivers([request])


def _by_id_or_name(name: str, course: Course) -> Driver:
    drivers = known_drivers(course)
    with_id = [driver for driver in drivers if driver.id == name] or _shipped_rival(name, course)
    with_name = [driver for driver in drivers if name and driver.name == name]
    with_suggested_name = [driver for driver in drivers if name_of(driver).casefold() == name.casefold()]
    found = with_id or with_name or with_suggested_name
    if len(found) > 1:
        raise InputError(f"{len(found)} drivers are called {name!r}: choose from {', '.join(d.id for d in found)}")
    if found:
        return found[0]
    pair = f"--track {course.track.id} --car {course.model.id}"
    if other := database().driver(name):
        raise InputError(f"{name} was bred for --track {other.track} --car {other.car}, not {pair}")
    ids = (driver.id if origin_of(driver) == "shipped" else f"{driver.id} ({name_of(driver)})" for driver in drivers)
    choices = ", ".join(["baseline", *STYLES, "brain", *ids])
    files = "or give the path of a driver file. A bot's name ends in .py"
    raise InputError(f"unknown driver {name!r} for {pair}: choose from {choices}, {files}")
