"""A race run against the clock: fixed steps under frames of any length, with poses between them."""

from abc import ABC, abstractmethod

import numpy as np

from ai.trials.line import LinePoint
from game.race.events import Event
from game.race.replays.recording import Recorder
from game.race.state import RaceState, SteppedRace
from physics.units import DT

MOST_CATCH_UP_S = 0.1
"""A frame runs at most this much of the race, so a stall does not fling the cars forward."""
WAIT_FOR_BOTS_S = 0.01
_POSE_FIELDS = ("x", "y", "angle")
_JUMP = 2.0
"""A car that moves more than this many metres, or turns more than this many radians, in one step was reset."""


class Footage(ABC):
    """A race in motion, live or replayed."""

    race: RaceState
    hardest_impacts: np.ndarray
    """Each car's hardest impact since the last frame, in m/s."""

    @abstractmethod
    def poses(self) -> np.ndarray:
        """[car, (x, y, angle)] at this instant."""

    @abstractmethod
    def trail(self, index: int) -> np.ndarray:
        """A car's last `TRAIL_S` seconds as `LinePoint`s, oldest first."""


class LiveRace(Footage):
    race: SteppedRace

    def __init__(self, race: SteppedRace, recorder: Recorder | None = None) -> None:
        self.race = race
        self.recorder = recorder
        self.hardest_impacts = np.zeros(len(race.cars))
        self._unsimulated_s = 0.0  # clock time that has passed, but is too short for a step
        self._previous_poses = self._latest_poses()

    def advance(self, dt: float) -> list[Event]:
        """Run the steps that fit into `dt` seconds, and return what happened in them."""
        events = []
        self._unsimulated_s += min(dt, MOST_CATCH_UP_S)
        self.hardest_impacts[:] = 0
        while self._unsimulated_s >= DT:
            if not self.race.is_ready(WAIT_FOR_BOTS_S):  # the race stands still, and the frames go on
                self._unsimulated_s = DT
                break
            self._unsimulated_s -= DT
            self._previous_poses = self._latest_poses()
            events += self.step()
        return events

    def step(self) -> list[Event]:
        """One step of the race, recorded."""
        events = self.race.step()
        np.maximum(self.hardest_impacts, self.race.cars["impact_ms"], out=self.hardest_impacts)
        if self.recorder:
            self.recorder.step()
        return events

    @property
    def shown_s(self) -> float:
        """The race's time at `poses`, which lie between the last two steps."""
        return self.race.time_s - DT + self._unsimulated_s

    def poses(self) -> np.ndarray:
        latest = self._latest_poses()
        moved = latest - self._previous_poses
        was_reset = np.abs(moved).max(axis=1) > _JUMP
        moved[was_reset] = 0
        return latest - moved * (1 - self._unsimulated_s / DT)

    def trail(self, index: int) -> np.ndarray:
        """Only a race that is being recorded has a trail."""
        return self.recorder.trail(index) if self.recorder else np.zeros(0, LinePoint.dtype)

    def _latest_poses(self) -> np.ndarray:
        return np.array([self.race.cars[name] for name in _POSE_FIELDS]).T
