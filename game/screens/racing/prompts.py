"""The two things that a new player is shown, once each: the overlay and the lab."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from game.race.race import Race
from game.race.state import Score
from game.screens.kit.screen import Host
from game.widgets.buttons import Action

OVERLAY, LAB = "overlay", "lab"
"""The prompts' names in `Preferences.prompted`."""
SETTLED_S = 14.0
"""By this time in a race the start is over, and the hints for the controls have gone."""
SHOWN_FOR_S = 6.0
_START_OF_STRAIGHT_M = 30


def _is_bred(score: Score) -> bool:
    return score.entrant.generation > 0 and score.entrant.line == "own"


class OverlayPrompt:
    """In a race with one player, names a rival that is near and says how to see its genes."""

    def __init__(self, app: Host, race: Race) -> None:
        self._app = app
        self._race = race
        self.rival: Score | None = None
        """The rival that the prompt names, while the prompt is shown."""
        self._until_s = 0.0

    def update(self, nearest: Callable[[], Score], overlay_is_on: bool) -> tuple[Score, str] | None:
        """Call on each frame. It gives the rival and the words, from a moment when the player is on a straight."""
        preferences = self._app.preferences
        now_s = self._race.time_s
        if OVERLAY in preferences.prompted or len(self._race.players) != 1:
            return None
        if (self.rival and now_s > self._until_s) or overlay_is_on:
            preferences.prompted += (OVERLAY,)
            self.rival = None
            return None
        if not self.rival and now_s > SETTLED_S and self._has_time_to_read() and _is_bred(nearest()):
            self.rival = nearest()
            self._until_s = now_s + SHOWN_FOR_S
        if not self.rival:
            return None
        return self.rival, f"{self.rival.entrant.name}'s line was bred. Press {self._app.key_for('overlay')} to see it."

    def _has_time_to_read(self) -> bool:
        """Whether the player is at the start of the lap's longest straight."""
        track, score = self._race.track, self._race.players[0]
        ends_m = np.array(track.corners or [(0.0, 0.0)])
        straights_m = (np.roll(ends_m[:, 0], -1) - ends_m[:, 1]) % track.length_m
        past_start_m = self._race.cars[score.index].lap.station_m - ends_m[straights_m.argmax(), 1]
        return score.is_racing and bool(past_start_m % track.length_m < _START_OF_STRAIGHT_M)


def lab_prompt(app: Host, race: Race, leave: Callable[[], object]) -> Action | None:
    """An action that opens the lab, for a player's first results.

    Its help says why. None if the lab already has a run.
    """
    best = next(filter(_is_bred, race.standings()), None)
    if LAB in app.preferences.prompted or app.lab.training or not best or best.entrant.is_guest:
        return None
    app.preferences.prompted += (LAB,)

    def open_lab() -> None:
        leave()
        app.open_lab()

    return Action("Open the Lab", open_lab, "Your rivals were bred. In the Lab you can breed a driver of your own.")
