"""The table of the best laps that players have driven on this host."""

from pathlib import Path

from msgspec import Struct

from ai.library import course_fingerprint
from game.online.messages import MOST_BEST_LAPS, BestLap
from game.storage.store import json_kind, store
from physics.course import Course

FORMAT = 1
MOST_COURSES = 2000
"""Beyond this many courses, those whose tables changed longest ago are forgotten."""


class HostedLaps(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    courses: dict[str, tuple[BestLap, ...]] = {}  # by fingerprint; each has one lap for a name, the quickest first


HOSTED_LAPS = json_kind(HostedLaps, FORMAT)


def _path() -> Path:
    return store().root / "hosted-laps.json"


def best_laps(courses: list[Course]) -> tuple[BestLap, ...]:
    """The quickest laps on any of these courses."""
    stored = (store().read(_path(), HOSTED_LAPS) or HostedLaps()).courses
    return _quickest([lap for course in courses for lap in stored.get(course_fingerprint(course), ())])


def note_best_lap(course: Course, name: str, time_s: float) -> None:
    key = course_fingerprint(course)

    def with_lap(old: HostedLaps | None) -> HostedLaps:
        courses = dict(old.courses) if old else {}
        by_name: dict[str, BestLap] = {}
        for lap in sorted([*courses.pop(key, ()), BestLap(name, course.model.name, time_s)], key=_time_of):
            by_name.setdefault(lap.name, lap)
        courses[key] = _quickest(list(by_name.values()))
        return HostedLaps(courses=dict(list(courses.items())[-MOST_COURSES:]))

    with store().holding_failures():
        store().update(_path(), HOSTED_LAPS, with_lap)


def _time_of(lap: BestLap) -> float:
    return lap.time_s


def _quickest(laps: list[BestLap]) -> tuple[BestLap, ...]:
    return tuple(sorted(laps, key=_time_of)[:MOST_BEST_LAPS])
