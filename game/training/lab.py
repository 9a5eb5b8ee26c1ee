"""The part of the lab that outlives its screens: its options, and the work that goes on while the player races."""

from collections.abc import Sequence

from game.editor.breeding import Breeding
from game.jobs import Jobs, Queue, explain
from game.storage.lab_options import LabOptions
from game.training.run import Assignment
from game.training.session import TrainingSession


class Lab:
    def __init__(self, jobs: Jobs, options: LabOptions) -> None:
        self.options = options
        self.training: TrainingSession | None = None
        self.screen: object = None
        """The one that showed `training`. It is kept so that its picture is there at once on return."""
        self._breedings: list[Breeding] = []
        self._jobs = jobs

    @property
    def is_training(self) -> bool:
        """A paused run counts."""
        return self.training is not None and self.training.alive

    def start(self, assignments: Sequence[Assignment]) -> None:
        """This ends any run in progress, which stays saved."""
        self.dismiss()
        self.training = TrainingSession(self._jobs, assignments, self.options.workers, self.options.shared_folder)

    @property
    def breedings(self) -> list[Breeding]:
        """Those that are not over. The first is under way, and the others wait for it."""
        return [breeding for breeding in self._breedings if breeding.is_going]

    def breed(self, breeding: Breeding) -> Breeding:
        """Start it, unless the same field is being bred already. Returns the one that is."""
        for other in self.breedings:
            is_same = (other.track.fingerprint, other.model) == (breeding.track.fingerprint, breeding.model)
            if is_same and other.start is None and breeding.start is None:
                return other

        def failed(error: Exception) -> None:
            breeding.problem = explain(error)
            self._jobs.notify(f"Breeding for {breeding.track.name} failed: {breeding.problem}")

        breeding.job = self._jobs.drive(breeding.run, None, failed, Queue.BREEDING, breeding.workers)
        self._breedings = [*self.breedings, breeding]
        return breeding

    def dismiss(self) -> None:
        if self.training:
            self.training.abandon()
        self.training = None
        self.screen = None
