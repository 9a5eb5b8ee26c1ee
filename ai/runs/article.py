"""The cases of Redfern's article on our tracks, and breeding for them by its algorithm."""

import time
from typing import NamedTuple

from msgspec import structs

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.judging import JUDGING_SEEDS, judge
from ai.runs.training import UNSEEN_TRIALS, Training
from ai.search.method import Settings
from ai.trials.fitness import Style
from assets.progress import report, unreported
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

DEFAULT_SECONDS = 120
_GENERATIONS_IN_HAND = 2  # a run needs the time for its next generation, and about as much again for its judging


class Case(NamedTuple):
    track: str
    car: str
    style: Style = "balanced"

    @property
    def course(self) -> Course:
        return Course(load_track(self.track), load_car(self.car))


DIRT, SPEEDWAY, FOOTHILLS = Case("dirt", "muscle"), Case("speedway", "sports"), Case("foothills", "road")
REPORTED_GAINS = {DIRT: 0.246, SPEEDWAY: 0.099, FOOTHILLS: 0.174}
"""The share that the article took off the designer's best lap. Of mean laps it says only 8% to 30%, on all tracks."""
QUARRY, RISKY_QUARRY = Case("quarry", "muscle"), Case("quarry", "muscle", "reckless")
"""The article's figures 2 and 3."""
CASES = (*REPORTED_GAINS, QUARRY, RISKY_QUARRY)


class CaseResult(NamedTuple):
    """The two drivers are timed in the same trials, which had no part in breeding or choosing the champion."""

    champion: Driver
    baseline: Driver


def breed_case(case: Case, seed: int, seconds: float, generations: float, workers: Workers) -> CaseResult:
    """A run of `classic`, from the baseline. It ends within about `seconds`, but always has one generation."""
    began = time.monotonic()
    training = Training(case.course, Settings(method="classic", style=case.style, seed=seed), workers)
    for _ in training.evolve(generations, quiet=True):
        used_s = time.monotonic() - began
        if used_s * (1 + _GENERATIONS_IN_HAND / training.generation) > seconds:
            break
        report("Breeding", max(used_s / seconds, training.generation / generations))
    with unreported():
        champion = structs.replace(training.champion(), name=f"Classic {case.style}")
        pair = [champion, Driver.of(training.checkpoint.baseline_genome)]
        seeds = range(JUDGING_SEEDS.start, JUDGING_SEEDS.start + UNSEEN_TRIALS)
        return CaseResult(*judge(training.course, pair, workers, seeds))
