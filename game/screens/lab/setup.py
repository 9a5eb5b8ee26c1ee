"""Choosing what to train."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING

from ai.fitness import STYLES, Style
from ai.search import METHODS, Method, Settings
from game.screens.picker import FIRST_ITEM, PickerScreen
from game.storage.database import Database, SavedRun
from game.widgets.menu import Action, Choice, Menu

if TYPE_CHECKING:
    from game.app import App

METHOD_HELP = (
    "Classic is Sam Redfern's genetic algorithm from Darkwind. Tuned judges each corner separately, and is much faster."
)
STYLE_HELP = "Which lap of a trial counts: the worst (cautious), the mean (balanced) or the best (reckless)."


class TrainingSetupScreen(PickerScreen):
    title = "Train"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.method: Method = Settings().method
        self.style: Style = Settings().style
        self._pair: tuple[str, str] | None = None
        self._saved: SavedRun | None = None
        self._resume = Action("Resume saved run", self._go_on, enabled=False)
        items: list[Action | Choice] = [
            Action("Start a new run", self._start, "It starts from the centre line, and goes on while you race."),
            *self.pickers(),
            Choice("Method", self, "method", METHODS, METHOD_HELP, str.capitalize),
            Choice("Style", self, "style", STYLES, STYLE_HELP, str.capitalize),
            self._resume,
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FIRST_ITEM)

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._pair != (self.track.id, self.model.id):
            self._pair, self._saved, self._resume.enabled = (self.track.id, self.model.id), None, False
            if runs := Database().runs(*self._pair):
                self._saved, self._resume.enabled = runs[0], True
                settings = runs[0].settings
                self._resume.help = (
                    f"Run {runs[0].id}: {settings.method}, {settings.style}, at generation {runs[0].generation}."
                )

    def _start(self) -> None:
        settings = Settings(style=self.style, method=self.method, seed=secrets.randbelow(10**6))
        self.app.lab.start(self.track, self.model, settings)

    def _go_on(self) -> None:
        if self._saved:
            self.app.lab.start(self.track, self.model, self._saved.settings, self._saved.id)
