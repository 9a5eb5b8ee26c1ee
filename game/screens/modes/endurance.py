"""An Endurance race: the rivals evolve as it goes, and keep what they learn."""

from __future__ import annotations

from functools import partial

from pygame import FRect

from game.drawing.feed import draw_feed
from game.drawing.hud import EDGE
from game.race.modes.endurance import Endurance
from game.race.modes.saved_lessons import remember_habits, remember_lines, remembered
from game.race.setup import RaceSetup
from game.screens.kit.screen import Host
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas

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
        unsaved = len(self.race.learning.lessons) - self._saved_lessons
        if self.finished or unsaved >= SAVE_EVERY_LESSONS:
            self._save_lessons()

    def leave(self) -> None:
        super().leave()
        self._save_lessons()

    def ways_on(self) -> list[Action]:
        return [Action("Race them again", self.restart)]

    def suited_level(self) -> None:
        """Rivals that learn have left their level."""

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        above_dial = canvas.width - EDGE, canvas.height - EDGE - 134
        return [
            *super().draw_panels(canvas, pane),
            draw_feed(canvas, above_dial, self.race, self.race.learning),
        ]

    def _save_lessons(self) -> None:
        race = self.race
        lessons = race.learning.lessons[self._saved_lessons :]
        if not lessons:
            return
        self._saved_lessons += len(lessons)
        pupils = [race.scores[lesson.pupil].entrant.name for lesson in lessons]
        rivals = [score for score in race.scores if not score.entrant.is_player]
        racers = {score.entrant.name: race.pilots.racers[score.index] for score in rivals}
        self.app.save(partial(remember_lines, self.setup, racers))
        self.app.save(partial(remember_habits, racers, pupils))
