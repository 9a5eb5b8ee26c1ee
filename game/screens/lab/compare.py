"""Two drivers on one corner."""

from __future__ import annotations

from collections.abc import Sequence

from pygame import FRect

from ai.library import Driver
from ai.line import Line, record_lines
from ai.workers import Workers
from game.drawing.duel import Duel
from game.jobs import Queue, explain
from game.screens.page import Page
from game.screens.screen import Host, Screen
from game.storage.drivers import baseline_driver, title_of
from game.training.replay import telling_corner
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.control import Hints
from game.widgets.menu import Action, Choice, Menu
from game.widgets.palette import NIGHT, RAISED
from physics.specs import CarModel
from tracks.track import Track

HOLD_S = 0.8


def _record(track: Track, model: CarModel, drivers: list[Driver | None]) -> tuple[list[Driver], list[Line]]:
    pair = [driver or baseline_driver(track, model) for driver in drivers]
    return pair, record_lines(track, model, [driver.genome for driver in pair])


class CompareScreen(Page):
    """It opens on the one or two drivers of `first`, at the corner where they differ most."""

    full = True

    def __init__(
        self,
        app: Host,
        parent: Screen,
        track: Track,
        model: CarModel,
        first: Sequence[Driver],
        others: Sequence[Driver],
    ) -> None:
        super().__init__(app, parent)
        self._track, self._model = track, model
        self._drivers: list[Driver | None] = [*first, None, *(d for d in others if d not in first)]
        self.a, self.b, self.corner = 0, 1, 0
        self.duel: Duel | None = None
        self._recorded: tuple[tuple[int, int], list[Driver], list[Line]] | None = None
        self._painted: object = None
        self._waiting, self._time_s = False, 0.0
        places, corners = range(len(self._drivers)), range(1, len(track.corners) + 1)
        controls = [
            Choice("Corner", self, "corner", corners, show=lambda n: str(n or "…")).at(FRect(16, 14, 236, 40)),
            Choice("Driver A", self, "a", places, show=self._name).at(FRect(259, 14, 432, 40)),
            Choice("Driver B", self, "b", places, show=self._name).at(FRect(698, 14, 432, 40)),
            Action("Back", self.back).at(FRect(1137, 14, 127, 40), centred=True),
        ]
        self.menu = Menu(controls, in_order=True)

    def current_hints(self) -> Hints:
        return (("Up / Down", "Corner, A or B"), ("Left / Right", "Change"), ("Esc", "Back"))

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.duel:
            self._time_s = (self._time_s + dt) % (self.duel.replay.seconds + HOLD_S)
        if self._waiting:
            return
        track, model, pair, errands = self._track, self._model, (self.a, self.b), self.app.jobs
        if not self._recorded or self._recorded[0] != pair:

            def record(workers: Workers) -> tuple[tuple[int, int], list[Driver], list[Line]]:
                return pair, *workers.map(_record, [(track, model, [self._drivers[i] for i in pair])])[0]

            self._waiting = True
            errands.drive(record, self._take_lines, self._give_up)
        elif self._painted != (wanted := (pair, self.corner, self.app.surface.size)):
            self._waiting, self._painted, (_, drivers, lines) = True, wanted, self._recorded
            units = self.app.preferences.units
            errands.run(
                lambda: Duel(track, model, drivers, lines, *wanted[1:], units),
                self._show,
                self._give_up,
                Queue.PAINTING,
            )

    def draw_content(self, canvas: Canvas) -> None:
        if self.duel and self.duel.picture.size == canvas.surface.size:
            canvas.surface.blit(self.duel.picture)
            self.duel.draw_cars(canvas, self._time_s)
        else:
            canvas.surface.fill(NIGHT)
        if self._waiting:
            canvas.panel(FRect(550, 228, 180, 40), RAISED, 255, 20)
            canvas.text("Driving the corner…", (640, 248), 16, face=MEDIUM, anchor="center")

    def _name(self, index: int) -> str:
        driver = self._drivers[index]
        return title_of(driver)[:30] if driver else "baseline"

    def _take_lines(self, recorded: tuple[tuple[int, int], list[Driver], list[Line]]) -> None:
        self._recorded, self._waiting = recorded, False
        self.corner = self.corner or telling_corner(self._track, recorded[2])

    def _show(self, duel: Duel) -> None:
        self.duel, self._waiting, self._time_s = duel, False, 0.0

    def _give_up(self, error: Exception) -> None:
        self.app.notify(explain(error))
        if self.app.screen is self:
            self.back()
