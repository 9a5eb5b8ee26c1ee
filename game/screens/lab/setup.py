"""The lab's first screen: choosing what to train."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame
from pygame import FRect

from ai.fitness import STYLES
from ai.library import Driver, setting_fingerprint
from game.drawing.cards import draw_track_card
from game.drawing.readouts import title_of
from game.race.saved_laps import best_lap
from game.screens.lab.actions import start_training
from game.screens.lab.library import LibraryScreen
from game.screens.lab.queue import QueueScreen
from game.screens.lab.settings import SettingsScreen
from game.screens.page import Page
from game.screens.picker import TRACK_CARD, CarCard, Picker
from game.screens.screen import Host
from game.storage.database import SavedRun, database
from game.storage.drivers import known_drivers, ranked
from game.training.run import Assignment
from game.widgets.canvas import Canvas
from game.widgets.menu import Action, Choice, Menu, grid
from physics.specs import CarModel
from tracks.track import Track

STYLE_HELP = {
    "cautious": "Cautious is judged by its worst lap, so it keeps clear of the walls.",
    "balanced": "Balanced is judged by its mean lap.",
    "reckless": "Reckless is judged by its best lap, so it takes risks.",
    "stunt": "Stunt is judged by how high it jumps. The track must have a jump.",
}
SCRATCH = "Scratch"
BEST_DRIVER = "Best driver"
BEST_LAP = "Your best lap"
LONGEST_NAME = 24


@dataclass(frozen=True)
class _Saved:
    """What a track and car already have, for a run to resume or start from."""

    latest_run: SavedRun | None = None
    drivers: Sequence[Driver] = ()
    best_lap: np.ndarray | None = None


class TrainingSetupScreen(Page):
    title = "Lab"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.origin = SCRATCH
        self.picker = Picker(app.preferences)
        self._car_card = CarCard(self)
        self._reading = self.lookup(_read_saved)
        self._start = Action("Start a new run", self._begin)
        self._style = Choice("Style", app.lab.options, "style", STYLES, show=str.capitalize)
        self._from = Choice("Start from", self, "origin", (SCRATCH, BEST_DRIVER, BEST_LAP))
        self._resume = Action("Resume saved run", self._go_on, enabled=False)
        items = [
            self._start,
            *self.picker.choices(),
            self._style,
            self._from,
            Action("Settings", self._open_settings, "Method, population, cores, shared folder."),
            Action("Drivers", self._open_library, "Watch, race, compare, export and import."),
            Action("Queue", self._open_queue, "Train many tracks, cars and styles in turn."),
            self._resume,
            Action("Back", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 112, 400, 43)))

    def update(self, dt: float) -> None:
        super().update(dt)
        origin = self._chosen_origin()
        self._style.help = STYLE_HELP[self.app.lab.options.style]
        self._from.help = self._about(origin)
        self._start.help = self._from.help
        if self.app.lab.is_training:
            self._start.help += " The run in progress ends, and stays saved."
        self._start.enabled = self.origin == SCRATCH or origin is not None
        self._update_resume()

    def warm_up(self, surface: pygame.Surface) -> None:
        self._car_card.warm_up(self.picker.model, surface)
        super().warm_up(surface)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text(self.menu.focused.help, (68, 616), 16, anchor="topleft", wrap=396)
        draw_track_card(canvas, TRACK_CARD, self.picker.track)
        self._car_card.draw(canvas, self.picker.model)

    def _pair(self) -> tuple[Track, CarModel]:
        return self.picker.track, self.picker.model

    def _saved(self) -> _Saved:
        """Empty until it has been read."""
        return self._reading.ask(self._pair()) or _Saved()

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
            return ranked(list(saved.drivers), setting_fingerprint(*self._pair()), self.app.lab.options.style)[0]
        return saved.best_lap if self.origin == BEST_LAP else None

    def _about(self, origin: Driver | np.ndarray | None) -> str:
        if self.origin == SCRATCH:
            return "It starts knowing nothing, and goes on while you race."
        if isinstance(origin, Driver):
            return f"It starts from {title_of(origin)[:LONGEST_NAME]}, the best for this style so far."
        if origin is not None:
            return "It starts from the line and speeds of your own best lap."
        if self._reading.waiting:
            return ""
        if self.origin == BEST_DRIVER:
            return "This track and car have no driver yet."
        return "You have no valid lap with this track and car yet. Drive one first."

    def _begin(self) -> None:
        origin = self._chosen_origin()
        if origin is not None or self.origin == SCRATCH:
            start_training(self.app, [Assignment(*self._pair(), self.app.lab.options.settings(), origin=origin)])

    def _go_on(self) -> None:
        run = self._saved().latest_run
        if self.app.lab.is_training:
            self.app.open_lab()
        elif run:
            start_training(self.app, [Assignment(*self._pair(), run.settings, run.id)])

    def _open_settings(self) -> None:
        self.app.load(lambda: SettingsScreen(self.app, self))

    def _open_library(self) -> None:
        self.app.load(lambda: LibraryScreen(self.app, self, self.picker))

    def _open_queue(self) -> None:
        self.app.load(lambda: QueueScreen(self.app, self, self.picker))


def _read_saved(pair: tuple[Track, CarModel]) -> _Saved:
    track, model = pair
    runs = database().runs(track.id, model.id)
    return _Saved(runs[0] if runs else None, known_drivers(track, model), best_lap(track, model))


def _describe(run: SavedRun) -> str:
    return f"Run {run.id}: {run.settings.method}, {run.settings.style}, at generation {run.generation}."
