"""A race run against the clock: fixed steps under frames of any length, with poses between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from ai.line import POINT, STEPS_PER_POINT
from game.race.race import Race, RaceState
from game.race.recording import Recorder
from physics.state import Controls
from physics.units import DT

MOST_CATCH_UP_S = 0.1
"""After a longer stall the race carries on from where it was."""
TRAIL_S = 8.0
_TRAIL_FIELDS = ("x", "y", "angle", "speed_ms", "time_s")


class Footage(ABC):
    """A race in motion, live or replayed."""

    race: RaceState
    hardest_impacts: np.ndarray
    """For each car, over the last advance."""

    @abstractmethod
    def poses(self) -> np.ndarray:
        """[car, (x, y, angle)] at this instant."""

    @abstractmethod
    def trail(self, index: int) -> np.ndarray:
        """A car's last `TRAIL_S` seconds as `POINT`s, oldest first."""


class LiveRace(Footage):
    race: Race

    def __init__(self, race: Race, recorder: Recorder | None = None) -> None:
        self.race, self.recorder = race, recorder
        self.hardest_impacts = np.zeros(len(race.cars))
        self._owed_s, self._steps = 0.0, 0
        self._before = self._read(("x", "y", "angle"))
        self._trails = np.zeros((round(TRAIL_S / DT / STEPS_PER_POINT), len(race.cars), len(_TRAIL_FIELDS)))

    def advance(self, dt: float, *controls: Callable[[], Controls]) -> None:
        """`controls` are asked at each step, one for each player."""
        self._owed_s += min(dt, MOST_CATCH_UP_S)
        self.hardest_impacts[:] = 0
        while self._owed_s >= DT:
            self._owed_s -= DT
            self._before = self._read(("x", "y", "angle"))
            for score, ask in zip(self.race.players[1:], controls[1:], strict=False):
                self.race.world.control(score.index, ask())
            self.race.step(controls[0]() if controls else None)
            np.maximum(self.hardest_impacts, self.race.cars["impact_ms"], out=self.hardest_impacts)
            if self.recorder is not None:
                self.recorder.step()
            self._steps += 1
            if self._steps % STEPS_PER_POINT == 0:
                self._trails[(self._steps // STEPS_PER_POINT - 1) % len(self._trails)] = self._read(_TRAIL_FIELDS)

    @property
    def shown_s(self) -> float:
        """The race's time at `poses`, which lie between the last two steps."""
        return self.race.time_s - DT + self._owed_s

    def poses(self) -> np.ndarray:
        now = self._read(("x", "y", "angle"))
        moved = now - self._before
        moved[np.abs(moved).max(axis=1) > 2] = 0  # a reset is a jump, not a movement
        return now - moved * (1 - self._owed_s / DT)

    def trail(self, index: int) -> np.ndarray:
        taken, kept = self._steps // STEPS_PER_POINT, len(self._trails)
        rows = self._trails[np.arange(max(taken - kept, 0), taken) % kept, index]
        points = np.zeros(len(rows), POINT)
        for name, values in zip(_TRAIL_FIELDS, rows.T, strict=True):
            points[name] = values
        return points

    def _read(self, fields: tuple[str, ...]) -> np.ndarray:
        return np.array([self.race.cars[name] for name in fields]).T
