"""Which genomes the stock rivals drive. A slower rival is a slower genome, and drives it as fast as it says."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

from ai.library import Driver, course_fingerprint, shipped_wet_driver
from ai.rivals.archive import shipped_archive
from ai.rivals.lineage import Lineage, Request
from ai.rivals.natures import EVEN, NATURES
from ai.search import origins
from ai.trials.fitness import RACING_STYLES
from ai.waypoints.genome import Genome
from game.race.field.guests import bred_for
from game.storage.drivers import baseline_driver
from game.storage.stables import shipped_rivals, stable_for
from physics.course import Course

WET_SKILL = 0.03
"""The best rival in the rain is this share quicker there than its pace says, and the worst is as much slower."""
NEAR_ENOUGH = 0.04
"""A driver of a stored field races if its lap is within this share of the wanted time."""

Ladders = dict[str, list[Driver]]
"""The drivers of each racing style, the champion first."""


def bred_ladders(course: Course) -> Ladders | None:
    """The champions bred for a pair, or else the player's best driver for it. None if nothing has been bred."""
    stable = stable_for(course)
    if stable and (balanced := stable.ladder("balanced")):
        return {style: stable.ladder(style) or balanced for style in RACING_STYLES}
    best = bred_for(course)
    return _all_styles(best[0]) if best else None


def ladders_for(course: Course) -> Ladders:
    return bred_ladders(course) or _all_styles(baseline_driver(course))


def _all_styles(driver: Driver) -> Ladders:
    return {style: [driver] for style in RACING_STYLES}


@lru_cache(maxsize=8)
def _computed_start(course: Course) -> Driver:
    return Driver.of(origins.smooth_start(course))


class Stock:
    """The drivers of one track and car. Where no champion has been bred, rivals descend from a computed line."""

    def __init__(self, course: Course) -> None:
        self._course = course

    @property
    def lap_s(self) -> float:
        """The flying lap that levels are multiples of."""
        return self._lineage.lap_s

    @cached_property
    def has_archive(self) -> bool:
        """Whether rivals are at hand, and need no breeding."""
        return bool(shipped_rivals(self._course) and shipped_archive(self._course))

    def lender(self, guest: Driver) -> Driver:
        """The best stock driver of a guest's style that was bred for no longer than the guest."""
        ladders = ladders_for(self._course)
        ladder = ladders.get(guest.style, ladders["balanced"])
        return next((each for each in ladder if each.generation <= guest.generation), ladder[-1])

    def rivals(self, requests: Sequence[Request]) -> list[Driver]:
        """A driver for each request. Different requests get different genomes."""
        stored = self._from_stored_field(requests)
        bred = iter(self._lineage.drivers([each for each, driver in zip(requests, stored, strict=True) if not driver]))
        return [driver or next(bred) for driver in stored]

    def wet_lines(self, requests: Sequence[Request]) -> list[Genome | None]:
        """A line for the wet for each request. Each is None if no driver has been bred for the wet."""
        wet = self._course.under("wet")
        shipped = shipped_wet_driver(wet.track.id, wet.model.id)
        is_current = shipped and shipped.fingerprint == course_fingerprint(wet)
        champion = shipped if is_current else next(iter(bred_for(wet)), None)
        if not champion:
            return [None] * len(requests)
        skilled = [
            Request(name, factor * (1 - WET_SKILL * NATURES.get(name, EVEN).wet_skill)) for name, factor in requests
        ]
        return [driver.genome for driver in Lineage(wet, champion, shipped_archive(wet)).drivers(skilled)]

    @cached_property
    def _lineage(self) -> Lineage:
        course = self._course
        ladders = bred_ladders(course)
        champion = ladders["balanced"][0] if ladders else _computed_start(course)
        return Lineage(course, champion, shipped_archive(course) if self.has_archive else None)

    def _from_stored_field(self, requests: Sequence[Request]) -> list[Driver | None]:
        """For each request, the stored rival that is nearest to its pace, or None if none is near enough.

        Only rivals that were stored as a field of their own are used, and each only once.
        """
        stable = stable_for(self._course)
        if not (stable and stable.is_the_field):
            return [None] * len(requests)
        racing = (each for each in (*stable.drivers, *stable.forebears) if each.style in RACING_STYLES and each.mean_s)
        free = {driver.waypoints: driver for driver in racing}
        chosen: list[Driver | None] = []
        for _, factor in requests:
            misses = {key: abs(math.log((each.mean_s or 0) / (factor * self.lap_s))) for key, each in free.items()}
            nearest = min(misses, key=misses.__getitem__, default=())
            chosen.append(free.pop(nearest) if misses.get(nearest, math.inf) < NEAR_ENOUGH else None)
        return chosen
