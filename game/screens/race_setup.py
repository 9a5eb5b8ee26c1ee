"""Choosing a race."""

from __future__ import annotations

from typing import TYPE_CHECKING

from game.race.field import DIFFICULTIES, MAX_RIVALS
from game.screens.picker import FIRST_ITEM, PickerScreen
from game.widgets.menu import Action, Choice, Menu

if TYPE_CHECKING:
    from game.app import App


class RaceSetupScreen(PickerScreen):
    title = "Race"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        wishes = app.preferences
        fair = "How much speed the rivals keep in hand. They always have your car and your physics."
        items: list[Action | Choice] = [
            Action("Start", self._start, "You start at the back."),
            *self.pickers(),
            Choice("Laps", wishes, "laps", (1, 2, 3, 5, 10, 20)),
            Choice("Rivals", wishes, "rivals", range(MAX_RIVALS + 1)),
            Choice("Difficulty", wishes, "difficulty", list(DIFFICULTIES), fair, str.capitalize),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FIRST_ITEM)

    def _start(self) -> None:
        self.app.start_race(self.app.race_setup(self.track, self.model))
