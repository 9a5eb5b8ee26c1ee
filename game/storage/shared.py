"""Pools, through which players share their evolution, and the pool that is a folder."""

import itertools
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ai.library import Driver
from ai.waypoints.stored import Waypoint
from assets.files import InputError, to_json, write_file
from game.storage.database import database
from game.storage.drivers import suits_car, suits_track
from game.storage.exchange import file_stem, holds_population, read_foreign

MAX_FILES = 10_000
MAX_MIGRANTS = 40
"""The most migrants that a run takes at one time. The others wait for the next exchange."""


class SharedFile(NamedTuple):
    name: str
    changed_ns: int
    size: int


class Pool(ABC):
    """A pool, as one run sees it. Other people fill it, so a problem is noted in `problems` and passed over."""

    def __init__(self, track: str, car: str) -> None:
        self.track = track.lower()
        self.car = car.lower()
        self.problems: list[str] = []
        self._met: set[tuple[Waypoint, ...]] = set()

    @abstractmethod
    def newcomers(self) -> list[Driver]:
        """The drivers for this track and car that have not been seen yet."""

    @abstractmethod
    def publish(self, driver: Driver) -> None:
        """Share a run's leader, in place of that run's earlier one."""

    def welcome(self, driver: Driver) -> bool:
        """Whether a driver is for this track and car, and is new to the run. After this call it counts as met."""
        is_new = suits_track(driver, self.track) and suits_car(driver, self.car) and driver.waypoints not in self._met
        if is_new:
            self._met.add(driver.waypoints)
        return is_new

    def note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)


Shared = Path | Callable[[str, str], Pool]
"""A folder, or what opens another kind of pool for a track's id and a car's."""


def open_pool(shared: Shared, track: str, car: str) -> Pool:
    return SharedFolder(shared, track, car) if isinstance(shared, Path) else shared(track, car)


class SharedFolder(Pool):
    def __init__(self, path: Path, track: str, car: str) -> None:
        super().__init__(track, car)
        self.path = path
        self._read: set[SharedFile] = set()

    def newcomers(self) -> list[Driver]:
        """The new drivers, those of the latest files first."""
        found: list[Driver] = []
        for file in self.files():
            if len(found) == MAX_MIGRANTS:
                break
            driver = None if file in self._read else self._open(file)
            if driver and self.welcome(driver):
                found.append(driver)
        return found

    def publish(self, driver: Driver) -> None:
        self._met.add(driver.waypoints)
        name = file_stem(driver.track, driver.car, driver.style, database().signature(), driver.id)
        try:
            if self.path.is_dir():  # an unplugged drive's path must not be made afresh
                write_file(self.path / f"{name}.json", to_json(driver))
        except (InputError, OSError) as error:
            self.note(str(error))

    def files(self) -> list[SharedFile]:
        """The JSON files, the latest first."""
        files = []
        try:
            with os.scandir(self.path) as listing:
                entries = list(itertools.islice(listing, MAX_FILES + 1))
            if len(entries) > MAX_FILES:
                self.note(f"{self.path}: only the first {MAX_FILES:,} files are looked at")
            for entry in entries:
                if entry.name.lower().endswith(".json") and not entry.name.startswith(".") and entry.is_file():
                    files.append(SharedFile(entry.name, entry.stat().st_mtime_ns, entry.stat().st_size))
        except OSError as error:
            self.note(f"cannot read the shared folder {self.path}: {error.strerror}")
            return []
        return sorted(files, key=lambda file: (-file.changed_ns, file.name))

    def _open(self, file: SharedFile) -> Driver | None:
        self._read.add(file)
        try:
            return read_foreign(self.path / file.name)
        except InputError as error:
            if not holds_population(self.path / file.name):
                self.note(f"passed over {error}")
            return None
