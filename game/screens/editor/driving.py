"""Driving on a track straight from the editor, saved or not."""

from functools import partial

from ai.racecraft import Racer
from ai.trials.baseline import centre_line_genome
from game.input.bindings import Command
from game.race.field.grid import Entrant
from game.race.race import Race
from game.race.setup import RaceSetup
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.race import RaceScreen
from game.screens.racing.viewing import Hints
from game.widgets.buttons import Action
from physics.course import Course
from physics.specs import CarModel

TEST_LAPS = 20
AUTOPILOT_GRIP_SHARE = 0.5
"""For the pilot that takes the player's car over after the flag."""


class EditorRace(RaceScreen):
    def __init__(self, app: Host, setup: RaceSetup, editor: Screen) -> None:
        self._editor = editor
        super().__init__(app, setup, WayBack("Back to the editor", partial(app.show, editor)))

    def again(self) -> RaceScreen:
        return type(self)(self.app, self.setup, self._editor)

    def ways_on(self) -> list[Action]:
        return [Action("Restart", self.restart)]

    def leave(self) -> None:
        """The editor's work is drafted. No replay is kept of a race that is given up, as its track may be unsaved."""
        self._editor.leave()


class TestDrive(EditorRace):
    """Alone and without damage. The key for a pause returns to the editor."""

    def make_race(self) -> Race:
        track = self.setup.track
        model = self.setup.model
        autopilot = Racer(centre_line_genome(Course(track, model), AUTOPILOT_GRIP_SHARE))
        player = Entrant(self.setup.identity.name, self.setup.identity.livery, autopilot, is_player=True)
        return Race(track, model, [player], TEST_LAPS, damage=False, seed=None)

    def find_champion(self, model: CarModel) -> None:
        """There is no coach, whose lap may be the baseline's."""

    def run_command(self, asked: Command) -> None:
        if asked.action == "pause":
            self.app.show(self._editor)
        else:
            super().run_command(asked)

    def hints(self, pane: int) -> Hints:
        others = [(key, use) for key, use in super().hints(pane) if key != self.pause_key]
        return [*others, (self.pause_key, "Editor")]
