"""Showing a weekend on the track: practice, the qualifying lap and the race."""

from pygame import FRect

from game.career.weekend import CareerRound, Practice, Qualifying, grid
from game.drawing.messages import RaceMessage
from game.drawing.readouts import clock, ordinal
from game.drawing.stopwatch import Stopwatch, not_counted, targets_box
from game.race.events import Event, PlayerLap
from game.race.modes.trial import TimeTrial
from game.screens.career.paddock import Paddock
from game.screens.kit.screen import Screen, WayBack
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.palette import ACCENT, MUTED, TEXT

BACK = "Back to the paddock"


class AloneScreen(RaceScreen):
    """Practice or qualifying. The times to beat are those of the grid, since the champion is in another class."""

    race: TimeTrial
    setup: Practice

    def __init__(self, paddock: Paddock, setup: Practice) -> None:
        super().__init__(paddock.app, setup, WayBack(BACK, paddock.go_on))
        self._paddock = paddock
        self._is_qualifying = isinstance(setup, Qualifying)
        self._stopwatch = Stopwatch(self.race, self.session)
        self._career = paddock.career
        self._slots = grid(self._career, drives=False)

    def again(self) -> Screen:
        return self._paddock.screen_for_now() if self.session.finished else AloneScreen(self._paddock, self.setup)

    def finish(self) -> None:
        self.leave()
        self._paddock.go_on()

    def update(self, dt: float) -> None:
        """The team-mate may finish its breeding meanwhile."""
        self._paddock.update()
        if self._paddock.career is not self._career:
            self._career = self._paddock.career
            self._slots = grid(self._career, drives=False)
        super().update(dt)

    def take_event(self, event: Event) -> None:
        super().take_event(event)
        if isinstance(event, PlayerLap):
            self._stopwatch.lap_done(event)
            self.messages[0].announce(self._lap_message(event.lap.time_s) if event.counts else not_counted(event.lap))

    def _lap_message(self, lap_s: float) -> RaceMessage:
        place = 1 + sum(slot.lap_s <= lap_s for slot in self._slots)
        slot = "pole" if place == 1 else f"{ordinal(place)} on the grid"
        if self._is_qualifying:
            return RaceMessage(slot.upper(), clock(lap_s))
        return RaceMessage(clock(lap_s), f"In qualifying that would be {slot}")

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        super().draw_on_road(canvas, pane)
        self._stopwatch.draw_ghosts(canvas, self.scene, self.app.preferences.ghosts)

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        mate = next(slot for slot in self._slots if slot.entrant.is_guest)
        record = self._stopwatch.record
        rows = (
            ("Pole", clock(self._slots[0].lap_s)),
            (mate.entrant.name, "Being bred" if self._career.current.order else clock(mate.lap_s)),
            ("Your best", clock(record.time_s if record else None)),
        )
        heading = "QUALIFYING · ONE LAP" if self._is_qualifying else f"PRACTICE · {self.pause_key.upper()} TO END"
        box = targets_box(len(rows))
        canvas.panel(box, radius=8)
        canvas.text(heading, (box.left + 14, box.top + 18), 12, ACCENT, BOLD, fit=box.width - 28)
        for index, (name, value) in enumerate(rows):
            y = box.top + 41 + 22 * index
            shown = canvas.text(value, (box.right - 14, y), 14, TEXT, BOLD, "midright")
            canvas.text(name, (box.left + 14, y), 14, MUTED, MEDIUM, fit=shown.left - box.left - 20)
        return [box, *self._stopwatch.draw(canvas, self.app.preferences.units)]


class CareerRaceScreen(RaceScreen):
    setup: CareerRound

    def __init__(self, paddock: Paddock, setup: CareerRound) -> None:
        super().__init__(paddock.app, setup, WayBack(BACK, paddock.go_on))
        self._paddock = paddock

    def again(self) -> Screen:
        return CareerRaceScreen(self._paddock, self.setup)

    def ways_on(self) -> list[Action]:
        return [self.leaving("Standings", self._paddock.show_standings), Action("Restart", self.restart)]
