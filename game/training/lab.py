"""The part of the lab that outlives its screens: its options, and the training that goes on while the player races."""

from collections.abc import Sequence

from game.jobs import Jobs
from game.storage.lab_options import LabOptions
from game.training.run import Assignment
from game.training.session import TrainingSession


class Lab:
    def __init__(self, jobs: Jobs, options: LabOptions) -> None:
        self.options = options
        self.training: TrainingSession | None = None
        self.screen: object = None
        """The one that showed `training`. It is kept so that its picture is there at once on return."""
        self._jobs = jobs

    @property
    def is_training(self) -> bool:
        """A paused run counts."""
        return self.training is not None and self.training.alive

    def start(self, assignments: Sequence[Assignment]) -> None:
        """This ends any run in progress, which stays saved."""
        self.dismiss()
        self.training = TrainingSession(self._jobs, assignments, self.options.workers, self.options.shared_folder)

    def dismiss(self) -> None:
        if self.training:
            self.training.abandon()
        self.training = None
        self.screen = None
