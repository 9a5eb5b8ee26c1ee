"""The track of the day: a circuit that is generated from a date, and is the same on every machine."""

from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import cast

import numpy as np

from tracks.generator import generate_from
from tracks.layout import Layout, checked

_ID_PREFIX = "daily-"


class _FrozenRandom(np.random.RandomState):
    """NumPy promises that `RandomState` draws the same numbers in every release. `Generator` has no such promise."""

    def integers(self, low: int, high: int | None = None) -> int:
        return self.randint(low, high)


def today() -> date:
    """The date in UTC, so that friends in different time zones have the same track at the same moment."""
    return datetime.now(UTC).date()


def daily_id(day: date) -> str:
    return _ID_PREFIX + day.isoformat()


def day_of(track_id: str) -> date | None:
    """The date in an id such as `daily-2027-01-31`. None for any other id."""
    with suppress(ValueError):
        day = date.fromisoformat(track_id.removeprefix(_ID_PREFIX))
        if daily_id(day) == track_id:
            return day
    return None


def date_in_words(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


@lru_cache(maxsize=16)
def daily_layout(day: date) -> Layout:
    """Every machine gets the same layout: it holds whole centimetres, which rounding errors do not change."""
    rng = cast(np.random.Generator, _FrozenRandom(day.toordinal()))
    return checked(generate_from(rng, f"The track of the day for {date_in_words(day)}.", portable=True))
