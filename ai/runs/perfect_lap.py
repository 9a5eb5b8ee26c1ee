"""Breeding a driver for one perfect lap, which sets a time trial's best medal."""

import numpy as np
from msgspec import structs

from ai.library import Driver, driver_id
from ai.parallel.workers import Workers
from ai.search.method import Settings
from ai.search.tuned import StyleWeights, Tuned
from ai.trials.trial import PERFECT_LAP
from physics.course import Course

WEIGHTS = StyleWeights(worn_share=0.5, wear_laps=0.0, floor=0.22, aversion=1.5)
_MUTATION_AS_AT_GENERATION = 30
"""The search begins with changes as small as those of a run that is this old."""


def breed_perfect_lap(course: Course, start: Driver, generations: int, workers: Workers) -> Driver | None:
    """The driver of the quickest lap with no cut and no contact, or None if no child drove such a lap.

    Nothing in such a lap is left to luck, so the quickest child of any generation can be kept as it is.
    """
    search = Tuned(course.track, Settings(population=start.population), WEIGHTS)
    stint = PERFECT_LAP._replace(forgives_missed_waypoints=True)
    rng = np.random.default_rng(start.seed)
    parents = [start.genome]
    best = None
    for number in range(generations):
        children = search.ask(parents, _MUTATION_AS_AT_GENERATION + number, rng)
        outcomes = workers.trials(course.swept, children, [0] * len(children), stint)
        parents = search.tell(parents, children, outcomes)
        for child, outcome in zip(children, outcomes, strict=True):
            is_fair = outcome.valid.all() and not outcome.since_the_line("contacts")
            if is_fair and (not best or outcome.times[0] < best[0]):
                best = float(outcome.times[0]), child, number + 1
    if not best:
        return None
    lap_s, genome, number = best
    return structs.replace(
        start.with_genome(genome),
        id=driver_id(course, "perfect"),
        fitness="one perfect lap",
        generation=start.generation + number,
        timed_with=start.fingerprint,
        best_s=round(lap_s, 3),
        mean_s=None,
        worst_s=None,
    )
