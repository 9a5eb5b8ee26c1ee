"""Driving on a track straight from the editor, saved or not."""

from functools import partial

from game.race.mode import Mode
from game.race.modes.shakedown import Shakedown
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.race import RaceScreen
from game.widgets.buttons import Action


class EditorRaceScreen(RaceScreen):
    """In a test drive, pausing returns to the editor."""

    def __init__(self, app: Host, setup: Mode, editor: Screen) -> None:
        way_back = WayBack("Back to the editor", partial(app.show, editor), on_pause=isinstance(setup, Shakedown))
        super().__init__(app, setup, way_back)
        self._editor = editor

    def again(self) -> Screen:
        return EditorRaceScreen(self.app, self.setup, self._editor)

    def ways_on(self) -> list[Action]:
        return [Action("Restart", self.restart)]

    def leave(self) -> None:
        super().leave()
        self._editor.leave()
