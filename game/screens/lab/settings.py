"""How new runs are bred."""

from __future__ import annotations

import os
from pathlib import Path

import pygame
from pygame import FRect

from ai.genome import MAX_WAYPOINTS, MIN_WAYPOINTS
from ai.search import MAX_SEED, METHODS
from ai.workers import cores
from game.input.keys import digit_of
from game.screens.browser import BrowserScreen
from game.screens.page import Page
from game.screens.screen import Host, Screen
from game.storage.lab_options import LabOptions
from game.widgets.canvas import BODY, Canvas
from game.widgets.listbox import shortened
from game.widgets.menu import Action, Choice, Menu, grid
from game.widgets.palette import MUTED, TEXT

_HELP = {
    "method": "Tuned judges each corner separately, and is much faster. Classic is Sam Redfern's genetic algorithm.",
    "population": "Cars in a generation. More learn more surely; fewer make each generation quicker.",
    "mutation": "How far a child strays from its parent. Raise it to leave a rut, lower it to polish.",
    "waypoints": "More can shape a finer line, and take longer to settle. Automatic suits the track.",
    "seed": "The same seed and settings breed the same driver. Type a number to set one.",
    "cores": "Processor cores to train on. Automatic leaves one for the game.",
}
_SHARED_HELP = "Pool evolution with friends: its drivers join your runs as migrants, and your champions are put there."


class SettingsScreen(Page):
    title = "Lab settings"

    def __init__(self, app: Host, parent: Screen) -> None:
        super().__init__(app, parent)
        populations = sorted({16, 32, 64, 128, 256, 512, 1024, LabOptions().population})
        self._seed = self._choice("seed", [None, *range(100)], "New each run")
        self._share = Action("", self._toggle_sharing)
        items: list[Action | Choice] = [
            Choice("Method", self.app.lab.options, "method", METHODS, _HELP["method"], str.capitalize),
            self._choice("population", populations),
            Choice(
                "Mutation",
                self.app.lab.options,
                "mutation",
                (0.25, 0.5, 1, 1.5, 2, 3),
                _HELP["mutation"],
                "{:g}×".format,
            ),
            self._choice("waypoints", [None, *range(MIN_WAYPOINTS, MAX_WAYPOINTS + 1, 5)]),
            self._seed,
            self._choice("cores", [None, *range(1, cores() + 1)]),
            self._share,
            Action("Use the defaults", self._reset, "For the six settings above. A run keeps those it started with."),
            Action("Back", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 112, 400, 52)))

    def handle(self, event: pygame.Event) -> None:
        options = self.app.lab.options
        if self.menu.focused is self._seed and event.type == pygame.KEYDOWN:
            if digit := digit_of(event):
                typed = int(f"{options.seed or ''}{digit}")
                options.seed = typed if typed <= MAX_SEED else options.seed
            elif event.key == pygame.K_BACKSPACE:
                options.seed = (options.seed or 0) // 10 or None
        super().handle(event)

    def take_drop(self, path: Path) -> bool:
        if is_folder := os.path.isdir(path):  # noqa: PTH112 (never raises)
            self._set_folder(path)
        return is_folder

    def draw_content(self, canvas: Canvas) -> None:
        shared = self.app.lab.options.shared
        self._share.label = "Stop sharing" if shared else "Share a folder"
        self._share.help = (
            f"Sharing {shortened(canvas, shared, 15, BODY, 620, keep_end=True)}" if shared else _SHARED_HELP
        )
        for control in self.menu.items:
            if control.help:
                box, focused = FRect(471, control.box.top, 745, control.box.height), control is self.menu.focused
                canvas.panel(box, alpha=228 if focused else 170, radius=8)
                canvas.text(
                    control.help, (box.left + 18, box.centery), 15, TEXT if focused else MUTED, wrap=box.width - 36
                )

    def _choice(self, field: str, values: list[int | None] | list[int], unset: str = "Automatic") -> Choice:
        return Choice(
            field.capitalize(),
            self.app.lab.options,
            field,
            values,
            _HELP[field],
            lambda v: unset if v is None else str(v),
        )

    def _reset(self) -> None:
        for field in _HELP:
            setattr(self.app.lab.options, field, getattr(LabOptions(), field))

    def _toggle_sharing(self) -> None:
        if self.app.lab.options.shared:
            self.app.lab.options.shared = ""
        else:
            self.app.show(BrowserScreen(self.app, self, "Share a folder", self._set_folder, folders=True))

    def _set_folder(self, path: Path) -> None:
        self.app.lab.options.shared = str(path)
        self.app.notify("Runs that start from now on will use that folder.", warning=False)
