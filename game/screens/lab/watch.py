"""Watching a training run."""

from __future__ import annotations

from bisect import bisect_left

import pygame
from msgspec import structs
from pygame import FRect

from ai.library import Driver, as_waypoints
from game.drawing.stage import FOLLOW, shot_name, shots
from game.screens.lab.actions import export_file, race_driver
from game.screens.lab.compare import CompareScreen
from game.screens.lab.panels import draw_figures, draw_key, draw_minimap
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.theatre import Theatre, spread
from game.screens.page import Page
from game.screens.screen import Host
from game.storage.drivers import known_drivers
from game.storage.exchange import history_csv
from game.training.run import describe
from game.training.session import Phase, TrainingSession
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import draw_history
from game.widgets.menu import Action, Choice, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT, WARNING
from game.widgets.slider import Slider

ROOM, MINIMAP = FRect(16, 70, 876, 500), FRect(16, 476, 160, 124)
FIGURES, CHART, TIMELINE = FRect(900, 16, 364, 164), FRect(900, 187, 364, 233), FRect(16, 607, 1248, 58)
TIME_LAPSE_S = 8.0
_SLIDER_HINTS = (("Left / Right", "Generation"), ("Enter", "Play from the first"), ("Up / Down", "Move"))


class TrainingScreen(Page):
    full = True

    def __init__(self, app: Host, training: TrainingSession) -> None:
        super().__init__(app)
        self._training, self._progress = training, training.state
        self._pause = Action("Pause", self._toggle, "Hold the run, or let it go on.")
        self._stop = Action("Stop", training.stop, "Judge the champion on conditions that it never trained on.")
        self._uses = [
            Action("Race it", self._race, "Race the champion of the generation shown. Training goes on."),
            Action(
                "Compare",
                self._compare,
                "Set the latest champion beside the one shown, or the first, corner by corner.",
            ),
            Action(
                "History CSV", self._export, "Save the best and the mean of each generation, in the exports folder."
            ),
        ]
        more = Action(
            "Lab menu", lambda: app.load(lambda: TrainingSetupScreen(app)), "New run, settings, drivers and queue."
        )
        self._view = Choice("View", self, "shot", (), "Stand at a corner to see its waypoints move.", shot_name)
        self._slider = Slider(TIMELINE, FRect(236, 623, 940, 6), self._scrub, self._play, _SLIDER_HINTS)
        buttons = grid([self._pause, self._stop, *self._uses, more], FRect(900, 472, 178.5, 38), columns=2)
        self.menu = Menu([self._view.at(FRect(900, 427, 364, 38)), *buttons, self._slider])
        self.menu.focused = self._pause
        self._begin_job()

    def _begin_job(self) -> None:
        self.theatre = Theatre(self.app.jobs, self._progress.assignment, ROOM, self.app.preferences.units)
        self.shot, self._view.values = FOLLOW, shots(self._progress.assignment.track)
        self._scrubbed: int | None = None
        self._lapse: float | None = None
        self._stops: list[int] = []
        self._covered: list[FRect] = []
        self._chart: tuple[object, pygame.Surface] | None = None

    @property
    def generation(self) -> int:
        """The one on show."""
        return self._scrubbed or len(self._progress.history)

    def update(self, dt: float) -> None:
        training, before = self._training, self._progress
        self._progress = progress = training.state
        if progress.phase is Phase.FAILED and not progress.history and not training.place:  # it never began
            self.app.notify(progress.problem)
            self.app.lab.training = None
            self.app.open_lab()
            return
        if progress.assignment is not before.assignment:
            self._begin_job()
        if progress.warning and progress.warning != before.warning:
            self.app.notify(f"Shared folder: {progress.warning}")
        elif len(progress.arrivals) > len(before.arrivals):
            self.app.notify(f"{progress.arrivals[-1][1]} came from the shared folder and took the lead.", warning=False)
        self._pause.label = "Pause" if training.alive and not training.paused else "Resume"
        self._pause.enabled = not training.stopping and not training.finished
        self._stop.enabled = training.alive and not training.stopping
        self.leaving = "Back: training goes on" if training.alive else "Back"
        for action in self._uses:
            action.enabled = progress.leader is not None
        self._stops = list(progress.champions)
        if self._lapse is not None:
            self._lapse += dt / TIME_LAPSE_S
            position = int(self._lapse**2 * len(self._stops))  # slowest at first, where most happens
            self._scrubbed = self._stops[position] if position < len(self._stops) - 1 else None
            self._lapse = self._lapse if self._scrubbed else None
        self._slider.stops, self._slider.position = len(self._stops), bisect_left(self._stops, self.generation)
        super().update(dt)
        canvas = Canvas(self.app.surface, centred=True)
        self.theatre.update(dt, progress, self.generation, not self._scrubbed, self.shot, canvas)

    def draw_content(self, canvas: Canvas) -> None:
        progress, stage, pack = self._progress, self.theatre.stage, self.theatre.pack
        if stage and stage.size == canvas.surface.size:
            stage.draw_ground(canvas.surface)
            past = [genome for number, genome in progress.champions.items() if number < self.generation]
            pack.draw(canvas, stage, spread(past, 6), self._covered)
        else:
            canvas.surface.fill(NIGHT)
        ghosts = "The population" if self.theatre.of_population else "Other generations' champions"
        key = draw_key(canvas, (ROOM.right, MINIMAP.bottom), ghosts, self.app.preferences.units)
        title = self._draw_title(canvas)
        self._covered = [FRect(896, 0, 384, 720), FRect(0, 604, 1280, 116), title, key]
        if self.shot == FOLLOW:
            draw_minimap(canvas, MINIMAP, progress.assignment.track, pack.states)
            self._covered.append(MINIMAP)
        self._draw_run(canvas)
        self._draw_chart(canvas)
        self._draw_timeline(canvas)
        self._draw_news(canvas, ROOM.right - title.right - 8)

    def _draw_title(self, canvas: Canvas) -> FRect:
        job, settings = self._progress.assignment, self._progress.assignment.settings
        title = f"{job.track.name} · {job.model.name}".upper()
        about = f"{settings.style} · {settings.method} · population {settings.population} · seed {settings.seed}"
        box = FRect(16, 16, min(max(canvas.measure(title, 24, TITLE), canvas.measure(about, 13)), 500) + 32, 62)
        canvas.panel(box)
        canvas.text(title, (32, 38), 24, face=TITLE, fit=500)
        canvas.text(about, (32, 62), 13, MUTED)
        return box

    def _draw_run(self, canvas: Canvas) -> None:
        progress, training = self._progress, self._training
        canvas.panel(FIGURES, alpha=255)
        ink = WARNING if progress.problem else ACCENT
        canvas.text(training.status.upper(), (FIGURES.left + 16, FIGURES.top + 25), 19, ink, TITLE)
        if training.place:
            left = f" · {max(progress.assignment.seconds - progress.trained_s, 0):.0f} s left" * training.alive
            canvas.text(f"Run {training.place}{left}", (FIGURES.right - 16, FIGURES.top + 25), 13, anchor="midright")
        draw_figures(canvas, FIGURES, progress, self.generation)
        work = f"{progress.laps:,} laps driven" + f" · {progress.laps_per_second:,.0f} a second" * bool(
            progress.laps_per_second
        )
        canvas.text(work, (FIGURES.left + 16, FIGURES.bottom - 19), 13)

    def _draw_chart(self, canvas: Canvas) -> None:
        """It changes far less often than frames come, so its pixels are kept."""
        progress, inside = self._progress, CHART.inflate(-8, -8)
        area = pygame.Rect(canvas.pixels(inside.topleft), (inside.width * canvas.scale, inside.height * canvas.scale))
        showing = progress.baseline_s, len(progress.history), self._scrubbed, tuple(area)
        canvas.panel(CHART, alpha=255)
        if self._chart and self._chart[0] == showing:
            canvas.surface.blit(self._chart[1], area)
        elif progress.baseline_s:
            baseline_s = None if progress.assignment.settings.style == "stunt" else progress.baseline_s
            arrivals = (generation for generation, _ in progress.arrivals)
            draw_history(canvas, CHART, progress.history, baseline_s, self._scrubbed, arrivals)
            self._chart = showing, canvas.surface.subsurface(area).copy()

    def _draw_timeline(self, canvas: Canvas) -> None:
        canvas.panel(TIMELINE, alpha=240)
        x = canvas.text("GENERATION", (32, TIMELINE.centery + 3), 12, MUTED, BOLD).right
        canvas.text(f"{self.generation:,}", (x + 8, TIMELINE.centery), 34, face=TITLE, fit=100)
        live = not self._scrubbed
        end = "LIVE" if live and self._training.alive else f"{len(self._progress.history):,}"
        canvas.text(end, (1226, 626), 15, ACCENT if live else MUTED, BOLD, "center", fit=60)
        about = self.menu.focused.help or "Slide back through the champions of earlier generations."
        canvas.text(about, (236, 650), 13, MUTED)

    def _draw_news(self, canvas: Canvas, room: float) -> None:
        progress, colour = self._progress, PANEL
        if progress.problem:
            text, colour = progress.problem[:240], WARNING
        elif not (self.theatre.ready and self.theatre.pack.replay):
            text, colour = "Lining up the cars…" if self.theatre.ready else "Painting the track…", RAISED
        elif self._training.finished and self._training.place:
            text = "The queue is done. Its results are under Lab menu, Queue."
        elif progress.verdict:
            text = f"On conditions that it never trained on: {describe(progress.verdict)}"
        else:
            return
        width, height = canvas.extent(text, 16, MEDIUM, room - 32)
        box = FRect(ROOM.right - width - 32, 16, width + 32, height + 22)
        self._covered.append(box)
        canvas.panel(box, colour, 250)
        canvas.text(text, box.center, 16, ACCENT if colour == PANEL else TEXT, MEDIUM, "center", room - 32)

    def _scrub(self, position: int) -> None:
        self._scrubbed, self._lapse = self._stops[position] if position < len(self._stops) - 1 else None, None

    def _play(self) -> None:
        self._lapse = 0.0 if self._lapse is None else None

    def _toggle(self) -> None:
        training = self._training
        training.pause() if training.alive and not training.paused else training.resume()

    def _champions(self, *generations: int) -> list[Driver]:
        leader, genomes = self._progress.leader, self._progress.champions
        return [
            structs.replace(leader, name=f"Generation {n}", generation=n, waypoints=as_waypoints(genomes[n]))
            for n in dict.fromkeys(generations)
            if leader and n in genomes
        ]

    def _race(self) -> None:
        for driver in self._champions(self.generation):
            race_driver(self.app, self._progress.assignment.track, self._progress.assignment.model, driver)

    def _compare(self) -> None:
        job, stops = self._progress.assignment, self._stops
        pair = self._champions(stops[-1], self._scrubbed or stops[0])
        earlier = self._champions(*(number for number in stops if number & (number - 1) == 0))

        def show(known: list[Driver]) -> None:
            if self.app.screen is self:
                self.app.show(CompareScreen(self.app, self, job.track, job.model, pair, [*earlier, *known]))

        self.app.jobs.run(lambda: known_drivers(job.track, job.model), show)

    def _export(self) -> None:
        if leader := (progress := self._progress).leader:
            export_file(self.app, leader, ".csv", lambda: history_csv(list(progress.history)))
