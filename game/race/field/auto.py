"""Auto: the player's recent laps, and the field that suits them."""

import math
from pathlib import Path
from statistics import median
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from ai.library import Seconds, course_fingerprint
from game.race.field.levels import FieldPace
from game.race.field.stock import Stock, bred_ladders
from game.storage.store import json_kind, store
from physics.course import Course

FORMAT = 1
KEPT_LAPS, LAPS_THAT_COUNT = 60, 6
PACK_STEP = 0.004
"""The share by which the laps of two neighbours in a pack differ."""
SPREAD_HERE, SPREAD_ELSEWHERE = 0.04, 0.11
"""A player's pace on another track or in another car says less, so the field is wider."""
TRAFFIC = 1.025
"""A rival's laps in a race, as a multiple of its lap alone."""
QUICKEST, SLOWEST = 1.01, 2.15
"""The quickest and the slowest laps that rivals are bred for, as multiples of the champion's."""


class PaceInPacks(FieldPace):
    """A wide field in packs of two or three. Spread evenly, each rival would be too far from the next to fight it."""

    def factors(self, count: int) -> np.ndarray:
        packs = FieldPace(*self).factors(max(count // 2, min(count, 2)))  # two or three rivals still span the field
        pack_of_rival = np.linspace(0, len(packs) - 1, count).round().astype(int)
        sizes = np.bincount(pack_of_rival, minlength=len(packs))
        steps = np.concatenate([np.arange(size) - (size - 1) / 2 for size in sizes])
        return packs[pack_of_rival] * np.exp(PACK_STEP * steps)


FIRST_FIELD = PaceInPacks(1.55, 0.19)
"""The field for a player who has driven no lap. It runs from a little slower than Medium to Beginner."""


class RecentLap(Struct, frozen=True):
    course: str  # its fingerprint
    time_s: Seconds
    factor: Annotated[float, Meta(gt=0, le=1e3)] | None  # as a multiple of the champion's, if one had been bred


class RecentLaps(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    laps: tuple[RecentLap, ...] = ()  # the oldest first


RECENT_LAPS = json_kind(RecentLaps, FORMAT)


def _path() -> Path:
    return store().root / "pace.json"


def note_lap(course: Course, time_s: float) -> None:
    ladders = bred_ladders(course)
    champion_s = ladders["balanced"][0].mean_s if ladders else None
    lap = RecentLap(course_fingerprint(course), round(time_s, 3), round(time_s / champion_s, 4) if champion_s else None)
    store().update(_path(), RECENT_LAPS, lambda old: RecentLaps(laps=(*(old or RecentLaps()).laps, lap)[-KEPT_LAPS:]))


def players_pace(course: Course) -> FieldPace:
    """The lap that the player is expected to drive, as a multiple of the champion's, and how unsure that is."""
    laps = (store().read(_path(), RECENT_LAPS) or RecentLaps()).laps
    if here_s := [lap.time_s for lap in laps if lap.course == course_fingerprint(course)]:
        return FieldPace(median(here_s[-LAPS_THAT_COUNT:]) / Stock(course).lap_s, SPREAD_HERE)
    if factors := [lap.factor for lap in laps if lap.factor]:
        return FieldPace(median(factors[-2 * LAPS_THAT_COUNT :]), SPREAD_ELSEWHERE)
    return FIRST_FIELD


def auto_pace(course: Course) -> FieldPace:
    """The player's pace is in the middle of the field, as far as rivals can be that quick or that slow."""
    own = players_pace(course)
    middle = min(max(own.middle / TRAFFIC, QUICKEST), SLOWEST)
    quickest, slowest = max(middle / math.exp(own.spread), QUICKEST), min(middle * math.exp(own.spread), SLOWEST)
    return own._replace(middle=math.sqrt(quickest * slowest), spread=math.log(slowest / quickest) / 2)
