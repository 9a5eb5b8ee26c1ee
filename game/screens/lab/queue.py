"""Training many tracks, cars and styles in turn."""

import math
from itertools import product, zip_longest

from pygame import FRect

from ai.fitness import STYLES
from game.drawing.readouts import counted
from game.screens.lab.actions import start_training
from game.screens.page import Page
from game.screens.picker import Picker
from game.screens.screen import Host, Screen
from game.training.run import Assignment
from game.training.session import TrainingSession
from game.widgets.canvas import Canvas
from game.widgets.listbox import CheckList, Column, ListBox
from game.widgets.menu import Action, Choice, Menu, grid

DURATIONS_S = (15, 30, 60, 120, 300, 600, 1800, 3600)
MINUTE_S = 60
HOUR_S = 3600
_COLUMNS = (Column("Run", 20, 330), Column("Result", 370, 750))


class QueueScreen(Page):
    title = "Queue"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        super().__init__(app, parent)
        self._picker = picker
        options = app.lab.options
        track, car = picker.choices()
        self._tracks = CheckList(FRect(64, 112, 260, 334), "Tracks", track.values, track.show, track.value)
        self._cars = CheckList(FRect(331, 112, 230, 334), "Cars", car.values, car.show, car.value)
        self._styles = CheckList(FRect(568, 112, 230, 334), "Styles", STYLES, str.capitalize, options.style)
        self._start = Action("Start the queue", self._begin)
        each_run = Choice("Each run", options, "queue_seconds", DURATIONS_S, show=_duration)
        buttons = grid([self._start, each_run, Action("Back", self.back)], FRect(816, 112, 400, 46))
        self._results = ListBox[tuple[str, str]](FRect(64, 453, 1152, 204), _COLUMNS, tuple, self._watch, "Watch")
        self._results.empty = "The runs of a queue, and how they went, are listed here."
        self.menu = Menu([self._tracks, self._cars, self._styles, *buttons, self._results])

    def update(self, dt: float) -> None:
        super().update(dt)
        self._start.enabled = self._run_count() > 0
        training = self.app.lab.training
        if training and math.isfinite(training.assignments[0].seconds):  # only a queue's runs have a time limit
            self._results.fill(_result_rows(training), self._results.index)

    def draw_content(self, canvas: Canvas) -> None:
        count = self._run_count()
        about = "Tick a track, a car and a style."
        if count:
            about = (
                f"{counted(count, 'run')}, about {_duration(count * self.app.lab.options.queue_seconds)} in all. "
                "Each starts from scratch with the lab's settings, and its champion is kept under Drivers. "
                "The queue goes on while you race."
            )
        if self.app.lab.is_training:
            about += " Starting it ends the run in progress, which stays saved."
        canvas.text(about, (820, 280), 16, anchor="topleft", wrap=392)

    def _run_count(self) -> int:
        return len(self._tracks.ticked) * len(self._cars.ticked) * len(self._styles.ticked)

    def _watch(self, _row: object) -> None:
        self.app.open_lab()

    def _begin(self) -> None:
        options = self.app.lab.options
        tracks = [self._picker.tracks[name] for name in self._tracks.ticked]
        models = [self._picker.cars[name] for name in self._cars.ticked]
        styles = [style for style in STYLES if style in self._styles.ticked]
        assignments = [
            Assignment(track, model, options.settings(style), seconds=options.queue_seconds)
            for track, model, style in product(tracks, models, styles)
        ]
        if assignments:  # the last tick may have gone in this very frame
            start_training(self.app, assignments)


def _result_rows(training: TrainingSession) -> list[tuple[str, str]]:
    results = list(training.results)
    if len(results) < len(training.assignments):
        results.append(training.status)
    titles = [assignment.title for assignment in training.assignments]
    return list(zip_longest(titles, results, fillvalue="Waiting"))


def _duration(seconds: float) -> str:
    if seconds < 2 * MINUTE_S:
        return f"{seconds:.0f} s"
    if seconds < 2 * HOUR_S:
        return f"{seconds / MINUTE_S:.0f} min"
    return f"{seconds / HOUR_S:.1f} hours"
