"""An Endurance race: the rivals evolve as it goes, and keep what they learn."""

from pygame import FRect

from ai.parallel.workers import Workers
from game.drawing.feed import draw_feed
from game.drawing.hud import EDGE
from game.race.modes.chase import Turn
from game.race.modes.endurance import Endurance
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas


class EnduranceScreen(RaceScreen):
    race: Endurance

    def update(self, dt: float) -> None:
        super().update(dt)
        turn = self.race.chase.turn
        if turn and not turn.is_taken:
            turn.is_taken = True
            self.app.jobs.drive(lambda workers: self._breed(turn, workers), failed=lambda _: turn.has_ended.set())

    def _breed(self, turn: Turn, workers: Workers) -> None:
        """The new lines are prepared here too, since on a long track that takes several frames.

        If this fails, the race breeds the litter itself when it is due.
        """
        try:
            for contender in turn.breed(workers):
                self.race.pilots.prepare(contender.line, contender.car)
        finally:
            turn.has_ended.set()

    def ways_on(self) -> list[Action]:
        return [Action("Race them again", self.restart)]

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        above_dial = canvas.width - EDGE, canvas.height - EDGE - 134
        return [*super().draw_panels(canvas, pane), draw_feed(canvas, above_dial, self.race)]
