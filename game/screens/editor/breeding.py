"""Watching rivals being bred for a track."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np
from pygame import FRect

from ai.library import Stable
from game.drawing.readouts import clock, counted
from game.editor.breeding import Bred, Breeding, best_lap_s
from game.jobs import Queue, explain
from game.screens.dialogs import Dialog
from game.screens.screen import Host, Screen
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Action
from game.widgets.palette import ACCENT, MUTED, PANEL, RAISED, RULE, TEXT


class BreedingScreen(Dialog):
    """When it is done it offers `onward`, which is given the new rivals."""

    box = FRect(300, 150, 680, 410)

    def __init__(
        self, app: Host, parent: Screen, breeding: Breeding, verb: str, onward: Callable[[Stable], object]
    ) -> None:
        about = f"For the {breeding.model.id} car. This takes about {breeding.seconds:.0f} seconds."
        super().__init__(app, parent, f"Breeding rivals for {breeding.track.name}", about, [])
        self.breeding, self._verb, self._onward = breeding, verb, onward
        self.stable: Stable | None = None
        self._began, self._over = time.monotonic(), False
        self.job = app.jobs.drive(
            breeding.run, self._bred, self._failed, Queue.BREEDING, breeding.workers, polite=False
        )

    def on_hide(self) -> None:
        super().on_hide()
        self.job.cancel()

    def _bred(self, bred: Bred) -> None:
        self.stable = bred.stable
        self.question = f"{counted(len(bred.stable.drivers), 'driver')} bred"
        self.about = "They are the rivals on this layout with this car from now on."
        if bred.kept_old:
            self.about = "The rivals that it already had are faster, and stay."
        self._end(Action(self._verb, self._go_on))

    def _failed(self, error: Exception) -> None:
        reason = explain(error)
        self.question = "No rivals were bred"
        self.about = f"{reason[0].upper()}{reason[1:]}."
        self._end()

    def _end(self, *answers: Action) -> None:
        self._over = True
        self.leaving = "Back"
        self.offer([Action("Back", self.back), *answers])
        self.menu.focused = self.menu.items[-1]

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        if self._over and not self.stable:
            return
        box, breeding, laps = self.box, self.breeding, list(self.breeding.best_s)
        best_s = best_lap_s(self.stable) if self.stable else min(laps, default=None)
        baseline_s = self.stable.baseline_s if self.stable else breeding.baseline_s
        gain = f"{1 - best_s / baseline_s:.1%}" if best_s and baseline_s else "–"
        figures = {
            "Generation": str(len(laps)),
            "Baseline": clock(baseline_s),
            "Best": clock(best_s),
            "Faster by": gain,
        }
        for column, (name, text) in enumerate(figures.items()):
            x = box.left + 24 + 162 * column
            canvas.text(name, (x, box.top + 118), 14, MUTED)
            canvas.text(text, (x, box.top + 146), 28, ACCENT if name == "Faster by" else TEXT, TITLE)
        chart = FRect(box.left + 24, box.top + 176, box.width - 48, 124)
        canvas.panel(chart, PANEL, 255, 8)
        if laps and baseline_s:
            plot, times = chart.inflate(-32, -32), np.array([baseline_s, *np.minimum.accumulate(laps)])
            ys = plot.bottom - plot.height * (times - times.min()) / max(np.ptp(times), 0.1)
            canvas.line([(plot.left, ys[0]), (plot.right, ys[0])], RULE)
            canvas.text("Baseline", (plot.right, ys[0] + 11), 12, MUTED, anchor="midright")
            canvas.line(zip(np.linspace(plot.left, plot.right, len(ys)).tolist(), ys.tolist(), strict=True), ACCENT, 2)
        else:
            canvas.text("Finding the baseline…", chart.center, 15, MUTED, anchor="center")
        share = 1.0 if self._over else min((time.monotonic() - self._began) / breeding.seconds, 0.98)
        canvas.panel(FRect(chart.left, chart.bottom + 16, chart.width, 8), RAISED, 255, 4)
        canvas.panel(FRect(chart.left, chart.bottom + 16, 8 + (chart.width - 8) * share, 8), ACCENT, 255, 4)

    def _go_on(self) -> None:
        self.back()
        if self.stable:
            self._onward(self.stable)
