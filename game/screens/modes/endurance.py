"""An Endurance race: the rivals evolve as it goes, and keep what they learn."""

from pygame import FRect

from game.drawing.feed import draw_feed
from game.drawing.hud import EDGE
from game.race.modes.endurance import Endurance
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas


class EnduranceScreen(RaceScreen):
    race: Endurance

    def ways_on(self) -> list[Action]:
        return [Action("Race them again", self.restart)]

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        above_dial = canvas.width - EDGE, canvas.height - EDGE - 134
        return [
            *super().draw_panels(canvas, pane),
            draw_feed(canvas, above_dial, self.race, self.race.learning),
        ]
