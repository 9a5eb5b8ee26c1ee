"""A training run that saves itself after every generation."""

import math
import time
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.checkpoint import can_resume
from ai.runs.history import STALL_GENERATIONS, STALL_SHARE
from ai.runs.training import Training, Verdict
from ai.search.method import Settings
from ai.search.search_file import SearchFile
from ai.trials.fitness import Measure
from ai.trials.imitation import genome_from_lap
from ai.waypoints.genome import Genome
from assets.files import InputError
from assets.wording import quicker_than
from game.storage.database import database, driver_id
from game.storage.shared import Shared, open_pool
from physics.course import Course, unusual_terms

EXCHANGE_EVERY_S = 15.0


@dataclass(frozen=True, eq=False)
class Assignment:
    """A run to start, or with `run_id` a saved one to resume."""

    course: Course
    settings: Settings
    run_id: int | None = None
    origin: Driver | np.ndarray | None = None  # a driver or a lap of POINTs to start from, if not from scratch
    seconds: float = math.inf  # the run is judged once it reaches either of these limits
    generations: float = math.inf
    name: str = ""  # for a new run's driver
    measure: Measure | None = None  # for settings that name a fitness file
    fitness_digest: str = ""  # a digest of the fitness file
    search_file: SearchFile | None = None  # for settings that name a search file

    def __post_init__(self) -> None:
        object.__setattr__(self, "course", self.settings.course_from(self.course))

    @property
    def title(self) -> str:
        return f"{self.course.track.name} · {self.course.model.name} · {self.bred_for}"

    @property
    def bred_for(self) -> str:
        goal = "your own fitness" if self.settings.own_goal else self.settings.style
        return " · ".join([goal, *unusual_terms(self.settings.weather, self.course.conditions.tyres)])

    @property
    def is_queued(self) -> bool:
        """In the lab, only a queue's runs have a time limit."""
        return math.isfinite(self.seconds)

    @property
    def is_stunt(self) -> bool:
        """Whether it is scored by its jumps, and not by its lap times."""
        return self.settings.style == "stunt"


STALLED = (
    f"This run has stopped improving: its last {STALL_GENERATIONS} generations gained under {STALL_SHARE:.1%}. "
    "Its best driver is kept."
)


class Run(Training):
    """A run that saves each generation. If another process takes the same run further, this one goes on from there."""

    def __init__(self, assignment: Assignment, workers: Workers, shared: Shared | None = None) -> None:
        course = assignment.course
        self.id = assignment.run_id
        self.arrivals: list[tuple[int, str]] = []
        """The generation and name of each migrant that took the lead."""
        self._database = database()
        self._shared = open_pool(shared, course.track.id, course.model.id) if shared else None
        self._exchange_at = -math.inf
        self._assignment = assignment
        self._database.require_writable()
        saved = None if self.id is None else self._database.checkpoint(self.id)
        if saved and not can_resume(course, saved):
            raise InputError(
                f"run {self.id} cannot resume: the track or the car has changed. "
                "Its driver is kept, and a new run can start from it"
            )
        start = None if saved else starting_genome(assignment, workers)
        plan = saved or assignment.settings
        super().__init__(course, plan, workers, start, measure=assignment.measure, search_file=assignment.search_file)

    @property
    def problems(self) -> list[str]:
        """What has gone wrong with its pool of migrants. None of it stops the run."""
        return self._shared.problems if self._shared else []

    @property
    def fitness_has_changed(self) -> bool:
        """Whether the fitness file differs from the one that scored the last generation, if that is known."""
        return self.checkpoint.fitness_digest not in ("", self._assignment.fitness_digest)

    def step(self) -> Driver:
        self._catch_up()
        shared = self._shared if time.monotonic() >= self._exchange_at else None
        awaits_random_founders = self.settings.from_random and not self.generation
        if shared and not awaits_random_founders:
            self._take_migrants(shared.newcomers())
        leader = super().step()
        self.checkpoint = structs.replace(self.checkpoint, fitness_digest=self._assignment.fitness_digest)
        leader = self.save(leader)
        if shared:
            shared.publish(leader)
            self._exchange_at = time.monotonic() + EXCHANGE_EVERY_S
        return leader

    def conclude(self) -> Verdict:
        self._catch_up()
        verdict = super().conclude()
        champion = self.save(verdict.champion, judged=True)
        if self._shared:
            self._shared.publish(champion)
        return structs.replace(verdict, champion=champion)

    def save(self, driver: Driver, judged: bool = False) -> Driver:
        """Store the checkpoint with this as the run's driver. Returns the driver with its id and name."""
        driver = structs.replace(driver, name=self._assignment.name)
        self.id, driver = self._database.save_run(self.id, self.checkpoint, driver, judged, self.census)
        return driver

    def _take_migrants(self, migrants: list[Driver]) -> None:
        winner = self.try_migrants([migrant.genome for migrant in migrants])
        if winner is not None:
            self.arrivals.append((self.generation + 1, migrants[winner].name))

    def _catch_up(self) -> None:
        saved = self._database.run_of(driver_id(self.id)) if self.id else None
        if saved and saved.generation > self.generation:
            self.checkpoint = self._database.checkpoint(saved.id)
            self.population = []  # these were an earlier generation's
            self.census = None


def starting_genome(assignment: Assignment, workers: Workers) -> Genome | None:
    """The genome that a new run starts from. With None, the search method chooses."""
    origin = assignment.origin
    if isinstance(origin, np.ndarray):
        job = assignment.course, origin, assignment.settings.waypoints
        return workers.map(genome_from_lap, [job])[0]
    return origin.genome if origin else None


def describe(verdict: Verdict) -> str:
    """The champion's result in a few words."""
    champion = verdict.champion
    if not champion.mean_s:
        return "no valid lap"
    if champion.style == "stunt":
        return f"jumps of {champion.jump_m2:.2f} m² in a {champion.mean_s:.2f} s lap"
    if not verdict.baseline_s:
        return f"{champion.mean_s:.2f} s"
    text = f"{champion.mean_s:.2f} s, {quicker_than(champion.mean_s, verdict.baseline_s)} than the baseline"
    valid_share = verdict.baseline_valid_share
    return text if valid_share == 1 else f"{text}, which had {valid_share:.0%} valid laps"
