"""Driving on a track straight from the editor, saved or not."""

from __future__ import annotations

from ai.baseline import centre_line_genome
from ai.racecraft import Racer
from game.input.bindings import Command
from game.race.field import Entrant
from game.race.race import Race
from game.race.setup import RaceSetup
from game.screens.race import RaceScreen
from game.screens.screen import Host, Screen
from game.screens.viewing import Hints
from game.widgets.menu import Action

TEST_LAPS = 20


class EditorRace(RaceScreen):
    def __init__(self, app: Host, setup: RaceSetup, editor: Screen) -> None:
        self._editor = editor
        super().__init__(app, setup)

    def again(self) -> RaceScreen:
        return type(self)(self.app, self.setup, self._editor)

    def ways_on(self) -> list[Action]:
        return [Action("Restart", self.restart), Action("Back to the editor", self.back_to_editor)]

    def leave(self) -> None:
        """No replay is kept of a track that may never be saved."""

    def back_to_editor(self) -> None:
        self.app.show(self._editor)


class TestDrive(EditorRace):
    """Alone, and without waiting for a baseline, which the track may not even allow yet."""

    def make_race(self) -> Race:
        track, model = self.setup.track, self.setup.model
        player = Entrant("You", 0, Racer(centre_line_genome(track, model, 0.5)), is_player=True)
        return Race(track, model, [player], TEST_LAPS, damage=False)

    def obey(self, asked: Command) -> None:
        self.back_to_editor() if asked.action == "pause" else super().obey(asked)

    def hints(self, pane: int) -> Hints:
        return [*(hint for hint in super().hints(pane) if hint[0] != self.pause_key), (self.pause_key, "Editor")]
