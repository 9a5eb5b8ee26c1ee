"""Watching rivals being bred for a track."""

from collections.abc import Callable
from typing import cast

import numpy as np
from pygame import FRect

from ai.library import Stable
from assets.wording import counted
from game.drawing.readouts import clock
from game.jobs import Job, Progress
from game.screens.kit.dialogs import Dialog
from game.screens.kit.screen import Host, Screen
from game.screens.kit.waiting import in_words
from game.training.breeding import Bred, Breeding, best_lap_s
from game.widgets.buttons import Action
from game.widgets.canvas import TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, PANEL, RULE, TEXT

_LEAST_CHART_SPAN_S = 0.1


class BreedingScreen(Dialog):
    """Making it starts the work, which goes on behind other screens. A button `verb` gives the rivals to `onward`.

    Improving a genome of the player's is of use only here, so hiding the screen ends that.
    """

    box = FRect(300, 150, 680, 410)

    def __init__(
        self,
        app: Host,
        parent: Screen,
        breeding: Breeding,
        verb: str = "",
        onward: Callable[[Stable], object] | None = None,
    ) -> None:
        super().__init__(
            app, parent, f"Breeding rivals for {breeding.course.track.name}", f"Car: {breeding.course.model.name}.", []
        )
        self.breeding = app.lab.breed(breeding)
        self.job = cast(Job[Bred], self.breeding.job)
        self.stable: Stable | None = None
        """The rivals that were bred, once the work is over."""
        self._onward = onward
        self._go = Action(verb, self._go_on)
        self._is_over = False
        self._goes_on_behind = breeding.start is None
        if self._goes_on_behind:
            self.about += " It goes on while you play."
            self.leaving = "Hide"
            self._offer(Action("Stop", self._stop), Action("Hide", self.back))
            self.menu.focus = 1

    @property
    def progress(self) -> Progress:
        """The steps of finding the baseline, and then the breeding as a whole."""
        if self.app.lab.breedings[:1] not in ([], [self.breeding]):
            return Progress("Waiting for another track's rivals")
        if self.breeding.baseline_s is None:
            return self.job.progress
        return Progress(self.breeding.step, self.breeding.share)

    def on_hide(self) -> None:
        super().on_hide()
        if not self._goes_on_behind:
            self.job.cancel()

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._is_over:
            return
        self._go.enabled = self.breeding.stable is not None
        if self.breeding.problem:
            self._failed(self.breeding.problem.removesuffix("."))
        elif not self.job.pending and not self.job.cancelled:
            self._bred(self.job.result())
        elif self.breeding.stable and self._goes_on_behind:
            self.about = "A first field can be raced now. Quicker champions are on their way."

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
        canvas.bar(FRect(chart.left, chart.bottom + 16, chart.width, 8), 1.0 if self.stable else self.progress.share)
        if not self.stable:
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
            self.about = "From now on, the rivals on this layout with this car descend from them."
        else:
            self.about = "They are not saved yet. You can race them, and the game keeps trying to save them."
        self._end()

    def _failed(self, reason: str) -> None:
        self.question = "Only a first field was bred" if self.breeding.stable else "No rivals were bred"
        self.about = f"{reason[:1].upper()}{reason[1:]}."
        self._end()

    def _end(self) -> None:
        self._is_over = True
        self.leaving = "Back"
        self._offer(Action("Back", self.back))
        self.menu.focus = len(self.menu.items) - 1 if self._go.enabled else 0

    def _offer(self, *answers: Action) -> None:
        self._go.enabled = self.breeding.stable is not None
        self.offer([*answers, self._go] if self._onward else answers)

    def _stop(self) -> None:
        """A field that is saved already stays."""
        self.job.cancel()
        self.back()

    def _go_on(self) -> None:
        self.back()
        if self.breeding.stable and self._onward:
            self._onward(self.breeding.stable)


def _draw_chart(canvas: Canvas, plot: FRect, baseline_s: float, laps_s: list[float]) -> None:
    """The best lap so far, by generation, starting from the baseline's."""
    times_s = np.array([baseline_s, *laps_s])
    xs = np.linspace(plot.left, plot.right, len(times_s))
    ys = plot.bottom - plot.height * (times_s - times_s.min()) / max(np.ptp(times_s), _LEAST_CHART_SPAN_S)
    canvas.line([(plot.left, ys[0]), (plot.right, ys[0])], RULE)
    canvas.text("Baseline", (plot.right, ys[0] + 11), 12, MUTED, anchor="midright")
    canvas.line(zip(xs.tolist(), ys.tolist(), strict=True), ACCENT, 2)
