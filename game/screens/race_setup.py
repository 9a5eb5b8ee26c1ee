"""Choosing a race: to drive alone, to share a screen, or to watch."""

from __future__ import annotations

import secrets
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

TITLES = {0: "Watch", 1: "Race", 2: "Split screen"}
"""By the number of players."""
SEEDS = 10**6


def new_seed() -> int:
    return secrets.randbelow(SEEDS)


def laps_choice(preferences: Preferences) -> Choice:
    return Choice("Laps", preferences, "laps", (1, 2, 3, 5, 10, 20))


def difficulty_choice(preferences: Preferences) -> Choice:
    about = "How much speed the rivals keep in hand. They always have your car and your physics."
    return Choice("Difficulty", preferences, "difficulty", list(DIFFICULTIES), about, str.capitalize)


def damage_choice(preferences: Preferences) -> Choice:
    return Choice("Damage", preferences, "damage", (True, False), "Crashes cost every car power and grip.")


def _rivals_choice(preferences: Preferences, players: int) -> Choice:
    if players == 0:
        return Choice("Cars", preferences, "rivals", range(MAX_RIVALS + 1), show=lambda rivals: str(rivals + 1))
    if players == 1:
        return Choice("Rivals", preferences, "rivals", range(MAX_RIVALS + 1))
    return Choice("Rivals", preferences, "split_rivals", range(MAX_RIVALS))


class RaceSetupScreen(PickerScreen):
    def __init__(self, app: Host, players: int = 1) -> None:
        super().__init__(app)
        preferences = app.preferences
        self.title = TITLES[players]
        self._players = players
        self._rivals = _rivals_choice(preferences, players)
        self._grid = Choice("Grid slot", preferences, "grid", self._slots(), "Where you start.", self._slot_name)
        items: list[Action | Choice] = [Action("Start", self._start, self._about())]
        if not players:
            items.append(Action("Replays", self._open_replays, "Watch a race that is over."))
        items += [*self.pickers(), laps_choice(preferences), self._rivals, difficulty_choice(preferences)]
        if players:
            items.append(self._grid)
        items += [damage_choice(preferences), Action("Back", self.back)]
        self.menu = Menu(items, COMPACT_ITEM)

    def _about(self) -> str:
        if self._players == 0:
            return "Evolved drivers race each other, and you follow any of them."
        if self._players == 1:
            return ""
        first, second = (driving_keys(self.app.preferences.bindings, seat) for seat in (0, 1))
        return f"Player 1, on the left: {first} or the first gamepad.\nPlayer 2, on the right: {second} or the second."

    def _slots(self) -> range:
        """1 is pole, and 0 is the back."""
        return range(self._rivals.value + 1)

    def _slot_name(self, slot: int) -> str:
        if slot == 0 or slot not in self._slots():
            return "Last"
        return "Pole" if slot == 1 else ordinal(slot)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._grid.values = self._slots()

    def _open_replays(self) -> None:
        self.app.load(lambda: ReplaysScreen(self.app, self))

    def _start(self) -> None:
        rivals = self._rivals.value
        if not self._players:
            rivals += 1  # to take the player's place
        setup = preferred_race(self.app.preferences, self.track, self.model)
        self.app.start_race(replace(setup, players=self._players, rivals=rivals))
