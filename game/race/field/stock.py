"""Which genomes the stock rivals drive. A slower rival is a slower genome, and drives it as fast as it says."""

import math
from functools import cached_property
from typing import NamedTuple

from ai.library import Driver, course_fingerprint, shipped_wet_driver
from ai.runs import forebears
from ai.trials.fitness import RACING_STYLES, Style
from ai.waypoints.genome import Genome, at_pace
from game.race.field.guests import bred_for
from game.storage.drivers import baseline_driver
from game.storage.stables import forebears_for, stable_for
from physics.course import Course

OWN_STYLE_WORTH = 0.004
"""A driver of the rival's own style is preferred, even if its lap is this share further from the wanted time."""
NEAR_CHAMPION = 1.015
"""A rival that laps within this of the champion also has the cautious and the reckless champion's lines."""
TOO_QUICK = 0.96
"""If even the best-matched driver laps in less than this share of the wanted time, its speeds are lowered."""
USUAL_BASELINE = 1.2
"""The baseline's lap as a multiple of a champion's, for where none has been bred."""

Ladders = dict[str, list[Driver]]
"""The drivers of each racing style, the champion first."""


class Pick(NamedTuple):
    driver: Driver
    genome: Genome  # the driver's, unless it is `slowed`
    slowed: bool = False
    cautious: Genome | None = None
    reckless: Genome | None = None


def bred_ladders(course: Course) -> Ladders | None:
    """The rivals bred for a pair, or else the player's best driver for it. None if nothing has been bred."""
    stable = stable_for(course)
    if stable and (balanced := stable.ladder("balanced")):
        return {style: stable.ladder(style) or balanced for style in RACING_STYLES}
    best = bred_for(course)
    return _all_styles(best[0]) if best else None


def ladders_for(course: Course) -> Ladders:
    return bred_ladders(course) or _all_styles(baseline_driver(course))


def _all_styles(driver: Driver) -> Ladders:
    return {style: [driver] for style in RACING_STYLES}


class Stock:
    """The drivers of one track and car."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self.ladders = ladders_for(course)
        self._champion = self.ladders["balanced"][0]
        slower = forebears_for(course)
        self._drivers = [self._champion, *(slower or self.ladders["balanced"][1:])]
        self._head_start = forebears.GENERATIONS if slower else 0

    def lender(self, guest: Driver) -> Driver:
        """The best stock driver of a guest's style that was bred for no longer than the guest, slow start aside."""
        ladder = self.ladders.get(guest.style, self.ladders["balanced"])
        return next((each for each in ladder if each.generation - self._head_start <= guest.generation), ladder[-1])

    def pick(self, lap_factor: float, style: Style) -> Pick:
        """The genomes for a rival that should lap in `lap_factor` times the champion's time."""

        def miss(driver: Driver) -> float:
            return abs(math.log(self._factor_of(driver) / lap_factor)) - OWN_STYLE_WORTH * (driver.style == style)

        driver = min(self._drivers, key=miss)
        factor = self._factor_of(driver)
        if factor < TOO_QUICK * lap_factor:
            return Pick(driver, at_pace(driver.genome, factor / lap_factor), slowed=True)
        if factor < NEAR_CHAMPION:
            cautious, _, reckless = (self.ladders[each][0].genome for each in RACING_STYLES)
            return Pick(driver, driver.genome, cautious=cautious, reckless=reckless)
        return Pick(driver, driver.genome)

    def wet_line(self, lap_factor: float) -> Genome | None:
        """The best line that has been bred for the wet, with its speeds lowered to a rival's level."""
        return at_pace(self._wet_champion.genome, min(round(1 / lap_factor, 2), 1)) if self._wet_champion else None

    @cached_property
    def _wet_champion(self) -> Driver | None:
        wet = self._course.under("wet")
        shipped = shipped_wet_driver(wet.track.id, wet.model.id)
        if shipped and shipped.fingerprint == course_fingerprint(wet):
            return shipped
        return next(iter(bred_for(wet)), None)

    def _factor_of(self, driver: Driver) -> float:
        if driver.mean_s and self._champion.mean_s:
            return driver.mean_s / self._champion.mean_s
        return 1.0 if driver.generation else USUAL_BASELINE
