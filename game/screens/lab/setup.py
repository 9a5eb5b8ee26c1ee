"""The lab's first screen: choosing what to train."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from pygame import FRect

from ai.library import Driver, course_fingerprint
from ai.trials.fitness import STYLES
from game.drawing.readouts import title_of
from game.race.laps.records import best_lap
from game.screens.kit.picker import PickerScreen
from game.screens.kit.screen import Host, Screen
from game.screens.kit.training import start_training
from game.screens.lab.conditions import LabConditionsScreen
from game.screens.lab.experiment import OWN_STARTS, ExperimentScreen
from game.screens.lab.fitness import FitnessScreen
from game.screens.lab.library import LibraryScreen
from game.screens.lab.queue import QueueScreen
from game.screens.lab.settings import SettingsScreen
from game.storage.database import SavedRun, database
from game.storage.drivers import known_drivers, ranked
from game.training.run import Assignment
from game.widgets.buttons import Action, Choice, Offer
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu, grid
from physics.course import Course

OWN = "your own"
STYLE_HELP = {
    "cautious": "Cautious is judged by its worst lap, so it keeps clear of the walls.",
    "balanced": "Balanced is judged by its mean lap.",
    "reckless": "Reckless is judged by its best lap, so it takes risks.",
    "stunt": "Stunt is judged by how high it jumps. The track must have a jump.",
    OWN: "It is judged by the sliders under Fitness.",
}
SCRATCH = "From scratch"
BEST_DRIVER = "Best driver"
BEST_LAP = "Your best lap"
LONGEST_NAME = 24
_LEARN = "Sam Redfern's genetic algorithm, from random cars that can hardly get round."
_BREED = {
    "tuned": "The tuned search: one parent and no crossover, improved corner by corner. Far quicker.",
    "classic": "Redfern's algorithm, as set under Settings, from a driver that can already lap.",
}


@dataclass(frozen=True)
class _Saved:
    """What a track and car already have, for a run to resume or start from."""

    latest_run: SavedRun | None = None
    drivers: Sequence[Driver] = ()
    best_lap: np.ndarray | None = None


class TrainingSetupScreen(PickerScreen):
    title = "Lab"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.origin = SCRATCH
        self._reading = self.lookup(_read_saved)
        self._learn = Offer("Watch it learn", self._begin_to_learn, _LEARN)
        self._learn.help = "Start here, to see evolution work. It always begins from random."
        self._start = Offer("Breed a winner", self._begin, "")
        self._style = Choice("Style", self, "style", (*STYLES, OWN), show=str.capitalize)
        self._from = Choice("Breed from", self, "origin", (SCRATCH, BEST_DRIVER, BEST_LAP), show=self._origin_name)
        self._resume = Action("Resume saved run", self._go_on, enabled=False)
        others = [
            Action("Drivers", self._open(LibraryScreen, self.picker), "Watch, race, compare, export and import."),
            Action("Experiment", self._open(ExperimentScreen, self.picker), "Vary one setting, and compare."),
            Action("Settings", self._open(SettingsScreen), "Population, mutation, crossover, cores, shared folder."),
            Action("Fitness", self._open(FitnessScreen), "Decide for yourself what a good driver is."),
            Action("Queue", self._open(QueueScreen, self.picker), "Train many tracks, cars and styles in turn."),
            Action("Back", self.back),
        ]
        self._conditions = Action("", self._open(LabConditionsScreen), "Breed for the wet, or evolve the car's set-up.")
        self.menu = Menu(
            [
                *grid([self._learn, self._start], FRect(64, 112, 400, 84)),
                *grid(
                    [*self.picker.choices(), self._style, self._from, self._conditions, self._resume],
                    FRect(64, 294, 400, 36),
                ),
                *grid(others, FRect(64, 552, 128.6, 36), columns=3),
            ]
        )

    @property
    def style(self) -> str:
        options = self.app.lab.options
        return OWN if options.own_fitness else options.style

    @style.setter
    def style(self, chosen: str) -> None:
        options = self.app.lab.options
        options.own_fitness = chosen == OWN
        options.style = next((style for style in STYLES if style == chosen), options.style)

    def update(self, dt: float) -> None:
        super().update(dt)
        origin = self._chosen_origin()
        self._style.help = STYLE_HELP[self.style]
        self._from.help = self._about(origin)
        self._start.about = _BREED[self.app.lab.options.method]
        self._start.help = self._from.help
        self._start.enabled = self.origin == SCRATCH or origin is not None
        options = self.app.lab.options
        terms = [f"Weather: {options.weather}", *[f"{options.tyres} tyres"] * bool(options.tyres)]
        self._conditions.label = " · ".join([*terms, "set-up evolves" if options.setup == "evolve" else "set-up kept"])
        self._update_resume()

    def draw_help(self, canvas: Canvas) -> None:
        canvas.text(self.menu.focused.help, (68, 636), 15, anchor="topleft", wrap=396)

    def _origin_name(self, origin: str) -> str:
        return OWN_STARTS[self.app.lab.options.method] if origin == SCRATCH else origin

    def _saved(self) -> _Saved:
        """Empty until it has been read."""
        return self._reading.ask(self.picker.course) or _Saved()

    def _update_resume(self) -> None:
        run = self._saved().latest_run
        if self.app.lab.is_training:
            self._resume.label = "Back to the run"
            self._resume.help = "It is still going."
        else:
            self._resume.label = "Resume saved run"
            self._resume.help = _describe(run) if run else ""
        self._resume.enabled = self.app.lab.is_training or run is not None

    def _chosen_origin(self) -> Driver | np.ndarray | None:
        """None for a start from scratch, and if there is no such driver or lap."""
        saved = self._saved()
        if self.origin == BEST_DRIVER and saved.drivers:
            return ranked(list(saved.drivers), course_fingerprint(self.picker.course), self.app.lab.options.style)[0]
        return saved.best_lap if self.origin == BEST_LAP else None

    def _about(self, origin: Driver | np.ndarray | None) -> str:
        if self.origin == SCRATCH:
            if self.app.lab.options.method == "classic":
                return "It starts from the baseline, and goes on while you race."
            return "It starts from a computed racing line, and goes on while you race."
        if isinstance(origin, Driver):
            return f"It starts from {title_of(origin)[:LONGEST_NAME]}, the best for this style so far."
        if origin is not None:
            return "It starts from the line and speeds of your own best lap."
        if self._reading.waiting:
            return ""
        if self.origin == BEST_DRIVER:
            return "This track and car have no driver yet."
        return "You have no valid lap with this track and car yet. Drive one first."

    def _begin_to_learn(self) -> None:
        start_training(self.app, [Assignment(self.picker.course, self.app.lab.options.learning_settings())])

    def _begin(self) -> None:
        origin = self._chosen_origin()
        if origin is not None or self.origin == SCRATCH:
            start_training(self.app, [Assignment(self.picker.course, self.app.lab.options.settings(), origin=origin)])

    def _go_on(self) -> None:
        run = self._saved().latest_run
        if self.app.lab.is_training:
            self.app.open_lab()
        elif run:
            start_training(self.app, [Assignment(self.picker.course, run.settings, run.id)])

    def _open(self, kind: Callable[..., Screen], *arguments: object) -> Callable[[], None]:
        return lambda: self.app.load(lambda: kind(self.app, self, *arguments))


def _read_saved(course: Course) -> _Saved:
    runs = database().runs(course.track.id, course.model.id)
    return _Saved(runs[0] if runs else None, known_drivers(course), best_lap(course))


def _describe(run: SavedRun) -> str:
    return f"Run {run.id}: {run.settings.method}, {run.settings.style}, at generation {run.generation}."
