"""The call-outs of a race, for each of its players."""

from collections.abc import Callable, Sequence

from pygame import FRect

from game.drawing.callouts import draw_plate, plate_size, words_for
from game.drawing.clearance import Clearance
from game.race.events import Event
from game.race.race import Race
from game.race.state import Score
from game.race.story.callouts import Commentator
from game.screens.kit.screen import Host
from game.screens.racing.prompts import OverlayPrompt
from game.widgets.canvas import Canvas
from game.widgets.palette import ACCENT


class CallOuts:
    """A new player's prompt about the overlay takes the place of a call-out. `nearest` finds the rival to name."""

    def __init__(self, app: Host, race: Race, nearest: Callable[[], Score]) -> None:
        self.prompt = OverlayPrompt(app, race)
        self._commentators = [Commentator(race, score) for score in race.players]
        self._nearest = nearest

    def hear(self, event: Event) -> None:
        for commentator in self._commentators:
            commentator.hear(event)

    def look(self) -> None:
        """Call once a frame, after its events."""
        for commentator in self._commentators:
            commentator.look()

    def draw(self, canvas: Canvas, seat: int, clearance: Clearance, hud: Sequence[FRect], overlay_is_on: bool) -> None:
        if prompt := self.prompt.update(self._nearest, overlay_is_on):
            (rival, text), colour = prompt, ACCENT
        elif call := self._commentators[seat].current:
            rival, (text, colour) = call.rival, words_for(call)
        else:
            return
        if box := clearance.call_out_box(canvas, plate_size(canvas, text, 1), hud):
            draw_plate(canvas, box, text, [rival.entrant.livery], colour)
