"""All of the lab beyond its main choices."""

from collections.abc import Callable

from game.screens.kit.page import PageScreen
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, Screen
from game.screens.kit.training import start_training
from game.screens.lab.conditions import LabConditionsScreen
from game.screens.lab.experiment import ExperimentScreen
from game.screens.lab.fitness import FitnessScreen
from game.screens.lab.queue import QueueScreen
from game.screens.lab.settings import SettingsScreen
from game.screens.lab.starts import ORIGINS, Starts
from game.storage.database import SavedRun
from game.training.run import Assignment
from game.widgets.buttons import Action, Choice


class AdvancedScreen(PageScreen):
    def __init__(self, app: Host, parent: Screen, picker: Picker, starts: Starts) -> None:
        self.picker = picker
        self._starts = starts
        self.watch(starts.reading)
        self._resume = Action("Resume saved run", self._go_on)
        self._origin = Choice("Breed from", starts, "origin", ORIGINS, show=starts.name_of)
        rows = [
            self._resume,
            self._origin,
            Action(
                "Weather and set-up", self._open(LabConditionsScreen), "Breed for the wet, or evolve the car's set-up."
            ),
            Action("Settings", self._open(SettingsScreen), "Choose how many cars breed and how, or share a folder."),
            Action("Fitness", self._open(FitnessScreen), "Decide for yourself what a good driver is."),
            Action("Experiment", self._open(ExperimentScreen, picker), "Vary one setting, and compare the results."),
            Action("Queue", self._open(QueueScreen, picker), "Breed for many tracks, cars and styles in turn."),
        ]
        super().__init__(app, parent, "Lab: advanced", rows)

    def update(self, dt: float) -> None:
        run = self._starts.latest_run
        is_training = self.app.lab.is_training
        self._resume.label = "Back to the run" if is_training else "Resume saved run"
        self._resume.help = "The run is still going." if is_training else _describe(run)
        self._resume.enabled = is_training or run is not None or self._starts.reading.waiting
        self._origin.help = f"This is for Breed a winner. {self._starts.describe()}"
        super().update(dt)

    def _go_on(self) -> None:
        course = self.picker.course
        if self.app.lab.is_training:
            self.app.open_lab()
            return
        self.app.wait(self._starts.reading.job_for(course))
        if run := self._starts.latest_run:
            start_training(self.app, [Assignment(course, run.settings, run.id)])

    def _open(self, kind: Callable[..., Screen], *arguments: object) -> Callable[[], None]:
        return lambda: self.app.load(lambda: kind(self.app, self, *arguments))


def _describe(run: SavedRun | None) -> str:
    if not run:
        return "You have no saved run with this track and car."
    return f"Go on with your latest run with this track and car, from generation {run.generation}."
