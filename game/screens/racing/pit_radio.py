"""One player's pit calls: the key that makes them, and what the player is told on the way in."""

from game.drawing.messages import RaceMessage
from game.drawing.strategy import laps_left_in_tyres
from game.race.events import CallPit
from game.race.pits import Pits
from game.race.race import Race
from game.race.state import Score
from physics.state import COMPOUNDS, Compound
from physics.units import DT
from tracks.centreline import LEFT

WARNING_S = 6.0
"""The way in is pointed out this long before the car reaches the yellow strip."""
REMINDER_M = 450.0
REMINDED_FOR_S, CONFIRMED_FOR_S = 4.0, 2.5


class PitRadio:
    def __init__(self, race: Race, pits: Pits, score: Score) -> None:
        self._race = race
        self._pits = pits
        self._score = score
        self._next_calls: list[Compound | None] = []
        self._confirmed_until_s = 0.0
        self._reminder: tuple[int, float, Compound | None] = -1, 0.0, None  # its lap, when it ends, and its tyres

    def press(self) -> None:
        """The first press asks for the advised tyres. More presses go through the others, and then cancel."""
        car = self._score.index
        if not (self._pits.called_for(car) and self._next_calls):
            advised = self._pits.advice(car, max(self._race.time_s, DT)).tyres
            self._next_calls = [advised, *(each for each in COMPOUNDS if each != advised), None]
        self._race.request(CallPit(car, self._next_calls.pop(0)))
        self._confirmed_until_s = self._race.time_s + CONFIRMED_FOR_S

    def message(self, key: str) -> RaceMessage | None:
        """Ask on every frame."""
        index = self._score.index
        car, tyres = self._race.cars[index], self._pits.called_for(index)
        if self._score.time_s is not None or self._race.time_s < 0:
            return None
        if car.lap.pitting:
            if tyres:
                return RaceMessage("PIT STOP", f"The car drives itself to {tyres} tyres. {key} picks others")
            return RaceMessage("GET READY", "The car is yours again at the end of the lane")
        if not self._pits.is_open_to(index):
            return None
        if not tyres:
            return self._remind(key)
        to_strip_m = self._pits.to_mouth_m(index) - self._pits.lane.mouth
        if to_strip_m < WARNING_S * max(car.speed_ms, 10):
            side = "left" if self._pits.lane.side == LEFT else "right"
            headline = f"PIT ENTRY {round(to_strip_m, -1):.0f} m" if to_strip_m > 5 else "PIT ENTRY"
            return RaceMessage(headline, f"Keep {side}, and slow down onto the yellow strip")
        if self._race.time_s < self._confirmed_until_s:
            return RaceMessage("STOP CALLED", f"For {tyres} tyres. Press {key} again for others, or to cancel")
        return None

    def _remind(self, key: str) -> RaceMessage | None:
        """Suggest a stop once a lap, as the lane comes near, if a rival in the player's place would stop."""
        index, now_s = self._score.index, self._race.time_s
        left_m = self._pits.to_mouth_m(index)
        chance = self._pits.chance(index)
        if left_m < min(REMINDER_M, self._race.track.length_m / 2) and chance != self._reminder[0]:
            call = self._pits.advice(index, max(now_s, DT))
            self._reminder = chance, now_s + REMINDED_FOR_S, call.tyres if call.is_worth_a_stop else None
        _, until_s, tyres = self._reminder
        if not tyres or now_s > until_s:
            return None
        laps = laps_left_in_tyres(self._race, self._score)
        headline = "TYRES FADING" if laps is not None and laps < 1 else "TIME TO STOP?"
        return RaceMessage(headline, f"Press {key} to call a stop for {tyres} tyres")
