"""Training many tracks, cars and styles in turn."""

from itertools import product

from pygame import FRect

from ai.trials.fitness import STYLES
from assets.wording import counted
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.training import start_training
from game.storage.lab_options import Queued
from game.training.run import Assignment
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.listbox import CheckList, Column, ListBox
from game.widgets.menu import Menu, grid
from physics.course import Course

DURATIONS_S = (15, 30, 60, 120, 300, 600, 1800, 3600)
MINUTE_S = 60
HOUR_S = 3600
_COLUMNS = (Column("Run", 20, 330), Column("Result", 370, 750))


class QueueScreen(MenuScreen):
    title = "Queue"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        super().__init__(app, parent)
        self._picker = picker
        options = app.lab.options
        track, car = picker.choices()
        track_ids = list(dict.fromkeys([*picker.forward_ids, track.value]))
        self._tracks = CheckList(FRect(64, 112, 260, 334), "Tracks", track_ids, track.show, track.value)
        self._cars = CheckList(FRect(331, 112, 230, 334), "Cars", car.values, car.show, car.value)
        self._styles = CheckList(FRect(568, 112, 230, 334), "Styles", STYLES, str.capitalize, options.style)
        self._start = Action("Start the queue", self._begin)
        each_run = Choice("Each run", options, "queue_seconds", DURATIONS_S, show=_duration)
        self._go_on = Action("Go on with the last", self._resume)
        buttons = grid([self._start, each_run, self._go_on, Action("Back", self.back)], FRect(816, 112, 400, 42))
        self._results = ListBox[tuple[str, str]](FRect(64, 453, 1152, 204), _COLUMNS, tuple, self._watch, "Watch")
        self._results.empty = "The runs of a queue, and how they went, are listed here."
        self.menu = Menu([self._tracks, self._cars, self._styles, *buttons, self._results])

    def update(self, dt: float) -> None:
        super().update(dt)
        self._start.enabled = self._run_count() > 0
        lab = self.app.lab
        lab.note_queue()
        is_going = lab.is_on_the_queue and lab.is_training
        self._go_on.enabled = not is_going and any(not each.result for each in self._runs_left_over())
        rows = [(self._title_of(each), each.result or "Waiting") for each in lab.options.queue]
        if lab.training and is_going and not lab.training.queue.finished:
            place = min(len(lab.training.queue.results), len(rows) - 1)
            rows[place] = rows[place][0], lab.training.status
        self._results.fill(rows, self._results.index)

    def draw_content(self, canvas: Canvas) -> None:
        count = self._run_count()
        about = "Tick a track, a car and a style."
        if count:
            about = (
                f"{counted(count, 'run')}, about {_duration(count * self.app.lab.options.queue_seconds)} in all. "
                "Each has the lab's settings, and its champion is kept under Drivers. "
                "The queue goes on while you race."
            )
        canvas.text(about, (820, 312), 16, anchor="topleft", wrap=392)

    def _run_count(self) -> int:
        return len(self._tracks.ticked) * len(self._cars.ticked) * len(self._styles.ticked)

    def _watch(self, _row: object) -> None:
        if self.app.lab.is_on_the_queue:
            self.app.open_lab()

    def _title_of(self, run: Queued) -> str:
        track, car = self._picker.tracks.get(run.track), self._picker.cars.get(run.car)
        return f"{track.name if track else run.track} · {car.name if car else run.car} · {run.settings.style}"

    def _runs_left_over(self) -> list[Queued]:
        """The runs of the last queue, without those whose track or car has gone."""
        picker = self._picker
        return [run for run in self.app.lab.options.queue if run.track in picker.tracks and run.car in picker.cars]

    def _resume(self) -> None:
        runs = self._runs_left_over()
        picker = self._picker
        assignments = [
            Assignment(
                Course(picker.tracks[run.track], picker.cars[run.car]), run.settings, run.run_id, seconds=run.seconds
            )
            for run in runs
        ]
        results = [run.result for run in runs if run.result]
        if len(results) < len(runs):
            start_training(self.app, assignments, results)

    def _begin(self) -> None:
        options = self.app.lab.options
        tracks = [self._picker.tracks[name] for name in self._tracks.ticked]
        models = [self._picker.cars[name] for name in self._cars.ticked]
        styles = [style for style in STYLES if style in self._styles.ticked]
        assignments = [
            Assignment(Course(track, model), options.settings(style), seconds=options.queue_seconds)
            for track, model, style in product(tracks, models, styles)
        ]
        if assignments:  # the last tick may have gone in this very frame
            start_training(self.app, assignments)


def _duration(seconds: float) -> str:
    if seconds < 2 * MINUTE_S:
        return f"{seconds:.0f} s"
    if seconds < 2 * HOUR_S:
        return f"{seconds / MINUTE_S:.0f} min"
    return f"{seconds / HOUR_S:.1f} hours"
