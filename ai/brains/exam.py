"""Testing a brain on one track, in the same trial as any other driver."""

from contextlib import suppress
from typing import NamedTuple

from ai.bots.trial import lone_trial
from ai.brains.brain import Brain
from ai.trials.baseline import find_baseline
from ai.trials.trial import FULL_TRIAL, Outcome, mean_lap, run_trials
from ai.waypoints.genome import Genome
from assets.files import InputError
from assets.wording import quicker_than
from physics.course import Course

EXAM_SEED = 1000


class Exam(NamedTuple):
    outcome: Outcome
    baseline_s: float | None  # the baseline's mean lap in the same trial
    champion_s: float | None  # the mean lap of the track's own champion in that trial

    @property
    def mean_s(self) -> float | None:
        return mean_lap([self.outcome])

    @property
    def is_clean(self) -> bool:
        return self.outcome.has_no_hit_or_cut

    @property
    def verdict(self) -> str:
        return f"{self._conduct} {self._pace}".strip()

    @property
    def _conduct(self) -> str:
        outcome = self.outcome
        laps = len(outcome.times)
        if not outcome.finished:
            return f"It crashed out after {max(outcome.driven_m, 0):,.0f} m."
        if self.is_clean:
            return f"It drove {laps} laps with no hit and no cut."
        return f"It drove {laps} laps. Hits: {outcome.barrier_hits}. Laps with a cut: {laps - outcome.valid.sum()}."

    @property
    def _pace(self) -> str:
        other_s = self.champion_s or self.baseline_s
        if not (self.mean_s and other_s):
            return ""
        other = "the track's own champion" if self.champion_s else "a plain lap down the middle"
        return f"Its average lap of {self.mean_s:.2f} s is {quicker_than(self.mean_s, other_s)} than {other}."


def examine(course: Course, brain: Brain, champion: Genome | None = None, seed: int = EXAM_SEED) -> Exam:
    """`champion` was bred for this course. Without one, the brain is measured against the baseline."""
    (outcome,) = lone_trial(course, brain, seed, FULL_TRIAL).finish()
    if champion:
        return Exam(outcome, None, mean_lap(run_trials(course, [champion], [seed])))
    with suppress(InputError):  # a track that the centre line cannot lap has no baseline
        return Exam(outcome, mean_lap(run_trials(course, [find_baseline(course).genome], [seed])), None)
    return Exam(outcome, None, None)
