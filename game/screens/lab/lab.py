"""The part of the lab that outlives its screens."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from msgspec import structs
from pygame import FRect

from ai.library import Driver
from ai.search import Settings
from game.screens.arena.setup import import_population_file
from game.screens.editor.dropping import take_circuit
from game.screens.lab.base import LabScreen
from game.screens.lab.library import LibraryScreen
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.watch import TrainingScreen
from game.storage.drivers import title_of
from game.storage.exchange import export, holds_population, import_driver
from game.storage.lab_options import load_options, save_options
from game.training.background import BackgroundTraining, Phase
from game.training.errands import Errands
from game.training.run import Job
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.chart import scores
from game.widgets.palette import ACCENT, TEXT, WARNING
from physics.specs import CarModel, load_car
from tracks.importing.reading import holds_circuit
from tracks.track import Track, load_track

if TYPE_CHECKING:
    from game.app import App

REST_AFTER_S = 5.0


class Lab:
    def __init__(self, app: App) -> None:
        self._app = app
        self.training: BackgroundTraining | None = None
        self.errands = Errands(app.notify)
        self.options = load_options()
        self._saved_options = structs.replace(self.options)
        self._visited_at = 0.0

    def open(self) -> None:
        app = self._app
        app.show(TrainingScreen(app, self.training) if self.training else TrainingSetupScreen(app))

    def start(self, track: Track, model: CarModel, settings: Settings, run_id: int | None = None) -> None:
        self.start_jobs([Job(track, model, settings, run_id)])

    def start_jobs(self, jobs: Sequence[Job]) -> None:
        """This ends any run in progress, which stays saved."""
        if self.training:
            self.training.abandon()
            self.errands.run(self.training.close)
        self._save_options()
        shared = Path(self.options.shared) if self.options.shared else None
        self.training = BackgroundTraining(jobs, self.options.workers, shared)
        self.open()

    def close(self) -> None:
        if self.training:
            self.training.close()
        self._save_options()
        self.errands.close()

    def race(self, track: Track, model: CarModel, driver: Driver) -> None:
        self._app.start_race(replace(self._app.race_setup(track, model), guests=(driver,)))

    def watch(self, track: Track, model: CarModel, driver: Driver) -> None:
        self._app.start_race(replace(self._app.race_setup(track, model), players=0, guests=(driver,)))

    def export(self, driver: Driver, suffix: str, content: Callable[[], bytes]) -> None:
        self.errands.run(lambda: export(driver, suffix, content()), lambda path: self.say(f"Saved as {path}"))

    def import_file(self, path: Path) -> None:
        if holds_population(path):
            import_population_file(self._app, path)
            return
        track, car = self._app.preferences.track, self._app.preferences.car
        self.say(f"Driving {path.name}…")
        self.errands.drive(
            lambda workers: import_driver(path, load_track(track), load_car(car), workers), self._imported
        )

    def say(self, news: str) -> None:
        self._app.notify(news, warning=False)

    def handle(self, event: pygame.Event) -> None:
        """Sees every event, whatever the screen."""
        if event.type == pygame.DROPFILE:
            screen, path = self._app.screen, Path(event.file)
            if not (isinstance(screen, LabScreen) and screen.take_drop(path)):
                take_circuit(self._app, path) if holds_circuit(path) else self.import_file(path)

    def draw_status(self, canvas: Canvas) -> None:
        """Called every frame, on every screen, so errands are seen to here as well."""
        self.errands.deliver()
        self._save_options()
        screen, now = self._app.screen, time.monotonic()
        if isinstance(screen, LabScreen):
            self._visited_at = now
        elif now > self._visited_at + REST_AFTER_S:
            self.errands.rest()
        if self.training and not (isinstance(screen, LabScreen) and screen.full):
            _draw_progress(canvas, self.training)

    def _imported(self, result: tuple[Driver, bool]) -> None:
        driver, new = result
        pair = f"{driver.track} with the {driver.car} car"
        lap = f"its mean lap here is {driver.mean_s:.2f} s" if driver.mean_s else "it cannot finish a lap here"
        self.say(f"Imported {title_of(driver)} for {pair}: {lap}." if new else f"You already have {title_of(driver)}.")
        if isinstance(self._app.screen, LibraryScreen):
            self._app.screen.reveal(driver)

    def _save_options(self) -> None:
        if self.options != self._saved_options:
            self._saved_options = options = structs.replace(self.options)
            self.errands.run(lambda: save_options(options))


def _draw_progress(canvas: Canvas, training: BackgroundTraining) -> None:
    progress = training.progress
    if progress.phase is Phase.STOPPED:
        return
    text = f"Training {training.place}".strip() + f" · {training.status.lower()} · generation {len(progress.history)}"
    stunt = progress.job.settings.style == "stunt"
    if progress.history and (best := scores(progress.history[-1], stunt)[0]):
        text += f" · best {best:.2f} m²" if stunt else f" · best {best:.1f} s"
    width = canvas.measure(text, 13, MEDIUM) + 40
    box = FRect((canvas.width - width) / 2, 16, width, 28)
    canvas.panel(box, radius=14)
    canvas.dot((box.left + 15, box.centery), 4, WARNING if progress.problem else ACCENT)
    canvas.text(text, (box.left + 26, box.centery), 13, TEXT, MEDIUM)
