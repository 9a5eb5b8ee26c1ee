"""The two things that a new player is shown, once each: the overlay and the lab."""

from __future__ import annotations

from collections.abc import Callable

from pygame import FRect

from game.drawing.messages import Message
from game.drawing.readouts import counted
from game.race.race import Race
from game.race.state import Score
from game.screens.kit.screen import Host
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.palette import ACCENT, NIGHT

OVERLAY, LAB = "overlay", "lab"
"""The prompts' names in `Preferences.prompted`."""
SETTLED_S = 14.0
"""By this time in a race the start is over, and the hints for the controls have gone."""
SHOWN_FOR_S = 8.0


def _is_bred(score: Score) -> bool:
    return score.entrant.generation > 0 and score.entrant.line == "own"


class OverlayPrompt:
    """In a lone player's race, it names a rival that is near and says how to see its genes."""

    def __init__(self, app: Host, race: Race) -> None:
        self._app = app
        self._race = race
        self.rival: Score | None = None
        """The rival that the prompt names, while the prompt is shown."""
        self._until_s = 0.0

    def message(self, nearest: Callable[[], Score], overlay_is_on: bool) -> Message | None:
        """Call on each frame that has no other message."""
        preferences = self._app.preferences
        now_s = self._race.time_s
        if OVERLAY in preferences.prompted or len(self._race.players) != 1:
            return None
        if (self.rival and now_s > self._until_s) or overlay_is_on:
            preferences.prompted += (OVERLAY,)
            self.rival = None
            return None
        if not self.rival and now_s > SETTLED_S and _is_bred(nearest()):
            self.rival = nearest()
            self._until_s = now_s + SHOWN_FOR_S
        if not self.rival:
            return None
        entrant = self.rival.entrant
        key = self._app.key_for("overlay")
        detail = (
            f"{entrant.name}'s line evolved for {counted(entrant.generation, 'generation')}. Press {key} to see it."
        )
        return Message("YOUR RIVALS WERE BRED", detail)


class LabPrompt:
    """On the first results, an action that opens the lab, and a note that says why."""

    def __init__(self, app: Host, best: Score, leave: Callable[[], object]) -> None:
        def open_lab() -> None:
            leave()
            app.open_lab()

        self.action = Action("Open the Lab", open_lab)
        self._note = (
            f"{best.entrant.name} took {counted(best.entrant.generation, 'generation')} to breed. "
            "In the Lab you can breed a driver of your own, and watch it learn."
        )

    @classmethod
    def for_results(cls, app: Host, race: Race, leave: Callable[[], object]) -> LabPrompt | None:
        """None for a player who has seen the prompt before, or whose lab is at work."""
        best = next(filter(_is_bred, race.standings()), None)
        if LAB in app.preferences.prompted or app.lab.training or not best or best.entrant.is_guest:
            return None
        app.preferences.prompted += (LAB,)
        return cls(app, best, leave)

    def draw(self, canvas: Canvas) -> None:
        box = FRect(0, 0, canvas.measure(self._note, 16, BOLD) + 36, 32).move_to(center=(640, 22))
        canvas.panel(box, ACCENT, 255, 16)
        canvas.text(self._note, box.center, 16, NIGHT, BOLD, "center")
