"""The coach and the corner signs, for each player of a race."""

from collections.abc import Sequence
from types import SimpleNamespace

from pygame import FRect

from game.art.view import View
from game.drawing.coach import CHAMPION, CoachLine, draw_verdict
from game.drawing.hud import EDGE
from game.drawing.readouts import speed_in
from game.drawing.signs import CornerSign
from game.race.laps.calls import Caller, grip_left
from game.race.laps.champion import champion_lap
from game.race.laps.coach import Loss, corner_losses
from game.race.laps.lap import Lap
from game.race.mode import Coaching
from game.race.race import Race
from game.storage.preferences import Preferences
from game.widgets.canvas import Canvas
from physics.course import Course
from physics.specs import CarModel

VERDICT_SHOWN_S = 10.0
SIGN_SPEED_STEP = 5


class Coach:
    """A seat is an index into the race's players."""

    def __init__(self, race: Race, coaching: Coaching, preferences: Preferences) -> None:
        self._race = race
        self._preferences = preferences
        self.switch = SimpleNamespace(coach=True) if coaching == "on" else preferences
        """The object whose `coach` attribute says whether the coach is on."""
        self.losses: dict[int, list[Loss]] = {}
        """For each seat, the verdict on its last lap."""
        has_no_lap = coaching == "none" or race.tyres_matter
        models = {score.entrant.model for score in race.players}
        self.champions = {model: None if has_no_lap else champion_lap(Course(race.track, model)) for model in models}
        """For each car that a player drives, the lap that the coach teaches from."""
        self._lines = {model: CoachLine(race.track, lap) for model, lap in self.champions.items() if lap}
        self._teacher = CHAMPION
        self._callers = [Caller(race.course_of(score)) for score in race.players]
        self._signs = [CornerSign() for _ in race.players]

    def teach_from(self, model: CarModel, lap: Lap, teacher: str) -> None:
        """Use this lap for the players who drive a car. The verdict names the `teacher`."""
        self.champions[model] = lap
        self._lines[model] = CoachLine(self._race.track, lap)
        self._teacher = teacher

    def judge(self, seat: int, lap: Lap) -> None:
        if champion := self.champions[self._race.players[seat].entrant.model]:
            self.losses[seat] = corner_losses(self._race.track, lap, champion)

    def _line(self, seat: int) -> CoachLine | None:
        return self._lines.get(self._race.players[seat].entrant.model) if self.switch.coach else None

    def draw_line(self, canvas: Canvas, view: View, seat: int) -> None:
        if line := self._line(seat):
            line.draw(canvas, view, self._preferences.units)

    def draw_sign(
        self, canvas: Canvas, view: View, seat: int, way: Sequence[FRect], hud: Sequence[FRect], dt: float
    ) -> None:
        """While the coach is on, the sign gives the coach's speed for the corner. Otherwise it gives a safer speed."""
        race, units = self._race, self._preferences.units
        score = race.players[seat]
        car = race.cars[score.index]
        call = self._callers[seat].call(car.lap.station_m, car.speed_ms, view.sees, grip_left(race, score))
        if not call or not score.is_racing or car.lap.wrong_way or car.lap.pitting:
            return
        if line := self._line(seat):
            speed = round(speed_in(line.speed_for_corner_ms(call.sample), units))
        else:
            speed = SIGN_SPEED_STEP * max(round(speed_in(call.speed_ms, units) / SIGN_SPEED_STEP), 1)
        self._signs[seat].draw(canvas, race.track, call, speed, units, way, hud, dt)

    def draw_verdict(self, canvas: Canvas, seat: int) -> FRect | None:
        """Draw the verdict on the last lap, during the first seconds of the next."""
        race = self._race
        if not self.switch.coach or seat not in self.losses:
            return None
        if race.time_s - race.cars[race.players[seat].index].lap.started_s >= VERDICT_SHOWN_S:
            return None
        top = EDGE + (0 if len(race.players) > 1 else 120)  # a whole screen has the times there
        at = canvas.width - EDGE, top
        return draw_verdict(canvas, at, "topright", self.losses[seat], self._preferences.units, self._teacher)
