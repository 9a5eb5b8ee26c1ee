"""What to tell the player, and for how long."""

from typing import NamedTuple

from game.drawing.readouts import clock
from game.race.race import ENDLESS, Race, Score

SHOWN_FOR_S = 2.5
STUCK_AFTER_S = 2.5


class Message(NamedTuple):
    headline: str
    detail: str
    warning: bool = False


class Messages:
    def __init__(self, race: Race, score: Score) -> None:
        self._race, self._score = race, score
        self._laps, self._penalty_s, self._penalty_before_s, self._moving_s = 0, 0.0, 0.0, 0.0
        self._cuts = 0
        self._passing: Message | None = None
        self._until_s = 0.0

    def announce(self, message: Message) -> None:
        """Show this in place of the usual word on the lap that has just ended."""
        self._laps, self._passing, self._until_s = len(self._score.laps), message, self._race.time_s + 1.5 * SHOWN_FOR_S

    def current(self, reset_key: str = "R") -> Message | None:
        race, score = self._race, self._score
        car, now = race.cars[score.index], race.time_s
        lap = car.lap
        if len(score.laps) > self._laps:
            self._laps = len(score.laps)
            self._passing, self._until_s = self._lap_message(), now + SHOWN_FOR_S
        if lap.cuts > self._cuts:
            self._cuts, self._penalty_before_s = lap.cuts, self._penalty_s
        if lap.penalty_s > self._penalty_s and score.time_s is None:
            self._penalty_s, self._until_s = lap.penalty_s, now + SHOWN_FOR_S
            cost = f"+{lap.penalty_s - self._penalty_before_s:.1f} s penalty, and this lap sets no record"
            self._passing = Message("CORNER CUT", cost if race.laps < ENDLESS else "This lap sets no record", True)
        if car.speed_ms > 2 or now <= score.held_until_s:
            self._moving_s = now

        if now < score.held_until_s and score.resets:
            return Message("BACK ON TRACK", "Ready to go in a moment")
        if lap.wrong_way and score.time_s is None:
            return Message("WRONG WAY", f"Turn round, or press {reset_key} to reset", True)
        if now < self._until_s:
            return self._passing
        if score.time_s is None and now - self._moving_s > STUCK_AFTER_S and (car.near_solid or car.off_road):
            return Message("STUCK?", f"Hold the brake to reverse, or press {reset_key} to reset")
        return None

    def _lap_message(self) -> Message:
        score, left = self._score, self._race.laps - len(self._score.laps)
        time_s, valid = score.laps[-1]
        note = " · cut" if not valid else " · your best" if time_s == score.best_s and len(score.laps) > 1 else ""
        headline = "FINISH" if left == 0 else "FINAL LAP" if left == 1 else f"LAP {len(score.laps) + 1}"
        return Message(headline, f"Last lap {clock(time_s)}{note}")
