"""An Endurance race: the rivals evolve as it goes, and keep what they learn."""

from __future__ import annotations

from functools import partial

from pygame import FRect

from game.drawing.feed import draw_feed
from game.drawing.hud import EDGE
from game.race.endurance import Endurance
from game.race.saved_lessons import remember_habits, remember_lines, remembered
from game.race.setup import RaceSetup
from game.screens.race import RaceScreen
from game.screens.screen import Host
from game.widgets.canvas import Canvas
from game.widgets.menu import Action

SAVE_EVERY_LESSONS = 3


class EnduranceScreen(RaceScreen):
    race: Endurance

    def __init__(self, app: Host, setup: RaceSetup) -> None:
        super().__init__(app, setup)
        self._saved_lessons = 0

    def make_race(self) -> Endurance:
        setup = self.setup
        return Endurance(setup.track, setup.model, remembered(setup), setup.laps, setup.seed)

    def advance(self, dt: float) -> None:
        super().advance(dt)
        if len(self.race.learning.lessons) >= self._saved_lessons + (1 if self.finished else SAVE_EVERY_LESSONS):
            self._save()

    def leave(self) -> None:
        super().leave()
        self._save()

    def ways_on(self) -> list[Action]:
        return [Action("Race them again", self.restart)]

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        above_dial = canvas.width - EDGE, canvas.height - EDGE - 134
        return [
            *super().draw_panels(canvas, pane),
            draw_feed(canvas, above_dial, self.race, self.race.learning),
        ]

    def _save(self) -> None:
        race = self.race
        if pupils := [
            race.scores[lesson.pupil].entrant.name for lesson in race.learning.lessons[self._saved_lessons :]
        ]:
            self._saved_lessons += len(pupils)
            racers = {s.entrant.name: race.pilots.racers[s.index] for s in race.scores if not s.entrant.is_player}
            self.app.save(partial(remember_lines, self.setup, racers))
            self.app.save(partial(remember_habits, racers, pupils))
