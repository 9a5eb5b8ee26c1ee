"""The part of the lab that outlives its screens."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from ai.search import Settings
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.watch import TrainingScreen
from game.training.background import BackgroundTraining
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import ACCENT, TEXT, WARNING
from physics.specs import CarModel
from tracks.track import Track

if TYPE_CHECKING:
    from game.app import App


class Lab:
    def __init__(self, app: App) -> None:
        self._app = app
        self.training: BackgroundTraining | None = None

    def open(self) -> None:
        app = self._app
        app.show(TrainingScreen(app, self.training) if self.training else TrainingSetupScreen(app))

    def start(self, track: Track, model: CarModel, settings: Settings, run_id: int | None = None) -> None:
        """This ends any run in progress, which stays saved."""
        self.close()
        self.training = BackgroundTraining(track, model, settings, run_id)
        self.open()

    def close(self) -> None:
        if self.training:
            self.training.close()

    def handle(self, event: pygame.Event) -> None:
        """Sees every event, whatever the screen."""

    def draw_status(self, canvas: Canvas) -> None:
        if self.training and not isinstance(self._app.screen, TrainingScreen):
            progress = self.training.progress
            if not self.training.alive and not progress.problem:
                return
            text = f"Training · {self.training.status.lower()} · generation {len(progress.history)}"
            if progress.history and progress.history[-1].best_s:
                text += f" · best {progress.history[-1].best_s:.1f} s"
            width = canvas.measure(text, 13, MEDIUM) + 40
            box = FRect((canvas.width - width) / 2, 16, width, 28)
            canvas.panel(box, radius=14)
            canvas.dot((box.left + 15, box.centery), 4, WARNING if progress.problem else ACCENT)
            canvas.text(text, (box.left + 26, box.centery), 13, TEXT, MEDIUM)
