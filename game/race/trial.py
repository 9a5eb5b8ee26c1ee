"""A time trial: one car, a run up to the line, and then flying laps for as long as the player likes."""

from game.race.lap import SECTORS
from game.race.race import ENDLESS, Race
from game.race.setup import RaceSetup
from physics.state import Controls
from physics.units import DT

RUN_UP_M = 200.0


class TimeTrial(Race):
    """There is no damage, and each lap starts on new tyres, so that all laps are comparable."""

    def __init__(self, setup: RaceSetup) -> None:
        entrants = [entrant for entrant in setup.entrants() if entrant.is_player]
        super().__init__(setup.track, setup.model, entrants, ENDLESS, damage=False)
        self.world.start(0, -min(RUN_UP_M, setup.track.length_m / 3))
        self.timing = False
        self.splits_s: list[float] = []
        """When this lap left each sector."""
        self._car, self._laps = self.cars[0], 0

    @property
    def lap_s(self) -> float:
        return max(self.time_s - self._car.lap.started_s, 0.0)

    @property
    def lap_m(self) -> float:
        return self._car.lap.distance_m - self._car.lap.completed * self.track.length_m

    def step(self, controls: Controls | None = None) -> None:
        super().step(controls)
        car, lap = self._car, self._car.lap
        if not self.timing:
            self.timing, lap.valid = bool(lap.distance_m >= 0), True
            lap.started_s = self._passed_s(0.0) if self.timing else car.time_s
        elif lap.completed > self._laps:
            self._laps, self.splits_s = lap.completed, []
            car.wheels["wear"] = car.wheels["damage"] = 0
        elif self.lap_m >= (mark_m := (len(self.splits_s) + 1) * self.track.length_m / SECTORS):
            self.splits_s.append(self._passed_s(mark_m) - lap.started_s)

    def _passed_s(self, mark_m: float) -> float:
        """When the car was at a point of the lap that it has passed in this step."""
        return self._car.time_s - min((self.lap_m - mark_m) / max(self._car.speed_ms, 1), DT)
