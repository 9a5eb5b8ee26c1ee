"""Timing drivers, all under the same conditions. A time that came from anywhere else is never used."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from ai.library import Driver, course_fingerprint
from ai.parallel.groups import in_groups
from ai.parallel.workers import Workers
from ai.trials.baseline import Baseline, find_baseline
from ai.trials.trial import Outcome, mean_jump, mean_lap
from assets.progress import report
from physics.course import Course

JUDGING_SEEDS = range(1000, 1004)


def baseline_from(workers: Workers, course: Course) -> Baseline:
    """`find_baseline`, driven by a worker."""
    report("Finding the baseline")
    return workers.map(find_baseline, [(course,)])[0]


def with_times(driver: Driver, outcomes: Sequence[Outcome], fingerprint: str) -> Driver:
    """The driver with its figures replaced by those of some trials. Without a valid lap it has no times."""
    times = [time for outcome in outcomes for time in outcome.valid_times]
    laps_set = sum(len(outcome.times) for outcome in outcomes)
    mean_s = mean_lap(outcomes)
    return structs.replace(
        driver,
        timed_with=fingerprint,
        mean_s=None if mean_s is None else round(mean_s, 3),
        best_s=round(min(times), 3) if times else None,
        worst_s=round(max(times), 3) if times else None,
        valid_share=round(len(times) / laps_set, 3),
        jump_m2=round(mean_jump(outcomes), 4),
    )


def judge(
    course: Course, drivers: Sequence[Driver], workers: Workers, seeds: Sequence[int] = JUDGING_SEEDS
) -> list[Driver]:
    """The drivers with new times, each in the weather and on the tyres that it was bred for.

    `fingerprint` is kept, so a driver bred for an older track stays marked.
    """

    def time_them(own: Course, group: list[Driver]) -> list[Driver]:
        trials = workers.trials_each(own, [driver.genome for driver in group], seeds)
        return [with_times(*pair, course_fingerprint(own)) for pair in zip(group, trials, strict=True)]

    return in_groups(time_them, [driver.own_course(course) for driver in drivers], drivers)


def lap_table(trials: Sequence[Sequence[Outcome]]) -> np.ndarray:
    """Times as [driver, lap]. A lap that was cut or never finished counts as just slower than the slowest of all."""
    laps_s = np.array([np.concatenate([np.where(each.valid, each.times, np.nan) for each in own]) for own in trials])
    return np.nan_to_num(laps_s, nan=np.nan_to_num(laps_s).max() + 0.001)
