"""Watching rivals being bred for a track."""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from ai.library import Stable
from game.drawing.readouts import clock, counted
from game.editor.breeding import Bred, Breeding, best_lap_s
from game.jobs import Progress, Queue, explain
from game.screens.dialogs import Dialog
from game.screens.screen import Host, Screen
from game.screens.waiting import draw_bar, in_words
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Action
from game.widgets.palette import ACCENT, MUTED, PANEL, RULE, TEXT

_LEAST_CHART_SPAN_S = 0.1


class BreedingScreen(Dialog):
    """Making it starts the work, and hiding it ends the workers. A button `verb` gives the new rivals to `onward`."""

    box = FRect(300, 150, 680, 410)

    def __init__(
        self,
        app: Host,
        parent: Screen,
        breeding: Breeding,
        verb: str = "",
        onward: Callable[[Stable], object] | None = None,
    ) -> None:
        about = f"For the {breeding.model.id} car. This takes about {breeding.seconds:.0f} seconds."
        super().__init__(app, parent, f"Breeding rivals for {breeding.track.name}", about, [])
        self.breeding = breeding
        self.stable: Stable | None = None
        self._verb = verb
        self._onward = onward
        self.job = app.jobs.drive(
            breeding.run, self._bred, self._failed, Queue.BREEDING, breeding.workers, polite=False
        )

    @property
    def progress(self) -> Progress:
        """The steps of finding the baseline, and then the breeding as a whole."""
        if self.breeding.baseline_s is None:
            return self.job.progress
        return Progress("Breeding", self.breeding.share)

    def on_hide(self) -> None:
        super().on_hide()
        self.job.cancel()

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        if self.job.error:
            return
        baseline_s = self.stable.baseline_s if self.stable else self.breeding.baseline_s
        laps_s = list(self.breeding.best_s)  # a copy, as the job adds to it
        chart = FRect(self.box.left + 24, self.box.top + 176, self.box.width - 48, 124)
        self._draw_figures(canvas, baseline_s, laps_s)
        canvas.panel(chart, PANEL, 255, 8)
        if laps_s and baseline_s:
            _draw_chart(canvas, chart.inflate(-32, -32), baseline_s, laps_s)
        bar = FRect(chart.left, chart.bottom + 16, chart.width, 8)
        if self.stable:
            draw_bar(canvas, bar, 1.0)
        else:
            draw_bar(canvas, bar, self.progress.share)
            canvas.text(in_words(self.progress, "Starting"), (chart.left + 16, chart.bottom - 18), 15, MUTED)

    def _draw_figures(self, canvas: Canvas, baseline_s: float | None, laps_s: list[float]) -> None:
        best_s = best_lap_s(self.stable) if self.stable else min(laps_s, default=None)
        figures = (
            ("Generation", str(self.breeding.generation), TEXT),
            ("Baseline", clock(baseline_s), TEXT),
            ("Best", clock(best_s), TEXT),
            ("Faster by", f"{1 - best_s / baseline_s:.1%}" if best_s and baseline_s else "–", ACCENT),
        )
        for column, (name, text, ink) in enumerate(figures):
            x = self.box.left + 24 + 162 * column
            canvas.text(name, (x, self.box.top + 118), 14, MUTED)
            canvas.text(text, (x, self.box.top + 146), 28, ink, TITLE)

    def _bred(self, bred: Bred) -> None:
        self.stable = bred.stable
        self.question = f"{counted(len(bred.stable.drivers), 'driver')} bred"
        if bred.kept_old:
            self.about = "The rivals that it already had are faster, and stay."
        elif bred.written:
            self.about = "They are the rivals on this layout with this car from now on."
        else:
            self.about = "They are not saved yet. You can race them, and the game keeps trying to save them."
        self._end(*([Action(self._verb, self._go_on)] if self._onward else []))

    def _failed(self, error: Exception) -> None:
        reason = explain(error).removesuffix(".")
        self.question = "No rivals were bred"
        self.about = f"{reason[:1].upper()}{reason[1:]}."
        self._end()

    def _end(self, *answers: Action) -> None:
        self.leaving = "Back"
        self.offer([Action("Back", self.back), *answers])
        self.menu.focused = self.menu.items[-1]

    def _go_on(self) -> None:
        self.back()
        if self.stable and self._onward:
            self._onward(self.stable)


def _draw_chart(canvas: Canvas, plot: FRect, baseline_s: float, laps_s: list[float]) -> None:
    """The best lap so far, by generation, starting from the baseline's."""
    times_s = np.array([baseline_s, *np.minimum.accumulate(laps_s)])
    xs = np.linspace(plot.left, plot.right, len(times_s))
    ys = plot.bottom - plot.height * (times_s - times_s.min()) / max(np.ptp(times_s), _LEAST_CHART_SPAN_S)
    canvas.line([(plot.left, ys[0]), (plot.right, ys[0])], RULE)
    canvas.text("Baseline", (plot.right, ys[0] + 11), 12, MUTED, anchor="midright")
    canvas.line(zip(xs.tolist(), ys.tolist(), strict=True), ACCENT, 2)
