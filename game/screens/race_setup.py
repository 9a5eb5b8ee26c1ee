"""Choosing a race: to drive alone, to share a screen, or to watch."""

from __future__ import annotations

from dataclasses import replace

from game.drawing.readouts import ordinal
from game.input.bindings import driving_keys
from game.race.field import DIFFICULTIES, MAX_RIVALS
from game.race.setup import preferred_race
from game.screens.picker import COMPACT_ITEM, PickerScreen
from game.screens.replays import ReplaysScreen
from game.screens.screen import Host
from game.storage.preferences import Preferences
from game.widgets.menu import Action, Choice, Menu


def race_choices(preferences: Preferences) -> dict[str, Choice]:
    fair = "How much speed the rivals keep in hand. They always have your car and your physics."
    choices = (
        Choice("Laps", preferences, "laps", (1, 2, 3, 5, 10, 20)),
        Choice("Difficulty", preferences, "difficulty", list(DIFFICULTIES), fair, str.capitalize),
        Choice("Damage", preferences, "damage", (True, False), "Crashes cost every car power and grip."),
    )
    return {choice.field: choice for choice in choices}


class RaceSetupScreen(PickerScreen):
    def __init__(self, app: Host, players: int = 1) -> None:
        super().__init__(app)
        preferences, choices = app.preferences, race_choices(app.preferences)
        self._players, self.title = players, ("Watch", "Race", "Split screen")[players]
        self._rivals = (
            Choice("Cars", preferences, "rivals", range(MAX_RIVALS + 1), show=lambda rivals: str(rivals + 1)),
            Choice("Rivals", preferences, "rivals", range(MAX_RIVALS + 1)),
            Choice("Rivals", preferences, "split_rivals", range(MAX_RIVALS)),
        )[players]
        self._grid = Choice("Grid slot", preferences, "grid", (), "Where you start.", self._slot)
        self._grid.values = range(self._rivals.value + 1)
        replays = Action("Replays", lambda: app.load(lambda: ReplaysScreen(app, self)), "Watch a race that is over.")
        items: list[Action | Choice] = [
            Action("Start", self._start, self._about()),
            *([] if players else [replays]),
            *self.pickers(),
            choices["laps"],
            self._rivals,
            choices["difficulty"],
            *([self._grid] if players else []),
            choices["damage"],
            Action("Back", self.back),
        ]
        self.menu = Menu(items, COMPACT_ITEM)

    def _about(self) -> str:
        if self._players < 2:
            return ("Evolved drivers race each other, and you follow any of them.", "")[self._players]
        first, second = (driving_keys(self.app.preferences.bindings, seat) for seat in (0, 1))
        return f"Player 1, on the left: {first} or the first gamepad.\nPlayer 2, on the right: {second} or the second."

    def _slot(self, slot: int) -> str:
        return "Last" if not 0 < slot <= self._rivals.value else "Pole" if slot == 1 else ordinal(slot)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._grid.values = range(self._rivals.value + 1)

    def _start(self) -> None:
        setup = preferred_race(self.app.preferences, self.track, self.model)
        self.app.start_race(replace(setup, players=self._players, rivals=self._rivals.value + (not self._players)))
