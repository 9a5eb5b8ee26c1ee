"""The rivals that descend from one champion: taken from the shipped archive, or else bred on the spot."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ai.library import Driver, course_fingerprint, driver_id
from ai.rivals.archive import GENERATIONS, Archive
from ai.rivals.natures import EVEN, NATURES
from ai.rivals.raising import Wanted, raise_rivals
from ai.trials.baseline import find_baseline
from ai.trials.line import known_lines
from ai.waypoints.genome import Genome
from assets.files import fingerprint
from physics.compiling.cache import keep, recall
from physics.course import Course

FACTOR_STEP = 0.004
"""Paces are rounded to this, so that a rival which was bred on the spot is often wanted again."""
MOST_GENERATIONS, GENERATION_METRES = 2, 7500
"""A rival that is bred on the spot has so many generations, or on a long track as many laps as fit in this."""


class Request(NamedTuple):
    call_sign: str  # any name that has no nature stands for an even driver
    factor: float  # its lap, as a multiple of the champion's


def request_in(name: str) -> Request | None:
    """The request that ends a rival's id, such as `finch-1.44`."""
    found = re.fullmatch(r"([a-z]+)-([12](\.\d{1,3})?)", name)
    return Request(found[1].capitalize(), float(found[2])) if found and found[1].capitalize() in NATURES else None


class Lineage:
    def __init__(self, course: Course, champion: Driver, archive: Archive | None = None) -> None:
        self._course = course
        self._champion = champion
        self._archive = archive

    @cached_property
    def lap_s(self) -> float:
        """The champion's flying lap."""
        (line,) = known_lines(self._course, [self._champion.genome])
        return line.lap_s(self._course.track.length_m)

    def drivers(self, requests: Sequence[Request]) -> list[Driver]:
        """A driver that laps cleanly for each request. Breeding on the spot takes about a second for each kilometre."""
        rounded = [Request(name, round(FACTOR_STEP * round(factor / FACTOR_STEP), 3)) for name, factor in requests]
        archived = [each for each in rounded if self._archive and each.call_sign in self._archive.rows]
        others = [each for each in rounded if each not in archived]
        found = {
            request: self._driver(request, genome, GENERATIONS[self._course.conditions.weather])
            for request, genome in zip(archived, self._from_archive(archived), strict=True)
        }
        generations = min(int(GENERATION_METRES / self._course.track.length_m), MOST_GENERATIONS)
        for request, genome in zip(others, self._bred_on_the_spot(others, generations), strict=True):
            found[request] = self._driver(request, genome, generations)
        return [found[each] for each in rounded]

    def _driver(self, request: Request, genome: Genome, generations: int) -> Driver:
        course = self._course
        return Driver.of(
            genome,
            id=driver_id(course, f"{request.call_sign.lower()}-{request.factor:g}"),
            name=request.call_sign,
            track=course.track.id,
            car=course.model.id,
            weather=self._champion.weather,
            tyres=self._champion.tyres,
            fingerprint=course_fingerprint(course),
            generation=self._champion.generation + generations,
        )

    def _from_archive(self, requests: list[Request]) -> list[Genome]:
        """A blend that does not get round cleanly gives way to the nearest genome that was bred."""
        if not self._archive:
            return []
        choices = [self._archive.genomes_for(call_sign, factor * self.lap_s) for call_sign, factor in requests]
        lines = known_lines(self._course, [blended for blended, *_ in choices])
        return [each[0] if line.is_clean_lap else each[1] for each, line in zip(choices, lines, strict=True)]

    def _bred_on_the_spot(self, requests: list[Request], generations: int) -> list[Genome]:
        """What is bred is kept in the cache. A rival that cannot be bred to get round drives the baseline."""
        course, champion = self._course, self._champion
        setting = fingerprint(course_fingerprint(course), champion.waypoints, champion.technique) if requests else ""
        keys = {each: f"rival-{fingerprint(setting, each)}" for each in requests}
        tables: dict[Request, np.ndarray | None] = {each: recall(key) for each, key in keys.items()}
        if missing := [each for each, table in tables.items() if table is None]:
            wanted = [Wanted(NATURES.get(call_sign, EVEN), factor) for call_sign, factor in missing]
            for request, bred in zip(missing, raise_rivals(course, champion.genome, wanted, generations), strict=True):
                tables[request] = table = (bred or find_baseline(course)).genome.table
                keep(keys[request], table)
        return [Genome.from_table(np.asarray(tables[each])) for each in requests]
