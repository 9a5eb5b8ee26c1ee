"""The player's result on each day, and the clearing away of what earlier days left among the saves."""

from datetime import date
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, structs

from ai.library import Seconds
from game.race.daily.day import MEDAL_SHARES, Daily
from game.race.field.levels import AUTO, LEVELS
from game.race.laps.champion import earned
from game.race.laps.records import forget_laps, load_best
from game.storage.stables import STABLE, rivals_path
from game.storage.store import json_kind, store
from game.storage.twins import own_track_like
from tracks.library import own_files
from tracks.track import GRID_SLOTS

FORMAT = 1
KEPT_RESULTS = 1000
RECENT_DAYS = 30
"""This many of the days opened last keep their record laps and rivals. Other days keep only their result."""

Name = Annotated[str, Meta(max_length=100)]


class DayPlacing(Struct, frozen=True):
    place: Annotated[int, Meta(ge=1, le=GRID_SLOTS)]
    difficulty: str

    def __post_init__(self) -> None:
        if self.difficulty not in (AUTO, *LEVELS):
            raise ValueError(f"{self.difficulty!r} is not a difficulty")


class DayResult(Struct, frozen=True):
    day: date
    track_name: Name
    car_name: Name
    best_s: Seconds | None = None
    medal: str = ""
    race: DayPlacing | None = None  # the best place, and of equal places the latest

    def __post_init__(self) -> None:
        if self.medal not in ("", *MEDAL_SHARES):
            raise ValueError(f"{self.medal!r} is not a medal")

    @classmethod
    def blank(cls, daily: Daily) -> "DayResult":
        return cls(daily.day, daily.course.track.name, daily.course.model.name)


class DailyHistory(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    recent: tuple[date, ...] = ()  # the day that was opened last comes first
    results: tuple[DayResult, ...] = ()  # the latest day first

    def result_of(self, daily: Daily) -> DayResult:
        return next((result for result in self.results if result.day == daily.day), DayResult.blank(daily))


HISTORY = json_kind(DailyHistory, FORMAT)


def history_path() -> Path:
    return store().root / "daily" / "history.json"


def load_history() -> DailyHistory:
    return store().read(history_path(), HISTORY) or DailyHistory()


def note_day(daily: Daily, race: DayPlacing | None = None) -> None:
    """Count a day as opened, and bring its result up to date with its record lap and any `race`."""
    record = load_best(daily.course)
    expired: list[date] = []

    def amended(stored: DailyHistory | None) -> DailyHistory:
        history = stored or DailyHistory()
        result = _improved(history.result_of(daily), daily, record.time_s if record else None, race)
        results = [each for each in history.results if each.day != daily.day]
        if result.best_s or result.race:
            results.append(result)
        results.sort(key=lambda each: each.day, reverse=True)
        recent = list(dict.fromkeys([daily.day, *history.recent]))
        expired[:] = recent[RECENT_DAYS:]
        return DailyHistory(recent=tuple(recent[:RECENT_DAYS]), results=tuple(results[:KEPT_RESULTS]))

    store().update(history_path(), HISTORY, amended)
    for day in expired:
        _clear_away(Daily(day))


def _improved(result: DayResult, daily: Daily, lap_s: float | None, race: DayPlacing | None) -> DayResult:
    if lap_s and (not result.best_s or lap_s < result.best_s):
        medal = earned(daily.medals, lap_s)
        result = structs.replace(result, best_s=lap_s, medal=medal.name if medal else "")
    if race and (not result.race or race.place <= result.race.place):
        result = structs.replace(result, race=race)
    return result


def _clear_away(daily: Daily) -> None:
    """Delete a day's record laps and rivals, unless a track of the player's shares them.

    Laps are stored by a track's id, and rivals by its layout.
    """
    track = daily.course.track
    if track.id not in own_files():
        forget_laps(daily.course)
    if not own_track_like(track.layout):
        store().remove(rivals_path(track.layout, daily.course.model.id), STABLE)
