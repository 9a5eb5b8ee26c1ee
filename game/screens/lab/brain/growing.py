"""Watching a brain grow."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from ai.brains.growing import OUTING_S, BroodSummary
from game.drawing.ghosts import CHAMPION_LIVERY
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.lab.brain.generations import Generations
from game.screens.lab.brain.testing import BrainTestScreen
from game.screens.lab.brain.view import BUTTON, BrainView, draw_heading, draw_news
from game.storage.brains import own_brain
from game.storage.names import name_of
from game.training.growth_session import GrowthSession
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.chart import Axes
from game.widgets.kept import KeptPanel
from game.widgets.menu import Menu, grid
from game.widgets.palette import ACCENT, MUTED, TEXT, WARNING
from physics.course import Course
from tracks.track import Track

CHART = FRect(16, 388, 316, 168)
_CHART_POINTS = 40
_CHART_LINES = (("Did not crash", ACCENT, 2.5), ("Pace, against a careful lap", TEXT, 1))


class GrowthScreen(MenuScreen):
    """Build it in the background. The brain is shown on `track`, whether or not it grows on that one."""

    full = True

    def __init__(self, app: Host, parent: Screen, session: GrowthSession, track: Track, from_start: bool) -> None:
        super().__init__(app, parent)
        self._session = session
        self._track = track
        self._stored = own_brain(session.plan.brain_id)
        self.generations = Generations(session, Course(track, session.plan.model), from_start)
        self._view = BrainView(self)
        self._chart = KeptPanel(CHART)
        self._test = Action("Test it", self._open_test)
        self._stop = Action("Stop growing", session.stop)
        again = Action("Watch from the start", self.generations.start_again)
        self.menu = Menu(grid([self._test, again, self._stop, Action("Back", self.back)], BUTTON, columns=4))

    def update(self, dt: float) -> None:
        session = self._session
        self._stop.enabled = session.is_going and not session.is_stopping
        self.leaving = "Back: it goes on growing" if self._stop.enabled else "Back"
        super().update(dt)
        self._view.update(dt, self.generations.live)
        self.generations.update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        session, generations = self._session, self.generations
        self._view.draw(canvas, generations.live, CHAMPION_LIVERY)
        brain = self._stored or session.brain
        name = name_of(brain) if brain else "A new brain"
        about = f"{session.status}. You are watching generation {generations.generation:,} on {self._track.name}."
        draw_heading(canvas, f"{name[:20]} · {session.plan.model.name}", about)
        history = session.growth.history
        shown = len(history) if len(history) < 100 else len(history) // 10 * 10
        self._chart.draw(
            canvas,
            (shown, generations.generation),
            lambda: _draw_chart(canvas, history[:shown], generations.generation),
        )
        if generations.has_crashed:
            draw_news(canvas, generations.news, WARNING)
        else:
            draw_news(canvas, generations.news)

    def _open_test(self) -> None:
        if brain := self._session.brain:
            self.app.load(lambda: BrainTestScreen(self.app, self, brain, self._session.plan.model))
        else:
            self.app.notify("It has not finished its first generation yet.", warning=False)


def _draw_chart(canvas: Canvas, history: Sequence[BroodSummary], marked: int) -> None:
    """Generations are on a scale of powers of ten, since most is learned in the first few."""
    canvas.text(f"ITS CHILDREN, OVER {OUTING_S:.0f} S", (CHART.left + 14, CHART.top + 18), 12, MUTED, BOLD)
    plot = FRect(CHART.left + 52, CHART.top + 54, CHART.width - 74, CHART.height - 84)
    axes = Axes(canvas, plot, (0, np.log10(max(len(history), 100))), (0, 125))
    axes.draw_grid(3, "{:.0f}%")
    for power in range(int(axes.across[1]) + 1):
        label = f"{10**power:,}" if power else "Generation 1"
        canvas.text(label, (axes.at(power, 0)[0], plot.bottom + 16), 12, MUTED, anchor="center")
    ends = np.unique(np.geomspace(1, max(len(history), 1), _CHART_POINTS).round().astype(int))[: len(history)]
    parts = np.split(100 * np.array([(each.finished, each.pace) for each in history]), ends)[:-1]
    left = CHART.left + 14
    for column, (name, colour, width) in enumerate(_CHART_LINES):
        axes.draw_series(np.log10(ends).tolist(), [min(part[:, column].mean(), 125) for part in parts], colour, width)
        canvas.panel(FRect(left, CHART.top + 36, 14, width + 0.5), colour, 255, 0)
        left = canvas.text(name, (left + 19, CHART.top + 37), 12, colour, MEDIUM).right + 12
    x = min(axes.at(np.log10(max(marked, 1)), 0)[0], plot.right)
    canvas.line([(x, plot.top), (x, plot.bottom)], MUTED)
