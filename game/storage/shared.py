"""A folder through which players pool their evolution."""

import itertools
import os
from pathlib import Path

from ai.library import Driver, Waypoint
from assets.files import InputError, to_json, write_file
from game.storage.database import Database
from game.storage.exchange import file_stem, holds_population, read_foreign

MAX_FILES = 10_000
MAX_MIGRANTS = 40
"""At one time. The others wait for the next."""


class SharedFolder:
    """As one run sees it. Other people write here, so a bad file is noted in `problems` and passed over."""

    def __init__(self, path: Path, track: str, car: str) -> None:
        self.path, self._track, self._car = path, track.lower(), car.lower()
        self.problems: list[str] = []
        self._read: set[tuple[str, int, int]] = set()
        self._met: set[tuple[Waypoint, ...]] = set()

    def newcomers(self) -> list[Driver]:
        """The drivers for this track and car that have not been seen yet, the latest files first."""
        found = []
        for stamp in self.files():
            if stamp in self._read:
                continue
            self._read.add(stamp)
            try:
                driver = read_foreign(self.path / stamp[0])
            except InputError as error:
                if not holds_population(self.path / stamp[0]):
                    self._note(f"passed over {error}")
                continue
            if (
                driver.track in ("", self._track)
                and driver.car in ("", self._car)
                and driver.waypoints not in self._met
            ):
                self._met.add(driver.waypoints)
                found.append(driver)
                if len(found) == MAX_MIGRANTS:
                    break
        return found

    def publish(self, driver: Driver) -> None:
        """A run has one file, which it replaces as it improves."""
        self._met.add(driver.waypoints)
        name = file_stem(driver.track, driver.car, driver.style, Database().signature(), driver.id)
        try:
            if self.path.is_dir():  # an unplugged drive's path must not be made afresh
                write_file(self.path / f"{name}.json", to_json(driver))
        except (InputError, OSError) as error:
            self._note(str(error))

    def files(self) -> list[tuple[str, int, int]]:
        """Name, time and size."""
        try:
            with os.scandir(self.path) as listing:
                entries = list(itertools.islice(listing, MAX_FILES + 1))
            if len(entries) > MAX_FILES:
                self._note(f"{self.path}: only the first {MAX_FILES:,} files are looked at")
            wanted = [e for e in entries if e.name.lower().endswith(".json") and e.name[0] != "." and e.is_file()]
            stamps = [(entry.name, entry.stat().st_mtime_ns, entry.stat().st_size) for entry in wanted]
        except OSError as error:
            self._note(f"cannot read the shared folder {self.path}: {error.strerror}")
            return []
        return sorted(stamps, key=lambda stamp: (-stamp[1], stamp[0]))

    def _note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
