"""Breeding rivals for a track and car that have none: a first field within moments, and then a whole one."""

import math
from typing import NamedTuple

from msgspec import structs

from ai.library import Driver, Stable
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.runs.breeding import POPULATION, breed_quickly, breed_stable, children_tried
from ai.runs.judging import baseline_from
from ai.runs.training import Training
from ai.waypoints.genome import Genome
from assets.files import InputError, fingerprint
from assets.progress import report
from game.jobs import Job
from game.storage.database import database
from game.storage.stables import save_stable, stable_for
from game.storage.store import store
from physics.course import Course

EFFORT = 0.35
"""The share of a shipped field's generations that a whole field gets."""
FIRST_FIELD_GENERATIONS = 5
IMPROVING_GENERATIONS = 40
"""How long a genome from the editor is improved for."""
_TIMING_WORK = 0.15  # choosing and timing the drivers, as a share of the work of their generations
MOST_WORKERS = 8
"""Each further worker takes time and memory to start, and a short run gains little from it."""


class Bred(NamedTuple):
    stable: Stable
    kept_old: bool  # the rivals that the track had are faster, and stay
    written: bool  # false while a save is held for another try


class Breeding:
    """One breeding of rivals, and its progress, which a screen may read while `run` is going.

    Given a genome to `start` from, the breeding improves that genome, and makes only the first field.
    """

    def __init__(self, course: Course, start: Genome | None = None, joins_library: bool = True) -> None:
        self.course = course
        self.start = start
        self._joins_library = joins_library
        self.workers = min(cores(), MOST_WORKERS)
        self.job: Job[Bred] | None = None
        self.problem = ""
        """Why the job failed, if it did."""
        self.baseline_s: float | None = None
        """None until the baseline is found, which comes first."""
        self.generation = 0
        self.step = "Breeding a first field"
        self.best_s: list[float] = []
        """The best lap so far, after each generation since there was one."""
        self.stable: Stable | None = None
        """The latest field. It is saved, and can be raced."""
        self._first_generations = FIRST_FIELD_GENERATIONS if start is None else IMPROVING_GENERATIONS
        self._children_to_try = self._first_generations * POPULATION * self.workers
        self._children_to_try += children_tried(EFFORT) if start is None else 0
        self._children_tried = 0

    @property
    def share(self) -> float:
        """How much of the work that follows the baseline is done, from 0 to 1."""
        return min(self._children_tried / self._children_to_try, 1.0) / (1 + _TIMING_WORK)

    @property
    def is_going(self) -> bool:
        return self.job is not None and self.job.pending

    def run(self, workers: Workers) -> Bred:
        """Breed the fields, and save each unless the track has faster rivals.

        With `joins_library`, the best driver is added to the library too.
        """
        course = self.course
        self.baseline_s = baseline_from(workers, course).lap_s
        old_s = best_lap_s(stable_for(course))
        stable = breed_quickly(course, workers, self._first_generations, self.start, self._watch)
        self._keep(stable)
        if self.start is None:
            stable = min(breed_stable(course, EFFORT, workers, self._watch), stable, key=best_lap_s)
            self._keep(stable)
        if not stable.ladder("balanced"):
            raise InputError("none of the drivers finished a clean lap")
        if self._joins_library:
            self._add_to_library(stable.ladder("balanced")[0])
        return Bred(stable, kept_old=old_s <= best_lap_s(stable), written=not store().has_unsaved)

    def _keep(self, stable: Stable) -> None:
        if not stable.ladder("balanced"):
            return
        old = stable_for(self.course) or stable
        kept = min(old, stable, key=best_lap_s)
        with store().holding_failures():
            save_stable(self.course, kept)
        self.stable = stable

    def _add_to_library(self, champion: Driver) -> None:
        key = fingerprint(self.course.track.id, self.course.model.id, champion.waypoints)[:8]
        with store().holding_failures():
            database().add_driver(structs.replace(champion, id=f"bred-{key}"))

    def _watch(self, training: Training) -> None:
        self.generation += 1
        self._children_tried += training.settings.population
        best_s = training.checkpoint.history[-1].best_s
        if laps_s := [*self.best_s[-1:], *([best_s] if best_s else [])]:
            self.best_s.append(min(laps_s))
        if self._children_tried >= self._children_to_try:
            self.step = "Choosing and timing the drivers"
        elif self.stable:
            self.step = "Breeding the whole field"
        report(self.step, self.share)


def best_lap_s(stable: Stable | None) -> float:
    """The lap of a field's balanced champion; infinite if it has none."""
    drivers = stable.ladder("balanced") if stable else ()
    return min((driver.mean_s or math.inf for driver in drivers), default=math.inf)
