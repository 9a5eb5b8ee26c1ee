"""An Endurance race: the rivals evolve as it goes, and keep what they learn."""

from collections.abc import Sequence

from pygame import FRect

from ai.trials.line import Line
from game.drawing.feed import draw_feed
from game.drawing.hud import EDGE
from game.race.modes.endurance import Endurance
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas


class EnduranceScreen(RaceScreen):
    race: Endurance
    _prepared: Sequence[Line] = ()

    def update(self, dt: float) -> None:
        """A lesson's new lines are prepared in the background, since on a long track that takes several frames."""
        super().update(dt)
        lines = self.race.learning.coming_lines
        if lines and lines is not self._prepared:
            self._prepared = lines
            self.app.jobs.run(lambda: list(map(self.race.pilots.prepare, lines)))

    def ways_on(self) -> list[Action]:
        return [Action("Race them again", self.restart)]

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        above_dial = canvas.width - EDGE, canvas.height - EDGE - 134
        return [
            *super().draw_panels(canvas, pane),
            draw_feed(canvas, above_dial, self.race, self.race.learning),
        ]
