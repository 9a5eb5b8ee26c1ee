"""The drivers that labs have sent to a host, for each other's runs. They are kept in memory, and never raced."""

from collections.abc import Hashable
from itertools import count

from ai.library import Driver
from game.online.messages import MOST_MIGRANTS_AT_ONCE, Migrants, WantMigrants

MOST_KEPT = 100
"""Beyond this many drivers, the oldest are forgotten."""


class MigrantStore:
    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[int, Driver]] = {}  # each with a serial number, the newest last
        self._serials = count()

    def add(self, sender: int, driver: Driver, given: set[int]) -> None:
        """Keep a run's leader, in place of that run's earlier one. `given` is as for `answer`."""
        key = sender, driver.id, driver.track, driver.car
        self._kept.pop(key, None)
        serial = next(self._serials)
        self._kept[key] = serial, driver
        given.add(serial)
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        given &= self._kept_serials()

    def answer(self, want: WantMigrants, given: set[int]) -> Migrants:
        """The drivers that a member has not had yet.

        `given` holds the serial numbers of those that it has had, and is updated.
        """
        found = [
            (serial, driver)
            for serial, driver in reversed(self._kept.values())
            if serial not in given and (driver.track, driver.car) == (want.track, want.car)
        ][:MOST_MIGRANTS_AT_ONCE]
        given &= self._kept_serials()
        given.update(serial for serial, _ in found)
        return Migrants(tuple(driver for _, driver in found))

    def _kept_serials(self) -> set[int]:
        return {serial for serial, _ in self._kept.values()}
