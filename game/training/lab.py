"""The part of the lab that outlives its screens: its options, and the work that goes on while the player races."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from ai.runs.experiment import Experiment
from game.jobs import Jobs, Queue, explain
from game.storage.lab_options import LabOptions, Queued
from game.storage.shared import Shared
from game.training.breeding import Breeding
from game.training.experiments import ExperimentSession
from game.training.growth import GrowthPlan
from game.training.growth_session import GrowthSession
from game.training.run import Assignment
from game.training.session import TrainingSession


class Lab:
    def __init__(self, jobs: Jobs, options: LabOptions) -> None:
        self.options = options
        self.training: TrainingSession | None = None
        self.screen: object = None
        """The screen that showed `training`. It is kept so that its picture is there at once on return."""
        self.experiment: ExperimentSession | None = None
        self.growing: GrowthSession | None = None
        self.online_pool: Shared | None = None
        """While the player is in an online game, new runs pool migrants through its host, and not through a folder."""
        self._breedings: list[Breeding] = []
        self._jobs = jobs

    @property
    def is_training(self) -> bool:
        """Whether a run is in progress. A paused run counts."""
        return self.training is not None and self.training.alive

    def start(self, assignments: Sequence[Assignment], results: Sequence[str] = ()) -> TrainingSession:
        """This ends any run in progress, so screens call `start_training`, which asks first.

        `results` are the results of a queue's runs that are already over.
        """
        self.dismiss()
        options = self.options
        self.training = TrainingSession(
            self._jobs, assignments, options.workers, self.online_pool or options.shared_folder, results
        )
        return self.training

    def start_experiment(self, experiment: Experiment) -> None:
        self.experiment = ExperimentSession(self._jobs, experiment, self.options.workers)

    @property
    def is_experimenting(self) -> bool:
        return self.experiment is not None and self.experiment.job.pending

    def grow(self, plan: GrowthPlan) -> None:
        self.growing = GrowthSession(self._jobs, plan, self.options.workers)

    @property
    def is_growing(self) -> bool:
        return self.growing is not None and self.growing.is_going

    @property
    def is_on_the_queue(self) -> bool:
        return self.training is not None and self.training.state.assignment.is_queued

    def note_queue(self) -> None:
        """Put how far the queue has got in the options, so that it can go on after the game was closed."""
        if not (self.training and self.is_on_the_queue):
            return
        state = self.training.state
        entries = []
        for each, result in zip_longest(self.training.queue.assignments, list(self.training.queue.results)):
            run_id, trained_s = (state.run_id, state.trained_s) if each is state.assignment else (each.run_id, 0)
            left_s = max(math.ceil(each.seconds - trained_s), 1)
            entries.append(
                Queued(each.course.track.id, each.course.model.id, each.settings, left_s, run_id, result or "")
            )
        self.options.queue = tuple(entries)

    @property
    def breedings(self) -> list[Breeding]:
        """The breedings that are not over. The first is under way, and the others wait for it."""
        return [breeding for breeding in self._breedings if breeding.is_going]

    def breed(self, breeding: Breeding) -> Breeding:
        """Start a breeding, unless the same field is being bred already. Returns the breeding that is under way."""
        wanted = breeding.course
        for other in self.breedings:
            is_same = other.course.track.fingerprint == wanted.track.fingerprint and other.course.model == wanted.model
            if is_same and other.start is None and breeding.start is None:
                return other

        def failed(error: Exception) -> None:
            breeding.problem = explain(error)
            self._jobs.notify(f"Breeding for {breeding.course.track.name} failed: {breeding.problem}")

        breeding.job = self._jobs.drive(breeding.run, None, failed, Queue.BREEDING, breeding.workers)
        self._breedings = [*self.breedings, breeding]
        return breeding

    def dismiss(self) -> None:
        self.note_queue()
        if self.training:
            self.training.abandon()
        self.training = None
        self.screen = None
