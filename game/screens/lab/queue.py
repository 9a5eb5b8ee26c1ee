"""Training many tracks, cars and styles in turn."""

from __future__ import annotations

import math
from functools import partial
from itertools import product, zip_longest

from pygame import FRect

from ai.fitness import STYLES
from game.drawing.readouts import counted
from game.screens.lab.actions import start_training
from game.screens.page import Page
from game.screens.picker import PickerScreen
from game.screens.screen import Host, Screen
from game.training.run import Assignment
from game.widgets.canvas import Canvas
from game.widgets.listbox import CheckList, Column, ListBox
from game.widgets.menu import Action, Choice, Menu, grid
from physics.specs import load_car
from tracks.track import load_track

DURATIONS_S = (15, 30, 60, 120, 300, 600, 1800, 3600)


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


class QueueScreen(Page):
    title = "Queue"

    def __init__(self, app: Host, parent: Screen, picker: PickerScreen) -> None:
        super().__init__(app, parent)
        tracks, cars = picker.pickers()[:2]
        self._lists = (
            CheckList(FRect(64, 112, 260, 334), "Tracks", tracks.values, tracks.show, tracks.value),
            CheckList(FRect(331, 112, 230, 334), "Cars", cars.values, cars.show, cars.value),
            CheckList(FRect(568, 112, 230, 334), "Styles", STYLES, str.capitalize, self.app.lab.options.style),
        )
        self._start = Action("Start the queue", self._begin)
        items: list[Action | Choice] = [
            self._start,
            Choice("Each run", self.app.lab.options, "queue_seconds", DURATIONS_S, show=_duration),
            Action("Back", self.back),
        ]
        columns = (Column("Run", 20, 330), Column("Result", 370, 750))
        self._results = ListBox[tuple[str, str]](FRect(64, 453, 1152, 204), columns, tuple, self._watch, "Watch")
        self._results.empty = "The runs of a queue, and how they went, are listed here."
        self.menu = Menu([*self._lists, *grid(items, FRect(816, 112, 400, 46)), self._results])

    def update(self, dt: float) -> None:
        super().update(dt)
        self._start.enabled = all(each.ticked for each in self._lists)
        if (training := self.app.lab.training) and math.isfinite(training.assignments[0].seconds):
            results = [*training.results, *([] if training.finished else [training.status])]
            rows = zip_longest((job.title for job in training.assignments), results, fillvalue="Waiting")
            self._results.fill(list(rows), self._results.index)

    def draw_content(self, canvas: Canvas) -> None:
        count, about = len(list(product(*(each.ticked for each in self._lists)))), "Tick a track, a car and a style."
        if count:
            about = (
                f"{counted(count, 'run')}, about {_duration(count * self.app.lab.options.queue_seconds)} in all. "
                "Each starts from scratch with the lab's settings, and its champion is kept under Drivers. "
                "The queue goes on while you race."
            )
        if self.app.lab.training and self.app.lab.training.alive:
            about += " Starting it ends the run in progress, which stays saved."
        canvas.text(about, (820, 280), 16, anchor="topleft", wrap=392)

    def _watch(self, _row: object) -> None:
        self.app.open_lab()

    def _begin(self) -> None:
        options, (tracks, cars, styles) = self.app.lab.options, (each.ticked for each in self._lists)
        chosen = [style for style in STYLES if style in styles]

        def jobs() -> list[Assignment]:
            return [
                Assignment(track, model, options.settings(style), seconds=options.queue_seconds)
                for track, model, style in product(map(load_track, tracks), map(load_car, cars), chosen)
            ]

        self.app.wait(self.app.jobs.run(jobs, partial(start_training, self.app)))
