"""Watching a training run."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from ai.line import STEPS_PER_POINT
from game.drawing.outline import TrackMap
from game.drawing.overlay import WAYPOINT_BLUE, draw_speed_key
from game.drawing.readouts import speed_colours
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.screen import MenuScreen
from game.training.background import BackgroundTraining, Progress
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import draw_chart
from game.widgets.menu import Action, Menu
from game.widgets.palette import ACCENT, MUTED, NIGHT, TEXT, WARNING
from physics.units import DT

if TYPE_CHECKING:
    from game.app import App

CHART, MAP = FRect(64, 204, 640, 390), FRect(711, 204, 505, 390)
REPLAY_SPEED = 4


class TrainingScreen(MenuScreen):
    hints = (("Left / Right", "Move"), ("Enter", "Select"), ("Esc", "Back: training goes on"))

    def __init__(self, app: App, training: BackgroundTraining) -> None:
        super().__init__(app)
        self._training, self._replay_s = training, 0.0
        self.title = f"{training.track.name} · {training.model.name}"
        self._race, self._pause = Action("Race this driver", self._start_race), Action("Pause", self._toggle)
        self._stop = Action("Stop", training.stop)
        items = [
            self._pause,
            self._stop,
            self._race,
            Action("New run", lambda: app.show(TrainingSetupScreen(app))),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FRect(64, 606, 224.8, 48), row=True)

    def update(self, dt: float) -> None:
        training = self._training
        self._replay_s += dt * REPLAY_SPEED
        self._pause.label = "Pause" if training.alive and not training.paused else "Resume"
        self._pause.enabled = not training.stopping
        self._stop.enabled = training.alive and not training.stopping
        self._race.enabled = training.progress.leader is not None
        if not self.menu.focused.enabled:
            self.menu.focus = 2 if self._race.enabled else 4

    def _toggle(self) -> None:
        training = self._training
        training.pause() if training.alive and not training.paused else training.resume()

    def _start_race(self) -> None:
        if leader := self._training.progress.leader:
            setup = self.app.race_setup(self._training.track, self._training.model)
            self.app.start_race(replace(setup, guests=(leader,)))

    def draw_behind(self, surface: pygame.Surface) -> None:
        surface.fill(NIGHT)

    def draw_content(self, canvas: Canvas) -> None:
        progress, settings = self._training.progress, self._training.settings
        canvas.text(
            self._training.status.upper(), (1216, 50), 21, WARNING if progress.problem else ACCENT, TITLE, "midright"
        )
        about = f"{settings.method} · {settings.style} · population {settings.population} · seed {settings.seed}"
        canvas.text(about, (1216, 76), 14, MUTED, anchor="midright")
        self._draw_figures(canvas, progress)
        for box, heading in ((CHART, "LAP TIME"), (MAP, "CHAMPION'S LINE")):
            canvas.panel(box, alpha=255)
            canvas.text(heading, (box.left + 20, box.top + 26), 16, face=TITLE)
        if progress.baseline_s:
            draw_chart(canvas, CHART, progress.history, progress.baseline_s)
        elif not progress.problem:
            canvas.text("Timing the baseline…", CHART.center, 18, MUTED, anchor="center")
        verdict = progress.verdict
        if verdict and verdict.champion.mean_s and verdict.baseline_s:
            gain = 1 - verdict.champion.mean_s / verdict.baseline_s
            side = "under" if gain >= 0 else "over"
            text = f"On unseen conditions: {verdict.champion.mean_s:.2f} s, {abs(gain):.1%} {side} the baseline"
            canvas.text(text, (CHART.right - 20, CHART.top + 26), 15, ACCENT, MEDIUM, "midright")
        self._draw_map(canvas, progress)
        if progress.problem:
            box = FRect(CHART.left + 40, CHART.centery - 50, CHART.width - 80, 100)
            canvas.panel(box, WARNING, 255)
            canvas.text(progress.problem[:240], box.center, 16, face=MEDIUM, anchor="center", wrap=box.width - 40)

    def _draw_figures(self, canvas: Canvas, progress: Progress) -> None:
        last, baseline = progress.history[-1] if progress.history else None, progress.baseline_s

        def lap(time_s: float | None) -> tuple[str, str]:
            change = f"{time_s / baseline - 1:+.1%}".replace("-", "−") if time_s and baseline else ""
            return f"{time_s:.2f} s" if time_s else "–", change

        figures = {
            "GENERATION": (str(len(progress.history)), ""),
            "BEST LAP": lap(last.best_s if last else None),
            "MEAN LAP": lap(last.mean_s if last else None),
            "BASELINE": (lap(baseline)[0], ""),
            "LAPS PER SECOND": (f"{progress.laps_per_second:,.0f}", f"{progress.laps:,} in all"),
        }
        for i, (name, (value, note)) in enumerate(figures.items()):
            box = FRect(64 + 231.8 * i, 108, 224.8, 88)
            canvas.panel(box, alpha=255)
            canvas.text(name, (box.left + 18, box.top + 23), 12, MUTED, BOLD)
            canvas.text(value, (box.left + 16, box.top + 56), 34, ACCENT if name == "BEST LAP" else TEXT, TITLE)
            canvas.text(note, (box.right - 16, box.top + 62), 15, MUTED, MEDIUM, "midright", fit=104)

    def _draw_map(self, canvas: Canvas, progress: Progress) -> None:
        chart = TrackMap(
            canvas, self._training.track, FRect(MAP.left + 16, MAP.top + 44, MAP.width - 32, MAP.height - 96)
        )
        chart.draw(dark=True)
        if not (progress.line and progress.leader):
            return
        points = progress.line.points[:: len(progress.line.points) // 400 + 1]
        speeds = points["speed_ms"]
        places = list(zip(*(values.tolist() for values in chart.place(points["x"], points["y"])), strict=True))
        for ends, colour in zip(
            pairwise([*places, places[0]] if progress.line.complete else places),
            speed_colours(speeds, speeds.min(), speeds.max()),
            strict=False,
        ):
            canvas.line(ends, colour, 2.5)
        for x, y, *_ in progress.leader.waypoints:
            canvas.dot(chart.place(x, y), 1.8, WAYPOINT_BLUE)
        key = FRect(MAP.right - 190, MAP.bottom - 38, 170, 6)
        draw_speed_key(canvas, key, speeds.min(), speeds.max(), self.app.preferences.units, "")

        # The champion races the baseline, from level at the line each lap.
        racers = [(progress.baseline_line, "Baseline", MUTED, 4.0), (progress.line, "Champion", ACCENT, 5.5)]
        self._replay_s %= max(len(line.points) for line, *_ in racers if line) * STEPS_PER_POINT * DT
        x = MAP.left + 26
        for line, name, colour, radius in racers:
            if line:
                point = line.points.take(int(self._replay_s / (STEPS_PER_POINT * DT)), mode="clip")
                canvas.dot(chart.place(point["x"], point["y"]), radius + 1.5, NIGHT)
                canvas.dot(chart.place(point["x"], point["y"]), radius, colour)
                canvas.dot((x, MAP.bottom - 26), radius, colour)
                x = canvas.text(name, (x + 10, MAP.bottom - 26), 12).right + 16
        canvas.dot((x, MAP.bottom - 26), 1.8, WAYPOINT_BLUE)
        canvas.text("Waypoint", (x + 8, MAP.bottom - 26), 12)
