"""Slower rivals: the early generations of families that began very slowly."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.training import Training
from ai.search.method import Settings
from ai.search.origins import smooth_start
from ai.trials.fitness import RACING_STYLES, Style
from ai.trials.trial import ONE_LAP, mean_lap, run_trials
from ai.waypoints.genome import Genome, at_pace
from physics.course import Course

LEANS: dict[Style, float] = {"cautious": 0.6, "balanced": 0.0, "reckless": -0.7}
"""Where each style's family starts, from -1 on the right of the road to 1 on the left."""
FIRST_PACE = 0.53
"""The share of a smooth start's speed at which the balanced family begins. The others begin at its lap time."""
POPULATION, GENERATIONS = 24, 22
SPEED_CHANGE = 0.075
"""The mutation of speeds. It is large and steady, so that each generation is about 3% quicker than the last."""
LEAST_STEP = 0.006
"""Each forebear that is kept is quicker than the one before by this share."""


@lru_cache(maxsize=4)
def slow_starts(course: Course) -> dict[Style, Genome]:
    """The genome that each racing style's family begins with."""
    starts = [at_pace(smooth_start(course, lean=LEANS[style]), FIRST_PACE) for style in RACING_STYLES]
    outcomes = run_trials(course.swept, starts, [0] * len(starts), ONE_LAP)
    laps_s = [mean_lap([outcome]) for outcome in outcomes]
    common_s = laps_s[RACING_STYLES.index("balanced")]
    return {
        style: at_pace(start, lap_s / common_s) if lap_s and common_s else start
        for style, start, lap_s in zip(RACING_STYLES, starts, laps_s, strict=True)
    }


def raise_families(
    course: Course,
    workers: Workers,
    generations: int = GENERATIONS,
    watch: Callable[[Training], object] = lambda _: None,
) -> dict[Style, list[Driver]]:
    """For each racing style, the leader of every generation. `watch` is called after each."""
    families: dict[Style, list[Driver]] = {}
    (starts,) = workers.map(slow_starts, [(course,)])
    for seed, (style, first) in enumerate(starts.items(), 1):
        settings = Settings(style=style, population=POPULATION, seed=seed, technique="none", speed_change=SPEED_CHANGE)
        training = Training(course, settings, workers, first)
        families[style] = []
        for leader in training.evolve(generations):
            watch(training)
            families[style].append(leader)
    return families


def staircase(timed: Sequence[Driver]) -> list[Driver]:
    """The longest list of reliable drivers, fastest first, in which no later generation is slower than an earlier."""
    chains: list[list[Driver]] = []  # for each driver, the longest such list that ends with it
    for driver in sorted((each for each in timed if each.valid_share == 1), key=_lap_s):
        fitting = (chain for chain in chains if _is_step_down(chain[-1], driver))
        chains.append([*max(fitting, key=len, default=[]), driver])
    return max(chains, key=len, default=[])


def _is_step_down(upper: Driver, lower: Driver) -> bool:
    return upper.generation >= lower.generation and _lap_s(upper) * (1 + LEAST_STEP) <= _lap_s(lower)


def _lap_s(driver: Driver) -> float:
    return driver.mean_s or float("inf")
