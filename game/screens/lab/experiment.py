"""Varying one setting over several seeds."""

from pathlib import Path
from typing import NamedTuple

from msgspec import structs
from pygame import FRect

from ai.runs.experiment import Budget, Experiment, Value
from ai.search.method import ONLY_FOR_CLASSIC, Method
from game.drawing.curves import draw_curves, write_curves
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.exchange import exports_folder, unused_stem
from game.training.experiments import experiment_stem, value_text
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.kept import KeptPanel
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED

CHART = FRect(471, 112, 745, 545)
TOTAL_LAPS = (2000, 4000, 8000, 16_000, 32_000, 64_000)
OWN_STARTS = {"tuned": "A computed line", "classic": "The baseline"}
"""What each method starts from, when it is given no genome."""


class _Question(NamedTuple):
    text: str
    values: list[tuple[Value, ...]]  # the sets on offer


QUESTIONS = {
    "crossover": _Question("Do two parents do better than one?", [(0.0, 1.0), (0.0, 0.5, 1.0)]),
    "mutation": _Question("How far should a child stray? 0 is the control.", [(0.0, 1.0, 2.0), (0.5, 1.0, 2.0, 4.0)]),
    "population": _Question("Many cars, or many generations?", [(24, 96, 384), (48, 192), (192, 768)]),
    "elite": _Question("What share should survive?", [(0.1, 0.5, 0.9), (0.25, 0.5, 0.75)]),
    "pressure": _Question("How much should rank favour a parent?", [(0.0, 1.0, 3.0), (0.5, 1.0, 2.0)]),
    "laps": _Question("Does a longer trial pay for itself?", [(1, 3, 10), (1, 2)]),
    "method": _Question("The classic genetic algorithm beside the tuned search.", [("classic", "tuned")]),
}


class ExperimentScreen(MenuScreen):
    title = "Experiment"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        super().__init__(app, parent)
        self._picker = picker
        self.varied = "crossover"
        self.from_random = True
        self.seeds = 3
        self.total_laps = 4000
        if session := app.lab.experiment:
            last = session.experiment
            self.varied = last.varied
            self.values = last.values
            self.from_random = last.settings.from_random
            self.seeds = last.seeds
            self.total_laps = int(last.budget.laps)
        self._values = Choice("Values", self, "values", QUESTIONS[self.varied].values, show=self._values_text)
        self._start = Action("Start", self._start_or_stop)
        self._export = Action("Export", self._save, "Save the curves as a CSV and a PNG, in the exports folder.")
        laps_help = "Every run drives the same number of laps, so that the comparison is fair."
        items = [
            Choice("Vary", self, "varied", list(QUESTIONS), show=str.capitalize),
            self._values,
            Choice("Start from", self, "from_random", (True, False), show=self._start_name),
            Choice("Seeds", self, "seeds", (1, 2, 3, 5, 10), "Each value is run once with each seed."),
            Choice("Each run", self, "total_laps", TOTAL_LAPS, laps_help, "{:,} laps".format, wraps=False),
            *picker.choices(),
            self._start,
            self._export,
            Action("Back", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 112, 400, 40)))
        self._chart = KeptPanel(CHART)

    @property
    def varied(self) -> str:
        return self._varied

    @varied.setter
    def varied(self, name: str) -> None:
        self._varied = name
        self.values = QUESTIONS[name].values[0]

    @property
    def _method(self) -> Method | None:
        """The lab's method, unless only classic has the varied setting. None when the method itself is varied."""
        if self.varied == "method":
            return None
        return "classic" if self.varied in ONLY_FOR_CLASSIC else self.app.lab.options.method

    def _start_name(self, from_random: bool) -> str:
        if from_random:
            return "Random genomes"
        return OWN_STARTS[self._method] if self._method else "Each method's own"

    def update(self, dt: float) -> None:
        self._values.values = QUESTIONS[self.varied].values
        session = self.app.lab.experiment
        self._export.enabled = bool(session and session.results)
        self._start.label = "Stop" if self.app.lab.is_experimenting else "Start"
        method = self._method or "both methods"
        self._start.help = f"It uses {method} with the lab's settings, and goes on while you race. No driver is kept."
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text(self.menu.focused.help or QUESTIONS[self.varied].text, (68, 590), 16, anchor="topleft", wrap=392)
        session = self.app.lab.experiment
        if not (session and session.results):
            canvas.panel(CHART)
            text = (
                "The first curve comes when its run ends."
                if self.app.lab.is_experimenting
                else QUESTIONS[self.varied].text
            )
            canvas.text(text, CHART.center, 18, MUTED, anchor="center")
        else:
            results = session.results
            shows = session, len(results)
            self._chart.draw(canvas, shows, lambda: draw_curves(canvas, CHART, session.experiment, results))
        if session and self.app.lab.is_experimenting:
            canvas.text(session.status.capitalize(), (CHART.right - 22, CHART.top + 24), 14, anchor="midright")
            canvas.bar(FRect(CHART.right - 162, CHART.top + 38, 140, 5), session.job.progress.share)

    def _values_text(self, values: tuple[Value, ...]) -> str:
        return ", ".join(value_text(self.varied, value) for value in values)

    def _start_or_stop(self) -> None:
        session = self.app.lab.experiment
        if session and self.app.lab.is_experimenting:
            about = "The runs that have ended stay on the chart, and can be exported. The others cannot be resumed."
            self.app.show(ConfirmScreen(self.app, self, "Stop the experiment?", about, "Stop", session.job.cancel))
        elif session and len(session.results) > session.exported:
            about = "Its curves have not been exported, and an experiment is not saved in any other way."
            self.app.show(ConfirmScreen(self.app, self, "Replace the last experiment?", about, "Replace", self._begin))
        else:
            self._begin()

    def _begin(self) -> None:
        lab = self.app.lab
        settings = lab.options.settings()
        settings = structs.replace(settings, method=self._method or settings.method, from_random=self.from_random)
        budget = Budget(self.total_laps)
        lab.start_experiment(Experiment(self._picker.course, settings, self.varied, self.values, self.seeds, budget))

    def _save(self) -> None:
        session = self.app.lab.experiment
        if not (session and session.results):
            return
        results = session.results

        def write() -> Path:
            path = exports_folder() / unused_stem(exports_folder(), experiment_stem(session.experiment), ".csv", ".png")
            write_curves(path, session.experiment, results)
            session.exported = len(results)
            return path

        self.app.jobs.save(write, lambda path: self.app.notify(f"Saved as {path}.csv and .png", warning=False))
