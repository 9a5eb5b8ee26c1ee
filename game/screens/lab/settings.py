"""How new runs are bred."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pygame
from pygame import FRect

from ai.parallel.processors import cores
from ai.search.method import MAX_SEED, METHODS
from ai.trials.trial_step import TIMED_LAPS
from ai.waypoints.genome import MAX_WAYPOINTS, MIN_WAYPOINTS
from game.input.keys import digit_of
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.lab_options import LabOptions
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BODY, Canvas
from game.widgets.listbox import shortened
from game.widgets.menu import Menu, grid

POPULATIONS = sorted({16, 32, 64, 128, 256, 512, 1024, LabOptions().population})
CROSSOVERS = (0, 0.25, 0.5, 0.75, 1)
ELITES = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9)
PRESSURES = (0, 0.5, 1, 2, 3)
MUTATIONS = (0, 0.25, 0.5, 1, 1.5, 2, 3)
WAYPOINT_COUNTS = range(MIN_WAYPOINTS, MAX_WAYPOINTS + 1, 5)
LISTED_SEEDS = range(100)
"""The seeds that the arrows step through. Any other seed can be typed."""

_HELP = {
    "method": "For Breed a winner and the queue. Classic is Sam Redfern's genetic algorithm; tuned is much faster.",
    "population": "Cars in a generation. More learn more surely; fewer make each generation quicker.",
    "mutation": "How far a child strays from its parent. Raise it to leave a rut, lower it to polish.",
    "crossover": "Classic only: the share of children bred by crossover. The others are copies of one parent.",
    "elite": "Classic only: the elite, which is the share of cars that survive unchanged and breed.",
    "pressure": "Classic only: the pressure to pick the best as parents. At 0 every survivor has the same chance.",
    "laps": "How many laps each car is judged on. Automatic is ten, or one for Watch it learn.",
    "waypoints": "More can shape a finer line, and take longer to settle. Automatic suits the track.",
    "seed": "The same seed and settings breed the same driver. Type a number to set one.",
    "cores": "Processor cores to train on. Automatic leaves one for the game.",
}
"""The help for each field of `LabOptions`."""
_LABELS = {"crossover": "Two parents", "elite": "Survivors", "pressure": "Favour the best", "laps": "Laps timed"}
"""Labels for the fields whose own names would need explaining."""
_SHARED_HELP = "Pool evolution with friends: its drivers join your runs as migrants, and your champions are put there."


def mutation_name(mutation: float) -> str:
    return f"{mutation:g}×" if mutation else "None"


class SettingsScreen(MenuScreen):
    title = "Lab settings"

    def __init__(self, app: Host, parent: Screen) -> None:
        super().__init__(app, parent)
        self._options = app.lab.options
        self._seed = self._optional_choice("seed", LISTED_SEEDS, "New each run")
        self._share = Action("", self._toggle_sharing)
        items = [
            self._choice("method", METHODS, str.capitalize),
            self._choice("population", POPULATIONS, str),
            self._choice("mutation", MUTATIONS, mutation_name),
            self._choice("crossover", CROSSOVERS, "{:.0%}".format),
            self._choice("elite", ELITES, "{:.0%}".format),
            self._choice("pressure", PRESSURES, "{:g}".format),
            self._optional_choice("laps", range(1, TIMED_LAPS + 1), "Automatic"),
            self._optional_choice("waypoints", WAYPOINT_COUNTS, "Automatic"),
            self._seed,
            self._optional_choice("cores", range(1, cores() + 1), "Automatic"),
            self._share,
            Action(
                "Use the defaults",
                self._reset,
                "For the settings above. A run keeps its own, but for the mutation under More.",
            ),
            Action("Back", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 106, 400, 35)))

    def handle(self, event: pygame.Event) -> None:
        if self.menu.focused is self._seed and event.type == pygame.KEYDOWN:
            self._type_seed(event)
        super().handle(event)

    def take_drop(self, path: Path) -> bool:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (never raises)
        if is_folder:
            self._share_folder(path)
        return is_folder

    def draw_content(self, canvas: Canvas) -> None:
        if self._options.shared:
            self._share.label = "Stop sharing"
            self._share.help = f"Sharing {shortened(canvas, self._options.shared, 15, BODY, 620, keep_end=True)}"
        else:
            self._share.label = "Share a folder"
            self._share.help = _SHARED_HELP
        for control in self.menu.items:
            canvas.help_beside(control.box, control.help, control is self.menu.focused)

    def _choice(self, field: str, values: Sequence[object], show: Callable[[Any], str]) -> Choice:
        return Choice(_LABELS.get(field, field.capitalize()), self._options, field, values, _HELP[field], show)

    def _optional_choice(self, field: str, numbers: range, unset: str) -> Choice:
        """A choice whose first value is None, which is shown as `unset`."""
        return self._choice(field, [None, *numbers], lambda number: unset if number is None else str(number))

    def _type_seed(self, event: pygame.Event) -> None:
        digits = str(self._options.seed or "")
        if digit := digit_of(event):
            typed = int(f"{digits}{digit}")
            if typed <= MAX_SEED:
                self._options.seed = typed
        elif event.key == pygame.K_BACKSPACE:
            self._options.seed = int(digits[:-1]) if len(digits) > 1 else None

    def _reset(self) -> None:
        defaults = LabOptions()
        for field in _HELP:
            setattr(self._options, field, getattr(defaults, field))

    def _toggle_sharing(self) -> None:
        if self._options.shared:
            self._options.shared = ""
        else:
            self.app.show(BrowserScreen(self.app, self, "Share a folder", self._share_folder, folders=True))

    def _share_folder(self, path: Path) -> None:
        self._options.shared = str(path)
        self.app.notify("Runs that start from now on will use that folder.", warning=False)
