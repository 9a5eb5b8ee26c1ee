"""Where a race finds its rivals: shipped, or bred by the player for a track of their own."""

import math
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from ai.library import FORMAT, STABLE_MIGRATIONS, Stable, course_fingerprint, shipped_stable
from ai.parallel.workers import Workers
from ai.runs.judging import JUDGING_SEEDS, judge
from assets.files import InputError, fingerprint
from assets.progress import report
from game.storage.drivers import baseline_driver
from game.storage.format_1 import released_rivals_name
from game.storage.store import json_kind, store
from physics.course import Course
from tracks.layout import Layout
from tracks.track import driving_fingerprint

STABLE = json_kind(Stable, FORMAT, STABLE_MIGRATIONS)
LEAST_VALID_SHARE = 0.5
"""After a change of physics, a rival still gets round if this share of its laps are valid."""


def rivals_path(layout: Layout, car_id: str) -> Path:
    """The file is named by the layout, so an earlier layout's rivals are kept, and return if an edit is undone."""
    return store().root / "rivals" / f"{fingerprint(driving_fingerprint(layout), car_id)}.json"


def stored_rivals(layout: Layout, car_id: str) -> Stable | None:
    """The rivals that the player has bred for a layout and car, whatever physics they were timed with."""
    path = rivals_path(layout, car_id)
    return store().read(path, STABLE) or store().read(path.with_stem(released_rivals_name(layout, car_id)), STABLE)


def shipped_rivals(course: Course) -> Stable | None:
    """The shipped rivals, unless the track, the car or the physics has changed since they were bred."""
    shipped = shipped_stable(course.track.id, course.model.id)
    is_current = shipped and {driver.fingerprint for driver in shipped.drivers} == {course_fingerprint(course)}
    return shipped if is_current else None


def stable_for(course: Course) -> Stable | None:
    """The drivers bred for this layout and car. After a change of physics they are driven again, which takes time."""
    course = course.under("dry")
    if shipped := shipped_rivals(course):
        return shipped
    current = course_fingerprint(course)
    stable = stored_rivals(course.track.layout, course.model.id)
    if not stable:
        return None
    if any(driver.timed_with != current for driver in stable.drivers):
        stable = _driven_again(course, stable)
        with store().holding_failures():
            save_stable(course, stable)
    # Those that no longer get round stay in the file, as the next change may suit them.
    sound = [each for each in stable.drivers if each.fingerprint == current or each.valid_share >= LEAST_VALID_SHARE]
    forebears = tuple(each for each in stable.forebears if each.valid_share >= LEAST_VALID_SHARE)
    return structs.replace(stable, drivers=tuple(sound), forebears=forebears) if sound else None


def save_stable(course: Course, stable: Stable) -> None:
    store().write(rivals_path(course.track.layout, course.model.id), STABLE, stable)


def _driven_again(course: Course, stable: Stable) -> Stable:
    baseline = []
    with suppress(InputError):  # bred drivers may get round where the baseline cannot
        baseline.append(baseline_driver(course))
    report("Timing your rivals again")
    timed = judge(course, [*stable.drivers, *baseline], Workers(0))
    drivers = sorted(timed[: len(stable.drivers)], key=lambda driver: driver.mean_s or math.inf)
    baseline_s = timed[-1].mean_s if baseline else None
    forebears = judge(course, stable.forebears, Workers(0), JUDGING_SEEDS[:1]) if stable.forebears else ()
    return structs.replace(
        stable, baseline_s=baseline_s or stable.baseline_s, drivers=tuple(drivers), forebears=tuple(forebears)
    )
