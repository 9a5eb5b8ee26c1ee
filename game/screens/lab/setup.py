"""The lab's first screen: choosing what to train."""

from __future__ import annotations

import numpy as np
from pygame import FRect

from ai.fitness import STYLES
from ai.library import Driver, setting_fingerprint
from game.drawing.cards import draw_car_card, draw_track_card
from game.race.saved_laps import best_lap
from game.screens.lab.actions import start_training
from game.screens.lab.library import LibraryScreen
from game.screens.lab.queue import QueueScreen
from game.screens.lab.settings import SettingsScreen
from game.screens.page import Page
from game.screens.picker import PickerScreen
from game.screens.screen import Host
from game.storage.database import SavedRun, database
from game.storage.drivers import known_drivers, ranked, title_of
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
SCRATCH, BEST_DRIVER, BEST_LAP = ORIGINS = ("Scratch", "Best driver", "Your best lap")


class TrainingSetupScreen(Page):
    title = "Lab"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.origin = SCRATCH
        self._picker = picker = PickerScreen(app)
        self._pair: tuple[Track, CarModel] | None = None
        self._saved: SavedRun | None = None
        self._drivers: list[Driver] = []
        self._lap: np.ndarray | None = None
        self._start = Action("Start a new run", self._begin)
        self._style = Choice("Style", app.lab.options, "style", STYLES, show=str.capitalize)
        self._from = Choice("Start from", self, "origin", ORIGINS)
        self._resume = Action("Resume saved run", self._go_on, enabled=False)
        items: list[Action | Choice] = [
            self._start,
            *picker.pickers(),
            self._style,
            self._from,
            Action(
                "Settings",
                lambda: self.app.show(SettingsScreen(app, self)),
                "Method, population, cores, shared folder.",
            ),
            Action(
                "Drivers",
                lambda: self.app.show(LibraryScreen(app, self, picker)),
                "Watch, race, compare, export and import.",
            ),
            Action(
                "Queue",
                lambda: self.app.show(QueueScreen(app, self, picker)),
                "Train many tracks, cars and styles in turn.",
            ),
            self._resume,
            Action("Back", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 112, 400, 43)))

    def on_hide(self) -> None:
        super().on_hide()
        self._pair = None

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._pair != (pair := (self._picker.track, self._picker.model)):
            self._pair, self._saved, self._drivers, self._lap = pair, None, [], None
            self.app.jobs.run(lambda: self._look_up(*pair), self._found)
        running = bool(self.app.lab.training and self.app.lab.training.alive)
        self._style.help = STYLE_HELP[self.app.lab.options.style]
        self._from.help = self._start.help = self._about_origin()
        self._start.enabled = self.origin == SCRATCH or self._chosen_origin() is not None
        if running:
            self._start.help += " The run in progress ends, and stays saved."
            self._resume.label, self._resume.help = "Back to the run", "It is still going."
        elif saved := self._saved:
            self._resume.label = "Resume saved run"
            self._resume.help = f"Run {saved.id}: {saved.settings.method}, {saved.settings.style}, at generation "
            self._resume.help += f"{saved.generation}."
        self._resume.enabled = running or self._saved is not None

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text(self.menu.focused.help, (68, 616), 16, anchor="topleft", wrap=396)
        draw_track_card(canvas, FRect(488, 112, 728, 300), self._picker.track)
        draw_car_card(canvas, FRect(488, 424, 728, 226), self._picker.model, self.app.preferences.units)

    @staticmethod
    def _look_up(track: Track, model: CarModel) -> tuple[object, list[SavedRun], list[Driver], np.ndarray | None]:
        return (track, model), database().runs(track.id, model.id), known_drivers(track, model), best_lap(track, model)

    def _found(self, found: tuple[object, list[SavedRun], list[Driver], np.ndarray | None]) -> None:
        if found[0] == self._pair:
            _, runs, self._drivers, self._lap = found
            self._saved = runs[0] if runs else None

    def _chosen_origin(self) -> Driver | np.ndarray | None:
        if self.origin == BEST_DRIVER and self._pair and self._drivers:
            return ranked(self._drivers, setting_fingerprint(*self._pair), self.app.lab.options.style)[0]
        return self._lap if self.origin == BEST_LAP else None

    def _about_origin(self) -> str:
        origin = self._chosen_origin()
        if isinstance(origin, Driver):
            return f"It starts from {title_of(origin)[:24]}, the best for this style so far."
        if origin is not None:
            return "It starts from the line and speeds of your own best lap."
        return {
            SCRATCH: "It starts knowing nothing, and goes on while you race.",
            BEST_DRIVER: "This track and car have no driver yet.",
            BEST_LAP: "You have no valid lap with this track and car yet. Drive one first.",
        }[self.origin]

    def _begin(self) -> None:
        picker = self._picker
        origin = self._chosen_origin() if self._pair == (picker.track, picker.model) else None
        if origin is not None or self.origin == SCRATCH:
            start_training(
                self.app, [Assignment(picker.track, picker.model, self.app.lab.options.settings(), origin=origin)]
            )

    def _go_on(self) -> None:
        if self.app.lab.training and self.app.lab.training.alive:
            self.app.open_lab()
        elif self._saved and self._pair:
            start_training(self.app, [Assignment(*self._pair, self._saved.settings, self._saved.id)])
