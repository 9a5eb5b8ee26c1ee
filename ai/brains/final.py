"""Choosing a run's champion. Finalists drive far longer than a generation does, so that rare crashes count."""

from collections.abc import Sequence

import numpy as np

from ai.brains.network import DIRECT
from ai.brains.outing import Outing, draw_start
from ai.parallel.workers import Workers
from assets.progress import report
from physics.course import Course

KEEP_EVERY, MOST_KEPT = 100, 5
"""A run's leader is kept as a finalist every so many generations."""
CAUTIONS = (0.0, 0.15, 0.3, 0.5)
"""Each finalist also enters with this much taken off its pedals' bias, which makes it slower and safer."""
OUTINGS, OUTING_S = 60, 45.0
FINAL_S = OUTINGS * OUTING_S * len(CAUTIONS) * (MOST_KEPT + 1)
"""The most time that a final simulates."""
CRASH_COST = 1.0
"""What a crash takes off an outing's pace. One crash in all the outings costs as much as being nearly 2% slower."""
_GENTLE_START = 0.8  # of a drawn start's speed, so that a crash is the brain's own doing


def champion_of(
    finalists: Sequence[np.ndarray], courses: Sequence[Course], rng: np.random.Generator, workers: Workers
) -> np.ndarray:
    """The weights that do best when all drive from the same starts."""
    report("Choosing the champion")
    entries = np.array([_cautious(weights, caution) for weights in finalists for caution in CAUTIONS])
    jobs = [(courses[number % len(courses)], entries, own) for number, own in enumerate(rng.spawn(OUTINGS))]
    return entries[np.sum(workers.map(_scores, jobs), axis=0).argmax()]


def _cautious(weights: np.ndarray, caution: float) -> np.ndarray:
    changed = weights.copy()
    changed[0, DIRECT] -= caution
    return changed


def _scores(course: Course, entries: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    start = draw_start(course, rng)
    outing = Outing(course, entries, [start._replace(speed_ms=_GENTLE_START * start.speed_ms)] * len(entries), rng)
    outing.drive(OUTING_S)
    return outing.paces - CRASH_COST * outing.crashed
