"""Choosing the drivers to keep. Each style has a ladder: its champion, and slower drivers on other lines."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import structs

from ai.library import Driver, Stable, driver_id
from ai.parallel.workers import Workers
from ai.runs.judging import baseline_from, judge
from ai.trials.fitness import Style
from ai.trials.line import record_lines
from ai.waypoints.genome import Genome
from physics.course import Course

RUNGS = (0.85, 0.68, 0.5, 0.3)
"""The share of its champion's gain on the baseline that each slower driver of a style should have."""
VARIETY_M, VARIETY_WORTH = 1.0, 0.15
"""A line this far from all the others, on average, is worth missing a rung by this much."""

CHAMPION_VALID_SHARE = 0.99
"""This share of a champion's laps must be valid. Otherwise the fastest driver that is so reliable leads."""

_FEWEST_RUNGS = 2


def ladder_of(contenders: list[Driver], promising: list[Driver]) -> list[Driver]:
    """A style's contenders and its promising drivers. A style with too few of those borrows the balanced drivers."""
    champion = contenders[0]
    others = [driver for driver in promising if driver.style == champion.style]
    if sum(driver.valid_share == 1 for driver in others) < _FEWEST_RUNGS:
        others += [structs.replace(each, style=champion.style) for each in promising if each.style == "balanced"]
    return [*contenders, *others]


def stable_of(course: Course, ladders: Sequence[Sequence[Driver]], workers: Workers) -> Stable:
    """Time everyone together, and keep each ladder's champion and the driver that best fills each rung."""
    found = baseline_from(workers, course)
    candidates = [driver for ladder in ladders for driver in ladder]
    *timed, baseline = judge(course, [*candidates, Driver.of(found.genome)], workers)
    baseline_s = baseline.mean_s or found.lap_s
    bounds = np.cumsum([0, *map(len, ladders)]).tolist()  # of each ladder in `timed`; its champion is first
    timed = [driver for start, end in pairwise(bounds) for driver in _with_reliable_champion(timed[start:end])]
    (offsets,) = workers.map(_offsets, [(course, [driver.genome for driver in timed])])
    gains_s = np.array([baseline_s - (driver.mean_s or np.inf) for driver in timed])

    picked = [champion for champion in bounds[:-1] if timed[champion].mean_s]
    for champion, end in pairwise(bounds):
        sound = [i for i in range(champion, end) if timed[i].valid_share == 1 and 0 < gains_s[i] < gains_s[champion]]
        for rung in RUNGS:
            unpicked = [i for i in sound if i not in picked]
            if unpicked:
                miss = np.abs(gains_s[unpicked] / gains_s[champion] - rung)
                variety = _variety(offsets[unpicked], offsets[picked])
                picked.append(unpicked[int((miss - VARIETY_WORTH * variety).argmin())])

    picked.sort(key=lambda i: -gains_s[i])
    return Stable(baseline_s=baseline_s, drivers=with_ids(course, [timed[i] for i in picked]))


def _with_reliable_champion(ladder: list[Driver]) -> list[Driver]:
    """The ladder, led by its fastest reliable driver if the champion is unreliable. Reckless ladders are exempt."""
    reliable = [driver for driver in ladder if driver.valid_share >= CHAMPION_VALID_SHARE]
    if not reliable or reliable[0] is ladder[0] or ladder[0].style == "reckless":
        return ladder
    best = min(reliable, key=lambda driver: driver.mean_s or np.inf)
    return [best, *(driver for driver in ladder if driver is not best)]


def _variety(lines: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From 0 to 1, how unlike each line is to the nearest of the others. Both are [line, sample] of offsets."""
    apart_m = np.abs(lines[:, None] - others).mean(axis=2).min(axis=1)
    return np.minimum(apart_m / VARIETY_M, 1)


def with_ids(course: Course, fastest_first: list[Driver]) -> tuple[Driver, ...]:
    """Each driver named by its style and its rank in that style."""
    ranks: Counter[Style] = Counter()
    named = []
    for driver in fastest_first:
        ranks[driver.style] += 1
        named.append(structs.replace(driver, id=driver_id(course, f"{driver.style}-{ranks[driver.style]}")))
    return tuple(named)


def _offsets(course: Course, genomes: Sequence[Genome]) -> np.ndarray:
    """[genome, sample]: how far left of the centre line each drives."""
    return np.array([line.along(course.track, "offset_m") for line in record_lines(course, genomes)])
