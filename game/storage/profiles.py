"""The livery and the racing record of each driver that the player enters."""

from collections.abc import Callable, Collection
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from ai.brains.brain import METHOD
from game.liveries import GUEST_LIVERIES
from game.storage.database import database
from game.storage.names import number_of
from physics.specs import shipped_car_ids

_OPTION = "profiles"
"""Profiles are kept in this option of the database, by the ids that the database gives its drivers."""

Count = Annotated[int, Meta(ge=0)]


class Profile(Struct, frozen=True):
    paint: Count  # an index into `GUEST_LIVERIES`, which wraps round
    starts: Count = 0
    wins: Count = 0

    @property
    def livery(self) -> int:
        return GUEST_LIVERIES[self.paint % len(GUEST_LIVERIES)]


class Profiles(dict[str, Profile]):
    """Profiles by a driver's id.

    A driver with no stored profile has a livery that follows from its id, and no starts.
    """

    def __missing__(self, driver_id: str) -> Profile:
        return Profile(_first_paint(driver_id) % len(GUEST_LIVERIES))


def _first_paint(driver_id: str) -> int:
    """The shipped brains have the second half of the liveries, since the player's brains begin with the first."""
    car, _, kind = driver_id.rpartition("-")
    if kind == METHOD and car in (cars := shipped_car_ids()):
        return len(GUEST_LIVERIES) // 2 + cars.index(car)
    return number_of(driver_id)


def load_profiles() -> Profiles:
    return Profiles(database().option(_OPTION, dict[str, Profile]) or {})


def repaint(driver_id: str) -> None:
    """Give a driver the next livery."""
    _change([driver_id], lambda _id, profile: replace(profile, paint=profile.paint + 1))


def set_paint(driver_id: str, paint: int) -> None:
    _change([driver_id], lambda _id, profile: replace(profile, paint=paint))


def record_race(starters: Collection[str], winner: str) -> None:
    def with_race(driver_id: str, profile: Profile) -> Profile:
        wins = profile.wins + 1 if driver_id == winner else profile.wins
        return replace(profile, starts=profile.starts + 1, wins=wins)

    _change(starters, with_race)


def _change(driver_ids: Collection[str], change: Callable[[str, Profile], Profile]) -> None:
    def changed(stored: dict[str, Profile] | None) -> dict[str, Profile]:
        before = Profiles(stored or {})
        return before | {driver_id: change(driver_id, before[driver_id]) for driver_id in driver_ids}

    database().update_option(_OPTION, dict[str, Profile], changed)
