"""What to tell the player, and for how long."""

import math
from typing import NamedTuple

from game.drawing.banners import GREEN_LIGHTS_S
from game.drawing.readouts import clock
from game.race.events import Cut, Event, LapDone
from game.race.modes.trial import TimeTrial
from game.race.plan import ENDLESS
from game.race.race import Race
from game.race.state import Score
from physics.road.solids import NEAR_SOLID_M

SHOWN_FOR_S = 2.5
ANNOUNCED_FOR_S = 3.75
STUCK_AFTER_S = 2.5
MOVING_FROM_MS = 2.0


class RaceMessage(NamedTuple):
    headline: str
    detail: str
    warning: bool = False


class Messages:
    """Watches one car. News, such as a lap time, shows for a while; a state, such as being stuck, while it lasts."""

    def __init__(self, race: Race, score: Score) -> None:
        self._race = race
        self._score = score
        self._news: RaceMessage | None = None
        self._news_until_s = 0.0
        self._last_moved_s = 0.0

    def take(self, event: Event) -> None:
        """Hear of something that happened to this car."""
        if isinstance(event, LapDone) and self._score.is_racing:
            self.announce(RaceMessage(self._lap_headline(), self._lap_detail()), SHOWN_FOR_S)
        elif isinstance(event, Cut):
            cost = "This lap sets no record"
            if self._race.laps < ENDLESS:
                cost = f"+{event.penalty_s:.1f} s penalty, and this lap sets no record"
            self.announce(RaceMessage("CORNER CUT", cost, warning=True), SHOWN_FOR_S)

    def announce(self, news: RaceMessage, for_s: float = ANNOUNCED_FOR_S) -> None:
        """Show this in place of any earlier news, such as the usual message about the lap that has just ended."""
        self._news = news
        self._news_until_s = self._race.time_s + for_s

    def current(self, reset_key: str = "R") -> RaceMessage | None:
        """The most urgent message. Call it every frame."""
        score = self._score
        car = self._race.cars[score.index]
        now = self._race.time_s
        if car.speed_ms > MOVING_FROM_MS or now <= score.held_until_s or car.lap.pitting:
            self._last_moved_s = now

        racing = score.is_racing
        if now < score.held_until_s and score.resets:
            return RaceMessage("BACK ON TRACK", "Ready to go in a moment")
        if racing and car.lap.wrong_way:
            return RaceMessage("WRONG WAY", f"Turn round, or press {reset_key} to reset", warning=True)
        if now < self._news_until_s:
            return self._news
        if racing and now - self._last_moved_s > STUCK_AFTER_S and (car.clearance_m < NEAR_SOLID_M or car.off_road):
            return RaceMessage("STUCK?", f"Hold the brake to reverse, or press {reset_key} to reset")
        return self._run_up() or self._head_start()

    def _run_up(self) -> RaceMessage | None:
        """The message at the start of a time trial, once the start lights have gone."""
        race = self._race
        if isinstance(race, TimeTrial) and not race.timing and 0 < race.time_s - GREEN_LIGHTS_S < ANNOUNCED_FOR_S:
            return RaceMessage("RUN-UP", "Build up speed. Your timed lap starts at the line.")
        return None

    def _head_start(self) -> RaceMessage | None:
        """The message about a head start, when a rival begins to wait and around the time that it sets off."""
        waiting = max((each.entrant for each in self._race.scores), key=lambda entrant: entrant.waits_s)
        now = self._race.time_s
        left_s = waiting.waits_s - now
        if not waiting.waits_s or now < 0 or left_s < -SHOWN_FOR_S:
            return None
        if left_s <= 0:
            return RaceMessage("THE CHASE IS ON", f"{waiting.name} has set off")
        if min(now, left_s) < ANNOUNCED_FOR_S:
            return RaceMessage("HEAD START", f"{waiting.name} sets off in {math.ceil(left_s)} s")
        return None

    def _lap_headline(self) -> str:
        done = len(self._score.laps)
        if done == self._race.laps - 1:
            return "FINAL LAP"
        return f"LAP {done + 1}"

    def _lap_detail(self) -> str:
        time_s, valid = self._score.laps[-1]
        detail = f"That lap took {clock(time_s)}"
        if not valid:
            return f"{detail}, with a cut corner."
        if time_s == self._score.best_s and len(self._score.laps) > 1:
            return f"{detail}, your best so far."
        return f"{detail}."
