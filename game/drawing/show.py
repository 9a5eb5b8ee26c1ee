"""A generation's first lap, driven again for show. Workers import this, so nothing here loads pygame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from ai.runs.pedigree import drive_again, genomes_of
from ai.search.census import Census
from ai.trials.line import record_first_laps
from ai.trials.trial import ONE_LAP
from ai.waypoints.genome import Genome
from game.drawing.laps import PackReplay, Stretch
from physics.course import Course

T = TypeVar("T")

# Places in a show's replay.
CHAMPION = 0
BASELINE = 1
GHOSTS = slice(2, None)

MOST_CARS, FEWEST_CARS = 192, 24
MOST_CAR_METRES = 400_000
"""On a long circuit fewer cars are shown, so that their laps add up to no more than this."""
CHAMPION_GHOSTS = 14
STREAM_SHARE = 0.45
"""Families set off one car after another, fittest first. `MOST_CARS` take this share of the champion's time to go."""


class Cast(NamedTuple):
    """Who drives."""

    generation: int
    census: Census | None  # without a census, other generations' champions stand in for the population
    champions: Mapping[int, Genome]
    baseline: Genome


@dataclass(frozen=True, eq=False)
class Show:
    generation: int
    champion: Genome
    replay: PackReplay
    families: np.ndarray  # each ghost's family, fittest ghost first
    ranks: list[int]  # each ghost's rank in its population; empty if the ghosts are champions
    population: int
    has_families: bool
    fittest: Mapping[str, float]  # the `fittest` of the generation's census

    def running(self, time_s: float) -> np.ndarray:
        """For each ghost, whether it has not crashed yet."""
        return self.replay.out_at_s[GHOSTS] > time_s

    def started(self, time_s: float) -> np.ndarray:
        """For each ghost, whether it has set off."""
        return self.replay.off_at_s[GHOSTS] <= time_s


def record_show(course: Course, cast: Cast, stretch: Stretch) -> Show:
    census = cast.census
    champion = cast.champions.get(cast.generation)
    if census:
        genomes = genomes_of(course.track, census)
        most = int(np.clip(MOST_CAR_METRES / course.track.length_m, FEWEST_CARS, MOST_CARS))
        # The children of one parent look alike, so few are shown.
        ranks = spread(range(len(genomes)), FEWEST_CARS if census.moves else most)
        ghosts = [genomes[census.members[rank].index] for rank in ranks]
        families = [census.members[rank].family for rank in ranks]
        champion = ghosts[0] if champion is None else champion
        lines = drive_again(course, census, [champion, cast.baseline, *ghosts])
    else:
        ranks = []
        ghosts = spread(list(cast.champions.values()), CHAMPION_GHOSTS)
        families = [0] * len(ghosts)
        champion = cast.baseline if champion is None else champion
        lines = record_first_laps(course.swept, [champion, cast.baseline, *ghosts], 0, ONE_LAP)
    crashes_decide = stretch == (0, course.track.length_m) and not lines[CHAMPION].complete
    has_families = census is not None and not census.moves
    waits = np.zeros(len(lines))
    if has_families:
        waits[GHOSTS] = STREAM_SHARE * np.arange(len(ghosts)) / MOST_CARS
    replay = PackReplay(lines, course.track.length_m, stretch, crashes_decide, waits)
    population = len(census.members) if census else 0
    fittest = census.fittest if census else {}
    return Show(cast.generation, champion, replay, np.array(families, int), ranks, population, has_families, fittest)


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of the items, evenly spaced from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[round(i * (len(items) - 1) / (count - 1))] for i in range(count)]
